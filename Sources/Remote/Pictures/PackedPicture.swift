import Codecs
import Geometry
import LibraryAPI
import Photos
import Pixels
import Wire

/// A bitmap as a JPEG, for the link and for the near end's cache.
package struct PackedPicture: WireCoded, Sendable {
  /// What it shows of the photo, as fractions.
  let part: Box
  private let size: Size
  private let jpeg: Bytes

  private static let mostPixels: Int = 64 << 20

  /// Focus is judged by these pixels, so the quality drops only where grain would make the file huge.
  package init(_ bitmap: Bitmap, part: Box) {
    // In block characters each pixel is a good part of a cell, and keeps its own colour.
    let isSmall: Bool = bitmap.size.area < 20_000
    var best: Bytes = []
    for quality in [85, 72, 55] where best.isEmpty || (!isSmall && 10 * best.count > 3 * bitmap.size.area) {
      best = JPEG.encode(bitmap, quality: quality, halvesColor: !isSmall)
    }
    self.part = part
    size = bitmap.size
    jpeg = best
  }

  package init(from reader: inout WireReader) throws(Malformed) {
    part = try reader.next()
    size = try reader.next()
    jpeg = try reader.next()
    guard size.area <= Self.mostPixels, min(part.width, part.height) > 1e-7 else { throw Malformed() }
  }

  package func write(to bytes: inout Bytes) { bytes.put(part, size, jpeg) }

  package var news: DecodingNews {
    do { return .bitmap(try JPEG.decode(jpeg, stored: size, part: .unit, to: size), part: part) } catch {
      return .failed(ReadFailure(.unreadable, "its picture was damaged on the way"))
    }
  }
}
