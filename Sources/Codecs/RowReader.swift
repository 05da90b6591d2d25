import CCodecs
import Geometry
import Pixels

/// An open picture, decoded a row at a time so that a huge one need not be held whole.
package final class RowReader {
  private let rows: UnsafeMutablePointer<picksel_rows>
  /// The part of the rows that is the picture, in fractions.
  package var crop: Box = .unit

  init(_ rows: UnsafeMutablePointer<picksel_rows>?) throws(CodecError) {
    guard let rows else { throw .last }
    self.rows = rows
  }

  /// Nil if libjpeg must decode it.
  package convenience init?(eighthOfJPEG bytes: [UInt8]) {
    try? self.init(picksel_open_jpeg_eighth(bytes, bytes.count))
  }

  package convenience init(png descriptor: Int32) throws(CodecError) { try self.init(picksel_open_png(descriptor)) }

  /// `alpha` says which of the bands after the colours is alpha.
  package convenience init(vips path: String, with decoder: Decoder, alpha: Int? = 0) throws(CodecError) {
    try decoder.require()
    try self.init(picksel_open_vips(path, decoder.name, Int32(clamping: alpha ?? -1)))
  }

  /// Drawn with its longer side so long, or else at its own size.
  package convenience init(svg bytes: [UInt8], side: Int? = nil) throws(CodecError) {
    try Decoder.svg.require()
    try self.init(picksel_open_svg(bytes, bytes.count, Int32(side ?? 0)))
  }

  /// The rows come as they are stored. Versions of ImageMagick differ on whether they obey the corner that a TGA starts
  /// from, so it is told that this one starts from the top left.
  package convenience init(tga bytes: consuming [UInt8], alpha: Int?) throws(CodecError) {
    try Decoder.magick.require()
    let length: Int = bytes.count
    if length > 17 { bytes[17] = bytes[17] & 0xCF | 0x20 }
    try self.init(picksel_open_buffer(bytes, length, "magickload_buffer", Int32(clamping: alpha ?? -1)))
  }

  /// Some programs write a wrong length into a BMP's header. Viewers pass over that, but ImageMagick refuses the file.
  package convenience init(bmp bytes: consuming [UInt8]) throws(CodecError) {
    try Decoder.magick.require()
    let length: Int = bytes.count
    for index in 2..<6 where index < length { bytes[index] = UInt8(truncatingIfNeeded: length >> (8 * (index - 2))) }
    try self.init(picksel_open_buffer(bytes, length, "magickload_buffer", -1))
  }

  package convenience init(jpegXL bytes: [UInt8]) throws(CodecError) {
    try Decoder.jpegXL.require()
    try self.init(picksel_open_buffer(bytes, bytes.count, "jxlload_buffer", -1))
  }

  package convenience init(tiff path: String) throws(CodecError) { try self.init(picksel_open_tiff(path)) }

  /// The rows come upright. `mended` stands in for a file that libheif refuses as it is.
  package convenience init(heif path: String, mended: UnsafeRawBufferPointer?, thumbnail: Bool) throws(CodecError) {
    try OptionalCodec.heif.require()
    try self.init(picksel_open_heif(path, mended?.baseAddress, mended?.count ?? 0, thumbnail))
  }

  /// The rows come upright.
  package convenience init(developing path: String) throws(CodecError) {
    try OptionalCodec.raw.require()
    try self.init(picksel_develop_raw(path))
  }

  deinit { rows.pointee.close(rows) }

  package var size: Size { crop.scaled(by: Extent(decodedSize)).rounded.size }
  private var decodedSize: Size { Size(width: Int(rows.pointee.width), height: Int(rows.pointee.height)) }

  package var profile: ColorProfile? {
    rows.pointee.profile.map { .icc([UInt8](UnsafeRawBufferPointer(start: $0, count: rows.pointee.profile_length))) }
  }

  /// Reads `part`, in fractions, at `target` size. It can be done once.
  package func read(_ part: Box, at target: Size, hasAlpha: Bool = true) throws(CodecError) -> Bitmap {
    let row: UnsafeMutableBufferPointer<Pixel> = .allocate(capacity: decodedSize.width)
    defer { row.deallocate() }
    row.initialize(repeating: 0xFF00_0000)
    guard let pixels = row.baseAddress, !size.isEmpty else { throw CodecError("the picture is empty") }
    let window: Rect = crop.scaled(by: Extent(decodedSize)).rounded
    var wanted: Box = part.scaled(by: Extent(size))
    wanted.x += Double(window.x)
    wanted.y += Double(window.y)
    var resampler = Resampler(source: decodedSize, part: wanted, to: target)
    for y in resampler.neededRows {
      guard rows.pointee.read(rows, Int32(y), pixels) else { throw .last }
      if hasAlpha { row.premultiply() }
      resampler.add(row: pixels, at: y)
    }
    return resampler.output
  }
}
