import CCodecs
import Geometry

/// What LibRaw reads of a RAW file, short of its pixels.
package struct RawFacts {
  package let storedSize: Size
  package let orientation: Orientation
  package let make: String
  package let model: String
  /// The camera's clock, as seconds since 1970.
  package let clock: Int?
  /// Exposure values by the numbers of their EXIF tags.
  package let exposure: [Int: Double]

  /// The orientation for each value of LibRaw's `flip`.
  private static let orientations: [Orientation] = [
    .upright, .mirrored, .flipped, .upsideDown, .transposed, .anticlockwise, .clockwise, .transverse,
  ]

  package init(path: String) throws(CodecError) {
    try OptionalCodec.raw.require()
    var facts = picksel_raw_facts()
    guard picksel_read_raw_facts(path, &facts) else { throw .last }
    func text(_ bytes: UnsafeRawBufferPointer) -> String { String(decoding: bytes.prefix { $0 != 0 }, as: UTF8.self) }
    storedSize = Size(width: Int(facts.width), height: Int(facts.height))
    orientation = Self.orientations[Int(facts.flip & 7)]
    make = withUnsafeBytes(of: facts.make, text)
    model = withUnsafeBytes(of: facts.model, text)
    clock = facts.clock > 0 ? Int(facts.clock) : nil
    exposure = [0x8827: facts.iso, 0x829A: facts.shutter, 0x829D: facts.aperture, 0x920A: facts.focal]
      .filter { $0.value > 0 }
  }
}
