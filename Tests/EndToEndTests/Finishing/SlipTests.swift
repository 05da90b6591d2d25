import Foundation
import Photos
import TestSupport
import Testing

/// Commands that are easy to type, and that would take more than was meant.
@Suite(.sideBySide) struct SlipTests {
  let sandbox: Sandbox
  init() throws { sandbox = try Sandbox() }

  func makeCopies() throws {
    try sandbox.photos("d/a.jpg", "d/b.jpg", "d/c.jpg")
    try sandbox.shell("cp d/a.jpg d/a2.jpg; cp d/b.jpg d/b2.jpg")
  }

  @Test func aSymbolicLinkGoesToTheTrashWithItsFileHoweverFarApartTheyAre() throws {
    try sandbox.photos("many/a.jpg")
    let photo = try sandbox.read("many/a.jpg")
    for index in 0..<1000 { try sandbox.write("many/m\(index).jpg", photo) }
    try sandbox.shell("ln -s a.jpg many/z.jpg")
    let ending = try sandbox.finish("many", "--trash")
    #expect(ending.status == 0, "\(ending.errors)")
    #expect(try sandbox.names(in: "many").isEmpty)
  }

  @Test(arguments: [["--duplicates", "exact"], ["--duplicates", "similar"], ["--filter", "is:duplicate"]])
  func trashingEveryCopyIsRefused(choosing: [String]) throws {
    try makeCopies()
    let ending = try sandbox.finish(["d", "--mark", "label=red", "--trash"] + choosing)
    #expect(ending.status == 2)
    #expect(ending.errors.contains("is:extra"))
    #expect(try sandbox.names(in: "d").count == 5)
    #expect(try sandbox.list("label:red", "d").lines == [])
  }

  @Test func theScreenSaysHowManySetsWouldLoseEveryCopy() throws {
    try makeCopies()
    let terminal = try sandbox.open("d", "--duplicates", "exact")
    terminal.type("aEt")
    try terminal.expect("2 sets would lose every copy")
    terminal.type("y")
    try terminal.expect("Trashed 4 photos")
    #expect(try sandbox.names(in: "d") == ["c.jpg"])
  }

  @Test(arguments: ["--copy-to", "--export"]) func undoingTrashesWhatWasMade(option: String) throws {
    try sandbox.photos("d/a.jpg")
    try sandbox.finish("d", option, "out")
    let made = try sandbox.read("out/a.jpg")
    #expect(try sandbox.picksel("--undo").status == 0)
    #expect(try sandbox.files(in: sandbox.trash + "/files") == ["a.jpg": made])
  }

  @Test func undoingAnExportKeepsThePictureIfAnotherHasTakenTheOriginalsPath() throws {
    try sandbox.photos("d/a.jpg", "other.jpg")
    try sandbox.finish("d", "--export", "out")
    let made = try sandbox.read("out/a.jpg")
    try sandbox.shell("mv other.jpg d/a.jpg")
    try sandbox.picksel("--undo")
    #expect(try [sandbox.trash, "out"].flatMap { try sandbox.files(in: $0).values }.contains(made))
  }

  @Test func withNoTrashAnUndoneCopyStays() throws {
    try sandbox.photos("d/a.jpg")
    try sandbox.finish("d", "--copy-to", "out")
    try sandbox.write(sandbox.trash, "a file")
    #expect(try sandbox.picksel("--undo").errors.contains("no trash"))
    #expect(try sandbox.names(in: "out") == ["a.jpg"])
  }

  @Test(arguments: [
    ["d", "--filter", "is:rejected", "--trash"], ["d", "--filter", "", "--trash"], ["nowhere", "--copy-to", "x"],
    ["d", "--filter", "rating=5", "--save-album", "best"], ["d", "--filter", "zzz", "--mark", "rating=1"],
    ["d", "--query", "", "--trash"],
  ])
  func undoAfterACommandThatDidNothingReversesNothing(arguments: [String]) throws {
    try sandbox.photos("d/a.jpg")
    try sandbox.finish("d", "--copy-to", "out")
    #expect(try sandbox.finish(arguments).status != 0)
    #expect(try sandbox.picksel("--undo").errors.contains("the last command changed nothing"))
    #expect(sandbox.exists("out/a.jpg"))
    #expect(try sandbox.picksel("--undo").lines.count == 1)
  }

  @Test func undoBringsBackAnAlbumThatWasReplacedOrDeleted() throws {
    try sandbox.photos("d/a.jpg", "d/b.jpg")
    try sandbox.finish("d/a.jpg", "--save-album", "best")
    try sandbox.finish("d/b.jpg", "--save-album", "best")
    try sandbox.picksel("--delete-album", "best")
    try sandbox.shell("mv d/a.jpg d/renamed.jpg")
    for member in ["d/b.jpg", "d/renamed.jpg"] {
      #expect(try sandbox.picksel("--undo").status == 0)
      #expect(try sandbox.list("album:best", "d").lines == [member])
    }
    #expect(try sandbox.picksel("--undo").status == 0)
    #expect(try sandbox.picksel("--albums").lines == [])
  }

  @Test(arguments: [
    (["*.jpg"], ["p.dng", "p.dng.xmp", "p.xmp"]), (["ext:jpg"], ["p.dng", "p.dng.xmp", "p.xmp"]),
    (["ext:dng"], ["p.jpg", "p.jpg.xmp", "p.xmp"]), (["p"], []), (["*.jpg", "--pairs", "both"], []),
  ])
  func aFileTypeChoosesOnlyThatFileOfAPair(filter: [String], left: [String]) throws {
    try sandbox.shot("d/p.jpg", model: "Z 6")
    try sandbox.write("d/p.dng", dng(Bitmaps.corners(8, 8), taken: "2024:06:01 10:00:07", camera: ("NIKON", "Z 6")))
    for name in ["p.xmp", "p.jpg.xmp", "p.dng.xmp"] { try sandbox.write("d/" + name, xmp("xmp:Rating='3'")) }
    #expect(try sandbox.finish(["d", "--trash", "--filter"] + filter).status == 0)
    #expect(try sandbox.names(in: "d") == left)
  }

  @Test(arguments: [("jpg", "dng"), ("dng", "jpg")]) func aMarkGoesOnlyToTheFileThatItsTypeChooses(
    marked: String, other: String
  ) throws {
    try sandbox.card()
    try sandbox.finish("card", "--filter", "a. *." + marked, "--mark", "rating=-1", "--trash")
    #expect(try sandbox.ratings("card/a." + other).values.first != -1)
    #expect(try sandbox.picksel("--undo").lines.count == 1)
    #expect(try sandbox.list("is:rejected", "card", "--pairs", "separate").lines == ["card/a." + marked])
  }

  @Test(arguments: [("jpg", "dng"), ("dng", "jpg")]) func theScreenRemembersWhichFileWasSelected(
    taken: String, other: String
  ) throws {
    try sandbox.card()
    let terminal = try sandbox.open("card")
    terminal.type("/a. ext:\(taken)<Enter>a/\u{15}<Enter>Et")
    try terminal.expect("Move a.\(taken) to the trash?")
    terminal.type("y")
    try terminal.expect("Trashed 1 photo", "0 selected")
    try terminal.wait("what is left of the pair") {
      terminal.screen.statusLine.contains("/3") && !terminal.screen.text.contains("+RAW")
    }
    #expect(try terminal.finish("a<Enter>").lines.sorted() == ["card/a." + other, "card/b.jpg", "card/c.jpg"])
  }

  @Test func aResumedExtraIsNotTakenOnceItIsTheLastCopy() throws {
    try makeCopies()
    let terminal = try sandbox.open("d", "--duplicates", "exact")
    try terminal.expect("1/4")
    try terminal.finish("l <C-c>")
    try sandbox.shell("rm d/a.jpg")
    #expect(try sandbox.list("is:selected", "--resume").lines == [])
  }

  func makeTaggedPhotos() throws {
    try sandbox.photos("d/beach.jpg", "d/cat.jpg", "d/IMG (1).jpg")
    try sandbox.finish("d/cat.jpg", "--mark", "tag+=keep,été", "--mark", "class=dog", "--mark", "rating=-1")
  }

  @Test(arguments: [
    ("!cat,dog", "!cat !dog"), ("!rejected", "!is:rejected"), ("!tag:kep", "!tag:keep"), ("!class:dgo", "!class:dog"),
    ("!tag:(keep)", "!tag:keep"), ("!tag:keeper", "!tag:keep"), ("!tag:ete", "!tag:été"), ("!#keep", "!tag:keep"),
    ("!*.jgp", "!*.jpg"), ("!^beach", "!beach"), ("", "empty"), (" ", "empty"), ("!d/best", "write !in:"),
    ("!/lib/d", "begin with 'd/'"), ("!\"/lib/d\"", "begin with 'd/'"), ("!fuzzy:/lib/d/cat.jpg", "begin with 'd/'"),
    ("!\"d/cat.jpg\"", "begin with 'd/'"), ("!/d/", "!in:/d/"), ("!\"d/\"", "!in:d/"), ("!d*", "!in:d*?"),
    ("!in:./d", "begin with 'd/'"),
    ("!in:/home/me/d/", "begin with 'd/'"),
  ])
  func aFilterThatWouldMatchEverythingByMistakeIsRefused(filter: String, hint: String) throws {
    try makeTaggedPhotos()
    let ending = try sandbox.list(filter, "d")
    #expect(ending.status == 2)
    #expect(ending.lines == [])
    #expect(ending.errors.contains(hint), "\(ending.errors)")
  }

  @Test(arguments: [
    ("!(beach)", 2), ("!f/2.8", 3), ("!?", 3), ("!*zzz*", 3), ("!\"no such\"", 3), ("(1)", 1), ("!tag:holiday", 3),
    ("!tag:\"kep\"", 3),
  ])
  func theirNeighboursMeanWhatTheySay(filter: String, count: Int) throws {
    try makeTaggedPhotos()
    #expect(try sandbox.list(filter, "d").lines.count == count)
  }

  @Test(arguments: ["!ext:raw", "!*.raw"]) func aNegatedExtensionCalledRawIsRefusedWhereThereAreOtherRaws(
    filter: String
  ) throws {
    try sandbox.card()
    let ending = try sandbox.list(filter, "card")
    #expect(ending.lines == [])
    #expect(ending.errors.contains("did you mean !ext:dng?"))
  }

  @Test(arguments: [
    "\"./lib/Best of\"", "~/lib/misc", "./lib/mi*", "./*/misc", "link/misc", "lib/misc/*.jpg", "lib/misc,link/misc",
    "lib/{misc,bets}", "\"lib/Best, really\"",
  ])
  func aNegatedPathThatLeavesOutNothingIsRefused(typed: String) throws {
    try sandbox.photos("lib/Best of/a.jpg", "lib/misc/b.jpg")
    let ending = try sandbox.list("!in:" + typed, "-r", "lib")
    #expect(ending.lines == [])
    #expect(ending.errors.contains("no listed folder matches"))
  }

  @Test(arguments: ["lib/misc", "lib/mi*", "*/MISC/", "lib/misc,absent", "lib/{misc,mi}", "misc !in:/absent/"])
  func aNegatedPathThatIsListedLeavesItsPhotosOut(typed: String) throws {
    try sandbox.photos("lib/Best of/a.jpg", "lib/misc/b.jpg")
    #expect(try sandbox.list("!in:" + typed, "-r", "lib").lines == ["lib/Best of/a.jpg"])
  }

  @Test func aRefusedPathIsAnsweredWithItsListedSpelling() throws {
    try sandbox.photos("lib/Best of/a.jpg", "lib/misc/b.jpg")
    #expect(try sandbox.list("!\"lib/Best of\"", "-r", "lib").errors.contains("did you mean !in:\"lib/Best of\"?"))
    #expect(try sandbox.list("!\"Best of\"", "-r", "lib").errors.hasSuffix("did you mean !in:\"best of\"?\n"))
    #expect(try sandbox.list("!*best*", "-r", "lib").errors.contains("did you mean !in:*best*?"))
    let errors = try sandbox.list("!in:\"/Disk/Best of\"", "-r", "lib").errors
    #expect(errors.contains("'/Disk/Best of'") && errors.contains("begin with 'lib/'"), "\(errors)")
  }

  @Test(arguments: [
    (["-r", "fav", "lib"], ["lib/keep/a.jpg", "lib/misc/b.jpg"]),
    (["-r", "./lib", "lib/keep"], ["./lib/keep/a.jpg", "./lib/misc/b.jpg"]),
    (["fav/", "lib/keep"], ["lib/keep/a.jpg"]), (["fav", "lib"], ["fav/a.jpg"]),
    (["-r", "lib/.old", "./lib"], ["lib/.old/c.jpg", "./lib/keep/a.jpg", "./lib/misc/b.jpg"]),
  ])
  func aFolderThatTwoPathsLeadToIsListedOnce(paths: [String], ids: [String]) throws {
    try sandbox.photos("lib/keep/a.jpg", "lib/misc/b.jpg", "lib/.old/c.jpg")
    try sandbox.shell("ln -s lib/keep fav")
    #expect(try sandbox.finish(paths).lines == ids)
  }

  @Test(arguments: ["fav", "keep"], ["fav", "fav/a.jpg"])
  func aFolderIsLeftOutByAnyOfTheNamesThatWereGiven(name: String, path: String) throws {
    try sandbox.photos("lib/keep/a.jpg", "lib/keep/sub/c.jpg", "lib/misc/b.jpg")
    try sandbox.shell("ln -s lib/keep fav")
    #expect(try sandbox.list("!in:" + name, "-r", path, "lib").lines == ["lib/misc/b.jpg"])
  }

  @Test func aNegatedPatternThatFitsOnlyAFolderNamedByItsDateIsRefused() throws {
    try sandbox.photos("lib/2023-05-01/a.jpg", "lib/misc/b.jpg")
    let refusal = try sandbox.list("!2023*", "-r", "lib")
    #expect(refusal.lines == [] && refusal.errors.contains("did you mean !in:2023*?"), "\(refusal.errors)")
  }

  @Test func aLinksNameIsKnownToAResumedRunAndToTheCheckOfSpelling() throws {
    try sandbox.photos("lib/keep/a.jpg", "lib/misc/b.jpg")
    try sandbox.shell("ln -s lib/keep latest")
    #expect(try sandbox.list("!in:latets", "-r", "latest", "lib").errors.contains("did you mean !in:latest?"))
    let terminal = try sandbox.open("-r", "latest", "lib")
    try terminal.expect("1/2")
    try terminal.finish("Q")
    #expect(try sandbox.list("!in:latest", "--resume", "latest", "lib").lines == ["lib/misc/b.jpg"])
  }

  @Test func aRawIsListedEvenIfItsJPEGCameFirstFromAPipe() throws {
    try sandbox.card()
    try sandbox.shell(
      "echo card/a.jpg | picksel --list - card >listed; grep -qx card/a.dng listed && touch found; true")
    #expect(sandbox.exists("found"))
  }

  @Test(arguments: ["card/a.jpg", "./card/a.dng"]) func namingOneFileBeforeItsFolderPartsNoPair(half: String) throws {
    try sandbox.card()
    #expect(try sandbox.finish(half, "card").lines == sandbox.finish("card").lines)
  }

  @Test func theScreenShowsTheLikelySpelling() throws {
    try makeTaggedPhotos()
    let terminal = try sandbox.open("d")
    terminal.type("/!tag:kep<Enter>")
    try terminal.expect("No photo matches", "!tag:keep?")
  }

  @Test func aSearchIsNotPrintedWholeWithoutItsScores() throws {
    try sandbox.photos("d/a.jpg")
    #expect(try sandbox.finish("d", "--search", "dog").errors.contains("needs --limit"))
    for scores in [["--json"], ["--format", "{score} {path}"], ["--limit", "3"]] {
      #expect(try sandbox.finish(["d", "--search", "dog"] + scores).errors.contains("--get-model"))
    }
  }

  @Test(arguments: ["--copy-to", "--move-to", "--export"]) func aHostIsNeverTakenForAFolder(option: String) throws {
    try sandbox.photos("d/a.jpg")
    #expect(try sandbox.finish("d", option, "nas:/x").status == 2)
    #expect(!sandbox.exists("nas:"))
    #expect(try sandbox.finish("d", option, "./nas:/x").lines == ["./nas:/x/a.jpg"])
  }

  @Test func aFilterIsRefusedPastItsDepth() throws {
    try sandbox.photos("d/a.jpg")
    func nested(_ depth: Int) -> String {
      String(repeating: "(rating=0 ", count: depth) + String(repeating: ")", count: depth)
    }
    #expect(try sandbox.list(nested(40), "d").lines == ["d/a.jpg"])
    #expect(try sandbox.list(nested(41), "d").errors.contains("40"))
    let ending = try sandbox.list(String(repeating: "(", count: 9000) + "a" + String(repeating: ")", count: 9000), "d")
    #expect(ending.status == 2)
    #expect(ending.errors.count < 300)
  }
}
