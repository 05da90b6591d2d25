import Codecs
import Decoding
import Foundation
import Geometry
import Meaning
import Photos
import Pixels
import TestSupport
import Testing

/// SigLIP itself, against `transformers`. `make test-model` runs it.
@Suite(.sideBySide, .serialized, .enabled(if: ProcessInfo.processInfo.environment["PICKSEL_TEST_MODEL"] != nil))
struct RealModelTests {
  static let texts = [
    "dog on a beach", "A photo of a DOG's bowl, isn't it?!", "  two\tspaces \n and\u{A0}more\u{3000}",
    "naïve café İstanbul ΟΔΟΣ",
    "cafe\u{301} ﬁsh ＦＵＬＬ ½ ² ™ ㍿", "海辺の犬", "كلب على الشاطئ", "собака на пляже", "कुत्ता", "🐕‍🦺 on a 🏖️",
    "3.14 1,000 2024-06-01",
    "“curly” — dash… ¿qué?", "zero\u{200B}width\u{FEFF} soft\u{AD}hyphen \u{1}\u{7F}", "a▁b", "snake_case <b>&amp;</b>",
    "\u{FFFD}\u{10FFFF}", "x", String(repeating: "a very long search ", count: 40),
    "supercalifragilisticexpialidocious",
  ]

  func vectors(_ value: Any?) -> [[Float]] { (value as? [[Double]] ?? []).map { $0.map(Float.init) } }

  @Test func textsGiveTheSameTokensAndVectors() throws {
    let reference = try RealModel.reference(["texts": Self.texts], in: Sandbox())
    let (tokens, expected) = (try #require(reference["tokens"] as? [[Int]]), vectors(reference["texts"]))
    let model = try RealModel.open(on: .fastest)
    let cosines = try Self.texts.enumerated().map { index, text in
      #expect(model.tokenizer.tokens(of: text) == tokens[index], "\(text)")
      return cosine(try model.vector(ofTokens: model.tokenizer.tokens(of: text)), expected[index])
    }
    print("\(cosines.count) texts: the least cosine is \(cosines.min() ?? .nan)")
    #expect(cosines.allSatisfy { $0 >= 0.999 })
  }

  @Test func theSamePixelsGiveTheSameVectors() throws {
    let sandbox = try Sandbox()
    let pictures =
      (1...4).map { Landscape(number: $0).draw(size: Size(width: 224, height: 224), aspect: 1) }
      + [Bitmaps.scene(seed: 1, 224, 224), Bitmaps.corners(224, 224)]
    let names = pictures.indices.map { "\($0).png" }
    for (name, picture) in zip(names, pictures) { try sandbox.write(name, PNG.encode(picture)) }
    let expected = vectors(try RealModel.reference(["pictures": names], in: sandbox)["pictures"])
    let model = try RealModel.open(on: .fastest)
    let cosines = try pictures.indices.map { cosine(try model.vector(of: pictures[$0]), expected[$0]) }
    print("\(cosines.count) pictures: the least cosine is \(cosines.min() ?? .nan)")
    #expect(cosines.allSatisfy { $0 >= 0.999 })
  }

  /// Generated files, and the JPEGs among the sample photos.
  @Test func filesGiveNearlyTheSameVectors() throws {
    let sandbox = try Sandbox()
    let sizes = [(4032, 3024), (900, 1600), (6000, 1000), (160, 100)].map { Size(width: $0, height: $1) }
    var paths = try sizes.enumerated().map { index, size in
      let picture = Landscape(number: index + 1).draw(size: size, aspect: Extent(size).aspect)
      try sandbox.write("\(index).jpg", CameraJPEG(picture, orientation: index == 1 ? 6 : 1).bytes)
      return sandbox.path("\(index).jpg")
    }
    if let samplePhotos {
      paths += try sandbox.finish("-r", samplePhotos, "--filter", "ext:jpg width>0", "--pairs", "jpeg").lines
    }
    let expected = vectors(try RealModel.reference(["pictures": paths], in: sandbox)["pictures"])
    var found: [[Float]] = []
    let worker = Worker(cache: nil) { if case .ended(.vector(let answer)) = $0 { found.append(answer.vector) } }
    let access = ModelAccess(
      folder: Bytes(RealModel.folder), stamp: ModelFolder(Bytes(RealModel.folder)).stamp)
    for path in paths { worker.perform(Job(.embed(access, turn: .upright), of: .file(Bytes(path)), isHeavy: true)) }
    try #require(found.count == paths.count && expected.count == paths.count)
    let cosines = zip(found, expected).map(cosine)
    print(
      "\(cosines.count) files: the least cosine is \(cosines.min() ?? .nan), the median \(cosines.sorted()[cosines.count / 2])"
    )
    for (path, value) in zip(paths, cosines) { #expect(value >= 0.98, "\(path)") }
  }
}
