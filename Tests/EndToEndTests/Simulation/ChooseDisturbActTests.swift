import Foundation
import Photos
import Pixels
import TestSupport
import Testing

/// Chooses photos, disturbs them while the run waits for its turn, and then lets it act.
///
/// The model knows only what a user would: which picture each file holds, and what was last said of that file.
@Suite(.sideBySide) struct ChooseDisturbActTests {
  static let seeds = 0..<(SimulationTests.steps.map { $0 / 100 } ?? 40)

  @Test(arguments: seeds) func nothingIsTakenThatWasNotMeant(seed: Int) throws { try Scenario(seed: seed).run() }
}

private final class Scenario {
  /// `number` tells a file from its copies, whatever it is called.
  struct File: Equatable {
    let number: Int
    let picture: Int
    var rating = 0
  }

  struct Run {
    let filter: String
    let child: Child
    /// The files that the filter listed, by the paths that they had then.
    let chosen: [String: File]
  }

  let sandbox: Sandbox
  var random: SeededRandom
  var files: [String: File] = [:]
  /// The picture in each file that the user has last starred or rescued, by the file's number.
  var wanted: [Int: Int] = [:]
  var fileCount = 0
  var story: [String] = []

  init(seed: Int) throws {
    sandbox = try Sandbox()
    random = SeededRandom(seed: seed)
  }

  func run() throws {
    for picture in 0..<4 {
      for _ in 0..<Int.random(in: 1...3, using: &random) { try addFile(of: picture) }
    }
    for path in paths where Int.random(in: 0..<3, using: &random) == 0 { try rate(path, -1) }
    let lock = try OperationsLock(in: sandbox)
    let isTrashing = Bool.random(using: &random)
    var runs = [try choose(isTrashing: isTrashing, behind: lock)]
    for _ in 0..<Int.random(in: 0...4, using: &random) { try disturb() }
    if Bool.random(using: &random) { runs.append(try choose(isTrashing: isTrashing, behind: lock)) }
    for _ in 0..<Int.random(in: 0...2, using: &random) { try disturb() }
    lock.release()
    for run in runs { story.append("\(run.filter): \(try run.child.waitForEnding().errors)") }
    try judge(runs, isTrashing: isTrashing)
  }

  private var paths: [String] { files.keys.sorted() }

  private func judge(_ runs: [Run], isTrashing: Bool) throws {
    let told = Comment(rawValue: story.joined(separator: "\n"))
    let taken = files.filter { !sandbox.exists($0.key) }
    for (path, file) in taken {
      let choosers = runs.filter { $0.chosen[path]?.number == file.number }
      #expect(!choosers.isEmpty, "\(path) was never chosen\n\(told)")
      let hasCopyLeft = files.contains { $0.value.picture == file.picture && taken[$0.key] == nil }
      // A copy may also have gone as a reject, which is its user's own decision.
      let lostCopyAsReject = taken.contains { other in
        other.value.picture == file.picture && other.value.rating == -1
          && runs.contains { $0.filter == "is:rejected" && $0.chosen[other.key] != nil }
      }
      let isMeant = choosers.contains { run in
        if run.filter == "is:rejected" { return file.rating == -1 }
        // Moving every copy loses none.
        return hasCopyLeft || lostCopyAsReject || (!isTrashing && run.filter != "is:extra")
      }
      #expect(isMeant, "\(path) no longer passed, or was the last copy\n\(told)")
    }
    // A check that refused everything would pass all of the above.
    // But the marks of a copy that was wanted, and has gone, save its picture from the trash.
    let saved = wanted.filter { number, _ in isTrashing && !files.contains { $1.number == number && taken[$0] == nil } }
      .values
    for run in runs where run.filter == "is:rejected" {
      let untouched = run.chosen.filter { files[$0.key] == $0.value && !saved.contains($0.value.picture) }
      #expect(untouched.keys.filter { taken[$0] == nil } == [], "\(told)")
    }
    let arrived = try sandbox.files(in: isTrashing ? sandbox.trash + "/files" : "out").filter {
      $0.key.hasSuffix(".jpg")
    }.values
    let expected = taken.values.map { Self.bytes(of: $0.picture) }
    #expect(Set(arrived.map { $0.stableHash() }) == Set(expected.map { $0.stableHash() }), "\(told)")
  }

  private func choose(isTrashing: Bool, behind lock: OperationsLock) throws -> Run {
    let filter = pick(["is:rejected", "is:rejected", "is:extra", "is:extra", "is:duplicate in:a", "is:duplicate in:b"])
    let listed = try sandbox.list(filter, "-r", "d").lines
    let operation = isTrashing ? ["--trash"] : ["--move-to", "out"]
    let child = try Child([Sandbox.binary, "--list", "-r", "d", "--filter", filter] + operation, in: sandbox)
    try lock.waitUntilQueued(child)
    story.append("choose \(filter) \(operation): \(listed)")
    return Run(filter: filter, child: child, chosen: files.filter { listed.contains($0.key) })
  }

  private func disturb() throws {
    guard files.count > 2 else { return }
    let path = pick(paths)
    switch Int.random(in: 0..<6, using: &random) {
    case 0: try move(path, to: newPath())
    case 1: try move(path, to: pick(paths.filter { $0 != path }))
    case 2:
      try shell("rm \(path)")
      files[path] = nil
    case 3:
      try shell("rm \(path)")
      try addFile(of: 100 + fileCount, at: path)
    default: try rate(path, files[path]?.rating == -1 ? pick([0, 4]) : pick([-1, 4]))
    }
  }

  private func move(_ path: String, to target: String) throws {
    try shell("mkdir -p d/a d/b; mv \(path) \(target)")
    files[target] = files.removeValue(forKey: path)
  }

  private func rate(_ path: String, _ rating: Int) throws {
    try shell("\(Sandbox.binary) --list \(path) --mark rating=\(rating)")
    files[path]?.rating = rating
    if let file = files[path] { wanted[file.number] = rating == -1 ? nil : file.picture }
  }

  private func addFile(of picture: Int, at given: String? = nil) throws {
    let path = given ?? newPath()
    fileCount += 1
    try sandbox.write(path, Self.bytes(of: picture))
    files[path] = File(number: fileCount, picture: picture)
    story.append("\(path) holds picture \(picture)")
  }

  private func newPath() -> String {
    fileCount += 1
    return "d/\(pick(["a", "b"]))/\(fileCount).jpg"
  }

  private func shell(_ script: String) throws {
    story.append(script)
    try sandbox.shell(script)
  }

  private func pick<Value>(_ values: [Value]) -> Value { values[Int.random(in: values.indices, using: &random)] }

  private static func bytes(of picture: Int) -> Bytes { CameraJPEG(Bitmaps.texture(seed: picture + 1, 48, 32)).bytes }
}
