import CCodecs
import Geometry
import Pixels

package enum JPEG {
  /// Decodes `part` at `target` size, doing as little of the work as that size allows. `stored` is the full size.
  /// `inks` is the profile of a CMYK picture.
  package static func decode(_ bytes: [UInt8], stored: Size, part: Box, to target: Size, inks: [UInt8] = [])
    throws(CodecError) -> Bitmap
  {
    let eighths = Int32(eighths(stored: stored, part: part, target: target))
    if eighths == 1, let reader = RowReader(eighthOfJPEG: bytes) {
      return try reader.read(part, at: target, hasAlpha: false)
    }
    let spare: Double = 2 * part.width / Double(target.width)
    // The reader keeps pointers to both arrays.
    return try bytes.withUnsafeBufferPointer { bytes in
      inks.withUnsafeBufferPointer { inks in
        Result { () throws(CodecError) in
          guard let base = bytes.baseAddress else { throw CodecError("the file is empty") }
          let rows = picksel_open_jpeg(
            base, bytes.count, eighths, part.x - spare, part.maxX + spare, inks.baseAddress, inks.count)
          return try RowReader(rows).read(part, at: target, hasAlpha: false)
        }
      }
    }.get()
  }

  /// The least of the scales with fast code paths that gives enough pixels.
  package static func eighths(stored: Size, part: Box, target: Size) -> Int {
    let have: Box = part.scaled(by: Extent(stored))
    let need: Double = 8 * max(Double(target.width - 1) / have.width, Double(target.height - 1) / have.height)
    return [1, 2, 4].first { Double($0) >= need } ?? 8
  }

  /// Whether a picture that this thread has decoded, since this was last asked, was cut short or corrupt.
  package static func hasMetDamage() -> Bool { picksel_jpeg_met_damage() }

  /// A progressive file looks whole without its later scans, or with damaged ones. This decodes them all.
  package static func hasAllScans(_ bytes: [UInt8]) -> Bool { picksel_jpeg_has_all_scans(bytes, bytes.count) }

  /// Full colour resolution keeps a thin red border red.
  package static func encode(_ bitmap: Bitmap, quality: Int, halvesColor: Bool = false) -> [UInt8] {
    adoptBytes {
      picksel_encode_jpeg(bitmap.pixels, Int32(bitmap.width), Int32(bitmap.height), Int32(quality), halvesColor, &$0)
    }
  }

  /// The preview that LibRaw finds in a RAW file, or nothing.
  package static func preview(inRaw path: String) -> [UInt8] {
    OptionalCodec.raw.isInstalled ? adoptBytes { picksel_raw_preview(path, &$0) } : []
  }
}
