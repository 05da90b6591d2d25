import Host
import LibraryAPI
import Model
import Photos
import Scanning
import Storage

/// Where a stored run had got to. Photos are counted in the order given.
package struct RunProgress: Equatable, Sendable {
  package var focus: PhotoID
  /// In the order picked.
  package var selection: [PhotoID]
  package var isAccepted: Bool
  /// Set if some of the selection was chosen for being spare copies of this kind.
  package var extras: CopyKind?
  /// For each pair of which one file is selected, 0 for the JPEG or 1 for the RAW.
  package var halves: [PhotoID: Int] = [:]
  /// The furthest that it has gone since the selection was last empty.
  package var grounds: SelectionGrounds = .hand
  package var spareFrames: SpareFrames = [:]
  /// The selected photos that were rejects when they were chosen under a filter on marks.
  package var rejects: Set<PhotoID> = []
  /// The photos that have had the focus.
  package var seen: Set<PhotoID> = []

  package init(focus: PhotoID, selection: [PhotoID], isAccepted: Bool, extras: CopyKind? = nil) {
    self.extras = extras
    self.focus = focus
    self.selection = selection
    self.isAccepted = isAccepted
  }

  var isUnfinished: Bool { !isAccepted && !selection.isEmpty }
}

package struct StoredRun: Sendable {
  package let id: Int
  package let sources: Bytes
  /// The working folder that it had.
  package let folder: Bytes
  package let progress: RunProgress
  /// The arguments that say how its table is read, and what its classes are.
  package let options: [Bytes]
  /// When it was last stored, in seconds since 1970.
  package let stored: Double
}

package struct SidecarVersion: Hashable {
  /// The canonical path, less `.xmp`.
  let base: Bytes
  /// In nanoseconds since 1970.
  let modified: Int

  package init(base: Bytes, modified: Int) {
    self.base = base
    self.modified = modified
  }
}

extension Catalog {
  /// The last run on these sources, or the last of all.
  package func lastRun(on sources: Bytes?) throws(StoreError) -> StoredRun? {
    try run(where: "?1 IS NULL OR sources = ?1", sources)
  }

  package func run(withID id: Int) throws(StoreError) -> StoredRun? { try run(where: "id = ?", id) }

  private func run(where condition: String, _ value: (any SQLValue)?) throws(StoreError) -> StoredRun? {
    let sql: String = """
      SELECT id, sources, focus, selection, is_accepted, coalesce(stored, touched), extras, options, folder, halves,
        grounds, seen, spare_frames, rejects
      FROM runs WHERE \(condition) ORDER BY touched DESC LIMIT 1
      """
    return try existing()?.rows(sql, [value]) { row -> StoredRun in
      func numbers(in column: Int32) -> [Int] {
        row.bytes(column).split(separator: 0x20).compactMap { Int(Bytes($0).text) }
      }
      func numberPairs(in column: Int32) -> [Int: Int] {
        let all: [Int] = numbers(in: column)
        return stride(from: 1, to: all.count, by: 2).reduce(into: [:]) { $0[all[$1 - 1]] = all[$1] }
      }
      var progress = RunProgress(
        focus: row.integer(2), selection: numbers(in: 3), isAccepted: row.integer(4) != 0,
        extras: row.text(6).flatMap(CopyKind.init(rawValue:)))
      progress.halves = numberPairs(in: 9)
      progress.grounds = SelectionGrounds(rawValue: row.integer(10)) ?? .filter
      progress.seen = Set(numbers(in: 11))
      progress.spareFrames = numberPairs(in: 12)
      progress.rejects = Set(numbers(in: 13))
      let options: [Bytes] = row.bytes(7).split(separator: 0).map(Bytes.init)
      return StoredRun(
        id: row.integer(0), sources: row.bytes(1), folder: row.bytes(8), progress: progress, options: options,
        stored: row.real(5) ?? 0)
    }.first
  }

  package func photos(ofRun id: Int) throws(StoreError) -> StoredList {
    guard let database = try existing() else { throw StoreError("there is no run to resume") }
    let parts: [(Bytes, Bytes)] = try database.rows(
      "SELECT ids, partners FROM run_items WHERE run = ? ORDER BY rowid", [id]
    ) {
      ($0.bytes(0), $0.bytes(1))
    }
    let lists: [StoredList] = try database.rows("SELECT folder, placeholders FROM runs WHERE id = ?", [id]) {
      StoredList(
        folder: $0.bytes(0), placeholders: $0.integer(1), ids: parts.flatMap(\.0), partners: parts.flatMap(\.1))
    }
    guard var list = lists.first else { throw StoreError("there is no run to resume") }
    // A run of placeholders that has no items had all of them.
    if list.batch.bytes.isEmpty { list.batch = PathBatch((0..<list.placeholders).map { Bytes(String($0 + 1)) }) }
    return list
  }

  /// By canonical path, whether each photo that has been marked since this time, in seconds since 1970, is a reject.
  package func photosMarked(since time: Double) throws(StoreError) -> [Bytes: Bool] {
    let sql: String = """
      SELECT path, rating IS -1 FROM photos WHERE id IN (SELECT photo FROM journal WHERE time > ? AND field NOT NULL)
      """
    let marked: [(Bytes, Bool)] = try existing()?.rows(sql, [time * 1000]) { ($0.bytes(0), $0.integer(1) != 0) } ?? []
    return Dictionary(marked) { $0 && $1 }
  }

  /// The sidecars that have been written since this time, and whose changes `photosMarked` would show.
  package func sidecarsAccountedFor(since time: Double) throws(StoreError) -> Set<SidecarVersion> {
    let sql: String = """
      SELECT base, modified FROM sidecars
      WHERE modified > ? AND EXISTS (SELECT 1 FROM journal WHERE journal.photo = sidecars.photo AND time <= ?)
      """
    let versions: [SidecarVersion]? = try existing()?.rows(sql, [time * 1e9, time * 1000]) {
      SidecarVersion(base: $0.bytes(0), modified: $0.integer(1))
    }
    return Set(versions ?? [])
  }

  /// What the run's scans left out.
  package func unlisted(ofRun id: Int) throws(StoreError) -> [Bytes] {
    let lists: [StoredList]? = try existing()?.rows("SELECT folder, unlisted FROM runs WHERE id = ?", [id]) {
      StoredList(folder: $0.bytes(0), placeholders: 0, ids: $0.bytes(1), partners: [])
    }
    return lists?.first?.fromHere.paths ?? []
  }
}

extension Database {
  private static let runsKept: Int = 30
  private static let runBytesKept: Int = 200 << 20

  /// Stores a run's progress and the photos that have arrived since last time. Returns its ID, or nil if it is gone.
  /// With `keepsDate`, a selection that a filter has made is not dated anew, so that others' marks since then stay news.
  func saveRun(id known: Int?, sources: Bytes, arrived: StoredList, progress: RunProgress, keepsDate: Bool = false)
    throws(StoreError) -> Int?
  {
    if known == nil {
      try run(
        "INSERT INTO runs (sources, folder, placeholders, touched, is_accepted, focus, selection) VALUES (?, ?, ?, 0, 0, 0, '')",
        [sources, arrived.folder, arrived.placeholders])
    }
    let id = known ?? lastInsertedID
    func text(of photos: some Sequence<PhotoID>) -> String { photos.map { String($0) }.joined(separator: " ") }
    try run(
      """
      UPDATE runs SET stored = iif(? AND selection != '' AND max(grounds, ?) > 0, coalesce(stored, touched), NULL), touched = ?,
        is_accepted = ?, focus = ?, selection = ?, extras = ? WHERE id = ?
      """,
      [
        keepsDate ? 1 : 0, progress.grounds.rawValue, Clock.calendarTime, progress.isAccepted ? 1 : 0, progress.focus,
        text(of: progress.selection), progress.extras?.rawValue, id,
      ])
    guard changedRows > 0 else { return nil }
    func text(ofPairs pairs: [Int: Int]) -> String { text(of: pairs.flatMap { [$0, $1] }) }
    try run(
      """
      UPDATE runs SET halves = ?, seen = ?, spare_frames = ?, rejects = ?, grounds = (selection != '') * max(grounds, ?)
      WHERE id = ?
      """,
      [
        text(ofPairs: progress.halves), text(of: progress.seen), text(ofPairs: progress.spareFrames),
        text(of: progress.rejects), progress.grounds.rawValue, id,
      ])
    if !arrived.batch.bytes.isEmpty {
      try run(
        "INSERT INTO run_items (run, ids, partners) VALUES (?, ?, ?)", [id, arrived.batch.bytes, arrived.partnerBytes])
    }
    if known == nil { try dropOldRuns(keeping: id) }
    return id
  }

  func dropItems(ofRun id: Int) throws(StoreError) { try run("DELETE FROM run_items WHERE run = ?", [id]) }

  func setUnlisted(_ paths: [Bytes], ofRun id: Int) throws(StoreError) {
    try run("UPDATE runs SET unlisted = ? WHERE id = ?", [PathBatch(paths).bytes, id])
  }

  func setOptions(_ arguments: [Bytes], ofRun id: Int) throws(StoreError) {
    try run("UPDATE runs SET options = ? WHERE id = ?", [PathBatch(arguments).bytes, id])
  }

  /// Makes a run the most recent.
  func touchRun(_ id: Int) throws(StoreError) {
    try run("UPDATE runs SET stored = coalesce(stored, touched), touched = ? WHERE id = ?", [Clock.calendarTime, id])
  }

  /// Unfinished selections are counted apart, so that a script's many runs cannot push them out.
  private func dropOldRuns(keeping newest: Int) throws(StoreError) {
    let sql: String = """
      SELECT id, NOT is_accepted AND selection != '', (SELECT total(length(ids)) FROM run_items WHERE run = id)
      FROM runs WHERE id != ? ORDER BY touched DESC
      """
    var totals: [Int: (count: Int, bytes: Int)] = [:]
    for (id, kind, bytes) in try rows(sql, [newest], read: { ($0.integer(0), $0.integer(1), $0.integer(2)) }) {
      let before: (count: Int, bytes: Int) = totals[kind] ?? (1, 0)
      totals[kind] = (before.count + 1, before.bytes + bytes)
      if before.count >= Self.runsKept || before.bytes > Self.runBytesKept {
        try run("DELETE FROM runs WHERE id = ?", [id])
      }
    }
  }
}
