import Picker

/// The text of `--help`.
enum Help {
  static let tagline: String = "pick photos in the terminal, and print their IDs"
  static let description: String = """
    Each PATH is a photo or a folder. With none, or with -, picksel reads a list of paths from stdin; with nothing there \
    either, it shows placeholder photos. Arrow keys move, Space selects, Enter prints the selection, and ? lists the keys.
    """
  static let examples: [(command: String, purpose: String)] = [
    ("picksel", "try it on placeholder photos"),
    ("picksel ~/shoot", "pick from a folder"),
    ("picksel ~/shoot --copy-to ~/keep", "copy what is picked, with its sidecars"),
    ("find . -name '*.png' | picksel --limit 1", "pick one from a list"),
    ("picksel -r ~/photos --duplicates similar", "show copies, each set with its original"),
    ("picksel -r ~/photos --list --filter 'rating>=4'", "list the best, with no screen"),
    ("picksel --table scores.csv --sort @score --classes @label", "relabel a data set, worst first"),
  ]
  static let statuses: [(code: String, meaning: String)] = [
    ("0", "printed"), ("1", "nothing to choose from, matched or chosen"), ("2", "error"), ("130", "cancelled"),
  ]

  static var text: String {
    var lines: [String] =
      ["picksel: \(tagline)", "", "Usage: picksel [OPTION]... [PATH]...", ""] + wrap(description, width: 79)
    lines += ["", "Examples:"] + examples.flatMap { ["  # \($0.purpose)", "  \($0.command)"] }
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
    lines += [""] + wrap("In each list of names the first is the default. Exit status: \(exits).", width: 79)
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
