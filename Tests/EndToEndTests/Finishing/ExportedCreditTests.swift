import Foundation
import TestSupport
import Testing

/// An export keeps what belongs to the picture.
@Suite(.sideBySide, .enabled(if: installed("exiftool"))) struct ExportedCreditTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    try sandbox.write("a.jpg", CameraJPEG(Bitmaps.corners(400, 100)).bytes)
  }

  func exported(_ tags: String, options: String = "") throws -> [String] {
    try sandbox.shell("picksel --list a.jpg --export out \(options) >/dev/null; exiftool -s3 -f -n \(tags) out/a.jpg")
      .lines
  }

  @Test(arguments: [
    ["-Artist", "-Copyright", "a.jpg"], ["-XMP:Creator", "-XMP:Rights", "a.jpg"],
    ["-IPTC:By-line", "-IPTC:CopyrightNotice", "a.jpg"], ["-XMP:Creator", "-XMP:Rights", "-o a.jpg.xmp"],
  ])
  func theMakerAndTheCopyrightGoOutButNotThePosition(tags: [String]) throws {
    try sandbox.shell(
      "exiftool -q -GPSLatitude=48 -GPSLongitude=2 '\(tags[0])=Studio <é>' '\(tags[1])=© 2024' \(tags[2])")
    #expect(
      try exported("-Artist -Creator -Copyright -Rights -GPSLatitude") == [
        "Studio <é>", "Studio <é>", "© 2024", "© 2024", "-",
      ])
  }

  @Test func aSphereStaysOneAtItsNewSize() throws {
    var jpeg = CameraJPEG(Bitmaps.corners(400, 100))
    let values = [
      "ProjectionType": "equirectangular", "PoseRollDegrees": "30", "FullPanoWidthPixels": "1600",
      "FullPanoHeightPixels": "800", "CroppedAreaImageWidthPixels": "800", "CroppedAreaImageHeightPixels": "200",
      "CroppedAreaTopPixels": "300", "CroppedAreaLeftPixels": "400",
    ].sorted { $0.key < $1.key }
    jpeg.xmp = xmp(values.map { "GPano:\($0)='\($1)'" }.joined(separator: " "))
    try sandbox.write("a.jpg", jpeg.bytes)
    #expect(
      try exported(values.map { "-" + $0.key }.joined(separator: " "), options: "--size 200")
        == ["50", "200", "100", "75", "200", "400", "30", "equirectangular"])
  }

  @Test func coloursThatCannotBeConvertedAreNotPassedOffAsStandard() throws {
    var jpeg = CameraJPEG(Bitmaps.corners())
    jpeg.isAdobeRGB = true
    try sandbox.write("a.jpg", jpeg.bytes)
    sandbox.environment["PICKSEL_WITHOUT"] = "liblcms2"
    let ending = try sandbox.finish("a.jpg", "--export", "out")
    #expect(ending.status == 2)
    #expect(ending.errors.contains("install liblcms2-2"))
    #expect(!sandbox.exists("out/a.jpg"))
  }

  @Test func aDamagedTakeoutFileCostsTheExportOnlyItsDate() throws {
    try sandbox.write("a.jpg.json", "{")
    let ending = try sandbox.finish("a.jpg", "--export", "out")
    #expect(
      ending.status == 0 && ending.errors.contains("has no date, since a.jpg.json") && sandbox.exists("out/a.jpg"))
  }
}
