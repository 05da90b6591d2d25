import MarkRules
import Model
import Photos
import Storage

extension Database {
  /// The oldest first.
  func journal(of id: Int) throws(StoreError) -> [JournalEntry] {
    try rows("SELECT time, source, field, former, value FROM journal WHERE photo = ? ORDER BY time, id", [id]) {
      JournalEntry(
        time: $0.integer(0), source: $0.text(1) ?? "", field: $0.text(2).flatMap(Marks.Field.init),
        former: $0.text(3) ?? "",
        value: $0.text(4) ?? "")
    }
  }

  /// A record's times rise even if the clock does not, so that there is a time between any two of its changes.
  func append(_ entries: [JournalEntry], toJournalOf id: Int, at now: Double) throws(StoreError) {
    guard !entries.isEmpty else { return }
    var time = try rows("SELECT max(time) FROM journal WHERE photo = ?", [id]) { $0.integer(0) }.first ?? 0
    var lastSource: String?
    for entry in entries {
      if entry.source != lastSource { time = max(min(time, .max - 1) + 1, Int(now * 1000)) }
      lastSource = entry.source
      try run(
        "INSERT INTO journal (photo, time, source, field, former, value) VALUES (?, ?, ?, ?, ?, ?)",
        [id, time, entry.source, entry.fieldName, entry.former, entry.value])
    }
  }

  func copyJournal(of origin: PhotoRecord, to id: Int) throws(StoreError) {
    try run(
      """
      INSERT INTO journal (photo, time, source, field, former, value)
      SELECT ?, time, source, field, former, value FROM journal WHERE photo = ? ORDER BY id
      """, [id, origin.id])
  }
}
