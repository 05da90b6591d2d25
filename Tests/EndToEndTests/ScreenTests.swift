import Foundation
import Geometry
import Photos
import TestSupport
import Testing

/// The real binary on a pseudo-terminal.
@Suite(.sideBySide) struct ScreenTests {
  let sandbox: Sandbox
  init() throws { sandbox = try Sandbox() }

  @Test(arguments: [
    ("<Right> <Down> <Enter>", Int32(0), "2\n5\n"), ("<Enter><Enter>", 1, ""), ("<Esc>", 130, ""), (" <C-c>", 130, ""),
    ("<S-Right>qn<Enter>", 0, "1\n2\n"),
  ])
  func endingsByKey(keys: String, status: Int32, output: String) throws {
    let terminal = try sandbox.open()
    #expect(try terminal.finish(keys) == Ending(status: status, bytes: Bytes(output), errors: ""))
    #expect(terminal.isRestored)
    #expect(terminal.leftovers.isEmpty)
  }

  @Test(arguments: [SIGTERM, SIGINT, SIGHUP, SIGSEGV, SIGILL]) func endingsBySignalRestoreTheTerminalAndLeaveNoWorker(
    signal: Int32
  ) throws {
    let terminal = try sandbox.open()
    try terminal.settle()
    let workers = terminal.child.children
    terminal.child.signal(signal)
    #expect(try terminal.finish().status == 128 + signal)
    #expect(terminal.isRestored)
    #expect(!workers.isEmpty)
    try waitUntil("the workers are gone") { !workers.contains(where: Child.isAlive) }
  }

  @Test func picturesArriveAndThenNothingHappens() throws {
    try sandbox.write("a.jpg", CameraJPEG(Bitmaps.plain(0x2080E0)).bytes)
    let terminal = try sandbox.open("a.jpg")
    try terminal.wait("the picture") {
      terminal.screen[10, 5].background & 0xF0F0 == 0x80E0 || terminal.screen[10, 5].background & 0xF0F0 == 0x80D0
    }
    try terminal.settle(quiet: 0.5)
    let before = terminal.byteCount
    terminal.run(for: 0.5)
    #expect(terminal.byteCount == before)
  }

  @Test func aListIsUsableWhileItStreams() throws {
    mkfifo(sandbox.path("pipe"), 0o600)
    let writer = try #require(FileHandle(forUpdatingAtPath: sandbox.path("pipe")))
    let terminal = try PseudoTerminal(["sh", "-c", "exec picksel --start c < pipe"], in: sandbox)
    try writer.write(contentsOf: Bytes("a\nb\n"))
    try terminal.expect("1/2…", "no such file")
    try writer.write(contentsOf: Bytes("c\n"))
    try terminal.expect("3/3…")
    #expect(try terminal.finish(" <Enter>").lines == ["c"])
  }

  @Test func badFilesAreTilesThatSayWhyAndCanBeSelected() throws {
    try sandbox.shell(
      "mkdir d; cd d; : > a.jpg; truncate -s 4G b.jpg; mkfifo c.jpg; printf 'GIF89a\\1\\0\\1\\0\\0\\0\\0' > d.gif")
    sandbox.environment["PICKSEL_WITHOUT"] = "libvips"
    let terminal = try sandbox.open("d", size: Size(width: 100, height: 30))
    try terminal.expect("the file is empty", "not a picture", "not a regular file", "libvips42")
    #expect(try terminal.finish("a<Enter>").lines.count == 4)
  }

  @Test(.enabled(if: installed("clang")), arguments: [false, true]) func aStalledOrDeadWorkerCostsOneTile(
    isKilled: Bool
  ) throws {
    try sandbox.photos("stalled/a.jpg", "b.jpg")
    try sandbox.interpose(
      on: sandbox.path("stalled"), ["TROUBLE_DELAY": "900000000", "PICKSEL_DEADLINE": isKilled ? "60" : "3"])
    let terminal = try sandbox.open(sandbox.path("stalled/a.jpg"), sandbox.path("b.jpg"))
    terminal.type("l ")
    try terminal.expect("2/2", "✓")
    try terminal.wait("the good picture") { terminal.screen[40, 4].background >> 8 & 255 > 60 }
    if isKilled { for worker in terminal.child.workers { kill(worker, SIGKILL) } }
    try terminal.expect(isKilled ? "the decoder crashed" : "gave up after 3")
  }

  @Test func preselectionOrderAndLimit() throws {
    try sandbox.write("ids", "5\r\n2\r\n99\r\n")
    let ending = try sandbox.open("--preselect", "ids").finish(" <Enter>")
    #expect(ending.lines == ["5", "2", "1"])
    #expect(ending.errors.contains("99"))
    #expect(try sandbox.open("--preselect", "ids", "--order", "shown").finish("<Enter>").lines == ["2", "5"])
    #expect(try sandbox.picksel("--preselect", "ids", "--limit", "1").errors.contains("--limit is 1"))
    #expect(try sandbox.open("--json").finish("G <Enter>").objects().map { $0["panorama"] as? Bool } == [true])
  }

  @Test func aNameWithANewlineIsRefusedOnScreenFirstAndEscapedOnATerminal() throws {
    let terminal = try sandbox.open("--read0", input: "a\nb\0")
    terminal.type(" <Enter>")
    try terminal.expect("--print0")
    #expect(try terminal.finish("<Enter>").status == 2)
    let shown = try PseudoTerminal(
      [Sandbox.binary, "--list", "--read0"], in: sandbox, input: Bytes("a\n\u{1B}[2Jb"), showsOutput: true)
    try shown.finish()
    #expect(shown.screen.text.contains("a\\n\\x1b[2Jb"))
  }

  @Test func aTinyWindowGetsAMessageAndRecovers() throws {
    let terminal = try sandbox.open()
    terminal.type("G ")
    for (width, height, text) in [(12, 3, "Too small"), (1, 1, ""), (200, 50, "20/20")] {
      terminal.resize(to: Size(width: width, height: height))
      try terminal.wait(text) { text.isEmpty || terminal.screen.text.contains(text) }
    }
    try terminal.expect("✓", "Photo 20")
  }

  @Test(arguments: [
    ["TERM": "no-such-terminal"], ["TERM": ""], ["LANG": ""], ["TERM": "vt100", "COLORTERM": ""], ["TERM": "linux"],
    ["NO_COLOR": "1"], ["COLUMNS": "30", "LINES": "9"],
  ])
  func oddEnvironments(changes: [String: String]) throws {
    sandbox.environment.merge(changes) { $1 }
    let terminal = try sandbox.open()
    terminal.type("<Right> ")
    try terminal.expect("2/20", "1 selected")
    #expect(try terminal.finish("<Enter>").lines == ["2"])
  }

  @Test func aDumbTerminalIsRefused() throws {
    sandbox.environment["TERM"] = "dumb"
    let terminal = try PseudoTerminal([Sandbox.binary], in: sandbox)
    #expect(try terminal.finish().status == 2)
    #expect(terminal.isRestored)
  }

  @Test func keysTypedAheadSurviveOnATerminalThatAnswersNothing() throws {
    let terminal = try PseudoTerminal([Sandbox.binary], in: sandbox, kind: .mute)
    terminal.type("ll ")
    try terminal.expect("3/20", "1 selected", "✓")
    #expect(try terminal.finish("<Enter>").lines == ["3"])
  }

  @Test func lateAndSplitRepliesAndPastesAreNeverKeys() throws {
    let terminal = try sandbox.open(kind: .mute)
    for piece in [
      "\u{1B}[?6", "3;4", "c\u{1B}]11;rgb:ff", "ff/ffff/ffff\u{1B}", "\\\u{1B}[6;16;8t\u{1B}[200~a5q\r",
      "\u{1B}OB\u{1B}[201~",
    ] {
      terminal.type(piece)
      terminal.run(for: 0.08)
    }
    #expect(try terminal.finish(" <Enter>").lines == ["1"])
    #expect(try sandbox.picksel("--list", "--placeholders", "20", "--filter", "is:unrated").lines.count == 20)
  }

  @Test func repliesDueAtExitDoNotReachTheShell() throws {
    let terminal = try PseudoTerminal([Sandbox.binary], in: sandbox, kind: .kitty)
    terminal.replyDelay = 0.5
    try terminal.expect("1/20")
    try terminal.finish("<C-c>")
    terminal.run(for: 0.7)
    #expect(terminal.leftovers.isEmpty)
  }

  @Test(arguments: [(Emulator.Kind.kitty, "_Ga=p", "kitty"), (.sixel, "P0;1q", "sixel")])
  func graphicsAreDetected(kind: Emulator.Kind, start: String, name: String) throws {
    // A process that was killed may have left some, under a number that is used again.
    let earlier = try FileManager.default.contentsOfDirectory(atPath: "/dev/shm")
    let terminal = try sandbox.open(kind: kind)
    try terminal.wait("a picture") { terminal.screen.strings.contains { $0.bytes.starts(with: start.utf8) } }
    try terminal.finish("q")
    #expect(
      try FileManager.default.contentsOfDirectory(atPath: "/dev/shm").allSatisfy {
        earlier.contains($0) || !$0.hasPrefix("picksel-\(terminal.child.identifier)-")
      })
    #expect(
      try PseudoTerminal([Sandbox.binary, "--doctor"], in: sandbox, kind: kind).finish().output.contains(
        "graphics   \(name), because"))
  }

  @Test func aLightBackgroundGetsALightTheme() throws {
    let terminal = try PseudoTerminal([Sandbox.binary], in: sandbox)
    terminal.screen.backdrop = "ffff/ffff/ffff"
    try terminal.wait("light bars") { terminal.screen[0, 0].background > 0xD00000 }
  }

  @Test func theMouseAndTheClipboard() throws {
    let terminal = try sandbox.open()
    terminal.click(x: 40, y: 5)
    terminal.type("y\u{1B}[<65;9;9M")
    try terminal.expect("5/20")
    #expect(terminal.screen.strings.map(\.bytes.text) == ["]52;c;Mg=="])
    #expect(terminal.screen.modes.contains(1006))
    #expect(try !sandbox.open("--no-mouse").screen.modes.contains(1006))
  }

  @Test func aBoundCommandGetsNamesAsArgumentsAndWhatItChangesIsReloaded() throws {
    try sandbox.photos("-n $(touch hit).jpg")
    try sandbox.write("new.xmp", xmp("xmp:Rating='2'"))
    let command = "printf '%s\\n' \"$@\" > args; cp new.xmp \"$1.xmp\"; : > \"$1\"; echo on the terminal"
    let terminal = try sandbox.open("--bind", "ctrl-o:run(\(command))", "--", "-n $(touch hit).jpg")
    try terminal.settle()
    terminal.type("\u{F}")
    try terminal.expect("★★", "the file is empty")
    #expect(try sandbox.text("args") == "./-n $(touch hit).jpg\n")
    #expect(!sandbox.exists("hit"))
    #expect(try terminal.finish("q").bytes.isEmpty)
  }

  @Test func aSlowLinkStopsAnimatingAndUsesTheTerminalsScrolling() throws {
    let terminal = try PseudoTerminal(
      [Sandbox.binary, "--placeholders", "300"], in: sandbox, size: Size(width: 120, height: 40))
    terminal.rate = 100_000
    try terminal.settle()
    terminal.type("jjjj")
    try terminal.wait("a scroll") { terminal.screen.scrolls > 0 && terminal.screen.statusLine.hasPrefix(" 17/") }
  }

  @Test func thePlaceholdersPointToPhotosInTheFolder() throws {
    try sandbox.write("notes.txt", "")
    let without = try sandbox.open()
    try without.settle()
    #expect(!without.screen.statusLine.contains("picksel ."))
    try sandbox.photos("a.jpg")
    let terminal = try sandbox.open()
    terminal.type("l")
    try terminal.expect("2/20", "picksel . opens the photos here")
  }

  @Test func aSettingThatWouldGiveSharpPicturesIsMentionedOnce() throws {
    func open() throws -> PseudoTerminal {
      let terminal = try PseudoTerminal([Sandbox.binary], in: sandbox)
      terminal.screen.recordedReplies = TerminalReplies.xterm.replies
      return terminal
    }
    let first = try open()
    try first.expect("Sharper pictures: start xterm with -ti vt340")
    first.run(for: 1.1)
    first.type("l")
    try first.expect("2/20", "Space select")
    let second = try open()
    try second.settle()
    #expect(second.screen.statusLine.contains("Space select"))
  }
}
