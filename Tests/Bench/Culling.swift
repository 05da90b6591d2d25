import Foundation
import Geometry
import Host
import TestSupport

/// What a large catalog, and rating, cost.
func benchCatalog() throws {
  let (empty, full) = (try Sandbox(), try Sandbox())
  let folder = Shoot.folder + "/camera"
  _ = try Shoot.camera.files()
  try full.open(folder).finish("3q")
  let fill = """
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1000000)
    INSERT INTO photos (path, fingerprint, rating, edited) SELECT CAST('/photos/IMG_' || i || '.JPG' AS BLOB), random(), i % 6, i FROM n
    """
  guard try full.run(["sqlite3", full.catalog, fill]).status == 0 else { throw TestFailure("cannot fill the catalog") }
  let firstFrames = try (0..<15).map { _ in
    try [empty, full].map { sandbox in
      let terminal = try sandbox.open(folder, size: largeScreen)
      return terminal.lastChange - terminal.started
    }
  }
  Report.atMost(
    "added to the first frame by 1,000,000 entries", median(firstFrames.map { $0[1] - $0[0] }) * 1000, 5, "ms")

  let terminal = try full.open(folder, "--no-animation", size: largeScreen)
  try terminal.settle()
  func latency(_ keys: [String]) throws -> Double {
    var index = 0
    return try median(of: 60) {
      terminal.run(for: 0.03)
      let start = Clock.now
      index += 1
      terminal.type(keys[index % keys.count])
      try terminal.wait("an answer") { terminal.lastChange > start }
      return terminal.lastChange - start
    }
  }
  let moving = try latency(["<Left>", "<Right>"])
  Report.atMost(
    "a rating key's latency beyond a move's, with no animation", (try latency(["1", "2"]) - moving) * 1000, 0.5, "ms")
  try terminal.finish("q")
  guard try full.list("rating=1", folder).lines.count == 1 else { throw TestFailure("the last rating was not kept") }
}

/// Filtering against fzf, and sorting and grouping against exiftool.
func benchFinding() throws {
  let sandbox = try Sandbox()
  try sandbox.write("list", pathList(1_000_000))
  var answers: Set<String> = []
  func keystroke(_ command: String, ready: String, opening: String) throws -> Double {
    let terminal = try PseudoTerminal(
      ["bash", "-c", "exec \(command) < list"], in: sandbox, size: largeScreen, showsOutput: true)
    try terminal.expect(ready)
    terminal.type(opening)
    terminal.run(for: 1)
    // Until the count of matches changes, which both show as soon as they have the answer.
    func count() -> String {
      let match = terminal.screen.line(command == "picksel" ? 49 : 48).firstMatch(of: /(\d+)\/(\d+)/)
      return String((command == "picksel" ? match?.2 : match?.1) ?? "")
    }
    defer { answers.insert(count()) }
    return median(
      try "1234\u{7F}\u{7F}\u{7F}987\u{7F}\u{7F}".map { key in
        let before = count()
        let time = try seconds {
          terminal.type(String(key))
          try terminal.wait("a new count") { count() != before }
        }
        terminal.run(for: 0.7)
        return time
      })
  }
  let ours = try keystroke("picksel", ready: "/1000000 ", opening: "/img_")
  Report.faster(
    "a keystroke over 1,000,000 names", ours, than: "fzf",
    try keystroke("fzf --exact", ready: "1000000/1000000", opening: "img_"))
  guard answers.count == 1 else { throw TestFailure("another count than fzf's: \(answers)") }

  try Shoot.writeSmall(2000, in: "shoot", of: sandbox)
  let (sorting, exiftool) = try sideBySide(5) {
    try sandbox.clearCache()
    return try seconds { try sandbox.shell("picksel --list --sort taken --reverse shoot > ours") }
  } _: {
    try seconds { try sandbox.shell("exiftool -fast2 -T -DateTimeOriginal -FileName shoot | sort -r > theirs") }
  }
  try sandbox.shell("cut -f2 theirs | sed s,^,shoot/, | cmp - ours")
  Report.faster("sorting 2,000 JPEGs by date, no cache", sorting, than: "exiftool", exiftool, by: 20)

  func grouping(_ folder: String, count: Int) throws -> Double {
    try sandbox.clearCache()
    let terminal = try PseudoTerminal([Sandbox.binary, "--stack", folder], in: sandbox, size: largeScreen)
    try terminal.wait("the stacks", timeout: 600) { terminal.screen.line(0).contains(" \(count / 5) stacks") }
    return terminal.lastChange - terminal.started
  }
  Report.faster(
    "grouping 2,000 JPEGs, no cache", try grouping("shoot", count: 2000), than: "exiftool's dates", exiftool)
  try Shoot.writeSmall(100_000, in: "large", of: sandbox)
  try sandbox.shell("mkdir tenth; ln large/IMG_00????.JPG tenth")
  Report.atMost(
    "grouping 100,000 against 10,000", try grouping("large", count: 100_000) / grouping("tenth", count: 10_000), 12,
    "times")
}
