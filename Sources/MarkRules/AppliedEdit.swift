import Model
import Photos

/// What a change did to one file's record, so that it can be reversed.
package struct AppliedEdit: Sendable {
  package let fields: [Marks.Field]
  let before: Marks
  package let after: Marks
  /// Whether a sidecar could not be read then, so that `before` may lack what it said.
  let wasInDoubt: Bool
  let tagChange: TagChange
}

extension FileMarks {
  /// Makes the user's edit. `photo` is as it was before either of its files was changed, and `earlier` is what the
  /// change that a `revert` names did to this file.
  package mutating func apply(
    _ edit: MarksChange.Edit, of photo: MergedMarks, reverting earlier: AppliedEdit?, isFromCopy: Bool, at now: Double
  )
    -> AppliedEdit
  {
    let before: Marks = record.values
    var fields: [Marks.Field] = edit.fields
    var values = Marks()
    var source: JournalEntry.Source = isFromCopy ? .copy : .picksel
    var tagChange = TagChange()
    switch edit {
    case .set(let new, let change):
      values = new
      guard !change.isEmpty else { break }
      let tags: TagList = photo.shown.tags ?? .empty
      values.tags = change.applied(to: tags)
      tagChange = TagChange(from: tags, to: change.applied(to: tags))
    case .rejectUnlessMarked(let kept):
      guard photo.cell.all.known?.isMarked(beyond: kept) == false else {
        return AppliedEdit(fields: [], before: before, after: values, wasInDoubt: false, tagChange: tagChange)
      }
      values.rating = Marks.rejected
    case .liftUnseenReject:
      guard photo.shown.isRejected else { break }
      fields = [.rating]
      values.rating = 0
    case .revert:
      source = .undo
      guard let earlier else { break }
      // A field that something else has changed since is not ours to put back. Of tags, our own part is.
      fields = earlier.fields.filter { before[$0] == earlier.after[$0] }
      values = earlier.wasInDoubt ? earlier.before.over(sidecarsSay) : earlier.before
      tagChange = earlier.tagChange.reversed
      if !tagChange.isEmpty && !fields.contains(.tags) {
        fields.append(.tags)
        values.tags = tagChange.applied(to: photo.shown.tags ?? .empty)
      }
    }
    let own: Marks = record.otherwise.over(record.shown)
    set(fields, to: values, by: source, at: now)
    if case .set(_, let change) = edit { confirm(change) }
    if isFromCopy { record.otherwise = own.differing(from: record.shown) }
    return AppliedEdit(
      fields: fields, before: before, after: values, wasInDoubt: problem != nil, tagChange: tagChange)
  }
}
