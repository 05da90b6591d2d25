import Photos

/// Bytes that are fetched only when asked for.
package protocol ByteSource {
  var count: Int { get }
  /// The first bytes, which are at hand. Nearly every read of a header falls within them.
  var head: Bytes { get }
  /// The range lies within `count`. Fewer bytes come back if they cannot be read.
  func bytes(in range: Range<Int>) -> Bytes
}

extension [UInt8]: ByteSource {
  package var head: Bytes { self }

  package func bytes(in range: Range<Int>) -> Bytes { Bytes(self[range]) }
}

/// A read past the end of what is there.
struct Truncated: Error {}

/// A window on a source. Every read is checked, since offsets come from the file.
package struct ByteView {
  /// Shared by every window on it, so that making one is cheap.
  private final class Backing {
    let source: any ByteSource
    let head: Bytes

    init(_ source: any ByteSource) {
      self.source = source
      head = source.head
    }
  }

  private let backing: Backing
  /// Where the window lies in the source.
  package let range: Range<Int>
  var isBigEndian: Bool = true

  /// More than any real piece of metadata.
  static let longestRead: Int = 16 << 20

  package init(_ source: some ByteSource) { self.init(backing: Backing(source), range: 0..<source.count) }

  private init(backing: Backing, range: Range<Int>, isBigEndian: Bool = true) {
    self.backing = backing
    self.range = range
    self.isBigEndian = isBigEndian
  }

  package var count: Int { range.count }
  package var all: Bytes { backing.source.bytes(in: range) }

  /// Returns as much of the asked part as exists.
  package func view(_ offset: Int, _ length: Int = .max) -> ByteView {
    let start: Int = offset < 0 ? count : min(offset, count)
    let end: Int = start + max(0, min(length, count - start))
    return ByteView(
      backing: backing, range: range.lowerBound + start..<range.lowerBound + end, isBigEndian: isBigEndian)
  }

  func endian(big: Bool) -> ByteView { ByteView(backing: backing, range: range, isBigEndian: big) }

  /// Everything, unless there is more than metadata should be.
  func contents() throws -> Bytes { try bytes(0, count) }

  func bytes(_ offset: Int, _ length: Int) throws -> Bytes {
    let bytes: Bytes = length <= Self.longestRead ? view(offset, length).all : []
    guard bytes.count == length else { throw Truncated() }
    return bytes
  }

  /// An unsigned number of `width` bytes. It is kept small enough that sums of a few cannot overflow.
  func number(_ offset: Int, _ width: Int) throws -> Int {
    try reading(offset, width) { bytes in
      var value: UInt64 = 0
      for index in bytes.indices { value = value &<< 8 | UInt64(bytes[isBigEndian ? index : width - 1 - index]) }
      return Int(min(value, 1 << 56))
    }
  }

  /// A finite float of 4 or 8 bytes.
  func real(_ offset: Int, _ width: Int) throws -> Double {
    let ordered: Bytes = isBigEndian ? try bytes(offset, width) : try bytes(offset, width).reversed()
    let bits: UInt64 = ordered.reduce(0) { $0 << 8 | UInt64($1) }
    let value: Double = width == 4 ? Double(Float(bitPattern: UInt32(bits))) : Double(bitPattern: bits)
    guard value.isFinite else { throw Truncated() }
    return value
  }

  func has(_ text: String, at offset: Int = 0) -> Bool {
    for (index, scalar) in text.unicodeScalars.enumerated() where (try? number(offset + index, 1)) != Int(scalar.value)
    {
      return false
    }
    return true
  }

  func tag(_ offset: Int) throws -> String {
    String(String.UnicodeScalarView(try bytes(offset, 4).map(Unicode.Scalar.init)))
  }

  /// Up to the first NUL. Text that is not UTF-8 is taken for Latin-1.
  var text: String {
    let bytes: ArraySlice<UInt8> = view(0, 1024).all.prefix { $0 != 0 }
    return String(validating: bytes, as: UTF8.self) ?? String(String.UnicodeScalarView(bytes.map(Unicode.Scalar.init)))
  }

  /// What follows the first place that holds this text, if that is within so many bytes.
  func after(_ text: String, within limit: Int) -> ByteView? {
    let wanted = Bytes(text)
    let bytes: Bytes = view(0, limit).all
    let place: Int? = bytes.indices.first { bytes[$0] == wanted.first && bytes[$0...].starts(with: wanted) }
    return place.map { view($0 + wanted.count) }
  }

  /// What follows the first NUL.
  var afterText: ByteView { view((view(0, 1024).all.firstIndex(of: 0) ?? count) + 1) }

  /// Lends exactly these bytes, without copying them if they are in the head.
  private func reading<Value>(_ offset: Int, _ length: Int, _ body: (UnsafeRawBufferPointer) -> Value) throws -> Value {
    guard offset >= 0, length >= 0, length <= count, offset <= count - length else { throw Truncated() }
    let start = range.lowerBound + offset
    guard start + length <= backing.head.count else { return try bytes(offset, length).withUnsafeBytes(body) }
    return backing.head.withUnsafeBytes { body(UnsafeRawBufferPointer(rebasing: $0[start..<start + length])) }
  }
}
