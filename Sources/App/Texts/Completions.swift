/// Shell completions, from the option table.
enum Completions {
  static func script(for shell: Options.Shell) -> String {
    switch shell {
    case .bash: bash
    case .zsh: zsh
    case .fish: fish
    }
  }

  private static let albumOptions: [String] = ["album", "delete-album", "save-album"]
  private static let repeatable: [String] = ["bind", "classes", "clock", "expect", "mark"]

  private static var bash: String {
    let cases: [String] = Option.all.compactMap { option in
      if albumOptions.contains(option.name) { return "    --\(option.name)) _picksel_albums \"$word\"; return ;;" }
      switch option.argument {
      case .choice(let names): return "    --\(option.name)) words='\(names.joined(separator: " "))' ;;"
      case .text: return "    --\(option.name)) compopt +o default 2>/dev/null; return ;;"
      case .file, .folder, .none: return nil
      }
    }
    return """
      _picksel_albums() {
        local name
        while IFS= read -r name; do
          [[ $name == "$1"* ]] && COMPREPLY+=("$(printf %q "$name")")
        done < <(picksel --albums 2>/dev/null)
      }

      _picksel() {
        local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD-1]} words=
        COMPREPLY=()
        [[ $word == = ]] && word=
        [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD-2]}
        case $option in
      \(cases.joined(separator: "\n"))
          *) [[ $word == -* ]] && words='\(Option.all.map { "--" + $0.name }.joined(separator: " "))' ;;
        esac
        [[ -z $words ]] || mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
      }
      complete -o default -F _picksel picksel

      """
  }

  private static var zsh: String {
    let specifications: [String] = Option.all.flatMap { option in
      let action: String =
        switch option.argument {
        case .none: ""
        case .file: ":file:_files"
        case .folder: ":folder:_files -/"
        case .choice(let names): ":name:(\(names.joined(separator: " ")))"
        case .text: albumOptions.contains(option.name) ? ":album:_picksel_albums" : ":value: "
        }
      let summary: String = option.summary.map { "[]:".contains($0) ? "\\\($0)" : String($0) }.joined()
      let names: [String] =
        ["\(repeatable.contains(option.name) ? "*" : "")--\(option.name)\(action.isEmpty ? "" : "=")"]
        + (option.letter.map { ["-\($0)"] } ?? [])
      return names.map { "    \(quoted("\($0)[\(summary)]\(action)")) \\" }
    }
    return """
      #compdef picksel

      _picksel_albums() { compadd -- ${(f)"$(picksel --albums 2>/dev/null)"} }

      _picksel() {
        _arguments -S \\
      \(specifications.joined(separator: "\n"))
          '*:path:_files'
      }

      if [[ $funcstack[1] == _picksel ]]; then _picksel "$@"; else compdef _picksel picksel; fi

      """
  }

  private static var fish: String {
    Option.all.map { option in
      let value: String =
        switch option.argument {
        case .none: ""
        case .file, .folder: " -r"
        case .choice(let names): " -xa \(quoted(names.joined(separator: " ")))"
        case .text: albumOptions.contains(option.name) ? " -xa '(picksel --albums 2>/dev/null)'" : " -x"
        }
      return
        "complete -c picksel\(option.letter.map { " -s \($0)" } ?? "") -l \(option.name)\(value) -d \(quoted(option.summary))\n"
    }.joined()
  }

  private static func quoted(_ text: String) -> String {
    "'" + text.map { $0 == "'" ? "'\\''" : String($0) }.joined() + "'"
  }
}
