import Arranging
import Model
import Photos
import Querying
import Scrolling

package enum ViewKind: String, CaseIterable, Sendable {
  case grid, list, carousel, loupe
}

package enum GridLayout: String, CaseIterable, Sendable {
  case uniform, justified
}

package enum Corners: Equatable, Sendable {
  case square, circle
  case rounded(radius: Double)

  package static let standardRadius: Double = 8

  package var name: String { self == .square ? "square" : self == .circle ? "circle" : "rounded" }
}

package enum BorderPlacement: String, CaseIterable, Sendable {
  case inside, centered, frame
}

package enum IndicatorMode: String, CaseIterable, Sendable {
  case auto, visible, hidden, never
}

package enum RatingStyle: String, CaseIterable, Sendable {
  case stars, emoji, number
}

/// What options and keys choose. A nil value is left to the view.
package struct Settings: Sendable {
  package var view: ViewKind = .grid
  package var layout: GridLayout = .uniform
  package var columns: Int?
  package var fit: Fit = .fill
  package var corners: Corners?
  package var border: BorderPlacement = .inside
  package var borderWidth: Double = 2
  /// The lengths of a dash and of a gap.
  package var borderDash: SIMD2<Double>?
  /// The accent colour as `0xRRGGBB`.
  package var accent: UInt32 = 0xFF3B30
  package var dim: Double = 0.15
  package var scroll: ScrollMode = .aligned
  package var transitions: ScrollTransitions = ScrollTransitions()
  package var margin: Int?
  package var spacing: Int?
  package var indicator: IndicatorMode = .auto
  package var isAnimated: Bool = true
  package var ratingStyle: RatingStyle = .stars
  package var advances: Bool = false
  package var isReadOnly: Bool = false
  package var limit: Int?
  package var pairs: PairMode?
  /// What Enter will do with the files, as the options ask.
  package var operationKind: FileOperation.Kind?
  package var isDryRun: Bool = false
  /// What `~` stands for in a folder that is typed on the screen.
  package var homeFolder: Bytes?
  /// Whether the output's format can carry a name that holds a newline.
  package var allowsNewlines: Bool = false
  package var rule: ArrangementRule = ArrangementRule()
  /// The rule's query as it was written, less the fixed part. Whoever sets it has checked that it parses.
  package var queryText: String = "" {
    didSet { if let typed = try? Query(parsing: queryText) { rule.query.terms = fixedQuery.terms + typed.terms } }
  }
  /// What holds whatever is typed.
  private(set) var fixedQuery: Query = Query()
  package private(set) var fixedText: String = ""
  /// Set if the resumed selection holds spare copies of this kind.
  package private(set) var resumedExtras: CopyKind?
  /// For each pair of the resumed selection of which one file is meant, 0 for the JPEG or 1 for the RAW.
  package var resumedHalves: [PhotoID: Int] = [:]
  /// The photos that had the focus in the run that is resumed.
  package var resumedSeen: Set<PhotoID> = []
  /// What the options say to search for.
  package var search: Search?
  package var isResumed: Bool = false
  package var resumedSpares: SpareFrames = [:]
  package var resumedRejects: Set<PhotoID> = []
  /// The album that `--album` has opened.
  package var album: String?
  package var hasTable: Bool = false
  package var caption: Template?
  package var headerLines: [String] = []
  package var classes: [ClassSource] = []
  package var keymap: Keymap = Keymap()

  package init() {}

  /// The table's fields that it depends on.
  package var fieldNames: [String] {
    let steps: [Keymap.Binding] = (keymap.bindings.map(\.binding) + keymap.occasions.values).flatMap(\.steps)
    return rule.fieldNames + (caption?.fieldNames ?? []) + classes.compactMap(\.fieldName)
      + steps.compactMap(\.classField)
  }

  /// Whoever asks for one photo wants one file of a RAW+JPEG pair.
  package var prefersJPEG: Bool { limit == 1 && operationKind == nil }
  /// Which files of a pair are printed, unless the filter narrows them.
  package var printedPairs: PairMode { pairs ?? (prefersJPEG ? .jpeg : .both) }

  /// The filter so far can no longer be edited, and this text is typed after it.
  package mutating func fixFilter(thenTyping text: String) {
    fixedQuery = rule.query
    fixedText = queryText
    queryText = text
  }

  /// What was a spare copy in the earlier run may be the last one now, so this filter cannot be taken away.
  package mutating func resumeAmongExtras(_ kind: CopyKind) {
    rule.copyKind = rule.copyKind ?? kind
    resumedExtras = kind
    let extras = Query(.quality(.extra))
    fixedQuery.terms += extras.terms
    fixedText = Query.conjunction(fixedText, "is:extra") ?? "is:extra"
    rule.query.terms += extras.terms
  }
}
