import Codecs
import Foundation
import Geometry
import Meaning
import Photos
import Pixels
import TestSupport
import Testing

/// Searches with a tiny model.
@Suite(.sideBySide) struct MeaningTests {
  let sandbox: Sandbox
  static let pictures: [String: Bitmap] = [
    "p/corners.png": Bitmaps.corners(48, 32), "p/red.png": Bitmaps.plain(0xE02020, 40, 30),
    "p/rose.png": Bitmaps.plain(0xD03038, 30, 40), "p/blue.png": Bitmaps.plain(0x2020E0, 40, 30),
    "p/grey.png": Bitmaps.plain(0x909090, 40, 30),
  ]

  init() throws {
    sandbox = try Sandbox()
    try TinyModel().write(in: sandbox)
    for (name, bitmap) in Self.pictures { try sandbox.write(name, PNG.encode(bitmap)) }
  }

  func list(_ arguments: String...) throws -> Ending { try sandbox.finish(["--model", "model"] + arguments) }

  func scores(_ ending: Ending) throws -> [String: Double] {
    try ending.objects().reduce(into: [:]) { $0[$1["id"] as? String ?? ""] = $1["score"] as? Double }
  }

  /// The model's own, best first.
  func expected(_ text: String) throws -> [(name: String, score: Double)] {
    let model = try Model.open(ModelFolder(Bytes(sandbox.path("model"))), on: .fastest)
    let target = try model.vector(ofTokens: model.tokenizer.tokens(of: text))
    return try Self.pictures.map { ($0, cosine(target, try model.vector(of: $1))) }.sorted { $0.1 > $1.1 }
  }

  /// How many times a vector has been stored.
  var storedCount: Int {
    get throws {
      (Int(try sandbox.shell("cat ~/.cache/picksel/meaning/* 2>/dev/null | wc -c").output.trimmed) ?? -1) / 60
    }
  }

  @Test func aSearchRanksByTheModelsScores() throws {
    let wanted = try expected("dog on a beach")
    let found = try list("p", "--search", "Dog on a beach!", "--json")
    #expect(try found.objects().map { $0["id"] as? String } == wanted.map(\.name))
    for (name, score) in wanted { #expect(try abs((scores(found)[name] ?? .nan) - score) < 0.01) }
    let others = wanted.map(\.name).filter { $0 != "p/red.png" }
    #expect(
      try list("p", "--search", "dog on a beach", "--filter", "!red", "--limit", "2").lines == Array(others.prefix(2)))
    #expect(try list("p", "--json").objects().allSatisfy { $0["score"] == nil })
  }

  @Test func likenessGoesByThePicturesOwnPixels() throws {
    var jpeg = CameraJPEG(Bitmaps.plain(0x2020E0, 300, 200))
    jpeg.thumbnail = JPEG.encode(Bitmaps.plain(0xE02020, 150, 100), quality: 90)
    try sandbox.write("example.jpg", jpeg.bytes)
    #expect(try list("p", "--like", "example.jpg", "--limit", "9").lines.first == "p/blue.png")
    let lines = try list("p", "--like", "p/red.png", "--format", "{name} {score:.2}").lines
    #expect(lines.first == "red.png 1.00")
    #expect(lines.dropFirst().first?.hasPrefix("rose.png") == true)
    try sandbox.write("turned.jpg", CameraJPEG(Bitmaps.corners(48, 32).turned(Orientation(exif: 3))).bytes)
    let before = try scores(list("turned.jpg", "--like", "p/corners.png", "--json"))["turned.jpg"] ?? .nan
    try sandbox.write("turned.jpg.xmp", xmp("xmlns:tiff='http://ns.adobe.com/tiff/1.0/' tiff:Orientation='3'"))
    let after = try scores(list("turned.jpg", "--like", "p/corners.png", "--json"))["turned.jpg"] ?? .nan
    #expect(before < after)
    #expect(after > 0.999)
  }

  @Test func onlyWhatHasChangedIsIndexedAgain() throws {
    #expect(try sandbox.picksel("--index", "--meaning", "--model", "model", "p").errors.contains("5 can be searched"))
    let before = try scores(list("p", "--search", "car", "--json"))
    try sandbox.shell("mv p q && mv q/red.png q/other.png && cp -r model copy")
    #expect(
      try scores(sandbox.finish("q", "--model", "copy", "--search", "car", "--json"))["q/other.png"]
        == before["p/red.png"])
    #expect(try storedCount == 5)
    try sandbox.shell("cat q/blue.png > q/other.png")
    #expect(try scores(list("q", "--search", "car", "--json"))["q/other.png"] == before["p/blue.png"])
    #expect(try storedCount == 6)
    try TinyModel(seed: 2).write(in: sandbox)
    #expect(try scores(list("q", "--search", "car", "--json"))["q/blue.png"] != before["p/blue.png"])
    #expect(try storedCount == 11)
    try sandbox.picksel("--clear-cache")
    #expect(try storedCount == 0)
  }

  @Test func aTornOrDamagedIndexCostsOnlyThoseVectors() throws {
    let before = try list("p", "--search", "car", "--json")
    try sandbox.shell(
      "cd ~/.cache/picksel/meaning; truncate -s -7 *; printf xxxx | dd of=$(ls) bs=1 seek=30 conv=notrunc")
    for _ in 0..<2 { #expect(try list("p", "--search", "car", "--json") == before) }
    #expect(try storedCount == 7)
  }

  @Test(.enabled(if: installed("clang"))) func aKilledRunKeepsWhatItHadDone() throws {
    for index in 0..<40 { try sandbox.photos("p/\(index).jpg") }
    try sandbox.picksel("--index", "p")
    let plain = sandbox.environment
    try sandbox.interpose(on: sandbox.path("p"), ["TROUBLE_DELAY": "150000"])
    let child = try Child([Sandbox.binary, "--index", "--meaning", "--model", "model", sandbox.path("p")], in: sandbox)
    sandbox.environment = plain
    try waitUntil("some are stored") { try storedCount >= 2 }
    child.signal(SIGKILL)
    try waitUntil("it has ended") { !child.isRunning }
    #expect(try storedCount < 45)
    #expect(try list("p", "--search", "car", "--json").lines.count == 45)
    #expect(try storedCount == 45)
  }

  @Test func withNoRoomASearchStillAnswersButIndexingFails() throws {
    try sandbox.write(sandbox.home + "/.cache/picksel/meaning", "in the way")
    let found = try list("p", "--search", "car", "--limit", "9")
    #expect(try found.lines == expected("car").map(\.name))
    #expect(found.errors.contains("cannot keep the index"))
    #expect(try sandbox.picksel("--index", "--meaning", "--model", "model", "p").status == 2)
  }

  @Test func whatCannotBeSearchedIsLastAndIsNamed() throws {
    try sandbox.write("p/a.jpg", "no picture")
    let found = try list("p", "--search", "car", "--json")
    let last = try #require(found.objects().last)
    #expect(last["id"] as? String == "p/a.jpg")
    #expect(last["score"] == nil)
    #expect(last["error"] != nil)
    #expect(found.status == 0)
    #expect(found.errors.contains("1 cannot be searched by meaning, such as p/a.jpg"))
    #expect(try list("p", "--search", "car", "--limit", "6").lines == expected("car").map(\.name))
    #expect(try sandbox.picksel("--index", "--meaning", "--model", "model", "p").errors.contains("such as p/a.jpg"))
  }

  @Test(.enabled(if: installed("clang"))) func theBestFewAreInDoubtIfOneCouldNotBeRead() throws {
    try sandbox.photos("nas/a.jpg")
    try sandbox.interpose(on: sandbox.path("nas"), ["TROUBLE_UNREADABLE": "1"])
    let found = try list("p", sandbox.path("nas/a.jpg"), "--search", "car", "--limit", "2")
    #expect(found.status == 2)
    #expect(found.output.isEmpty)
    #expect(found.errors.contains("cannot be sure of the answer"))
  }

  @Test(arguments: [
    (["--search", " "], "--search takes some words"), (["--search", "?!", "--json"], "punctuation does not count"),
    (["--search", "a", "--trash"], "need --limit"), (["--search", "a", "--sort", "name"], "sets the order"),
    (["--like", "none.jpg", "--json"], "none.jpg: no such file"),
    (["--like", "p/red.png", "--search", "a"], "only one"),
    (["--meaning"], "goes with --index"), (["--search", "a", "--save-album", "b"], "need --limit"),
  ])
  func aSenselessSearchIsRefused(arguments: [String], complaint: String) throws {
    let ending = try sandbox.finish(["p", "--model", "model"] + arguments)
    #expect(ending.status == 2, "\(ending.errors)")
    #expect(ending.output.isEmpty, "\(ending.errors)")
    #expect(ending.errors.contains(complaint), "\(ending.errors)")
  }

  @Test func anyTextGivesARanking() throws {
    for text in ["犬 🐕‍🦺 كلب", "\u{1B}[2J"] { #expect(try list("p", "--search", text, "--limit", "9").lines.count == 5) }
    let long = try list("p", "--search", String(repeating: "dog ", count: 30_000), "--limit", "9")
    #expect(long.lines.count == 5)
    #expect(long.errors.contains("only its first"))
  }

  @Test func aBadModelIsNamed() throws {
    func altered(_ change: (inout TinyModel) -> Void) -> Bytes {
      var model = TinyModel()
      change(&model)
      return model.weights
    }
    let whole = TinyModel().weights
    let cases: [(name: String, bytes: Bytes, complaint: String)] = [
      ("model.safetensors", whole.dropLast(), "model.safetensors: it is cut short"),
      ("model.safetensors", Bytes("<html>Sign in</html>"), "not a safetensors file"),
      ("model.safetensors", altered { $0.tensors.removeLast() }, "it has no vision_model.head.mlp.fc2.bias"),
      ("model.safetensors", altered { $0.type = "BF16" }, "only F32"),
      ("model.safetensors", altered { $0.tensors[0].shape = [18, 72] }, "another shape"),
      ("model.safetensors", altered { $0.tensors[0].numbers[5] = .nan }, "not a number"),
      ("model.safetensors", altered { $0.tensors[$0.tensors.count - 2].numbers[5] = .infinity }, "not a number"),
      ("spiece.model", Bytes(TinyModel.vocabulary.prefix(999)), "spiece.model: it is cut short"),
      ("config.json", Bytes("{}"), "describes another model"),
    ]
    for (name, bytes, complaint) in cases {
      try TinyModel().write(in: sandbox)
      try sandbox.write("model/" + name, bytes)
      let ending = try list("p", "--search", "car", "--limit", "9")
      #expect(ending.status == 2, "\(ending.errors)")
      #expect(ending.output.isEmpty, "\(ending.errors)")
      #expect(ending.errors.contains(complaint), "\(ending.errors)")
    }
  }

  @Test func onTheScreenKeysSearchAndEscGoesBack() throws {
    let best = try expected("red car").map(\.name)
    #expect(
      try sandbox.open("--model", "model", "p").finish("\\red car<Enter> l <Enter>").lines == Array(best.prefix(2)))
    #expect(try sandbox.open("--model", "model", "--search", "red car", "p").finish(" <Enter>").lines == [best[0]])
    let terminal = try sandbox.open("--model", "model", "--start", "p/red.png", "p")
    terminal.type("M")
    try terminal.expect("like red.png", "1/5", "leave the search")
    // Keys act on the ranking that shows, which may be of the first few photos.
    try terminal.wait("the whole ranking") {
      let screen = terminal.screen.text
      let places = ["rose", "blue", "corners", "grey"].compactMap { screen.range(of: $0 + ".png")?.lowerBound }
      return !screen.contains("searched") && places.count == 4 && places.min() == places[0]
    }
    terminal.type("l <Esc>")
    try terminal.expect("4/5")
    #expect(try terminal.finish(" <Enter>").lines == ["p/rose.png", "p/red.png"])
  }
}
