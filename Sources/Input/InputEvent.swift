import Geometry

/// A key press.
package enum Key: Hashable, Sendable {
  case character(Unicode.Scalar)
  /// Ctrl with a lower-case letter.
  case control(Unicode.Scalar)
  case alt(Unicode.Scalar)
  case arrow(Direction)
  case shiftArrow(Direction)
  case controlArrow(Direction)
  case function(Int)
  case enter, escape, tab, backTab, backspace, delete, home, end, pageUp, pageDown

  package static let space: Key = .character(" ")

  /// The key's name as the help screen writes it.
  package var name: String {
    switch self {
    case .space: "Space"
    case .character(let scalar): String(scalar)
    case .control(let scalar): "Ctrl-\(String(scalar).uppercased())"
    case .alt(let scalar): "Alt-\(scalar)"
    case .arrow(let direction): direction.rawValue
    case .shiftArrow(let direction): "Shift-\(direction.rawValue)"
    case .controlArrow(let direction): "Ctrl-\(direction.rawValue)"
    case .function(let number): "F\(number)"
    case .enter: "Enter"
    case .escape: "Esc"
    case .tab: "Tab"
    case .backTab: "Shift-Tab"
    case .backspace: "Backspace"
    case .delete: "Delete"
    case .home: "Home"
    case .end: "End"
    case .pageUp: "PgUp"
    case .pageDown: "PgDn"
    }
  }
}

extension Key: ExpressibleByUnicodeScalarLiteral {
  package init(unicodeScalarLiteral scalar: Unicode.Scalar) { self = .character(scalar) }
}

package enum Direction: String, CaseIterable, Sendable {
  case up = "Up"
  case down = "Down"
  case right = "Right"
  case left = "Left"
}

/// What the left button or the wheel did, and over which cell.
package struct MouseEvent: Equatable, Sendable {
  package enum Kind: Equatable, Sendable {
    case press, drag, release
    case wheel(Direction)
  }

  package var kind: Kind
  package var point: Point
  package var isShifted: Bool

  package init(_ kind: Kind, at point: Point, isShifted: Bool = false) {
    self.kind = kind
    self.point = point
    self.isShifted = isShifted
  }
}

/// The terminal's answer to a question.
package enum TerminalReply: Equatable, Sendable {
  /// A control sequence: `ESC [`, an optional private marker such as `?`, numbers, and what ends it.
  case report(marker: Unicode.Scalar?, numbers: [Int], ending: String)
  /// A control string: `ESC`, its introducer (`]`, `P` or `_`), and its text.
  case string(introducer: Unicode.Scalar, text: String)
}

package enum InputEvent: Equatable, Sendable {
  case key(Key)
  case mouse(MouseEvent)
  case paste(String)
  case reply(TerminalReply)
}
