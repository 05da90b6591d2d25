import Geometry
import Graphics
import Pixels

/// How to draw, and why.
package struct Choice {
  package let profile: DisplayProfile
  package let reason: String
  /// The one change that would improve the picture.
  package let advice: String?

  /// `graphics` and `colors` are the user's overrides.
  package init(_ findings: Findings, graphics: GraphicsMode?, colors: ColorDepth?) {
    let depth: ColorDepth = colors ?? Self.depth(for: findings)
    let automatic: (mode: GraphicsMode, reason: String, advice: String?) = Self.graphics(for: findings, depth: depth)
    var profile: DisplayProfile = DisplayProfile(graphics: graphics ?? automatic.mode, colors: depth)
    if profile.graphics.drawsPixels {
      profile.cell = findings.cell ?? profile.cell
      profile.largestSixel =
        profile.graphics == .sixel ? findings.largestSixel ?? profile.largestSixel : profile.largestSixel
      profile.hasSharedMemory = findings.hasSharedMemory
      profile.isInsideTmux = findings.multiplexer == .tmux
    } else if let cell = findings.cell, abs(Extent(cell).aspect - 0.5) > 0.04 {
      profile.cell = cell
    }
    profile.backdrop = findings.backdrop ?? .black
    profile.hasSynchronizedOutput = findings.hasSynchronizedOutput
    self.profile = profile
    reason = graphics == nil ? automatic.reason : "--graphics says so"
    advice = automatic.advice
  }

  private static func depth(for findings: Findings) -> ColorDepth {
    if findings.refusesColor { return .none }
    if findings.hasTruecolor { return .truecolor }
    if findings.terminfoColors >= 256 || findings.multiplexer == .screen { return .indexed }
    return findings.terminfoColors >= 8 ? .basic : .none
  }

  private static func graphics(for findings: Findings, depth: ColorDepth) -> (GraphicsMode, String, String?) {
    let blocks: GraphicsMode =
      findings.isOne(of: ["kitty", "ghostty", "foot", "wezterm", "contour"]) ? .sextants : .quadrants
    if !findings.hasUnicode {
      return (.ascii, "screen is not in UTF-8 mode", "set LANG=C.UTF-8 before starting screen")
    }
    if depth == .none { return (.ascii, "there are no colours", nil) }
    if findings.term == "linux" { return (.halves, "the Linux console has few block characters", nil) }
    switch findings.multiplexer {
    case .tmux where findings.hasPlaceholders:
      return findings.allowsPassthrough == true
        ? (.kitty, "tmux passes pictures through to a terminal with Unicode placeholders", nil)
        : (blocks, "tmux does not pass pictures through", "add to ~/.tmux.conf: set -g allow-passthrough on")
    case .tmux:
      return (
        blocks, "tmux cannot carry pictures to this terminal", "run outside tmux, or in Ghostty or kitty 0.28 or later"
      )
    case .screen: return (.quadrants, "screen cannot carry pictures", "run outside screen")
    case nil: break
    }
    if findings.isOne(of: ["iterm", "wezterm", "mintty"]) || (findings.isOne(of: ["vscode"]) && findings.hasSixel) {
      return (.iterm2, "this terminal is known to show inline images", nil)
    }
    if findings.hasKittyGraphics && findings.cell != nil {
      return (.kitty, "the terminal answered the kitty graphics query", nil)
    }
    if findings.hasSixel && findings.cell != nil { return (.sixel, "the terminal offers sixel", nil) }
    let advice: String =
      findings.identity.hasPrefix("xterm(")
      ? "start it as: xterm -ti vt340"
      : findings.isOne(of: ["vscode"])
        ? "turn on terminal.integrated.enableImages"
        : "use a terminal with graphics, such as kitty, Ghostty, WezTerm or foot"
    return (
      blocks, findings.hasSixel ? "the terminal does not tell its cell size" : "the terminal offers no graphics", advice
    )
  }
}
