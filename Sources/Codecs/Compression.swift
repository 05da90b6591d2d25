import CCodecs

/// Unpacks compressed metadata. Anything damaged, or larger than metadata should be, gives nothing.
package enum Compression {
  case zlib, brotli

  package func expand(_ bytes: [UInt8]) -> [UInt8] {
    let limit: Int = 8 << 20
    return [UInt8](unsafeUninitializedCapacity: limit) { output, count in
      guard let base = output.baseAddress else { return }
      count = (self == .zlib ? picksel_inflate : picksel_unbrotli)(bytes, bytes.count, base, limit)
    }
  }
}
