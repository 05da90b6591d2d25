import Foundation
import Geometry
import Host
import TestSupport

let largeScreen = Size(width: 200, height: 50)

enum Report {
  nonisolated(unsafe) static var misses = 0

  static func row(_ what: String, _ figure: String, _ target: String, isMet: Bool) {
    misses += isMet ? 0 : 1
    say("  \(isMet ? "ok  " : "MISS") \(what): \(figure) (\(target))")
  }

  static func atMost(_ what: String, _ value: Double, _ limit: Double, _ unit: String) {
    row(what, "\(rounded(value)) \(unit)", "at most \(rounded(limit))", isMet: value <= limit)
  }

  /// Times are in seconds.
  static func faster(_ what: String, _ ours: Double, than peer: String, _ theirs: Double, by factor: Double = 1) {
    let figure = "\(rounded(ours * 1000)) ms, \(peer) \(rounded(theirs * 1000)) ms: \(rounded(theirs / ours))x"
    row(what, figure, "at least \(rounded(factor))x", isMet: ours > 0 && theirs / ours >= factor)
  }

  /// Times are in seconds.
  static func within(_ factor: Double, _ what: String, _ ours: Double, of peer: String, _ theirs: Double) {
    let figure = "\(rounded(ours * 1000)) ms, \(peer) \(rounded(theirs * 1000)) ms: \(rounded(ours / theirs)) times"
    row(what, figure, "at most \(rounded(factor))", isMet: ours > 0 && theirs > 0 && ours / theirs <= factor)
  }

  static func worstKey(_ what: String, _ times: [Double]) {
    let worst = times.max() ?? .nan
    let figure =
      "\(rounded(worst * 1000)) ms; of \(times.count), \(times.count { $0 > 0.016 }) over and a median of \(rounded(median(times) * 1000)) ms"
    if worst > 0.016 && times.count <= 30 {
      say("  (in ms: \(times.map { rounded($0 * 1000) }.joined(separator: " ")))")
    }
    row("worst key, " + what, figure, "at most 16", isMet: worst <= 0.016)
  }

  static func rounded(_ value: Double) -> String { String(value, places: value >= 100 ? 0 : value >= 10 ? 1 : 2) }
}

func say(_ line: String) { try? Descriptor.standardOutput.write(Array((line + "\n").utf8)) }

func median(_ values: [Double]) -> Double { values.sorted()[values.count / 2] }
func median(of count: Int, _ measure: () throws -> Double) rethrows -> Double {
  median(try (0..<count).map { _ in try measure() })
}

func seconds(_ work: () throws -> Void) rethrows -> Double {
  let start = Clock.now
  try work()
  return Clock.now - start
}

/// The median of each figure of each contestant. They take turns, so that all meet the same machine.
func sideBySide(_ count: Int, _ contestants: [() throws -> [Double]]) throws -> [[Double]] {
  let rounds = try (0..<count).map { _ in try contestants.map { try $0() } }
  return contestants.indices.map { one in
    rounds[0][one].indices.map { figure in median(rounds.map { $0[one][figure] }) }
  }
}

func sideBySide(_ count: Int, _ ours: () throws -> Double, _ theirs: () throws -> Double) throws -> (
  ours: Double, theirs: Double
) {
  let rounds = try (0..<count).map { _ in (try ours(), try theirs()) }
  return (median(rounds.map(\.0)), median(rounds.map(\.1)))
}
