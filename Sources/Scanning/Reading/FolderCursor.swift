import Host
import Photos

/// One thread's way through the folders of some photos. Each is visited once, and held open for a run of its files.
struct FolderCursor {
  private(set) var current: FolderVisit?
  private var descriptor: Descriptor?
  private var lookUps: Int = 0
  private var visits: [Bytes: FolderVisit] = [:]
  private let disk: DiskPhotos
  private let wantsListings: Bool
  private let attempt: StallGuard.Attempt

  init(_ disk: DiskPhotos, wantsListings: Bool, attempt: StallGuard.Attempt) {
    self.attempt = attempt
    self.disk = disk
    self.wantsListings = wantsListings
  }

  @discardableResult
  mutating func enter(folderOf path: UnsafeRawBufferPointer) -> FolderVisit {
    let length = path.count - path.fileName.count
    if let current, current.folder.prefix.count == length, let start = path.baseAddress,
      Memory.areEqual(current.folder.prefix, start, count: length)
    {
      return current
    }
    leave()
    let prefix = Bytes(path.prefix(length))
    let visit = visits[prefix] ?? visit(disk.folder(at: prefix))
    visits[prefix] = visit
    current = visit
    return visit
  }

  /// Must be the last call.
  mutating func leave() {
    descriptor.take()?.close()
    current = nil
    lookUps = 0
  }

  /// Returns the status of a path in the current folder. A link is not followed. A path that has stalled gives
  /// `timedOut`.
  mutating func status(ofEntry path: UnsafeRawBufferPointer) throws(SystemError) -> FileStatus {
    lookUps += 1
    return try Self.guarded(path, by: attempt) { () throws(SystemError) in
      // Opening the folder pays only for a run of its files.
      if lookUps == 4, let current { descriptor = try? Descriptor(openingFolder: current.folder.path) }
      let name = path.fileName
      guard let descriptor, !name.isEmpty else { return try FileStatus(ofEntry: path, in: nil) }
      return try FileStatus(ofEntry: name, in: descriptor)
    }
  }

  /// Returns the status of what the path leads to, with its canonical path if that is not simply in the folder.
  mutating func status(of path: Bytes) throws(SystemError) -> (status: FileStatus, canonicalPath: Bytes?) {
    try path.withRawBytes { bytes throws(SystemError) in
      let entry = try status(ofEntry: bytes)
      guard entry.kind == .link || entry.kind == .folder else { return (entry, nil) }
      return try Self.guarded(bytes, by: attempt) { () throws(SystemError) in
        (try FileStatus(of: path), Files.canonicalPath(of: path))
      }
    }
  }

  private func visit(_ folder: KnownFolder) -> FolderVisit {
    let visit = folder.prefix.withUnsafeBytes {
      attempt.call(on: $0) { folder.visit(listing: wantsListings, index: disk.index) }
    }
    return visit ?? folder.failedVisit(.timedOut)
  }

  private static func guarded<Value>(
    _ path: UnsafeRawBufferPointer, by attempt: StallGuard.Attempt, _ call: () throws(SystemError) -> Value
  )
    throws(SystemError) -> Value
  {
    guard let result = attempt.call(on: path, { Result(catching: call) }) else { throw .timedOut }
    return try result.get()
  }
}
