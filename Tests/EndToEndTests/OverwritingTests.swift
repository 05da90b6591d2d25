import Foundation
import Photos
import TestSupport
import Testing

/// No mark is overwritten unseen, and the journal brings back any that was.
@Suite(.sideBySide) struct OverwritingTests {
  let sandbox: Sandbox
  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("d/a.jpg", "d/b.jpg", "d/c.jpg")
  }

  @Test(arguments: [OtherPrograms.darktableSidecar(), xmp("xmp:Rating='0' xmp:Label=''")])
  func anImportersDefaultIsNobodysDecision(sidecar: String) throws {
    try sandbox.mark("d", "46lx")
    for name in ["a", "b", "c"] { try sandbox.write("d/\(name).jpg.xmp", sidecar) }
    let said = sidecar == OtherPrograms.darktableSidecar() ? 1 : 0
    for _ in 0..<3 { #expect(try sandbox.ratings("d") == ["d/a.jpg": 4, "d/b.jpg": -1, "d/c.jpg": said]) }
    #expect(try sandbox.list("label:red", "d").lines == ["d/a.jpg"])
    for rating in [3, 1] {
      for name in ["a", "c"] { try sandbox.write("d/\(name).jpg.xmp", OtherPrograms.darktableSidecar(rating: rating)) }
      #expect(try sandbox.ratings("d") == ["d/a.jpg": rating, "d/b.jpg": -1, "d/c.jpg": rating])
    }
  }

  @Test func anImportAfterTheSidecarHasGoneLowersNoStarsAndKeepsNoReject() throws {
    try sandbox.mark("d", "56eTitle<Enter>lx", sidecars: "always")
    try sandbox.shell("rm d/*.xmp; sleep 0.02")
    for name in ["a", "b"] { try sandbox.write("d/\(name).jpg.xmp", OtherPrograms.darktableSidecar()) }
    let ending = try sandbox.list("rating=5 label:red title", "d")
    #expect(ending.lines == ["d/a.jpg"])
    #expect(ending.errors.contains("d/a.jpg: left behind the one star of"))
    #expect(try sandbox.ratings("d") == ["d/a.jpg": 5, "d/b.jpg": 1, "d/c.jpg": 0])
    for rating in [2, 1] {
      try sandbox.write("d/a.jpg.xmp", OtherPrograms.darktableSidecar(rating: rating))
      #expect(try sandbox.ratings("d/a.jpg") == ["d/a.jpg": rating])
    }
  }

  @Test func oneStarGivenHereOutlivesTheCatalogInDarktablesSidecar() throws {
    try sandbox.write("d/a.jpg.xmp", OtherPrograms.darktableSidecar())
    try sandbox.mark("d/a.jpg", "1")
    try sandbox.shell("rm -r ~/.local")
    #expect(try sandbox.ratings("d/a.jpg") == ["d/a.jpg": 1])
  }

  @Test func darktablesMisreadingOfARejectIsNobodysDecision() throws {
    try sandbox.write("r.dng", dng(Bitmaps.corners()))
    try sandbox.write("r.xmp", xmp())
    try sandbox.mark("r.dng", "x")
    try sandbox.write("r.dng.xmp", OtherPrograms.darktableSidecar(rating: 2))
    #expect(try sandbox.ratings("r.dng") == ["r.dng": -1])
  }

  @Test func aSidecarCutToNothingErasesNothingAndIsWrittenWhole() throws {
    try sandbox.mark("d/a.jpg", "4eTitle<Enter>", sidecars: "always")
    try sandbox.write("d/a.jpg.xmp", "")
    #expect(try sandbox.list("rating=4 title", "d").lines == ["d/a.jpg"])
    try sandbox.mark("d/a.jpg", "6")
    try sandbox.shell("rm -r ~/.local")
    #expect(try sandbox.list("rating=4 title label:red", "d").lines == ["d/a.jpg"])
  }

  @Test func anotherProgramsRejectGoesWithItsSidecarAndComesBackWithIt() throws {
    try sandbox.write("d/a.jpg.xmp", xmp("xmp:Rating='-1'"))
    for (change, rating) in [(":", -1), ("mv d/a.jpg.xmp aside", 0), ("mv aside d/a.jpg.xmp", -1)] {
      try sandbox.shell(change)
      #expect(try sandbox.ratings("d/a.jpg") == ["d/a.jpg": rating])
    }
  }

  @Test func anOldRejectDoesNotBeatNewerStars() throws {
    try sandbox.mark("d/a.jpg", "x", sidecars: "always")
    try sandbox.shell("cp -a d backup")
    try sandbox.mark("d/a.jpg", "5")
    try sandbox.shell("rm -r d; cp -a backup d")
    try sandbox.write("d/b.xmp", xmp("xmp:Rating='4'"))
    try sandbox.write("d/b.jpg.xmp", xmp("xmp:Rating='-1'"))
    try sandbox.shell("touch -d 2020-01-01 d/b.jpg.xmp")
    #expect(try sandbox.list("is:rejected", "d").errors.ranges(of: "the stars are newer").count == 2)
    #expect(try sandbox.ratings("d") == ["d/a.jpg": 5, "d/b.jpg": 4, "d/c.jpg": 0])
  }

  @Test(arguments: [("-1", "is:rejected"), ("2", "rating<3")])
  func aBackupWithANewTimeSendsNothingToTheTrash(old: String, filter: String) throws {
    try sandbox.write("d/a.jpg.xmp", xmp("xmp:Rating='\(old)'"))
    try sandbox.shell("cp d/a.jpg.xmp backup; picksel --list d/a.jpg --mark rating=5; cp backup d/a.jpg.xmp")
    let ending = try sandbox.finish("d/a.jpg", "--filter", filter, "--trash")
    #expect(ending.errors.contains("came from a backup"))
    #expect(try sandbox.finish("d/a.jpg", "--filter", filter, "--trash").errors.contains("had rating 5"))
    #expect(try sandbox.ratings("d/a.jpg") == ["d/a.jpg": Int(old)])
    try sandbox.shell("picksel --list d/a.jpg --mark rating=\(old)")
    #expect(try sandbox.finish("d/a.jpg", "--filter", filter, "--trash").status == 0)
    #expect(!sandbox.exists("d/a.jpg"))
  }

  @Test(arguments: [
    "picksel --list d/a.jpg --mark rating=2; cp d/a.jpg.xmp two; picksel --list d/a.jpg --mark rating=5; cp two d/a.jpg.xmp",
    "sed s/-1/5/ rejecting > d/a.jpg.xmp",
  ])
  func aRejectThatComesBackAfterOtherChangesSendsNothingToTheTrash(changes: String) throws {
    try sandbox.shell("picksel --list d/a.jpg --sidecars always --mark rating=-1; cp d/a.jpg.xmp rejecting")
    try sandbox.shell(changes + "; picksel --list d --filter rating=0; sleep 0.05; cp rejecting d/a.jpg.xmp")
    #expect(try sandbox.finish("d", "--filter", "is:rejected", "--trash").errors.contains("had rating 5"))
    #expect(sandbox.exists("d/a.jpg"))
  }

  @Test func anOldSidecarThatWasNeverSeenSendsNothingToTheTrash() throws {
    try sandbox.write("old", xmp("xmp:Rating='1'"))
    try sandbox.write("d/a.jpg.xmp", xmp("xmp:Rating='3'"))
    try sandbox.shell("touch -d '7 days ago' old; picksel --list d/a.jpg --mark rating=5; cp -p old d/a.jpg.xmp")
    #expect(try sandbox.finish("d/a.jpg", "--filter", "rating<3", "--trash").errors.contains("had rating 5"))
    #expect(sandbox.exists("d/a.jpg"))
  }

  @Test func anotherProgramsStarsAreKeptFromItsOwnOldReject() throws {
    for rating in [-1, 5, -1] {
      try sandbox.write("d/a.jpg.xmp", xmp("xmp:Rating='\(rating)'"))
      #expect(try sandbox.ratings("d/a.jpg") == ["d/a.jpg": rating])
    }
    #expect(try sandbox.finish("d", "--filter", "is:rejected", "--trash").errors.contains("had rating 5"))
  }

  @Test func oneValueThatGoesBackPutsTheWholeSidecarInDoubt() throws {
    try sandbox.write("old", xmp("xmp:Rating='2'"))
    try sandbox.write("d/a.jpg.xmp", xmp("xmp:Rating='5'"))
    try sandbox.shell("picksel --list d/a.jpg --mark label=red; sleep 0.05; cp old d/a.jpg.xmp")
    #expect(try sandbox.finish("d/a.jpg", "--filter", "rating<3", "--trash").errors.contains("had rating 5"))
  }

  @Test func aLaterTagDoesNotHideAnotherMachinesStars() throws {
    try sandbox.shell(
      "picksel --list d/a.jpg --sidecars always --mark rating=3; sleep 0.1; sed 's/Rating=\"3/Rating=\"5/' d/a.jpg.xmp > laptop"
    )
    try sandbox.shell("sleep 0.1; picksel --list d/a.jpg --mark tag+=x; cp -p laptop d/a.jpg.xmp")
    #expect(try sandbox.finish("d/a.jpg", "--format", "{rating} {tags}").lines == ["5 x"])
  }

  @Test func starsThatTheScreenHasShownOutlastTheirSidecars() throws {
    for (name, stars) in [("a", 5), ("b", 4), ("c", 1)] {
      try sandbox.write("d/\(name).jpg.xmp", xmp("xmp:Rating='\(stars)'"))
    }
    let terminal = try sandbox.open("d", "--rating-style", "number")
    try terminal.expect("5/5", "4/5", "1/5")
    try terminal.finish("q")
    try sandbox.shell(": > d/a.jpg.xmp; mv d/b.jpg d/c.jpg")
    #expect(try sandbox.ratings("d") == ["d/a.jpg": 5, "d/c.jpg": 4])
  }

  @Test func aKeyStoresWhatTheScreenAlreadyShowsAndSaysWhatItReplaced() throws {
    try sandbox.write("d/a.jpg.xmp", xmp("xmp:Rating='4'"))
    let terminal = try sandbox.open("d", "--rating-style", "number")
    try terminal.expect("4/5")
    try sandbox.write("d/a.jpg.xmp", xmp("xmp:Rating='-1'"))
    terminal.type("4")
    try terminal.expect("had just given a.jpg rating -1")
    try terminal.finish("q")
    #expect(try sandbox.ratings("d/a.jpg") == ["d/a.jpg": 4])
  }

  @Test func enterDoesNotPrintFromMarksThatHaveChanged() throws {
    try sandbox.mark("d", "xlx", sidecars: "always")
    let (filtered, plain) = (try sandbox.open("d", "--filter", "is:rejected"), try sandbox.open("d", "--json"))
    filtered.type("a")
    try filtered.expect("2 selected")
    try plain.wait("the rejects") { plain.screen.text.ranges(of: "✕").count == 2 }
    try sandbox.write("d/a.jpg.xmp", xmp("xmp:Rating='5'"))
    let refused = try filtered.finish("<Enter>")
    #expect(refused.status == 2)
    #expect(refused.lines == [])
    #expect(refused.errors.contains("d/a.jpg was changed elsewhere, to rating 5"))
    let printed = try plain.finish(" <Enter>")
    #expect(try printed.objects().map { $0["rating"] as? Int } == [5])
    #expect(printed.errors.contains("changed elsewhere"))
  }

  @Test func enterDoesNotPrintAPathThatAnotherPhotoHasTaken() throws {
    let terminal = try sandbox.open("d")
    try terminal.settle()
    try sandbox.shell("mv d/b.jpg d/a.jpg")
    let ending = try terminal.finish(" <Enter>")
    #expect(ending.lines == [])
    #expect(ending.errors.contains("d/a.jpg is no longer the file that was chosen"))
  }

  @Test func aRatingLaterWrittenIntoTheFileWinsAndOneThatIsStrippedStays() throws {
    try sandbox.shot("a.jpg", xmp: xmp("xmp:Rating='1' xmp:Label='Blue'"))
    try sandbox.mark("a.jpg", "3")
    #expect(try sandbox.ratings("a.jpg") == ["a.jpg": 3])
    try sandbox.shot("a.jpg", xmp: xmp("xmp:Rating='5' xmp:Label='Blue'"))
    #expect(try sandbox.ratings("a.jpg") == ["a.jpg": 5])
    try sandbox.shot("a.jpg")
    #expect(try sandbox.list("rating=5 label:blue", "a.jpg").lines == ["a.jpg"])
    #expect(try sandbox.history("a.jpg") == ["rating 1 3 picksel", "rating 3 5 embedded"])
  }

  @Test func aPairIsRejectedOnlyIfBothAre() throws {
    for stem in ["a", "b", "c", "d"] {
      try sandbox.write("p/\(stem).dng", dng(Bitmaps.texture(seed: Int(stem.utf8.first ?? 0), 64, 48)))
      try sandbox.shot("p/\(stem).jpg", seed: Int(stem.utf8.first ?? 0), xmp: stem == "a" ? xmp("xmp:Rating='5'") : nil)
    }
    for stem in ["a", "b"] { try sandbox.write("p/\(stem).xmp", xmp("xmp:Rating='-1'")) }
    try sandbox.mark("p/c.jpg", "x")
    try sandbox.mark("p/d.dng", "x", sidecars: "always")
    #expect(try sandbox.ratings("p") == ["p/a.jpg": 5, "p/b.jpg": -1, "p/c.jpg": 0, "p/d.jpg": 0])
  }

  @Test func savingOverAnAlbumAsksFirstEvenWhenTypedAhead() throws {
    try sandbox.picksel("--list", "--save-album", "Old", "d/c.jpg")
    for (answer, expected) in [("<Enter>", "d/c.jpg"), ("y", "d/a.jpg")] {
      let terminal = try sandbox.open("d")
      terminal.type(" SOld<Enter>")
      try terminal.expect("Replace it?")
      try terminal.finish(answer + "<C-c>")
      #expect(try sandbox.picksel("--list", "--album", "Old").lines == [expected])
    }
  }

  @Test func theJournalHasEveryChangeAndRestoresAnyMoment() throws {
    try sandbox.write("d/a.jpg.xmp", xmp("xmp:Rating='2'"))
    try sandbox.mark("d/a.jpg", "45u6")
    try sandbox.write("d/a.jpg.xmp", xmp("xmp:Rating='-1'", "<dc:title>a\tb</dc:title>"))
    try sandbox.shell("sleep 0.02; mv d e")
    let lines = try sandbox.history("e/a.jpg")
    #expect(
      lines.filter { !$0.hasPrefix("file") } == [
        "rating 2 4 picksel", "rating 4 5 picksel", "rating 5 4 undo", "label  Red picksel", "rating 4 -1 sidecar",
        "label Red  sidecar", "title  a\\x09b sidecar",
      ])
    #expect(lines.contains("file \(sandbox.path("d/a.jpg")) \(sandbox.path("e/a.jpg")) rename"))
    sandbox.environment["TZ"] = "XST-5:30"
    let times = try sandbox.picksel("--history", "--json", "e").objects().compactMap { $0["time"] as? String }
    try #require(times.count > 5)
    #expect(times[0].hasSuffix("+05:30"))
    for (time, rating) in [(times[2], 5), (String(times[0].dropLast(6)), 2), (times[5], 4), ("1h", 2)] {
      #expect(try sandbox.picksel("--restore", time, "e").status == 0)
      #expect(try sandbox.ratings("e/a.jpg") == ["e/a.jpg": rating])
      #expect(try sandbox.text("e/a.jpg.xmp").contains("xmp:Rating='\(rating)'"))
    }
    #expect(try sandbox.picksel("--restore", "1h", "e").status == 1)
    try sandbox.shell("rm e/a.jpg")
    #expect(try sandbox.history("e/a.jpg").last == "label Red  restore")
  }

  @Test(arguments: ["yesterday", "2024-02-30", "2024-06-01T25:00", "2024-06-01 x", "-2h", "@"])
  func aTimeThatIsNoneIsRefused(time: String) throws {
    #expect(try sandbox.picksel("--restore", time, "d").errors.contains("--restore takes a time such as"))
  }

  @Test(arguments: [("both", ["r.dng.xmp", "r.xmp"]), ("adobe", ["r.xmp"]), ("darktable", ["r.dng.xmp"])])
  func aRawsNewSidecarsHaveTheNamesAskedFor(names: String, expected: [String]) throws {
    try sandbox.write("r.dng", dng(Bitmaps.corners()))
    try sandbox.mark("r.dng", "x")
    #expect(
      try sandbox.run(
        [Sandbox.binary, "--write-sidecars", "r.dng"] + (names == "both" ? [] : ["--sidecar-names", names])
      ).status == 0)
    #expect(try sandbox.shell("grep -l 'Rating=\"-1\"' *.xmp").lines == expected)
  }

  @Test(.enabled(if: installed("flock"))) func abandonedDraftsAreClearedAndNothingElse() throws {
    let kept = [".picksel-2.tmp", ".picksel-notes.tmp"]
    for name in kept + [".picksel-1.tmp"] { try sandbox.write("d/" + name, "x") }
    let writer = try Child(["flock", "d/.picksel-2.tmp", "-c", "touch locked; sleep 60"], in: sandbox)
    try waitUntil("it is locked") { sandbox.exists("locked") && writer.isRunning }
    try sandbox.picksel("--list", "--read-only", "d")
    #expect(sandbox.exists("d/.picksel-1.tmp"))
    try sandbox.picksel("--list", "d")
    #expect(try sandbox.shell("cd d; ls -d .picksel*").lines == kept)
    #expect(writer.isRunning)
  }
}
