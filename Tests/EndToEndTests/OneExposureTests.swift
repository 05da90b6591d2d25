import Foundation
import Photos
import TestSupport
import Testing

/// The files of one exposure are never each other's spare frames.
@Suite(.sideBySide) struct OneExposureTests {
  let sandbox: Sandbox
  init() throws { sandbox = try Sandbox() }

  func spares() throws -> [String] {
    let ending = try sandbox.list("!is:best", "-r", "d")
    guard ending.status < 2 else { throw TestFailure(ending.errors) }
    return ending.lines
  }

  @Test(
    .enabled(if: installed("convert") && installed("exiftool")),
    arguments: [
      "convert IMG_0001.jpg -resize 80% -unsharp 0x1 IMG_0002.jpg", "convert IMG_0001.jpg -unsharp 0x1 sunset.jpg",
      "convert IMG_0001.jpg -unsharp 0x1 IMG_0001-2.jpg", "mkdir backup; cp -p IMG_0001.jpg backup",
      "mkdir backup; cp -p IMG_0001.jpg backup/IMG_0009.jpg",
      "convert IMG_0001.jpg -unsharp 0x1 IMG_0001-3.jpg; mv IMG_0001.jpg IMG_0001-2.jpg",
      "exiftool -q -overwrite_original -SubSecTimeOriginal=25 IMG_0001.jpg; convert IMG_0001.jpg -unsharp 0x1 IMG_0002.jpg",
      "exiftool -q -overwrite_original -all= IMG_0001.jpg; convert IMG_0001.jpg -resize 80% IMG_0002.jpg",
      "exiftool -q -overwrite_original -all= IMG_0001.jpg; mkdir backup; cp -p IMG_0001.jpg backup/IMG_0009.jpg",
    ])
  func aPhotoAndItsCopyOrEditAreNoBurst(copying: String) throws {
    try sandbox.shot("d/IMG_0001.jpg")
    try sandbox.shell("cd d; " + copying)
    #expect(try spares() == [])
    #expect(try sandbox.list("series:burst", "-r", "d").lines == [])
  }

  @Test func everyFileOfTheBestFrameIsKept() throws {
    for frame in 1...2 { try sandbox.shot("d/shoot/IMG_000\(frame).jpg", second: frame) }
    try sandbox.shell("cp -a d/shoot d/backup; picksel --list d/backup/IMG_0002.jpg --mark rating=3")
    let firstFrames = ["d/backup/IMG_0001.jpg", "d/shoot/IMG_0001.jpg"]
    #expect(try spares() == firstFrames)
    let terminal = try sandbox.open("-r", "d", "--stack")
    try terminal.expect("1 stack")
    terminal.type("K")
    try terminal.expect("rejected 2")
    try terminal.finish("Q")
    #expect(try sandbox.list("is:rejected", "-r", "d").lines == firstFrames)
  }

  @Test(arguments: [true, false]) func aMarkOnOneFileSparesTheWholeFrame(isByKey: Bool) throws {
    for frame in 1...3 { try sandbox.shot("d/shoot/IMG_000\(frame).jpg", second: frame) }
    try sandbox.shell("cp -a d/shoot d/raw; picksel --list d/shoot/IMG_000[12].jpg --mark rating=4")
    if isByKey {
      let terminal = try sandbox.open("-r", "d", "--stack")
      try terminal.expect("1 stack")
      terminal.type("K")
      try terminal.expect("Kept")
      try terminal.finish("Q")
    }
    let ending = try sandbox.finish("-r", "d", "--filter", isByKey ? "is:rejected" : "!is:best", "--trash")
    #expect(ending.lines == ["d/raw/IMG_0003.jpg", "d/shoot/IMG_0003.jpg"])
  }

  @Test(arguments: ["raw", "shoot"]) func aTitleOnEitherFileSparesItsFrame(folder: String) throws {
    for frame in 1...2 { try sandbox.shot("d/shoot/IMG_000\(frame).jpg", second: frame) }
    try sandbox.shell("cp -a d/shoot d/raw; picksel --list d/\(folder)/IMG_0002.jpg --mark title=Keep")
    #expect(try spares() == [])
  }

  @Test(arguments: [(4, ["d/IMG_0003.jpg"]), (3, ["d/IMG_0002.jpg", "d/IMG_0003.jpg"])])
  func aFrameWithAsManyStarsAsTheCoverIsNoSpare(stars: Int, spareFrames: [String]) throws {
    for frame in 1...3 { try sandbox.shot("d/IMG_000\(frame).jpg", second: frame) }
    try sandbox.shell("picksel --list d/*1.jpg --mark rating=4; picksel --list d/*2.jpg --mark rating=\(stars)")
    #expect(try spares() == spareFrames)
  }

  @Test func aRejectOnOneFileOfTheBestFrameKeepsTheNextBestToo() throws {
    for frame in 1...3 { try sandbox.shot("d/shoot/IMG_000\(frame).jpg", second: frame) }
    try sandbox.shell("cp -a d/shoot d/raw; picksel --list d/shoot/IMG_0001.jpg --mark rating=rejected")
    let ending = try sandbox.finish("-r", "d", "--filter", "!is:best", "--trash")
    #expect(ending.lines == ["d/raw/IMG_0003.jpg", "d/shoot/IMG_0003.jpg"])
  }

  @Test func theFramesOfOneSecondAreStillABurst() throws {
    for frame in 1...2 { try sandbox.shot("d/IMG_000\(frame).jpg") }
    #expect(try spares() == ["d/IMG_0002.jpg"])
  }
}
