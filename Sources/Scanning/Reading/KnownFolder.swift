import Host
import Photos

/// A folder as one thread finds it at one moment.
final class FolderVisit {
  package let folder: KnownFolder
  let canonicalPath: Bytes
  /// What the index had of it when it was last read or written.
  package let stored: StoredEntries
  /// Nil unless it was asked for and the folder exists.
  fileprivate(set) var listing: FolderListing?
  fileprivate(set) var listingProblem: String?
  fileprivate(set) var fileSystem: FileSystem = .unknown

  fileprivate init(_ folder: KnownFolder, canonicalPath: Bytes, stored: StoredEntries) {
    self.folder = folder
    self.canonicalPath = canonicalPath
    self.stored = stored
  }
}

/// What this run knows of one folder: where it really is, its listing, and its part of the index.
package final class KnownFolder: Sendable {
  private struct State {
    var identity: IndexFile.FolderKey?
    var listing: FolderListing?
    /// Nil until it has been loaded.
    var index: FolderIndex?
    var nextWrite: Double = 0
  }

  /// The folder as its photos' IDs begin: empty, or ending in a slash.
  let prefix: Bytes
  private let clearsDrafts: Bool
  private let state: Guarded<State> = Guarded(State())

  init(prefix: Bytes, clearsDrafts: Bool) {
    self.prefix = prefix
    self.clearsDrafts = clearsDrafts
  }

  var path: Bytes { prefix.isEmpty ? [.dot] : prefix }

  func adopt(_ listing: FolderListing) { state.withLock { $0.listing = listing } }

  /// Threads that come together wait for the first, so that a folder is listed and loaded once.
  func visit(listing wantsListing: Bool, index indexFile: IndexFile?) -> FolderVisit {
    let status: FileStatus
    do { status = try FileStatus(of: path) } catch { return failedVisit(error) }
    return state.withLock { state in
      if state.identity?.isSameFolder(as: status) != true {
        state.identity = IndexFile.FolderKey(path: Files.canonicalPath(of: path) ?? path, status: status)
      }
      if state.index == nil { state.index = FolderIndex(stored: state.identity.flatMap { indexFile?.entries(of: $0) }) }
      let visit = FolderVisit(
        self, canonicalPath: state.identity?.path ?? path, stored: state.index?.stored ?? StoredEntries(nil))
      visit.fileSystem = FileSystem.holding(status, at: path)
      guard wantsListing else { return visit }
      do throws(SystemError) {
        if state.listing?.isCurrent(for: status) != true {
          state.listing = try FolderListing.read(path).0
          if clearsDrafts { state.listing?.clearDrafts(in: prefix) }
        }
        visit.listing = state.listing
      } catch {
        if !error.namesNoFile { visit.listingProblem = describe(error) }
      }
      return visit
    }
  }

  func failedVisit(_ error: SystemError) -> FolderVisit {
    let absolute = prefix.first == .slash ? prefix : Files.workingFolder.joined(with: prefix)
    let visit = FolderVisit(self, canonicalPath: absolute, stored: StoredEntries(nil))
    if !error.namesNoFile { visit.listingProblem = describe(error) }
    return visit
  }

  func entry(for key: IndexEntry.Key, stamp: FileStamp) -> IndexEntry? {
    state.withLock { $0.index?.entry(for: key, stamp: stamp) }
  }

  func remember(_ entry: IndexEntry, for key: IndexEntry.Key) { state.withLock { $0.index?.add(entry, for: key) } }

  func hasFailedToDecode(_ key: IndexEntry.Key) -> Bool { state.withLock { $0.index?.hasFailedToDecode(key) == true } }

  /// True if the index has changed.
  func noteDecoding(of key: IndexEntry.Key, hasFailed: Bool) -> Bool {
    state.withLock { $0.index?.noteDecoding(of: key, hasFailed: hasFailed) == true }
  }

  /// The folder's row of the index, if it has changed. A large one is due less often, since it is written whole.
  func dequeueRow(evenIfEarly: Bool) -> (row: IndexFile.Row?, isWaiting: Bool) {
    state.withLock { state in
      guard let key = state.identity, state.index?.hasChanged == true else { return (nil, false) }
      guard evenIfEarly || Clock.now >= state.nextWrite else { return (nil, true) }
      guard let entries = state.index?.consolidate(keeping: state.listing?.nameHashes) else { return (nil, false) }
      state.nextWrite = Clock.now + Double(entries.count) / 100_000
      let past: [PastVersion] = state.index?.past ?? []
      state.index?.past = []
      return (IndexFile.Row(key: key, entries: entries, past: past), false)
    }
  }

  private func describe(_ error: SystemError) -> String { "sidecars in \(path.escaped) cannot be listed: \(error)" }
}
