import Photos

/// Messages on a stream, each led by its length.
package struct MessageStream {
  private var buffer: Bytes = []
  /// Where the next message begins.
  private var start: Int = 0

  private static let longest: Int = 1 << 29

  package init() {}

  package static func frame(_ message: some WireValue, onto bytes: inout Bytes) {
    let start = bytes.count
    bytes.put(0)
    message.write(to: &bytes)
    let length = bytes.count - start - 8
    bytes.withUnsafeMutableBytes { $0.storeBytes(of: length.littleEndian, toByteOffset: start, as: Int.self) }
  }

  package mutating func append(_ bytes: UnsafeRawBufferPointer) { buffer += bytes }

  /// Nil until the whole of one has arrived.
  package mutating func next<Message: WireValue>() throws(Malformed) -> Message? {
    let length = nextLength
    guard (0...Self.longest).contains(length ?? 0) else { throw Malformed() }
    guard let length, buffer.count - start - 8 >= length else {
      if start > 0 { buffer = Bytes(buffer[start...]) }
      start = 0
      buffer.reserveCapacity(min((length ?? 0) + 1024, 32 << 20))
      return nil
    }
    var reader = WireReader(buffer[start + 8..<start + 8 + length])
    start += 8 + length
    return try Message(from: &reader)
  }

  private var nextLength: Int? {
    guard buffer.count - start >= 8 else { return nil }
    return buffer.withUnsafeBytes { Int(littleEndian: $0.loadUnaligned(fromByteOffset: start, as: Int.self)) }
  }
}
