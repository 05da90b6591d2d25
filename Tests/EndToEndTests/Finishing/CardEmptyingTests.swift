import Foundation
import Photos
import TestSupport
import Testing

/// `{seq}`, a second `--copy-to`, and `is:copied`.
@Suite struct CardEmptyingTests {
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

  @Test func aBackupGetsTheSameFilesAndOneUndoTakesBoth() throws {
    try sandbox.shell("picksel --list card/DCIM/c.jpg --mark rating=5")
    let printed = try copy("--copy-to", "backup").lines
    #expect(printed.count { $0.hasPrefix("backup/") } == 4)
    #expect(printed.count { $0.hasPrefix("nas/") } == 4)
    #expect(try sandbox.files(in: "backup") == sandbox.files(in: "nas"))
    #expect(try sandbox.ratings("backup").values.sorted() == [0, 3, 5])
    #expect(try sandbox.picksel("--undo").errors.contains("copying of 3 photos"))
    #expect(try sandbox.names(in: "nas") + sandbox.names(in: "backup") == [])
  }

  @Test func aBackupThatFailsLeavesNoCopyThatWouldPassForBackedUp() throws {
    try sandbox.shell("mkdir backup")
    try sandbox.interpose(
      on: sandbox.path("backup"), ["TROUBLE_FAIL_AT": "1", "TROUBLE_PERSIST": "1", "TROUBLE_MARK": sandbox.path("m")])
    #expect(try copy("--copy-to", "backup").status == 2)
    #expect(try sandbox.names(in: "nas") == [])
    #expect(try listed("is:copied") == [])
  }

  @Test func aCopiedShotIsKnownWhereverTheCardIsMounted() throws {
    #expect(try listed("!is:copied").count == 4)
    #expect(try copy("--filter", "ext:jpg !b*").status == 0)
    try sandbox.shell("cp -a card again")
    // The RAW of the pair has yet to be copied.
    #expect(try listed("is:copied", in: "again/DCIM") == ["c.jpg"])
    #expect(try listed("is:copied", in: "nas") == [])
    try sandbox.shell("picksel --undo")
    #expect(try listed("!is:copied").count == 4)
  }

  @Test func aShotWhoseCopyHasGoneIsNeitherCopiedAgainNorOfferedForRemoval() throws {
    #expect(try copy("--name", "{folder}/{name}").status == 0)
    #expect(try listed("is:copied", in: "nas/DCIM") == [])
    try sandbox.shell("rm nas/DCIM/c.jpg")
    #expect(try !listed("is:copied").contains("c.jpg"))
    let ending = try sandbox.list("!is:copied", "card/DCIM")
    #expect(ending.lines == [])
    #expect(ending.errors.contains("which has gone"))
  }
}
