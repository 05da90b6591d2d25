import Foundation
import Photos
import TestSupport
import Testing

/// A shot is copied, moved and trashed with all that editors and cameras keep for it.
@Suite(.sideBySide) struct WholeShotTests {
  let sandbox: Sandbox

  static let editorsFiles = [
    "CaptureOne/Settings153/A.NEF.cos", "CaptureOne/Settings166/A.NEF.comask", "NKSC_PARAM/A.NEF.nksc", "A.NEF.arp",
    "A.NEF.rrdata", "A.NEF.0a1b2c.rrdata", "A.NEF.rrexif", "A.on1", "A.dr4", "A.txt", "SILKYPIX_DS/A.NEF.10.spd",
  ]

  init() throws {
    sandbox = try Sandbox()
    try sandbox.write("d/A.NEF", dng(Bitmaps.corners()))
  }

  func write(_ names: [String], in folder: String = "d") throws {
    for name in names { try sandbox.write("\(folder)/\(name)", "the contents of \(name)") }
  }

  func files(_ folder: String) throws -> [String] {
    try sandbox.shell("cd \(folder) && find . -type f | cut -c3-").lines.sorted()
  }

  @Test(arguments: [["--move-to", "e"], ["--copy-to", "e"], ["--trash"]])
  func editorsFilesGoAlongAndComeBack(operation: [String]) throws {
    let others = ["NKSC_PARAM/B.NEF.nksc", "CaptureOne/Cache/Proxies/A.NEF.cop", "AB.txt"]
    try write(Self.editorsFiles + others)
    let before = try files("d")
    let ending = try sandbox.finish(["d"] + operation)
    #expect(ending.status == 0)
    #expect(!ending.errors.contains("behind"))
    if operation.count == 2 { #expect(try files("e") == (Self.editorsFiles + ["A.NEF"]).sorted()) }
    #expect(try files("d") == (operation[0] == "--copy-to" ? before : others.sorted()))
    #expect(try sandbox.picksel("--undo").status == 0)
    #expect(try files("d") == before)
    #expect(!sandbox.exists("e"))
  }

  @Test func filesInSubfoldersAreRenamedAndPrintedWithTheirPhoto() throws {
    try write(["NKSC_PARAM/A.NEF.nksc"])
    #expect(try sandbox.finish("d", "--companions").lines == ["d/A.NEF", "d/NKSC_PARAM/A.NEF.nksc"])
    try sandbox.write("e/NKSC_PARAM/A.NEF.nksc", "another photo's edits")
    #expect(try sandbox.finish("d", "--move-to", "e").status == 0)
    #expect(try files("e") == ["A-2.NEF", "NKSC_PARAM/A-2.NEF.nksc", "NKSC_PARAM/A.NEF.nksc"])
  }

  @Test func aPhotoDoesNotTakeOnAStrangersEdits() throws {
    try write(["A.NEF.rrdata"], in: "e")
    #expect(try sandbox.finish("d", "--move-to", "e").status == 0)
    #expect(try files("e") == ["A-2.NEF", "A.NEF.rrdata"])
  }

  func highResolutionShot() throws {
    try sandbox.shot("o/P.JPG")
    try sandbox.write("o/P.ORF", dng(Bitmaps.corners()))
    try sandbox.write("o/P.ORI", dng(Bitmaps.corners(60, 40)))
  }

  @Test func aSecondRawIsPartOfItsShot() throws {
    try highResolutionShot()
    #expect(try sandbox.finish("o").lines == ["o/P.JPG", "o/P.ORF"])
    #expect(try sandbox.finish("o", "--filter", "ext:jpg", "--copy-to", "jpegs").status == 0)
    #expect(try files("jpegs") == ["P.JPG"])
    #expect(try sandbox.finish("o", "--pairs", "both", "--filter", "ext:jpg", "--move-to", "e").status == 0)
    #expect(try files("e") == ["P.JPG", "P.ORF", "P.ORI"])
  }

  @Test func aSecondRawWithStarsOfItsOwnOutlivesItsRejectedShot() throws {
    try highResolutionShot()
    try sandbox.shell("picksel --list o --mark rating=-1; picksel --list o/P.ORI --mark rating=4")
    #expect(try sandbox.finish("o", "--filter", "is:rejected", "--companions").lines == ["o/P.JPG", "o/P.ORF"])
    #expect(try sandbox.finish("o", "--filter", "is:rejected", "--trash").errors.contains("o/P.ORI"))
    #expect(try sandbox.finish("o").lines == ["o/P.ORI"])
  }

  @Test(arguments: [
    ["GX010001.MP4", "GL010001.LRV", "GX010001.THM"], ["DJI_0001.MP4", "DJI_0001.LRF", "DJI_0001.SRT"],
    ["C0001.MP4", "C0001M01.XML"], ["A001.mov", "Proxy/A001.mov", "A001.gyroflow"],
    ["VID_20240601_120000_00_007.insv", "VID_20240601_120000_10_007.insv", "LRV_20240601_120000_11_007.insv"],
    ["PRO_VID_20240601_120000_00_007.mp4", "PRO_LRV_20240601_120000_01_007.lrv"],
  ])
  func aClipIsOneItemWithItsProxiesAndTelemetry(names: [String]) throws {
    for name in names { try sandbox.write("v/" + name, Clips.movie(seconds: 9, keys: ["model": name])) }
    #expect(try sandbox.finish("v", "--include", "videos").lines == ["v/" + names[0]])
    try sandbox.write("e/" + names[0], Clips.movie())
    #expect(try sandbox.finish("v", "--include", "videos", "--move-to", "e").status == 0)
    #expect(try files("v") == [])
    #expect(try files("e").count == names.count + 1)
    // Under their new names they still belong together.
    #expect(
      try sandbox.finish("e", "--include", "videos", "--filter", "*-2.*", "--companions").lines.count == names.count)
  }

  @Test func aProxyWithNoClipIsAnItem() throws {
    for name in ["a.LRV", "a.LRF"] { try sandbox.write("v/" + name, Clips.movie()) }
    #expect(try sandbox.finish("v", "--include", "videos").lines.count == 2)
  }

  @Test(arguments: [["--move-to", "e"], ["--copy-to", "e"], ["--trash"]])
  func aNamesakeThatStaysBehindIsNamed(operation: [String]) throws {
    try write(["A.psd", "A.NEF.unheard-of", "AA.psd"])
    let ending = try sandbox.finish(["d"] + operation)
    #expect(ending.errors.contains("left behind 2 files named like the photo: d/A.NEF.unheard-of, d/A.psd"))
    #expect(ending.status == 0)
    #expect(sandbox.exists("d/A.psd"))
  }

  @Test func aRawDoesNotTakeAStrangerForItsSecond() throws {
    try sandbox.write("e/A.ORI", dng(Bitmaps.corners(60, 40)))
    #expect(try sandbox.finish("d", "--move-to", "e").lines == ["e/A-2.NEF"])
  }

  @Test(arguments: ["A.txt", "A.wav", "NKSC_PARAM/A.NEF.nksc"])
  func aPhotoDoesNotTakeOnAFileThatOnlyHasItsName(stranger: String) throws {
    try write([stranger], in: "e")
    #expect(try sandbox.finish("d", "--move-to", "e").lines == ["e/A-2.NEF"])
  }

  @Test func aRawJoinsItsJPEGAndTheirSharedNote() throws {
    try sandbox.shot("e/A.jpg")
    try write(["A.txt"], in: "e")
    #expect(try sandbox.finish("d", "--move-to", "e").lines == ["e/A.NEF"])
  }

  @Test func aSonyClipTakesItsProxyFromTheFolderBesideIts() throws {
    let card = ["CLIP/C0001.MP4", "CLIP/C0001M01.XML", "SUB/C0001S03.MP4", "SUB/C0002S03.MP4", "THMBNL/C0001T01.JPG"]
    try write(card, in: "card")
    try sandbox.write("card/CLIP/C0001.MP4", Clips.movie())
    #expect(try sandbox.finish("card/CLIP", "--include", "videos", "--move-to", "e", "--name", "x").status == 0)
    #expect(try files("e") == ["SUB/xS03.MP4", "THMBNL/xT01.JPG", "x.MP4", "xM01.XML"])
    #expect(try files("card") == ["SUB/C0002S03.MP4"])
    #expect(try sandbox.finish("e", "--include", "videos", "--companions").lines.count == 4)
    #expect(try sandbox.picksel("--undo").status == 0)
    #expect(try files("card") == card)
    let printed = try sandbox.finish("card/CLIP/C0001.MP4", "--trash", "--companions", "--dry-run").lines
    #expect(printed.filter(sandbox.exists).count == 4)
    try write(["SUB/C0001S03.MP4"], in: "n")
    #expect(try sandbox.finish("card/CLIP/C0001.MP4", "--copy-to", "n/CLIP").lines == ["n/CLIP/C0001-2.MP4"])
  }

  @Test func aProxyInAnotherFolderIsNoItemWhileItsClipIsThere() throws {
    let kept = ["card/CLIP/C0001.MP4", "card/SUB/C0001S03.MP4", "k/Proxy/a.mp4", "k/a.mp4"]
    for name in kept + ["k/Proxy/orphan.mp4"] { try sandbox.write("v/" + name, Clips.movie(keys: ["model": name])) }
    try sandbox.shot("v/card/THMBNL/C0001T01.JPG")
    try sandbox.shell("picksel --list v/card/CLIP v/k --include videos --mark rating=5")
    #expect(
      try sandbox.finish("-r", "v", "--include", "videos", "--filter", "is:unrated").lines == ["v/k/Proxy/orphan.mp4"])
    #expect(try sandbox.finish("-r", "v", "--include", "videos", "--pairs", "separate").lines.count == 6)
  }

  @Test func aProxyThatStaysInItsFolderIsNamed() throws {
    for name in ["v/a.mp4", "v/Proxy/a.mp4"] { try sandbox.write(name, Clips.movie(keys: ["model": name])) }
    try sandbox.shell("picksel --list v/Proxy/a.mp4 --mark rating=5")
    #expect(try sandbox.finish("v/a.mp4", "--trash").errors.contains("v/Proxy/a.mp4"))
  }

  @Test(arguments: [("p", "q", "q/IMG-2.JPG"), ("q", "p", "p/IMG_01-2.JPG")])
  func aVersionsSidecarNeverMeetsAPhotoOfItsName(from: String, to: String, name: String) throws {
    try sandbox.shot("p/IMG.JPG")
    try sandbox.write("p/IMG_01.JPG.xmp", xmp("xmp:Rating='-1'"))
    try sandbox.shot("q/IMG_01.JPG", seed: 2)
    #expect(try sandbox.finish(from, "--move-to", to).lines == [name])
    #expect(try sandbox.list("is:rejected", to).lines == [])
  }

  @Test func aPhotoKeepsItsNameBesideANumberedOneWithASidecar() throws {
    try sandbox.shot("p/IMG.JPG")
    try sandbox.shot("q/IMG_01.JPG", seed: 2)
    try sandbox.write("q/IMG_01.JPG.xmp", xmp("xmp:Rating='4'"))
    #expect(try sandbox.finish("p", "--move-to", "q").lines == ["q/IMG.JPG"])
  }

  @Test(arguments: [1, 5]) func aStarredVersionKeepsItsRejectedPhoto(stars: Int) throws {
    try sandbox.write("d/A.NEF.xmp", xmp("xmp:Rating='-1'"))
    try sandbox.write("d/A_01.NEF.xmp", xmp("xmp:Rating='\(stars)'"))
    #expect(try sandbox.finish("d", "--filter", "is:rejected", "--trash").status == (stars == 5 ? 2 : 0))
    #expect(try files("d").count == (stars == 5 ? 3 : 0))
  }

  @Test func aVersionThatCannotBeReadKeepsItsRejectedPhoto() throws {
    try sandbox.write("d/A.NEF.xmp", xmp("xmp:Rating='-1'"))
    try sandbox.write("d/A_01.NEF.xmp", String(xmp("xmp:Rating='4'").dropLast(20)))
    let ending = try sandbox.finish("d", "--filter", "is:rejected", "--trash")
    #expect(ending.errors.contains("its version A_01.NEF.xmp cannot be read"))
    #expect(try files("d").count == 3)
  }

  @Test func aRejectThatIsTaggedAfterItWasChosenStays() throws {
    try sandbox.shell("picksel --list d --mark rating=-1")
    let terminal = try sandbox.open("d", "--filter", "is:rejected", "--trash")
    try terminal.expect("A.NEF")
    terminal.type("a")
    try terminal.expect("1 selected")
    try sandbox.shell("picksel --list d --mark tag+=keep")
    let ending = try terminal.finish("<Enter>")
    #expect(ending.status == 2)
    #expect(ending.errors.contains("changed elsewhere"))
    #expect(sandbox.exists("d/A.NEF"))
  }

  @Test func aVersionCountsAgainstItsOwnFileAndNotAgainstAnExtra() throws {
    try sandbox.write("d/A_01.NEF.xmp", xmp("xmp:Rating='4'"))
    try sandbox.shell("mkdir copy; cp d/* copy")
    #expect(try sandbox.finish("d", "copy", "--filter", "is:extra", "--trash").lines == ["copy/A.NEF"])
    try sandbox.shot("d/A.JPG")
    try sandbox.write("d/A.JPG.xmp", xmp("xmp:Rating='5'"))
    #expect(try sandbox.finish("d", "--filter", "ext:nef", "--trash").errors.contains("has 4 stars"))
  }
}
