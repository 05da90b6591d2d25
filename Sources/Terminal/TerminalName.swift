/// What a terminal calls itself, and what is known of each that it cannot be asked.
package struct TerminalName: Equatable, Sendable {
  /// The terminal's name and version, in lower case. It is empty if the terminal has not said.
  package let text: String

  init(_ text: String = "") { self.text = text.lowercased() }

  /// Names a terminal that answers no XTVERSION by its secondary device attributes. `program` is `TERM_PROGRAM`, which
  /// may have been inherited from another terminal, so it only chooses among terminals that answer alike.
  init?(attributes numbers: [Int], term: String, program: String) {
    guard numbers.count >= 2 else { return nil }
    switch (numbers[0], numbers[1]) {
    case (24, 279): self.init("mlterm")
    case (61, 3600...), (65, 3600...): self.init("vte(\(numbers[1]))")
    case (77, _): self.init("mintty")
    case (83, _): self.init("screen")
    case (84, _): self.init("tmux")
    case (0, 276): self.init("xterm.js")
    case (1, 95) where program == "Apple_Terminal": self.init("terminal.app")
    case (0, 95) where program == "iTerm.app": self.init("iterm2")
    case (0, _) where term.hasPrefix("alacritty"): self.init("alacritty")
    default: return nil
    }
  }

  /// The name without the version.
  var family: String { String(text.prefix { $0 != "(" && $0 != " " }) }

  var hasTruecolor: Bool {
    [
      "alacritty", "contour", "foot", "ghostty", "iterm2", "kitty", "konsole", "mintty", "mlterm", "tmux", "vte",
      "wezterm", "xterm.js", "zellij",
    ].contains(family)
  }

  /// A good answer to the graphics query does not imply these.
  var hasPlaceholders: Bool { isAtLeast(["ghostty": [], "kitty": [0, 28]]) }

  /// Two terminals draw sextants themselves. Fonts rarely have them, and no question tells.
  var drawsSextants: Bool {
    // foot 1.20.0 crashes on them.
    guard text != "foot(1.20.0)" else { return false }
    return isAtLeast([
      "contour": [0, 3], "foot": [], "ghostty": [], "kitty": [0, 19, 3], "konsole": [22, 12], "vte": [7000],
      "wezterm": [20_210_814],
    ])
  }

  var drawsOctants: Bool { isAtLeast(["foot": [1, 20, 1], "ghostty": [1, 2], "kitty": [0, 40], "vte": [7800]]) }

  /// Deleting an image there removes it from the screen, but not from memory.
  var keepsDeletedImages: Bool { family == "konsole" }

  /// Whether a program can put text on its clipboard, unless its user has forbidden that. Nil if it is not known.
  var takesClipboard: Bool? {
    if ["alacritty", "foot", "ghostty", "kitty", "wezterm"].contains(family) || isAtLeast(["konsole": [25, 4]]) {
      return true
    }
    return family == "screen" || (family == "konsole" && !isAtLeast(["konsole": [24, 5]])) ? false : nil
  }

  func isAtLeast(_ versions: [String: [Int]]) -> Bool {
    let version: [Int] = text.dropFirst(family.count).split { !$0.isNumber }.compactMap { Int($0) }
    return versions[family].map { !version.lexicographicallyPrecedes($0) } == true
  }
}
