import CCodecs

/// One direction of a compressed conversation. Each message can refer to those before it, so repeats cost little.
package final class ZlibStream {
  private let packs: Bool
  private let stream: UnsafeMutableRawPointer?

  package init(packs: Bool) {
    self.packs = packs
    stream = picksel_open_zlib(packs)
  }

  deinit { if let stream { picksel_close_zlib(stream, packs) } }

  /// Returns nil if the bytes are damaged, or would come to more than `limit`.
  package func pass(_ bytes: [UInt8], limit: Int) -> [UInt8]? {
    var length: Int = -1
    let output = [UInt8](unsafeUninitializedCapacity: limit + 1) { output, count in
      guard let stream, let base = output.baseAddress else { return }
      length = picksel_step_zlib(stream, packs, bytes, bytes.count, base, limit + 1)
      count = max(0, length)
    }
    return length < 0 ? nil : output
  }
}
