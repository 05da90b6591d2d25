import Codecs
import Geometry
import Photos
import Pixels
import TestSupport
import Testing

/// All that a phone or a card holds besides plain photos.
@Suite(.sideBySide) struct CardTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("card/1.jpg", "card/4.jpg")
    try sandbox.write("card/2.MOV", Clips.movie(seconds: 75))
    try sandbox.write("card/3.ppm", Bitmaps.corners().ppm)
    try sandbox.write("card/5.MOD", [0, 0, 1, 0xBA])
    try sandbox.write("card/go.mod", "text")
  }

  func names(_ ending: Ending) -> String { ending.lines.map { Bytes($0).fileName.text }.joined(separator: " ") }

  @Test func aListSaysWhatItLeavesOut() throws {
    let plain = try sandbox.picksel("--list", "card")
    #expect(names(plain) == "1.jpg 4.jpg")
    #expect(plain.errors == "picksel: left out 2 videos and 1 graphic, which --include all would list\n")
    let videos = try sandbox.picksel("--list", "--include", "videos", "card")
    #expect(names(videos) == "1.jpg 2.MOV 4.jpg 5.MOD")
    #expect(videos.errors == "picksel: left out 1 graphic, which --include graphics would list\n")
    let both = try sandbox.picksel("--list", "--include", "videos", "--include", "graphics", "card")
    #expect(names(both) == "1.jpg 2.MOV 3.ppm 4.jpg 5.MOD")
    #expect(both.errors == "")
    let named = try sandbox.picksel("--list", "card", "card/3.ppm")
    #expect(names(named) == "1.jpg 4.jpg 3.ppm")
    #expect(named.errors.contains("left out 2 videos,"))
    #expect(names(try sandbox.list("is:video duration>60", "--include", "all", "card")) == "2.MOV")
    try sandbox.shell("rm card/*.jpg")
    let none = try sandbox.picksel("--list", "card")
    #expect(none.status == 1)
    #expect(none.errors.contains("no photos found; left out 2 videos and 1 graphic"))
  }

  @Test func theHeaderCountsThemAndAKeyBringsThemIn() throws {
    let terminal = try sandbox.open("card")
    try terminal.expect("2 videos and 1 graphic hidden. Press I to show them.", "1/2")
    terminal.type("I")
    try terminal.expect("1/5", "► 1:15", "Added 2 videos and 1 graphic")
    #expect(!terminal.screen.text.contains("hidden"))
    try terminal.finish("q")
    // Keys that are typed ahead act on the longer list.
    #expect(names(try sandbox.open("card").finish("Ia<Enter>")) == "1.jpg 4.jpg 2.MOV 3.ppm 5.MOD")
  }

  @Test func aResumedRunStillKnowsWhatWasLeftOut() throws {
    let first = try sandbox.open("card")
    try first.expect("hidden")
    try first.finish(" <C-c>")
    #expect(names(try sandbox.picksel("--list", "--resume", "--include", "graphics")) == "1.jpg 4.jpg 3.ppm")
    let second = try sandbox.open("--resume")
    try second.expect("2 videos and 1 graphic hidden")
    second.type("I")
    try second.expect("1/5")
    try second.finish("G <C-c>")
    let third = try sandbox.open("--resume")
    try third.expect("5/5")
    #expect(!third.screen.text.contains("hidden"))
    #expect(names(try third.finish("<Enter>")) == "1.jpg 5.MOD")
  }

  @Test func aVideoIsRatedAsAPhotoIsAndLeavesThePhotosSidecarAlone() throws {
    try sandbox.write("d/a.MOV", Clips.movie(seconds: 75))
    try sandbox.write("d/a.png", PNG.encode(Bitmaps.corners()))
    try sandbox.write("d/a.xmp", xmp("xmp:Rating='2'"))
    try sandbox.mark("d/a.MOV", "4", sidecars: "always")
    #expect(try sandbox.text("d/a.MOV.xmp").contains("Rating=\"4\""))
    try sandbox.shell("rm d/a.MOV.xmp; mv d/a.MOV d/b.MOV")
    #expect(try sandbox.ratings("--include", "videos", "d") == ["d/a.png": 2, "d/b.MOV": 4])
  }

  @Test(.enabled(if: installed("ffmpeg"))) func noVideoOrGraphicIsASpareOfThePhotoThatItLooksLike() throws {
    let scene = Bitmaps.texture(seed: 1)
    try sandbox.write("d/a.png", PNG.encode(scene))
    try sandbox.write("d/b.ppm", scene.ppm)
    try sandbox.shell("cp d/a.png d/c.png; ffmpeg -v error -i d/a.png -pix_fmt yuv420p d/v.mp4; cp d/v.mp4 d/w")
    #expect(names(try sandbox.list("!is:best", "--include", "all", "d", "d/w")) == "c.png")
    #expect(names(try sandbox.list("is:best", "--include", "all", "d", "d/w")) == "a.png b.ppm v.mp4 w")
  }

  static let liveKeys: KeyValuePairs<String, String> = [
    "content.identifier": "AAAA-1", "model": "iPhone 15", "creationdate": "2024-06-01T11:59:59+0200",
  ]

  @Test(
    arguments: [
      ("the same identifier", "a.MOV", Clips.still(id: "AAAA-1"), Clips.movie(keys: liveKeys), true),
      ("the same identifier under another name", "z.mov", Clips.still(id: "AAAA-1"), Clips.movie(keys: liveKeys), true),
      ("a photo that has lost it", "a_HEVC.MOV", Clips.still(id: nil), Clips.movie(keys: liveKeys), true),
      ("nothing but the name", "a.MOV", Clips.still(id: nil), Clips.movie(), true),
      ("an MP4 of the same moment", "a.mp4", Clips.still(id: nil), Clips.movie(utc: 1_717_236_001), true),
      ("another identifier", "a.MOV", Clips.still(id: "BBBB-2"), Clips.movie(keys: liveKeys), false),
      ("another camera", "a.MOV", Clips.still(id: nil, model: "Canon EOS R5"), Clips.movie(keys: liveKeys), false),
      ("another day", "a.MOV", Clips.still(id: nil, taken: "2019:01:01 12:00:00"), Clips.movie(keys: liveKeys), false),
      ("another minute", "a.MOV", Clips.still(id: nil), Clips.movie(utc: 1_717_236_100), false),
      ("a long clip", "a.MOV", Clips.still(id: nil), Clips.movie(seconds: 30), false),
      ("a clip that is cut short", "a.MOV", Clips.still(id: nil), Bytes(Clips.movie().dropLast(30)), false),
      ("an MP4 with its poster", "a.mp4", Clips.still(id: nil), Clips.movie(), false),
      ("a namesake of neither", "z.MOV", Clips.still(id: nil), Clips.movie(keys: liveKeys), false),
    ].map(LiveCase.init))
  func aClipIsALivePhotosOnlyIfNothingSpeaksAgainstIt(_ given: LiveCase) throws {
    try sandbox.write("d/a.JPG", given.still)
    try sandbox.write("d/" + given.name, given.clip)
    try sandbox.settle(["d/a.JPG", "d/" + given.name])
    for path in ["d", "d/a.JPG"] {
      let facts = try sandbox.facts(path)
      #expect(facts["kind"] as? String == (given.isLive ? "live" : "photo"))
      #expect(facts["live_video"] as? String == (given.isLive ? "d/" + given.name : nil))
    }
    #expect(
      names(try sandbox.picksel("--list", "--include", "all", "d")) == (given.isLive ? "a.JPG" : "a.JPG " + given.name))
    #expect(
      try sandbox.picksel("--list", "d").errors.contains(
        given.isLive ? "the video of 1 Live Photo was not printed" : "left out 1 video"))
    #expect(names(try sandbox.picksel("--list", "d/" + given.name)) == given.name)
  }

  @Test func aSecondCopyOfALivePhotosVideoIsAnItem() throws {
    try sandbox.write("d/a.JPG", Clips.still(id: "AAAA-1"))
    for name in ["d/a.MOV", "d/a copy.MOV"] { try sandbox.write(name, Clips.movie(keys: Self.liveKeys)) }
    #expect(Set(try sandbox.picksel("--list", "--include", "all", "d").lines) == ["d/a.JPG", "d/a copy.MOV"])
    #expect(try sandbox.list("is:video", "d/a.MOV", "d/a copy.MOV").lines == ["d/a.MOV", "d/a copy.MOV"])
  }

  @Test(.enabled(if: installed("ffmpeg")), arguments: ["d", "d/a.MOV"]) func theLoupeStepsThroughAClip(path: String)
    throws
  {
    try sandbox.write("d/a.JPG", Clips.still(id: nil))
    try sandbox.rampClip("d/a.MOV")
    let terminal = try sandbox.open(path)
    try terminal.expect(path == "d" ? "◎ LIVE" : "► 0:02")
    func expectGrey(_ level: Int) throws {
      try terminal.wait("a grey of \(level)") {
        terminal.color(atX: 40, y: 8).isNear(Color(red: level, green: level, blue: level), within: 12)
      }
    }
    terminal.type("....")
    try expectGrey(56)
    terminal.type(String(repeating: ".", count: 20) + ",")
    try expectGrey(231)
    try terminal.expect(path == "d" ? "15 / 16" : "0:02 / 0:02")
    terminal.type(String(repeating: ",", count: 20))
    try terminal.wait("the still") { !terminal.screen.text.contains("●") }
    if path == "d" { #expect(terminal.color(atX: 40, y: 8).isNear(Color(hex: 0x2060C0))) }
  }

  @Test(.enabled(if: installed("ffmpeg"))) func withoutFFmpegHeadersStillTellAndTheRestSaysWhy() throws {
    try sandbox.write("d/a.JPG", Clips.still(id: nil))
    for name in ["d/a.MOV", "d/b.mp4", "d/c.mts"] { try sandbox.rampClip(name) }
    try sandbox.settle(["d/b.mp4", "d/c.mts"])
    let reason = "needs FFmpeg: install ffmpeg"
    sandbox.environment["PICKSEL_WITHOUT"] = "ffmpeg"
    #expect(try sandbox.facts("d/b.mp4")["duration"] as? Double == 2)
    #expect(try sandbox.facts("d/c.mts")["error"] as? String == reason)
    #expect(try sandbox.list("duration<5", "d/c.mts").status == 2)
    #expect(try sandbox.picksel("--doctor").output.contains("FFmpeg     missing; install ffmpeg"))
    let poster = try sandbox.open("--columns", "1", "d/b.mp4")
    try poster.expect(reason, "► 0:02")
    try poster.finish("q")
    #expect(try sandbox.facts("d/b.mp4")["error"] as? String == reason)
    let live = try sandbox.open("--json", "d/a.JPG")
    live.type(".")
    try live.expect(reason)
    #expect(try live.finish(" <Enter>").objects()[0]["error"] == nil)
    sandbox.environment["PICKSEL_WITHOUT"] = nil
    #expect(try sandbox.facts("d/b.mp4")["error"] == nil)
    #expect(try sandbox.facts("d/c.mts")["width"] as? Int == 96)
  }

  @Test(arguments: [["--index"], ["--list", "--stack"]]) func aFileThatHasFailedToDecodeSaysSoInJSON(options: [String])
    throws
  {
    try sandbox.write("cut.png", Bytes(PNG.encode(Bitmaps.texture(seed: 1)).prefix(900)))
    try sandbox.settle(["cut.png"])
    _ = try sandbox.run([Sandbox.binary, "cut.png"] + options)
    #expect(try sandbox.facts("cut.png")["error"] as? String == "cannot decode: the file is cut short")
  }

  @Test(arguments: [
    ("PXL_1.RAW-01.COVER.jpg", "PXL_1.RAW-02.ORIGINAL.dng"), ("PXL_1.MP.jpg", "PXL_1.dng"),
    ("PXL_1.NIGHT.RAW-01.MP.COVER.jpg", "PXL_1.NIGHT.RAW-02.ORIGINAL.dng"),
  ])
  func aPixelsNamesPair(jpeg: String, raw: String) throws {
    try sandbox.shot("d/" + jpeg)
    try sandbox.write("d/" + raw, dng(Bitmaps.corners(8, 8)))
    try sandbox.picksel("--list", "--save-album", "trip", "d")
    #expect(try sandbox.facts("d")["files"] as? [String] == ["d/" + jpeg, "d/" + raw])
    #expect(try sandbox.facts("--album", "trip")["files"] as? [String] == ["d/" + jpeg, "d/" + raw])
  }
}

struct LiveCase: Sendable, CustomTestStringConvertible {
  let testDescription: String
  let name: String
  let still: Bytes
  let clip: Bytes
  let isLive: Bool
}
