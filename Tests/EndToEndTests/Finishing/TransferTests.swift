import Foundation
import Photos
import TestSupport
import Testing

/// Companions, `--copy-to`, `--move-to` and `--undo`, through the real binary.
@Suite(.sideBySide) struct TransferTests {
  let sandbox: Sandbox
  let card: [String: Bytes]
  init() throws {
    sandbox = try Sandbox()
    try sandbox.card()
    card = try sandbox.files(in: "card")
  }

  @Test func companionsArePrintedAfterTheirPhoto() throws {
    let extras = ["c.jpg.xmp", "c.jpg.pp3", "c.jpg.json", "c_01.jpg.xmp", "c.wav", "c.txt"]
    for name in extras + ["c.doc", "cc.xmp"] { try sandbox.write("card/" + name, name.hasSuffix("xmp") ? xmp() : "{}") }
    let lines = try sandbox.finish("card", "--companions").lines.map { String($0.dropFirst(5)) }
    #expect(lines.prefix(7) == ["a.jpg", "a.dng", "a.xmp", "b.jpg", "b.mov", "b.aae", "c.jpg"])
    #expect(lines.dropFirst(7).sorted() == extras.sorted())
  }

  @Test func aSharedCompanionStaysWithThePhotoThatStays() throws {
    try sandbox.write("card/a.wav", "memo")
    #expect(try sandbox.finish("card", "--filter", "a.dng", "--pairs", "raw", "--companions").lines == ["card/a.dng"])
    try sandbox.finish("card", "--filter", "a.dng", "--pairs", "raw", "--move-to", "out")
    #expect(try sandbox.names(in: "out") == ["a.dng", "a.wav", "a.xmp"])
    #expect(["a.jpg", "a.wav", "a.xmp"].allSatisfy { sandbox.exists("card/" + $0) })
    #expect(!sandbox.exists("card/a.dng"))
  }

  @Test func aVideoThatOnlySharesTheNameStays() throws {
    try sandbox.write("card/b.mov", Clips.movie(seconds: 60, keys: ["content.identifier": "other"]))
    try sandbox.finish("card/b.jpg", "--move-to", "out")
    #expect(try sandbox.names(in: "out") == ["b.aae", "b.jpg"])
  }

  @Test(arguments: ["--copy-to", "--move-to"]) func everythingArrivesAndUndoingTakesItBack(option: String) throws {
    try sandbox.shell("touch -d 2020-01-02 card/*; chmod 640 card/c.jpg")
    try sandbox.finish("card/c.jpg", "--mark", "rating=5", "--mark", "tag+=sea", "--save-album", "Best")
    let ending = try sandbox.finish("card", option, "out/new")
    #expect(
      ending
        == Ending(status: 0, bytes: Bytes("out/new/a.jpg\nout/new/a.dng\nout/new/b.jpg\nout/new/c.jpg\n"), errors: ""))
    #expect(try sandbox.files(in: "out/new").filter { $0.key != "c.jpg.xmp" } == card)
    #expect(try sandbox.files(in: "card") == (option == "--copy-to" ? card : [:]))
    #expect(try sandbox.shell("stat -c '%a %y' out/new/c.jpg").output.hasPrefix("640 2020-01-02"))
    let expected = ["out/new/a.jpg": 3, "out/new/b.jpg": 0, "out/new/c.jpg": 5]
    #expect(try sandbox.ratings("out/new") == expected)
    #expect(
      try sandbox.list("album:Best", "-r", ".").lines == [option == "--copy-to" ? "./card/c.jpg" : "./out/new/c.jpg"])
    let elsewhere = try sandbox.shell(
      "XDG_DATA_HOME=/nowhere picksel --list --read-only --filter 'rating=5 tag:sea' out/new")
    #expect(elsewhere.lines == ["out/new/c.jpg"])
    #expect(try sandbox.picksel("--undo").status == 0)
    #expect(try sandbox.files(in: "card") == card)
    #expect(!sandbox.exists("out"))
    #expect(try sandbox.ratings("card") == ["card/a.jpg": 3, "card/b.jpg": 0, "card/c.jpg": 5])
    #expect(try sandbox.picksel("--undo").errors.contains("removed the album Best"))
    #expect(try sandbox.picksel("--undo").status == 1)
  }

  @Test(.enabled(if: OtherDisk.isAvailable)) func marksAndAlbumsCrossToAnotherDiskWithoutSidecars() throws {
    let disk = try OtherDisk()
    try sandbox.finish("card/c.jpg", "--mark", "rating=rejected", "--save-album", "Odd")
    try sandbox.finish("card", "--move-to", disk.folder, "--sidecars", "never")
    #expect(try sandbox.files(in: disk.folder) == card)
    #expect(try sandbox.files(in: "card").isEmpty)
    #expect(try sandbox.list("is:rejected album:Odd", disk.folder).lines == [disk.folder + "/c.jpg"])
    try sandbox.finish(disk.folder + "/b.jpg", "--mark", "rating=2")
    try sandbox.picksel("--undo")
    #expect(try sandbox.files(in: "card") == card)
    #expect(try sandbox.files(in: disk.folder).isEmpty)
    #expect(try sandbox.ratings("card") == ["card/a.jpg": 3, "card/b.jpg": 2, "card/c.jpg": -1])
  }

  @Test(arguments: ["--copy-to", "--move-to"]) func nothingIsOverwrittenAndAnItemIsRenamedTogether(option: String)
    throws
  {
    try sandbox.write("out/a.dng", "another")
    try sandbox.write("out/b.aae", "another")
    try sandbox.write("out/c.jpg", card["c.jpg"] ?? [])
    let before = try sandbox.files(in: "out")
    let ending = try sandbox.finish("card", option, "out")
    #expect(ending.lines == ["out/a-2.jpg", "out/a-2.dng", "out/b-2.jpg", "out/c.jpg"])
    #expect(ending.errors.contains("1 was there already; 2 took a new name"))
    let renamed = card.filter { $0.key != "c.jpg" }.map { ($0.key.replacing(".", with: "-2."), $0.value) }
    #expect(try sandbox.files(in: "out") == before.merging(renamed) { $1 })
    try sandbox.picksel("--undo")
    #expect(try sandbox.files(in: "out") == before)
    #expect(try sandbox.files(in: "card") == card)
  }

  @Test func copyingAgainAddsNothing() throws {
    try sandbox.write("out/c.jpg", "another")
    try sandbox.finish("card", "--mark", "rating=1")
    let first = try sandbox.finish("card", "--copy-to", "out")
    let files = try sandbox.files(in: "out")
    #expect(try sandbox.finish("card", "--copy-to", "out").lines == first.lines)
    #expect(try sandbox.files(in: "out") == files)
  }

  @Test func copyingAgainBringsAnUntouchedCopysMarksUpToDate() throws {
    func copy(marking marks: String...) throws -> [String] {
      try sandbox.run([Sandbox.binary, "--list", "card/c.jpg", "--copy-to", "out"] + marks.flatMap { ["--mark", $0] })
        .lines
    }
    #expect(try copy() == ["out/c.jpg"])
    #expect(try copy(marking: "rating=4", "tag+=old", "title=Sea") == ["out/c.jpg"])
    #expect(try copy(marking: "rating=5") == ["out/c.jpg"])
    #expect(try copy(marking: "tag-=old", "tag+=new", "title=") == ["out/c.jpg"])
    for catalog in ["", "XDG_DATA_HOME=/nowhere"] {
      let facts = try sandbox.shell("\(catalog) picksel --list --read-only --json out").objects()[0]
      #expect(facts["rating"] as? Int == 5)
      #expect(facts["tags"] as? [String] == ["new"])
      #expect(facts["title"] == nil)
    }
    try sandbox.finish("out", "--mark", "rating=2")
    #expect(try copy(marking: "rating=3") == ["out/c-2.jpg"])
    #expect(try sandbox.ratings("out") == ["out/c.jpg": 2, "out/c-2.jpg": 3])
  }

  @Test func anUnmarkedTwinAtTheSourcesPathClearsNothing() throws {
    try sandbox.finish("card/c.jpg", "--mark", "rating=4", "--copy-to", "out")
    try sandbox.shell("mv card old; mkdir card; cp old/c.jpg card")
    #expect(try sandbox.finish("card", "--move-to", "out").lines == ["out/c.jpg"])
    #expect(try sandbox.ratings("out") == ["out/c.jpg": 4])
  }

  @Test func aLivePhotosVideoStaysWithItsEdit() throws {
    try sandbox.write("card/b edited.jpg", Clips.still(id: "BBBB-1"))
    #expect(try sandbox.finish("card/b.jpg", "--companions").lines == ["card/b.jpg", "card/b.aae"])
    try sandbox.finish("card/b.jpg", "--move-to", "out")
    #expect(sandbox.exists("card/b.mov"))
    #expect(sandbox.exists("out/b.mov"))
  }

  @Test func aDryRunSupposesTheMarks() throws {
    try sandbox.finish("card", "--copy-to", "out")
    for options in [["--name", "{title}/{rating}-{name}"], []] {
      let command = [Sandbox.binary, "--list", "card", "--mark", "title=New", "--mark", "rating=\(options.count)"]
      let dry = try sandbox.run(command + options + ["--copy-to", "out", "--dry-run"])
      #expect(dry.errors.contains("would copy 3 photos"))
      #expect(try dry.lines == sandbox.run(command + options + ["--copy-to", "out"]).lines)
    }
  }

  @Test func aPhotoDoesNotTakeAStrangersSidecarNorMergeWithItsRejectedTwin() throws {
    try sandbox.write("out/c.jpg.xmp", xmp("xmp:Rating='-1'"))
    try sandbox.shell("mkdir twin; cp card/c.jpg twin")
    try sandbox.finish("twin", "--mark", "rating=-1")
    #expect(try sandbox.finish("card/c.jpg", "twin", "--move-to", "out").lines == ["out/c-2.jpg", "out/c-3.jpg"])
    #expect(try sandbox.ratings("out") == ["out/c-2.jpg": 0, "out/c-3.jpg": -1])
  }

  @Test func movingOntoItselfOrItsLinkKeepsTheOnlyCopy() throws {
    try sandbox.shell("ln -s card alias; mkdir links; ln -s ../card/c.jpg links")
    #expect(try sandbox.finish("card", "--move-to", "alias").status == 0)
    #expect(try sandbox.finish("links/c.jpg", "--move-to", "card").errors.contains("symbolic link"))
    #expect(try sandbox.files(in: "card") == card)
    #expect(try sandbox.finish("card/c.jpg", "--move-to", "links").lines == ["links/c-2.jpg"])
    #expect(try sandbox.read("links/c-2.jpg") == card["c.jpg"])
  }

  @Test func aLayoutUsesFactsAndCannotLeaveTheFolder() throws {
    try sandbox.photos("card/d.jpg")
    try sandbox.finish("card/c.jpg", "--mark", "title=../../up")
    let ending = try sandbox.finish(
      "card", "--copy-to", "out", "--name", "{taken:%Y/%m}/{title}/{name}", "--limit", "9")
    #expect(
      ending.lines == [
        "out/2024/06/none/a.jpg", "out/2024/06/none/a.dng", "out/2024/06/none/b.jpg", "out/2024/06/_._.._up/c.jpg",
        "out/undated/none/d.jpg",
      ])
    #expect(sandbox.exists("out/2024/06/none/b.mov"))
    try sandbox.shell("mkdir linked elsewhere; ln -s ../elsewhere linked/2024")
    #expect(try sandbox.finish("card/c.jpg", "--copy-to", "linked", "--name", "{taken:%Y}/{name}").status == 2)
    #expect(try sandbox.files(in: "elsewhere").isEmpty)
  }

  @Test(arguments: ["../{name}", "/{name}", "a/../../{name}", "{taken:../%Y}", "{nope}", "{name", "{taken:%Q}", ""])
  func aBadLayoutIsRefused(layout: String) throws {
    let ending = try sandbox.finish("card", "--move-to", "out", "--name", layout)
    #expect(ending.status == 2)
    #expect(ending.errors.contains("--name"))
    #expect(!sandbox.exists("out"))
  }

  @Test(arguments: [["--copy-to", "out"], ["--move-to", "out"], ["--export", "out"], ["--trash"]])
  func aDryRunPrintsTheSameAndChangesNothing(option: [String]) throws {
    try sandbox.shot("more/c.jpg", seed: 9)
    let command = [Sandbox.binary, "--list", "--companions", "card", "more"] + option
    let before = try sandbox.files(in: ".")
    let dry = try sandbox.run(command + ["--dry-run"])
    #expect(try sandbox.files(in: ".") == before)
    #expect(!sandbox.exists("out"))
    #expect(!sandbox.exists(sandbox.trash))
    #expect(dry.lines.count >= 4)
    #expect(try dry.lines == sandbox.run(command).lines)
  }

  @Test(arguments: [
    "--trash", "--move-to out", "--copy-to out", "--export out", "--undo", "--skip-undo", "--mark rating=1",
    "--companions",
    "--dry-run", "--name {name}", "--keep-location",
  ])
  func theConfigFileCannotAskForThem(line: String) throws {
    try sandbox.write(sandbox.home + "/.config/picksel/config", line + "\n")
    let ending = try sandbox.finish("card")
    #expect(ending.status == 2, "\(ending.errors)")
    #expect(ending.errors.contains("config"), "\(ending.errors)")
    #expect(!ending.errors.contains("unknown"), "\(ending.errors)")
    #expect(try sandbox.files(in: "card") == card)
  }

  @Test func undoingKeepsACopyWhoseOriginalHasGoneAndAFileThatHasTakenAPlace() throws {
    try sandbox.finish("card/c.jpg", "--copy-to", "out")
    try sandbox.shell("rm card/c.jpg")
    #expect(try sandbox.picksel("--undo").status == 2)
    #expect(try sandbox.read("out/c.jpg") == card["c.jpg"])
    try sandbox.finish("card/b.jpg", "--move-to", "out")
    try sandbox.write("card/b.jpg", "newer")
    #expect(try sandbox.picksel("--undo").errors.contains("another file has taken the place"))
    #expect(try sandbox.text("card/b.jpg") == "newer")
    #expect(try sandbox.names(in: "out") == ["b.aae", "b.jpg", "b.mov", "c.jpg"])
  }

  @Test(.enabled(if: installed("clang") && OtherDisk.isAvailable)) func aCopyThatReadsBackWrongKeepsItsSource() throws {
    let disk = try OtherDisk()
    try sandbox.interpose(on: disk.folder, ["TROUBLE_CORRUPT": "1"])
    let ending = try sandbox.finish("card", "--move-to", disk.folder)
    #expect(ending.status == 2)
    #expect(ending.bytes.isEmpty)
    #expect(ending.errors.contains("does not read back"))
    #expect(try sandbox.files(in: "card") == card)
    #expect(try sandbox.files(in: disk.folder).isEmpty)
  }

  @Test(.enabled(if: installed("clang")), arguments: ["links", "no links"]) func aShareWithOnlyPlainRenamesWillDo(
    kind: String
  ) throws {
    try sandbox.interpose(on: sandbox.folder, ["TROUBLE_PLAIN_RENAME": kind])
    try sandbox.finish("card", "--copy-to", "one")
    try sandbox.finish("card", "--move-to", "two")
    #expect(try ["one", "two", "card"].map(sandbox.files(in:)) == [card, card, [:]])
  }

  @Test func theSheetConfirmsAMoveAndUndoBringsTheTilesBack() throws {
    let terminal = try sandbox.open("card")
    terminal.type("5 l Emout<Enter>")
    try terminal.expect("Move 2 photos to out?", "6 files, ")
    #expect(!sandbox.exists("out"))
    terminal.type("y")
    try terminal.expect("Moved 2 photos", "1/1")
    #expect(try sandbox.names(in: "card") == ["c.jpg"])
    #expect(try sandbox.ratings("out")["out/a.jpg"] == 5)
    terminal.type("u")
    try terminal.expect("Undid the moving", "/3", "2 selected")
    #expect(try terminal.finish("<Enter>").lines == ["card/a.jpg", "card/a.dng", "card/b.jpg"])
    #expect(try sandbox.names(in: "card") == card.keys.sorted())
    #expect(try sandbox.ratings("card")["card/a.jpg"] == 5)
  }

  @Test func enterMovesWhatWasPicked() throws {
    #expect(try sandbox.open("card", "--move-to", "out").finish("G <Enter>").lines == ["out/c.jpg"])
    #expect(try sandbox.open("card", "--move-to", "out").finish(" Q").status == 0)
    #expect(try sandbox.names(in: "out") == ["c.jpg"])
  }
}
