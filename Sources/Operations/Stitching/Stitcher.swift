import Checking
import Decoding
import Geometry
import Host
import MarkRules
import Metadata
import Model
import Photos

/// Makes a panorama. The workers turn the frames into upright sRGB JPEGs, so that every format can be stitched, and
/// Hugin does the rest.
struct Stitcher {
  let operation: FileOperation
  let exporter: Exporter
  let workers: WorkerService
  let pace: Pace

  private static let mostFrames: Int = 200
  private static let project: String = "project.pto"
  /// Frames are not made smaller than this, or too few spots would be found in them.
  private static let leastSide: Int = 1600

  /// The panorama travels as its first frame, whose stored marks these are. The shortfalls say what it lacks.
  func panorama(of frames: [SourceItem], checked: CheckedPhotos, stored: MergedMarks?) throws(TransferError) -> (
    Cargo, shortfalls: [String]
  ) {
    let (jpeg, picture, shortfalls) = try stitch(frames, in: checked.table)
    let described = try exporter.describing(jpeg, picture, of: frames[0], checked: checked, stored: stored)
    var cargo = Cargo(frames[0], place: operation.fileName.withoutExtension)
    var file: Transfer = cargo.transfers[0]
    file.target = cargo.stem + operation.fileName.dropFirst(cargo.place.count)
    file.content = described.bytes
    file.access = frames.reduce(file.access) { $0.narrowed(to: $1.files[0].status.access) }
    cargo.transfers = [file]
    cargo.frames = frames
    return (cargo, shortfalls + described.shortfalls)
  }

  /// Transfers that do nothing. They put the frames on record, so that undoing can see whether those are still there.
  static func reliance(on frames: [SourceItem]) -> [Transfer] {
    frames.map { frame in
      var transfer = Transfer(.companion, from: frame.files[0].path, frame.files[0].status, to: frame.files[0].path)
      transfer.makesTarget = false
      return transfer
    }
  }

  /// Returns a JPEG with no metadata, the first frame's credits with the panorama's place on its sphere, and what the
  /// frames lack.
  private func stitch(_ frames: [SourceItem], in table: PhotoTable) throws(TransferError) -> (
    Bytes, PictureFacts, shortfalls: [String]
  ) {
    guard (2...Self.mostFrames).contains(frames.count) else {
      throw TransferError("a panorama takes 2 to \(Self.mostFrames) frames, and this would have \(frames.count)")
    }
    let hugin = try Hugin()
    let share: Int = frames.reduce(0) { $0 + $1.byteCount } / 12
    func run(_ command: [String]) throws(TransferError) {
      try hugin.run(command) { pace.advance(0) }
      pace.advance(share)
    }
    func edit(_ command: String...) throws(TransferError) { try run(command + ["-o", Self.project, Self.project]) }
    try run(["nona", "--help"])
    var (picture, shortfalls) = try write(frames, in: table, for: hugin)
    // The angle of view is only a first guess, which the overlaps correct.
    try run(["pto_gen", "-p", "0", "-f", "50", "-o", Self.project] + frames.indices.map { "\($0).jpg" })
    try edit("cpfind", "--multirow")
    try refuseStrays(among: frames, in: hugin)
    try edit("cpclean")
    try edit("autooptimiser", "-p")
    try edit("pto_var", "--opt", "y,p,r,v")
    try edit("autooptimiser", "-n", "-m", "-l")
    try edit(
      "pano_modify", "--projection=2", "--center", "--fov=AUTO", "--canvas=AUTO", "--crop=AUTO",
      "--output-exposure=AUTO")
    guard var output = try hugin.project(Self.project).output else {
      throw TransferError("the frames leave no rectangle to crop to")
    }
    if case let percent = Self.percent(toFit: output.part.size, in: operation.size), percent < 100 {
      try edit("pano_modify", "--canvas=\(percent)%", "--crop=AUTO")
      output = try hugin.project(Self.project).output ?? output
    }
    try run(["nona", "--seam=blend", "-m", "JPEG", "-z", "100", "-o", "panorama", Self.project])
    let goal = Job.Goal.export(
      side: operation.size ?? FileOperation.sizes.upperBound, quality: operation.quality, turn: .upright)
    let outcome: JobOutcome? = workers.run([Job(goal, of: .file(hugin.path(of: "panorama.jpg")))], urgency: .ahead)
      .next().first?.outcome
    guard case .encoded(let jpeg, _, _) = outcome else {
      throw TransferError("the panorama cannot be read back: \(outcome?.failure.reason ?? "it was not decoded")")
    }
    picture.place(at: output.part, onSphereOf: output.circle)
    return (jpeg, picture, shortfalls)
  }

  /// Returns the first frame's facts, and what the frames lack.
  private func write(_ frames: [SourceItem], in table: PhotoTable, for hugin: Hugin) throws(TransferError) -> (
    PictureFacts, [String]
  ) {
    var first = PictureFacts()
    var shortfalls: [String] = []
    let side: Int = max(Self.leastSide, operation.size ?? FileOperation.sizes.upperBound)
    for some in Array(frames.indices).batches(of: Environment.coreCount) {
      let jobs: [Job] = some.map {
        Job(
          .export(side: side, quality: 98, turn: table.turn(of: frames[$0].photo).known ?? .upright),
          of: .file(frames[$0].files[0].path))
      }
      let batch: JobBatch = workers.run(jobs, urgency: .ahead)
      while case let endings = batch.next(), !endings.isEmpty {
        for (place, outcome) in endings {
          let name: String = frames[some[place]].files[0].given.escaped
          guard case .encoded(let jpeg, let facts, let shortfall) = outcome else {
            throw TransferError("\(name): \(outcome.failure.reason)")
          }
          try hugin.write(jpeg, to: "\(some[place]).jpg")
          if some[place] == 0 { first = facts }
          if let shortfall { shortfalls.append("\(name): \(shortfall)") }
        }
      }
      guard pace.advance(0) else { throw TransferError(.cancelled, at: operation.fileName) }
    }
    return (first, shortfalls)
  }

  private func refuseStrays(among frames: [SourceItem], in hugin: Hugin) throws(TransferError) {
    let strays: [String] = try hugin.project(Self.project).strays(among: frames.count).map {
      frames[$0].files[0].given.escaped
    }
    guard !strays.isEmpty else { return }
    let which: String =
      strays.count == frames.count ? "these frames do not overlap" : "these do not overlap the other frames"
    throw TransferError("nothing was stitched, because \(which): " + strays.joined(separator: ", "))
  }

  /// To how many percent the panorama can be drawn without being needlessly large, or too large for a JPEG.
  private static func percent(toFit size: Size, in side: Int?) -> Int {
    let longest = Double(max(size.width, size.height))
    let wanted: Double = side.map { (100 * Double($0) / longest).rounded(.up) + 1 } ?? 100
    let possible: Double =
      99
      * min(Double(FileOperation.sizes.upperBound) / longest, (Double(Limits.pixels) / Double(size.area)).squareRoot())
    return max(1, Int(min(100, wanted, possible)))
  }
}
