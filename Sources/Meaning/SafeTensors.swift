import Photos
import Tables

/// A file in the safetensors format: the length of a header, the header in JSON, and the numbers.
package struct SafeTensors {
  private struct Entry {
    let type: String
    let shape: [Int]
    let place: Range<Int>
  }

  private let bytes: UnsafeRawBufferPointer
  private let owner: AnyObject?
  private var entries: [String: Entry] = [:]
  private static let longestHeader: UInt64 = 4 << 20

  /// `owner` keeps the bytes alive.
  package init(_ bytes: UnsafeRawBufferPointer, owner: AnyObject?) throws(ModelError) {
    self.bytes = bytes
    self.owner = owner
    let foreign = ModelError("it is not a safetensors file")
    guard bytes.count > 8 else { throw ModelError(bytes.isEmpty ? "it is empty" : "it is cut short") }
    guard !bytes.starts(with: "version https://git-lfs".utf8) else {
      throw ModelError("it is only a Git LFS pointer, which git lfs pull replaces with the file")
    }
    let length = UInt64(littleEndian: bytes.loadUnaligned(as: UInt64.self))
    guard length <= Self.longestHeader, bytes[8] == UInt8(ascii: "{") else { throw foreign }
    let start: Int = 8 + Int(length)
    guard start <= bytes.count else { throw ModelError("it is cut short") }
    guard let header = JSONValue(object: UnsafeRawBufferPointer(rebasing: bytes[8..<start])) else { throw foreign }
    for (name, fields) in header.members where name != "__metadata__" {
      guard let type = fields["dtype"]?.string, let shape = fields["shape"]?.integers,
        let ends = fields["data_offsets"]?.integers, ends.count == 2, 0 <= ends[0], ends[0] <= ends[1]
      else { throw foreign }
      guard ends[1] <= bytes.count - start else { throw ModelError("it is cut short") }
      entries[name] = Entry(type: type, shape: shape, place: start + ends[0]..<start + ends[1])
    }
  }

  func has(_ name: String) -> Bool { entries[name] != nil }

  /// Returns the tensor in rows of so many numbers, whatever its own dimensions are. Either count may be left to the
  /// file.
  func matrix(_ name: String, rows: Int? = nil, columns: Int? = nil) throws(ModelError) -> Matrix {
    guard let entry = entries[name] else { throw ModelError("it is not a SigLIP model: it has no \(name)") }
    guard entry.type == "F32" else {
      throw ModelError("its numbers are \(entry.type.prefix(12)), and only F32 is read")
    }
    let misshapen = ModelError("it is not a SigLIP model: \(name) has another shape")
    let count: Int = entry.place.count / 4
    guard entry.shape.allSatisfy({ $0 > 0 }), entry.shape.reduce(4.0, { $0 * Double($1) }) == Double(entry.place.count)
    else { throw misshapen }
    let width: Int = columns ?? count / (rows ?? entry.shape.first ?? 1)
    guard width > 0, count % width == 0, count / width == rows ?? count / width,
      entry.shape.count != 2 || entry.shape[1] == width,
      let start = bytes.baseAddress?.advanced(by: entry.place.lowerBound)
    else { throw misshapen }
    guard Int(bitPattern: start) % 4 == 0 else { throw ModelError("its numbers are not aligned; save it again") }
    return Matrix(
      at: UnsafeMutableRawPointer(mutating: start).assumingMemoryBound(to: Float.self), rows: count / width,
      columns: width, stride: width, owner: owner)
  }
}
