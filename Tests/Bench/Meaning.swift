import Codecs
import Foundation
import Geometry
import Host
import Meaning
import Metadata
import Model
import Photos
import Pixels
import Searching
import TestSupport

/// Search by meaning, with the real model.
func benchMeaning() throws {
  let sandbox = try Sandbox()
  try benchPass(in: sandbox)
  try benchIndexing(in: sandbox)
  try benchQuery(in: sandbox)
}

private func benchPass(in sandbox: Sandbox) throws {
  let picture = Landscape(number: 1).draw(size: Size(width: 224, height: 224), aspect: 1)
  try sandbox.write("a.png", PNG.encode(picture))
  let narrow = Engine.available.first { $0.name == "AVX2" } ?? .fastest
  let models = try [.fastest, narrow].map(RealModel.open)
  let shared = try Descriptor.inMemory()
  defer { shared.close() }
  for model in models { model.sharePackedWeights(in: shared.sharedPath) }
  var vectors: [[Float]] = []
  let times = try (0..<9).map { _ in
    try models.map { model in try seconds { vectors.append(try model.vector(of: picture)) } }
  }
  let reference = try RealModel.reference(["pictures": Array(repeating: "a.png", count: 9)], in: sandbox)
  let expected = (reference["pictures"] as? [[Double]])?.first?.map(Float.init) ?? []
  guard vectors.allSatisfy({ cosine($0, expected) > 0.999 }) else { throw TestFailure("a wrong vector") }
  let ours = median(times.map { $0[0] })
  if Engine.fastest.name != narrow.name {
    Report.faster("a picture, on \(Engine.fastest.name)", ours, than: "on AVX2", median(times.map { $0[1] }), by: 2)
  }
  Report.faster("a picture", ours, than: "PyTorch on one thread", median(reference["seconds"] as? [Double] ?? [.nan]))
}

/// On the screen, where the text's weights are in memory too.
private func benchIndexing(in sandbox: Sandbox) throws {
  let size = Size(width: 4032, height: 3024)
  let jpeg = CameraJPEG(Bitmaps.texture(seed: 1, size.width, size.height)).bytes
  let count = 30 * Environment.coreCount
  for index in 0..<count { try sandbox.write("phone/\(index).jpg", jpeg + little(index, 8)) }
  let terminal = try sandbox.open("--model", RealModel.folder, "--search", "dog", "phone", size: largeScreen)
  try terminal.wait("the first results") { terminal.screen.text.contains(" left") }
  var (memory, keys) = (0.0, [Double]())
  while terminal.screen.text.contains("searched ") {
    keys.append(try terminal.latency(of: keys.count % 2 == 0 ? "l" : "h") { $0.prefix(6) })
    memory = max(memory, terminal.child.memory)
    terminal.run(for: 0.1)
  }
  try terminal.finish("Q")
  Report.atMost("memory while \(count) JPEGs of 12 megapixels are indexed, in all", memory, 1000, "MB")
  Report.worstKey("a move of the focus meanwhile", keys)
  try sandbox.shell("rm -r ~/.cache/picksel/meaning")
  let timed = try sandbox.shell("command time -f %e picksel --index --meaning --model '\(RealModel.folder)' phone 2>&1")
  guard timed.output.contains("\(count) can be searched"), let time = timed.lines.last.flatMap(Double.init) else {
    throw TestFailure(timed.output)
  }
  try sandbox.shell("rm -r ~/.cache/picksel/meaning")
  let alone = try seconds {
    try sandbox.shell("taskset -c 0 picksel --index --meaning --model '\(RealModel.folder)' phone")
  }
  let cores = Double(Environment.coreCount)
  Report.faster("--index --meaning for them", time, than: "on one core", alone, by: 0.85 * cores)
}

/// The vectors are random, but for one photo for each search, which has the text's own and must come first.
private func benchQuery(in sandbox: Sandbox) throws {
  let library = try LargeLibrary(count: 100_000)
  let options = ["--model", RealModel.folder, "-r", library.folder]
  let cache = sandbox.home + "/.cache/picksel"
  let name = try sandbox.shell("ls \(cache)/meaning").output.prefix { $0 != "-" }
  let file = VectorFile(cache: Bytes(cache), model: UInt64(name, radix: 16) ?? 0, vectorLength: 768)
  let model = try RealModel.open(on: .fastest)
  let texts = ["dog on a beach", "birthday cake", "snow", "a red car", "two children", "boats", "a cat asleep"]
  var random = SeededRandom(seed: 1)
  let noise = (0..<100_768).map { _ in UInt8(truncatingIfNeeded: random.next()) }
  try file.store(
    (0..<library.count).map { index in
      let path = Bytes(library.path(index))
      let header = Header(of: ByteView(try Files.read(path, limit: 1 << 20)), named: path)
      let stamp = try FileStatus(of: path).stamp
      let identity = FileIdentity(inode: Int(stamp.inode), born: 0, size: stamp.size, modified: stamp.modified)
      let subject = SearchSubject(
        index, id: path, file: FileFacts(identity, place: .at(path)),
        header: header.map { .known(FactRecord($0, fingerprint: $0.fingerprint)) } ?? .pending)
      guard index % 10_000 == 9999, index / 10_000 < texts.count else {
        return (subject, PictureVector(bytes: Bytes(noise[index..<index + 768])))
      }
      return (subject, PictureVector(try model.vector(ofTokens: model.tokenizer.tokens(of: texts[index / 10_000]))))
    })
  guard try sandbox.finish(options + ["--search", texts[0], "--limit", "1"]).lines == [library.path(9999)] else {
    throw TestFailure("the search did not find its photo")
  }
  func search(_ index: Int, on terminal: PseudoTerminal, typing: Double) throws -> Double {
    terminal.type("\\\u{15}" + texts[index])
    terminal.run(for: typing)
    return try seconds {
      terminal.type("<Enter>")
      try terminal.wait("the best, with all searched") {
        let text = terminal.screen.text
        return text.firstMatch(of: /IMG_\d+/)?.output == "IMG_0\(index)9999" && text.contains("best first")
          && !text.contains("searched")
      }
    }
  }
  func open() throws -> PseudoTerminal {
    let terminal = try PseudoTerminal([Sandbox.binary] + options, in: sandbox, size: largeScreen)
    try terminal.expect("1/100000 ")
    return terminal
  }
  let first = try texts.indices.prefix(5).map { try search($0, on: open(), typing: 2) }
  Report.atMost("a run's first search of 100,000, typed in 2 s, from Enter", median(first) * 1000, 300, "ms")
  let terminal = try open()
  let all = try texts.indices.map { try search($0, on: terminal, typing: $0 == 0 ? 0 : 0.5) }
  Report.atMost("a later one", median(Array(all.dropFirst())) * 1000, 300, "ms")
  say("  (a first search with no time for typing, straight after the start: \(Report.rounded(all[0] * 1000)) ms)")
}
