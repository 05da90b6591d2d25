import Glibc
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

  init(_ disk: DiskPhotos, wantsListings: Bool) {
    self.disk = disk
    self.wantsListings = wantsListings
  }

  @discardableResult
  mutating func enter(folderOf path: UnsafeRawBufferPointer) -> FolderVisit {
    let length = path.count - path.fileName.count
    if let current, current.folder.prefix.count == length, let start = path.baseAddress,
      memcmp(current.folder.prefix, start, length) == 0
    {
      return current
    }
    leave()
    let prefix = Bytes(path.prefix(length))
    let visit = visits[prefix] ?? disk.folder(at: prefix).visit(listing: wantsListings, index: disk.index)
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

  /// Of a path in the current folder. A link is not followed.
  mutating func status(ofEntry path: UnsafeRawBufferPointer) throws(SystemError) -> FileStatus {
    lookUps += 1
    // Opening the folder pays only for a run of its files.
    if lookUps == 4, let current { descriptor = try? Descriptor(openingFolder: current.folder.path) }
    let name = path.fileName
    guard let descriptor, !name.isEmpty else { return try FileStatus(ofEntry: path, in: nil) }
    return try FileStatus(ofEntry: name, in: descriptor)
  }
}
