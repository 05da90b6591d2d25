import Geometry
import Graphics
import Host
import Input
import Pixels

/// What is known of the terminal, from the environment at first and then from its own answers.
package struct TerminalTraits: Equatable, Sendable {
  package var term: String = ""
  /// Its name and version, in lower case.
  package var identity: String = ""
  package var hasKittyGraphics: Bool = false
  package var hasSharedMemory: Bool = false
  package var hasSixel: Bool = false
  package var hasSynchronizedOutput: Bool = false
  package var hasTruecolor: Bool = false
  package var terminfoColors: Int = 256
  package var refusesColor: Bool = false
  package var isRemote: Bool = false
  package var hasUnicode: Bool = true
  package var cell: Size?
  package var largestSixel: Size?
  package var backdrop: Color?
  package var multiplexer: Multiplexer?
  /// Whether tmux lets pictures through to the terminal outside it. Nil until it has said.
  package var allowsPassthrough: Bool?

  package enum Multiplexer: String, Sendable {
    case tmux, screen
  }

  static let plainQueryID: Int = 31
  static let sharedQueryID: Int = 32

  package init(environment: (String) -> String? = Environment.text) {
    term = environment("TERM") ?? ""
    let isTmux: Bool = environment("TMUX") != nil || term.hasPrefix("tmux")
    multiplexer = isTmux ? .tmux : environment("STY") != nil || term.hasPrefix("screen") ? .screen : nil
    let names: [String?] = [
      environment("TERM_PROGRAM"), environment("LC_TERMINAL"), environment("MLTERM").map { "mlterm " + $0 }, term,
    ]
    identity = multiplexer == nil ? names.compactMap { $0 }.first?.lowercased() ?? "" : ""
    let saysTruecolor: Bool =
      ["truecolor", "24bit"].contains(environment("COLORTERM") ?? "") || term.hasSuffix("-direct")
    // tmux reduces colours to what is outside it. screen passes on COLORTERM, but not the colours.
    hasTruecolor =
      isTmux
      || (multiplexer == nil
        && (saysTruecolor || isOne(of: ["kitty", "ghostty", "foot", "wezterm", "iterm", "alacritty"])))
    refusesColor = environment("NO_COLOR") != nil
    isRemote = environment("SSH_CONNECTION") != nil || environment("SSH_TTY") != nil
    let locale: String = (environment("LC_ALL") ?? environment("LC_CTYPE") ?? environment("LANG") ?? "").lowercased()
    // Terminals speak UTF-8 whatever LANG says, but screen goes by the locale.
    hasUnicode = multiplexer != .screen || locale.hasSuffix("utf-8") || locale.hasSuffix("utf8")
    backdrop = environment("COLORFGBG").flatMap { $0.hasSuffix(";15") || $0.hasSuffix(";7") ? .white : nil }
  }

  package mutating func learn(from reply: TerminalReply) {
    switch reply {
    case .report("?", let numbers, "c"): hasSixel = numbers.dropFirst().contains(4)
    case .report("?", let numbers, "$y") where numbers.first == 2026:
      hasSynchronizedOutput = [1, 2].contains(numbers.last)
    case .report("?", let numbers, "S") where numbers.count == 4 && numbers.starts(with: [2, 0]):
      largestSixel =
        min(numbers[2], numbers[3]) >= 64 ? Size(width: min(4096, numbers[2]), height: min(4096, numbers[3])) : nil
    case .report(nil, let numbers, "t") where numbers.count == 3 && numbers[0] == 6 && multiplexer == nil:
      cell = Self.plausible(Size(width: numbers[2], height: numbers[1])) ?? cell
    case .string("P", let text) where text.hasPrefix(">|"):
      let name: String = text.dropFirst(2).lowercased()
      if name.hasPrefix("tmux") {
        multiplexer = .tmux
        hasTruecolor = true
      } else {
        identity = name
      }
    case .string("P", let text) where text.hasPrefix("1$r"):
      hasTruecolor =
        hasTruecolor || (multiplexer == nil && text.split { !$0.isNumber }.suffix(3) == ["11", "22", "33"])
    case .string("]", let text) where text.hasPrefix("11;rgb"):
      let channels: [Int] = text.split { ":/".contains($0) }.dropFirst().compactMap {
        Int(String(($0 + $0).prefix(2)), radix: 16)
      }
      if channels.count >= 3 { backdrop = Color(red: channels[0], green: channels[1], blue: channels[2]) }
    case .string("_", "Gi=\(Self.plainQueryID);OK"): hasKittyGraphics = true
    case .string("_", "Gi=\(Self.sharedQueryID);OK"): hasSharedMemory = true
    default: break
    }
  }

  /// What `learn(fromTmux:)` reads, in tmux's format language.
  static let tmuxQuestion: String = "#{client_termtype}|#{client_cell_width}|#{client_cell_height}|#{allow-passthrough}"

  package mutating func learn(fromTmux answer: String) {
    let fields: [Substring] = answer.prefix { !$0.isNewline }.split(separator: "|", omittingEmptySubsequences: false)
    guard fields.count == 4 else { return }
    identity = fields[0].lowercased()
    cell = Self.plausible(Size(width: Int(fields[1]) ?? 0, height: Int(fields[2]) ?? 0)) ?? cell
    // Before 3.3 there was no such option, and everything passed.
    allowsPassthrough = !["0", "off"].contains(fields[3])
  }

  static func plausible(_ cell: Size) -> Size? {
    (3...128).contains(cell.width) && (6...256).contains(cell.height) ? cell : nil
  }

  func isOne(of names: [String]) -> Bool {
    identity.split { !$0.isLetter }.contains { word in names.contains { word.hasPrefix($0) } }
  }

  /// Placeholders came with kitty 0.28, and a good answer to the graphics query does not imply them.
  var hasPlaceholders: Bool {
    let version: [Int] = identity.split { !$0.isNumber }.compactMap { Int($0) }
    return isOne(of: ["ghostty"]) || (isOne(of: ["kitty"]) && !version.lexicographicallyPrecedes([0, 28]))
  }
}
