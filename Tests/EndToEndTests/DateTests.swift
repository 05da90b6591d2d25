import Codecs
import Geometry
import Photos
import Pixels
import TestSupport
import Testing

/// Dates and turns, from a photo and from the files beside it.
@Suite(.sideBySide) struct DateTests {
  let sandbox: Sandbox
  init() throws { sandbox = try Sandbox() }

  func sidecar(_ attributes: String) -> String {
    let prefixes = ["exif", "tiff", "photoshop"].map { "xmlns:\($0)='http://ns.adobe.com/\($0)/1.0/' " }
    return xmp(prefixes.joined() + attributes)
  }

  func takeout(_ title: String, _ seconds: Int = 1_717_243_200) -> String {
    #"{"title": "\#(title)", "creationTime": {"timestamp": "1"}, "photoTakenTime": {"timestamp": "\#(seconds)"}}"#
  }

  /// The same from the files and from the index.
  func date(_ path: String) throws -> String {
    try sandbox.settle(try sandbox.shell("ls").lines)
    let answers = try (0..<2).map { _ in
      let facts = try sandbox.facts(path)
      return ["taken", "taken_zone", "taken_source", "error"].compactMap { facts[$0] as? String }.joined(separator: " ")
    }
    #expect(answers[0] == answers[1])
    return answers[0]
  }

  @Test(.enabled(if: installed("exiftool"))) func eachSourceCountsOnceTheBetterOnesAreGone() throws {
    let name = "IMG-20080101-WA0001.png"
    try sandbox.write(name, PNG.encode(Bitmaps.corners()))
    func exiftool(_ tags: String) -> String { "exiftool -q -m -overwrite_original \(tags) *.png" }
    try sandbox.shell(
      exiftool(
        """
        -EXIF:DateTimeOriginal='2002:01:01 10:00:00' -XMP-photoshop:DateCreated='2003:01:01 10:00:00' \
        -IPTC:DateCreated=2004:01:01 -IPTC:TimeCreated=10:00:00+02:00 -EXIF:CreateDate='2006:01:01 10:00:00' \
        -PNG:CreationTime='2007:01:01 10:00:00' -XMP:CreateDate='2009:01:01 10:00:00'
        """))
    try sandbox.write(name + ".xmp", sidecar("exif:DateTimeOriginal='2001-01-01T10:00:00'"))
    try sandbox.write(name + ".json", takeout(name, 1_104_573_600))
    for (expected, removal) in [
      ("2001-01-01T10:00:00 sidecar", "rm *.xmp"), ("2002-01-01T10:00:00 exif", exiftool("-DateTimeOriginal=")),
      ("2003-01-01T10:00:00 date-created", exiftool("-XMP:DateCreated=")),
      ("2004-01-01T10:00:00 +02:00 iptc", exiftool("-IPTC:all=")),
      ("2005-01-01T10:00:00 UTC takeout", "rm *.json"),
      ("2006-01-01T10:00:00 digitized", exiftool("-EXIF:CreateDate=")),
      ("2007-01-01T10:00:00 png", exiftool("-CreationTime=")), ("2008-01-01 name", "mv *.png a.png"),
      ("2009-01-01T10:00:00 create-date", exiftool("-XMP:all=")), ("", "true"),
    ] {
      #expect(try date(".") == expected)
      try sandbox.shell(removal)
    }
  }

  @Test func aSidecarCorrectsADateButACopyOfItLosesNothing() throws {
    var jpeg = CameraJPEG(Bitmaps.corners(), taken: "2024:06:01 10:00:07", model: "Test Sensor")
    jpeg.exposure[0x9011] = .text("+09:00")
    try sandbox.write("a.jpg", jpeg.bytes)
    try sandbox.write(
      "a.xmp", sidecar("exif:DateTimeOriginal='2024-06-01T10:00:07+01:00' photoshop:DateCreated='1999'"))
    #expect(try date(".") == "2024-06-01T10:00:07 +09:00 exif")
    // Now the sidecar is the RAW's, and the pair stays one.
    try sandbox.write("a.dng", dng(Bitmaps.corners(8, 8)))
    try sandbox.write("a.xmp", sidecar("exif:DateTimeOriginal='2020-01-01T08:00:00'"))
    #expect(try date(".") == "2020-01-01T08:00:00 sidecar")
    #expect(try sandbox.list("taken:2020", ".").lines == ["./a.jpg", "./a.dng"])
    try sandbox.write("a.xmp", "<x:xmpmeta")
    #expect(try date(".").hasPrefix("2024-06-01T10:00:07 +09:00 exif ./a.xmp does not parse"))
    #expect(try sandbox.list("taken:2024", ".").status == 2)
  }

  static let long: String = String(repeating: "n", count: 44)

  @Test(arguments: [
    ("a.jpg", "a.jpg.json"), ("a.jpg", "a.jpg.supplemental-metadata.json"), ("a(1).jpg", "a.jpg(1).json"),
    ("a(2).jpg", "a.jpg.supplemental-metadata(2).json"), ("a-edited.jpg", "a.jpg.json"),
    ("\(long.prefix(36)).jpg", "\(long.prefix(36)).jpg.suppl.json"), ("\(long)xyz.jpg", "\(long)xy.json"),
  ])
  func aTakeoutFileIsFoundHoweverItIsNamed(photo: String, json: String) throws {
    try sandbox.photos(photo)
    try sandbox.write(json, "\u{FEFF}" + takeout(photo))
    #expect(try date(photo) == "2024-06-01T12:00:00 UTC takeout")
  }

  @Test func anotherPhotosTakeoutFileIsNotTaken() throws {
    try sandbox.photos("a(1).jpg", "\(Self.long)xy2.jpg", "b.jpg")
    try sandbox.write("a.jpg.json", takeout("a.jpg"))
    try sandbox.write("\(Self.long)xy.json", takeout("\(Self.long)xy1.jpg"))
    try sandbox.write("b.jpg.json", #"{"objects": [1, 2]}"#)
    for name in ["a(1).jpg", "\(Self.long)xy2.jpg", "b.jpg"] { #expect(try date(name) == "") }
  }

  @Test(arguments: [
    #"{"title": "a", "photoTak"#, #"{"photoTakenTime": {"timestamp": "soon"}}"#,
    #"{"photoTakenTime": {"timestamp": "1717243200000"}}"#, "",
  ])
  func aBadTakeoutFileLeavesOneDateInDoubt(text: String) throws {
    try sandbox.photos("2020-01-01.jpg")
    try sandbox.shot("b.jpg")
    for name in ["2020-01-01.jpg.json", "b.jpg.json"] { try sandbox.write(name, text) }
    let reason = text.isEmpty ? "cannot be read: the file is empty" : "does not parse"
    #expect(try date("2020-01-01.jpg") == "2020-01-01 name 2020-01-01.jpg.json \(reason)")
    #expect(try date("b.jpg") == "2024-06-01T10:00:07 exif")
    #expect(
      try sandbox.list("!taken:2024", ".")
        == Ending(
          status: 2, bytes: [], errors: "picksel: cannot be sure of the answer: 2020-01-01.jpg.json \(reason)\n"))
    #expect(try sandbox.picksel("--list", "--sort", "taken", ".").lines == ["./2020-01-01.jpg", "./b.jpg"])
  }

  @Test func aClockShiftMovesOneBodyAndNoOther() throws {
    for (name, model, serial, time) in [
      ("a", "Canon EOS R5", "11", "10:00:00"), ("b", "Canon EOS R50", "22", "10:30:00"),
      ("c", "Canon EOS R5", "33", "11:02:01"),
    ] {
      var jpeg = CameraJPEG(Bitmaps.texture(seed: 1), taken: "2024:06:01 " + time, model: model)
      jpeg.exposure[0xA431] = .text(serial)
      try sandbox.write(name, jpeg.bytes)
    }
    func list(_ clock: String, _ more: String...) throws -> Ending {
      try sandbox.run([Sandbox.binary, "--list", "--sort", "taken", "--clock", clock, "a", "b", "c"] + more)
    }
    #expect(try list("eos r5=+1:02:00") == Ending(status: 0, bytes: Bytes("b\na\nc\n"), errors: ""))
    #expect(try list("33=-0:33:00").lines == ["a", "c", "b"])
    #expect(try list("11=+1:02:00", "--filter", "is:best").lines == ["b", "a"])
    #expect(try list("11=+1:02:00", "--json").objects()[1]["taken"] as? String == "2024-06-01T10:00:00")
    #expect(try list("R6=+1:00:00").errors == "picksel: --clock: no photo is from a camera called R6\n")
    for wrong in ["R5", "R5=1:00:00", "R5=+1:00", "=+1:00:00", "R5=+1:60:00"] { #expect(try list(wrong).status == 2) }
  }

  @Test(arguments: [(1, 6, Orientation.clockwise), (6, 1, .upright), (6, 8, .anticlockwise), (6, 0, .clockwise)])
  func aSidecarsOrientationReplacesTheFiles(own: Int, said: Int, right: Orientation) throws {
    try sandbox.write("a.jpg", CameraJPEG(Bitmaps.stored(Bitmaps.corners(600, 400), as: right), orientation: own).bytes)
    try sandbox.write("a.jpg.xmp", sidecar("tiff:Orientation='\(said)'"))
    try sandbox.settle(["a.jpg", "a.jpg.xmp"])
    // The second time from the index and the cached thumbnail.
    for _ in 0..<2 {
      #expect(try sandbox.list("is:landscape width=600", "a.jpg").lines == ["a.jpg"])
      let terminal = try sandbox.open("--columns", "2", "a.jpg")
      try terminal.wait("the corners") {
        zip([(8, 4), (30, 4), (8, 11)], Bitmaps.cornerColors).allSatisfy {
          terminal.color(atX: $0.0, y: $0.1).isNear($1, within: 40)
        }
      }
      try terminal.finish("q")
    }
  }

  @Test(.enabled(if: installed("vips", "exiftool"))) func aHEICIsNotTurnedTwiceByASidecar() throws {
    try sandbox.write("in.png", PNG.encode(Bitmaps.corners()))
    try sandbox.shell("vips copy in.png a.heic")
    var file = try sandbox.read("a.heic")
    // The depth of the pixels is the one property that nothing needs, so a quarter turn takes its place.
    let place = try #require(file.firstRange(of: Bytes("pixi")))
    file.replaceSubrange(place.lowerBound..<place.upperBound + 1, with: Bytes("irot\u{3}"))
    try sandbox.write("a.heic", file)
    for (said, width) in [(6, 80), (1, 120), (3, 120)] {
      try sandbox.write("a.xmp", sidecar("tiff:Orientation='\(said)'"))
      try sandbox.shell("exiftool -q -overwrite_original -n -EXIF:Orientation=6 a.heic")
      #expect(try sandbox.facts("a.heic")["width"] as? Int == width)
    }
  }
}
