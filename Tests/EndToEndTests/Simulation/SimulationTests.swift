import Foundation
import TestSupport
import Testing

/// Random work on real files: no photo that nobody rejected is listed as rejected, and no mark is lost.
@Suite(.sideBySide) struct SimulationTests {
  /// `make simulate` sets how many steps there are in all, and then runs them in longer scripts.
  static let steps = ProcessInfo.processInfo.environment["PICKSEL_STEPS"].flatMap { Int($0) }
  static let length = steps == nil ? 12 : 50
  static let firstSeed = ProcessInfo.processInfo.environment["PICKSEL_SEED"].flatMap { Int($0) } ?? 0
  static let seeds = firstSeed..<firstSeed + (steps.map { ($0 + length - 1) / length } ?? 200)
  /// Much of a step is waiting, so more run at once than there are cores.
  static let lanes = 6

  @Test func marksStayWithTheirPhotos() async {
    // Threads start at once, where tasks would wait behind every other test.
    let (failures, sender) = AsyncStream.makeStream(of: String.self)
    let running = DispatchGroup()
    for lane in 0..<Self.lanes {
      running.enter()
      Thread.detachNewThread {
        defer { running.leave() }
        for seed in Self.seeds where seed % Self.lanes == lane {
          guard let found = Self.failure(seed: seed) else { continue }
          // A long run would otherwise keep it to itself until the other lanes have ended.
          FileHandle.standardError.write(Data((found + "\n").utf8))
          sender.yield(found)
          // A long run goes on, so that one pass finds all that it can.
          if Self.steps == nil { return }
        }
      }
    }
    running.notify(queue: .global()) { sender.finish() }
    for await failure in failures { Issue.record("\(failure)") }
  }

  /// Scripts that long runs have found.
  @Test(arguments: 0..<27) func rareSequences(number: Int) throws {
    let (a, b, c, other) = ("v/a.jpg", "v/b.jpg", "v/c.jpg", "w/a.jpg")
    let scripts: [[Step]] = [
      [.shoot(a), .rate(a, -1, makingSidecar: false), .link(a, to: b, isSymbolic: false), .moveFolder("v", to: "w")],
      [
        .shoot(a), .shoot(other), .rateElsewhere(other, 2, .byReplacing), .rate(a, 3, makingSidecar: true),
        .rate(other, -1, makingSidecar: false), .rateElsewhere(other, 0, .byReplacing),
        .move(other, to: a, withSidecar: true),
      ],
      [
        .shoot(a), .link(a, to: other, isSymbolic: false), .link(a, to: c, isSymbolic: false),
        .rate(a, -1, makingSidecar: true),
        .copy(c, to: a, withSidecar: true, keepingTimes: true), .move(c, to: a, withSidecar: false),
      ],
      [
        .shoot(b), .link(b, to: c, isSymbolic: false), .link(b, to: other, isSymbolic: false), .shoot(b),
        .rate(other, -1, makingSidecar: false), .move(other, to: b, withSidecar: false),
      ],
      [
        .shoot(a), .rate(a, -1, makingSidecar: true), .move(a, to: other, withSidecar: true),
        .move(other, to: a, withSidecar: false),
        .shoot(other), .rate(a, -1, makingSidecar: true),
      ],
      [
        .shoot(other), .rate(other, 3, makingSidecar: true), .move(other, to: c, withSidecar: false),
        .rate(c, -1, makingSidecar: true), .move(c, to: other, withSidecar: true),
        .rateElsewhere(other, 3, .byReplacing),
      ],
      [
        .shoot(b), .rate(b, -1, makingSidecar: true), .move(b, to: c, withSidecar: true),
        .move(c, to: b, withSidecar: false), .importIntoDarktable(b),
      ],
      [
        .shoot(b), .rate(b, -1, makingSidecar: true), .shoot(other), .shoot(b), .rate(other, 2, makingSidecar: false),
        .finish(b, .move(to: "x"), undoing: false), .move(other, to: b, withSidecar: false),
        .rateElsewhere(b, -1, .inPlace),
      ],
      [
        .shoot(a), .rate(a, 0, makingSidecar: true), .copy(a, to: b, withSidecar: true, keepingTimes: false),
        .rate(b, -1, makingSidecar: false), .move(a, to: c, withSidecar: false), .shoot(b),
        .copy(b, to: "w/c.jpg", withSidecar: true, keepingTimes: true),
        .finish("w/c.jpg", .move(to: "v"), undoing: false),
        .finish(c, .copy(to: "w"), undoing: false), .rateElsewhere("w/c.jpg", -1, .inPlace),
      ],
      [
        .shoot(a), .rate(a, -1, makingSidecar: false), .finish(a, .copy(to: "w"), undoing: true), .rotate(a, .inPlace),
        .copy(a, to: other, withSidecar: false, keepingTimes: true),
      ],
      [
        .shoot(b), .copy(b, to: other, withSidecar: false, keepingTimes: false), .rate(other, 4, makingSidecar: true),
        .finish(other, .copy(to: "v"), undoing: true),
      ],
      [
        .shoot(a), .copy(a, to: b, withSidecar: false, keepingTimes: false), .rate(a, 4, makingSidecar: false),
        .copy(b, to: other, withSidecar: false, keepingTimes: true), .rate(other, 1, makingSidecar: false),
        .copy(other, to: a, withSidecar: false, keepingTimes: false), .clearExtras(carrying: true),
      ],
      [
        .shoot(a), .rate(a, 0, makingSidecar: false), .editMetadata(a, .byReplacing),
        .finish(a, .copy(to: "w"), undoing: false),
        .rateElsewhere(other, 5, .inPlace), .delete(other, withSidecar: false),
      ],
      [
        .shoot(b), .finish(b, .move(to: "w"), undoing: false), .rate("w/b.jpg", 2, makingSidecar: false),
        .finish("w/b.jpg", .move(to: "x"), undoing: true), .rateFromShell("w/b.jpg", -1),
        .move("w/b.jpg", to: "x/b.jpg", withSidecar: false), .rateElsewhere("x/b.jpg", 2, .inPlace),
      ],
      [
        .shoot(a), .rate(a, 4, makingSidecar: false), .backUp(a), .finish(a, .copy(to: "w"), undoing: false),
        .copyFolder("w", to: "x"), .rate(a, 0, makingSidecar: true), .rateElsewhere(other, 2, .byReplacing),
        .clearExtras(carrying: false), .shoot(a), .rate(a, 2, makingSidecar: false),
        .restoreBackup(a, withSidecar: true),
        .finish(a, .copy(to: "w"), undoing: true),
      ],
      [
        .shoot(b), .finish(b, .move(to: "w"), undoing: false),
        .copy("w/b.jpg", to: a, withSidecar: true, keepingTimes: true),
        .rateFromShell(a, 0), .rateElsewhere(a, 2, .byReplacing), .move("w/b.jpg", to: b, withSidecar: false),
        .finish(a, .copy(to: "w"), undoing: false), .shoot(other), .finish(b, .move(to: "x"), undoing: false),
      ],
      [
        .shoot(b), .rate(b, -1, makingSidecar: false), .finish(b, .copy(to: "w"), undoing: false),
        .finish(b, .copy(to: "x"), undoing: false), .openSecond("x/b.jpg"), .move("x/b.jpg", to: b, withSidecar: false),
        .rateInSecond(3), .finish(b, .move(to: "w"), undoing: true),
      ],
      [
        .shoot(a), .rate(a, 0, makingSidecar: false), .editMetadata(a, .byReplacing),
        .finish(a, .move(to: "w"), undoing: false),
        .move(other, to: c, withSidecar: false), .finish(c, .copy(to: "x"), undoing: false),
        .rateElsewhere("x/c.jpg", 5, .inPlace), .delete("x/c.jpg", withSidecar: false),
      ],
      [
        .shoot(a), .rate(a, -1, makingSidecar: true), .shoot(c),
        .copy(c, to: a, withSidecar: false, keepingTimes: true),
        .rate(c, 1, makingSidecar: true), .delete(c, withSidecar: false),
      ],
      [
        .shoot(a), .shoot("x/b.jpg"), .copy("x/b.jpg", to: c, withSidecar: false, keepingTimes: true),
        .rateElsewhere(c, -1, .byReplacing), .rate(c, 1, makingSidecar: true), .rateElsewhere(c, -1, .byReplacing),
        .finish("x/b.jpg", .copy(to: "w"), undoing: false), .clearExtras(carrying: false),
        .finish(a, .trash, undoing: true),
      ],
      [
        .shoot("w/b.jpg"), .rateFromShell("w/b.jpg", 2), .finish("w/b.jpg", .copy(to: "v"), undoing: false),
        .link("w/b.jpg", to: b, isSymbolic: false), .rate(b, 5, makingSidecar: false),
        .move(b, to: a, withSidecar: true),
        .finish(a, .copy(to: "w"), undoing: false), .clearExtras(carrying: false),
      ],
      [
        .shoot(a), .rate(a, 0, makingSidecar: true), .rateElsewhere(a, 3, .byReplacing),
        .link(a, to: "w/b.jpg", isSymbolic: false), .shoot(a), .move("w/b.jpg", to: "x/b.jpg", withSidecar: true),
        .finish("x/b.jpg", .copy(to: "v"), undoing: false), .rate(b, 0, makingSidecar: false), .importIntoDarktable(b),
        .move(a, to: "x/b.jpg", withSidecar: true),
      ],
      [
        .shoot(a), .rate(a, -1, makingSidecar: true), .copy(a, to: "x/a.jpg", withSidecar: true, keepingTimes: false),
        .rate("x/a.jpg", 0, makingSidecar: true), .changeDisk("x", to: "w", keepingTimes: true, listingBoth: true),
        .rotate(other, .byReplacing), .finish(other, .trash, undoing: false),
      ],
      [
        .shoot(a), .link(a, to: other, isSymbolic: false), .rate(other, -1, makingSidecar: false),
        .rotate(other, .byReplacing),
      ],
      [
        .shoot(other), .link(other, to: b, isSymbolic: false), .rate(other, 3, makingSidecar: true),
        .move(other, to: "x/c.jpg", withSidecar: false), .rateElsewhere("x/c.jpg", -1, .byReplacing),
        .editMetadata(b, .byReplacing),
      ],
      [
        .shoot(a), .rate(a, 4, makingSidecar: false), .link(a, to: b, isSymbolic: false),
        .rate(b, 2, makingSidecar: true),
        .move(b, to: other, withSidecar: false), .shoot(a),
      ],
      [
        .shoot(a), .finish(a, .copy(to: "x"), undoing: false), .editMetadata(a, .inPlace), .backUp(a),
        .link("x/a.jpg", to: other, isSymbolic: false), .rate(other, -1, makingSidecar: false),
        .restoreBackup(a, withSidecar: false), .move(other, to: "w/b.jpg", withSidecar: true),
      ],
    ]
    try World.run(scripts[number], limit: .max)
  }

  @Test func aFailureShrinksToItsCause() {
    let script = Step.script(seed: 1, length: 300)
    func fails(_ steps: [Step]) -> Bool { steps.map { "\($0)" }.drop { $0 != "purge" }.contains("look") }
    #expect(Step.shrink(script, fails: fails).map { "\($0)" } == ["purge", "look"])
  }

  /// The shortest script that goes wrong, if this seed's does.
  private static func failure(seed: Int) -> String? {
    func violation(in script: [Step], limit: Int = .max) -> (any Error)? {
      do { try World.run(script, limit: limit) } catch { return error }
      return nil
    }
    // Steps that find nothing to do are not counted, so there are some to spare.
    let script = Step.script(seed: seed, length: 4 * length)
    guard let first = violation(in: script, limit: length) else { return nil }
    let count = (first as? World.Failure)?.stepCount ?? script.count
    let short = Step.shrink(Array(script.prefix(count))) { violation(in: $0) != nil }
    return (["seed \(seed): \(violation(in: short) ?? first)"] + short.map { "  \($0)" }).joined(separator: "\n")
  }
}
