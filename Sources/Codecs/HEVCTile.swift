import CCodecs
import Geometry
import Pixels

/// How the tiles of a HEIC are coded.
package struct HEVCTile {
  package let size: Size
  /// The parameter sets, each with its length in four bytes before it, as a tile's own units have.
  private let parameters: [UInt8]
  /// As the container gives them, which outranks what a tile says. The matrix has its code in ITU-T H.273.
  package var colors: (matrix: Int, isFullRange: Bool)?

  /// Nil if the tiles cannot be divided by four, or are larger than any camera makes them.
  package init?(size: Size, parameters: [UInt8]) {
    guard [size.width, size.height].allSatisfy({ $0 % 4 == 0 && (4...4096).contains($0) }) else { return nil }
    self.size = size
    self.parameters = parameters
  }

  /// Returns nil if libheif must decode it.
  package func decodeQuarter(_ units: [UInt8]) -> Bitmap? {
    var bitmap = Bitmap(size: size.scaled(by: 0.25))
    let (width, height) = (Int32(bitmap.width), Int32(bitmap.height))
    let isDone: Bool = picksel_decode_quarter_tile(
      parameters + units, parameters.count + units.count, Int32(colors?.matrix ?? -1), colors?.isFullRange == true,
      width, height, &bitmap.pixels)
    return isDone ? bitmap : nil
  }
}
