import CXXHash
import Codecs
import Host
import Metadata
import Photos

extension WorkerPhoto {
  private static let blockLength: Int = 256 << 10

  /// Each byte is read and hashed once: the file's hash takes in the picture's in place of its bytes.
  func digest() throws(CodecError) -> Digest {
    let (file, header) = try open()
    var parts = header.pictureData(in: ByteView(file))[...]
    guard let whole = XXH3_createState(), let picture = XXH3_createState() else { throw CodecError("out of memory") }
    defer { for state in [whole, picture] { XXH3_freeState(state) } }
    for state in [whole, picture] { XXH3_64bits_reset(state) }
    file.descriptor.expectReadingInOrder()
    for start in stride(from: 0, to: file.count, by: Self.blockLength) {
      let place = start..<min(file.count, start + Self.blockLength)
      guard let block = try? file.descriptor.read(at: start, count: place.count), block.count == place.count else {
        throw CodecError("it cannot be read to its end")
      }
      block.withUnsafeBytes { bytes in
        var next = start
        func hash(upTo end: Int, into state: OpaquePointer) {
          guard end > next else { return }
          XXH3_64bits_update(state, bytes.baseAddress?.advanced(by: next - start), end - next)
          next = end
        }
        for part in parts.prefix(while: { $0.lowerBound < place.upperBound }) {
          hash(upTo: part.lowerBound, into: whole)
          hash(upTo: min(part.upperBound, place.upperBound), into: picture)
        }
        hash(upTo: place.upperBound, into: whole)
      }
      parts = parts.drop { $0.upperBound <= place.upperBound }
    }
    guard file.failure == nil, (try? file.descriptor.status().stamp.modified) == status.stamp.modified else {
      throw CodecError("it changed while it was read")
    }
    var pictureHash = XXH3_64bits_digest(picture).littleEndian
    XXH3_64bits_update(whole, &pictureHash, 8)
    return Digest(
      file: Int(truncatingIfNeeded: XXH3_64bits_digest(whole)),
      picture: Int(truncatingIfNeeded: XXH3_64bits_digest(picture)))
  }
}
