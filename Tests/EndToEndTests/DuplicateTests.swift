import Codecs
import Foundation
import Geometry
import Photos
import Pixels
import TestSupport
import Testing

@Suite(.sideBySide) struct DuplicateTests {
  let sandbox: Sandbox
  init() throws { sandbox = try Sandbox() }

  func original(_ arguments: String...) throws -> String {
    let first = try sandbox.run([Sandbox.binary, "--list", "--json", "-r", "--duplicates"] + arguments).objects().first
    return "\(first?["original"] ?? ""), \(first?["original_reason"] ?? "")"
  }

  @Test(.enabled(if: installed("exiftool", "exiv2", "vips")), arguments: ["jpg", "png", "webp", "heic"])
  func theSamePictureDataIsACopyWhateverItsMetadata(ending: String) throws {
    try sandbox.write("scene.ppm", Bitmaps.scene(seed: 1, 128, 96).ppm)
    try sandbox.write("other.ppm", Bitmaps.scene(seed: 2, 128, 96).ppm)
    try sandbox.shell(
      """
      mkdir d; vips copy scene.ppm d/a.\(ending); vips copy other.ppm d/c.\(ending)
      if [ \(ending) = webp ]; then cp d/a.webp d/b.webp; exiv2 -M'set Exif.Image.Model Camera' d/b.webp
      else exiftool -q -Model=Camera -XMP:Subject=beach -o d/b.\(ending) d/a.\(ending); fi
      """)
    #expect(try sandbox.extras("d") == ["d/a.\(ending)"])
    #expect(try sandbox.list("is:duplicate", "d").lines == ["d/a.\(ending)", "d/b.\(ending)"])
    #expect(try original("exact", "d") == "d/b.\(ending), most metadata")
  }

  @Test func filesAreComparedInFullAndAgainOnceTheyChange() throws {
    let bytes = CameraJPEG(Bitmaps.texture(seed: 1, 1500, 1000)).bytes
    func altered(at offset: Int) -> Bytes {
      var altered = bytes
      altered[offset] ^= altered[offset] < 0x80 ? 1 : 0x80
      return altered
    }
    let table = try #require(bytes.firstRange(of: [0xFF, 0xDB])).upperBound + 10
    let files = [
      bytes, bytes, altered(at: bytes.count - 10), altered(at: bytes.count - 10), altered(at: table), bytes + [0],
    ]
    for (index, file) in files.enumerated() { try sandbox.write("\(index).jpg", file) }
    try sandbox.shell("touch -d 2020-01-01 *.jpg")
    try sandbox.settle(files.indices.map { "\($0).jpg" })
    #expect(try sandbox.extras(".") == ["./1.jpg", "./3.jpg"])
    try sandbox.write("1.jpg", altered(at: bytes.count - 20))
    try sandbox.shell("touch -d 2020-01-01 1.jpg")
    #expect(try sandbox.extras(".") == ["./3.jpg"])
  }

  @Test func theOriginalIsTheSourceThenTheRichestThenTheMarkedThenTheOldest() throws {
    let scene = Bitmaps.scene(seed: 1)
    try sandbox.write("d/old.jpg", JPEG.encode(scene, quality: 92))
    try sandbox.shell("cp d/old.jpg d/new.jpg; touch -d 2011-01-01 d/old.jpg")
    #expect(try original("similar", "d") == "d/old.jpg, oldest")
    try sandbox.mark("d/new.jpg", "3")
    #expect(try original("similar", "d") == "d/new.jpg, marked")
    try sandbox.write("d/camera.jpg", CameraJPEG(scene, taken: "2010:06:01 10:00:00", model: "Z 6").bytes)
    #expect(try original("similar", "d") == "d/camera.jpg, most metadata")
    try sandbox.write("d/large.jpg", JPEG.encode(scene.resized(to: Size(width: 900, height: 600)), quality: 92))
    #expect(try original("similar", "d") == "d/camera.jpg, most metadata")
    #expect(try sandbox.extras("--duplicates", "similar", "d") == ["d/large.jpg", "d/old.jpg"])
    try sandbox.mark("d/new.jpg", "x")
    #expect(try sandbox.extras("--duplicates", "similar", "d") == ["d/large.jpg", "d/new.jpg", "d/old.jpg"])
  }

  @Test func burstsEditsAndFlatPicturesAreNoCopies() throws {
    var random = SeededRandom(seed: 1)
    let scene = Bitmaps.scene(seed: 1, 900, 600)
    let photo = scene.withGrain(4, using: &random)
    let small = photo.resized(to: Size(width: 450, height: 300))
    var walkedInto = small
    walkedInto.draw(Bitmaps.plain(0x202020, 8, 14), at: Point(x: 200, y: 150), clip: Rect(small.size))
    let stored = Bitmaps.stored(photo, as: .clockwise)
    try sandbox.write("photo.jpg", CameraJPEG(stored, orientation: 6, taken: "2019:06:01 10:00:00").bytes)
    try sandbox.write(
      "next.jpg", CameraJPEG(scene.resized(to: Size(width: 600, height: 400)), taken: "2019:06:01 10:00:01").bytes)
    let others = [
      "copy": small, "sideways": stored.resized(to: Size(width: 400, height: 600)), "walked-into": walkedInto,
      "shifted": photo.cropped(to: Rect(x: 6, y: 0, width: 894, height: 596)).resized(to: small.size),
      "wall": Bitmaps.plain(0xC0C0C0, 600, 400), "other-wall": Bitmaps.plain(0xC0C0C0, 300, 200),
    ]
    for (name, bitmap) in others { try sandbox.write("\(name).jpg", JPEG.encode(bitmap, quality: 70)) }
    var export = CameraJPEG(photo.resized(to: Size(width: 540, height: 360)))
    export.thumbnail = CameraJPEG.letterboxed(Bitmaps.scene(seed: 9))
    try sandbox.write("stale.jpg", export.bytes)
    for name in ["a", "b"] {
      try sandbox.write("tripod-\(name).jpg", CameraJPEG(Bitmaps.scene(seed: 2).withGrain(8, using: &random)).bytes)
    }
    #expect(try sandbox.extras("--duplicates", "similar", ".") == ["./copy.jpg", "./sideways.jpg", "./stale.jpg"])
    #expect(try sandbox.extras(".") == [])
  }

  @Test func aPairIsAnExtraOnlyIfItsRawIsKeptToo() throws {
    let jpeg = CameraJPEG(Bitmaps.scene(seed: 1)).bytes
    for folder in ["a", "b", "c", "d"] { try sandbox.write("\(folder)/1.jpg", jpeg) }
    for (folder, width) in [("b", 16), ("c", 16), ("d", 18)] {
      try sandbox.write("\(folder)/1.dng", dng(Bitmaps.corners(width, 16)))
    }
    try sandbox.shell("touch -d 2020-01-01 */*")
    #expect(try sandbox.extras("a", "b", "c", "d") == ["a/1.jpg", "c/1.jpg", "c/1.dng"])
    try sandbox.shell("ln -sf ../c/1.dng b/1.dng")
    #expect(try sandbox.extras("a", "b", "c", "d") == ["a/1.jpg"])
  }

  @Test func aRawIsNotLostByBeingListedBothInItsPairAndAlone() throws {
    try sandbox.photos("a/1.jpg")
    try sandbox.write("a/1.dng", dng(Bitmaps.corners(16, 16)))
    try sandbox.shell("cp -r a b; touch -d 2001-01-01 a/1.jpg b/1.dng")
    #expect(try sandbox.extras(".") == [])
    #expect(try sandbox.extras("a/1.dng", "b/1.dng") == ["a/1.dng"])
    try sandbox.write("a/1.jpg.xmp", xmp("xmp:Rating='3'"))
    #expect(try sandbox.extras(".", "a/1.dng", "b/1.dng") == ["./b/1.jpg", "./b/1.dng"])
  }

  @Test(.enabled(if: installed("convert"))) func aCutOrFarWorseFileDoesNotDisplaceAGoodOne() throws {
    try sandbox.write("scene.ppm", Bitmaps.scene(seed: 1).ppm)
    try sandbox.shell(
      """
      convert scene.ppm -interlace JPEG -quality 95 good.jpg; convert good.jpg -quality 50 poor.jpg
      head -c $(($(stat -c%s good.jpg) * 7 / 10)) good.jpg > cut.jpg; cp cut.jpg ended.jpg; printf '\\xff\\xd9' >> ended.jpg
      cp good.jpg zeroed.jpg; dd if=/dev/zero of=zeroed.jpg bs=1 count=999 seek=$(($(stat -c%s good.jpg) * 9 / 10)) conv=notrunc
      touch -d 2001-01-01 cut.jpg ended.jpg zeroed.jpg poor.jpg
      """)
    for other in ["cut.jpg", "ended.jpg", "zeroed.jpg", "poor.jpg"] {
      #expect(try sandbox.extras("--duplicates", "similar", "good.jpg", other) == [], "\(other)")
    }
    #expect(try sandbox.finish("cut.jpg", "--export", "out", "--size", "32").errors.contains("cut short"))
    #expect(try original("similar", "good.jpg", "poor.jpg") == "good.jpg, source of the others")
  }

  @Test func aSmallChangeInADocumentShowsThroughResizing() throws {
    var page = Bitmaps.plain(0xFFFFFF, 1200, 1600)
    page.draw(Bitmaps.scene(seed: 1, 1200, 600), at: Point(x: 0, y: 0), clip: Rect(page.size))
    func print(_ rect: Rect, _ hex: UInt32) {
      page.draw(Bitmaps.plain(hex, rect.width, rect.height), at: Point(x: rect.x, y: rect.y), clip: rect)
    }
    for x in stride(from: 100, to: 400, by: 8) { print(Rect(x: x, y: 1000, width: 4, height: 24), 0) }
    try sandbox.write("page.jpg", JPEG.encode(page, quality: 92))
    try sandbox.write("copy.jpg", JPEG.encode(page.resized(to: page.size.scaled(by: 0.8)), quality: 85))
    print(Rect(x: 200, y: 1008, width: 4, height: 3), 0)
    try sandbox.write("other.jpg", JPEG.encode(page.resized(to: page.size.scaled(by: 0.8)), quality: 85))
    #expect(try sandbox.extras("--duplicates", "similar", ".") == ["./copy.jpg"])
  }

  /// Copies, links, marks, spellings and filters at random. What two runs print is deleted, and every picture must be left.
  @Test(arguments: 0..<12) func extrasAreNeverEveryCopy(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    func pick<Value>(_ values: [Value]) -> Value { values[Int(random.next() % UInt64(values.count))] }
    var files = ["a/0.jpg", "b/1.jpg", "c/2.jpg"]
    for name in files { try sandbox.photos(name) }
    let pictures = try files.map(sandbox.read)
    var script = "ln -s a alias"
    for index in 3..<16 {
      let name = "\(pick(["a", "b", "c"]))/\(index).jpg"
      script += "; \(pick(["cp", "cp -p", "ln -L", "ln -s"])) \"$PWD/\(pick(files))\" \(name)"
      if index % 5 == 0 { try sandbox.write(name + ".xmp", xmp("xmp:Rating='\(pick([-1, 3, 5]))'")) }
      files.append(name)
    }
    try sandbox.shell(script)
    var printed: [String] = []
    for filter in ["", pick(["in:a", "!in:b", "!1"])] {
      let paths = ["a", "b", "./c", "alias", sandbox.path("b")].shuffled(using: &random).prefix(filter.isEmpty ? 5 : 3)
      printed += try sandbox.run([Sandbox.binary, "--list", "--filter", "is:extra " + filter] + paths).lines
    }
    for name in printed { unlink(sandbox.path(name)) }
    #expect(Set(files.compactMap { try? sandbox.read($0) }) == Set(pictures))
    #expect(!printed.isEmpty)
    #expect(try sandbox.extras("a", "b", "c") == [])
  }

  @Test func enterRefusesOnceTheOriginalHasGone() throws {
    try sandbox.photos("d/a.jpg")
    try sandbox.shell("cp -p d/a.jpg d/b.jpg")
    #expect(try sandbox.open("d", "--filter", "is:extra").finish("a<Enter>").lines == ["d/b.jpg"])
    let terminal = try sandbox.open("d", "--filter", "is:extra")
    try terminal.expect("Copy of d/a.jpg")
    terminal.type("a/\u{15}<Enter>")
    try terminal.expect("2/2")
    try sandbox.shell("rm d/a.jpg")
    let ending = try terminal.finish("<Enter>")
    #expect(ending.lines == [])
    #expect(ending.errors.contains("d/a.jpg has changed or gone since it was compared"))
    #expect(try sandbox.list("is:selected", "--resume").lines == [])
    let resumed = try sandbox.open("--resume")
    try resumed.expect("0 selected")
    #expect(try resumed.finish("<Enter><Enter>").lines == [])
  }

  @Test func anExtrasCaptionSaysWhereItIs() throws {
    try sandbox.photos("d/1.jpg")
    try sandbox.shell("cp -rp d backup")
    let terminal = try sandbox.open("d", "backup", "--filter", "is:extra")
    try terminal.expect("Copy of d/1.jpg")
    try terminal.expect("backup/1.jpg")
  }

  @Test func aSelectionOfExtrasNeverComesToHoldEveryCopy() throws {
    try sandbox.photos("d/a.jpg")
    try sandbox.shell("cp -p d/a.jpg d/b.jpg; printf 'd/a.jpg\\nd/b.jpg\\n' > both")
    #expect(try sandbox.open("d", "--filter", "is:extra").finish("a5a<Enter>").lines == ["d/a.jpg"])
    let ending = try sandbox.open("d", "--filter", "is:extra OR is:video", "--preselect", "both").finish(
      "<Enter><Enter>")
    #expect(ending.status == 2)
    let all = try sandbox.open("d", "--duplicates", "exact")
    all.type("a<Enter>")
    try all.expect("Every copy of b.jpg is selected")
    #expect(try all.finish("<Enter>").lines == ["d/b.jpg", "d/a.jpg"])
  }

  @Test func aCopyWhoseMarksCannotBeReadLeavesTheAnswerInDoubt() throws {
    try sandbox.photos("a/1.jpg")
    try sandbox.shell("cp -r a b; echo '<x' > a/1.xmp")
    let ending = try sandbox.list("is:extra in:b", "a", "b")
    #expect(ending.status == 2)
    #expect(ending.errors.contains("1.xmp does not parse"))
  }
}
