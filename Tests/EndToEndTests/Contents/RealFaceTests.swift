import Decoding
import Faces
import Foundation
import Geometry
import Meaning
import Photos
import Pixels
import TestSupport
import Testing

/// The real models, against their makers' code and on public photos. `make test-faces` runs it.
///
/// The thresholds were set on the first 20 people of the portraits, on the actors' eyes and on the photos in
/// `training.xml`. The figures come from the rest.
@Suite(.sideBySide, .serialized, .enabled(if: ProcessInfo.processInfo.environment["PICKSEL_TEST_FACES"] != nil))
struct RealFaceTests {
  /// These were model-labelled from enlarged sheets, before any network had run on them. All other eyes are open.
  static let closed: Set<String> = ["22-06", "24-08", "26-06", "27-05", "27-06", "27-09", "36-05"]
  static let undecided: Set<String> = ["29-09", "32-06", "34-05"]

  let sandbox: Sandbox
  let workers: WorkerService
  let portraits = (21...40).flatMap { person in (1...10).map { "\(person)-\(String($0, digits: 2))" } }

  init() throws {
    sandbox = try Sandbox()
    var configuration = WorkerService.Configuration()
    configuration.program = Sandbox.binary
    workers = try WorkerService(configuration) { _, _ in }
    try sandbox.write(sandbox.home + "/.config/picksel/config", "--face-models '\(RealFaces.models)'\n")
  }

  func faces(at path: String, as content: Content = .faces) throws -> [Face] {
    let access = ContentAccess(content, models: Bytes(RealFaces.models), yields: false)
    let job = Job(.look(access, turn: .upright), of: .file(Bytes(path)), isHeavy: true)
    guard case .seen(let seen, _) = workers.run([job], urgency: .immediate).next().first?.outcome else {
      throw TestFailure("\(path) was not looked into")
    }
    return Face.decode(seen[...])
  }

  func portrait(_ name: String) throws -> Bitmap {
    try RealFaces.picture(at: "\(RealFaces.folder)/portraits/\(name).png")
  }

  /// A frame of a burst: a scene with a person on its left. Either may be out of focus.
  func frame(_ name: String, of person: String, second: Int, softFace: Bool = false, softScene: Bool = false) throws {
    func softened(_ bitmap: Bitmap, _ isSoft: Bool) -> Bitmap {
      isSoft ? bitmap.resized(to: bitmap.size.scaled(by: 0.3)).resized(to: bitmap.size) : bitmap
    }
    var ground = Bitmaps.texture(seed: 3, 750, 500)
    for y in 100..<400 {
      for x in 400..<700 where (x / 9 + y / 9) % 2 == 0 { ground[x, y] = 0xFFE0_E0E0 }
    }
    let scene = RealFaces.scene(
      softened(ground, softScene), with: softened(try portrait(person), softFace),
      in: Rect(x: 100, y: 120, width: 115, height: 140))
    try sandbox.write(name, CameraJPEG(scene, taken: "2024:06:01 10:00:0\(second)", model: "Z 6").bytes)
  }

  @Test(arguments: FaceModel.allCases) func aNetworkAgreesWithItsMakersCode(model: FaceModel) throws {
    let side = model == .iris ? 64 : model == .person ? 150 : 192
    let picture = try RealFaces.portrait().resized(to: Size(width: side, height: side))
    let colors = picture.pixels.flatMap { pixel in [0, 8, 16].map { UInt8(pixel >> $0 & 255) } }
    let path = model.path(in: Bytes(RealFaces.models)).text
    let ending = try sandbox.run(
      [RealFaces.folder + "/reference/bin/python", Sandbox.project + "/Tests/Fixtures/faces.py", path], input: colors)
    let expected = try #require(ending.objects().first?["outputs"] as? [[Double]], "\(ending.errors)")
    let input = Tensor(height: side, width: side, channels: 3)
    for (index, color) in colors.enumerated() {
      input.numbers[index] =
        model == .person ? (Float(color) - PersonNetwork.meanColor[index % 3]) / 256 : Float(color) / 255
    }
    for engine in Engine.available {
      let file = try sandbox.read(path)
      let outputs =
        model == .person
        ? [try PersonNetwork(file, on: engine).signature(of: input)]
        : try LiteNetwork(file, on: engine).outputs(for: input)
      #expect(outputs.map(\.count) == expected.map(\.count))
      let worst = zip(outputs, expected).map { ours, theirs in
        (zip(ours, theirs).map { abs(Double($0) - $1) }.max() ?? .nan) / (theirs.map(abs).max() ?? .nan)
      }
      print("\(model), on \(engine.name): the largest error is \(worst.max() ?? .nan) of the largest output")
      #expect(worst.allSatisfy { $0 < 0.01 })
    }
  }

  @Test func mainFacesAreFound() throws {
    var (found, total) = (0, 0)
    for image in try sandbox.text(RealFaces.folder + "/faces/testing.xml").split(separator: "<image file='").dropFirst()
    {
      let path = RealFaces.folder + "/faces/" + image.prefix { $0 != "'" }
      let size = Extent(try RealFaces.picture(at: path).size)
      let boxes = try faces(at: path).map { $0.box.scaled(by: size) }
      for match in image.matches(of: /top='(\d+)' left='(\d+)' width='(\d+)' height='(\d+)'/) {
        let numbers = [match.1, match.2, match.3, match.4].compactMap { Double($0) }
        let truth = Box(x: numbers[1], y: numbers[0], width: numbers[2], height: numbers[3])
        total += 1
        found += boxes.contains { max(abs($0.midX - truth.midX), abs($0.midY - truth.midY)) < truth.width / 2 } ? 1 : 0
      }
    }
    let single = try portraits.count { try faces(at: "\(RealFaces.folder)/portraits/\($0).png").count == 1 }
    print("faces found: \(found) of \(total) in groups, and \(single) of \(portraits.count) in portraits")
    #expect(total >= 20)
    #expect(100 * found >= 95 * total)
    #expect(100 * single >= 95 * portraits.count)
  }

  @Test func closedEyesAreCaught() throws {
    let called = Set(try portraits.filter { try faces(at: "\(RealFaces.folder)/portraits/\($0).png").eyes == .closed })
    let open = Set(portraits).subtracting(Self.closed).subtracting(Self.undecided)
    let (caught, alarms) = (called.intersection(Self.closed), called.intersection(open))
    print(
      "closed eyes: missed \(Self.closed.subtracting(caught)) of \(Self.closed.count); false \(alarms) of \(open.count)"
    )
    #expect(100 * caught.count >= 85 * Self.closed.count)
    #expect(100 * alarms.count <= 2 * open.count)
  }

  /// Every photo is the example in turn.
  @Test(arguments: ["portraits/[23]?-*.png portraits/40-*.png", "johns/*/*.jpg"]) func aPersonRanksFirst(
    pattern: String
  ) throws {
    let paths = try sandbox.shell("cd '\(RealFaces.folder)'; ls \(pattern) | grep -v /20-").lines
    let people = paths.map { path in path.prefix { $0 != "-" && !(path.hasPrefix("johns") && $0.isNumber) } }
    let found = try paths.map { try faces(at: RealFaces.folder + "/" + $0, as: .people) }
    var (ahead, total) = (0, 0)
    for example in paths.indices {
      let signature = found[example].first?.signature ?? []
      let distances = found.map { $0.compactMap { $0.distance(toSignature: signature) }.min() ?? .infinity }
      let stranger = paths.indices.filter { people[$0] != people[example] }.map { distances[$0] }.min() ?? 0
      let own = paths.indices.filter { $0 != example && people[$0] == people[example] }
      ahead += own.count { distances[$0] < stranger }
      total += own.count
    }
    print("\(Set(people).count) people: \(ahead) of \(total) photos rank above everyone else's")
    #expect(total >= 500)
    #expect(100 * ahead >= 95 * total)
  }

  @Test func aBurstsCoverHasOpenEyesAndThenTheSharpestFace() throws {
    try frame("burst/a-blink.jpg", of: "11-04", second: 0)
    try frame("burst/b-sharp-scene.jpg", of: "11-03", second: 1, softFace: true)
    try frame("burst/c-sharp-face.jpg", of: "11-03", second: 2, softScene: true)
    #expect(try sandbox.finish("burst", "--filter", "is:best").lines == ["burst/c-sharp-face.jpg"])
    #expect(try sandbox.finish("burst", "--filter", "is:best", "--no-config").lines != ["burst/c-sharp-face.jpg"])
    #expect(try sandbox.finish("burst", "--filter", "eyes:closed").lines == ["burst/a-blink.jpg"])
    #expect(try sandbox.finish("burst", "--filter", "is:rejected").status == 1)
    #expect(try sandbox.finish("burst", "--filter", "!is:best", "--trash").lines.count == 2)
    #expect(sandbox.exists("burst/c-sharp-face.jpg"))
  }

  /// The face fills much of the frame here, so the pixels alone say that the focus has travelled.
  @Test(arguments: [1, 5]) func aFocusThatMissesAFaceMakesNoFocusStack(pause: Int) throws {
    func softened(_ bitmap: Bitmap) -> Bitmap {
      bitmap.resized(to: bitmap.size.scaled(by: 0.2)).resized(to: bitmap.size)
    }
    let (ground, face) = (Bitmaps.scene(seed: 1, 480, 320), try RealFaces.portrait())
    for (index, parts) in [(ground, softened(face)), (softened(ground), face)].enumerated() {
      let scene = RealFaces.scene(parts.0, with: parts.1, in: Rect(x: 60, y: 60, width: 200, height: 200))
      try sandbox.write("d/\(index).jpg", CameraJPEG(scene, taken: "2024:06:01 10:00:0\(index * pause)").bytes)
    }
    #expect(try sandbox.finish("d", "--filter", "series:focus", "--no-config").lines.count == 2)
    #expect(try sandbox.finish("d", "--filter", "series:focus").lines.count == (pause == 1 ? 0 : 2))
    #expect(
      try sandbox.finish("d", "--filter", "!is:best", "--no-cache", "--trash").lines == (pause == 1 ? ["d/0.jpg"] : []))
  }

  @Test func aPasserByWithClosedEyesDoesNotCount() throws {
    let scene = RealFaces.scene(
      Bitmaps.plain(0x808080, 1500, 1000), with: try portrait("11-03"),
      in: Rect(x: 200, y: 200, width: 184, height: 224))
    for (name, width) in [("passer-by", 72), ("companion", 160)] {
      let place = Rect(x: 900, y: 300, width: width, height: width * 112 / 92)
      try sandbox.write("\(name).jpg", CameraJPEG(RealFaces.scene(scene, with: try portrait("08-07"), in: place)).bytes)
    }
    let lines = try sandbox.finish(".", "--format", "{stem} {faces} {eyes}").lines
    #expect(lines == ["companion 2 closed", "passer-by 2 open"])
  }

  @Test func theSamePersonComesFirstAndTheFacelessAreLeftOut() throws {
    try sandbox.shell("cp '\(RealFaces.folder)'/portraits/0[123]-0[123].png .")
    try sandbox.write("scene.jpg", CameraJPEG(Bitmaps.texture(seed: 1, 600, 400)).bytes)
    let ending = try sandbox.finish(
      ".", "--include", "all", "--same-person", "02-01.png", "--limit", "20", "--format", "{stem}")
    #expect(ending.lines.prefix(3).allSatisfy { $0.hasPrefix("02-") })
    #expect(ending.lines.count == 9)
    #expect(ending.errors == "")
    let refusal = try sandbox.finish(".", "--same-person", "scene.jpg", "--limit", "1")
    #expect(refusal.status == 2)
    #expect(refusal.errors.contains("scene.jpg: no face was found"))
  }

  @Test func openEyesInASidewaysPhotoAreNotCalledClosed() throws {
    for name in ["John_Salley/000183_02159543", "John_Salley/000197_02159322", "John_Simm/000304_00470122"] {
      try sandbox.shell("convert '\(RealFaces.folder)/johns/\(name).jpg' -rotate 180 \(name.suffix(8)).jpg")
    }
    #expect(try sandbox.finish(".", "--filter", "eyes:closed").lines == [])
  }

  @Test func aSidewaysPhotoIsLookedAtAgainOnceItIsTurned() throws {
    try sandbox.write("a.jpg", CameraJPEG(try portrait("11-04").turned(Orientation(exif: 3))).bytes)
    #expect(try sandbox.finish(".", "--filter", "eyes:closed").status == 1)
    try sandbox.write("a.jpg.xmp", xmp("xmlns:tiff='http://ns.adobe.com/tiff/1.0/' tiff:Orientation='3'"))
    #expect(try sandbox.finish(".", "--filter", "eyes:closed").lines.count == 1)
  }
}
