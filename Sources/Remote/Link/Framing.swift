import Codecs
import Photos
import Wire

// A frame is two little-endian numbers of four bytes, and then as many bytes as the first says. The second is their
// length once unpacked, or 0 if they are not packed. In a frame with no bytes, it counts those that have been taken.

/// Makes messages into frames.
package struct Framer {
  /// In bytes, before packing.
  package static let longestMessage: Int = 256 << 20
  private let packer: ZlibStream = ZlibStream(packs: true)

  package init() {}

  /// A message that `isDense`, such as a JPEG, is not worth packing. Returns nil if it is too long.
  package func frame(_ message: some Encodable, isDense: Bool = false) -> Bytes? {
    var plain: Bytes = []
    try? CodedValue(encoding: message).write(to: &plain)
    guard (1...Self.longestMessage).contains(plain.count) else { return nil }
    guard !isDense else { return Self.head(plain.count, 0) + plain }
    return packer.pass(plain, limit: Self.longestPacked(plain.count)).map { Self.head($0.count, plain.count) + $0 }
  }

  static func receipt(for count: Int) -> Bytes { head(0, count) }

  fileprivate static func longestPacked(_ count: Int) -> Int { count + count / 8 + 64 }

  private static func head(_ first: Int, _ second: Int) -> Bytes {
    [UInt32(first), UInt32(second)].withUnsafeBytes { Bytes($0) }
  }
}

/// Takes frames apart. Any bytes give messages or an error.
package struct Unframer {
  package enum Piece {
    case message(CodedValue)
    case receipt(Int)
  }

  private var buffer: Bytes = []
  private var start: Int = 0
  private let unpacker: ZlibStream = ZlibStream(packs: false)

  package init() {}

  package mutating func append(_ bytes: Bytes) {
    if start > 0 { buffer = Bytes(buffer[start...]) }
    start = 0
    buffer += bytes
  }

  /// Nil until a whole frame has come.
  package mutating func next() throws(Malformed) -> Piece? {
    guard buffer.count - start >= 8 else { return nil }
    let head: SIMD2<UInt32> = buffer.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: start, as: SIMD2<UInt32>.self) }
    let (length, unpacked) = (Int(head.x), Int(head.y))
    guard unpacked <= Framer.longestMessage,
      length <= (unpacked == 0 ? Framer.longestMessage : Framer.longestPacked(unpacked))
    else { throw Malformed() }
    guard buffer.count - start - 8 >= length else { return nil }
    var body: ArraySlice<UInt8> = buffer[start + 8..<start + 8 + length]
    start += 8 + length
    guard length > 0 else { return .receipt(unpacked) }
    if unpacked > 0 {
      guard let plain = unpacker.pass(Bytes(body), limit: unpacked) else { throw Malformed() }
      body = plain[...]
    }
    var reader = WireReader(body)
    return .message(try reader.next())
  }
}
