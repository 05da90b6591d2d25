import CXXHash
import Host

/// XXH3's 128 bits over every byte, by which two machines agree that they hold the same file.
package enum WholeHash {
  package static func of(_ bytes: [UInt8]) -> SIMD2<UInt64> {
    let hash: XXH128_hash_t = XXH3_128bits(bytes, bytes.count)
    return SIMD2(hash.low64, hash.high64)
  }

  package static func of(fileAt path: [UInt8], advance: (Int) -> Bool) throws(SystemError) -> SIMD2<UInt64> {
    let file = try Descriptor(openingAtOnce: path)
    defer { file.close() }
    return try of(file, advance: advance)
  }

  /// `advance` gets each count of bytes, and returns false to stop.
  package static func of(_ file: Descriptor, advance: (Int) -> Bool) throws(SystemError) -> SIMD2<UInt64> {
    guard try file.status().kind == .file, let state = XXH3_createState() else { throw .inputOutput }
    defer { XXH3_freeState(state) }
    XXH3_128bits_reset(state)
    var offset: Int = 0
    while case let bytes = try file.read(at: offset, count: 256 << 10), !bytes.isEmpty {
      XXH3_128bits_update(state, bytes, bytes.count)
      offset += bytes.count
      guard advance(bytes.count) else { throw .cancelled }
    }
    let hash: XXH128_hash_t = XXH3_128bits_digest(state)
    return SIMD2(hash.low64, hash.high64)
  }
}
