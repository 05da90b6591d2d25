import Foundation
import Geometry
import TestSupport
import Testing

/// A tmux server on a socket of its own, running a shell.
final class Tmux {
  private let sandbox: Sandbox

  init(in sandbox: Sandbox) throws {
    self.sandbox = sandbox
    try run("-f", "/dev/null", "new-session", "-d", "-x", "80", "-y", "24", "env PS1='ready> ' bash --norc")
    try expect("ready>")
  }

  deinit { _ = try? run("kill-server") }

  @discardableResult
  func run(_ arguments: String...) throws -> String {
    try sandbox.run(["tmux", "-u", "-S", sandbox.root + "/tmux"] + arguments).output
  }

  func expect(_ texts: String...) throws {
    var shown = ""
    try waitUntil("tmux shows \(texts):\n\(shown)") {
      shown = try run("capture-pane", "-p")
      return texts.allSatisfy(shown.contains)
    }
  }
}

@Suite(.sideBySide) struct MultiplexerTests {
  @Test(.enabled(if: installed("tmux"))) func pickingInTmuxWithSuspendAndResize() throws {
    let sandbox = try Sandbox()
    let tmux = try Tmux(in: sandbox)
    try tmux.run("send-keys", "LANG= picksel | tr '\\n' +", "Enter")
    try tmux.expect("1/20", "▄")
    try tmux.run("send-keys", "Down", "Space", "S-Right", "r")
    try tmux.expect("2 selected", "╭", "✓")
    try tmux.run("send-keys", "C-z")
    try tmux.expect("Stopped", "ready>")
    try tmux.run("resize-window", "-x", "130", "-y", "30")
    try tmux.run("send-keys", "fg", "Enter")
    try tmux.expect("5/20", "Photo 8")
    try tmux.run("send-keys", "End", "v", "v")
    try tmux.expect("20/20", "carousel")
    try tmux.run("send-keys", "Enter")
    try tmux.expect("4+5+ready> \n".trimmingCharacters(in: .whitespacesAndNewlines))
  }

  @Test(.enabled(if: installed("tmux"))) func clicksReachThroughTmux() throws {
    let sandbox = try Sandbox()
    let tmux = try Tmux(in: sandbox)
    let client = try PseudoTerminal(
      ["tmux", "-u", "-S", sandbox.root + "/tmux", "attach"], in: sandbox, showsOutput: true)
    try tmux.run("send-keys", "picksel", "Enter")
    try client.wait("mouse reporting") { client.screen.modes.contains(1002) }
    try tmux.expect("1/20")
    client.click(x: 40, y: 5)
    try tmux.expect("2/20", "1 selected")
  }

  @Test(.enabled(if: installed("screen"))) func pickingInScreen() throws {
    let sandbox = try Sandbox()
    sandbox.environment["SCREENDIR"] = sandbox.root + "/screen"
    let terminal = try PseudoTerminal(
      ["screen", "-c", "/dev/null", "sh", "-c", "picksel > picked"], in: sandbox, showsOutput: true)
    try terminal.expect("Photo 2")
    try terminal.wait("pictures in 256 colours") {
      Set(terminal.screen.spots.map(\.background).filter { $0 > Emulator.indexed + 16 }).count > 20
    }
    try terminal.finish("<Right> <Enter>")
    #expect(try sandbox.text("picked") == "2\n")
  }
}
