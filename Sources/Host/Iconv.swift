import Glibc

/// The C library's converter between character sets.
package enum Iconv {
  /// Converts the bytes as far as they are valid. The rest begins with a character that is invalid or cut short.
  package static func convert(_ bytes: ArraySlice<UInt8>, from source: String, to target: String) -> (
    converted: [UInt8], rest: ArraySlice<UInt8>
  ) {
    guard let converter = iconv_open(target, source), Int(bitPattern: converter) != -1 else { return ([], bytes) }
    defer { iconv_close(converter) }
    var unread: Int = bytes.count
    let converted = [UInt8](unsafeUninitializedCapacity: 3 * bytes.count) { buffer, filled in
      bytes.withUnsafeBytes { bytes in
        var input = UnsafeMutablePointer(mutating: bytes.baseAddress?.assumingMemoryBound(to: CChar.self))
        var output = UnsafeMutableRawPointer(buffer.baseAddress)?.assumingMemoryBound(to: CChar.self)
        var room: Int = buffer.count
        iconv(converter, &input, &unread, &output, &room)
        filled = buffer.count - room
      }
    }
    return (converted, bytes.suffix(unread))
  }
}
