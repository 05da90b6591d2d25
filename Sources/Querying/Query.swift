import Model
import Photos

/// A filter: terms that must all hold.
package struct Query: Equatable, Codable, Sendable {
  package enum Comparison: String, CaseIterable, Codable, Sendable {
    case atLeast = ">="
    case atMost = "<="
    case above = ">"
    case below = "<"
    case equal = "="

    func holds<Number: Comparable>(_ value: Number, _ bound: Number) -> Bool {
      switch self {
      case .atLeast: value >= bound
      case .atMost: value <= bound
      case .above: value > bound
      case .below: value < bound
      case .equal: value == bound
      }
    }
  }

  package enum Quality: String, CaseIterable, Codable, Sendable {
    case selected, rejected, unrated, panorama, portrait, landscape, best, video, live, screenshot, duplicate, extra
    case unclassed, uncopied
    case thisDay = "this-day"
    case burst, bracket, focus, sweep

    /// Set for those that follow `series:`.
    package var series: SeriesKind? { SeriesKind(rawValue: rawValue) }
    /// The names of those that follow `is:`.
    static let names: [String] = allCases.filter { $0.series == nil }.map(\.rawValue)
  }

  /// What a column's value must be. Texts are held folded.
  package enum Condition: Equatable, Codable, Sendable {
    case number(Comparison, Double)
    /// `2024-06` stands for the whole month.
    case period(Comparison, Period)
    /// Bit 1 is January.
    case months(UInt16)
    /// The day and the month of this `CalendarDay`, in any year before it.
    case anniversary(of: Int32)
    case near(Circle)
    case wholeText(Bytes)
    case partOfText(Bytes)
    case glob(Glob)
    case absent
  }

  package enum Test: Equatable, Codable, Sendable {
    /// Folded.
    case word(Bytes)
    case column(PhotoColumn, Condition)
    /// A test of the name of either file of a pair.
    case name(Glob)
    case fileExtension(String)
    /// A test of the ID's folder.
    case folder(Condition)
    case fuzzy(FuzzyPattern)
    case album(String)
    case picks(PickList)
    case quality(Quality)
    /// A test of the table's field of this name.
    case field(String, FieldTest)
    /// One of these must hold. It is never negated, since a negation is carried down to the other tests.
    case either([Query])

    /// What must be fetched to answer it. Any test of a photo's facts needs the header, to know that it is a photo.
    var sources: Sources {
      switch self {
      case .name, .fileExtension, .folder, .fuzzy, .quality(.selected): []
      case .field(_, let test): test == .className ? .marks : []
      case .either(let queries): Sources(queries.map(\.sources))
      case .column(let column, _): column.sources.union(.header)
      case .word, .quality(.rejected), .quality(.unrated), .quality(.unclassed), .album: .marks
      case .quality(.panorama), .quality(.portrait), .quality(.landscape): .shape
      // A pair's RAW is looked at along with the marks.
      case .quality(.uncopied): [.header, .marks]
      case .picks: .header
      case .quality(.video), .quality(.live), .quality(.screenshot), .quality(.duplicate): .header
      case .quality(.thisDay): PhotoColumn.taken.sources.union(.header)
      case .quality(.extra): .marks
      case .quality(.best): [.marks, .likeness]
      case .quality(.burst), .quality(.bracket), .quality(.focus), .quality(.sweep): [.header, .likeness]
      }
    }

    /// Whether it names a file type, and so tells the two files of a pair apart.
    var namesFileType: Bool {
      switch self {
      case .fileExtension: true
      case .name(let glob): glob.endsInExtension
      default: false
      }
    }

    /// Whether it asks about a rating or a label.
    fileprivate var judgesMarks: Bool {
      switch self {
      case .column(let column, _): column.sources == .marks
      case .quality, .field: sources.contains(.marks) && sources != .shape
      case .word, .name, .fileExtension, .folder, .fuzzy, .album, .picks, .either: false
      }
    }
  }

  package struct Term: Equatable, Codable, Sendable {
    package var test: Test
    package var isNegated: Bool = false
    /// How a negated word or value was typed, if it is to be checked for being a misspelling.
    var spelling: String?

    package init(_ test: Test) { self.test = test }
  }

  package var terms: [Term] = []

  package init() {}

  package var sources: Sources { Sources(terms.map(\.test.sources)).withPrerequisites }
  package var albumNames: [String] { leaves.compactMap { if case .album(let name) = $0.test { name } else { nil } } }
  /// The albums that a photo can pass by being in.
  package var soughtAlbums: [String] {
    leaves.compactMap { if case .album(let name) = $0.test, !$0.isNegated { name } else { nil } }
  }
  /// The albums that every photo of the answer is in.
  package var requiredAlbums: [String] {
    terms.compactMap { if case .album(let name) = $0.test, !$0.isNegated { name } else { nil } }
  }
  /// The plain words that every photo of the answer has, folded.
  package var requiredWords: [Bytes] {
    terms.compactMap { if case .word(let word) = $0.test, !$0.isNegated { word } else { nil } }
  }
  /// Whether the answer depends on ratings or labels.
  package var judgesMarks: Bool { leaves.contains(where: \.test.judgesMarks) }

  package var excludesBest: Bool { leaves.contains { $0.test == .quality(.best) && $0.isNegated } }

  /// Whether it asks for the copies that may go.
  package var seeksExtras: Bool { leaves.contains(Term(.quality(.extra))) }
  /// Whether nothing else can pass.
  package var requiresExtras: Bool { terms.contains(Term(.quality(.extra))) }
  /// Whether it can choose one file of a pair and not the other.
  package var choosesFileTypes: Bool { leaves.contains { $0.test.namesFileType && !$0.isNegated } }
  /// The query with `is:duplicate` in place of each `is:extra`.
  package var seekingDuplicatesForExtras: Query {
    changingLeaves { if $0 == Term(.quality(.extra)) { $0.test = .quality(.duplicate) } }
  }
  package var mentionsStacks: Bool {
    leaves.contains {
      if case .quality(let quality) = $0.test { quality == .best || quality.series != nil } else { false }
    }
  }
  package var mentionsCopies: Bool { mentions(.duplicate) || mentions(.extra) }
  /// Whether some photos match it better than others.
  package var hasScores: Bool { leaves.contains { if case .fuzzy = $0.test { !$0.isNegated } else { false } } }

  package func mentions(_ quality: Quality) -> Bool { leaves.contains { $0.test == .quality(quality) } }

  /// The terms at every depth that are not themselves made of terms.
  var leaves: [Term] {
    terms.flatMap { if case .either(let queries) = $0.test { queries.flatMap(\.leaves) } else { [$0] } }
  }
}

extension Query {
  package init(_ test: Test) { terms = [Term(test)] }

  package init(allOf queries: [Query]) { terms = queries.flatMap(\.terms) }

  init(anyOf queries: [Query]) { self = queries.count == 1 ? queries[0] : Query(.either(queries)) }

  var negated: Query {
    Query(
      anyOf: terms.map { term in
        if case .either(let queries) = term.test { return Query(allOf: queries.map(\.negated)) }
        var opposite = Query()
        opposite.terms = [term]
        opposite.terms[0].isNegated.toggle()
        return opposite
      })
  }

  /// Returns the query with each of its `leaves` changed.
  func changingLeaves(_ change: (inout Term) -> Void) -> Query {
    var changed: Query = self
    for index in terms.indices {
      if case .either(let queries) = terms[index].test {
        changed.terms[index].test = .either(queries.map { $0.changingLeaves(change) })
      } else {
        change(&changed.terms[index])
      }
    }
    return changed
  }
}
