/// Text in lower case and composed form, so that equal words have equal bytes.
package func folded(_ text: some Collection<UInt8>) -> Bytes {
  if text.allSatisfy({ $0 < 0x80 }) { return text.map(\.lowercased) }
  // Going by way of upper case also equates the two lower-case sigmas, and ß with ss.
  return composed(String(decoding: text, as: UTF8.self).uppercased().lowercased())
}

/// In Unicode's normal form C.
package func composed(_ text: String) -> Bytes {
  var bytes: Bytes = []
  text._withNFCCodeUnits { bytes.append($0) }
  return bytes
}
