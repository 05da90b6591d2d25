import Codecs
import Decoding
import Faces
import Geometry
import Host
import Meaning
import Model
import Photos
import Pixels
import Scanning
import Searching
import TestSupport

/// Faces and eyes, against the search's look at the same file. The target names version 1.1's, which is slower still.
func benchFaces() throws {
  let sandbox = try Sandbox()
  let scene = RealFaces.scene(
    Bitmaps.texture(seed: 1, 6000, 4000), with: try RealFaces.portrait(),
    in: Rect(x: 2000, y: 700, width: 2000, height: 2000))
  var jpeg = CameraJPEG(scene)
  jpeg.second = JPEG.encode(scene.resized(to: Size(width: 1620, height: 1080)), quality: 85)
  try sandbox.write("one.jpg", jpeg.bytes)
  var outcome = JobOutcome.finished
  let worker = Worker(cache: nil) { if case .ended(let ended) = $0 { outcome = ended } }
  Heap.hoard(true)
  func time(_ goal: Job.Goal, isRight: (JobOutcome) -> Bool) throws -> Double {
    let time = seconds { worker.perform(Job(goal, of: .file(Bytes(sandbox.path("one.jpg"))), isHeavy: true)) }
    guard isRight(outcome) else { throw TestFailure("a wrong answer: \(outcome)") }
    return time
  }
  var model = ModelAccess(
    folder: Bytes(RealModel.folder), stamp: ModelFolder(Bytes(RealModel.folder)).stamp)
  let shared = try Descriptor.inMemory()
  defer { shared.close() }
  model.sharedWeights = shared.sharedPath
  let (ours, search) = try sideBySide(15) {
    try time(.look(ContentAccess(.faces, models: Bytes(RealFaces.models), yields: false), turn: .upright)) {
      if case .seen(let seen, _) = $0 { Face.decode(seen[...]).eyes == .open } else { false }
    }
  } _: {
    try time(.embed(model, turn: .upright)) { if case .vector = $0 { true } else { false } }
  }
  Report.within(0.25, "faces and eyes of a portrait, from its preview", ours, of: "the search's look", search)

  let group = RealFaces.scene(
    Bitmaps.texture(seed: 2, 6000, 4000), with: try RealFaces.portrait(),
    in: Rect(x: 2000, y: 700, width: 500, height: 500))
  let distant = CameraJPEG(group).bytes
  for index in 0..<40 {
    try sandbox.write("shoot/\(index).jpg", (index % 2 == 0 ? jpeg.bytes : distant) + little(index, 8))
  }
  try watch(["shoot", "--face-models", RealFaces.models, "--filter", "faces>=0"], .faces, in: sandbox)
  try benchSecondRun(of: "faces>=2", .faces, options: ["--face-models", RealFaces.models]) { index in
    Face.encode(Array(repeating: Face(box: .unit), count: index % 100 == 0 ? 2 : index % 2))
  }
}

func benchPlaces() throws {
  let sandbox = try Sandbox()
  let library = try TravelLibrary(in: sandbox)
  let (ours, dates) = try sideBySide(9) {
    try library.time("place:portugal")
  } _: {
    try library.time("taken:2010-01-01..2010-01-20")
  }
  Report.within(1.2, "place: over 200,000 indexed photos", ours, of: "a filter on dates", dates)
}

/// A third each of screenshots, scanned pages and phones' photos of signs.
func benchText() throws {
  let sandbox = try Sandbox()
  let words = "The invoice for the garden furniture is due at the end of next month, with delivery"
  try sandbox.write(
    "scene.jpg", CameraJPEG(Landscape(number: 1).draw(size: Size(width: 4032, height: 3024), aspect: 4 / 3)).bytes)
  try sandbox.shell(
    """
    mkdir papers; for n in 1 2 3 4; do
      lines() { for line in $(seq $1); do echo "$n$line \(words)"; done; }
      convert -size 1920x1080 xc:'#f4f4f4' -font DejaVu-Sans -pointsize 18 -annotate +200+100 "$(lines 15)" papers/screen$n.png
      convert -size 2480x3508 xc:white -font DejaVu-Serif -pointsize 44 -annotate +150+300 "$(lines 40)" papers/page$n.jpg
      convert scene.jpg -fill '#1040a0' -draw 'rectangle 1000,1000 2100,1300' -fill white -font DejaVu-Sans-Bold \\
        -pointsize 160 -annotate +1100+1210 "Invoice $n" papers/sign$n.jpg
    done
    """)
  let languages = try TextReader.languages()
  let (ours, theirs) = try sideBySide(3) {
    try seconds {
      let found = try sandbox.finish("papers", "--include", "all", "--no-cache", "--filter", "text:invoice").lines
      guard found.count == 12 else { throw TestFailure("found only \(found)") }
    }
  } _: {
    try seconds {
      try sandbox.shell(
        "ls papers/* | OMP_THREAD_LIMIT=1 xargs -P \(Environment.coreCount) -I {} tesseract {} - -l \(languages) 2>&1")
    }
  }
  Report.within(
    1, "text: over 12 files on a first run, in \(languages)", ours, of: "tesseract for each, one to a core", theirs)
  try watch(["papers", "--include", "all", "--filter", "text:invoice"], .text, in: sandbox)
  try benchSecondRun(of: "text:invoice", .text) { index in
    Bytes(index % 100 == 0 ? String(repeating: words, count: 12) : index % 10 == 0 ? "Station Road 12 Exit" : "")
  }
}

/// Presses keys on the screen for as long as photos are being looked into.
private func watch(_ arguments: [String], _ content: Content, in sandbox: Sandbox) throws {
  let terminal = try PseudoTerminal([Sandbox.binary] + arguments, in: sandbox, size: largeScreen)
  try terminal.wait("two results") {
    terminal.screen.line(0).contains(content.task) && terminal.screen.statusLine.contains(/1\/[2-9]/)
  }
  var keys: [Double] = []
  while terminal.screen.line(0).contains(content.task) {
    keys.append(try terminal.latency(of: keys.count % 2 == 0 ? "l" : "h") { $0.prefix(2) })
    terminal.run(for: 0.05)
  }
  let peaks = try sandbox.shell(
    "for id in $(pgrep -f 'picksel --internal-worker$'); do grep VmHWM /proc/$id/status; done"
  ).lines
  _ = try terminal.finish("Q")
  Report.worstKey("while \(content.task)", keys)
  let kilobytes = peaks.compactMap { Double($0.filter(\.isNumber)) }.max() ?? .nan
  Report.atMost("the largest worker's peak meanwhile", kilobytes / 1000, 500, "MB")
}

/// Looking into 200,000 photos would take hours, so what they hold is made up and put in the index. One in a hundred passes.
private func benchSecondRun(of filter: String, _ content: Content, options: [String] = [], seen: (Int) -> Bytes) throws
{
  let sandbox = try Sandbox()
  let library = try TravelLibrary(in: sandbox)
  let models = content == .text ? Bytes(try TextReader.languages()) : []
  let basis = Readers.basis(
    stamp: ContentReader.stamp(of: ContentAccess(content, models: models, yields: false)), header: FactRecord())
  let disk = DiskPhotos(
    feed: PathFeed(origins: []), cache: ThumbnailCache(folder: Bytes(sandbox.home + "/.cache/picksel")),
    workers: try WorkerService(WorkerService.Configuration()) { _, _ in }, clearsDrafts: false)
  for index in 0..<TravelLibrary.count {
    let path = Bytes(library.path(index))
    disk.remember(Contents(seen(index), as: content, basis: basis), of: try FileStatus(of: path).version(at: path))
  }
  disk.flush()
  let (ours, dates) = try sideBySide(9) {
    try library.time(filter, options)
  } _: {
    try library.time("taken:2010-01-01..2010-01-20")
  }
  Report.within(1.2, "\(filter) over 200,000 indexed photos", ours, of: "a filter on dates", dates)
}

/// Tiny indexed JPEGs, a hundred to a day and a folder. Each day is spent around another spot, most of them in Europe.
private struct TravelLibrary {
  static let count = 200_000
  let sandbox: Sandbox
  let folder = "\(Shoot.folder)/travels"

  init(in sandbox: Sandbox) throws {
    self.sandbox = sandbox
    var random = SeededRandom(seed: 1)
    func fraction() -> Double { Double(random.next() % 100_000) / 100_000 }
    var jpeg = CameraJPEG(Bitmaps.plain(0x808080, 16, 16), model: "iPhone 15")
    var spot = SIMD2<Double>.zero
    for index in 0..<(sandbox.exists(path(Self.count - 1)) ? 0 : Self.count) {
      if index % 100 == 0 { spot = index % 10_000 == 0 ? [38.72, -9.14] : [44 + 9 * fraction(), 22 * fraction()] }
      jpeg.position = spot + 0.05 * SIMD2(fraction(), fraction())
      jpeg.taken = Timestamp(secondsSince1970: 1_262_304_000 + index / 100 * 86_400 + index % 100 * 60)?.iso
      try sandbox.write(path(index), jpeg.bytes + little(index, 8))
    }
    try sandbox.shell("sync; sleep 3")
    _ = try time("taken:2010-01-01..2010-01-20")
  }

  func path(_ index: Int) -> String { "\(folder)/\(index / 10_000)/\(index / 100)/IMG_\(index).JPG" }

  func time(_ filter: String, _ options: [String] = []) throws -> Double {
    try seconds {
      let ending = try sandbox.run(
        [Sandbox.binary, "--list", "-r", folder, "--filter", filter] + options, timeout: 900)
      guard ending.bytes.count(where: { $0 == 10 }) == Self.count / 100 else {
        throw TestFailure("\(filter): \(ending.errors)")
      }
    }
  }
}
