import Photos

/// Names one change of marks, so that it can be confirmed and reversed.
package typealias ChangeID = Int

/// One change to one photo's marks.
package struct MarksChange: Equatable, Codable, Sendable {
  package enum Edit: Equatable, Codable, Sendable {
    /// Sets these fields, and adds and removes tags.
    case set(Marks, tags: TagChange = TagChange())
    /// Rejects the photo only if the stores find it unmarked, apart from marks that the kept frame has too.
    case rejectUnlessMarked(beyond: Marks)
    /// Takes away a reject that the stores hold and the screen does not know of.
    case liftUnseenReject
    /// Puts back what an earlier change replaced. Only the stores may know what that was.
    case revert(ChangeID)

    /// The fields that the edit changes. It is empty where only the stores or an earlier change can tell.
    package var fields: [Marks.Field] {
      switch self {
      case .set(let marks, let tags): marks.fields + (tags.isEmpty ? [] : [.tags])
      case .rejectUnlessMarked: [.rating]
      case .liftUnseenReject, .revert: []
      }
    }
  }

  package let id: ChangeID
  package let photo: PhotoID
  package let edit: Edit
  /// Whether the marks are carried over from a copy, and so count as inherited.
  package var isFromCopy: Bool = false

  package init(id: ChangeID, photo: PhotoID, edit: Edit) {
    self.id = id
    self.photo = photo
    self.edit = edit
  }
}

/// The library's word that a change is on disk.
package struct SavedChange: Codable, Sendable {
  package let change: MarksChange
  package let before: MarksCell
  package let after: MarksCell
  /// How many changes have been saved, with this one.
  package let saveCount: Int
  /// Whether it has gone to no sidecar, of a photo that could have one.
  package var isInCatalogAlone: Bool = false

  package init(_ change: MarksChange, before: MarksCell, after: MarksCell, saveCount: Int) {
    self.change = change
    self.before = before
    self.after = after
    self.saveCount = saveCount
  }
}

/// The table, and the user's changes of marks, which show in it before they are saved.
package struct PhotoCollection: Sendable {
  private struct Change {
    let fields: [Marks.Field]
    /// Nil for a field whose value only the stores know.
    let values: Marks
    var replaced: Marks
    /// In seconds since 1970.
    var time: Double = 0
  }

  package var table: PhotoTable
  private var changes: [ChangeID: Change] = [:]
  private var unsavedChanges: [PhotoID: [ChangeID]] = [:]
  private var saveCounts: [PhotoID: Int] = [:]

  package init(table: PhotoTable = PhotoTable()) { self.table = table }

  /// How many photos have changes that are not on disk.
  package var unsavedCount: Int { unsavedChanges.count }

  /// For each photo with changes that are not on disk, their fields and values. A nil value is a former one.
  package var unsaved: [(photo: PhotoID, fields: [Marks.Field], values: Marks)] {
    unsavedChanges.sorted { $0.key < $1.key }.map { photo, ids in
      let touched = Set(ids.flatMap { changes[$0]?.fields ?? [] })
      let values = withUnsavedChanges(.pending, of: photo).knownFields
      return (photo, Marks.Field.allCases.filter(touched.contains), values)
    }
  }

  /// `saveCount` is how many changes had been saved when the reading began. It says nothing of a photo saved since.
  package mutating func learn(_ rows: [PhotoRow], saveCount: Int) {
    for row in rows {
      table.setFacts(from: row)
      if row.marks.rest.isPending { continue }
      if row.file.known?.isVerified == false && !table.marks(of: row.photo).rest.isPending { continue }
      if let saved = saveCounts[row.photo], saved > saveCount { continue }
      table.setMarks(withUnsavedChanges(row.marks, of: row.photo), of: row.photo)
    }
  }

  package mutating func apply(_ change: MarksChange, at time: Double = 0) {
    let current = table.marks(of: change.photo)
    let applied: Change
    switch change.edit {
    case .set(var marks, let tags):
      if !tags.isEmpty { marks.tags = current.knownFields.tags.map(tags.applied) }
      applied = Change(fields: change.edit.fields, values: marks, replaced: current.knownFields)
    case .rejectUnlessMarked:
      applied = Change(fields: [.rating], values: Marks(rating: Marks.rejected), replaced: current.knownFields)
    case .liftUnseenReject: applied = Change(fields: [], values: Marks(), replaced: current.knownFields)
    case .revert(let id):
      guard let earlier = changes[id] else { return }
      applied = Change(fields: earlier.fields, values: earlier.replaced, replaced: current.knownFields)
    }
    changes[change.id] = applied
    changes[change.id]?.time = time
    unsavedChanges[change.photo, default: []].append(change.id)
    table.setMarks(current.setting(applied.fields, to: applied.values), of: change.photo)
  }

  /// Returns what the change wrote over that another program had set since the screen read it.
  @discardableResult
  package mutating func confirm(_ saved: SavedChange) -> Marks {
    let photo = saved.change.photo
    var unseen = Marks()
    if let change = changes[saved.change.id], case .set = saved.change.edit {
      let stored = saved.before.knownFields.keeping(
        change.replaced.keeping(change.fields.filter { $0 != .tags }).fields)
      unseen = stored.differing(from: change.replaced).differing(from: change.values)
    }
    changes[saved.change.id]?.replaced = saved.before.knownFields
    unsavedChanges[photo]?.removeAll { $0 == saved.change.id }
    if unsavedChanges[photo]?.isEmpty == true { unsavedChanges[photo] = nil }
    saveCounts[photo] = saved.saveCount
    var marks = saved.after
    if marks.rest.failure != nil {
      // Whatever a sidecar that cannot be read may say, what the user has set in this run is known. It may hold more tags.
      var decided = table.marks(of: photo).saidFields
      decided.tags = nil
      if case .rejectUnlessMarked = saved.change.edit { decided.rating = nil }
      marks = marks.setting(decided.fields, to: decided)
    }
    table.setMarks(withUnsavedChanges(marks, of: photo), of: photo)
    return unseen
  }

  /// The changes that are not known to be on disk, in a form that needs no list. `listed` is when this one was opened.
  package func lateMarks(listed: Double) -> [(photo: PhotoID, ids: [ChangeID], marks: LateMarks)] {
    unsavedChanges.sorted { $0.key < $1.key }.map { photo, ids in
      let made: [Change] = ids.compactMap { changes[$0] }
      let identity: PhotoIdentity? = table.identity(of: photo)
      let late = LateMarks(
        path: identity?.canonicalPath ?? table.list.id(of: photo),
        partner: table.list.partner(of: photo).map { table.raws[photo].known?.canonicalPath ?? $0 }, identity: identity,
        seen: made.first?.replaced ?? Marks(), steps: made.map { $0.values.keeping($0.fields) }, listed: listed,
        given: made.first?.time ?? 0)
      return (photo, ids, late)
    }
  }

  /// The library has dealt with these changes as late ones. The photo's next row shows what came of them.
  package mutating func settle(_ ids: [ChangeID], of photo: PhotoID) {
    unsavedChanges[photo]?.removeAll(where: ids.contains)
    if unsavedChanges[photo]?.isEmpty == true { unsavedChanges[photo] = nil }
  }

  /// A library that has been started anew counts its saves from the beginning.
  package mutating func forgetSaveCounts() { saveCounts = [:] }

  /// The edit that takes a change back, for a library that has not made that change itself.
  package func reversal(of id: ChangeID) -> MarksChange.Edit? {
    changes[id].map { .set($0.replaced.keeping($0.fields)) }
  }

  private func withUnsavedChanges(_ stored: MarksCell, of photo: PhotoID) -> MarksCell {
    guard let ids = unsavedChanges[photo] else { return stored }
    return ids.compactMap { changes[$0] }.reduce(stored) { $0.setting($1.fields, to: $1.values) }
  }
}
