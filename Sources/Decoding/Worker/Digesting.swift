import CXXHash
import Codecs
import Host
import Metadata
import Photos

extension WorkerPhoto {
  private static let blockLength: Int = 256 << 10

  /// Reads the file once, for both hashes.
  func digest() throws(CodecError) -> Digest {
    let (file, header) = try open()
    var parts = header.pictureData(in: ByteView(file))[...]
    guard let whole = XXH3_createState(), let picture = XXH3_createState() else { throw CodecError("out of memory") }
    defer { for state in [whole, picture] { XXH3_freeState(state) } }
    for state in [whole, picture] { XXH3_64bits_reset(state) }
    for start in stride(from: 0, to: file.count, by: Self.blockLength) {
      let place = start..<min(file.count, start + Self.blockLength)
      guard let block = try? file.descriptor.read(at: start, count: place.count), block.count == place.count else {
        throw CodecError("it cannot be read to its end")
      }
      block.withUnsafeBytes { bytes in
        XXH3_64bits_update(whole, bytes.baseAddress, bytes.count)
        for part in parts.prefix(while: { $0.lowerBound < place.upperBound }) where part.overlaps(place) {
          let shared = part.clamped(to: place)
          XXH3_64bits_update(picture, bytes.baseAddress?.advanced(by: shared.lowerBound - start), shared.count)
        }
      }
      parts = parts.drop { $0.upperBound <= place.upperBound }
    }
    guard file.failure == nil, (try? file.descriptor.status().stamp.modified) == status.stamp.modified else {
      throw CodecError("it changed while it was read")
    }
    return Digest(
      file: Int(truncatingIfNeeded: XXH3_64bits_digest(whole)),
      picture: Int(truncatingIfNeeded: XXH3_64bits_digest(picture)))
  }
}
