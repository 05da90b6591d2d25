import Geometry
import Photos
import Pixels

/// A value that a `CodedValue` holds as plain bytes, and not as parts.
package protocol CodedLeaf: Codable {
  var packed: Bytes { get }
  init(packed: Bytes) throws
}

/// A leaf that is packed in the same way as for a worker.
package protocol WireCoded: CodedLeaf, WireValue {}

extension WireCoded {
  package var packed: Bytes {
    var bytes: Bytes = []
    write(to: &bytes)
    return bytes
  }

  package init(packed: Bytes) throws {
    var reader = WireReader(packed[...])
    self = try reader.next()
  }

  package init(from decoder: any Decoder) throws { try self.init(packed: Bytes(from: decoder)) }
  package func encode(to encoder: any Encoder) throws { try packed.encode(to: encoder) }
}

/// Every pattern of its bits is a value, so it travels as it lies in memory. All supported machines are little-endian.
package protocol PlainNumber: CodedLeaf, BitwiseCopyable {}

extension PlainNumber {
  package var packed: Bytes { withUnsafeBytes(of: self) { Bytes($0) } }

  package init(packed: Bytes) throws {
    guard packed.count == MemoryLayout<Self>.size else { throw Malformed() }
    self = packed.withUnsafeBytes { $0.loadUnaligned(as: Self.self) }
  }
}

extension Array: CodedLeaf where Element: PlainNumber {
  package var packed: Bytes { withUnsafeBytes { Bytes($0) } }

  package init(packed: Bytes) {
    self = packed.withUnsafeBytes { bytes in Array(bytes.bindMemory(to: Element.self)) }
  }
}

extension Int: PlainNumber {}
extension Int16: PlainNumber {}
extension Int32: PlainNumber {}
extension Int8: PlainNumber {}
extension UInt8: PlainNumber {}
extension UInt16: PlainNumber {}
extension UInt32: PlainNumber {}
extension UInt64: PlainNumber {}
extension Float: PlainNumber {}
extension Double: PlainNumber {}
extension Bool: WireCoded {}
extension String: WireCoded {}
extension Box: WireCoded {}
extension BitmapRequest: WireCoded {}
extension Bitmap: WireCoded {}
extension FactRecord: WireCoded {}

extension WantedBitmap: WireCoded {
  package func write(to bytes: inout Bytes) { bytes.put(photo, request) }
  package init(from reader: inout WireReader) throws(Malformed) { self.init(try reader.next(), try reader.next()) }
}
