import Foundation
import Geometry
import Pixels
import TestSupport
import Testing

/// ncurses and the direct writer, and terminals that are not what most are.
@Suite(.sideBySide) struct RendererTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    sandbox.environment["COLORTERM"] = nil
  }

  static let terms = ["xterm-256color", "screen-256color", "linux", "vt100", "screen", "xterm"]

  @Test(arguments: Array(0..<11) + [26]) func bothRenderersShowTheSameScreen(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    sandbox.environment["TERM"] = Self.terms[seed % Self.terms.count]
    for index in 0..<14 {
      let name = ["写真\(index)", "e\u{301}°\(index)", "plain\(index)"][index % 3]
      let bitmap = Bitmaps.scene(seed: index, index % 4 == 0 ? 200 : 450, 300)
      try sandbox.write("d/\(name).jpg", CameraJPEG(bitmap).bytes)
    }
    func size() -> Size {
      Size(width: .random(in: 40...110, using: &random), height: .random(in: 12...34, using: &random))
    }
    let first = size()
    let terminals = try ["curses", "direct"].map { renderer in
      // The filter has every shape read before a key is typed, so that both make the same justified rows.
      let options = "--renderer \(renderer) --no-animation --indicator never --read-only --no-cache --filter iso>1 d"
      return try PseudoTerminal(
        [Sandbox.binary] + options.split(separator: " ").map(String.init), in: sandbox, size: first)
    }
    let keys = ["j", "j", "k", "l", "l", "h", " ", "G", "g", "v", "w", "+", "-", "r", "i", "f", "?", "\u{C}"]
    func expectTheSame(after key: String) throws {
      for terminal in terminals { try terminal.settle(quiet: 0.05) }
      func differences() -> [String] {
        zip(terminals[0].screen.spots, terminals[1].screen.spots).enumerated().filter { $1.0 != $1.1 }.prefix(3).map {
          "\($0)"
        }
      }
      try? terminals[0].wait("the direct writer's screen", timeout: 20) {
        terminals[1].pump(0)
        return differences().isEmpty
      }
      try #require(differences() == [], "after '\(key)':\n\(terminals[0].screen.text)\n\(terminals[1].screen.text)")
    }
    for terminal in terminals { try terminal.expect("1/14") }
    try expectTheSame(after: "")
    for _ in 0..<12 {
      let key = keys.randomElement(using: &random) ?? ""
      let next = Int.random(in: 0..<8, using: &random) == 0 ? size() : nil
      for terminal in terminals {
        if let next { terminal.resize(to: next) } else { terminal.type(key) }
      }
      try expectTheSame(after: next == nil ? key : "a resize")
    }
    #expect(terminals[0].screen.statusLine.contains("/14"))
  }

  func doctor(_ options: String..., kind: Emulator.Kind = .plain) throws -> String {
    try PseudoTerminal([Sandbox.binary, "--doctor"] + options, in: sandbox, kind: kind).finish().output
  }

  @Test func theDoctorNamesTheRenderer() throws {
    #expect(try doctor().contains("renderer   curses, because"))
    #expect(try doctor("--renderer", "direct").contains("renderer   direct, because --renderer"))
    #expect(try doctor(kind: .sixel).contains("renderer   direct, because"))
    #expect(try doctor("--renderer", "curses", kind: .sixel).contains("graphics   blocks, because ncurses"))
  }

  @Test func aVT52GetsNothingButItsOwnSequences() throws {
    sandbox.environment.merge(["TERM": "vt52", "COLORTERM": "truecolor"]) { $1 }
    let terminal = try PseudoTerminal([Sandbox.binary], in: sandbox, kind: .vt52)
    try terminal.expect("1/20", "Photo 6")
    terminal.type("\u{1B}C \u{1B}B\u{1B}B")
    try terminal.expect("8/20", "1 selected", "Photo 9")
    try terminal.wait("the cursor in the corner") { terminal.screen.cursor == Point(x: 0, y: 0) }
    #expect(terminal.screen.keypadSendsDigits)
    terminal.type("y")
    try terminal.expect("Not copied")
    terminal.type("\u{C}?")
    try terminal.expect("Keys")
    #expect(try terminal.finish("q<Enter>").lines == ["2"])
    #expect(terminal.screen.misunderstood == 0)
    #expect(terminal.hasShellSettings)
    let refusal = try PseudoTerminal([Sandbox.binary, "--renderer", "direct"], in: sandbox, kind: .vt52).finish()
    #expect(refusal.status == 2)
    #expect(refusal.errors.contains("--renderer direct needs an ANSI terminal"))
  }

  /// The entry moves the cursor with a sequence that xterm's never uses.
  @Test(.enabled(if: installed("tic"))) func terminfoIsObeyedEvenWithFewColourPairs() throws {
    try sandbox.write(
      "entry", "odd|odd,\n pairs#900, home@, hpa@, vpa@, cup=\\E[%p1%{1}%+%dd\\E[%p2%{1}%+%dG, use=xterm-256color,\n")
    try sandbox.shell("tic -x entry 2>/dev/null")
    sandbox.environment["TERM"] = "odd"
    let terminals = try ["curses", "direct"].map {
      try sandbox.open("--renderer", $0, "--no-animation", "--indicator", "never", "--placeholders", "200")
    }
    for _ in 0..<12 {
      for terminal in terminals {
        terminal.type("<PgDn>")
        try terminal.settle(quiet: 0.05)
      }
    }
    try terminals[0].wait("the direct writer's screen") {
      terminals[1].pump(0)
      return terminals[0].screen.spots == terminals[1].screen.spots
    }
    #expect(terminals[0].screen.absoluteMoves < 10)
    #expect(terminals[1].screen.absoluteMoves > 100)
  }

  @Test(arguments: ["C", "de_DE.ISO-8859-1", "C.UTF-8"], [Emulator.Kind.plain, .latin1])
  func theTerminalDecidesOnUnicodeWhateverTheLocale(locale: String, kind: Emulator.Kind) throws {
    sandbox.environment["LC_ALL"] = locale
    try sandbox.photos("é°.jpg")
    let terminal = try PseudoTerminal([Sandbox.binary, "é°.jpg"], in: sandbox, kind: kind)
    try terminal.expect(kind == .plain ? "é°.jpg" : "?o.jpg", kind == .plain ? "☆☆☆☆☆" : ".....")
    try terminal.settle()
    #expect(terminal.screen.text.allSatisfy(\.isASCII) == (kind == .latin1))
    #expect(try terminal.finish(" <Enter>").lines == ["é°.jpg"])
  }

  @Test(arguments: ["linux", "vt100"]) func withNoOtherScreenTheResultIsPrintedOnACleanOne(term: String) throws {
    sandbox.environment["TERM"] = term
    let terminal = try PseudoTerminal([Sandbox.binary], in: sandbox, showsOutput: true)
    try terminal.expect("1/20")
    try terminal.finish("l <Enter>")
    #expect(terminal.screen.text.filter { !$0.isWhitespace } == "2")
  }

  @Test func whatATerminalPrintsOfTheQuestionsIsWipedAtOnce() throws {
    let terminal = try sandbox.open("--renderer", "direct", kind: .careless)
    try terminal.settle()
    #expect((1..<23).allSatisfy { terminal.screen[0, $0].glyph == 32 })
  }

  @Test func aSlowLinkHandsTheScreenToTheDirectWriter() throws {
    let terminal = try PseudoTerminal([Sandbox.binary], in: sandbox, size: Size(width: 150, height: 45))
    terminal.rate = 100_000
    try terminal.wait("wrapping turned off") { !terminal.screen.modes.contains(7) }
    let direct = try sandbox.open("--renderer", "direct", "--indicator", "never", size: terminal.screen.size)
    try direct.settle()
    try terminal.wait("the direct writer's screen") { terminal.screen.spots == direct.screen.spots }
  }

  func open(in recorded: TerminalReplies) throws -> PseudoTerminal {
    sandbox.environment.merge(recorded.environment) { $1 }
    let terminal = try PseudoTerminal([Sandbox.binary], in: sandbox)
    terminal.screen.recordedReplies = recorded.replies
    return terminal
  }

  @Test func konsoleIsMadeToFreeItsImagesAndIsNotSaidToCopy() throws {
    let terminal = try open(in: .konsole)
    try terminal.wait("a picture") { terminal.screen.strings.contains { $0.bytes.starts(with: "_Ga=p".utf8) } }
    terminal.type("y")
    try terminal.expect("Not copied")
    try terminal.finish("q")
    let commands = terminal.screen.strings.map { String(decoding: $0.bytes, as: UTF8.self) }
    func images(in format: String) -> Set<Substring> {
      Set(commands.filter { $0.contains(format) }.compactMap { $0.split(separator: ",").first { $0.hasPrefix("i=") } })
    }
    #expect(!images(in: "f=100").isEmpty)
    // Leaving drops an upload that has yet to go, so more images may be freed than have arrived.
    #expect(images(in: "f=100").isSubset(of: images(in: "f=24,s=1,v=1")))
  }

  @Test func aTerminalStartedFromTmuxIsAskedAgain() throws {
    sandbox.environment["TMUX"] = sandbox.path("gone") + ",1,0"
    let terminal = try PseudoTerminal([Sandbox.binary], in: sandbox, kind: .kitty)
    try terminal.wait("a picture") { terminal.screen.strings.contains { $0.bytes.starts(with: "_Ga=p".utf8) } }
  }

  @Test(arguments: [
    (["--renderer", "ncurses"], "--renderer takes auto, curses or direct"),
    (["--graphics", "braille"], "--graphics takes auto, kitty, iterm2, sixel, octants, blocks"),
    (["--renderer", "curses", "--graphics", "sixel"], "--renderer curses draws only characters"),
  ])
  func badValues(arguments: [String], message: String) throws {
    let ending = try sandbox.run([Sandbox.binary] + arguments)
    #expect(ending.status == 2)
    #expect(ending.errors.contains(message))
  }
}
