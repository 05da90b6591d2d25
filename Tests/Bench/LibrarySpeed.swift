import Foundation
import Geometry
import Host
import Photos
import TestSupport

private let query = ["-r", "--sort", "taken", "--filter", "rating<4"]

/// Opening 200,000 photos, against one `stat` of each by find.
func benchLibrary() throws {
  let large = try LargeLibrary(count: 200_000)
  let small = try LargeLibrary(count: 20_000)
  let sandbox = try large.livedIn()
  let homes = [large.count: sandbox, small.count: try small.livedIn()]
  let answers = [large.count: large.answer, small.count: small.answer]
  func find() throws -> Double {
    try seconds { try sandbox.shell("find '\(large.folder)' -printf '%s %T@\\n' > /dev/null") }
  }
  func list(_ library: LargeLibrary, _ options: [String] = []) throws -> Double {
    var child: Child?
    let time = try seconds {
      child = try Child(
        [Sandbox.binary, "--list", library.folder] + query + options, in: homes[library.count] ?? sandbox)
      try waitUntil("the list ends", timeout: 900) { child?.isRunning == false }
    }
    guard child?.ending?.lines == answers[library.count] else {
      throw TestFailure("a wrong answer: \(child?.ending?.errors ?? "")")
    }
    return time
  }
  func firstRun(_ library: LargeLibrary) throws -> Double {
    try homes[library.count]?.clearCache()
    // With the files in the page cache, as find has their inodes.
    try sandbox.shell("find '\(library.folder)' -type f -print0 | xargs -0 cat > /dev/null")
    return try list(library)
  }
  /// Each run is followed by one of find, so that both meet the same machine.
  func compare(_ what: String, runs: Int, limit: Double, _ work: () throws -> Double) throws -> Double {
    let pairs = try (0..<runs).map { _ in (ours: try work(), find: try find()) }
    Report.within(limit, what, median(pairs.map(\.ours)), of: "find", median(pairs.map(\.find)))
    return median(pairs.map(\.ours))
  }
  _ = try find()
  let smallFirst = try median(of: 3) { try firstRun(small) }
  let smallSecond = try median(of: 5) { try list(small) }
  let first = try compare("first run of --list", runs: 3, limit: 8) { try firstRun(large) }
  let second = try compare("second run of --list", runs: 7, limit: 1.5) { try list(large) }
  Report.atMost("ten times the photos, first run", first / smallFirst, 12, "times")
  Report.atMost("ten times the photos, second run", second / smallSecond, 12, "times")
  let peak = try sandbox.run(["time", "-f", "%M", Sandbox.binary, "--list", large.folder] + query).errors
  Report.atMost("second run's peak memory", (Double(peak.trimmed) ?? .nan) / 1024, 150, "MB")

  try sandbox.shell("cmp \(sandbox.catalog) '\(large.folder).catalog'")

  let answer = large.answer
  let firstName = String(Bytes(answer[0]).fileName.text.prefix(10))
  _ = try compare("first screen in its final order", runs: 7, limit: 1) {
    let terminal = try PseudoTerminal([Sandbox.binary, large.folder] + query, in: sandbox, size: largeScreen)
    try terminal.wait("the whole answer") { terminal.screen.statusLine.hasPrefix(" 1/\(answer.count) ") }
    defer { _ = try? terminal.finish("q") }
    let time = Clock.now - terminal.started
    guard terminal.screen.text.contains(firstName) else { throw TestFailure("a wrong order:\n\(terminal.screen.text)") }
    return time
  }
}

/// Describing 500,000 photos, against only naming them.
func benchJSON() throws {
  let library = try LargeLibrary(count: 500_000)
  let sandbox = try library.livedIn()
  func list(_ option: String) throws -> [Double] {
    let script = "command time -f '%e %M' picksel --list -r \(option) '\(library.folder)' | wc -l"
    let ending = try sandbox.run(["bash", "-c", script], timeout: 900)
    guard ending.lines == ["\(library.count)"] else { throw TestFailure(ending.errors) }
    return ending.errors.split(whereSeparator: \.isWhitespace).compactMap { Double($0) }
  }
  _ = try list("--json")
  let figures = try sideBySide(5, [{ try list("--json") }, { try list("") }])
  Report.within(5, "--list --json on 500,000", figures[0][0], of: "--list", figures[1][0])
  Report.atMost("its peak memory", figures[0][1] / 1024, 300, "MB")
}

/// Stacks over 200,000 photos, from the index.
func benchLibraryStacks() throws {
  let large = try LargeLibrary(count: 200_000)
  let sandbox = try large.livedIn()
  let command = [Sandbox.binary, "--list", "-r", "--filter", "is:best", large.folder]
  let stacks = try sandbox.run(command, timeout: 1800).lines.count
  guard stacks == large.count / 5 else { throw TestFailure("\(stacks) stacks") }
  let times = try sideBySide(5) {
    try seconds {
      try sandbox.shell(
        "picksel --list --stack \(query.map { "'\($0)'" }.joined(separator: " ")) '\(large.folder)' > /dev/null")
    }
  } _: {
    try seconds { try sandbox.shell("find '\(large.folder)' -printf '%s %T@\\n' > /dev/null") }
  }
  Report.within(3, "second run with stacks", times.ours, of: "find", times.theirs)
}

/// The slowest answers to keys while much else is going on. Each is timed until the status line shows its effect.
func benchLibraryKeys() throws {
  let library = try LargeLibrary(count: 200_000)
  let sandbox = try library.livedIn()
  func open(_ options: String...) throws -> PseudoTerminal {
    let command = [Sandbox.binary, "-r", library.folder, "--sidecars", "never"] + options
    let terminal = try PseudoTerminal(command, in: sandbox, size: largeScreen)
    try terminal.wait("the first photos") { terminal.position == 1 }
    return terminal
  }
  func selectedCount(_ status: String) -> Substring? { status.split(separator: " ").dropFirst().first }
  func isWorking(_ terminal: PseudoTerminal) -> Bool {
    terminal.screen.line(0).contains("%") || terminal.screen.statusLine.prefix(16).contains("…")
  }
  func toggles(_ terminal: PseudoTerminal) throws -> [Double] {
    var times: [Double] = []
    while times.count < 20 || isWorking(terminal) {
      times.append(try terminal.latency(of: " ", selectedCount))
    }
    try terminal.finish("<C-c>")
    return times
  }
  Report.worstKey(
    "reading, sorting and filtering with no index", try toggles(open("--sort", "taken", "--filter", "rating<4")))
  Report.worstKey("grouping with no index", try toggles(open("--stack")))
  Report.worstKey("the same from the index", try toggles(open("--stack", "--sort", "taken", "--filter", "rating<4")))

  var terminal = try open("--filter", "rating<4", "--bind", "o:next-sort")
  try terminal.wait("the whole answer") { !isWorking(terminal) }
  var times: [Double] = []
  // Each order but sharpness, stacks on and off, and a word typed and deleted, each followed at once by Space.
  for keys in ["o", "o", "O", "o", "o", "o", "o", "b", "b", "/ i<Enter>", "/\u{17}<Enter>"] {
    terminal.type(keys)
    for _ in 0..<5 { times.append(try terminal.latency(of: " ", selectedCount)) }
    terminal.run(for: 0.5)
  }
  try terminal.finish("<C-c>")
  Report.worstKey("changing the order and the stacks", Array(times.prefix(45)))
  Report.worstKey("straight after a new filter, which Space waits for", Array(times.dropFirst(45)))

  terminal = try open("--sort", "taken", "--filter", "rating<4")
  try terminal.wait("the whole answer") { !isWorking(terminal) }
  let total = library.answer.count
  times = try (1...100).map { hidden in try terminal.latency(of: "5") { $0.contains("/\(total - hidden) ") } }
  try terminal.finish("<C-c>")
  Report.worstKey("rating under a rating filter, until the photo has left", times)

  try sandbox.write("list", pathList(1_000_000))
  terminal = try PseudoTerminal(
    ["bash", "-c", "exec picksel --sort name < <(cat list)"], in: sandbox, size: largeScreen)
  try terminal.wait("the first photos") { terminal.position == 1 }
  times = []
  while times.count < 100 || isWorking(terminal) {
    // Arrivals move the position too, so the selection's count shows that the page has been turned.
    let count = times.count + 1
    times.append(try terminal.latency(of: "<PgDn> ") { $0.contains(" \(count) selected") })
  }
  Report.worstKey("paging 1,000,000 paths under --sort name, from the start", times)
}

extension PseudoTerminal {
  fileprivate var position: Int? { Int(screen.statusLine.dropFirst().prefix { $0.isNumber }) }

  /// From the keys until `look` says something else of the status line.
  func latency(of keys: String, _ look: (String) -> some Equatable) throws -> Double {
    let before = look(screen.statusLine)
    let time = try seconds {
      type(keys)
      try wait("the effect of \(keys)") { look(screen.statusLine) != before }
    }
    run(for: 0.03)
    return time
  }
}

/// Pairs and sidecars on slow storage, and a library that has moved.
func benchSlowStorage() throws {
  let sandbox = try Sandbox()
  let scene = CameraJPEG(Bitmaps.texture(seed: 1, 96, 64))
  let raw = dng(Bitmaps.corners(16, 16))
  for index in 0..<1000 {
    try sandbox.write("nas/\(index).jpg", scene.bytes + little(index, 8))
    try sandbox.write("nas/\(index).dng", raw + little(index, 8))
    for name in ["xmp", "jpg.xmp"] { try sandbox.write("nas/\(index).\(name)", xmp("xmp:Rating='\(index % 5)'")) }
  }
  try sandbox.open("nas").finish("0l1<C-c>")
  func filter() throws -> Double {
    try seconds {
      let ending = try sandbox.picksel("--list", "--filter", "rating>=4", sandbox.path("nas"))
      guard ending.lines.count == 400 else { throw TestFailure("a wrong answer: \(ending.errors)") }
    }
  }
  try sandbox.shell("sleep 3; rm -rf ~/.cache")
  let plain = sandbox.environment
  try sandbox.interpose(on: sandbox.path("nas"), ["TROUBLE_DELAY": "5000"])
  say("  (first run, with 5 ms on every open and read: \(Report.rounded(try filter())) s)")
  let slow = try median(of: 3, filter)
  sandbox.environment = plain
  Report.atMost(
    "second run on 1,000 pairs, added by 5 ms on every open and read", slow - (try median(of: 3, filter)), 0.5, "s")

  try sandbox.shell("cp -r '\(try LargeLibrary(count: 20_000).folder)' old; find old -name '*.xmp' -delete")
  try sandbox.open("-r", "old", "--advance", "--no-animation").finish(
    String(repeating: "3", count: 20_000) + "q", timeout: 600)
  try sandbox.shell("mv old new; sync")
  let child = try Child([Sandbox.binary, "--list", "-r", "--filter", "rating=3", "new"], in: sandbox)
  try waitUntil("the list ends", timeout: 600) { !child.isRunning }
  guard child.ending?.lines.count == 20_000 else { throw TestFailure("ratings did not follow the move") }
  Report.atMost("written by the first read of a moved library of 20,000 rated photos", child.written, 100, "MB")
}
