import Input
import Photos

extension Option {
  /// Names joined by commas, of which one may be the comma's own.
  static func keys(named list: String, for option: String) throws(Failure) -> [(key: Key, name: String)] {
    var names: [String] = [""]
    for character in list {
      if character == "," && !["", "alt-"].contains(names[names.count - 1].lowercased()) {
        names.append("")
      } else {
        names[names.count - 1].append(character)
      }
    }
    return try names.map { (written) throws(Failure) in
      let name: String = written.trimmed.nonEmpty ?? written
      guard let key = Key(named: name) else {
        throw Failure(
          "--\(option): no key is called '\(name)'; use a character, or a name such as ctrl-a, alt-x, f2, space or shift-up"
        )
      }
      return (key, name)
    }
  }
}

extension Key {
  /// Reads a key's name as the help screen writes it, in any letter case, or as fzf does.
  init?(named name: String) {
    let scalars: [Unicode.Scalar] = Array(name.unicodeScalars)
    if scalars.count == 1, !scalars[0].isControl {
      self = .character(scalars[0])
      return
    }
    if name.lowercased().hasPrefix("alt-"), scalars.count == 5, scalars[4].isASCII {
      self = .alt(scalars[4])
      return
    }
    // Terminals send these four control keys as Backspace, Tab and Enter.
    let controls: [Key] = "abcdefgklnopqrstuvwxyz".unicodeScalars.map(Key.control)
    let arrows: [Key] = Direction.allCases.flatMap { [.arrow($0), .shiftArrow($0), .controlArrow($0)] }
    let others: [Key] = [.space, .enter, .escape, .tab, .backTab, .backspace, .delete, .home, .end, .pageUp, .pageDown]
    let aliases: [String: Key] = [
      "return": .enter, "escape": .escape, "btab": .backTab, "del": .delete, "page-up": .pageUp, "page-down": .pageDown,
      "ctrl-h": .backspace, "ctrl-i": .tab, "ctrl-m": .enter,
    ]
    let all: [Key] = controls + arrows + others + (1...12).map(Key.function)
    guard let key = aliases[name.lowercased()] ?? all.first(where: { $0.name.lowercased() == name.lowercased() }) else {
      return nil
    }
    self = key
  }
}
