import Arranging
import LibraryAPI
import Model
import Photos
import Querying

extension OpenCollection {
  /// Does `--carry-marks` for each set in which a photo passes the filter, or would as an extra.
  func carryMarks(under rule: ArrangementRule, selection: Selection) throws(Failure) {
    var wider: ArrangementRule = rule
    wider.query = rule.query.seekingDuplicatesForExtras
    let arrangement: Arrangement = try finalArrangement(wider, selection: selection)
    // The caller meets the same doubt, and reports it.
    guard arrangement.completeness == .complete, let copies = arrangement.copies else { return }
    let carried = CarriedMarks(among: arrangement.allPassing, copies: copies, in: table)
    // The picker counts its changes up from 1, and `--mark` has one number below 0 for each photo.
    var changes: [MarksChange] = carried.edits.map { MarksChange(id: -1 - table.count - $0, photo: $0, edit: $1) }
    for index in changes.indices { changes[index].isFromCopy = true }
    var reply: LibraryReply?
    change(changes) { reply = $0 }
    try wait { reply?.refusal != nil || (reply != nil && photos.unsavedCount == 0) || trouble != nil }
    if let reason = reply?.refusal ?? trouble { throw Failure("cannot carry the marks: \(reason)") }
    if !carried.albums.isEmpty {
      try ask(.act(.carryAlbums(from: carried.albums), on: Choice(carried.albums.keys.sorted(), in: table)))
      fetch(for: rule)
    }
    report(carried.summary)
  }
}
