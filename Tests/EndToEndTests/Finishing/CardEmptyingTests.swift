import Foundation
import Photos
import TestSupport
import Testing

/// `{seq}`, a second `--copy-to`, and `is:uncopied`.
@Suite(.sideBySide) struct CardEmptyingTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    try sandbox.card("card/DCIM")
  }

  func copy(_ arguments: String...) throws -> Ending {
    try sandbox.finish(["card/DCIM", "--copy-to", "nas"] + arguments)
  }
  func listed(_ query: String, in folder: String = "card/DCIM") throws -> [String] {
    try sandbox.list(query, folder).lines.map { Bytes($0).fileName.text }
  }

  @Test(arguments: ["trip-{seq}", "{taken:%F}-{seq:2}-{name}", "{name}_{seq}"])
  func numbersGoOnFromCardToCardAndARerunCopiesNothing(template: String) throws {
    func numbers(_ ending: Ending) -> [Int?] {
      ending.lines.map { $0.matches(of: /\d+/).last.flatMap { Int($0.0) } }
    }
    let first = try copy("--name", template)
    #expect(numbers(first) == [1, 1, 2, 3])
    let before = try sandbox.names(in: "nas")
    #expect(try copy("--name", template).lines == first.lines)
    #expect(try sandbox.names(in: "nas") == before)
    try sandbox.shot("other/z.jpg", seed: 77)
    #expect(numbers(try sandbox.finish("other", "--copy-to", "nas", "--name", template)) == [4])
  }

  @Test(arguments: ["{seq}/{name}", "{seq}{seq}", "{seq:0}"]) func aMisplacedNumberIsRefused(template: String) throws {
    #expect(try copy("--name", template).errors.contains("{seq}"))
    #expect(!sandbox.exists("nas"))
  }

  @Test func anotherPhotoUnderACopysNameDoesNotPassForIt() throws {
    _ = try copy("--name", "trip-{seq}")
    try sandbox.shot("other/z.jpg", seed: 77)
    try sandbox.shell("rm nas/trip-0003.jpg; picksel --list other --copy-to nas --name 'trip-{seq}'")
    let errors = try sandbox.list("is:uncopied", "card/DCIM").errors
    #expect(errors.contains("nas/trip-0003.jpg no longer holds that picture"))
  }

  @Test func aCopyThatHasLostItsEndIsReported() throws {
    try sandbox.shell("head -c 200000 /dev/zero >>card/DCIM/c.jpg")
    try sandbox.shell("picksel --list card/DCIM/c.jpg --copy-to other; truncate -s -10 other/c.jpg")
    #expect(try sandbox.list("is:uncopied", "card/DCIM").errors.contains("other/c.jpg is smaller"))
  }

  @Test func aBackupGetsTheSameFilesAndOneUndoTakesBoth() throws {
    try sandbox.shell("picksel --list card/DCIM/c.jpg --mark rating=5")
    let printed = try copy("--copy-to", "backup").lines
    #expect(printed.count { $0.hasPrefix("backup/") } == 4)
    #expect(printed.count { $0.hasPrefix("nas/") } == 4)
    #expect(try sandbox.files(in: "backup") == sandbox.files(in: "nas"))
    #expect(try sandbox.ratings("backup").values.sorted() == [0, 3, 5])
    try sandbox.shell("mv backup unplugged; mkdir backup")
    #expect(try sandbox.picksel("--undo").lines == [])
    try sandbox.shell("rmdir backup; mv unplugged backup")
    let folders = "\(sandbox.path("nas")) and \(sandbox.path("backup"))"
    #expect(try sandbox.picksel("--undo").errors.contains("copying of 3 photos to \(folders) at"))
    #expect(try sandbox.names(in: "nas") + sandbox.names(in: "backup") == [])
  }

  @Test func aBackupThatFailsLeavesNoCopyThatWouldPassForBackedUp() throws {
    try sandbox.shell("mkdir backup")
    try sandbox.interpose(
      on: sandbox.path("backup"), ["TROUBLE_FAIL_AT": "1", "TROUBLE_PERSIST": "1", "TROUBLE_MARK": sandbox.path("m")])
    #expect(try copy("--copy-to", "backup").status == 2)
    #expect(try sandbox.names(in: "nas") == [])
    #expect(try listed("is:uncopied").count == 4)
  }

  @Test func aPhotoAndItsBackupGetOneNumber() throws {
    try sandbox.shot("backup/trip-0007.jpg", seed: 77)
    let printed = try copy("--copy-to", "backup", "--name", "trip-{seq}", "--filter", "c.jpg").lines
    #expect(printed == ["nas/trip-0008.jpg", "backup/trip-0008.jpg"])
  }

  @Test func aCopiedShotIsKnownWhereverTheCardIsMounted() throws {
    #expect(try listed("is:uncopied").count == 4)
    #expect(try copy("--filter", "ext:jpg").status == 0)
    try sandbox.shell("cp -a card again")
    // The RAW of the pair has yet to be copied.
    #expect(try listed("is:uncopied", in: "again/DCIM").filter { !$0.hasPrefix("b") } == ["a.jpg", "a.dng"])
    try sandbox.shell("picksel --undo")
    #expect(try listed("is:uncopied").count == 4)
  }

  @Test func aVoiceMemoThatCameLaterHasYetToBeCopied() throws {
    #expect(try copy().status == 0)
    try sandbox.write("card/DCIM/c.wav", "memo")
    #expect(try listed("is:uncopied") == ["c.jpg"])
    #expect(try copy("--filter", "is:uncopied").status == 0)
    #expect(try sandbox.text("nas/c.wav") == "memo")
    #expect(try listed("is:uncopied") == [])
    #expect(try sandbox.picksel("--undo", "--companions").lines == [sandbox.path("nas/c.wav")])
  }

  @Test func aLostBackupIsToldOfAndAMovedCopyIsNot() throws {
    #expect(try copy("--copy-to", "backup").status == 0)
    try sandbox.shell("picksel --list nas --move-to filed")
    let places = "\(sandbox.path("backup"))/ and \(sandbox.path("filed"))/"
    #expect(
      try sandbox.list("is:uncopied", "card/DCIM").errors
        == "picksel: left out 3 photos that were copied before, to \(places)\n")
    try sandbox.shell("picksel --undo; rm backup/c.jpg")
    let ending = try sandbox.list("is:uncopied", "card/DCIM")
    #expect(ending.lines == [])
    #expect(ending.errors.contains("left out 1 that was copied before"))
  }

  @Test(arguments: ["!is:uncopied", "NOT (is:uncopied OR rating>3)"]) func noFilterListsWhatHasBeenCopied(query: String)
    throws
  {
    #expect(try copy().status == 0)
    let ending = try sandbox.list(query, "card/DCIM")
    #expect(ending.status == 2)
    #expect(ending.errors.contains("--move-to"))
  }
}
