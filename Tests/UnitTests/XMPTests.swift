import Foundation
import Metadata
import Photos
import TestSupport
import Testing

@Suite struct XMPTests {
  static let alternatives =
    "<dc:title><rdf:Alt><rdf:li xml:lang='de'>Hund</rdf:li><rdf:li xml:lang='x-default'>Dog</rdf:li></rdf:Alt></dc:title>"

  @Test(arguments: [
    (xmp("xmp:Rating='3.5' xmp:Label=\"Winner alt\""), Marks(rating: 3, label: "Winner alt")),
    (xmp("xmlns:xap='http://ns.adobe.com/xap/1.0/'", "<xap:Rating> -1 </xap:Rating>"), Marks(rating: -1)),
    (xmp("xmlns:other='urn:other' other:Rating='5'", alternatives), Marks(title: "Dog")),
    (
      xmp("", "<dc:source><rdf:Description xmp:Rating='5'/></dc:source></rdf:Description><rdf:Description>"),
      Marks()
    ),
    ("\u{FEFF}\n<?xml version='1.0'?>" + xmp("xmp:Rating='2'") + "\0\0", Marks(rating: 2)),
  ])
  func reading(text: String, expected: Marks) throws {
    #expect(try XMPDocument(Bytes(text)).marks == expected)
  }

  @Test(arguments: [
    xmp("xmp:Rating = '1' xmp:Label='a xmp:Rating=\"1\"'"), xmp("", "<xmp:Rating>1</xmp:Rating>" + alternatives),
    xmp("", "<xmp:Rating/><dc:title/>"),
    xmp("", "<dc:title><rdf:Alt/></dc:title>"), XMPDocument.emptyFile.text,
    "<RDF xmlns='http://www.w3.org/1999/02/22-rdf-syntax-ns#'/>",
    "<?xml version='1.0' encoding='ISO-8859-1'?>" + xmp(),
    "<r:RDF xmlns:r='http://www.w3.org/1999/02/22-rdf-syntax-ns#' xmlns:xmp='urn:x'></r:RDF>",
  ])
  func textStaysTextInEveryShapeOfFile(text: String) throws {
    let change = Marks(rating: 4, label: "\"'>", title: "猫 </rdf:li>&amp;]]>", note: "two\nlines")
    #expect(try XMPDocument(XMPDocument(Bytes(text)).setting(change)).marks == change)
  }

  @Test(arguments: [TextEncoding.utf8, .utf16LittleEndian, .utf16BigEndian]) func everyOtherByteIsKept(
    encoding: TextEncoding
  ) throws {
    func file(_ rating: Int) -> Bytes {
      encoding.encode(
        Bytes(
          "\u{FEFF}"
            + xmp("xmp:Rating='\(rating)'", "<!-- é -->" + Self.alternatives).replacingOccurrences(
              of: "\n", with: "\r\n")))
    }
    #expect(try XMPDocument(file(1)).setting(Marks(rating: 5)) == file(5))
  }

  @Test(arguments: [
    "<!DOCTYPE x [<!ENTITY e SYSTEM 'other.xml'>]>" + xmp("", "<xmp:Label>&e;</xmp:Label>"),
    "<!DOCTYPE x [<!ENTITY a 'aaaa'><!ENTITY b '&a;&a;&a;'>]>" + xmp("xmp:Label='&b;'"),
    String(xmp().dropLast(20)), "<html/>", xmp() + xmp(), xmp("", String(repeating: "<a>", count: 5000)),
  ])
  func whatIsNotXMPIsRefused(text: String) { #expect(throws: XMPError.self) { try XMPDocument(Bytes(text)) } }

  @Test func panoramaTagsAreRatios() throws {
    var jpeg = CameraJPEG(Bitmaps.corners())
    jpeg.xmp = xmp(
      "GPano:ProjectionType='equirectangular' GPano:FullPanoWidthPixels='8000' GPano:CroppedAreaImageWidthPixels='2000'"
    )
    let header = try #require(Header(of: ByteView(jpeg.bytes)))
    #expect(header.hasPanoramaTags)
    #expect(header.sphere?.coverage.width == 0.25)
  }

  @Test(
    .enabled(
      if: samplePhotos != nil && installed("exiftool", "exiv2"),
      "needs a folder of sample photos, named by PICKSEL_PHOTOS"))
  func otherProgramsSidecarsChangeOnlyInTheirRating() throws {
    let sandbox = try Sandbox()
    let rows = try sampleTable().filter { $0[0].hasSuffix(".xmp") }
    #expect(rows.count > 10)
    for row in rows {
      let original = try sandbox.read("\(samplePhotos ?? "")/\(row[0])")
      let document = try XMPDocument(original)
      #expect(document.marks.rating == Int(row[4]), "\(row[0])")
      #expect(document.marks.label ?? "" == row[5], "\(row[0])")
      try sandbox.write("old.xmp", original)
      try sandbox.write("new.xmp", try document.setting(Marks(rating: 2)))
      for tool in ["exiftool -a -s -G1 -XMP:all", "exiv2 -q -PXkv"] {
        let (old, new) = (
          Set(try sandbox.run(["sh", "-c", tool + " old.xmp"]).lines), Set(try sandbox.shell(tool + " new.xmp").lines)
        )
        #expect(old.symmetricDifference(new).allSatisfy { $0.contains("Rating") }, "\(row[0])")
        let added = new.subtracting(old)
        #expect(added.filter { !$0.lowercased().contains("microsoft") }.map(\.last) == ["2"], "\(row[0])")
        #expect(added.filter { $0.lowercased().contains("microsoft") }.allSatisfy { $0.hasSuffix(" 25") }, "\(row[0])")
      }
    }
  }
}
