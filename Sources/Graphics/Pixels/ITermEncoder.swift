import Codecs
import Geometry
import Pixels

/// iTerm2's inline images, as JPEG.
package struct ITermEncoder: InlineEncoder {
  /// iTerm2 drops sequences over 1 MiB, and base64 adds a third.
  private static let mostBytes: Int = 760_000

  package init() {}

  package func encode(_ bitmap: Bitmap, cells: Size) -> [UInt8] {
    var file: [UInt8] = []
    for quality in [92, 75, 40, 10] where file.isEmpty || file.count > Self.mostBytes {
      file = JPEG.encode(bitmap, quality: quality)
    }
    let header: String = "\u{1B}]1337;File=inline=1;size=\(file.count);width=\(cells.width);height=\(cells.height)"
    return (header + ";preserveAspectRatio=0:").utf8 + base64(file) + [7]
  }
}
