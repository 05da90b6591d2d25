import Model
import Photos

/// Every photo's verdict under a query, kept current by judging again only those that may have changed.
package struct Filter {
  package private(set) var verdicts: [Verdict] = []
  /// If the query `hasScores`, higher for a better match, and of two alike for the shorter ID.
  package private(set) var ranks: [UInt32] = []
  private var judged: (query: Query, table: PhotoTable, selection: Selection)?

  package init() {}

  /// Returns the photos that were judged again. The judge's given verdicts have changed for `regiven`.
  package mutating func update(_ query: Query, by judge: TermJudge, regiven: [Range<PhotoID>]) -> [Range<PhotoID>] {
    let table: PhotoTable = judge.table
    var stale = [0..<table.count]
    if let judged, judged.query == query, judged.table.catalogRevision == table.catalogRevision,
      judged.table.list.partedCount == table.list.partedCount
    {
      stale = table.photos(changedSince: judged.table, in: query.sources)
      if query.mentions(.selected) { stale += judge.selection.photos(changedSince: judged.selection) }
      if query.mentionsStacks || query.mentionsCopies { stale += regiven }
    }
    stale = stale.merged(below: table.count)
    verdicts += repeatElement(.pending, count: table.count - verdicts.count)
    let isScored: Bool = query.hasScores
    if isScored { ranks += repeatElement(0, count: table.count - ranks.count) }
    for photos in stale {
      var gained: [Int32]? = isScored ? Array(repeating: 0, count: photos.count) : nil
      verdicts.replaceSubrange(photos, with: judge.verdicts(on: query, for: photos, scores: &gained))
      guard let gained else { continue }
      ranks.withUnsafeMutableBufferPointer { [verdicts] ranks in
        table.list.forEach(in: photos) { photo, id, _ in
          guard verdicts[photo] == .yes else { return }
          let letters: Int = id.reduce(0) { $0 &+ ($1 & 0xC0 == 0x80 ? 0 : 1) }
          ranks[photo] =
            UInt32(min(0xFFFF, gained[photo - photos.lowerBound])) << 16 | UInt32(0xFFFF - min(0xFFFF, letters))
        }
      }
    }
    judged = (query, table, judge.selection)
    return stale
  }
}
