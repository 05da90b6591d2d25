import Foundation
import Photos
import TestSupport
import Testing

/// Which operation `--undo` reverses, and what goes back with it.
@Suite(.sideBySide) struct UndoTests {
  let sandbox: Sandbox
  let card: [String: Bytes]
  init() throws {
    sandbox = try Sandbox()
    try sandbox.card()
    card = try sandbox.files(in: "card")
    try sandbox.finish("card", "--copy-to", "backup")
  }

  @Test(.enabled(if: installed("clang")), arguments: [false, true])
  func afterAKillItReversesNothingEarlier(wasUndoing: Bool) throws {
    let move = [Sandbox.binary, "--list", "card", "--move-to", "out"]
    if wasUndoing { _ = try sandbox.run(move) }
    let plain = sandbox.environment
    try sandbox.interpose(on: sandbox.folder, ["TROUBLE_FAIL_AT": "4", "TROUBLE_SIGNAL": "\(SIGKILL)"])
    #expect(try sandbox.run(wasUndoing ? [Sandbox.binary, "--undo"] : move).status == 137)
    sandbox.environment = plain
    let dry = try sandbox.picksel("--undo", "--dry-run")
    let real = try sandbox.picksel("--undo")
    #expect(real.status == 0)
    #expect(real.lines == dry.lines)
    #expect(real.errors.contains("moving of 3 photos to /"))
    #expect(try ["card", "backup", "out"].map(sandbox.files(in:)) == [card, card, [:]])
  }

  @Test(arguments: [["--copy-to", "backup"], ["--move-to", "card/c.jpg"]])
  func anOperationThatChangedNothingTakesATurn(option: [String]) throws {
    _ = try sandbox.run([Sandbox.binary, "--list", "card"] + option)
    let ending = try sandbox.picksel("--undo")
    #expect(ending.status == 1)
    #expect(ending.errors.contains("changed no file"))
    #expect(try sandbox.files(in: "backup") == card)
    #expect(try sandbox.picksel("--undo").status == 0)
    #expect(!sandbox.exists("backup"))
  }

  @Test func oneThatCannotBeUndoneCanBeSkipped() throws {
    try sandbox.photos("new/d.jpg")
    try sandbox.finish("new", "--move-to", "out")
    try sandbox.write("new/d.jpg", "the next card")
    #expect(try sandbox.picksel("--undo").errors.contains("--skip-undo"))
    #expect(try sandbox.picksel("--skip-undo").status == 0)
    #expect(try sandbox.files(in: "backup") == card)
    #expect(try sandbox.picksel("--undo").status == 0)
    #expect(!sandbox.exists("backup"))
    #expect(sandbox.exists("out/d.jpg"))
  }

  @Test func aNameTooLongForItsSidecarBlocksNothing() throws {
    try sandbox.photos("long/" + String(repeating: "L", count: 250) + ".jpg")
    #expect(try sandbox.finish("long", "--mark", "rating=2", "--copy-to", "out").errors.contains("too long"))
    #expect(try sandbox.picksel("--undo").status == 1)
    #expect(try sandbox.picksel("--undo").status == 0)
    #expect(!sandbox.exists("backup"))
  }

  @Test func anEditMadeSinceGoesBackWithAMoveAndKeepsACopy() throws {
    try sandbox.finish("card/c.jpg", "--move-to", "out", "--name", "new")
    for name in ["out/new.jpg.pp3", "backup/b.jpg.pp3"] { try sandbox.write(name, "edit") }
    #expect(try sandbox.picksel("--undo").status == 0)
    #expect(try sandbox.text("card/c.jpg.pp3") == "edit")
    #expect(try sandbox.picksel("--undo").errors.contains("b.jpg has been marked or edited since"))
    #expect(try sandbox.names(in: "backup") == ["b.aae", "b.jpg", "b.jpg.pp3", "b.mov"])
  }

  @Test func itCountsAsTheOperationDid() throws {
    try sandbox.photos("card/c.png")
    try sandbox.finish("card", "--move-to", "out")
    #expect(try sandbox.picksel("--undo").errors.contains("undid the moving of 4 photos"))
  }

  @Test(.enabled(if: OtherDisk.isAvailable)) func twoCatalogsCanShareOneTrash() throws {
    let disk = try OtherDisk()
    for index in 0..<150 { try sandbox.shot("many/\(disk.folder.suffix(8))-\(index).jpg", seed: index) }
    try sandbox.shell(
      "for run in 1 2 3; do XDG_DATA_HOME=$PWD/data$run picksel --list many --copy-to \(disk.folder)/$run; done; "
        + "for run in 1 2 3; do XDG_DATA_HOME=$PWD/data$run picksel --undo & done; wait")
    #expect(try sandbox.files(in: disk.folder).keys.sorted() == [])
  }

  @Test func aCopyThatStaysForItsSidecarIsNamedToo() throws {
    try sandbox.photos("own/p.jpg")
    try sandbox.write("own/p.jpg.pp3", "one")
    try sandbox.finish("own", "--copy-to", "kept")
    try sandbox.write("kept/p.jpg.pp3", "another")
    #expect(try sandbox.picksel("--undo").errors.contains("so does \(sandbox.path("kept/p.jpg"))"))
  }
}
