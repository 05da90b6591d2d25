import Foundation
import Host
import TestSupport

// Timing a screen of 24 pictures. Each run fails unless they appeared.
extension Sandbox {
  /// From the start of picksel to the last change on its screen. With `sharedWidth`, the terminal takes pictures through
  /// shared memory, and they must be so wide.
  func timeToPictures(_ arguments: [String], kind: Emulator.Kind = .plain, sharedWidth: Int? = nil) throws -> Double {
    let terminal = try PseudoTerminal([Self.binary] + arguments, in: self, size: largeScreen, kind: kind)
    terminal.screen.readsSharedMemory = sharedWidth != nil
    try terminal.settle(quiet: 0.6)
    let screen = terminal.screen
    let placed = Set(screen.commands("_Ga=p").compactMap { $0.firstMatch(of: /,i=\d+/)?.output })
    let shared = screen.commands("_Ga=t").filter { $0.contains("t=s,f=32,s=\(sharedWidth ?? 0),") }
    guard kind == .kitty ? placed.count >= 24 : screen.picturedCaptions == 24, sharedWidth == nil || shared.count >= 24
    else { throw TestFailure("not all 24 pictures appeared: \(screen.commands("_Ga=t").prefix(3))\n\(screen.text)") }
    return terminal.lastChange - terminal.started
  }

  /// The same until every tile has a picture in cells, however rough.
  func timeToFullScreen(_ arguments: [String]) throws -> Double {
    let terminal = try PseudoTerminal([Self.binary] + arguments, in: self, size: largeScreen)
    // Looking is slow, so the screens are judged afterwards.
    var screens: [(time: Double, screen: Emulator)] = []
    while Clock.now < terminal.started + 0.4 {
      terminal.pump()
      if terminal.lastChange > screens.last?.time ?? 0 { screens.append((terminal.lastChange, terminal.screen)) }
    }
    guard let full = screens.first(where: { $0.screen.picturedCaptions == 24 }) else {
      throw TestFailure("not all 24 pictures appeared")
    }
    return full.time - terminal.started
  }

  /// From its start to its end, eight across and with a thread for each core.
  func timeOfTimg(on files: [String], kind: Emulator.Kind = .plain) throws -> Double {
    let command = ["timg", kind == .kitty ? "-pk" : "-pq", "--grid=8x3", "--threads=\(Environment.coreCount)"] + files
    let terminal = try PseudoTerminal(command, in: self, size: largeScreen, kind: kind, showsOutput: true)
    let ending = try terminal.finish(timeout: 300)
    let time = Clock.now - terminal.started
    let coloured = terminal.screen.spots.count { $0.background >= 0 }
    guard ending.status == 0, kind == .kitty ? terminal.screen.commands("_Ga=T").count == 24 : coloured >= 24 * 150
    else { throw TestFailure("timg did not show 24 pictures: \(terminal.screen.text)") }
    return time
  }

  func clearCache() throws { try shell("rm -rf ~/.cache") }
}

extension Emulator {
  /// The starts of the control strings that begin so.
  func commands(_ start: String) -> [String] {
    strings.filter { $0.bytes.starts(with: start.utf8) }.map { String(decoding: $0.bytes.prefix(80), as: UTF8.self) }
  }

  /// How many files' names have cells of many colours above them.
  var picturedCaptions: Int {
    (4..<size.height - 1).reduce(0) { total, y in
      let text = line(y)
      return total
        + text.matches(of: /IMG_\d+|\d+\.m(?:p4|ov)/).count { caption in
          let x = text.distance(from: text.startIndex, to: caption.range.lowerBound)
          return Set((y - 3..<y).flatMap { row in (x..<x + 8).map { self[$0, row].background } }).count >= 8
        }
    }
  }
}
