import Foundation
import Geometry
import Photos
import Pixels
import TestSupport
import Testing

@Suite(.sideBySide, .enabled(if: installed("exiftool", "convert"))) struct ExportTests {
  let sandbox: Sandbox
  init() throws {
    sandbox = try Sandbox()
    let stored = Bitmaps.stored(Bitmaps.corners(400, 600), as: .clockwise)
    try sandbox.write("d/a.jpg", CameraJPEG(stored, orientation: 6, taken: "2024:06:01 10:00:07").bytes)
    try sandbox.shell(
      "exiftool -q -overwrite_original -GPSLatitude=48.5 -GPSLatitudeRef=S -GPSLongitude=2.25 -GPSLongitudeRef=W"
        + " -OffsetTimeOriginal=+02:00 -SerialNumber=123 d/a.jpg")
  }

  func read(_ tags: String, of path: String = "out/a.jpg") throws -> [String] {
    try sandbox.shell("exiftool -n -s3 -f -sep '|' \(tags) \(path)").lines
  }

  func pixels(_ path: String) throws -> Bitmap {
    try sandbox.shell("convert \(path) PNG24:seen.png")
    return try sandbox.readPNG("seen.png")
  }

  @Test func itIsUprightAndCarriesTheMarksButNoPlace() throws {
    let marks = ["rating=4", "title=Café <1>", "tag+=sea, a&b", "note=private"].flatMap { ["--mark", $0] }
    let ending = try sandbox.run([Sandbox.binary, "--list", "d", "--export", "out", "--size", "300"] + marks)
    #expect(ending.lines == ["out/a.jpg"])
    #expect(try sandbox.names(in: "out") == ["a.jpg"])
    let bitmap = try pixels("out/a.jpg")
    #expect(bitmap.size == Size(width: 200, height: 300))
    #expect(bitmap.showsCorners)
    #expect(
      try read("-DateTimeOriginal -OffsetTimeOriginal -Rating -Title -Subject -ColorSpace -Validate")
        == ["2024:06:01 10:00:07", "+02:00", "4", "Café <1>", "sea|a&b", "1", "0 0 0"])
    let all = try sandbox.shell("exiftool -a -s out/a.jpg").output
    #expect(!all.contains("GPS"))
    #expect(!all.contains("private"))
    #expect(!all.contains("Serial"))
  }

  @Test func thePlaceIsKeptOnRequestAndNothingIsEnlarged() throws {
    try sandbox.finish("d", "--export", "out", "--size", "2048", "--keep-location")
    #expect(try read("-Composite:GPSLatitude -Composite:GPSLongitude -ImageSize") == ["-48.5", "-2.25", "400 600"])
  }

  @Test func qualityCountsAndAnExportNeverReplacesItsSource() throws {
    let source = try sandbox.read("d/a.jpg")
    #expect(try sandbox.finish("d/a.jpg", "--export", "d", "--quality", "40").lines == ["d/a-2.jpg"])
    #expect(try sandbox.finish("d/a.jpg", "--export", "d", "--quality", "40").lines == ["d/a-2.jpg"])
    #expect(try sandbox.read("d/a.jpg") == source)
    #expect(try sandbox.shell("identify -format %Q d/a-2.jpg").output == "40")
    #expect(try sandbox.picksel("--undo").status == 1)
    #expect(try sandbox.picksel("--undo").status == 0)
    #expect(try sandbox.names(in: "d") == ["a.jpg"])
  }

  @Test func wideColoursBecomeSRGBAndTransparencyWhite() throws {
    var jpeg = CameraJPEG(Bitmaps.plain(0x60A060))
    jpeg.isAdobeRGB = true
    try sandbox.write("e/a.jpg", jpeg.bytes)
    try sandbox.shell("convert -size 40x40 xc:none e/b.png")
    try sandbox.finish("e", "--export", "out")
    #expect(try pixels("out/a.jpg").color(0.5, 0.5).isNear(Color(hex: 0x27A15C), within: 6))
    #expect(try pixels("out/b.jpg").color(0.5, 0.5).isNear(Color(hex: 0xFFFFFF), within: 2))
  }

  @Test func aCutPhotoIsNamedAndTheRestAreExported() throws {
    let whole = CameraJPEG(Bitmaps.texture(seed: 1)).bytes
    try sandbox.write("d/0.jpg", Bytes(whole.prefix(whole.count / 2)))
    let ending = try sandbox.finish("d", "--export", "out")
    #expect(ending.status == 2)
    #expect(ending.lines == ["out/a.jpg"])
    #expect(ending.errors.contains("d/0.jpg"))
    #expect(try sandbox.names(in: "out") == ["a.jpg"])
  }
}
