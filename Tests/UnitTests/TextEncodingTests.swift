import Photos
import Testing

@Suite struct TextEncodingTests {
  let text = "Café € 😀"

  @Test(arguments: [TextEncoding.utf8, .utf16BigEndian, .utf16LittleEndian])
  func aFileReadsTheSameHoweverItIsCutUp(encoding: TextEncoding) {
    let file = encoding.encode(Bytes("\u{FEFF}" + text))
    #expect(file.count == (encoding == .utf8 ? 17 : 20))
    for size in 1...file.count {
      var stream = TextStream()
      #expect(((file.batches(of: size).map(Array.init) + [[]]).flatMap { stream.decode($0) }).text == text)
    }
  }

  @Test func aFileWithNoMarkStaysItsBytes() {
    #expect(TextEncoding.text(ofFile: [0x61, 0xE9, 0xFF]) == [0x61, 0xE9, 0xFF])
  }

  @Test func aValueThatIsNotUTF8IsExcels() {
    #expect(TextEncoding.text(ofValue: [0x43, 0x61, 0x66, 0xE9, 0x20, 0x80]) == "Café €")
    #expect(TextEncoding.text(ofValue: Bytes(text)) == text)
  }

  @Test func halfACharacterIsReplaced() {
    #expect(TextEncoding.text(ofFile: [0xFF, 0xFE, 0x3D, 0xD8, 0x61, 0, 0x62]).text == "\u{FFFD}a\u{FFFD}")
  }
}
