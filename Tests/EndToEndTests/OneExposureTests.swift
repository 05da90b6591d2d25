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
      "convert IMG_1.jpg -resize 80% -unsharp 0x1 IMG_2.jpg", "convert IMG_1.jpg -unsharp 0x1 sunset.jpg",
      "convert IMG_1.jpg -unsharp 0x1 IMG_1-2.jpg", "mkdir backup; cp -p IMG_1.jpg backup",
      "mkdir backup; cp -p IMG_1.jpg backup/IMG_9.jpg",
      "exiftool -q -overwrite_original -SubSecTimeOriginal=25 IMG_1.jpg; convert IMG_1.jpg -unsharp 0x1 IMG_2.jpg",
      "exiftool -q -overwrite_original -all= IMG_1.jpg; convert IMG_1.jpg -resize 80% IMG_2.jpg",
      "exiftool -q -overwrite_original -all= IMG_1.jpg; mkdir backup; cp -p IMG_1.jpg backup/IMG_9.jpg",
    ])
  func aPhotoAndItsCopyOrEditAreNoBurst(copying: String) throws {
    try sandbox.shot("d/IMG_1.jpg")
    try sandbox.shell("cd d; " + copying)
    #expect(try spares() == [])
    #expect(try sandbox.list("series:burst", "-r", "d").lines == [])
  }

  @Test func everyFileOfTheBestFrameIsKept() throws {
    for frame in 1...2 { try sandbox.shot("d/shoot/IMG_\(frame).jpg", second: frame) }
    try sandbox.shell("cp -a d/shoot d/backup; picksel --list d/backup/IMG_2.jpg --mark rating=3")
    let firstFrames = ["d/backup/IMG_1.jpg", "d/shoot/IMG_1.jpg"]
    #expect(try spares() == firstFrames)
    let terminal = try sandbox.open("-r", "d", "--stack")
    try terminal.expect("1 stack")
    terminal.type("K")
    try terminal.expect("rejected 2")
    try terminal.finish("Q")
    #expect(try sandbox.list("is:rejected", "-r", "d").lines == firstFrames)
  }

  @Test func theFramesOfOneSecondAreStillABurst() throws {
    for frame in 1...2 { try sandbox.shot("d/IMG_\(frame).jpg") }
    #expect(try spares() == ["d/IMG_2.jpg"])
  }
}
