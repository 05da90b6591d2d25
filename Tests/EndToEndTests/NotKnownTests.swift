import Foundation
import Photos
import TestSupport
import Testing

/// What has not loaded, or is no photo, through the real binary.
@Suite(.sideBySide) struct NotKnownTests {
  let sandbox: Sandbox
  init() throws { sandbox = try Sandbox() }

  func rating(_ name: String) throws -> Int? {
    try sandbox.picksel("--list", "--json", name).objects()[0]["rating"] as? Int
  }

  @Test(.enabled(if: installed("clang")), arguments: ["sidecar", "catalog", "embedded"])
  func ratingAndUndoingBeforeTheMarksLoadLosesNothing(home: String) throws {
    var jpeg = CameraJPEG(Bitmaps.corners())
    jpeg.xmp = home == "embedded" ? xmp("xmp:Rating='5'") : nil
    try sandbox.write("d/a.jpg", jpeg.bytes)
    if home == "sidecar" { try sandbox.write("d/a.xmp", xmp("xmp:Rating='5'")) }
    if home == "catalog" { try sandbox.open("d").finish("5q") }
    let plain = sandbox.environment
    try sandbox.interpose(on: sandbox.path("d"), ["TROUBLE_DELAY": "150000"])
    let terminal = try sandbox.open("--no-cache", "--sidecars", "always", sandbox.path("d/a.jpg"))
    #expect(!terminal.screen.text.contains("★"))
    #expect(try terminal.finish("3uq").errors.isEmpty)
    sandbox.environment = plain
    #expect(try rating("d/a.jpg") == 5)
    try sandbox.shell("rm -r ~/.local")
    #expect(try rating("d/a.jpg") == 5)
  }

  @Test(.enabled(if: installed("clang")), arguments: [("!keep", 0), ("rating>=4", 200)])
  func selectingAllOnSlowStorageMeansTheFinishedAnswer(filter: String, count: Int) throws {
    var jpeg = CameraJPEG(Bitmaps.corners())
    jpeg.xmp = xmp("xmp:Rating='4'", "<dc:title>keep</dc:title>")
    for index in 0..<200 { try sandbox.write("d/\(index).jpg", jpeg.bytes) }
    try sandbox.interpose(on: sandbox.path("d"), ["TROUBLE_DELAY": "30000"])
    let ending = try sandbox.open("--filter", filter, sandbox.path("d")).finish("a<Enter><Enter>")
    #expect(ending.lines.count == count)
    #expect(ending.status == (count == 0 ? 1 : 0))
  }

  @Test(arguments: ["rating<1", "!rating>=1", "!keep", "!taken:1999", "size>0", "!is:portrait", "is:best", "!album:x"])
  func whatIsNoPhotoPassesNoTestAndIsCounted(filter: String) throws {
    try sandbox.photos("s/a.jpg", "other.jpg")
    try sandbox.picksel("--list", "--save-album", "x", "other.jpg")
    for name in ["s/a.jpg.xmp", "s/notes.xmp"] { try sandbox.write(name, xmp("xmp:Rating='0' xmp:Label='Red'")) }
    try sandbox.shell("mkdir s/sub; echo text | tee s/text.cr2 > s/notes.txt; : > s/empty.jpg")
    let ending = try sandbox.shell("(find s; echo s/gone.jpg) | picksel --list --filter '\(filter)'")
    #expect(ending.lines == ["s/a.jpg"])
    #expect(ending.errors.contains("left out 8 "))
  }

  @Test func whatIsNoPhotoButWasMarkedPassesTestsOfItsMarks() throws {
    try sandbox.write("clip.mov", "a video")
    try sandbox.write("notes.txt", "text")
    try sandbox.open("clip.mov", "notes.txt").finish("xl3uq")
    #expect(try sandbox.picksel("--list", "--filter", "rating<1", "clip.mov", "notes.txt").lines == ["clip.mov"])
    #expect(try sandbox.picksel("--list", "--filter", "ext:txt", "clip.mov", "notes.txt").lines == ["notes.txt"])
  }

  @Test(.enabled(if: installed("clang")), arguments: [("3u", 5), ("6", 5), ("2", 2)])
  func markingARenamedPhotoWhileItCannotBeReadKeepsItsOtherMarks(keys: String, stars: Int) throws {
    try sandbox.photos("d/old.jpg")
    try sandbox.open("d").finish("5ekeep<Enter>q")
    try sandbox.shell("mv d/old.jpg d/new.jpg")
    let plain = sandbox.environment
    try sandbox.interpose(on: sandbox.path("d/new.jpg"), ["TROUBLE_UNREADABLE": "1"])
    try sandbox.open(sandbox.path("d")).finish(keys + "q")
    sandbox.environment = plain
    #expect(try sandbox.picksel("--list", "--filter", "keep rating=\(stars)", "d").lines == ["d/new.jpg"])
  }

  @Test(.enabled(if: installed("clang")), arguments: [("3", 3), ("3u", 5)])
  func aRatingMadeWhileTheSidecarCannotBeReadOutlastsIt(keys: String, stars: Int) throws {
    try sandbox.photos("d/a.jpg")
    try sandbox.write("d/a.xmp", xmp("xmp:Rating='5' xmp:Label='Red'"))
    let plain = sandbox.environment
    try sandbox.interpose(on: sandbox.path("d/a.xmp"), ["TROUBLE_UNREADABLE": "1"])
    let terminal = try sandbox.open(sandbox.path("d"))
    try terminal.expect("★?")
    try terminal.finish(keys + "q")
    sandbox.environment = plain
    for _ in 0..<2 {
      #expect(try sandbox.picksel("--list", "--filter", "label:red rating=\(stars)", "d").lines == ["d/a.jpg"])
    }
    try sandbox.write("d/a.xmp", xmp("xmp:Rating='1'"))
    #expect(try rating("d/a.jpg") == 1)
  }

  @Test func exposureAndLensAreTermsSortKeysAndFields() throws {
    for (name, iso, aperture, focal, lens) in [("a", 65_535, 178, 500, "RF 50mm F1.8"), ("b", 100, 800, 42, "Zoom")] {
      var jpeg = CameraJPEG(Bitmaps.corners())
      jpeg.exposure = [
        0x8827: .short(iso), 0x8832: .long(102_400), 0x829D: .fractions([(aperture, 100)]),
        0x920A: .fractions([(focal, 10)]), 0xA434: .text(lens),
      ]
      try sandbox.write("d/\(name).jpg", jpeg.bytes)
    }
    for filter in ["iso=102400", "aperture=f/1.8", "aperture<2", "focal>=50mm", "lens:\"rf 50\"", "!focal=4.2"] {
      #expect(try sandbox.picksel("--list", "--filter", filter, "d").lines == ["d/a.jpg"], "\(filter)")
    }
    let sorted = try sandbox.picksel("--list", "--json", "--sort", "iso", "d").lines
    #expect(sorted.first?.contains(#""lens":"Zoom","aperture":8,"iso":100,"focal":4.2,"#) == true)
  }
}
