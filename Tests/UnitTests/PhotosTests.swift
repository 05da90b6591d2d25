import Geometry
import Photos
import Pixels
import Scanning
import TestSupport
import Testing

@Suite struct PhotosTests {
  @Test func pathsAreBytesAndRepeatsAreOnePhoto() throws {
    let paths = [Bytes("é"), Bytes("e\u{301}"), [0xFF, 0x2E], Bytes("é")] + (0..<5000).map { Bytes("\($0 % 3000)") }
    let listed = try Sandbox().picksel("--list", input: Bytes(paths.joined(separator: [10]))).bytes.split(separator: 10)
    #expect(listed.map(Bytes.init) == Array(paths[..<3] + paths[4..<3004]))
  }

  @Test(
    arguments: [
      ("5M", 5e6), ("1.5 GB", 1.5e9), ("800k", 8e5), ("2MiB", 2_097_152), ("12", 12), ("M", nil), ("5X", nil),
      ("-1M", nil),
      ("1e9", nil), ("99999999999T", nil),
    ] as [(String, Double?)])
  func sizesAsPeopleWriteThem(text: String, bytes: Double?) { #expect(ByteCount.parse(text) == bytes) }

  @Test func naturalOrdering() {
    let names = ["a1", "A2", "a02b", "a10", "a99999999999999999999999", "b"]
    let shuffled = names.reversed().map { Bytes($0) }
    #expect(naturalOrder(of: shuffled).map { shuffled[$0].text } == names)
  }

  @Test func theHashThatCatalogsStoreNeverChanges() {
    #expect(Bytes("picksel's fingerprints").stableHash() == 5_714_533_814_827_219_897)
  }

  @Test func timestamps() throws {
    #expect(Timestamp("0000:00:00 00:00:00") == nil)
    #expect(Timestamp("    :  :     :  :  ") == nil)
    #expect(Timestamp("2024:13:01") == nil)
    let leap = try #require(Timestamp("2024:02:29 23:59:59"))
    #expect(leap.iso == "2024-02-29T23:59:59")
    #expect(leap.dayName == "Thursday 29 February 2024")
    #expect(Timestamp("2024-03-01")?.seconds == leap.seconds + 1)
  }

  @Test(arguments: [1, 2, 3, 1000]) func listsAsPeopleSaveThem(piece: Int) throws {
    let text = "a b.jpg\r\n\r\n  \n𝄞é.png\nlast "
    let forms =
      [Bytes(text), Bytes("\u{FEFF}" + text)]
      + [TextEncoding.utf16BigEndian, .utf16LittleEndian].map { $0.encode(Bytes("\u{FEFF}" + text)) }
    for form in forms {
      var parser = ListParser(isNULSeparated: false)
      let pieces = stride(from: 0, to: form.count, by: piece).map { Bytes(form[$0...].prefix(piece)) } + [[]]
      #expect(try pieces.flatMap { try parser.feed($0).paths }.map(\.text) == ["a b.jpg", "𝄞é.png", "last "])
    }
  }
}
