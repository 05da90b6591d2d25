import Foundation
import Geometry
import Photos
import Pixels
import TestSupport
import Testing

/// An extra is a file whose loss loses nothing.
@Suite(.sideBySide) struct ExtraTests {
  let sandbox: Sandbox
  init() throws { sandbox = try Sandbox() }

  func described(_ kind: String = "exact") throws -> [String: [String: Any]] {
    let objects = try sandbox.picksel("--list", "--json", "-r", "--duplicates", kind, ".").objects()
    return Dictionary(uniqueKeysWithValues: objects.map { (String(($0["id"] as? String ?? "").dropFirst(2)), $0) })
  }

  /// Two copies of a photo, of which the first is the original, since it alone has a RAW.
  func makeCopies() throws {
    try sandbox.card("main")
    try sandbox.shell("find main -type f ! -name a.jpg ! -name a.dng -delete; mkdir copy; cp main/a.jpg copy")
  }

  static let additions: [(command: String, held: String)] = [
    ("picksel --list copy --mark note=Grandmother", "a note"),
    ("picksel --list copy --mark tag+=beach", "tags"),
    ("picksel --list copy --mark rating=3", "stars"),
    ("picksel --list copy --save-album best", "a place in an album"),
    (
      "exiftool -q -overwrite_original -GPSLatitude=48 -GPSLatitudeRef=N -GPSLongitude=2 -GPSLongitudeRef=E copy",
      "a position"
    ),
    ("exiftool -q -overwrite_original -EXIF:Copyright=Studio copy", "a copyright"),
    ("exiftool -q -overwrite_original -IPTC:By-line=Studio copy", "a creator"),
    ("exiftool -q -overwrite_original -XMP:PersonInImage=Bride copy", "named faces"),
    ("exiftool -q -overwrite_original -XMP:City=Lyon copy", "other metadata"),
    ("exiftool -q -overwrite_original -Comment=Scanned copy", "a comment"),
    ("exiftool -q -overwrite_original -n -Orientation=6 copy", "a rotation"),
    ("exiftool -q -overwrite_original -DateTimeOriginal='1999:01:01 10:00:00' copy", "a date"),
    (
      "vips icc_transform copy/a.jpg p.png p3 --input-profile srgb; exiftool -q -overwrite_original -TagsFromFile p.png -ICC_Profile copy; rm p.png",
      "a colour profile"
    ),
    ("exiftool -q -XMP-crs:Exposure2012=1 -o copy/a.jpg.xmp", "edits"),
    ("echo '[Exposure]' > copy/a.jpg.pp3", "edits"),
    ("exiftool -q -overwrite_original -LensModel=Helios -FNumber=2 copy", "camera data"),
    ("exiftool -q -overwrite_original -XMP:DateCreated=1950:01:01 copy", "a date"),
    ("exiftool -q -overwrite_original -OffsetTimeOriginal=+09:00 copy", "a date"),
    ("exiftool -q -overwrite_original -GPSAltitude=400 copy", "a position"),
    (
      "exiftool -q -overwrite_original -XMP:Title=Same -ext jpg main copy; exiftool -q -overwrite_original -IPTC:ObjectName=Other copy",
      "a title"
    ),
    (
      "exiftool -q -overwrite_original -XMP:Title=Same -ext jpg main copy; exiftool -q -overwrite_original -XMP:Title-de=Oma copy",
      "a comment"
    ),
    ("echo RIFF > copy/a.wav", "a voice memo"),
    ("echo crop > copy/a.on1", "edits"),
    (
      "exiftool -q -overwrite_original -XMP:Description=Hidden copy; picksel --list main copy --mark note=Later",
      "a note"
    ),
  ]

  @Test(.enabled(if: installed("exiftool", "vips")), arguments: additions)
  func aCopyThatAloneHoldsSomethingIsNoExtra(command: String, held: String) throws {
    try makeCopies()
    #expect(try sandbox.extras(".") == ["./copy/a.jpg"])
    try sandbox.shell(command)
    #expect(try sandbox.extras(".") == [])
    #expect(try described()["copy/a.jpg"]?["holds"] as? [String] == [held])
  }

  @Test func whatTheOriginalHasTooIsNoLoss() throws {
    try makeCopies()
    try sandbox.shell(
      """
      echo RIFF | tee main/a.wav > copy/a.wav; picksel --list -r . --mark tag+=beach --mark note=Hello --save-album best
      picksel --list main --mark rating=5 --mark tag+=more; picksel --list copy --mark rating=3
      """)
    #expect(try sandbox.extras(".") == ["./copy/a.jpg"])
  }

  @Test(arguments: [("tag+=delete", "tag:delete"), ("rating=1", "rating=1")])
  func aCopyThatIsMarkedAsASpareIsNotTheOriginal(mark: String, filter: String) throws {
    for name in ["a-spare/a.jpg", "main/a.jpg"] { try sandbox.shot(name) }
    try sandbox.shell("picksel --list a-spare --mark " + mark)
    for query in ["is:extra", filter] { try sandbox.finish("-r", ".", "--filter", query, "--trash") }
    #expect(try sandbox.names(in: ".") == ["main/a.jpg"])
  }

  @Test func aGainMapKeepsItsFile() throws {
    var photo = CameraJPEG(Bitmaps.scene(seed: 1), taken: "2024:06:01 10:00:07", model: "Phone")
    try sandbox.write("shared/a.jpg", photo.bytes)
    try sandbox.shell("touch -d 2020-01-01 shared/a.jpg")
    photo.second = CameraJPEG(Bitmaps.plain(0x808080)).picture
    photo.secondType = 0
    try sandbox.write("phone/a.jpg", photo.bytes)
    #expect(try sandbox.extras(".", "--duplicates", "similar") == ["./shared/a.jpg"])
  }

  @Test func carryingMakesExtrasAndLosesNothing() throws {
    try makeCopies()
    try sandbox.shell(
      """
      picksel --list main --mark rating=2 --mark note=First --mark tag+=one
      picksel --list copy --mark rating=4 --mark note=Second --mark tag+=two --mark label=red --save-album best
      """)
    #expect(try sandbox.finish("-r", ".", "--carry-marks", "--filter", "is:extra", "--trash").lines == ["./copy/a.jpg"])
    let kept = try sandbox.facts("main")
    #expect(kept["rating"] as? Int == 4)
    #expect(kept["note"] as? String == "First\nSecond")
    #expect(kept["tags"] as? [String] == ["one", "two"])
    #expect(kept["label"] as? String == "Red")
    #expect(kept["albums"] as? [String] == ["best"])
  }

  @Test func theScreenSaysWhatACopyHoldsAndCarriesIt() throws {
    try makeCopies()
    try sandbox.shell("picksel --list copy --mark note=Hello")
    let terminal = try sandbox.open("-r", ".", "--duplicates", "exact", "--view", "list")
    try terminal.expect("holds a note")
    terminal.type("R")
    try terminal.expect("Carried marks to 1 original")
    try terminal.finish("Q")
    #expect(try sandbox.extras(".") == ["./copy/a.jpg"])
  }

  @Test func anotherLabelIsNotCarriedAndKeepsItsFile() throws {
    try makeCopies()
    try sandbox.shell("picksel --list main --mark label=green; picksel --list copy --mark label=red")
    #expect(try sandbox.extras(".", "--carry-marks") == [])
    #expect(try sandbox.facts("main")["label"] as? String == "Green")
  }

  @Test(
    .enabled(if: installed("vips", "convert")),
    arguments: [
      "vips thumbnail a.jpg 'b.jpg[strip]' 320; picksel --list b.jpg --mark tag+=web",
      "vips resize a.jpg 'b.jpg[Q=95]' 2", "convert a.jpg -resize 150% -quality 98 b.jpg",
      "vips copy a.jpg 'b.jpg[Q=100]'", "vips copy a.jpg b.png", "vips copy a.jpg 'b.jpg[Q=60]'",
    ])
  func theCamerasFileIsTheOriginalOfItsConversions(command: String) throws {
    var random = SeededRandom(seed: 1)
    let picture = Bitmaps.scene(seed: 1, 900, 600).withGrain(3, using: &random)
    try sandbox.write("a.jpg", CameraJPEG(picture, taken: "2024:06:01 10:00:07", model: "Camera").bytes)
    try sandbox.shell("touch -d 2024-06-01 a.jpg; " + command)
    #expect(try described("similar").values.map { $0["original"] as? String } == ["./a.jpg", "./a.jpg"])
  }

  @Test(.enabled(if: installed("convert", "jpegtran"))) func aGreyPictureIsTheOriginalOfItsLosslessTurn() throws {
    try sandbox.shell("convert -seed 1 -size 480x320 plasma: -type Grayscale -define jpeg:optimize-coding=false a.jpg")
    try sandbox.shell("touch -d 2024-06-01 a.jpg")
    try sandbox.shell("jpegtran -perfect -optimize -rotate 90 a.jpg > b.jpg")
    #expect(try described("similar").values.map { $0["original"] as? String } == ["./a.jpg", "./a.jpg"])
  }

  @Test(arguments: ["#recycle", "@Recycle", "$RECYCLE.BIN", "RECYCLER", "#snapshot"])
  func aBinnedCopyNeverCountsAsTheOneThatRemains(bin: String) throws {
    try sandbox.shot("\(bin)/old/a.jpg")
    try sandbox.shot("album/a.jpg")
    #expect(try sandbox.finish("-r", ".").lines == ["./album/a.jpg"])
    #expect(try sandbox.finish("-r", bin).lines == ["\(bin)/old/a.jpg"])
    #expect(try sandbox.extras(bin, "album") == ["\(bin)/old/a.jpg"])
    #expect(try sandbox.finish("-r", bin, "album", "--filter", "is:duplicate in:album", "--trash").status == 2)
    #expect(sandbox.exists("album/a.jpg"))
  }

  @Test(arguments: ["Photos.photoslibrary", "Previews.lrdata", "Work.cocatalog"])
  func aFileInAnotherProgramsLibraryIsNeverAnExtra(package: String) throws {
    for name in ["album/a.jpg", "\(package)/1/a.jpg", "\(package)/2/a.jpg"] { try sandbox.shot(name) }
    #expect(try sandbox.list("is:duplicate", "-r", ".").lines.count == 3)
    #expect(try sandbox.extras(".") == [])
    #expect(try sandbox.extras(package) == [])
  }

  @Test(arguments: [Orientation.clockwise, .upsideDown, .anticlockwise])
  func aCopyWhosePixelsAreTurnedIsSimilar(turn: Orientation) throws {
    try sandbox.write("a.jpg", CameraJPEG(Bitmaps.scene(seed: 1)).picture)
    try sandbox.write("b.jpg", CameraJPEG(Bitmaps.scene(seed: 1).turned(turn)).picture)
    try sandbox.write("c.jpg", CameraJPEG(Bitmaps.scene(seed: 2).turned(turn)).picture)
    #expect(try described("similar").keys.sorted() == ["a.jpg", "b.jpg"])
  }

  @Test func pagesOfOneLayoutAreNoBurst() throws {
    for page in 0..<4 {
      var random = SeededRandom(seed: min(page, 2))
      var bitmap = Bitmaps.scene(seed: 1, 800, 600)
      for x in stride(from: 100, to: 700, by: 6) where random.below(2) == 0 {
        for y in 300..<312 { for step in 0..<3 { bitmap[x + step, y] = 0xFF00_0000 } }
      }
      try sandbox.write("\(page).jpg", CameraJPEG(bitmap).picture)
    }
    #expect(try sandbox.list("!is:best", ".").lines == ["./3.jpg"])
  }

  @Test func aJPEGThatIsCutShortIsDamagedAndNeverBest() throws {
    let frames = (1...2).map {
      CameraJPEG(Bitmaps.scene(seed: 1), taken: "2024:06:01 10:00:0\($0)", model: "Camera").bytes
    }
    try sandbox.write("a.jpg", Bytes(frames[0].prefix(frames[0].count * 97 / 100)))
    try sandbox.write("b.jpg", frames[1] + Bytes(repeating: 0, count: 9000))
    try sandbox.shell("picksel --list a.jpg --mark rating=3")
    #expect(try sandbox.list("is:best", ".").lines == ["./b.jpg"])
    #expect((try sandbox.facts("a.jpg")["error"] as? String)?.contains("cut short") == true)
    #expect(try sandbox.facts("b.jpg")["error"] == nil)
    try sandbox.open(".").expect("damaged")
  }

  @Test(arguments: ["RECYCLED", "Trash", "timeshift/snapshots", ".dtrash/files", "Backups.backupdb"])
  func aCopyInAFolderThatMayBeEmptiedIsNotTheOriginal(folder: String) throws {
    try sandbox.shot("\(folder)/a.jpg")
    try sandbox.shot("album/a.jpg")
    try sandbox.shell("touch -d 2015-01-01 \(folder)/a.jpg")
    #expect(try sandbox.extras(folder, "album") == ["\(folder)/a.jpg"])
  }

  @Test func oneStarIsNotCarried() throws {
    try makeCopies()
    try sandbox.shell("picksel --list copy --mark rating=1; picksel --list -r . --carry-marks")
    #expect(try sandbox.list("rating=1", "-r", ".").lines == ["./copy/a.jpg"])
  }

  @Test func aCopyWithMoreOfItsDarktableStepsAppliedIsNoExtra() throws {
    for (name, applied) in [("steps/a.jpg", 0), ("steps/b.jpg", 1)] {
      try sandbox.shot(name)
      try sandbox.write(
        name + ".xmp",
        xmp(
          "xmlns:dt='http://darktable.sf.net/' dt:history_end='\(applied)'",
          "<dt:history><rdf:Seq><rdf:li dt:operation='exposure' dt:params='01'/></rdf:Seq></dt:history>"))
    }
    #expect(try sandbox.list("is:duplicate", "steps").lines.count == 2)
    #expect(try sandbox.list("is:extra", "steps").lines == [])
  }
}
