import Host
import LibraryAPI
import Photos
import Tables

/// Finds the paths of the photos, in order, in files, folders and lists.
package struct PathFeed: Sendable {
  package enum Origin: Sendable {
    case file(Bytes)
    case folder(Bytes)
    case standardInput
    case stored(PathBatch)
    case table(TableOrigin)
  }

  package enum Message: Sendable {
    case paths(PathBatch)
    /// What scans have left out, and how many videos of Live Photos they have passed over. It comes just before the end.
    case unlisted([Bytes], liveVideos: Int)
    /// It comes before the photos of a folder whose subfolders are offered.
    case folder(FolderContents)
    case warning(String)
    case failed(String)
    /// `skippedFolders` says whether `--recursive` would have found more to look in.
    case ended(skippedFolders: Bool)
  }

  package var origins: [Origin]
  package var isRecursive: Bool = false
  package var offersSubfolders: Bool = false
  package var pairsRaws: Bool = true
  package var including: Inclusion?
  package var isNULSeparated: Bool = false
  /// What an earlier run's scans left out.
  package var storedUnlisted: [Bytes] = []

  private static let foldersAhead: Int = 8
  /// So many of a list's lines are enough to show that it is a table.
  private static let tellingLines: Int = 12

  package init(origins: [Origin]) { self.origins = origins }

  /// Whether it is an earlier run's list, whose photos must keep their places.
  var isStored: Bool { if case .stored = origins.first { true } else { false } }

  package var table: TableOrigin? { if case .table(let table) = origins.first { table } else { nil } }

  /// `scanned` gets each folder before its paths are sent.
  func run(_ send: (Message) -> Void, scanned: (FolderScan) -> Void) {
    var skippedFolders: Bool = false
    var files = PathBatch()
    for (index, origin) in origins.enumerated() {
      switch origin {
      case .file(let path):
        files.append(path)
        if case .file = origins.dropFirst(index + 1).first { continue }
        send(.paths(files))
        files = PathBatch()
      case .stored(let batch): send(.paths(batch))
      case .folder(let path): skippedFolders = scan(path, send, scanned) || skippedFolders
      case .table(let table):
        if let reason = table.read(send) { return send(.failed("\(table.name): \(reason)")) }
      case .standardInput:
        if let reason = Self.readList(from: .standardInput, isNULSeparated: isNULSeparated, { send(.paths($0)) }) {
          return send(.failed("standard input: " + reason))
        }
      }
    }
    send(.ended(skippedFolders: skippedFolders))
  }

  /// Returns why it had to stop, if it did.
  package static func readList(from input: Descriptor, isNULSeparated: Bool, _ take: (PathBatch) -> Void) -> String? {
    var parser = ListParser(isNULSeparated: isNULSeparated)
    var firstLines: [Bytes] = []
    input.widenIfPipe()
    while true {
      let bytes: Bytes
      do { bytes = try input.read(upTo: 1 << 18) } catch { return error.description }
      do {
        let batch: PathBatch = try parser.feed(bytes)
        let mended: PathBatch = isNULSeparated ? batch : batch.withPastedPathsMended()
        if !isNULSeparated && firstLines.count < Self.tellingLines {
          firstLines += mended.bytes.split(separator: 0, maxSplits: Self.tellingLines).prefix(Self.tellingLines).map(
            Bytes.init)
          if TableStart.isTable(firstLines) && !firstLines.contains(where: PathBatch.namesFile) {
            return "this is a table, not a list of paths; use --table to read it"
          }
        }
        if !mended.bytes.isEmpty { take(mended) }
      } catch {
        return error.reason
      }
      if bytes.isEmpty { return nil }
    }
  }

  /// A folder's own photos come before its subfolders'. True if it left subfolders out.
  private func scan(_ top: Bytes, _ send: (Message) -> Void, _ scanned: (FolderScan) -> Void) -> Bool {
    let pool = ThreadPool(limit: Self.foldersAhead, yieldsToKeys: true)
    let skipsBins: Bool = FolderScan.skipsBins(below: top)
    var waiting = [EarlyScan(of: top, for: self, skipsBins: skipsBins)]
    var count = 0
    var slowFolders = 0
    var isSlow: Bool { 20 * slowFolders > count }
    // Small folders are sent a few at a time, since everything downstream pays for each batch.
    var unsent = PathBatch()
    var nextSending = 0.0
    func flush() {
      if !unsent.bytes.isEmpty { send(.paths(exchange(&unsent, with: PathBatch()))) }
      nextSending = Clock.now + 0.004
    }
    defer { flush() }
    while let next = waiting.popLast() {
      for later in waiting.suffix(isSlow ? Self.foldersAhead : 0).reversed() { later.start(in: pool) }
      let timer = StorageTimer()
      let result = next.result
      if timer.delay > 0.001 { slowFolders += 1 }
      count += 1
      switch result {
      case .success(let scan):
        scanned(scan)
        if offersSubfolders { send(.folder(scan.contents)) }
        unsent.append(contentsOf: scan.batch)
        if isSlow || Clock.now >= nextSending { flush() }
        guard isRecursive else { return !scan.subfolders.isEmpty }
        waiting += scan.subfolders.reversed().map { EarlyScan(of: $0, for: self, skipsBins: skipsBins) }
      case .failure(let error):
        let message = "\(next.folder.escaped): \(error)"
        send(next.folder == top ? .failed(message) : .warning("skipped " + message))
      }
    }
    return false
  }
}

/// A folder that may be scanned before its turn, since on a network mount each takes a round trip or several.
private final class EarlyScan: Sendable {
  private struct State {
    var isStarted: Bool = false
    var result: Result<FolderScan, SystemError>?
  }

  package let folder: Bytes
  private let pairsRaws: Bool
  private let including: Inclusion?
  private let skipsBins: Bool
  private let state: Guarded<State> = Guarded(State())

  init(of folder: Bytes, for feed: PathFeed, skipsBins: Bool) {
    self.skipsBins = skipsBins
    self.folder = folder
    pairsRaws = feed.pairsRaws
    including = feed.including
  }

  /// Waits for it, or scans it now.
  var result: Result<FolderScan, SystemError> {
    if claim() { scan() }
    return state.wait { $0.result }
  }

  func start(in pool: ThreadPool) {
    if claim() { pool.run { self.scan() } }
  }

  private func claim() -> Bool { state.withLock { !exchange(&$0.isStarted, with: true) } }

  private func scan() {
    let result = Result { () throws(SystemError) in
      try FolderScan(of: folder, pairsRaws: pairsRaws, including: including, skipsBins: skipsBins)
    }
    state.announce { $0.result = result }
  }
}
