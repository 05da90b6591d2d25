import Foundation
import Host
import Photos
import Pixels
import TestSupport
import Testing

/// Copies, moves and exports between machines.
@Suite(.sideBySide, .enabled(if: installed("ssh", "ssh-keygen", "python3"))) struct CrossingTests {
  enum Way: CaseIterable { case down, up }

  let here: Sandbox
  let nas: Server

  init() throws {
    here = try Sandbox()
    nas = try Server(for: here)
  }

  /// The two machines, and what each one's paths begin with on the command line.
  func ends(_ way: Way) -> (source: Sandbox, from: String, target: Sandbox, to: String) {
    way == .down ? (nas.disk, "nas:", here, "") : (here, "", nas.disk, "nas:")
  }

  @Test func theDoctorSaysWhichMachineItDescribes() throws {
    #expect(try here.picksel("--doctor", "nas:").output.contains("\nserver     nas, "))
    #expect(try !here.picksel("--doctor").output.contains("\nserver "))
  }

  @Test(arguments: Way.allCases) func aCopyBringsCompanionsAndMarksAndIsUndone(way: Way) throws {
    let (source, from, target, to) = ends(way)
    try source.card()
    try source.shell("touch -d 2020-02-02 card/*; chmod 600 card/c.jpg")
    try source.finish("card/c.jpg", "--mark", "rating=5", "--mark", "tag+=sea")
    let before = try source.files(in: "card")
    let printed = ["a.jpg", "a.dng", "b.jpg", "c.jpg"].map { to + "keep/" + $0 }
    #expect(try here.finish(from + "card", "--copy-to", to + "keep", "--dry-run").lines == printed)
    #expect(!target.exists("keep"))
    for _ in 1...2 {
      let ending = try here.finish(from + "card", "--copy-to", to + "keep")
      #expect(ending.status == 0, "\(ending.errors)")
      #expect(ending.lines == printed, "\(ending.errors)")
      #expect(try target.files(in: "keep").filter { $0.key != "c.jpg.xmp" } == before)
    }
    #expect(try target.ratings("keep") == ["keep/a.jpg": 3, "keep/b.jpg": 0, "keep/c.jpg": 5])
    #expect(try target.text("keep/c.jpg.xmp").contains("sea"))
    #expect(try target.shell("stat -c '%a %.10y' keep/c.jpg").lines == ["600 2020-02-02"])
    #expect(try here.finish(from + "card", "--filter", "is:uncopied").lines.isEmpty)
    #expect(try here.picksel("--undo").status == 1)
    #expect(try here.picksel("--undo").status == 0)
    #expect(!target.exists("keep"))
    #expect(try source.files(in: "card") == before)
  }

  @Test(arguments: Way.allCases) func aMoveTrashesItsSourceAndIsUndone(way: Way) throws {
    let (source, from, target, to) = ends(way)
    try source.card()
    let before = try source.files(in: "card")
    #expect(try here.finish(from + "card", "--move-to", to + "keep").status == 0)
    #expect(try target.files(in: "keep") == before)
    #expect(try source.files(in: source.trash + "/files") == before)
    #expect(try source.names(in: "card").isEmpty)
    #expect(try here.picksel("--undo").lines.contains(from + source.path("card/c.jpg")))
    #expect(try source.files(in: "card") == before)
    #expect(!target.exists("keep"))
  }

  @Test func aDryRunKnowsThatAMoveCannotBeUndoneOnceTheTrashIsEmptied() throws {
    try nas.disk.photos("d/a.jpg")
    try here.finish("nas:d", "--move-to", "keep")
    try nas.disk.shell("rm \(nas.disk.trash)/*/*")
    for words in [["--undo", "--dry-run"], ["--undo"], ["--undo", "--dry-run"]] {
      #expect(try here.run([Sandbox.binary] + words).status == 2, "\(words)")
    }
    #expect(try here.names(in: "keep") == ["a.jpg"])
  }

  @Test func undoingLeavesACopyWhoseOriginalHasGone() throws {
    try nas.disk.photos("d/a.jpg", "d/b.jpg")
    try here.finish("nas:d", "--copy-to", "keep")
    try nas.disk.shell("rm d/a.jpg")
    #expect(try here.picksel("--undo").status == 2)
    #expect(try here.names(in: "keep") == ["a.jpg"])
  }

  @Test func anExportIsMadeThereAndDeliveredHere() throws {
    try nas.disk.card()
    #expect(
      try here.finish("nas:card", "--filter", "rating=3", "--export", "web", "--size", "64").lines == ["web/a.jpg"])
    let facts = try here.facts("web")
    #expect(facts["width"] as? Int == 64)
    #expect(facts["rating"] as? Int == 3)
  }

  @Test func whatStaysOnTheServerIsUndoneInItsTurn() throws {
    try nas.disk.photos("d/a.jpg", "d/b.jpg")
    try here.photos("mine/m.jpg")
    #expect(try here.finish("nas:d/a.jpg", "--move-to", "nas:e").lines == ["nas:e/a.jpg"])
    try here.finish("mine", "--trash")
    #expect(try here.finish("nas:d/b.jpg", "--trash").lines == ["nas:d/b.jpg"])
    for expected in [[false, false, true], [false, true, true], [true, true, true]] {
      #expect(try here.picksel("--undo").status == 0)
      #expect([nas.disk.exists("d/a.jpg"), here.exists("mine/m.jpg"), nas.disk.exists("d/b.jpg")] == expected)
    }
  }

  @Test(arguments: Way.allCases) func aFolderThatBothMachinesSeeKeepsItsPhotos(way: Way) throws {
    let (source, from, target, to) = ends(way)
    try source.photos("d/a.jpg")
    // A reject would take another name there.
    try source.finish("d", "--mark", "rating=-1")
    try target.shell("ln -s \(source.path("d")) mounted")
    #expect(try here.finish(from + "d", "--move-to", to + "mounted").status == 2)
    #expect(try source.names(in: "d") == ["a.jpg"])
  }

  @Test func aPhotoThatGainsACompanionOnItsWayStays() throws {
    let slow = try Server(for: here, rate: 1e6)
    var random = SeededRandom(seed: 1)
    let padding = (0..<200_000).map { _ in random.next() }.withUnsafeBytes { Bytes($0) }
    try slow.disk.write("d/a.jpg", CameraJPEG(Bitmaps.corners()).bytes + padding)
    let run = try Child([Sandbox.binary, "--list", "nas:d", "--move-to", "keep"], in: here)
    try waitUntil("it is on its way") { slow.byteCount > 100_000 }
    try slow.disk.write("d/a.jpg.pp3", "edit")
    try waitUntil("it ends") { !run.isRunning }
    #expect(run.ending?.status == 2)
    #expect(run.ending?.errors.contains("on nas: ") == true)
    #expect(try slow.disk.names(in: "d") == ["a.jpg", "a.jpg.pp3"])
  }

  @Test func aCutCopyGoesOnWhereItStopped() throws {
    let slow = try Server(for: here, rate: 4e6)
    var random = SeededRandom(seed: 1)
    let padding = (0..<750_000).map { _ in random.next() }.withUnsafeBytes { Bytes($0) }
    try slow.disk.write("d/a.jpg", CameraJPEG(Bitmaps.corners()).bytes + padding)
    let run = try Child([Sandbox.binary, "--list", "nas:d", "--copy-to", "keep"], in: here)
    try waitUntil("most has crossed") { slow.byteCount > 4_000_000 }
    slow.cut()
    try waitUntil("it ends") { !run.isRunning }
    #expect(run.ending?.status == 2)
    #expect(run.output.isEmpty)
    #expect(!here.exists("keep/a.jpg"))
    #expect(try here.finish("nas:d", "--copy-to", "keep").lines == ["keep/a.jpg"])
    #expect(try here.files(in: "keep") == slow.disk.files(in: "d"))
    #expect(slow.byteCount < 7_000_000)
  }

  @Test func bytesThatAreSpoiledOnTheWayAreRefused() throws {
    try nas.disk.write("d/a.jpg", CameraJPEG(Bitmaps.corners()).bytes + Bytes("the true ending"))
    let ending = try nas.lying("the fake ending", for: "the true ending") {
      try here.finish("nas:d", "--move-to", "keep")
    }
    #expect(ending.status == 2)
    #expect(!here.exists("keep/a.jpg"))
    #expect(nas.disk.exists("d/a.jpg"))
    #expect(try here.finish("nas:d", "--move-to", "keep").status == 0)
  }

  @Test(arguments: ["../../up", "/tmp/out", "out/link"]) func theFarEndCannotWriteOutsideTheDestination(name: String)
    throws
  {
    try nas.disk.photos("d/harmless.jpg")
    try nas.disk.write("d/harmless.xmp", xmp())
    try here.shell("mkdir -p in/keep elsewhere; ln -s ../../elsewhere in/keep/out")
    let ending = try nas.lying(name, for: "harmless") { try here.finish("nas:d", "--copy-to", "in/keep") }
    #expect(try here.shell("find . -type f ! -path './in/keep/*'").lines.isEmpty)
    #expect(!here.exists("/tmp/out.jpg"))
    #expect(ending.status == 2 ? ending.lines.isEmpty : ending.lines.allSatisfy { $0.hasPrefix("in/keep/") })
    #expect(nas.byteCount > 0)
  }

  /// `PICKSEL_STEPS` asks for every step, where a quick run takes every third.
  @Test(arguments: Way.allCases, ["--copy-to", "--move-to"]) func aCutAtAnyStepLosesNothing(way: Way, option: String)
    throws
  {
    let (source, from, target, to) = ends(way)
    let stride = ProcessInfo.processInfo.environment["PICKSEL_STEPS"] == nil ? 3 : 1
    var step = option == "--copy-to" ? 0 : 1 - stride
    var wasCut = true
    while wasCut {
      step += stride
      let (folder, keep) = ("d\(step)", "keep\(step)")
      try source.photos(folder + "/\(step).jpg")
      try source.write(folder + "/\(step).xmp", xmp("xmp:Rating='3'"))
      let before = try source.files(in: folder)
      let command = [from + folder, option, to + keep]
      var printed: [String] = []
      wasCut = try nas.cutting(after: step) { printed = try here.finish(command).lines }
      let arrived = try target.files(in: keep).filter { !$0.key.hasPrefix(".") }
      #expect(arrived.allSatisfy { before[$0.key] == $0.value }, "step \(step)")
      // The far end may not yet have heard of the cut, and removed its hidden file.
      let left = try source.files(in: folder).filter { !$0.key.hasPrefix(".") }
      #expect(arrived == before || (printed.isEmpty && left == before), "step \(step)")
      _ = try here.finish(command)
      #expect(try target.files(in: keep) == before, "step \(step)")
      #expect(try source.files(in: folder) == (option == "--copy-to" ? before : [:]), "step \(step)")
      for _ in 1...2 where target.exists(keep + "/\(step).jpg") { try here.picksel("--undo") }
      #expect(try source.files(in: folder) == before, "step \(step)")
      #expect(try target.names(in: keep).isEmpty, "step \(step)")
    }
    #expect(step > 10)
  }
}
