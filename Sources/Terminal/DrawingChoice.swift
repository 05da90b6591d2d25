import Geometry
import Graphics
import Pixels

/// How to draw, and why.
package struct DrawingChoice {
  package let profile: DisplayProfile
  package let reason: String
  /// The one change that would improve the picture.
  package let advice: String?

  /// `graphics` and `colors` are the user's overrides.
  package init(_ traits: TerminalTraits, graphics: GraphicsMode?, colors: ColorDepth?) {
    let depth: ColorDepth = colors ?? Self.depth(for: traits)
    let automatic: (mode: GraphicsMode, reason: String, advice: String?) = Self.graphics(for: traits, depth: depth)
    var profile = DisplayProfile(graphics: graphics ?? automatic.mode, colors: depth)
    if profile.graphics.drawsPixels {
      profile.cell = traits.cell ?? profile.cell
      profile.largestSixel =
        profile.graphics == .sixel ? traits.largestSixel ?? profile.largestSixel : profile.largestSixel
      profile.hasSharedMemory = traits.hasSharedMemory
      profile.isInsideTmux = traits.multiplexer == .tmux
    } else if let cell = traits.cell, abs(Extent(cell).aspect - 0.5) > 0.04 {
      profile.cell = cell
    }
    profile.backdrop = traits.backdrop ?? .black
    profile.hasSynchronizedOutput = traits.hasSynchronizedOutput
    self.profile = profile
    reason = graphics == nil ? automatic.reason : "--graphics says so"
    advice = automatic.advice
  }

  private static func depth(for traits: TerminalTraits) -> ColorDepth {
    if traits.refusesColor { return .none }
    if traits.hasTruecolor { return .truecolor }
    if traits.terminfoColors >= 256 || traits.multiplexer == .screen { return .indexed }
    return traits.terminfoColors >= 8 ? .basic : .none
  }

  private static func graphics(for traits: TerminalTraits, depth: ColorDepth) -> (GraphicsMode, String, String?) {
    let blocks: GraphicsMode =
      traits.isOne(of: ["kitty", "ghostty", "foot", "wezterm", "contour"]) ? .sextants : .quadrants
    if !traits.hasUnicode {
      return (.ascii, "screen is not in UTF-8 mode", "set LANG=C.UTF-8 before starting screen")
    }
    if depth == .none { return (.ascii, "there are no colours", nil) }
    if traits.term == "linux" { return (.halves, "the Linux console has few block characters", nil) }
    switch traits.multiplexer {
    case .tmux where traits.hasPlaceholders:
      return traits.allowsPassthrough == true
        ? (.kitty, "tmux passes pictures through to a terminal with Unicode placeholders", nil)
        : (blocks, "tmux does not pass pictures through", "add to ~/.tmux.conf: set -g allow-passthrough on")
    case .tmux:
      return (
        blocks, "tmux cannot carry pictures to this terminal", "run outside tmux, or in Ghostty or kitty 0.28 or later"
      )
    case .screen: return (.quadrants, "screen cannot carry pictures", "run outside screen")
    case nil: break
    }
    if traits.isOne(of: ["iterm", "wezterm", "mintty"]) || (traits.isOne(of: ["vscode"]) && traits.hasSixel) {
      return (.iterm2, "this terminal is known to show inline images", nil)
    }
    if traits.hasKittyGraphics && traits.cell != nil {
      return (.kitty, "the terminal answered the kitty graphics query", nil)
    }
    if traits.hasSixel && traits.cell != nil { return (.sixel, "the terminal offers sixel", nil) }
    let advice: String =
      traits.identity.hasPrefix("xterm(")
      ? "start it as: xterm -ti vt340"
      : traits.isOne(of: ["vscode"])
        ? "turn on terminal.integrated.enableImages"
        : "use a terminal with graphics, such as kitty, Ghostty, WezTerm or foot"
    return (
      blocks, traits.hasSixel ? "the terminal does not tell its cell size" : "the terminal offers no graphics", advice
    )
  }
}
