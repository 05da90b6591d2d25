import Foundation
import TestSupport
import Testing

/// What an older copy, or another picture in the same place, says must not cost a keeper its marks or its life.
@Suite(.sideBySide) struct OlderCopyTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    try sandbox.shot("d/a.jpg", seed: 1)
  }

  @Test(arguments: [("tag+=delete", "tag:delete"), ("rating=1", "rating=1")], ["--move-to", "--copy-to"])
  func aSparesMarkDoesNotReachTheTwinAtTheDestination(spare: (mark: String, filter: String), way: String) throws {
    try sandbox.shell("cp -r d card; picksel --list card --mark \(spare.mark) \(way) d")
    #expect(try sandbox.list(spare.filter, "d").lines == ["d/a-2.jpg"])
  }

  @Test func aKeeperDoesNotJoinASpareAtTheDestination() throws {
    try sandbox.shell("cp -r d card; picksel --list d --mark tag+=delete; picksel --list card --move-to d")
    #expect(try sandbox.list("!tag:delete", "d").lines == ["d/a-2.jpg"])
  }

  func restoreBackup(with copy: String) throws {
    try sandbox.write("d/a.jpg.xmp", xmp("xmp:Rating='2'"))
    try sandbox.shell(
      "cp -a d bak; sleep 0.1; picksel --list d --mark rating=5 --mark tag+=keep; sleep 0.1; rm -r d; \(copy) bak d")
  }

  @Test func aBackupThatIsRestoredInPlaceGetsTheNewerMarks() throws {
    try restoreBackup(with: "cp -a")
    #expect(try sandbox.list("rating=5 tag:keep", "d").lines == ["d/a.jpg"])
  }

  @Test func aTagThatABackupLacksStillKeepsThePhotoFromTheTrash() throws {
    try restoreBackup(with: "cp -r")
    try sandbox.finish("d", "--filter", "!tag:\"keep\"", "--trash")
    #expect(sandbox.exists("d/a.jpg"))
  }

  @Test func theCopyOfARescuedPhotoIsNotTrashedForItsOldReject() throws {
    try sandbox.shell("picksel --list d --mark rating=-1 --copy-to nas; picksel --list d --mark rating=0; rm -r d")
    try sandbox.finish("nas", "--filter", "is:rejected", "--trash")
    #expect(sandbox.exists("nas/a.jpg"))
    try sandbox.finish("nas", "--mark", "rating=-1")
    try sandbox.finish("nas", "--filter", "is:rejected", "--trash")
    #expect(!sandbox.exists("nas/a.jpg"))
  }

  @Test func anUndatedPictureThatIsEditedTwiceIsStillKeptFromTheTrash() throws {
    for width in [120, 100, 80] { try sandbox.write("\(width).jpg", CameraJPEG(Bitmaps.corners(width, 80)).bytes) }
    try sandbox.shell(
      """
      mkdir s; cp 120.jpg s/n.jpg; picksel --list s --mark rating=5
      cat 100.jpg > s/n.jpg; picksel --list --json s; cat 80.jpg > s/n.jpg
      """)
    try sandbox.finish("s", "--filter", "rating<3", "--trash")
    #expect(sandbox.exists("s/n.jpg"))
  }

  @Test func anOldSidecarDoesNotRejectANewPictureThatHasNoDate() throws {
    try sandbox.write("s/n.jpg", CameraJPEG(Bitmaps.corners(120, 80)).bytes)
    try sandbox.write("s/n.xmp", xmp("xmp:Rating='-1'"))
    try sandbox.shell("touch -d 2019-01-01 s/n.xmp")
    #expect(try sandbox.ratings("s") == ["s/n.jpg": 0])
  }

  @Test func aTagForRemovalDoesNotPassToAnotherFrameOfTheSameSecond() throws {
    try sandbox.shot("next.jpg", seed: 2)
    try sandbox.shell("picksel --list d --mark tag+=delete,beach; cp next.jpg d/a.jpg")
    #expect(try sandbox.list("tag:beach !tag:\"delete\"", "d").lines == ["d/a.jpg"])
  }

  @Test func aBackupThatIsWrittenOverTheFolderTakesNoNewerMark() throws {
    try sandbox.write("d/a.jpg.xmp", xmp("xmp:Rating='2'"))
    try sandbox.shell("cp -a d bak; sleep 0.1; picksel --list d --mark rating=5 --mark tag+=keep; cp -a bak/. d")
    #expect(try sandbox.list("rating=5 tag:keep", "d").lines == ["d/a.jpg"])
  }

  @Test(arguments: [
    "cp -a d bak; picksel --list d --mark tag-=delete; sleep 0.1; rm -r d; cp -r bak d",
    "picksel --list next.jpg --mark rating=5; sleep 0.1; mv next.jpg d/a.jpg",
    "rm -r ~/.local; touch -d 2019-01-01 d/a.jpg.xmp",
  ])
  func aTagForRemovalIsNotTakenFromADoubtfulSidecar(history: String) throws {
    try sandbox.shot("next.jpg", seed: 2)
    try sandbox.shell("picksel --list d --mark tag+=delete --sidecars always; " + history)
    #expect(try sandbox.list("!tag:\"delete\"", "d").lines == ["d/a.jpg"])
  }

  @Test(arguments: [
    "picksel --list d --copy-to new",
    "picksel --list d --copy-to d/k; picksel --list d/k --trash; cp -a d new; picksel --list --json new",
  ])
  func aPlaceInAnAlbumPassesToACopyThatHasTheMarksAlready(copying: String) throws {
    try sandbox.shell("picksel --list d --mark rating=5 --save-album best; sleep 0.05; \(copying); rm -r d")
    #expect(try sandbox.list("album:best", "new").lines == ["new/a.jpg"])
  }

  @Test(arguments: [["--album", "bin"], ["d", "--filter", "album:bin"]])
  func trashingAnAlbumSparesACopyThatHasOnlyInheritedItsPlace(choosing: [String]) throws {
    try sandbox.shell("cp -r d spare; picksel --list spare --save-album bin; rm -r spare; picksel --list --json d")
    let refused = try sandbox.finish(["--trash"] + choosing)
    #expect(refused.status == 2)
    #expect(refused.errors.contains("reject it if it should go"))
    #expect(sandbox.exists("d/a.jpg"))
    try sandbox.shell("picksel --list d --mark rating=-1; picksel --list --trash \(choosing.joined(separator: " "))")
    #expect(!sandbox.exists("d/a.jpg"))
  }

  @Test func anAlbumOfACardOpensOnTheFirstCopyThatPickselMade() throws {
    try sandbox.shell(
      "picksel --list d --save-album trip; picksel --list d --copy-to lib; picksel --list d --copy-to bak; rm -r d")
    #expect(try sandbox.picksel("--list", "--album", "trip").lines == ["lib/a.jpg"])
  }

  @Test(arguments: ["true", "picksel --list d --mark rating=-1"])
  func anAlbumOutlivesTheTrashingOfWhatItWasCopiedFrom(marking: String) throws {
    try sandbox.shell(
      "picksel --list d --save-album trip; picksel --list --album trip --copy-to lib; \(marking); picksel --list d --trash"
    )
    #expect(try sandbox.finish("--album", "trip").lines == ["lib/a.jpg"])
    #expect(try sandbox.finish("--album", "trip", "--trash").status == 2)
  }

  @Test func eachCopyOfAMemberTakesItsPlaceWhicheverIsReadFirst() throws {
    try sandbox.shell("picksel --list d --save-album trip; picksel --list d --copy-to usb --copy-to lib")
    try sandbox.shell("picksel --list d --trash; picksel --list --album trip")
    for folder in ["lib", "usb"] { #expect(try sandbox.list("album:trip", folder).lines == [folder + "/a.jpg"]) }
  }

  @Test(.enabled(if: installed("mogrify")), arguments: ["true", "picksel --list shoot --copy-to usb"])
  func aCopyOfAMemberTakesItsPlaceEvenIfItHasBeenEdited(alsoCopying: String) throws {
    try sandbox.shot("shoot/a.jpg", seed: 7)
    try sandbox.shell("picksel --list shoot --save-album trip; \(alsoCopying); picksel --list shoot --copy-to lib")
    try sandbox.shell("mogrify -modulate 130 lib/a.jpg")
    #expect(try sandbox.list("album:trip", "lib").lines == [])
    try sandbox.finish("shoot", "--trash")
    #expect(try sandbox.list("album:trip", "lib").lines == ["lib/a.jpg"])
  }

  @Test(
    .enabled(if: installed("mogrify")),
    arguments: [
      "mogrify -modulate 130 shoot/1.jpg; mkdir lib; cp shoot/1.jpg lib; rm -r shoot",
      "mkdir lib; convert shoot/1.jpg -modulate 130 lib/1-edit.jpg; rm -r shoot",
      "picksel --list shoot --copy-to lib; mogrify -strip -modulate 130 lib/1.jpg; picksel --list shoot --trash",
      "convert shoot/1.jpg -modulate 130 new.jpg; mv new.jpg shoot/1.jpg; mv shoot lib",
      "mogrify -strip -modulate 130 shoot/1.jpg; picksel --list shoot --move-to lib",
      "convert shoot/1.jpg -strip -modulate 130 new.jpg; mv new.jpg shoot/1.jpg; mv shoot lib",
      "mkdir lib; convert shoot/1.jpg -strip -modulate 130 lib/1-edit.png; rm -r shoot",
    ])
  func anEditOfAMemberThatIsGoneIsNeverOutsideItsAlbum(editing: String) throws {
    try sandbox.shot("shoot/1.jpg", seed: 7, second: 41)
    try sandbox.shell("picksel --list shoot --save-album trip; sleep 0.05; \(editing)")
    #expect(try sandbox.finish("lib").lines.count == 1)
    #expect(try sandbox.list("!album:trip", "lib").lines == [])
  }

  @Test(arguments: [
    ("shoot/1.jpg", false), ("shoot/1-edit.jpg", false), ("shoot/12.jpg", true), ("next/1.jpg", true),
  ])
  func aPhotoOfAnotherMomentMayBeAnEditOnlyBesideItsLostNamesake(name: String, isOutside: Bool) throws {
    try sandbox.shot("shoot/1.jpg", seed: 7, second: 41)
    try sandbox.shell("picksel --list shoot --save-album trip; sleep 0.05; rm shoot/1.jpg")
    try sandbox.shot(name, seed: 8, second: 50)
    #expect(try sandbox.list("!album:trip", name).lines == (isOutside ? [name] : []))
    // The manual's way to settle the doubt.
    try sandbox.shell(
      "(picksel --list --album trip; echo \(name)) | picksel --list --save-album trip")
    #expect(try sandbox.list("album:trip", name).lines == [name])
  }

  @Test func aRefusalNamesEveryPhotoThatMayBeAnEditOfAMember() throws {
    for frame in 1...3 { try sandbox.shot("shoot/\(frame).jpg", seed: frame, second: frame) }
    try sandbox.shell("picksel --list shoot --save-album trip; sleep 0.05")
    for frame in 1...3 { try sandbox.shot("shoot/\(frame).jpg", seed: frame + 10, second: frame + 10) }
    #expect(try sandbox.list("!album:trip", "shoot").errors.contains("also in doubt: shoot/2.jpg, shoot/3.jpg"))
  }

  @Test func anAlbumCanForgetAMemberThatIsGone() throws {
    try sandbox.shot("d/b.jpg", seed: 7, second: 41)
    try sandbox.shell("picksel --list d --save-album trip; sleep 0.05; rm d/b.jpg")
    try sandbox.shot("d/b.jpg", seed: 8, second: 50)
    #expect(try sandbox.list("!album:trip", "d").status == 2)
    try sandbox.shell("picksel --list --album trip --filter 'size>0' --save-album trip")
    #expect(try sandbox.list("!album:trip", "d").lines == ["d/b.jpg"])
  }

  @Test func theNextFrameOfAMemberThatIsGoneIsOutsideItsAlbum() throws {
    try sandbox.shot("shoot/1.jpg", seed: 7, second: 41)
    try sandbox.shot("shoot/2.jpg", seed: 8, second: 41)
    try sandbox.shell("picksel --list shoot/1.jpg --save-album trip; rm shoot/1.jpg")
    #expect(try sandbox.list("!album:trip", "shoot").lines == ["shoot/2.jpg"])
  }

  @Test func savingAnAlbumAgainWithAMemberThatIsGoneExposesNoCopy() throws {
    try sandbox.shell("picksel --list d --copy-to lib; picksel --list d --save-album trip; picksel --list d --trash")
    try sandbox.shell("picksel --list --album trip --save-album trip")
    #expect(try sandbox.list("!album:trip", "lib").lines == [])
  }

  @Test func anAlbumThatWasSavedAfterTheCopyingDoesNotPassFromTheTrash() throws {
    try sandbox.shell(
      "picksel --list d --mark rating=3 --copy-to lib; picksel --list d --save-album bin; picksel --list --album bin --trash"
    )
    #expect(try sandbox.list("album:bin", "lib").lines == [])
  }

  @Test func aCopyOfAMemberCanBeTrashedByAnAlbumOfItsOwn() throws {
    try sandbox.shell(
      "picksel --list d --save-album trip; picksel --list d --copy-to lib; picksel --list lib --save-album bin")
    #expect(try sandbox.finish("--album", "bin", "--trash").lines == ["lib/a.jpg"])
  }

  @Test func undoingACopyWaitsForTheCardToComeBack() throws {
    try sandbox.shell("picksel --list d --save-album trip; picksel --list d --copy-to lib; mv d away")
    #expect(try sandbox.picksel("--undo").status == 2)
    try sandbox.shell("mv away d; picksel --undo")
    #expect(try sandbox.picksel("--albums").lines == ["trip"])
    #expect(!sandbox.exists("lib/a.jpg"))
  }

  @Test(arguments: [
    "picksel --list spare --move-to d",
    "picksel --list d --mark rating=4; picksel --list d spare --carry-marks --filter is:extra --trash",
    "rm -r spare; picksel --index d; picksel --list --album bin | picksel --list --save-album bin",
  ])
  func noWayOfPassingAPlaceLetsAnAlbumOfSparesTrashTheSurvivor(passing: String) throws {
    try sandbox.shell("sleep 0.05; cp -r d spare; picksel --list spare --save-album bin; \(passing)")
    #expect(try sandbox.finish("--album", "bin").lines == ["d/a.jpg"])
    #expect(try sandbox.finish("--album", "bin", "--trash").status == 2)
    #expect(sandbox.exists("d/a.jpg"))
  }

  @Test func skippingTheSavingOfAnAlbumSaysSo() throws {
    let ending = try sandbox.shell("picksel --list d --save-album best; picksel --skip-undo")
    #expect(ending.errors.contains("the album best stays as it is"))
  }
}
