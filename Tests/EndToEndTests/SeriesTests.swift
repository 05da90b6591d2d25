import Foundation
import Geometry
import Photos
import Pixels
import TestSupport
import Testing

/// Brackets, focus stacks and sweeps are told from bursts, and keep all their frames.
@Suite(.sideBySide) struct SeriesTests {
  let sandbox: Sandbox
  static let maker = SeriesMaker(Bitmaps.scene(seed: 1, 1200, 800))

  init() throws { sandbox = try Sandbox() }

  /// Without a pause, the frames have no times.
  func write(_ frames: [Bitmap], secondsApart: Int?) throws {
    for (index, frame) in frames.enumerated() {
      let time = secondsApart.map { "2024:06:01 10:00:" + String($0 * index, digits: 2) }
      try sandbox.write("d/\(index).jpg", CameraJPEG(frame, taken: time).bytes)
    }
  }

  func stacks() throws -> [String] { try sandbox.finish("d", "--stack", "--format", "{stack} {series}").lines }

  func frames(of kind: SeriesKind) -> [Bitmap] {
    switch kind {
    case .burst: [0, 0.02, 0.01].map { Self.maker.view(right: $0) }
    case .bracket: [0, -2, 2].map(Self.maker.exposed)
    case .focus: [0.2, 0.5, 0.8].map(Self.maker.focused)
    case .sweep: [-0.5, 0, 0.5].map { Self.maker.view(right: $0) }
    }
  }

  @Test(arguments: [SeriesKind.bracket, .focus, .sweep], [1, 12, nil])
  func everyFrameOfASeriesIsBest(kind: SeriesKind, pause: Int?) throws {
    try write(frames(of: kind), secondsApart: pause)
    #expect(try stacks() == Array(repeating: "1 \(kind)", count: 3))
    #expect(try sandbox.list("!is:best", "d").lines == [])
    #expect(try sandbox.list("series:\(kind)", "d").lines.count == 3)
    #expect(try sandbox.list("series:burst", "d").lines == [])
  }

  @Test func aBurstHasOneBestFrameAndAPauseEndsIt() throws {
    try write(frames(of: .burst), secondsApart: 1)
    let rows = try sandbox.picksel("--list", "--json", "--stack", "d").objects()
    #expect(rows.map { $0["series"] as? String } == ["burst", "burst", "burst"])
    #expect(try sandbox.list("!is:best", "d").lines.count == 2)
    try write(frames(of: .burst), secondsApart: 5)
    #expect(try stacks() == [" ", " ", " "])
  }

  @Test(arguments: [0.1, 0.3]) func aColumnIsASweepEvenInSmallSteps(step: Double) throws {
    try write((-2...2).map { Self.maker.view(down: step * Double($0)) }, secondsApart: 1)
    #expect(try Set(stacks()) == ["1 sweep"])
  }

  /// Parts of a subject that stirs gain detail as others lose it, but here and there, and not in whole areas.
  @Test func scatteredChangesOfDetailMakeNoFocusStack() throws {
    let sharp = Bitmaps.texture(seed: 4, 640, 480)
    let soft = sharp.resized(to: sharp.size.scaled(by: 0.4)).resized(to: sharp.size)
    let frames = [0, 1].map { frame in
      var mixed = sharp
      for row in stride(from: 2 * frame, to: 15, by: 4) {
        for column in stride(from: 0, to: 20, by: 2) {
          mixed.draw(soft, at: Point(x: 0, y: 0), clip: Rect(x: 32 * column, y: 32 * row, width: 34, height: 34))
        }
      }
      return mixed
    }
    try write(frames, secondsApart: 1)
    #expect(try stacks() == ["1 burst", "1 burst"])
  }

  @Test func twoExposuresMakeABracket() throws {
    try write([0, 0.8].map(Self.maker.exposed), secondsApart: 1)
    #expect(try stacks() == ["1 bracket", "1 bracket"])
  }

  @Test func aWalkIsNoStack() throws {
    try write([15, 30, 42].map(Self.maker.walked), secondsApart: 1)
    #expect(try stacks() == [" ", " ", " "])
  }

  @Test(arguments: [false, true]) func aBurstEndsWithItsSubject(isPanning: Bool) throws {
    let passes = [1, 2].flatMap { rider in
      (0...4).map { Self.maker.race(rider: rider, progress: Double($0) / 4, isPanning: isPanning) }
    }
    try write(passes, secondsApart: 0)
    #expect(try stacks() == ["1 burst", "2 burst"].flatMap { Array(repeating: $0, count: 5) })
  }

  @Test(.enabled(if: installed("exiftool"))) func theCamerasTagsShowABracketOfSmallSteps() throws {
    try write([0, -0.3].map(Self.maker.exposed), secondsApart: 1)
    #expect(try stacks() == ["1 burst", "1 burst"])
    let edit = "exiftool -q -overwrite_original  -ExposureCompensation="
    try sandbox.shell("\(edit)0 d/0.jpg; \(edit)-0.3 d/1.jpg")
    #expect(try stacks() == ["1 bracket", "1 bracket"])
  }

  @Test func aClosedTileStandsForAllFrames() throws {
    try write(frames(of: .bracket), secondsApart: 1)
    let terminal = try sandbox.open("d", "--stack")
    try terminal.expect("3 bracket")
    terminal.type("K")
    try terminal.expect("needs all its frames")
    #expect(try terminal.finish("4 <Enter>").lines == ["d/0.jpg", "d/1.jpg", "d/2.jpg"])
    #expect(try Array(sandbox.ratings("d").values) == [4, 4, 4])
  }

  @Test(.enabled(if: samplePhotos.map { FileManager.default.fileExists(atPath: $0 + "/../series") } == true))
  func realSetsAreOfTheKindThatTheirFoldersName() throws {
    let rows = try sandbox.finish("-r", "\(samplePhotos ?? "")/../series", "--stack", "--json").objects()
    let sets = Dictionary(grouping: rows) {
      Bytes($0["id"] as? String ?? "").folderPrefix.dropLast().split(separator: .slash).last.map(Bytes.init)?.text ?? ""
    }
    #expect(sets.count > 1)
    for (name, frames) in sets {
      #expect(Set(frames.map { $0["series"] as? String }) == [String(name.prefix { $0 != "-" })], "\(name)")
      #expect(Set(frames.map { $0["stack"] as? Int }).count == 1, "\(name)")
    }
  }

  func declare(_ tags: [Int: TIFFWriter.Value], make: String, in frame: Bitmap, second: Int) throws {
    var jpeg = CameraJPEG(frame, taken: "2024:06:01 10:00:" + String(second, digits: 2), model: "Camera")
    jpeg.make = make
    jpeg.exposure = tags
    try sandbox.write("d/\(second).jpg", jpeg.bytes)
  }

  @Test func aBlackFrameStaysInTheBracketThatTheCameraDeclares() throws {
    for (second, frame) in [Self.maker.view(), Bitmaps.plain(0, 480, 320), Self.maker.view()].enumerated() {
      try declare([0xA402: .short(2)], make: "Test", in: frame, second: second)
    }
    #expect(try stacks() == Array(repeating: "1 bracket", count: 3))
  }

  @Test func sequenceNumbersPartTwoFocusStacksOfOneView() throws {
    for (second, number) in [1, 2, 1, 2].enumerated() {
      let entries = [(0x2A, 3), (0x2B, number)].flatMap { little($0, 2) + little(3, 2) + little(1, 4) + little($1, 4) }
      let note = Bytes("Panasonic\0\0\0") + little(2, 2) + entries + little(0, 4)
      try declare([0x927C: .bytes(note)], make: "Panasonic", in: Self.maker.view(), second: second)
    }
    #expect(try stacks() == ["1 focus", "1 focus", "2 focus", "2 focus"])
  }

  @Test func aBracketsCoverIsItsMiddleExposure() throws {
    try write([-2, 2, 0].map(Self.maker.exposed), secondsApart: 1)
    let terminal = try sandbox.open("d", "--stack", "--view", "loupe")
    try terminal.expect("fused preview")
    #expect(terminal.screen.line(0).contains("2.jpg"))
  }

  @Test func aSweepsPreviewIsCachedAndGoesWithAnyOfItsFrames() throws {
    func entries() throws -> Int { try sandbox.files(in: sandbox.home + "/.cache/picksel/photos").count }
    try write(frames(of: .sweep), secondsApart: 1)
    try sandbox.shell("sleep 0.1; picksel --index d")
    let before = try entries()
    let terminal = try sandbox.open("d", "--stack", "--view", "loupe")
    try terminal.expect("stitched preview")
    try waitUntil("the preview and a list for each frame") { try entries() == before + 4 }
    try terminal.finish("Q")
    try sandbox.shell("picksel --list d/2.jpg --trash")
    #expect(try entries() == before + 1)
  }

  @Test func aSplitIsKeptThroughARenameAndCanBeUndone() throws {
    try write(frames(of: .burst), secondsApart: 1)
    var terminal = try sandbox.open("d", "--stack", "--bind", "Z:split-stack")
    try terminal.expect("1 stack")
    try terminal.finish("BglZuQ")
    #expect(try Set(stacks()) == ["1 burst"])
    terminal = try sandbox.open("d", "--stack", "--bind", "Z:split-stack")
    try terminal.expect("1 stack")
    try terminal.finish("BglZQ")
    try sandbox.shell("mv d/2.jpg d/3.jpg")
    #expect(try stacks() == [" ", "1 burst", "1 burst"])
    #expect(try sandbox.list("is:best", "d").lines.count == 2)
  }

  @Test func framesJoinedAsASweepAreAllBest() throws {
    try write(frames(of: .burst), secondsApart: 20)
    let terminal = try sandbox.open("d", "--stack", "--bind", "Z:join-stacks")
    terminal.type("aZ")
    try terminal.expect("Join 3 frames as")
    try terminal.finish("sweep<Enter>Q")
    // A corrected clock changes nothing.
    try write(frames(of: .burst), secondsApart: 1)
    #expect(try Set(stacks()) == ["1 sweep"])
    #expect(try sandbox.list("!is:best", "d").lines == [])
  }

  @Test func aFrameThatAnotherRunHasSplitOffIsNotTrashed() throws {
    try write(frames(of: .burst), secondsApart: 1)
    let waiting = try sandbox.open("d", "--filter", "!is:best", "--trash")
    waiting.type("a")
    try waiting.expect("1 selected")
    let other = try sandbox.open("d", "--stack", "--bind", "Z:join-stacks")
    other.type(" Z")
    try other.expect("Join 3 frames as")
    try other.finish("focus<Enter>Q")
    #expect(try waiting.finish("<Enter>").errors.contains("split or joined"))
    #expect(try sandbox.names(in: "d").count == 3)
  }

  @Test func spareFramesAreNotResumedOnceTheStacksHaveChanged() throws {
    try write(frames(of: .burst), secondsApart: 1)
    try sandbox.open("d", "--filter", "!is:best").finish("aQ")
    let other = try sandbox.open("d/0.jpg", "d/1.jpg", "d/2.jpg", "--stack", "--bind", "Z:join-stacks")
    other.type("aZ")
    try other.expect("Join 3 frames as")
    try other.finish("focus<Enter>Q")
    let ending = try sandbox.list("is:selected", "--resume", "d")
    #expect(ending.lines == [])
    #expect(ending.errors.contains("split or joined"))
  }

  @Test(arguments: ["Bgl", "a"]) func noFrameBecomesSpareAfterANewNameAndANewTime(keys: String) throws {
    try write(frames(of: .burst), secondsApart: 1)
    let terminal = try sandbox.open("d", "--stack", "--bind", keys == "a" ? "Z:join-stacks" : "Z:split-stack")
    try terminal.expect("1 stack")
    try terminal.finish(keys + (keys == "a" ? "Zfocus<Enter>Q" : "ZQ"))
    for (index, frame) in frames(of: .burst).enumerated() {
      try sandbox.write("new/trip-\(index).jpg", CameraJPEG(frame, taken: "2024:06:01 11:00:0\(index)").bytes)
    }
    #expect(try sandbox.list("is:best", "new").lines.count == 3)
  }

  @Test func aClosedSeriesShowsTheStarsOfAnyFrame() throws {
    try write(frames(of: .bracket), secondsApart: 1)
    try sandbox.shell("picksel --list d/2.jpg --mark rating=5")
    let terminal = try sandbox.open("d", "--stack", "--view", "list")
    try terminal.expect("3 bracket")
    #expect(terminal.screen.text.contains("★★★★★"))
  }

  @Test func aBurstIsNoBracketForFollowingAnotherSceneInOtherLight() throws {
    let all = [Bitmaps.scene(seed: 9, 480, 320)] + frames(of: .burst)
    for (second, frame) in all.enumerated() {
      let speed = second == 0 ? 100 : 800
      try declare(
        [0x829A: .fractions([(1, 500)]), 0x829D: .fractions([(4, 1)]), 0x8827: .short(speed)], make: "Test", in: frame,
        second: second)
    }
    #expect(try stacks() == [" ", "1 burst", "1 burst", "1 burst"])
  }

  @Test(arguments: [("rating=5", 2), ("note=print", 2), ("rating=4", 1), ("tag+=delete", 1)])
  func aSecondFavouriteIsNotTrashedAsASpareFrame(mark: String, remaining: Int) throws {
    try write(frames(of: .burst), secondsApart: 1)
    try sandbox.shell("picksel --list d/0.jpg --mark rating=5; picksel --list d/1.jpg --mark \(mark)")
    _ = try sandbox.finish("d", "--filter", "!is:best", "--trash")
    #expect(try sandbox.names(in: "d").count == remaining)
  }
}
