import Host
import Photos

/// The names in a folder, for finding sidecars. On a network mount one listing is far quicker than trying each name.
struct FolderListing: Sendable {
  /// Of every name, so that the index can drop the files that are gone.
  let nameHashes: [UInt64]
  /// Hashes of what sidecars' names have before their first dot. Most photos are ruled out by this alone.
  private var sidecarRoots: Set<UInt64> = []
  private var sidecarsByStem: [Bytes: [Bytes]] = [:]
  /// For each stem, the photo that `IMG.xmp` belongs to.
  private var owners: [Bytes: Bytes] = [:]
  /// Nil if the folder had only just changed, so that another change might not show.
  private let stamp: FileStamp?
  private let expiry: Double

  static func read(_ folder: Bytes) throws(SystemError) -> (FolderListing, [Folder.Entry]) {
    let start = Clock.now
    let now = Clock.calendarTime
    let stamp = try FileStatus(of: folder).stamp
    let entries = try Folder.entries(of: folder)
    // Some mounts keep no times for folders. A huge one is listed less often, so that it takes a small share of the time.
    let expiry = Clock.now + 1 + min(30, 50 * (Clock.now - start))
    return (FolderListing(of: entries, stamp: stamp.isSettled(at: now) ? stamp : nil, expiry: expiry), entries)
  }

  private init(of entries: [Folder.Entry], stamp: FileStamp?, expiry: Double) {
    self.stamp = stamp
    self.expiry = expiry
    nameHashes = entries.map { $0.name.stableHash() }
    for entry in entries where Self.isSidecarName(entry.name[...]) {
      sidecarRoots.insert(Self.root(of: entry.name[...]))
      sidecarsByStem[Self.key(entry.name.withoutExtension), default: []].append(entry.name)
    }
    for entry in entries where mayHaveSidecars(entry.name[...]) && FileKind(of: entry.name) != nil {
      let stem = entry.name.withoutExtension
      if let rival = owners[stem], Self.claim(of: rival).lexicographicallyPrecedes(Self.claim(of: entry.name)) {
        continue
      }
      owners[stem] = entry.name
    }
  }

  func isCurrent(for status: FileStatus) -> Bool { stamp == status.stamp && Clock.now < expiry }

  /// The more specific name comes last. `IMG.xmp` belongs to one photo: a RAW, else a JPEG or HEIC, else the first.
  func sidecars(of photo: Bytes) -> [Sidecar] {
    guard mayHaveSidecars(photo[photo.nameStart...]) else { return [] }
    let name = photo.fileName
    let stem = name.withoutExtension
    var stems: [(Bytes, Sidecar.Naming)] = [(name, .keepingExtension)]
    if stem != name, owners[stem] == nil || owners[stem] == name { stems.insert((stem, .replacingExtension), at: 0) }
    return stems.compactMap { stem, naming in
      let variants = sidecarsByStem[Self.key(stem)]?.filter {
        $0.withoutExtension.withoutExtension == stem.withoutExtension
      }
      // Where case variants exist side by side, the lower-case one is taken.
      guard let found = variants?.max(by: { $0.lexicographicallyPrecedes($1) }) else { return nil }
      return Sidecar(path: photo.folderPrefix + found, naming: naming)
    }
  }

  /// A sidecar has none of its own.
  private func mayHaveSidecars(_ name: ArraySlice<UInt8>) -> Bool {
    !sidecarRoots.isEmpty && sidecarRoots.contains(Self.root(of: name)) && !Self.isSidecarName(name)
  }

  private static func isSidecarName(_ name: ArraySlice<UInt8>) -> Bool {
    name.count > 4 && name.last?.lowercased == 0x70 && name.suffix(4).map(\.lowercased) == Bytes(".xmp")
  }

  private static func root(of name: ArraySlice<UInt8>) -> UInt64 { name.prefix { $0 != .dot }.stableHash() }

  /// Sorts first for the photo with the best claim to `IMG.xmp`.
  private static func claim(of name: Bytes) -> Bytes {
    let kind = FileKind(of: name)
    return [kind == .raw ? 0 : kind == .companion ? 1 : 2] + name
  }

  private static func key(_ stem: Bytes) -> Bytes { stem.map(\.lowercased) }
}
