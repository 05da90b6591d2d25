import Foundation
import Operations
import Photos
import TestSupport
import Testing

@Suite(.sideBySide) struct TrashTests {
  let sandbox: Sandbox
  init() throws {
    sandbox = try Sandbox()
    try sandbox.card()
  }

  @Test(.enabled(if: installed("trash-list", "trash-restore"))) func anotherProgramListsAndRestoresIt() throws {
    try sandbox.photos("card/100% é?.jpg", "more/c.jpg")
    let before = try sandbox.files(in: ".")
    #expect(try sandbox.finish("card", "more", "--trash").lines.count == 6)
    #expect(try sandbox.files(in: ".").isEmpty)
    let listed = try sandbox.shell("trash-list").lines.filter { $0.contains(sandbox.folder) }
    #expect(listed.map { String($0.dropFirst(21 + sandbox.folder.count)) }.sorted() == before.keys.sorted())
    for _ in before { try sandbox.shell("echo 0 | trash-restore") }
    #expect(try sandbox.files(in: ".") == before)
  }

  @Test func undoingEmptiesWhatWasPutThereAndKeepsTheMarks() throws {
    let before = try sandbox.files(in: "card")
    try sandbox.finish("card", "--filter", "!c.jpg", "--mark", "label=red", "--sidecars", "never")
    #expect(
      try sandbox.finish("card", "--filter", "label:red", "--trash").lines == [
        "card/a.jpg", "card/a.dng", "card/b.jpg",
      ])
    #expect(try sandbox.names(in: "card") == ["c.jpg"])
    #expect(try sandbox.names(in: sandbox.trash).count == 12)
    #expect(try sandbox.picksel("--undo").lines.count == 3)
    #expect(try sandbox.files(in: "card") == before)
    #expect(try sandbox.files(in: sandbox.trash).isEmpty)
    #expect(try sandbox.list("label:red", "card").lines.count == 3)
  }

  @Test(.enabled(if: OtherDisk.isAvailable)) func aFileGoesToTheTrashOfItsOwnDisk() throws {
    let disk = try OtherDisk()
    let name = (disk.folder as NSString).lastPathComponent
    try sandbox.photos("\(disk.folder)/\(name).jpg")
    try sandbox.finish(disk.folder, "--trash")
    let note = try? sandbox.text("/dev/shm/.Trash-\(getuid())/info/\(name).jpg.trashinfo")
    #expect(try sandbox.picksel("--undo").status == 0)
    #expect(note?.hasPrefix("[Trash Info]\nPath=\(name)/\(name).jpg\nDeletionDate=2") == true)
    #expect(!sandbox.exists(sandbox.trash))
  }

  @Test func withNoTrashNothingIsDeleted() throws {
    try sandbox.write(sandbox.trash, "a file")
    let ending = try sandbox.finish("card", "--trash")
    #expect(ending.status == 2)
    #expect(ending.bytes.isEmpty)
    #expect(ending.errors.contains("there is no trash"))
    #expect(try sandbox.names(in: "card").count == 7)
  }

  @Test func theKeyForUndoingWorksWhileTheOutcomeShows() throws {
    try sandbox.write("card/c.psd", "layers")
    let terminal = try sandbox.open("card/c.jpg", "card/b.jpg")
    terminal.type("Et")
    try terminal.expect("to the trash?")
    terminal.type("y")
    try terminal.expect("c.psd", "Close", "Press u to undo")
    terminal.type("u")
    try terminal.expect("Undid")
    #expect(sandbox.exists("card/c.jpg"))
  }

  @Test func theSheetAsksFirstAndWarnsOfStars() throws {
    let terminal = try sandbox.open("card")
    terminal.type("Et")
    try terminal.expect("Move a.jpg to the trash?", "3 files", "1 has stars")
    terminal.type("<Enter>nGEt")
    try terminal.expect("Move c.jpg to the trash?")
    terminal.type("y")
    try terminal.expect("Trashed 1 photo")
    #expect(try terminal.finish("a<Enter>").lines == ["card/a.jpg", "card/a.dng", "card/b.jpg"])
    #expect(try sandbox.names(in: sandbox.trash + "/files") == ["c.jpg"])
  }
}
