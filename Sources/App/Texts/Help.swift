import Picker

/// The texts of `-h` and `--help`.
enum Help {
  static let tagline: String = "pick photos in the terminal, and print their IDs"
  static let description: String = """
    Each PATH is a photo or a folder, and HOST:PATH is one on a server. With none, or with -, picksel reads a list of paths from stdin; with nothing there \
    either, it shows placeholder photos. Arrow keys move, Space selects photos, Enter prints their paths, and Ctrl-P finds any command.
    """
  static let examples: [(command: String, purpose: String)] = [
    ("picksel", "try it on placeholders"),
    ("picksel shoot | xargs -rd '\\n' gimp", "pick from a folder"),
    ("find . -name '*.png' | picksel --limit 1", "pick one from a list"),
    ("picksel shoot --stack --advance", "cull: 0 to 5 rate, x rejects"),
    ("picksel shoot --copy-to keep", "copy, with RAWs and sidecars"),
    ("picksel nas:shoot --copy-to keep", "the same from a server, over ssh"),
    ("picksel -r pics --list --filter 'rating>=4'", "list the best, with no screen"),
    ("picksel -r pics --search 'dog on a beach'", "search by meaning"),
    ("picksel -r pics --duplicates similar", "show copies and their originals"),
    ("picksel --table a.csv --classes @label", "label a data set"),
    ("picksel --undo", "undo a copy, move or trashing"),
    ("picksel --doctor", "check the terminal and codecs"),
  ]
  static let statuses: [(code: String, meaning: String)] = [
    ("0", "printed"), ("1", "nothing to choose from, matched or chosen"), ("2", "error"), ("130", "cancelled"),
  ]

  /// The options that `-h` shows.
  private static let commonOptions: Set<String> = [
    "recursive", "resume", "limit", "print0", "json", "copy-to", "move-to", "trash", "filter", "sort", "stack", "list",
    "undo",
  ]

  /// What `-h` prints, which fits on a screen of 40 lines.
  static var brief: String {
    let options: [String] = Option.all.filter { commonOptions.contains($0.name) }.flatMap {
      lines(of: $0, saying: $0.choices.isEmpty ? $0.summary : "order by name, taken, rating, size and more")
    }
    let ending: [String] = ["", "picksel --help lists every option, and man picksel the keys and the filter."]
    return (introduction + ["", "Common options:"] + options + ending).joined(separator: "\n") + "\n"
  }

  private static var introduction: [String] {
    ["picksel: \(tagline)", "", "Usage: picksel [OPTION]... [PATH]...", ""] + wrap(description, width: 79)
      + ["", "Common jobs:"] + examples.map { padded("  " + $0.command, to: 47) + $0.purpose }
  }

  private static func lines(of option: Option, saying text: String) -> [String] {
    let usage: String = "  " + (option.letter.map { "-\($0), " } ?? "") + "--\(option.name) \(option.placeholder ?? "")"
    return wrap(text, width: 49).enumerated().map { padded($0 == 0 ? usage : "", to: 30) + $1 }
  }

  static var text: String {
    var lines: [String] =
      introduction + ["", "All options follow, by topic. The manual page has the keys and the filter too."]
    for (title, _, options) in Option.groups {
      lines += ["", "\(title):"] + options.flatMap { Self.lines(of: $0, saying: $0.explanation) }
    }
    let exits: String = statuses.map { "\($0.code) \($0.meaning)" }.joined(separator: "; ")
    lines += [""] + wrap("Where an option has a default, it is first in the list. Exit status: \(exits).", width: 79)
    return lines.joined(separator: "\n") + "\n"
  }

  static func padded(_ text: String, to width: Int) -> String {
    text + String(repeating: " ", count: max(1, width - text.count))
  }

  private static func wrap(_ text: String, width: Int) -> [String] {
    text.split(separator: " ").reduce(into: []) { lines, word in
      if let last = lines.last, last.count + 1 + word.count <= width {
        lines[lines.count - 1] += " " + word
      } else {
        lines.append(String(word))
      }
    }
  }
}
