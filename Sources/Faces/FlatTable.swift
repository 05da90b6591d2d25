import Photos
import Wire

/// A table in a FlatBuffer, which is how a `.tflite` file is laid out. Its fields go by their numbers in the schema.
struct FlatTable {
  private let file: Bytes
  private let start: Int

  init(rootOf file: Bytes) throws(Malformed) {
    self.file = file
    start = Int(try file.number(at: 0) as UInt32)
  }

  private init(_ file: Bytes, pointedToFrom place: Int) throws(Malformed) {
    self.file = file
    start = place + Int(try file.number(at: place) as UInt32)
  }

  /// A field that is left out is 0.
  func integer<Stored: FixedWidthInteger & BitwiseCopyable>(_ field: Int, as _: Stored.Type) throws(Malformed) -> Int {
    guard let place = try place(of: field) else { return 0 }
    return Int(try file.number(at: place) as Stored)
  }

  func table(_ field: Int) throws(Malformed) -> FlatTable? {
    guard let place = try place(of: field) else { return nil }
    return try FlatTable(file, pointedToFrom: place)
  }

  func tables(_ field: Int) throws(Malformed) -> [FlatTable] {
    try Swift.stride(from: 0, to: vector(field, size: 4).count, by: 4).map { offset throws(Malformed) in
      try FlatTable(file, pointedToFrom: vector(field, size: 4).startIndex + offset)
    }
  }

  func integers<Stored: FixedWidthInteger & BitwiseCopyable>(_ field: Int, as _: Stored.Type) throws(Malformed) -> [Int]
  {
    try vector(field, size: MemoryLayout<Stored>.size).numbers(as: Stored.self).map { Int($0) }
  }

  /// The bytes of a vector whose items have this size.
  func vector(_ field: Int, size: Int = 1) throws(Malformed) -> ArraySlice<UInt8> {
    guard let head = try table(field)?.start else { return [] }
    let length: Int = size * Int(try file.number(at: head) as UInt32)
    guard head + 4 + length <= file.count else { throw Malformed() }
    return file[head + 4..<head + 4 + length]
  }

  private func place(of field: Int) throws(Malformed) -> Int? {
    let offsets: Int = start - Int(try file.number(at: start) as Int32)
    guard 4 + 2 * field < Int(try file.number(at: offsets) as UInt16) else { return nil }
    let offset = Int(try file.number(at: offsets + 4 + 2 * field) as UInt16)
    return offset == 0 ? nil : start + offset
  }
}

extension Bytes {
  fileprivate func number<Number: BitwiseCopyable>(at place: Int) throws(Malformed) -> Number {
    guard place >= 0, place + MemoryLayout<Number>.size <= count else { throw Malformed() }
    return withUnsafeBytes { $0.loadUnaligned(fromByteOffset: place, as: Number.self) }
  }
}

extension ArraySlice<UInt8> {
  func numbers<Number: BitwiseCopyable>(as _: Number.Type) -> [Number] {
    let total: Int = count / MemoryLayout<Number>.size
    return Array(unsafeUninitializedCapacity: total) { numbers, filled in
      prefix(total * MemoryLayout<Number>.size).withUnsafeBytes(UnsafeMutableRawBufferPointer(numbers).copyMemory)
      filled = total
    }
  }
}
