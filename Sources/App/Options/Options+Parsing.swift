import Host
import LibraryAPI
import Model
import Photos
import Picker

extension Options {
  /// The config file's defaults, then the command line.
  package static func load(arguments: [Bytes]) throws(Failure) -> Options {
    var alone = Options()
    try alone.read(arguments: arguments)
    var options = Options()
    if alone.usesConfig, alone.command.readsConfig, let path = configPath {
      var text: Bytes = []
      do { text = try Files.read(path, limit: 1 << 20) } catch {
        if !error.isMissingFile {
          throw Failure("\(path.escaped): \(error); mend the file, or add --no-config to skip it")
        }
      }
      try options.read(config: text, name: path.escaped)
    }
    try options.read(arguments: arguments)
    try options.separateHost()
    try options.checkCombination()
    options.settings.allowsNewlines =
      options.printsNUL || options.printsJSON || options.printsRows || Descriptor.standardOutput.isTerminal
    options.settings.homeFolder = Environment.bytes("HOME")
    if let typed = options.typedQuery { options.settings.fixFilter(thenTyping: typed) }
    for (key, name) in options.expectedKeys { options.settings.keymap.bind(key, to: .expect(name)) }
    return options
  }

  static var configPath: Bytes? { UserFolder.config.path?.joined(with: Bytes("config")) }

  package mutating func read(arguments: [Bytes]) throws(Failure) {
    var rest: ArraySlice<Bytes> = arguments[...]
    while let word = rest.popFirst() {
      if word == Bytes("--") {
        paths += rest
        return
      }
      guard word.count > 1, word[0] == 0x2D else {
        paths.append(word)
        continue
      }
      let equals: Int? = word.firstIndex(of: 0x3D)
      let option: Option = try Self.option(written: Bytes(word[..<(equals ?? word.count)]).text)
      try set(
        option, to: equals.map { Bytes(word[($0 + 1)...]) } ?? (option.placeholder == nil ? nil : rest.popFirst()))
      if word == Bytes("-h") { command = .briefHelp }
    }
  }

  /// One option a line, with or without its dashes. A value may be quoted, and a line that starts with `#` is a comment.
  package mutating func read(config file: Bytes, name: String) throws(Failure) {
    let text: String = TextEncoding.text(ofFile: file).text
    for (index, whole) in text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline).enumerated() {
      let line = String(whole).trimmed
      if line.isEmpty || line.hasPrefix("#") { continue }
      do throws(Failure) {
        let word: Substring = line.prefix { !$0.isWhitespace && $0 != "=" }
        let option: Option = try Self.option(written: word.hasPrefix("-") ? String(word) : "--" + word)
        guard Option.groups.contains(where: { $0.isConfigurable && $0.options.contains { $0.name == option.name } })
        else {
          throw Failure(
            "--\(option.name) belongs on the command line: the config file must not change what a script gets")
        }
        var value = String(line.dropFirst(word.count).drop { $0.isWhitespace || $0 == "=" })
        if value.count >= 2, value.first == value.last, value.first == "'" || value.first == "\"" {
          value = String(value.dropFirst().dropLast())
        }
        try set(option, to: value.nonEmpty.map(Bytes.init))
        guard settings.keymap.occasions.values.flatMap(\.steps).allSatisfy(\.isSilentCommand) else {
          throw Failure(
            "in the config file an event takes only run-silent, since other actions could change what a script gets")
        }
        guard settings.fieldNames.isEmpty else {
          throw Failure(
            "an option that names a table's fields belongs on the command line, since other runs have no such table")
        }
      } catch {
        throw Failure("\(name), line \(index + 1): \(error.message ?? "")")
      }
    }
  }

  private static func option(written word: String) throws(Failure) -> Option {
    if let option = Option.all.first(where: { word == "--" + $0.name || word == $0.letter.map { "-\($0)" } }) {
      return option
    }
    let suggestion: String? = nearest(to: String(word.drop { $0 == "-" }), among: Option.all.map(\.name))
    throw Failure("unknown option \(word); " + (suggestion.map { "did you mean --\($0)?" } ?? "see picksel --help"))
  }

  private mutating func set(_ option: Option, to value: Bytes?) throws(Failure) {
    guard (value == nil) == (option.placeholder == nil) else {
      let wanted: String = option.choices.isEmpty ? option.placeholder ?? "" : Option.listing(option.choices)
      throw Failure(value == nil ? "--\(option.name) needs a value: \(wanted)" : "--\(option.name) takes no value")
    }
    do { try option.apply(&self, value ?? []) } catch let bad as Option.BadValue {
      throw Failure("--\(option.name) takes \(bad.expected), not '\((value ?? []).escaped)'")
    } catch {
      throw error as? Failure ?? Failure("--\(option.name): \(error)")
    }
  }

  private func checkCombination() throws(Failure) {
    let changesStores: Bool =
      switch command {
      case .deleteAlbum, .restore, .writeSidecars: true
      default: savedAlbum != nil || carriesMarks || (marksResult && !settings.isDryRun)
      }
    let kind: FileOperation.Kind? = settings.operationKind
    let hasResult: Bool = command == .pick || command == .list
    let forms: [String] = [("--json", printsJSON), ("--format", format != nil), ("--rows", printsRows)].filter(\.1).map(
      \.0)
    let clashes: [(Bool, String)] = [
      (printsJSON && printsNUL, "--json and --print0 cannot be used together"),
      (forms.count > 1, forms.prefix(2).joined(separator: " and ") + " cannot be used together"),
      (printsRows && (printsNUL || printsCompanions), "--rows cannot be used with --print0 or --companions"),
      (
        (printsRows || format != nil) && (!hasResult || kind != nil),
        "\(forms.first ?? "") prints the result of picking or of --list, and cannot be used with an operation or another command"
      ),
      (
        tablePath != nil && (!paths.isEmpty || album != nil || placeholders != nil),
        "--table cannot be used with a PATH, --album or --placeholders; use --root DIR to say where its paths start"
      ),
      (
        tableDetails != TableOrigin() && tablePath == nil && !resumes,
        "--path-field, --root, --decimal and --field-type need --table"
      ),
      (
        command != .pick && (selectsOne || !expectedKeys.isEmpty),
        "--select-1 and --expect work only when picking on the screen"
      ),
      (selectsOne && settings.keymap.reloadsAtStart, "--select-1 cannot wait for a reload at start; pipe the list in"),
      (
        placeholders != nil && (!paths.isEmpty || resumes || album != nil),
        "--placeholders cannot be used with a PATH, --resume or --album"
      ),
      (album != nil && (!paths.isEmpty || resumes), "--album cannot be used with a PATH or --resume"),
      (settings.isReadOnly && changesStores, "--read-only forbids changing marks, albums and sidecars"),
      (
        resumes && command == .list && kind == .trash && settings.rule.query.terms.isEmpty,
        "this would trash every item of the resumed run; add --filter is:selected to take its selection"
      ),
      (carriesMarks && command != .list, "--carry-marks needs --list; on the screen, press R instead"),
      (carriesMarks && settings.isDryRun, "--carry-marks changes marks, so run it by itself before a dry run"),
      (command == .writeSidecars && sidecars == .never, "--write-sidecars cannot be used with --sidecars never"),
      (
        terminal.renderer == .curses && terminal.graphics?.drawsPixels == true && [.pick, .doctor].contains(command),
        "--renderer curses draws only characters: use --renderer auto or direct with --graphics "
          + (terminal.graphics?.rawValue ?? "")
      ),
      (
        !hasResult && (kind != nil || marksResult),
        "--mark, --copy-to, --move-to, --trash, --export and --stitch act on the result of picking or of --list"
      ),
      (
        settings.isReadOnly && !settings.isDryRun && (kind != nil || command == .undo || command == .skipUndo),
        "--read-only forbids copying, moving, exporting and trashing, which could not be undone"
      ),
      (
        operationDetails.layout != nil && (kind == nil || kind == .trash || kind == .stitch),
        "--name needs --copy-to, --move-to or --export"
      ),
      (!exportOptions.isEmpty && kind?.makesJPEGs != true, "\(exportOptions.first ?? "") needs --export or --stitch"),
      (
        settings.isDryRun && kind == nil && !marksResult && command != .undo,
        "--dry-run needs --mark, --copy-to, --move-to, --trash, --export, --stitch or --undo"
      ),
      (settings.isDryRun && savedAlbum != nil, "--dry-run cannot be used with --save-album"),
      (command == .undo && !paths.isEmpty, "--undo takes no PATH: it reverses all of the last operation"),
      (command == .skipUndo && !paths.isEmpty, "--skip-undo takes no PATH"),
      (indexesMeaning && command != .index, "--meaning goes with --index; to search, use --search TEXT"),
      (
        !contents.isEmpty && command != .index && !printsJSON,
        "--faces and --text go with --index or --json; to filter, use --filter 'faces>=1' or --filter text:WORD"
      ),
      (
        settings.search != nil && !hasResult,
        "--search, --like and --same-person work only on the screen or with --list"
      ),
      (
        settings.search != nil && command == .list
          && (settings.rule.chosenSort != nil || settings.rule.isReversed
            || (settings.rule.grouping ?? .flat) != .flat),
        "a search sets the order, so --list cannot take --sort, --group or --reverse with it"
      ),
      (
        settings.search != nil && command == .list && (kind != nil || marksResult || savedAlbum != nil)
          && settings.limit == nil,
        "a search ranks every item and leaves none out, so marks, albums and operations need --limit N with it"
      ),
      (
        settings.search != nil && command == .list && settings.limit == nil && !printsJSON
          && format?.showsScores != true,
        "a search ranks every item and leaves none out, so --list needs --limit N, or --json or {score} to show the scores"
      ),
      (
        command != .pick && typedQuery?.isEmpty == true,
        "--query is empty, and would match every photo; leave it out if that is what you mean"
      ),
      (command == .getModel && (modelFolder != nil || !paths.isEmpty), "--get-model takes no PATH and no --model"),
      (command == .index && !usesCache, "--index fills the cache, which --no-cache turns off"),
    ]
    if command.readsConfig, let clash = clashes.first(where: \.0) { throw Failure(clash.1) }
  }
}

extension Options.Command {
  /// A mistake in the config file must not stand between a user and the help.
  fileprivate var readsConfig: Bool {
    switch self {
    case .help, .briefHelp, .version, .manual, .completions, .widget: false
    case .pick, .list, .index, .writeSidecars, .history, .restore, .undo, .skipUndo, .albums, .deleteAlbum, .clearCache,
      .doctor, .getModel:
      true
    }
  }
}
