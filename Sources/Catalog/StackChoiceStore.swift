import Host
import LibraryAPI
import Model
import Photos
import Storage

/// The stacks that users have settled, split and joined.
package final class StackChoiceStore: Sendable {
  private let inOrder: ThreadPool = ThreadPool(limit: 1)
  private let catalog: SharedCatalog
  private let unsaved: UnsavedWork

  package init(catalog: SharedCatalog, unsaved: UnsavedWork) {
    self.catalog = catalog
    self.unsaved = unsaved
  }

  /// Reads them as they are once all earlier changes have been stored.
  package func list(respond: @escaping @Sendable (LibraryReply) -> Void) {
    inOrder.run { [self] in respond(.stackChoices(read())) }
  }

  package func read() -> TableCell<[FrameKey: StackChoice]> {
    do throws(StoreError) {
      let rows: [(FrameKey, StackChoice)]? = try catalog.read { database throws(StoreError) in
        try database.rows("SELECT frame, stack, kind FROM stack_choices WHERE stack NOT NULL") { row in
          // A kind that a later version may add keeps all its frames.
          let kind: SeriesKind = row.text(2).flatMap(SeriesKind.init(rawValue:)) ?? .focus
          let stack = UInt64(truncatingIfNeeded: row.integer(1))
          return (FrameKey(truncatingIfNeeded: row.integer(0)), StackChoice(stack: stack, kind: kind))
        }
      }
      return .known(Dictionary(uniqueKeysWithValues: rows ?? []))
    } catch {
      return .failed(ReadFailure(.unreadable, error.reason))
    }
  }

  package func change(_ changes: [FrameKey: StackChoice?], respond: @escaping @Sendable (LibraryReply) -> Void) {
    unsaved.begin()
    inOrder.run { [self] in
      defer { unsaved.end() }
      do throws(StoreError) {
        try catalog.write { database throws(StoreError) in
          for (frame, choice) in changes {
            try database.run(
              "INSERT OR REPLACE INTO stack_choices VALUES (?, ?, ?, ?)",
              [
                Int(truncatingIfNeeded: frame), choice.map { Int(truncatingIfNeeded: $0.stack) }, choice?.kind.rawValue,
                Clock.calendarTime,
              ])
          }
        }
        respond(.done)
      } catch {
        respond(.refused(error.reason))
      }
    }
  }
}

extension Catalog {
  /// The time is in seconds since 1970.
  package func haveStacksChanged(since time: Double) throws(StoreError) -> Bool {
    try existing()?.rows("SELECT 1 FROM stack_choices WHERE changed > ? LIMIT 1", [time]) { _ in }.isEmpty == false
  }
}
