import Photos
import Wire

/// How a worker gets at the model.
package struct ModelAccess: Hashable, Sendable, WireValue {
  package let folder: Bytes
  /// A stamp of the model's files as they were checked.
  let stamp: UInt64
  /// A file in memory for the packed weights, which all workers share.
  package var sharedWeights: Bytes?
  /// Whether pictures must give way to all other work.
  package var yields: Bool = false

  package init(folder: Bytes, stamp: UInt64) {
    self.folder = folder
    self.stamp = stamp
  }

  package func write(to bytes: inout Bytes) { bytes.put(folder, stamp, sharedWeights, yields) }

  package init(from reader: inout WireReader) throws(Malformed) {
    folder = try reader.next()
    stamp = try reader.next()
    sharedWeights = try reader.next()
    yields = try reader.next()
  }
}

/// What the model has made of a picture or a text.
package struct ModelAnswer: Sendable, WireValue {
  package let vector: [Float]
  /// The stamp of the version of the file that was read, unless that changed meanwhile.
  package var stamp: UInt64?
  /// Whether a text was longer than the model reads, or had nothing that it reads.
  package var isCut: Bool = false
  package var isBlank: Bool = false

  init(_ vector: [Float]) { self.vector = vector }

  package func write(to bytes: inout Bytes) { bytes.put(vector.withUnsafeBytes(Bytes.init), stamp, isCut, isBlank) }

  package init(from reader: inout WireReader) throws(Malformed) {
    vector = try Bytes(from: &reader).withUnsafeBytes { bytes in
      (0..<bytes.count / 4).map { bytes.loadUnaligned(fromByteOffset: 4 * $0, as: Float.self) }
    }
    stamp = try reader.next()
    isCut = try reader.next()
    isBlank = try reader.next()
    guard (1...4096).contains(vector.count), vector.allSatisfy({ abs($0) <= 1.001 }) else { throw Malformed() }
  }
}
