import Foundation
import TestSupport
import Testing

/// What people type because fzf has taught them to.
@Suite(.sideBySide) struct FzfHabitTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("d/a b.jpg", "d/b a.jpg")
  }

  /// What xterm sends for each.
  static let keys: KeyValuePairs<String, String> = [
    "bspace": "\u{7F}", "ctrl-space": "\0", "ctrl-j": "\n", "ctrl-\\": "\u{1C}", "ctrl-]": "\u{1D}", "ctrl-6": "\u{1E}",
    "ctrl-/": "\u{1F}", "alt-enter": "\u{1B}\r", "alt-space": "\u{1B} ", "alt-bs": "\u{1B}\u{7F}", "alt-é": "\u{1B}é",
    "ctrl-alt-x": "\u{1B}\u{18}", "ctrl-backspace": "\u{8}", "insert": "\u{1B}[2~", "alt-up": "\u{1B}[1;3A",
    "shift-home": "\u{1B}[1;2H", "ctrl-delete": "\u{1B}[3;5~", "ctrl-alt-shift-page-down": "\u{1B}[6;8~",
    "scroll-up": "\u{1B}[<64;5;5M", "shift-scroll-down": "\u{1B}[<69;5;5M",
    "right-click": "\u{1B}[<2;5;5M\u{1B}[<2;5;5m",
    "double-click": String(repeating: "\u{1B}[<0;5;5M\u{1B}[<0;5;5m", count: 2), "alt-]": "\u{1B}]",
  ]

  @Test func everyKeyRunsItsOwnBinding() throws {
    let bindings = Self.keys.enumerated().flatMap { ["--bind", "\($1.key):run-silent(echo \($0) >> log)"] }
    try sandbox.write("log", "")
    let terminal = try PseudoTerminal([Sandbox.binary, "d", "--no-animation"] + bindings, in: sandbox)
    try terminal.expect("a b.jpg")
    try terminal.settle()
    for (index, (name, sent)) in Self.keys.enumerated() {
      // The mouse is not heeded while a command runs, so it may have to try again.
      var resend = Date()
      try terminal.wait(name) {
        if Date() >= resend { (_, resend) = (terminal.type(sent), Date() + 1) }
        return try sandbox.text("log").hasSuffix("\(index)\n")
      }
    }
    #expect(try Set(sandbox.text("log").split(separator: "\n")).count == Self.keys.count)
  }

  @Test func unboundKeysCountAsThePlainOnes() throws {
    let terminal = try sandbox.open("d")
    try terminal.expect("a b.jpg")
    #expect(try terminal.finish("\u{1B}[1;3C \n").lines == ["d/b a.jpg"])
  }

  @Test(arguments: ["ctrl-1", "shift-a", "ctrl-enter", "alt-f1"]) func aKeyThatNoTerminalSendsIsRefused(name: String)
    throws
  {
    #expect(try sandbox.finish("d", "--bind", name + ":up").errors.contains("no key is called '\(name)'"))
  }

  @Test(arguments: [#"fuzzy:a\ b"#, #"fuzzy:"a\ b jpg""#]) func anEscapedSpaceIsALetter(query: String) throws {
    #expect(try sandbox.list(query, "d").lines == ["d/a b.jpg"])
  }
}
