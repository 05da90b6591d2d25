import Foundation
import Host
import TestSupport

/// A million paths on stdin, against fzf.
func benchLists() throws {
  let sandbox = try Sandbox()
  func measure(_ command: String, count: Int) throws -> [Double] {
    let (first, last) = command == "fzf" ? ("/", "\(count)/\(count)") : (" 1/", " 1/\(count) ")
    let terminal = try PseudoTerminal(
      ["bash", "-c", "exec \(command) < <(cat list\(count))"], in: sandbox, size: largeScreen, showsOutput: true)
    func time(of text: String) throws -> Double {
      try terminal.wait(text) {
        terminal.lastChange > 0 && (terminal.screen.statusLine + terminal.screen.line(48)).contains(text)
      }
      return terminal.lastChange - terminal.started
    }
    return [try time(of: first), try time(of: last), terminal.child.peakMemory]
  }
  for count in [100_000, 1_000_000] { try sandbox.write("list\(count)", pathList(count)) }
  say("  (fzf \(try sandbox.shell("fzf --version").lines.joined()))")
  let runs = try sideBySide(
    9,
    [
      { try measure("picksel", count: 1_000_000) }, { try measure("fzf", count: 1_000_000) },
      { try measure("picksel", count: 100_000) },
    ])
  let (ours, fzf, tenth) = (runs[0], runs[1], runs[2])
  Report.faster("first frame", ours[0], than: "fzf", fzf[0])
  Report.faster("all read", ours[1], than: "fzf", fzf[1], by: 2)
  Report.row(
    "peak memory, workers included", "\(Int(ours[2])) MB, fzf \(Int(fzf[2])) MB", "at most 0.7 of it",
    isMet: ours[2] <= 0.7 * fzf[2])
  Report.atMost("time for ten times the items", ours[1] / tenth[1], 10, "times")
}

func pathList(_ count: Int) -> String {
  (0..<count).map {
    "photos/\(2000 + $0 % 25)/shoot-\($0 / 1000)/IMG_\(String($0 * 7919 % 9_999_991, digits: 7)).JPG\n"
  }.joined()
}
