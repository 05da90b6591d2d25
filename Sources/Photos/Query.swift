/// A filter: terms that must all hold.
package struct Query: Equatable, Sendable {
  package enum Comparison: String, CaseIterable, Sendable {
    case atLeast = ">="
    case atMost = "<="
    case above = ">"
    case below = "<"
    case equal = "="

    func holds(_ value: Int, _ bound: Int) -> Bool {
      switch self {
      case .atLeast: value >= bound
      case .atMost: value <= bound
      case .above: value > bound
      case .below: value < bound
      case .equal: value == bound
      }
    }
  }

  package enum Quality: String, CaseIterable, Sendable {
    case selected, rejected, unrated, panorama, portrait, landscape, best
  }

  /// Texts are held folded.
  package enum Test: Equatable, Sendable {
    case word(Bytes)
    case rating(Comparison, Int)
    /// Compares the timestamp's digits after dividing by `unit`, so that `2024-06` stands for the whole month.
    case taken(Comparison, value: Int, unit: Int)
    case label(Bytes)
    case camera(Bytes)
    case fileExtension(String)
    case album(String)
    case quality(Quality)
  }

  package struct Term: Equatable, Sendable {
    package var test: Test
    package var isNegated: Bool

    package init(_ test: Test, isNegated: Bool = false) {
      self.test = test
      self.isNegated = isNegated
    }
  }

  package var terms: [Term] = []

  package init() {}

  package var albumNames: [String] { terms.compactMap { if case .album(let name) = $0.test { name } else { nil } } }
  package var hasWords: Bool { terms.contains { if case .word = $0.test { true } else { false } } }
  /// Whether the answer depends on the files' contents.
  package var needsFacts: Bool {
    terms.contains {
      switch $0.test {
      case .fileExtension, .quality(.selected): false
      default: true
      }
    }
  }
  /// Whether the answer depends on the catalog and sidecars.
  package var needsAnnotations: Bool { hasWords || judgesMarks }
  /// Whether it depends on ratings or labels.
  package var judgesMarks: Bool {
    terms.contains {
      switch $0.test {
      case .rating, .label, .quality(.rejected), .quality(.unrated), .quality(.best): true
      default: false
      }
    }
  }

  package func mentions(_ quality: Quality) -> Bool { terms.contains { $0.test == .quality(quality) } }
}

/// Text in lower case and composed form, so that equal words have equal bytes.
package func folded(_ text: some Collection<UInt8>) -> Bytes {
  if text.allSatisfy({ $0 < 0x80 }) { return text.map(\.lowercased) }
  // Going by way of upper case also equates the two lower-case sigmas, and ß with ss.
  return composed(String(decoding: text, as: UTF8.self).uppercased().lowercased())
}

/// In Unicode's normal form C.
package func composed(_ text: String) -> Bytes {
  var bytes: Bytes = []
  text._withNFCCodeUnits { bytes.append($0) }
  return bytes
}
