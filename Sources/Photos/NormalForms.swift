import CUTF8Proc

/// Returns the text with its letter case folded and its accents composed, so that equal words have equal bytes.
package func folded(_ text: some Collection<UInt8>) -> Bytes {
  if text.allSatisfy({ $0 < 0x80 }) { return text.map(\.lowercased) }
  return normalized(String(decoding: text, as: UTF8.self), options: UTF8PROC_CASEFOLD.rawValue)
}

/// Returns the text's letters and digits alone, without their accents.
package func bareLetters(of text: String) -> String {
  normalized(text, options: UTF8PROC_STRIPMARK.rawValue).text.filter { $0.isLetter || $0.isNumber }
}

/// Returns the text in Unicode's normal form C.
package func composed(_ text: String) -> Bytes { normalized(text, options: 0) }

private func normalized(_ text: String, options: UInt32) -> Bytes {
  var result: UnsafeMutablePointer<UInt8>?
  defer { free(result) }
  let count: Int = utf8proc_map(
    text, text.utf8.count, &result, utf8proc_option_t(options | UTF8PROC_COMPOSE.rawValue))
  return Bytes(UnsafeBufferPointer(start: result, count: max(0, count)))
}
