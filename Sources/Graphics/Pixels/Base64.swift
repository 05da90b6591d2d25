/// Base64 with padding, as terminals take binary data.
package func base64(_ bytes: [UInt8]) -> [UInt8] {
  let digits: [UInt8] = Array("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".utf8)
  var text: [UInt8] = [UInt8](repeating: UInt8(ascii: "="), count: (bytes.count + 2) / 3 * 4)
  for start in stride(from: 0, to: bytes.count, by: 3) {
    let count: Int = min(3, bytes.count - start)
    var group: Int = 0
    for index in 0..<count { group |= Int(bytes[start + index]) << (16 - 8 * index) }
    for index in 0...count { text[start / 3 * 4 + index] = digits[group >> (18 - 6 * index) & 63] }
  }
  return text
}
