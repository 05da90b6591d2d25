import Foundation
import Photos
import TestSupport
import Testing

/// Each change to a file goes wrong in turn. Every file must still be whole somewhere, and the same command finish the job.
@Suite(.sideBySide, .enabled(if: installed("clang") && OtherDisk.isAvailable)) struct InterruptionTests {
  enum Work: CaseIterable {
    case copy, move, moveToOtherDisk, trash, export, undoMoveToOtherDisk
  }

  enum Trouble: CaseIterable {
    case fault, fullDisk, interrupt, kill

    var settings: [String: String] {
      switch self {
      case .fault: [:]
      case .fullDisk: ["TROUBLE_PERSIST": "1"]
      case .interrupt: ["TROUBLE_SIGNAL": "\(SIGINT)"]
      case .kill: ["TROUBLE_SIGNAL": "\(SIGKILL)"]
      }
    }
  }

  /// `make simulate` takes every step, the catalog's among them. `make test` shares out the others among the troubles.
  static let isThorough = SimulationTests.steps != nil

  @Test(arguments: Work.allCases, Trouble.allCases) func nothingIsLostAndRunningAgainFinishes(
    work: Work, trouble: Trouble
  ) throws {
    let (sandbox, disk) = (try Sandbox(), try OtherDisk())
    let out =
      [.moveToOtherDisk, .undoMoveToOtherDisk].contains(work)
      ? disk.folder + "/out" : work == .trash ? sandbox.trash + "/files" : "out"
    let option =
      work == .trash ? ["--trash"] : [work == .copy ? "--copy-to" : work == .export ? "--export" : "--move-to", out]
    let forward = [Sandbox.binary, "--no-cache", "--list"] + option + ["card"]
    let command = work == .undoMoveToOtherDisk ? [Sandbox.binary, "--undo"] : forward
    let plain = sandbox.environment
    var mark = ""
    for step in 1... where Self.isThorough || step % 4 == Trouble.allCases.firstIndex(of: trouble) {
      for folder in [sandbox.path("card"), sandbox.path(out), sandbox.home + "/.local"] {
        try? FileManager.default.removeItem(atPath: folder)
      }
      try sandbox.card()
      try sandbox.finish("--no-cache", "card/c.jpg", "--mark", "rating=5")
      let card = try sandbox.files(in: "card")
      if work == .undoMoveToOtherDisk { _ = try sandbox.run(forward) }
      mark = sandbox.root + "/mark-\(step)"
      let watched = [Self.isThorough ? sandbox.root : sandbox.folder, sandbox.trash, disk.folder].joined(separator: ":")
      try sandbox.interpose(
        on: watched, trouble.settings.merging(["TROUBLE_FAIL_AT": "\(step)", "TROUBLE_MARK": mark]) { $1 })
      let troubled = try sandbox.run(command)
      sandbox.environment = plain
      let (left, arrived) = (try sandbox.files(in: "card"), try sandbox.files(in: out))
      let context: Comment =
        "step \(step): \(troubled.status) \(troubled.errors) \(left.keys.sorted()) \(arrived.keys.sorted())"
      #expect([0, 2, 130, 137].contains(troubled.status), context)
      #expect(card.allSatisfy { left[$0] == $1 || arrived[$0] == $1 }, context)
      for (name, bytes) in Array(left) + arrived where !name.hasPrefix(".picksel-") && name != "c.jpg.xmp" {
        // A file may be caught while it is set aside. It must be whole, and the next run must give it its name back.
        let wholes = name.hasPrefix("picksel-aside-") ? Array(card.values) : [card[name]].compactMap { $0 }
        #expect(wholes.contains(bytes) || (work == .export && bytes.suffix(2) == [0xFF, 0xD9]), context)
      }
      #expect(troubled.lines.allSatisfy { sandbox.exists($0) == (work != .trash) }, context)
      if troubled.status != 0 { _ = try sandbox.run(command) }
      try checkFinished(work, card: card, out: out, in: sandbox, context)
      guard sandbox.exists(mark) else { return #expect(step > 6) }
    }
  }

  private func checkFinished(_ work: Work, card: [String: Bytes], out: String, in sandbox: Sandbox, _ context: Comment)
    throws
  {
    let (left, arrived) = (try sandbox.files(in: "card"), try sandbox.files(in: out))
    let outcome: Comment = "\(context), then \(left.keys.sorted()) \(arrived.keys.sorted())"
    let stays = [.copy, .export, .undoMoveToOtherDisk].contains(work)
    #expect(left == (stays ? card : [:]), outcome)
    switch work {
    case .export: #expect(arrived.keys.sorted() == ["a.jpg", "b.jpg", "c.jpg"], outcome)
    case .undoMoveToOtherDisk: #expect(arrived.isEmpty, outcome)
    case .trash:
      #expect(arrived == card, outcome)
      #expect(try sandbox.names(in: sandbox.trash + "/info") == card.keys.sorted().map { $0 + ".trashinfo" }, outcome)
      return
    case .copy, .move, .moveToOtherDisk:
      #expect(arrived.filter { $0.key != "c.jpg.xmp" } == card, outcome)
      #expect(arrived["c.jpg.xmp"] != nil, outcome)
    }
    let folder = work == .undoMoveToOtherDisk ? "card" : out
    #expect(try sandbox.ratings("--no-cache", folder).sorted { $0.key < $1.key }.map(\.value) == [3, 0, 5], outcome)
  }
}
