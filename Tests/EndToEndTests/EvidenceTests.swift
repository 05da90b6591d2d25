import Foundation
import Photos
import TestSupport
import Testing

/// A mark belongs to a photo, and moves only on evidence.
@Suite(.sideBySide) struct EvidenceTests {
  let sandbox: Sandbox
  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("v/a.jpg", "v/b.jpg", "v/c.jpg")
  }

  /// Uncompressed, so that two which differ only near the end share a fingerprint.
  func scan(_ name: String, endingIn byte: UInt8) throws {
    var pixels = Bytes(repeating: 255, count: 300 * 300 * 3)
    pixels[pixels.count - 100] = byte
    let header = [54 + pixels.count, 0, 54, 40, 300, 300, 0x18_0001, 0, pixels.count, 0, 0, 0, 0].flatMap {
      little($0, 4)
    }
    try sandbox.write(name, Bytes("BM") + header + pixels)
  }

  @Test(
    arguments: [
      ("cp -p v/a.jpg v/twin.jpg", ""), ("", "cp -p v/a.jpg v/twin.jpg"), ("ln v/a.jpg v/twin.jpg", ""),
      ("cp -p v/a.jpg spare", "rm v/a.jpg; cp -p spare v/twin.jpg"), ("cp -p v/a.jpg spare", "mv spare v/a.jpg"),
      ("", "cp -p v/a.jpg spare; mv spare v/a.jpg"),
    ], [false, true])
  func aRejectNeverPassesToATwin(steps: (before: String, after: String), hasBirthTimes: Bool) throws {
    if !hasBirthTimes {
      guard installed("clang") else { return }
      try sandbox.interpose(on: "/nowhere", ["TROUBLE_NO_BIRTH": "1"])
    }
    try sandbox.shell(steps.before)
    try sandbox.mark("v/a.jpg", "x")
    try sandbox.shell(steps.after + "\n[ ! -e v/twin.jpg ] || rm -f v/a.jpg")
    let answer = try sandbox.list("is:rejected", "v")
    #expect(answer.lines == [])
    #expect(answer.errors.contains("left behind the reject of"))
    #expect(try sandbox.list("is:rejected", "v") == Ending(status: 1, bytes: [], errors: ""))
  }

  @Test func ofTwoHardLinksThatCannotBeToldApartNeitherIsRejected() throws {
    try sandbox.shell("ln v/a.jpg v/link.jpg")
    try sandbox.mark("v/a.jpg", "x")
    try sandbox.shell("mv v/a.jpg v/new.jpg")
    for path in ["v/new.jpg", "v/link.jpg"] { #expect(try sandbox.ratings(path) == [path: 0]) }
  }

  @Test(arguments: ["rm v/a.jpg", "picksel --list v/a.jpg --trash", "mkdir .Trash; mv v/a.jpg .Trash"])
  func aHardLinkThatHasBeenListedInheritsAsACopyDoes(removal: String) throws {
    try sandbox.finish("v/a.jpg", "--mark", "rating=5")
    try sandbox.shell("mkdir w; ln v/a.jpg w")
    #expect(try sandbox.ratings("w") == ["w/a.jpg": 0])
    try sandbox.shell(removal)
    #expect(try sandbox.ratings("w") == ["w/a.jpg": 5])
  }

  @Test func aHardLinkInheritsNothingFromOneThatWasOnlyRenamed() throws {
    try sandbox.finish("v/a.jpg", "--mark", "rating=5")
    try sandbox.shell("mkdir w; ln v/a.jpg w")
    #expect(try sandbox.ratings("w") == ["w/a.jpg": 0])
    try sandbox.shell("mv v/a.jpg v/new.jpg")
    #expect(try sandbox.ratings("w") == ["w/a.jpg": 0])
    #expect(try sandbox.ratings("v/new.jpg") == ["v/new.jpg": 5])
  }

  @Test func picturesThatShareAFingerprintShareNoMarks() throws {
    for name in ["s/1.bmp", "s/2.bmp"] { try scan(name, endingIn: 1) }
    try sandbox.mark("s", "4lx")
    try scan("s/2.bmp", endingIn: 2)
    try scan("s/3.bmp", endingIn: 3)
    try sandbox.shell("cp s/1.bmp s/4.bmp; rm s/1.bmp")
    #expect(try sandbox.ratings("s") == ["s/2.bmp": 0, "s/3.bmp": 0, "s/4.bmp": 4])
  }

  @Test(arguments: [["backup", "work"], ["work", "backup"]]) func aBackupDoesNotTakeARenamedFoldersMarks(
    order: [String]
  ) throws {
    try sandbox.mark("v", "4lx")
    try sandbox.shell("cp -r v backup; mv v work")
    for folder in order {
      let expected = folder == "work" ? [4, -1, 0] : [0, 0, 0]
      #expect(try sandbox.ratings(folder).sorted { $0.key < $1.key }.map(\.value) == expected)
    }
  }

  @Test func starsFollowACopyOnceTheOriginalIsGoneEvenIfItIsOlderOrWasSeenBesideIt() throws {
    try sandbox.shell("cp -r v older")
    try sandbox.mark("v", "46lx")
    try sandbox.shell("cp -r v beside; cp -r v disk; cp -r v second")
    #expect(try sandbox.ratings("beside/a.jpg") == ["beside/a.jpg": 0])
    try sandbox.shell("rm -r v")
    #expect(try sandbox.ratings("older/a.jpg", "beside/a.jpg") == ["older/a.jpg": 4, "beside/a.jpg": 4])
    let answer = try sandbox.list("rating=4 label:red OR is:rejected", "disk")
    #expect(answer.lines == ["disk/a.jpg"])
    #expect(answer.errors.contains("disk/b.jpg: left behind the reject"))
    #expect(try sandbox.ratings("second/a.jpg") == ["second/a.jpg": 4])
  }

  @Test func renumberingKeepsEveryMarkEvenOfTwinsAndOfWhatIsNoPhoto() throws {
    try sandbox.shell("cp v/a.jpg v/b.jpg; echo clip > v/d.mov")
    try sandbox.mark("v", "5lxl2")
    try sandbox.mark("v/d.mov", "x")
    try sandbox.shell(
      "cd v; mv a.jpg t; mv b.jpg a.jpg; mv c.jpg b.jpg; mv t c.jpg; mv d.mov e.mov; echo other > d.mov")
    #expect(
      try sandbox.ratings("v", "v/d.mov", "v/e.mov") == ["v/a.jpg": -1, "v/b.jpg": 2, "v/c.jpg": 5, "v/e.mov": -1])
  }

  @Test(arguments: ["x", "another program", "never seen"]) func aDeletedRawsSidecarDoesNotRejectTheJPEG(how: String)
    throws
  {
    try sandbox.write("v/a.dng", dng(Bitmaps.corners()))
    if how == "x" {
      try sandbox.mark("v/a.dng", "x", sidecars: "always")
    } else {
      try sandbox.write("v/a.xmp", xmp("xmp:Rating='-1'"))
    }
    usleep(30_000)
    if how != "another program" { try sandbox.mark("v/a.jpg", "5") }
    if how != "never seen" { #expect(try sandbox.list("is:rejected", "--pairs", "separate", "v").lines == ["v/a.dng"]) }
    try sandbox.shell("rm v/a.dng")
    #expect(try sandbox.ratings("v/a.jpg") == ["v/a.jpg": how == "another program" ? 0 : 5])
  }

  @Test func aSidecarThatNamesItsRawIsNoOtherFilesEvenWithNoCatalog() throws {
    try sandbox.write("v/a.dng", dng(Bitmaps.corners()))
    try sandbox.mark("v/a.dng", "x", sidecars: "always")
    try sandbox.shell("rm -r v/a.dng ~/.local")
    #expect(try sandbox.ratings("v/a.jpg") == ["v/a.jpg": 0])
  }

  @Test(arguments: ["", "5"]) func aKeeperThatTakesARejectsNameIsNotRejectedByItsSidecar(keys: String) throws {
    try sandbox.mark("v/a.jpg", "x", sidecars: "always")
    try sandbox.mark("v/b.jpg", keys, sidecars: "always")
    try sandbox.shell("mv v/b.jpg v/a.jpg")
    #expect(try sandbox.list("is:rejected", "v").errors.contains("left behind the reject of v/a.jpg.xmp"))
    #expect(try sandbox.ratings("v/a.jpg") == ["v/a.jpg": Int(keys) ?? 0])
    try sandbox.shell("cp -r v copy")
    #expect(try sandbox.list("is:rejected", "copy").lines == [])
    try sandbox.write("v/a.jpg.xmp", xmp("xmp:Rating='3'"))
    #expect(try sandbox.ratings("v/a.jpg") == ["v/a.jpg": 3])
  }

  @Test func aSidecarThatAppearsLaterUnderARejectsOldNameIsThePhotosOwn() throws {
    try sandbox.mark("v/a.jpg", "x", sidecars: "always")
    try sandbox.shell("rm v/a.jpg.xmp; mv v/b.jpg v/a.jpg")
    try sandbox.mark("v/a.jpg", "6")
    try sandbox.write("v/a.jpg.xmp", xmp("xmp:Rating='-1'"))
    #expect(try sandbox.list("is:rejected", "v").lines == ["v/a.jpg"])
  }

  @Test func aRejectTravelsInItsOwnSidecar() throws {
    try sandbox.mark("v/a.jpg", "x", sidecars: "always")
    try sandbox.shell("cp -r v copy; cp -r v later; mv v/a.jpg v/z.jpg; mv v/a.jpg.xmp v/z.jpg.xmp")
    #expect(try sandbox.list("is:rejected", "copy", "v").lines == ["copy/a.jpg", "v/z.jpg"])
    try sandbox.shell("rm -r v copy")
    #expect(try sandbox.list("is:rejected", "later").lines == ["later/a.jpg"])
  }

  @Test func anAlbumFollowsItsPhotosAndNoOthers() throws {
    try sandbox.shell("cp v/a.jpg v/twin.jpg")
    try sandbox.picksel("--list", "--save-album", "keep", "v/a.jpg", "v/c.jpg")
    try sandbox.shell("cd v; mv a.jpg t; mv b.jpg a.jpg; mv t b.jpg")
    #expect(try sandbox.list("!album:keep", "v").lines == ["v/a.jpg", "v/twin.jpg"])
    try sandbox.shell("mv v w; mkdir x; mv w/c.jpg x/9.jpg")
    #expect(try sandbox.picksel("--list", "--album", "keep").lines == ["w/b.jpg", "x/9.jpg"])
    // With the member gone, its twin is the last copy, and is neither in the album nor out of it.
    try sandbox.shell("rm w/b.jpg; mv w v")
    for query in ["album:keep", "!album:keep"] {
      let answer = try sandbox.list(query, "v")
      #expect(answer.status == 2)
      #expect(answer.errors.contains("v/twin.jpg: it may be a copy of v/a.jpg"))
    }
    let opened = try sandbox.picksel("--list", "--album", "keep")
    #expect(opened.lines == ["x/9.jpg"])
    #expect(opened.errors.contains("another photo has its name"))
  }

  @Test func anAlbumFollowsACopyOnceTheOriginalIsGone() throws {
    try sandbox.picksel("--list", "--save-album", "keep", "v/a.jpg")
    try sandbox.shell("sleep 0.02; cp -r v disk; rm -r v")
    let answer = try sandbox.list("!album:keep", "disk")
    #expect(answer.lines == ["disk/b.jpg", "disk/c.jpg"])
    #expect(answer.errors.contains("takes its place in albums"))
    #expect(try sandbox.picksel("--list", "--album", "keep").lines == ["disk/a.jpg"])
  }

  @Test func aRatingThroughALinkIsTheFilesAndShowsOnBoth() throws {
    try sandbox.write("v/a.jpg.xmp", xmp("xmp:Rating='2'"))
    try sandbox.shell("mkdir picks; ln -s ../v/a.jpg picks/one.jpg")
    let terminal = try sandbox.open("picks/one.jpg", "v/a.jpg", "--rating-style", "number")
    try terminal.wait("both ratings") { terminal.screen.text.ranges(of: "2/5").count == 2 }
    terminal.type("5")
    try terminal.wait("both new ratings") { terminal.screen.text.ranges(of: "5/5").count == 2 }
    try terminal.finish("q")
    #expect(try sandbox.ratings("v/a.jpg", "picks") == ["v/a.jpg": 5, "picks/one.jpg": 5])
    #expect(try sandbox.text("v/a.jpg.xmp") == xmp("xmp:Rating='5'"))
  }

  @Test(arguments: ["mv v w", "mv v w; mkdir v; cp w/b.jpg v/a.jpg", "mkdir .Trash; mv v .Trash/w"])
  func aRatingReachesThePhotoOnTheScreenWhereverItHasGone(move: String) throws {
    try sandbox.write("v/a.jpg.xmp", xmp("xmp:Rating='2'"))
    let terminal = try sandbox.open("v", "--rating-style", "number")
    try terminal.expect("2/5")
    try sandbox.shell(move)
    try terminal.finish("5q")
    try sandbox.shell("[ -e w ] || mv .Trash/w w")
    #expect(try sandbox.ratings("w/a.jpg") == ["w/a.jpg": 5])
    #expect(try sandbox.text("w/a.jpg.xmp") == xmp("xmp:Rating='\(move.contains("Trash") ? 2 : 5)'"))
    #expect(try sandbox.ratings("v").values.allSatisfy { $0 == 0 })
  }

  @Test(
    .enabled(if: installed("jpegtran")), arguments: ["mv t a.jpg", "cat t > a.jpg"],
    [("90", "x", -1), ("90", "4", 4), ("180", "4", 4)])
  func aLosslessRotationKeepsTheRating(replace: String, turn: (degrees: String, keys: String, rating: Int)) throws {
    try sandbox.shot("a.jpg")
    try sandbox.mark("a.jpg", turn.keys)
    try sandbox.shell("jpegtran -copy all -rotate \(turn.degrees) a.jpg > t; \(replace)")
    #expect(try sandbox.ratings("a.jpg") == ["a.jpg": turn.rating])
  }

  @Test(arguments: ["mv b.jpg a.jpg", "cp b.jpg a.jpg"]) func theNextFrameOfABurstDoesNotTakeAReject(replace: String)
    throws
  {
    try sandbox.shot("a.jpg", seed: 1)
    try sandbox.shot("b.jpg", seed: 2)
    try sandbox.mark("a.jpg", "x")
    try sandbox.shell(replace)
    #expect(try sandbox.ratings("a.jpg") == ["a.jpg": 0])
  }

  @Test(.enabled(if: installed("exiftool")), arguments: ["jpg", "png", "tif", "webp"])
  func anEditOfTheMetadataKeepsAReject(kind: String) throws {
    try sandbox.shell("vips copy v/a.jpg p.\(kind)")
    try sandbox.mark("p.\(kind)", "x")
    try sandbox.shell("exiftool -q -overwrite_original -XMP:Creator=Somebody p.\(kind)")
    #expect(try sandbox.ratings("p.\(kind)") == ["p.\(kind)": -1])
  }

  @Test(.enabled(if: installed("sqlite3")), arguments: [false, true]) func withoutAHashMarksWaitInTheJournal(
    isIndexed: Bool
  ) throws {
    try sandbox.mark("v/a.jpg", "4")
    try sandbox.shell("sqlite3 \(sandbox.catalog) 'UPDATE photos SET file_hash = NULL, picture_hash = NULL'")
    if isIndexed { try sandbox.picksel("--index", "v") }
    try sandbox.shell("cp -r v w; rm -r v")
    let answer = try sandbox.list("rating=4", "w")
    #expect(answer.lines == (isIndexed ? ["w/a.jpg"] : []))
    #expect(answer.errors.contains("before picksel had read it in full") != isIndexed)
    guard !isIndexed else { return }
    try sandbox.picksel("--restore", "1m", "w")
    #expect(try sandbox.list("rating=4", "w").lines == ["w/a.jpg"])
  }

  @Test func aResumedSelectionDoesNotPassToTheFileThatTookAName() throws {
    try sandbox.open("v").finish(" ll <C-c>")
    try sandbox.shell("sleep 0.02; mv v/b.jpg v/a.jpg")
    let next = try sandbox.open("v")
    try next.expect("last time. Use --resume")
    try next.finish("lq")
    let answer = try sandbox.list("is:selected", "--resume")
    #expect(answer.lines == ["v/c.jpg"])
    #expect(answer.errors.contains("1 photo, such as v/a.jpg"))
  }

  @Test(
    .enabled(if: installed("jpegtran")),
    arguments: ["jpegtran -rotate 90 v/a.jpg > t; cat t > v/a.jpg", "mv v/a.jpg old; cp old v/a.jpg"])
  func whatIsLeftBehindAtTheSamePathIsSaidAndCanBeRestored(change: String) throws {
    try sandbox.picksel("--list", "--save-album", "keep", "v/a.jpg")
    try sandbox.mark("v/a.jpg", "5")
    try sandbox.shell(change)
    #expect(try sandbox.list("rating=5", "v").errors.contains("v/a.jpg: left behind the marks"))
    if !sandbox.exists("old") { #expect(try sandbox.list("!album:keep", "v").status == 2) }
    try sandbox.picksel("--restore", "1m", "v")
    #expect(try sandbox.list("rating=5", "v").lines == ["v/a.jpg"])
  }

  @Test func rejectingAMissingFileDoesNotReachItsRenamedSelf() throws {
    try sandbox.mark("v/a.jpg", "5")
    try sandbox.shell("mv v/a.jpg v/z.jpg")
    try sandbox.open(input: "v/a.jpg\n").finish("x<C-c>")
    try sandbox.shell("sleep 0.02; mv v/b.jpg v/a.jpg")
    #expect(try sandbox.ratings("v") == ["v/a.jpg": 0, "v/c.jpg": 0, "v/z.jpg": 5])
  }

  @Test func aSidecarThatComesBackOverAnOlderOneIsComparedWithItself() throws {
    try sandbox.mark("v/a.jpg", "3", sidecars: "always")
    try sandbox.shell("mv v/a.jpg v/z.jpg")
    try sandbox.mark("v/z.jpg", "x", sidecars: "always")
    try sandbox.write("new", xmp("xmp:Rating='3'"))
    try sandbox.shell("mv v/z.jpg v/a.jpg; rm v/z.jpg.xmp; sleep 0.02; touch new; mv new v/a.jpg.xmp")
    #expect(try sandbox.ratings("v/a.jpg") == ["v/a.jpg": 3])
  }
}
