import CSystem
import Photos

/// A shell's pattern, with `*`, `?`, `[a-z]` and `{a,b}`, that a whole text must match in any letter case.
package struct Glob: Equatable, Codable, Sendable {
  private let patterns: [[CChar]]

  private static let mostPatterns: Int = 64

  /// Nil unless the text has any of a pattern's signs.
  init?(_ text: String) {
    let expanded = Self.expandingBraces(text[...])
    guard expanded.count > 1 || text.contains(where: "*?[".contains) else { return nil }
    patterns = expanded.map { Self.terminated(folded($0.utf8)) }
  }

  /// True for `*.jpg`, `*jpg` and `*.jp*`, and false for `IMG_1*` and `IMG_1.*`.
  var endsInExtension: Bool {
    patterns.allSatisfy { pattern in
      let ending: Bytes = pattern.dropLast().map(UInt8.init(truncatingIfNeeded:))
      return ending.last != UInt8(ascii: "*") || (2...5).contains(ending.fileExtension.count)
    }
  }

  func matches(_ text: some Collection<UInt8>) -> Bool {
    let subject = Self.terminated(folded(text))
    return patterns.contains { picksel_matches_glob($0, subject) != 0 }
  }

  private static func terminated(_ bytes: Bytes) -> [CChar] { bytes.map { CChar(truncatingIfNeeded: $0) } + [0] }

  static func expandingBraces(_ text: Substring) -> [String] {
    var patterns = [""]
    var rest = text
    while let open = rest.firstIndex(of: "{"), let close = rest[open...].firstIndex(of: "}"),
      rest[open..<close].contains(",")
    {
      let choices = rest[open..<close].dropFirst().split(separator: ",", omittingEmptySubsequences: false)
      guard patterns.count * choices.count <= mostPatterns else { break }
      patterns = patterns.flatMap { start in choices.map { start + rest[..<open] + $0 } }
      rest = rest[close...].dropFirst()
    }
    return patterns.map { $0 + rest }
  }
}
