import Geometry
import Graphics
import Pixels

extension Painter {
  /// A graph for each of red, green and blue, from black on the left to full strength on the right.
  func histogram(of bitmap: Bitmap) -> any View {
    Histogram(
      bitmap: bitmap,
      channels: [("R", 0xE54840), ("G", 0x32B050), ("B", 0x3C82F0)].map { ($0, TextStyle(Color(hex: $1))) })
  }
}

private struct Histogram: View {
  let bitmap: Bitmap
  let channels: [(letter: Unicode.Scalar, style: TextStyle)]

  private static let bars: [Unicode.Scalar] = Array("▁▂▃▄▅▆▇█".unicodeScalars)

  func size(within proposal: Size) -> Size { Size(width: proposal.width, height: 3 * min(3, proposal.height / 3)) }

  func draw(in rect: Rect, on canvas: inout Canvas) {
    let height: Int = rect.height / 3
    guard height > 0, rect.width > 2 else { return }
    for (index, bins) in bitmap.histograms(bins: rect.width - 2).enumerated() {
      func put(_ sign: Unicode.Scalar, x: Int, row: Int) {
        let cell = Rect(x: rect.x + x, y: rect.y + (index + 1) * height - 1 - row, width: 1, height: 1)
        canvas.fill(cell, with: sign, style: channels[index].style)
      }
      put(channels[index].letter, x: 0, row: 0)
      // One spike, such as a blown sky, should not flatten the rest.
      let top: Int = max(1, bins.sorted().dropLast().last ?? 1)
      for (x, count) in bins.enumerated() where count > 0 {
        let eighths: Int = max(1, count * height * 8 / top)
        for row in 0..<height where eighths > 8 * row {
          put(Self.bars[min(8, eighths - 8 * row) - 1], x: x + 2, row: row)
        }
      }
    }
  }
}
