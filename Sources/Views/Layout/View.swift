import Geometry
import Graphics
import Picker

/// A piece of a bar, panel or dialog. The parent proposes a size, the view chooses its own, and the parent places it.
protocol View {
  func size(within proposal: Size) -> Size
  /// `rect` has the size that the view chose.
  func draw(in rect: Rect, on canvas: inout Canvas)
  /// The column that a stack lines up with the guides of this view's siblings.
  var guide: Int? { get }
  /// In a stack, higher priorities choose their size first.
  var priority: Int { get }
}

extension View {
  var guide: Int? { nil }
  var priority: Int { 0 }
}

/// Where a smaller thing sits in a larger one: 0 at the start, 1 at the end.
struct Alignment {
  var x: Double
  var y: Double

  static let topLeading: Alignment = Alignment(x: 0, y: 0)
  static let top: Alignment = Alignment(x: 0.5, y: 0)
  static let leading: Alignment = Alignment(x: 0, y: 0.5)
  static let center: Alignment = Alignment(x: 0.5, y: 0.5)
  static let trailing: Alignment = Alignment(x: 1, y: 0.5)
  static let bottomLeading: Alignment = Alignment(x: 0, y: 1)
  static let bottom: Alignment = Alignment(x: 0.5, y: 1)

  func place(_ size: Size, in rect: Rect) -> Rect {
    Rect(size).offset(
      x: rect.x + Int(Double(rect.width - size.width) * x), y: rect.y + Int(Double(rect.height - size.height) * y))
  }
}

/// What views draw on.
struct Canvas {
  var frame: Frame
  /// The hotspots from back to front.
  var hotspots: [(rect: Rect, hotspot: Hotspot)] = []
  var clip: Rect

  init(size: Size) {
    frame = Frame(size: size)
    clip = Rect(size)
  }

  /// Proposes `rect` to the view, draws it, and returns where it went.
  @discardableResult
  mutating func place(_ view: any View, in rect: Rect, _ alignment: Alignment = .topLeading) -> Rect {
    let placed: Rect = alignment.place(view.size(within: rect.size), in: rect)
    if !placed.isEmpty { view.draw(in: placed, on: &self) }
    return placed
  }

  mutating func fill(_ rect: Rect, with symbol: Unicode.Scalar = " ", style: TextStyle) {
    frame.text.fill(rect.intersection(clip), with: symbol, style: style)
  }
}

/// Lets a stack's children be listed with `if` and `for`.
@resultBuilder
enum ViewList {
  static func buildExpression(_ view: (any View)?) -> [any View] { view.map { [$0] } ?? [] }
  static func buildBlock(_ parts: [any View]...) -> [any View] { parts.flatMap { $0 } }
  static func buildOptional(_ part: [any View]?) -> [any View] { part ?? [] }
  static func buildEither(first part: [any View]) -> [any View] { part }
  static func buildEither(second part: [any View]) -> [any View] { part }
  static func buildArray(_ parts: [[any View]]) -> [any View] { parts.flatMap { $0 } }
}
