import Model
import Photos
import Querying

/// What the headings divide the photos by.
package enum Grouping: Equatable, Sendable {
  case day, month, year, folder, place, flat
  /// The table's field of this name.
  case field(String)

  package static let named: KeyValuePairs<String, Grouping> = [
    "day": .day, "month": .month, "year": .year, "folder": .folder, "place": .place, "none": .flat,
  ]

  package var fieldName: String? { if case .field(let name) = self { name } else { nil } }

  var isByDate: Bool { self == .day || self == .month || self == .year }
}

/// Which photos to show, and in what order.
package struct ArrangementRule: Equatable, Sendable {
  package var query: Query = Query()
  /// Nil leaves it to the grouping and the query.
  package var chosenSort: PhotoColumn?
  /// Nil leaves it to the order.
  package var grouping: Grouping?
  package var copyKind: CopyKind?
  /// Only what lies in or below this folder of the `FolderTree` is shown.
  package var folder: Int?
  package var countsFolders: Bool = false
  /// The folder that is open, if the user can walk through folders. Its subfolders are shown before the photos.
  package var openFolder: FolderContents?
  /// Whether the list holds other folders' photos too, which are then hidden.
  package var hasLeftFirstFolder: Bool = false
  package var isReversed: Bool = false
  package var clockShifts: [ClockShift] = []
  /// Whether bursts fold up, besides when the query asks for `is:best`.
  package var wantsStacks: Bool = false
  /// One member of each stack that is open.
  package var openedPhotos: Set<PhotoID> = []
  /// Counts the changes that the user has made to stacks and that need a new arrangement.
  package var stackChanges: Int = 0
  package var presence: Presence = Presence()
  /// Whether only the first few are wanted, so that a photo's place decides whether it is in the answer.
  package var takesFirstFew: Bool = false
  /// It takes the place of every other order; see `inSearchOrder`.
  package var search: SearchTarget?
  /// Whether the photos' vectors are wanted, though there is no search yet.
  package var preparesSearch: Bool = false
  /// What is to be seen in every photo that passes, though the answer does not depend on it.
  package var extraContents: [Content] = []

  package init() {}

  package var isStacking: Bool { wantsStacks || query.mentionsStacks }
  package var usesVectors: Bool { search.map { !$0.seeksPerson } ?? preparesSearch }

  /// What must be seen in every photo that passes.
  package var contentsOfPassing: [Content] {
    (search?.seeksPerson == true ? [.people] : []) + extraContents + sort.sources.contents
  }

  /// Everything that it may have photos looked into for. Stacks make do without faces if there are no models.
  package var contents: [Content] { query.sources.contents + contentsOfPassing + (isStacking ? [.faces] : []) }

  /// Without the orders and headings that a search sets aside.
  package var inSearchOrder: ArrangementRule {
    var rule: ArrangementRule = self
    if search != nil {
      rule.chosenSort = .given
      rule.grouping = .flat
      rule.isReversed = false
    }
    return rule
  }

  package var sort: PhotoColumn {
    get { chosenSort ?? (grouping?.isByDate == true ? .taken : .given) }
    set { chosenSort = newValue }
  }

  /// Whether the best matches of a fuzzy term come first.
  package var isRanked: Bool { chosenSort == nil && query.hasScores }
  package var soughtCopies: CopyKind? { copyKind ?? (query.mentionsCopies ? .exact : nil) }

  /// A search for copies shows only those, unless the query says what it wants of them.
  package var wholeQuery: Query {
    copyKind == nil || query.mentionsCopies ? query : Query(allOf: [query, Query(.quality(.duplicate))])
  }

  /// Whether each set of copies has a heading.
  package var groupsCopies: Bool {
    grouping == nil
      && wholeQuery.terms.contains { [.quality(.duplicate), .quality(.extra)].contains($0.test) && !$0.isNegated }
  }

  /// The table's fields that it depends on.
  package var fieldNames: [String] { query.fieldNames + [sort.fieldName, grouping?.fieldName].compactMap { $0 } }

  /// Whether it shows every photo as given, which takes no work.
  package var isPlain: Bool {
    query.terms.isEmpty && sort == .given && !isReversed && !wantsStacks && (grouping ?? .flat) == .flat
      && copyKind == nil && !usesVectors && contentsOfPassing.isEmpty
      && folder == nil && !hasLeftFirstFolder && !countsFolders && presence == Presence()
  }

  /// What must be fetched of every photo. The members of stacks need their sharpness too.
  package var sources: Sources {
    var sources: Sources = query.sources.union(sort.sources)
    if isStacking || copyKind == .similar { sources.insert(.likeness) }
    if isStacking || soughtCopies != nil { sources.insert(.marks) }
    if grouping?.isByDate == true || usesVectors { sources.insert(.header) }
    if grouping == .place { sources.insert(.places) }
    if !contentsOfPassing.isEmpty { sources.insert(.shape) }
    if presence.needsChecking { sources.insert(.file) }
    return sources.withPrerequisites
  }
}

/// All that an arrangement is made from.
package struct ArrangementInput: Sendable {
  package var table: PhotoTable
  package var rule: ArrangementRule
  package var selection: Selection
  package var spareFrames: SpareFrames
  /// Counts the user's changes to the rule, the marks and the selection. The arrangement carries it back.
  package var revision: Int
  /// Set while a query is being typed, which wants suggestions: its text, and the terms that hold besides.
  package var draft: (text: String, besides: Query)?

  package init(
    table: PhotoTable, rule: ArrangementRule, selection: Selection = Selection(), spareFrames: SpareFrames = [:],
    revision: Int = 0
  ) {
    self.table = table
    self.rule = rule
    self.selection = selection
    self.spareFrames = spareFrames
    self.revision = revision
  }

  /// The selected photos that may be covers for that reason. A spare is selected to go, so it is none of them.
  package var favourites: Selection {
    var favourites: Selection = selection
    favourites.change(removing: Array(spareFrames.keys))
    return favourites
  }
}
