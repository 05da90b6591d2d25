import Foundation
import Photos
import TestSupport
import Testing

/// Dates that lie in a maker's tags, in a clip's name, or in a file beside the photo.
@Suite(.sideBySide) struct ReportedDateTests {
  let sandbox: Sandbox
  static let local = "2024-06-01T19:30:05"

  init() throws { sandbox = try Sandbox() }

  func date(_ name: String, _ bytes: Bytes) throws -> [String?] {
    try sandbox.write(name, bytes)
    let facts = try sandbox.facts(name)
    return ["taken", "taken_zone", "taken_source"].map { facts[$0] as? String }
  }

  @Test(arguments: [MakerFiles.samsung, MakerFiles.sony, MakerFiles.newGoPro])
  func aMakersTagGivesAClipItsLocalTime(clip: Bytes) throws {
    #expect(try date("a.mp4", clip) == [Self.local, "-07:00", "video"])
  }

  @Test func anOlderGoProsClockIsNotTakenForUTC() throws {
    #expect(try date("a.mp4", MakerFiles.oldGoPro) == [Self.local, nil, "video"])
  }

  @Test func aNameGivesTheZoneOnlyIfItIsOfTheSameMoment() throws {
    let clip = Clips.movie(seconds: 305, utc: MakerFiles.utc)
    #expect(try date("VID_20240601_192500.mp4", clip) == ["2024-06-01T19:25:00", "-07:00", "video"])
    for name in [
      "VID_20240601_191800.mp4", "VID_20240601_191000.mp4", "VID_20240601_132500.mp4", "VID_20240530_192500.mp4",
      "PXL_20240602_022500123.mp4",
    ] {
      #expect(try date(name, clip) == ["2024-06-02T02:30:05", "UTC", "container"])
    }
  }

  @Test(arguments: [
    ("aM01.XML", MakerFiles.sonyXML), ("a.MOI", MakerFiles.moi), ("a.SRT", MakerFiles.droneSubtitles),
    ("a.THM", CameraJPEG(Bitmaps.corners(), taken: "2024:06:01 19:30:05").bytes),
  ])
  func aCamerasFileDatesItsClipOnEveryRun(name: String, bytes: Bytes) throws {
    try sandbox.write("d/" + name, bytes)
    try sandbox.write("d/a.mp4", Clips.movie(utc: MakerFiles.utc))
    try sandbox.settle(["d/a.mp4", "d/" + name])
    for _ in 1...2 {
      let ending = try sandbox.finish("d", "--include", "videos", "--format", "{taken} {taken_source}")
      #expect(ending.lines == [Self.local + " companion"])
    }
  }

  @Test func aFilmsSubtitlesDateNothing() throws {
    try sandbox.write("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n1969-07-20 20:17:40\n")
    #expect(try date("a.mp4", Clips.movie()) == [nil, nil, nil])
  }

  @Test(arguments: [("aM01.XML", 9, "does not parse"), ("a.THM", 2 << 20, "too large")])
  func aBadCompanionCostsOnlyItsOwnFacts(name: String, size: Int, reason: String) throws {
    try sandbox.write("d/" + name, String(repeating: "x", count: size))
    #expect(try date("d/a.mp4", Clips.movie(utc: MakerFiles.utc)).last == "container")
    let error = try #require(try sandbox.facts("d/a.mp4")["error"] as? String)
    #expect(error.contains(name))
    #expect(error.contains(reason))
    #expect(try sandbox.finish("d/a.mp4", "--move-to", "e").status == 0)
    #expect(sandbox.exists("e/" + name))
  }

  @Test(arguments: MakerFiles.reconyx) func aTrailCameraHasItsDate(jpeg: Bytes) throws {
    #expect(try date("a.jpg", jpeg) == [Self.local, nil, "exif"])
  }

  @Test func aThermalCameraHasItsDateAndZone() throws {
    #expect(try date("a.jpg", MakerFiles.flir) == [Self.local, "-07:00", "exif"])
  }

  @Test func hour24IsTheFirstOfItsDay() throws {
    #expect(
      try date("a.jpg", CameraJPEG(Bitmaps.corners(), taken: "2019:01:01 24:04:20").bytes)[0] == "2019-01-01T00:04:20")
  }

  @Test func lesserFieldsOfEXIFServeWhenNothingElseDoes() throws {
    let modified: TIFFWriter.Value = .text("2024:06:01 19:30:05")
    let gps: TIFFWriter.Value = .directory([7: .fractions([(2, 1), (30, 1), (5, 1)]), 0x1D: .text("2024:06:02")])
    #expect(
      try date("a.jpg", MakerFiles.jpeg([0x110: .text("N9"), 0x132: modified])) == [Self.local, nil, "modify-date"])
    let unset = MakerFiles.jpeg([0x110: .text("N9"), 0x132: modified, 0x9003: .text("0000:00:00 00:00:00")])
    #expect(try date("unset.jpg", unset) == [nil, nil, nil])
    #expect(try date("b.jpg", MakerFiles.jpeg([0x132: modified])) == [nil, nil, nil])
    #expect(try date("c.jpg", MakerFiles.jpeg([0x8825: gps])) == ["2024-06-02T02:30:05", "UTC", "gps"])
  }

  static let long = "A long walk along the cliffs to the old lighthouse and back"

  @Test(arguments: [
    ["a-bearbeitet.jpg", "a.jpg.json", "a.jpg"], ["a-modifie\u{301}.jpg", "a.jpg.json", "a.jpg"],
    ["a-編集済み(1).jpg", "a.jpg.supplemental-metadata(1).json", "a.jpg"], ["e\u{301}.jpg", "é.jpg.json", "é.jpg"],
    ["\(long.prefix(47)).jpg", "\(long.prefix(46)).json", long + ".jpg"],
    ["\(long.prefix(43))-edi.jpg", "\(long.prefix(43)).jp.json", "\(long.prefix(43)).jpg"],
  ])
  func takeoutsFileIsFoundUnderAnyOfItsNames(names: [String]) throws {
    try sandbox.write("d/" + names[1], #"{"title": "\#(names[2])", "photoTakenTime": {"timestamp": "1717243200"}}"#)
    #expect(
      try date("d/" + names[0], CameraJPEG(Bitmaps.corners()).bytes) == ["2024-06-01T12:00:00", "UTC", "takeout"])
    #expect(try sandbox.finish("d", "--companions").lines.count == 2)
  }

  @Test func aCutNameDoesNotTakeAnotherPhotosFile() throws {
    try sandbox.write(
      "\(Self.long.prefix(46)).json", #"{"title": "\#(Self.long).jpg", "photoTakenTime": {"timestamp": "1717243200"}}"#)
    #expect(try date("\(Self.long.prefix(46))X.jpg", CameraJPEG(Bitmaps.corners()).bytes)[0] == nil)
  }

  @Test func renamingKeepsTheDateThatTheNameGave() throws {
    try sandbox.write("d/20240601_193000.mp4", Clips.movie(seconds: 5, utc: MakerFiles.utc))
    try sandbox.write("d/IMG-20220103-WA0007.jpg", CameraJPEG(Bitmaps.corners()).bytes)
    try sandbox.shell(
      "picksel --list d/*.jpg --mark rating=3; picksel --list d --include videos --move-to e --name {kind}")
    #expect(
      try sandbox.finish("e", "--include", "videos", "--format", "{name} {taken} {rating}").lines
        == ["photo.jpg 2022-01-03 3", "video.mp4 2024-06-01T19:30:00 0"])
  }

  @Test func joiningAnIdenticalFileKeepsTheDateThatTheNameGave() throws {
    for name in ["d/IMG-20220103-WA0007.jpg", "e/x.jpg"] {
      try sandbox.write(name, CameraJPEG(Bitmaps.corners()).bytes)
    }
    try sandbox.shell("picksel --list d --move-to e --name x")
    #expect(try sandbox.finish("e", "--format", "{name} {taken}").lines == ["x.jpg 2022-01-03"])
  }

  @Test func aDateThatNoSidecarMayKeepIsNamed() throws {
    try sandbox.write("d/IMG-20220103-WA0007.jpg", CameraJPEG(Bitmaps.corners()).bytes)
    let ending = try sandbox.finish("d", "--sidecars", "never", "--copy-to", "e", "--name", "x")
    #expect(ending.errors.contains("gives its date, 2022-01-03"))
  }

  @Test func anAVIOfAbsurdLengthStillHasItsDate() throws {
    func chunk(_ type: String, _ body: Bytes) -> Bytes { Bytes(type) + little(body.count, 4) + body }
    let stream: Bytes =
      Bytes("vids") + Bytes(repeating: 0, count: 16) + [0xFFFF_FFFF, 1, 0, 0xFFFF_FFFF].flatMap { little($0, 4) }
    let format: Bytes = [40, 64, 48].flatMap { little($0, 4) }
    let streams = chunk("LIST", Bytes("strl") + chunk("strh", stream) + chunk("strf", format))
    let info = chunk("LIST", Bytes("INFO") + chunk("ICRD", Bytes("2024-06-02T02:30:05Z")))
    let clip = chunk("RIFF", Bytes("AVI ") + chunk("LIST", Bytes("hdrl") + streams) + info)
    #expect(try date("VID_20240601_193005.avi", clip) == [Self.local, "-07:00", "video"])
  }
}
