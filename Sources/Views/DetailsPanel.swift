import Geometry
import Graphics
import Photos
import Picker
import Pixels

extension Painter {
  mutating func paintDetails() {
    guard state.detailsWidth > 0 else { return }
    let area: Rect = Rect(
      x: state.content.maxX, y: state.content.y, width: state.detailsWidth, height: state.content.height)
    let body: any View = state.focusedItem.map { detailsBody(of: $0) } ?? Spacer()
    canvas.place(
      body.padding(x: 2, top: 1).frame(width: .max, height: .max).background(theme.bar).hotspot(.inert), in: area)
  }

  /// A label and its value, on a guide that lines the values up.
  func labelled(_ label: String, _ value: any View, isActive: Bool = false) -> any View {
    Row(spacing: 2) {
      Text(label, isActive ? theme.plain.bold : theme.muted)
      value.guided
    }
  }

  private mutating func detailsBody(of item: Item) -> any View {
    let facts: PhotoFacts = state.knowledge.facts[item] ?? PhotoFacts()
    let annotation: Annotation = state.knowledge.annotation(of: item)
    let request: PictureRequest = PictureRequest(box: Size(width: 160, height: 160), fit: .contain)
    visible.append((item, request))
    let image: Image? = surroundings.picture(item, request)?.image
    let rows: [(String, String?)] = [
      ("Title", annotation.title?.nonEmpty), ("Size", facts.sizes.nonEmpty), ("Date", facts.taken?.brief),
      ("Camera", facts.camera), ("Lens", facts.lens), ("Exposure", facts.exposure.map(Self.keepingUnitsTogether)),
      ("GPS", facts.location.map(Self.coordinates)),
      ("RAW", state.items.partner(of: item)?.fileName.text), ("Label", annotation.label?.nonEmpty),
      ("Note", annotation.note?.nonEmpty), ("Problem", facts.error),
    ]
    return Column(spacing: 1) {
      Text(state.items.name(of: item), theme.plain.bold, keepsEnd: true)
      Column {
        for (label, value) in rows { value.map { labelled(label, Paragraph($0)) } }
        labelled("Rating", marks(for: item, isFocused: false, offersStars: true).frame(width: .max, height: 1))
      }
      image.map { Histogram(bitmap: $0.bitmap, style: theme.muted) }
    }
  }

  /// A line may break between two values, but not between a number and its unit.
  private static func keepingUnitsTogether(_ values: String) -> String {
    let parts: [Substring] = values.split(separator: "·")
    return parts.map { String(String($0).trimmed.map { $0 == " " ? "\u{A0}" : $0 }) }.joined(separator: " · ")
  }

  private static func coordinates(_ place: SIMD2<Double>) -> String {
    "\(String(abs(place.x), places: 4))°\(place.x < 0 ? "S" : "N") \(String(abs(place.y), places: 4))°\(place.y < 0 ? "W" : "E")"
  }
}

/// Brightness from black on the left to white on the right.
private struct Histogram: View {
  let bitmap: Bitmap
  let style: TextStyle

  private static let bars: [Unicode.Scalar] = Array("▁▂▃▄▅▆▇█".unicodeScalars)

  func size(within proposal: Size) -> Size { Size(width: proposal.width, height: min(6, proposal.height)) }

  func draw(in rect: Rect, on canvas: inout Canvas) {
    let bins: [Int] = bitmap.histogram(bins: rect.width)
    // One spike, such as a blown sky, should not flatten the rest.
    let top: Int = max(1, bins.sorted().dropLast().last ?? 1)
    for (x, count) in bins.enumerated() {
      let eighths: Int = max(1, count * rect.height * 8 / top)
      for row in 0..<rect.height where eighths > 8 * row {
        canvas.fill(
          Rect(x: rect.x + x, y: rect.maxY - 1 - row, width: 1, height: 1),
          with: Self.bars[min(8, eighths - 8 * row) - 1], style: style)
      }
    }
  }
}
