import Host
import Photos

/// One folder's photos in natural order, and its subfolders.
package struct FolderScan: Sendable {
  private(set) var batch: PathBatch = PathBatch()
  /// The videos and graphics that were not asked for.
  private(set) var unlisted: PathBatch = PathBatch()
  /// Links to folders are left out, so that a descent always ends.
  private(set) var subfolders: [Bytes] = []
  /// The folder's path, as its photos' IDs begin.
  let prefix: Bytes
  let listing: FolderListing

  private static let synologyFolder: Bytes = Bytes("@eaDir")

  package var contents: FolderContents {
    FolderContents(prefix: prefix, subfolders: subfolders, hasPhotos: !batch.bytes.isEmpty)
  }

  /// A scan enters bins and snapshots only if it begins inside one.
  static func skipsBins(below top: Bytes) -> Bool {
    !SpecialFolder.isDiscarded(top.resolved.joined(with: Bytes("photo")))
  }

  /// Whether a scan of one canonical folder enters another that lies in it.
  static func descends(from top: Bytes, to folder: Bytes) -> Bool {
    folder.dropFirst(top.count).split(separator: .slash).map(Bytes.init).allSatisfy {
      isVisible($0) && !(SpecialFolder.isSkipped($0) && skipsBins(below: top))
    }
  }

  private static func isVisible(_ name: Bytes) -> Bool { name.first != .dot && name != synologyFolder }

  /// Going by names alone, so that no file is touched.
  package static func holdsPhotos(_ folder: Bytes) -> Bool {
    (try? Folder.entries(of: folder))?.contains {
      $0.name.first != .dot && $0.isFolder != true && FileKind(of: $0.name)?.isPhoto == true
    } == true
  }

  init(of folder: Bytes, pairsRaws: Bool, including: Inclusion?, skipsBins: Bool) throws(SystemError) {
    let prefix = folder.joined(with: [])
    self.prefix = prefix
    let entries: [Folder.Entry]
    (listing, entries) = try FolderListing.read(folder)
    var names: [Bytes] = []
    var unlistedNames: [Bytes] = []
    var rawNames: [Bytes] = []
    var folderNames: [Bytes] = []
    let parts: Set<Bytes> =
      pairsRaws ? Self.partsOfShots(among: entries).union(CompanionNames.parts(ofShotsOutside: folder)) : []
    for entry in entries where Self.isVisible(entry.name) {
      if entry.isFolder ?? ((try? FileStatus(of: prefix + entry.name).kind) == .folder) {
        let isSkipped: Bool = skipsBins && SpecialFolder.isSkipped(entry.name)
        if !isSkipped && (entry.isFolder == true || !Files.isLink(prefix + entry.name)) {
          folderNames.append(entry.name)
        }
      } else if let kind = FileKind(of: entry.name), parts.isEmpty || !parts.contains(entry.name) {
        let isListed = kind.isPhoto || including?.covers(kind) == true
        if isListed { names.append(entry.name) } else { unlistedNames.append(entry.name) }
        if kind == .video && !listing.clips.stills.isEmpty && ClipNames.isClip(entry.name) {
          if isListed {
            batch.doubtfulClips.insert(prefix + entry.name)
          } else {
            unlisted.doubtfulClips.insert(prefix + entry.name)
          }
        }
        if kind == .raw && pairsRaws { rawNames.append(entry.name) }
      }
    }
    subfolders = naturalOrder(of: folderNames).map { prefix + folderNames[$0] }
    let sorted = naturalOrder(of: names).map { names[$0] }
    let paired = pair(sorted, with: naturalOrder(of: rawNames).map { rawNames[$0] })
    for name in sorted where !paired.contains(name) {
      batch.bytes += prefix
      batch.append(name)
    }
    for index in naturalOrder(of: unlistedNames) { unlisted.append(prefix + unlistedNames[index]) }
  }

  /// Second RAWs and proxies are companions, and no items of their own. Few folders have any.
  private static func partsOfShots(among entries: [Folder.Entry]) -> Set<Bytes> {
    let mayHaveSome: Bool = entries.contains { entry in
      CompanionRule.mayClaimMedia(entry.name) && !CompanionRule.claims(on: entry.name).isEmpty
    }
    guard mayHaveSome else { return [] }
    return CompanionIndex.parts(
      among: entries.filter { $0.isFolder != true && FileKind(of: $0.name) != nil }.map(\.name))
  }

  /// Returns the RAWs that have found a JPEG or HEIC. One of the very same stem comes before a Pixel's.
  private mutating func pair(_ names: [Bytes], with rawNames: [Bytes]) -> Set<Bytes> {
    var paired: Set<Bytes> = []
    for stem in [\Bytes.withoutExtension, \Bytes.pairStem] where paired.count < rawNames.count {
      var raws = Dictionary(rawNames.filter { !paired.contains($0) }.map { ($0[keyPath: stem], $0) }) { first, _ in
        first
      }
      for name in names where !raws.isEmpty && FileKind(of: name) == .companion && batch.partners[prefix + name] == nil
      {
        guard let raw = raws.removeValue(forKey: name[keyPath: stem]) else { continue }
        batch.partners[prefix + name] = prefix + raw
        paired.insert(raw)
      }
    }
    return paired
  }
}
