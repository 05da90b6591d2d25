import Host
import LibraryAPI
import Photos
import Storage

/// The catalog as the library's threads share it. Writes that arrive together go in one transaction.
package final class SharedCatalog: Sendable {
  private final class Write: @unchecked Sendable {
    let body: (Database) throws(StoreError) -> Void
    /// Guarded by the writer's lock.
    var result: Result<Void, StoreError>?

    init(_ body: @escaping (Database) throws(StoreError) -> Void) { self.body = body }
  }

  private struct Writer {
    let catalog: Catalog
    /// Until the retry time the catalog is left alone, since each try may wait on a lock.
    var failure: (error: StoreError, retry: Double)?
  }

  /// It has a connection of its own, so that reading goes on while a write waits for another program's lock.
  let reader: Guarded<RecordFinder>
  package let folder: Bytes?
  private let writer: Guarded<Writer>
  private let waiting: Guarded<[Write]> = Guarded([])
  private let isTroubled: Guarded<Bool> = Guarded(false)
  private let post: PostEvent

  /// The seconds between tries after a failure.
  static let pause: Double = 5

  package init(folder: Bytes?, isReadOnly: Bool, post: @escaping PostEvent) {
    self.folder = folder
    self.post = post
    reader = Guarded(RecordFinder(catalog: Catalog(folder: folder, isReadOnly: isReadOnly)))
    writer = Guarded(Writer(catalog: Catalog(folder: folder, isReadOnly: isReadOnly)))
  }

  /// Returns once `body` is on disk. It must not read any other file.
  package func write<Value>(_ body: @escaping (Database) throws(StoreError) -> Value) throws(StoreError) -> Value {
    var value: Value?
    let own = Write { database throws(StoreError) in value = try body(database) }
    waiting.withLock { $0.append(own) }
    let result = writer.withLock { writer in
      if own.result == nil { Self.commit(waiting.withLock { exchange(&$0, with: []) }, with: &writer) }
      return own.result
    }
    try result?.get()
    guard let value else { throw StoreError("the catalog was not written") }
    return value
  }

  /// Nil if nothing has been stored yet.
  package func read<Value>(_ body: (Database) throws(StoreError) -> Value) throws(StoreError) -> Value? {
    try reader.withLock { finder throws(StoreError) in
      try finder.reading { _, database throws(StoreError) in try body(database) }
    }
  }

  /// Lends the catalog to work on albums, which makes its own transactions.
  func use<Value>(_ body: (Catalog) throws(StoreError) -> Value) throws(StoreError) -> Value {
    try writer.withLock { writer throws(StoreError) in try body(writer.catalog) }
  }

  /// Lets the next read and write try again, however recently one failed.
  package func forgetFailures() {
    writer.withLock { $0.failure = nil }
    reader.withLock { $0.forgetFailure() }
  }

  /// Tells the user that saving fails, or with nil that it works again.
  package func report(_ error: StoreError?) {
    isTroubled.withLock { isTroubled in
      if error != nil || isTroubled { post(.trouble(error?.reason)) }
      isTroubled = error != nil
    }
  }

  private static func commit(_ writes: [Write], with writer: inout Writer) {
    var result: Result<Void, StoreError> = .success(())
    if let failure = writer.failure, Clock.now < failure.retry {
      result = .failure(failure.error)
    } else {
      do {
        try writer.catalog.write { database throws(StoreError) in
          for write in writes { try write.body(database) }
        }
      } catch {
        writer.failure = (error, Clock.now + pause)
        result = .failure(error)
      }
    }
    for write in writes { write.result = result }
  }
}
