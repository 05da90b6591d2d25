import Photos

/// Bytes that are fetched only when asked for.
package protocol ByteSource {
  var count: Int { get }
  /// The range lies within `count`. Fewer bytes come back if they cannot be read.
  func bytes(in range: Range<Int>) -> Bytes
}

extension [UInt8]: ByteSource {
  package func bytes(in range: Range<Int>) -> Bytes { Bytes(self[range]) }
}

/// A read past the end of what is there.
struct Truncated: Error {}

/// A window on a source. Every read is checked, since offsets come from the file.
package struct ByteView {
  private let source: any ByteSource
  /// Where the window lies in the source.
  package let range: Range<Int>
  var isBigEndian: Bool = true

  /// More than any real piece of metadata.
  static let longestRead: Int = 16 << 20

  package init(_ source: some ByteSource) { self.init(source: source, range: 0..<source.count) }

  private init(source: any ByteSource, range: Range<Int>, isBigEndian: Bool = true) {
    self.source = source
    self.range = range
    self.isBigEndian = isBigEndian
  }

  package var count: Int { range.count }
  package var all: Bytes { source.bytes(in: range) }

  /// As much of the asked part as exists.
  package func view(_ offset: Int, _ length: Int = .max) -> ByteView {
    let start: Int = offset < 0 ? count : min(offset, count)
    let end: Int = start + max(0, min(length, count - start))
    return ByteView(source: source, range: range.lowerBound + start..<range.lowerBound + end, isBigEndian: isBigEndian)
  }

  func endian(big: Bool) -> ByteView { ByteView(source: source, range: range, isBigEndian: big) }

  /// Everything, unless there is more than metadata should be.
  func contents() throws -> Bytes { try bytes(0, count) }

  func bytes(_ offset: Int, _ length: Int) throws -> Bytes {
    let bytes: Bytes = length <= Self.longestRead ? view(offset, length).all : []
    guard bytes.count == length else { throw Truncated() }
    return bytes
  }

  /// An unsigned number of `width` bytes. It is kept small enough that sums of a few cannot overflow.
  func number(_ offset: Int, _ width: Int) throws -> Int {
    let bytes: Bytes = try bytes(offset, width)
    let value: UInt64 = (isBigEndian ? bytes : bytes.reversed()).reduce(0) { $0 &<< 8 | UInt64($1) }
    return Int(min(value, 1 << 56))
  }

  func has(_ text: String, at offset: Int = 0) -> Bool {
    view(offset, text.unicodeScalars.count).all.elementsEqual(text.unicodeScalars.map { UInt8(clamping: $0.value) })
  }

  func tag(_ offset: Int) throws -> String { try bytes(offset, 4).text }

  /// Up to the first NUL. Text that is not UTF-8 is taken for Latin-1.
  var text: String {
    let bytes: ArraySlice<UInt8> = view(0, 1024).all.prefix { $0 != 0 }
    return String(validating: bytes, as: UTF8.self) ?? String(String.UnicodeScalarView(bytes.map(Unicode.Scalar.init)))
  }

  /// What follows the first NUL.
  var afterText: ByteView { view((view(0, 1024).all.firstIndex(of: 0) ?? count) + 1) }
}
