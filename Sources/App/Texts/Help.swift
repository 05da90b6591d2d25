import Picker

/// The text of `--help`.
enum Help {
  static let tagline: String = "pick photos in the terminal, and print their IDs"
  static let description: String = """
    Each PATH is a photo or a folder. With none, or with -, picksel reads a list of paths from stdin; with nothing there \
    either, it shows placeholder photos. Arrow keys move, Space selects photos, Enter prints their paths, and ? lists the keys.
    """
  static let examples: [(command: String, purpose: String)] = [
    ("picksel", "try it on placeholders"),
    ("picksel shoot | xargs -rd '\\n' gimp", "pick from a folder"),
    ("find . -name '*.png' | picksel --limit 1", "pick one from a list"),
    ("picksel shoot --stack --advance", "cull: 0 to 5 rate, x rejects"),
    ("picksel shoot --copy-to keep", "copy, with RAWs and sidecars"),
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

  static var text: String {
    var lines: [String] =
      ["picksel: \(tagline)", "", "Usage: picksel [OPTION]... [PATH]...", ""] + wrap(description, width: 79)
    lines += ["", "Common jobs:"] + examples.map { padded("  " + $0.command, to: 47) + $0.purpose }
    lines += ["", "All options follow, by topic. The manual page has the keys and the filter too."]
    for (title, _, options) in Option.groups {
      lines += ["", "\(title):"]
      for option in options {
        let usage: String =
          "  " + (option.letter.map { "-\($0), " } ?? "") + "--\(option.name) \(option.placeholder ?? "")"
        for (index, line) in wrap(option.explanation, width: 49).enumerated() {
          lines.append(padded(index == 0 ? usage : "", to: 30) + line)
        }
      }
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
