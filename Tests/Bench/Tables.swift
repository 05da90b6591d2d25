import Foundation
import Host
import Photos
import Pixels
import TestSupport

private let classes = ["bird", "boat", "cat", "cow", "deer", "dog", "frog", "horse", "plane", "truck"]

/// As pandas writes a model's scores: each in full, and no two alike.
private func scoreTable(of paths: [some StringProtocol]) -> (text: String, scores: [Double]) {
  var random = SeededRandom(seed: 1)
  let scores = paths.map { _ in Double.random(in: 0..<1, using: &random) }
  let rows = zip(paths, scores).map { "\($0),\(random.pick(classes)),\(random.pick(classes)),\($1)\n" }
  return ("path,label,predicted,score\n" + rows.joined(), scores)
}

/// A table of 1,000,000 rows.
func benchTables() throws {
  let sandbox = try Sandbox()
  let list = pathList(1_000_000)
  let table = scoreTable(of: list.split(separator: "\n")).text
  try sandbox.write("list", list)
  try sandbox.write("scores.csv", table)
  func open(_ options: String, until text: String) throws -> (seconds: Double, memory: Double) {
    let terminal = try PseudoTerminal(["bash", "-c", "exec picksel \(options)"], in: sandbox, size: largeScreen)
    try terminal.wait(text) { terminal.lastChange > 0 && terminal.screen.statusLine.contains(text) }
    let time = terminal.lastChange - terminal.started
    if text.count > 3 { terminal.run(for: 2) }
    return (time, terminal.child.peakMemory)
  }
  let frames = try (0..<21).map { _ in
    (try open("--table - < <(cat scores.csv)", until: " 1/").seconds, try open("< <(cat list)", until: " 1/").seconds)
  }
  Report.within(1.1, "first frame", median(frames.map(\.0)), of: "a plain list", median(frames.map(\.1)))
  let ours = "picksel --list --table scores.csv --sort @score"
  let theirs = "tail -n +2 scores.csv | LC_ALL=C sort -t, -g -k4,4"
  let times = try (0..<3).map { _ in
    try [ours + " > ids", ours + " --rows > rows", theirs + " > sorted"].map { command in
      try seconds { try sandbox.shell(command) }
    }
  }
  try sandbox.shell("cut -d, -f1 sorted | cmp - ids && tail -n +2 rows | cut -d, -f1-4 | cmp - sorted")
  Report.faster("read and sorted", median(times.map { $0[0] }), than: "sort -t, -g", median(times.map { $0[2] }))
  say("  (with --rows, which looks for each file and its marks: \(Report.rounded(median(times.map { $0[1] }))) s)")
  let mebibytes = Double(table.utf8.count) / Double(1 << 20)
  let peak = try sandbox.shell("command time -f %M \(ours) 2>&1 > /dev/null | tail -1").output
  say("  (the table has \(Report.rounded(mebibytes)) MiB)")
  Report.atMost(
    "peak memory of that --list", (Double(peak.trimmed) ?? .nan) / 1024 / mebibytes, 3, "times the table")
  let shown = try open("--table scores.csv --sort @score", until: "/1000000 ")
  Report.atMost("the same on the screen, workers included", shown.memory / mebibytes, 3, "times the table")
  // An ID that is not its cell cannot share the row's bytes.
  try sandbox.shell("mkdir data")
  let rooted = try open("--table scores.csv --sort @score --root data", until: "/1000000 ")
  Report.atMost("the same with --root", rooted.memory / mebibytes, 3, "times the table")
}

/// The 200 worst-scored of 20,000 images get a class each, from the table to the table.
func benchLabelling() throws {
  let sandbox = try Sandbox()
  let library = try LargeLibrary(count: 20_000)
  let paths = (0..<library.count).map(library.path)
  let (text, scores) = scoreTable(of: paths)
  try sandbox.write("scores.csv", text)
  let options = ["--table", "scores.csv", "--sort", "@score", "--sidecars", "never"]
  let terminal = try PseudoTerminal([Sandbox.binary, "--classes", "@label"] + options, in: sandbox, size: largeScreen)
  try terminal.expect("1/20000 ", "0 truck")
  say("  (sorted, with the classes on their keys: \(Report.rounded((Clock.now - terminal.started) * 1000)) ms)")
  let times = try (0..<200).map { try terminal.latency(of: String(($0 + 1) % 10)) { $0.prefix(10) } }
  try terminal.expect("19800 unclassed")
  try terminal.finish("Q")
  Report.worstKey("giving a class, until the focus has moved on", times)
  var rows: [String] = []
  let time = try seconds { rows = try sandbox.finish(options + ["--filter", "!is:unclassed", "--rows"]).lines }
  let expected = zip(scores, paths).sorted { $0.0 < $1.0 }.prefix(200).enumerated().map { [$1.1, classes[$0 % 10]] }
  guard rows.dropFirst().map({ $0.components(separatedBy: ",") }).map({ [$0[0], $0[4]] }) == expected else {
    throw TestFailure("wrong rows: \(rows.prefix(3))")
  }
  say("  (printing the 200 rows, each with the class that was typed: \(Report.rounded(time * 1000)) ms)")
}
