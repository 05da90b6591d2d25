import MarkRules
import Model
import Photos
import Storage

extension MarksStore {
  /// Whether the last thing that happened to its marks is that it was copied from there.
  package func hasOnlyMarks(_ copy: FileMarks, copiedFrom path: Bytes) -> Bool {
    guard let id = copy.record.id, copy.journal.isEmpty,
      let last = (try? catalog.read { database throws(StoreError) in try database.journal(of: id) })?.last
    else { return false }
    return last.source == JournalEntry.Source.copy.rawValue && last.field == nil && last.former == path.escaped
  }

  /// Returns why sidecars could not be brought up to date.
  package func handOver(_ all: [Arrival]) throws(StoreError) -> [String] {
    // An unmarked photo needs a record only if it might otherwise inherit at its new place what it did not at the old.
    let known: Set<Int> =
      try catalog.read { database throws(StoreError) in
        try database.fingerprintsWithMarks(among: all.filter { $0.record.id == nil }.map(\.record.fingerprint))
      } ?? []
    let arrivals: [Arrival] = all.filter {
      $0.record.id != nil || !$0.values.saysNothing || known.contains($0.record.fingerprint)
    }
    func load(_ requests: [PhotoRequest]) throws(StoreError) -> [MergedMarks] {
      var origins: [Bytes: RecordMatch.Origin] = [:]
      for arrival in requests.map({ arrivals[$0.photo] }) where !arrival.wasThere {
        let record = try catalog.read { database throws(StoreError) in try database.record(withID: arrival.record.id) }
        guard let record = record.flatMap({ $0 }) else { continue }
        origins[arrival.path] = RecordMatch.Origin(
          record: record, way: arrival.isMove ? .rename : .copy, keepsReject: true, isKnown: true,
          staysOpen: !arrival.isMove)
      }
      let merged = try merge(
        source.inspectAll(requests, urgency: .immediate), urgency: .immediate, purpose: .changing, origins: origins)
      return requests.indices.compactMap { merged[$0] }
    }
    guard !arrivals.isEmpty else { return [] }
    let requests = arrivals.enumerated().map { PhotoRequest(photo: $0, id: $1.path, sources: .description) }
    let saved = try save(load(requests), reload: load) { $0.files[0].receive(arrivals[$0.request.photo]) }
    digests.add(saved.map(\.files[0].record), areAwaited: true)
    let replaced = saved.filter { arrivals[$0.request.photo].replacesMarks }
    return writeSidecars(of: replaced.map { ($0, [$0.files[0].record.values]) }).compactMap { $0 }
  }

  /// When picksel takes one file of a pair away, the other keeps what the pair showed.
  package func leave(_ pair: MergedMarks, toFileAt index: Int) throws(StoreError) {
    guard let path = pair.files[index].file.path else { return }
    var shown: Marks = pair.shown.differing(from: pair.files[index].record.shown)
    if shown.isRejected { shown.rating = nil }
    guard !shown.saysNothing else { return }
    let gone = PhotoRecord(path: pair.files[1 - index].record.path, values: shown)
    let saved = try update([PhotoRequest(photo: 0, id: path, sources: .description)], urgency: .immediate) {
      $0.files[0].inherit(Bequest(ofHalf: gone))
    }
    digests.add(saved.map(\.files[0].record), areAwaited: false)
  }

  /// The paths are canonical. What such a file had been marked with in order to remove it passes to no copy.
  package func noteTrashing(of paths: [Bytes]) throws(StoreError) {
    try catalog.write { database throws(StoreError) in
      for path in paths { try database.noteTrashing(ofFileAt: path) }
    }
  }
}
