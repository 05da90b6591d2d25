import Foundation
import Photos
import TestSupport
import Testing

/// Every mark but a reject follows the picture.
@Suite(.sideBySide) struct ChangeOfDiskTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    for (index, name) in ["a", "b", "c"].enumerated() { try sandbox.shot("old/2024/\(name).jpg", seed: index) }
  }

  static let marking = """
    picksel --list -r old --filter a.jpg --mark rating=5 --mark note=Wedding --save-album best
    picksel --list -r old --filter b.jpg --mark rating=1 --mark tag+=beach
    picksel --list -r old --filter c.jpg --mark rating=rejected; sleep 0.05
    """

  @Test(arguments: [
    "\(marking); cp -r old new", "cp -a old new; sleep 0.05; \(marking)",
    "\(marking); cp -a old new; picksel --list --json -r old new",
    "cp -r old new; \(marking); picksel --list --json -r new",
  ])
  func marksSurviveWhenTheOldDiskGoes(history: String) throws {
    try sandbox.shell(history + "; rm -r old")
    #expect(try sandbox.ratings("-r", "new") == ["new/2024/a.jpg": 5, "new/2024/b.jpg": 1, "new/2024/c.jpg": 0])
    #expect(try sandbox.list("tag:beach", "-r", "new").lines == ["new/2024/b.jpg"])
    #expect(try sandbox.list("album:best", "-r", "new").lines == ["new/2024/a.jpg"])
    try sandbox.finish("-r", "new", "--filter", "rating<3", "--trash")
    #expect(sandbox.exists("new/2024/a.jpg"))
    #expect(!sandbox.exists("new/2024/c.jpg"))
  }

  @Test(
    arguments: ["rating<3", "!tag:beach", "!album:best"],
    [
      "cp -r old new", "cp -r old new; picksel --list new/2024 --mark tag+=italy", "cp -r old new; mv old former",
      "cp -r old new; picksel --list new/2024 --mark rating=2; picksel --list old/2024/a.jpg --mark rating=4",
      "picksel --list old/2024/a.jpg --mark rating=2; picksel --list old/2024 --copy-to new/2024; sleep 0.05;"
        + " picksel --list old/2024/a.jpg --mark rating=5",
    ])
  func theTrashTakesNoKeeperFromABackupWhileItsOriginalIsThere(filter: String, copying: String) throws {
    try sandbox.shell(Self.marking + "; picksel --list old/2024/a.jpg --mark tag+=beach; " + copying)
    try sandbox.finish("-r", "new", "--filter", filter, "--trash")
    #expect(sandbox.exists("new/2024/a.jpg"))
    #expect(!sandbox.exists("new/2024/c.jpg"))
  }

  @Test(arguments: [0, 5]) func aBackupsRejectIsNotActedOnOnceTheOriginalHasBeenRescued(stars: Int) throws {
    try sandbox.shell(
      "picksel --list -r old --sidecars always --mark rating=rejected; cp -a old new; sleep 0.05;"
        + " picksel --list old/2024/a.jpg --mark rating=\(stars)")
    let ending = try sandbox.finish("-r", "new", "--filter", "is:rejected", "--trash")
    #expect(
      ending.errors.contains(
        "new/2024/a.jpg stays, because it is a backup of a photo that has \(stars == 0 ? "been rescued" : "rating 5")"))
    #expect(try sandbox.picksel("--list", "-r", "new").lines == ["new/2024/a.jpg"])
  }

  @Test(arguments: [
    "cp old/2024/a.jpg old/a.jpg; picksel --list old/a.jpg --filter is:unrated --trash",
    "cp -r old new; picksel --list new/2024/a.jpg --mark rating=0; picksel --list -r new --filter 'a.jpg rating<3' --trash",
    "cp -r old new; picksel --list -r old new --filter is:extra --trash",
    "cp -a old new; touch -d 2020-01-01 new/2024/*; picksel --list -r old new --filter is:extra --trash",
    "cp -r old new; picksel --list new/2024/a.jpg --mark rating=rejected; picksel --list -r new --filter '!album:best' --trash",
  ])
  func aDuplicateOfAKeeperCanStillBeTrashed(script: String) throws {
    try sandbox.shell(Self.marking + "; " + script)
    #expect(["old/a.jpg", "old/2024/a.jpg", "new/2024/a.jpg"].filter(sandbox.exists) == ["old/2024/a.jpg"])
  }

  @Test(arguments: ["true", "rm -r old", "picksel --list -r new --mark rating=5; rm -r old"])
  func aBackupsDeleteTagIsNotActedOnOnceTheOriginalHasLostIt(then: String)
    throws
  {
    try sandbox.shell(
      "picksel --list -r old --mark tag+=delete; picksel --list old/2024 --copy-to new/2024; sleep 0.05;"
        + " picksel --list old/2024/a.jpg --mark tag-=delete; " + then)
    try sandbox.finish("-r", "new", "--filter", "tag:delete", "--trash")
    #expect(try sandbox.picksel("--list", "-r", "new").lines == ["new/2024/a.jpg"])
    try sandbox.finish("-r", "new", "--mark", "tag+=delete")
    try sandbox.finish("-r", "new", "--filter", "tag:delete", "--trash")
    #expect(!sandbox.exists("new/2024/a.jpg"))
  }

  @Test func anOriginalIsNotKeptForTheMarksOfItsOwnBackup() throws {
    try sandbox.shell(
      Self.marking + "; picksel --list old/2024 --copy-to new/2024; picksel --list old/2024/b.jpg --mark tag-=beach")
    try sandbox.finish("-r", "old", "--filter", "b.jpg !tag:beach", "--trash")
    #expect(!sandbox.exists("old/2024/b.jpg"))
  }

  @Test func sixHundredPhotosOfOneMarkKeepTheirStars() throws {
    for index in 0..<600 { try sandbox.shot("many/\(index).jpg", seed: index) }
    try sandbox.shell(
      "picksel --list many --mark rating=4; mkdir away; for f in many/*; do cat $f > away/x${f#*/}; done; rm -r many")
    #expect(try sandbox.list("rating=4", "away").lines.count == 600)
  }

  @Test(
    arguments: [("rating=1", "rating=1"), ("tag+=delete", "tag:delete"), ("label=red", "label:red")],
    ["rm old/spare.jpg", "picksel --list old/spare.jpg --trash"])
  func theFilterThatFoundASpareDoesNotFindTheSurvivor(way: (mark: String, filter: String), removal: String) throws {
    try sandbox.shell(
      "cp old/2024/a.jpg old/spare.jpg; sleep 0.05; picksel --list old/spare.jpg --mark \(way.mark) --mark note=Keep; \(removal)"
    )
    #expect(try sandbox.list(way.filter, "-r", "old").lines == [])
    #expect(try sandbox.facts("old/2024/a.jpg")["note"] as? String == "Keep")
  }

  @Test(arguments: ["rm old/spare.jpg", "picksel --list old/spare.jpg --trash"], [false, true])
  func aSparesMarksOverwriteNothingOfTheSurvivors(removal: String, hasBeenShown: Bool) throws {
    try sandbox.shell("cp old/2024/a.jpg old/spare.jpg")
    try sandbox.write("old/2024/a.jpg.xmp", xmp("xmp:Rating='5' xmp:Label='Green'"))
    if hasBeenShown { try sandbox.mark("old/2024/a.jpg", "") }
    try sandbox.shell(
      "sleep 0.05; picksel --list old/spare.jpg --mark rating=2 --mark label=red --mark note=Kept; " + removal)
    #expect(try sandbox.finish("old/2024/a.jpg", "--format", "{rating} {label} {note}").lines == ["5 Green Kept"])
  }

  @Test(arguments: ["label:red", "tag:blurred", "album:bad"]) func anInheritedMarkSendsNothingToTheTrash(filter: String)
    throws
  {
    try sandbox.shell(
      "picksel --list -r old --mark label=red --mark tag+=blurred --save-album bad; sleep 0.05; cp -r old new; rm -r old"
    )
    let ending = try sandbox.finish("-r", "new", "--filter", filter, "--trash")
    #expect(ending.errors.contains("inherited"))
    #expect(try sandbox.names(in: "new").count == 3)
    try sandbox.shell("picksel --list new/2024/a.jpg --mark label=red --mark tag+=blurred --save-album bad")
    if filter == "album:bad" {
      // Saving an album may only repeat what it has inherited, so that takes a reject.
      #expect(try sandbox.finish("-r", "new", "--filter", filter, "--trash").lines == [])
      try sandbox.shell("picksel --list new/2024/a.jpg --mark rating=-1")
    }
    #expect(try sandbox.finish("-r", "new", "--filter", filter, "--trash").lines == ["new/2024/a.jpg"])
  }

  @Test(arguments: [
    "cp -a old spare; sleep 0.05; picksel --list -r spare --mark tag+=delete --mark rating=1; rm -r spare",
    "cp old/2024/a.jpg old/x.jpg; picksel --list old/x.jpg --mark tag+=delete; rm old/x.jpg; cp -a old new; rm -r old",
    "cp -a old spare; picksel --list -r spare --mark tag+=delete; picksel --list -r old --mark rating=5; picksel --list -r . --carry-marks --filter is:extra --trash",
  ])
  func aMarkForRemovalOutlivesNoSpare(history: String) throws {
    try sandbox.shell(history)
    #expect(try sandbox.finish("-r", ".").lines.count == 3)
    #expect(try sandbox.list("tag:delete OR rating=1", "-r", ".").lines == [])
  }

  @Test func marksThatGiveWayToTheCopysOwnAreNamed() throws {
    try sandbox.shell(
      "cp -a old new; picksel --list -r old --mark rating=5; picksel --list -r new --mark rating=2; rm -r old")
    #expect(try sandbox.list("rating=2", "new/2024/a.jpg").errors.contains("left behind rating 5"))
    try sandbox.shell("sleep 0.05; cp -a new third; rm -r new")
    try sandbox.finish("third/2024/a.jpg", "--filter", "rating<3", "--trash")
    #expect(sandbox.exists("third/2024/a.jpg"))
  }

  @Test func aRemovedTagStaysAwayWhenTheLibraryReturnsToItsFirstPath() throws {
    try sandbox.shell(
      """
      picksel --list -r old --mark tag+=family; sleep 0.05; cp -a old new; rm -r old
      picksel --list -r new --mark tag-=family; sleep 0.05; cp -a new old; rm -r new
      """)
    #expect(try sandbox.list("tag:family", "-r", "old").lines == [])
  }

  @Test func aSidecarThatIsOlderThanThePhotoGivesOnlyItsStars() throws {
    let date = "xmlns:exif='http://ns.adobe.com/exif/1.0/' exif:DateTimeOriginal='2019-03-03T10:00:00'"
    for (name, rating) in [("a", -1), ("b", 4), ("c", -1)] {
      try sandbox.write("old/2024/\(name).jpg.xmp", xmp("\(date) xmp:Rating='\(rating)'"))
    }
    try sandbox.shell("touch -d 2019-03-04 old/2024/[ab].jpg.xmp")
    for _ in 0..<2 {
      let lines = try sandbox.finish("old/2024", "--format", "{rating} {taken}").lines
      #expect(lines == ["0 2024-06-01T10:00:07", "4 2024-06-01T10:00:07", "-1 2019-03-03T10:00:00"])
    }
  }

  @Test func aPhotoThatIsRenamedAndRetouchedKeepsTheStarsInItsSidecar() throws {
    try sandbox.shell(
      "picksel --list old/2024/a.jpg --mark rating=5 --sidecars always; cd old/2024; rm a.jpg; sleep 0.05; mv a.jpg.xmp x.jpg.xmp"
    )
    try sandbox.shot("old/2024/x.jpg", seed: 9)
    #expect(try sandbox.ratings("old/2024/x.jpg") == ["old/2024/x.jpg": 5])
  }

  @Test func darktablesOneStarShowsButOverwritesNoMark() throws {
    try sandbox.shell("picksel --list old/2024/b.jpg --mark rating=4")
    for name in ["a", "b"] { try sandbox.write("old/2024/\(name).jpg.xmp", OtherPrograms.darktableSidecar()) }
    #expect(try sandbox.finish("old/2024", "--format", "{rating}").lines == ["1", "4", "0"])
  }

  @Test func anEditThatKeepsTheStampIsSeenOnAShare() throws {
    try sandbox.interpose(on: sandbox.folder, ["TROUBLE_LIKE_SAMBA": "1"])
    for rating in [2, 5] {
      try sandbox.shot("nas/a.jpg", xmp: xmp("xmp:Rating='\(rating)'"))
      try sandbox.shell("touch -d 2024-07-01 nas/a.jpg")
      #expect(try sandbox.ratings("nas") == ["nas/a.jpg": rating])
    }
  }

  @Test(arguments: ["a.xmp", "a.dng.xmp"], [["--trash"], ["--move-to", "raw"]])
  func aJPEGKeepsTheMarksOfItsRawsSidecar(sidecar: String, removal: [String]) throws {
    try sandbox.card()
    try sandbox.shell("rm card/a.xmp")
    try sandbox.write("card/" + sidecar, xmp("xmp:Rating='1' xmp:Label='Red'"))
    try sandbox.shell("picksel --list card/a.dng --mark tag+=bride")
    try sandbox.finish(["card", "--filter", "ext:dng"] + removal)
    #expect(try sandbox.list("rating=1 label:red tag:bride", "card").lines == ["card/a.jpg"])
  }

  @Test(arguments: [("dng", "jpg"), ("jpg", "dng")], [["--trash"], ["--move-to", "away"]])
  func aFileThatIsNamedAloneLeavesItsMarksToItsPair(way: (gone: String, left: String), removal: [String]) throws {
    try sandbox.card()
    try sandbox.shell("rm card/a.xmp")
    try sandbox.write("card/a.\(way.gone).xmp", xmp("xmp:Rating='5' xmp:Label='Red'"))
    try sandbox.finish(["card/a." + way.gone] + removal)
    #expect(try sandbox.list("rating=5 label:red", "card").lines == ["card/a." + way.left])
  }

  @Test func aNamesakeOfAnotherShotInheritsNothing() throws {
    try sandbox.card()
    try sandbox.shot("card/a.jpg", second: 40, model: "Z 6")
    try sandbox.shell("mv card/a.xmp card/a.dng.xmp")
    #expect(try sandbox.finish("card/a.dng", "--trash").status == 0)
    #expect(try sandbox.list("rating=3", "card").lines == [])
  }

  @Test(arguments: [("dng", "jpg"), ("jpg", "dng")])
  func anAlbumOfPairsOutlivesOneFileOfEach(gone: String, left: String) throws {
    try sandbox.card()
    try sandbox.finish("card", "--filter", "rating=3", "--save-album", "best")
    try sandbox.finish("card", "--filter", "rating=3 ext:" + gone, "--trash")
    let ending = try sandbox.finish("--album", "best", "--copy-to", "out")
    #expect(ending.lines == ["out/a." + left])
    #expect(ending.errors.contains("card/a.\(gone) is gone"))
  }

  @Test func theOtherFileOfAPairKeepsWhatThePairShowed() throws {
    try sandbox.card()
    try sandbox.shell("rm card/*.xmp; picksel --list card --filter 'a.jpg ext:jpg' --mark rating=5")
    try sandbox.finish("card", "--filter", "a.jpg ext:jpg", "--trash")
    #expect(try sandbox.ratings("card/a.dng") == ["card/a.dng": 5])
  }

  @Test(
    .enabled(if: installed("exiftool")),
    arguments: [
      "exiftool -q -r -overwrite_original -AllDates+=1 old; mv old new",
      "exiftool -q -r -AllDates+=1 old; mv old new",
      "cp -a old new; rm -r old; exiftool -q -r -overwrite_original -all= new",
    ])
  func marksSurviveAnotherDateAtAnotherPath(change: String) throws {
    try sandbox.shell(Self.marking + "; " + change)
    #expect(try sandbox.ratings("-r", "new") == ["new/2024/a.jpg": 5, "new/2024/b.jpg": 1, "new/2024/c.jpg": 0])
    #expect(try sandbox.list("album:best", "-r", "new").lines == ["new/2024/a.jpg"])
  }

  @Test(arguments: [
    ("new/a.jpg", "new/a.jpg"), ("old/2024/z.jpg", "old/2024/z.jpg"), ("new/a.jpg", "third/a.jpg"),
    ("new/z.jpg", "new/z.jpg"),
  ])
  func aPhotoThatIsRetouchedAndMovedIsNotTrashedAsUnrated(path: String, last: String) throws {
    try sandbox.shell("picksel --list old/2024/a.jpg --mark rating=5; rm old/2024/a.jpg; sleep 0.05")
    try sandbox.shot(path, seed: 9)
    if last != path { try sandbox.shell("picksel --list --json new; sleep 0.05; cp -r new third; rm -r new") }
    let ending = try sandbox.finish(last, "--filter", "rating<3", "--trash")
    #expect(sandbox.exists(last))
    #expect(ending.errors.contains("an earlier version of it had rating 5"))
  }

  @Test func anUndatedPictureThatIsEditedInPlaceAndMovedIsNotTrashedAsUnrated() throws {
    try sandbox.write("scans/a.jpg", CameraJPEG(Bitmaps.corners(120, 80)).bytes)
    try sandbox.write("edit.jpg", CameraJPEG(Bitmaps.corners(100, 80)).bytes)
    try sandbox.shell(
      "picksel --list scans --mark rating=5; cat edit.jpg > scans/a.jpg; mkdir done; mv scans/a.jpg done/z.jpg")
    let ending = try sandbox.finish("done", "--filter", "rating<3", "--trash")
    #expect(sandbox.exists("done/z.jpg"))
    #expect(ending.errors.contains("an earlier version of it had rating 5"))
  }

  @Test func anotherFrameOfTheSameSecondIsNoEditAfterAChangeOfDisk() throws {
    try sandbox.shell("picksel --list old/2024/c.jpg --mark rating=5; sleep 0.05; cp -r old new; rm -r old")
    try sandbox.finish("new/2024/a.jpg", "--filter", "rating<3", "--trash")
    #expect(!sandbox.exists("new/2024/a.jpg"))
  }

  @Test(arguments: ["old/trip/a-copy.jpg", "old/spares/a.jpg"])
  func aSparesStarStaysBehindWhenTheDiskIsChangedStraightAfterItsRemoval(spare: String) throws {
    try sandbox.photos("old/trip/a.jpg", "old/trip/b.jpg", "old/trip/c.jpg")
    try sandbox.shell("mkdir old/spares; cp -p old/trip/a.jpg \(spare); sleep 0.02")
    try sandbox.finish("-r", "old", "--filter", "b.jpg", "--mark", "rating=4")
    try sandbox.shell("picksel --list old/trip/c.jpg \(spare) --mark rating=1")
    #expect(try sandbox.list("rating=1", "-r", "old").lines.sorted() == [spare, "old/trip/c.jpg"].sorted())
    try sandbox.shell("rm \(spare); sleep 0.02; cp -a old new; rm -r old")
    for _ in 0..<2 { #expect(try sandbox.list("rating=1", "-r", "new").lines == ["new/trip/c.jpg"]) }
  }

  @Test(arguments: [
    ("old/backup/trip", "rm -r old/trip"),
    ("old/copies", "picksel --list old/copies --trash; mv old/trip/a.jpg old/copies"),
  ])
  func aRealStarPassesThoughAnUnratedCopyHasBeenSeen(copy: String, then: String) throws {
    try sandbox.photos("old/trip/a.jpg")
    try sandbox.shell("mkdir -p \(copy); cp -p old/trip/a.jpg \(copy); sleep 0.02")
    try sandbox.finish("old/trip", "--mark", "rating=1")
    #expect(try sandbox.list("rating=1", "-r", "old").lines == ["old/trip/a.jpg"])
    try sandbox.shell("\(then); sleep 0.02; cp -a old new; rm -r old")
    #expect(try sandbox.list("rating=1", "-r", "new").lines.count == 1)
  }

  @Test func aTagThatStaysBehindIsNamed() throws {
    try sandbox.shell("mkdir s; cp old/2024/a.jpg s; picksel --list s --mark tag+=delete; rm -r s")
    #expect(try sandbox.list("tag:delete", "-r", "old").errors.contains("left behind tags 'delete'"))
  }
}
