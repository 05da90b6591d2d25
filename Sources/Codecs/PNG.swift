import CCodecs
import Pixels

package enum PNG {
  /// Alpha must be straight.
  package static func encode(_ bitmap: Bitmap) -> [UInt8] {
    adoptBytes { picksel_encode_png(bitmap.pixels, Int32(bitmap.width), Int32(bitmap.height), &$0) }
  }
}
