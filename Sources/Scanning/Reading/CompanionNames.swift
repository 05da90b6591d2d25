import Decoding
import Geometry
import Host
import Metadata
import Photos

/// Which files of one folder go with which, by their names.
package final class CompanionNames {
  package let listing: FolderListing
  /// Canonical, and ending in a slash.
  package let folder: Bytes
  private let index: CompanionIndex
  /// All files, in the order of their bytes.
  private let names: [Bytes]
  private var users: [Bytes: [Bytes]] = [:]

  package init(folder: Bytes) throws(SystemError) {
    let entries: [Folder.Entry]
    (listing, entries) = try FolderListing.read(folder)
    self.folder = folder
    names = entries.filter { $0.isFolder != true }.map(\.name).sorted { $0.lexicographicallyPrecedes($1) }
    index = CompanionIndex(
      of: try names + Self.paths(near: folder, whichHolds: entries))
    for name in names where FileKind(of: name) != nil {
      for companion in sharedOrOwn(of: name) { users[companion, default: []].append(name) }
    }
  }

  /// Returns the names of the files in a folder such as `Proxy` that belong to clips in another folder.
  static func parts(ofShotsOutside folder: Bytes) -> [Bytes] {
    // Only a path such as `.` needs the disk to tell the folder's name.
    let last: Bytes = Bytes(folder.split(separator: .slash).last ?? [])
    let name: Bytes = last.allSatisfy { $0 == .dot } ? folder.resolved.fileName : last
    guard CompanionRule.keepsMedia(inFolderNamed: name) else { return [] }
    let parent: Bytes = folder.resolved.folderPrefix
    func parts(ofShotsIn owners: Bytes, reachedBy way: Bytes) -> [Bytes] {
      guard let names = try? CompanionNames(folder: owners) else { return [] }
      let prefix: Bytes = way + [.slash]
      return names.users.keys.filter { $0.folderPrefix == prefix }.map(\.fileName)
    }
    let besideClips: [Bytes] = parts(ofShotsIn: parent + Bytes("CLIP/"), reachedBy: Bytes("../") + name)
    return parts(ofShotsIn: parent, reachedBy: name) + besideClips
  }

  /// Returns a photo's companions as paths from its folder, less a Live Photo's video, which a name does not settle.
  package func companions(of name: Bytes) -> [Bytes] {
    sharedOrOwn(of: name).filter { !Self.isSidecar($0, sharingStemOf: name) || owns(sidecar: $0, name) }
  }

  /// Returns the files that share a photo's stem, itself among them.
  package func namesakes(of name: Bytes) -> [Bytes] {
    let start: Bytes = name.withoutExtension + [.dot]
    let first: Int = partitionPoint(below: names.count) { !names[$0].lexicographicallyPrecedes(start) }
    return Array(names[first...].prefix { $0.starts(with: start) })
  }

  /// Returns the files of no known kind that are named after a photo, such as an unknown editor's changes.
  func unknownFiles(namedAfter name: Bytes) -> [Bytes] {
    let bases: [Bytes] = [name, name.withoutExtension].map(CompanionIndex.key)
    return namesakes(of: name).filter {
      FileKind(of: $0) == nil && users[$0] == nil && bases.contains(CompanionIndex.key($0.withoutExtension))
    }
  }

  /// The photos and videos that may rely on it.
  package func users(of companion: Bytes) -> [Bytes] { users[companion] ?? [] }

  package static func isSidecar(_ name: Bytes, sharingStemOf photo: Bytes) -> Bool {
    name.fileExtension == "xmp" && name.withoutExtension == photo.withoutExtension
  }

  private func sharedOrOwn(of name: Bytes) -> [Bytes] {
    var found: [Bytes] = index.companions(of: name)
    if FileKind(of: name) != nil, let takeout = listing.dateFiles.takeout.candidate(for: name),
      !found.contains(takeout.name),
      !takeout.isAmbiguous
        || (try? FactRecord(dateFileAt: folder + takeout.name)).map({ takeout.isRight(saying: $0) }) == true
    {
      found.append(takeout.name)
    }
    return found
  }

  /// `IMG.xmp` is the RAW's, even if that is gone and the sidecar says so.
  private func owns(sidecar: Bytes, _ name: Bytes) -> Bool {
    listing.sidecars(of: name).contains { $0.naming == .replacingExtension }
      && (try? XMPDocument(sidecarAt: folder + sidecar))?.content.mayBelong(to: name) != false
  }

  /// Returns the files in other folders that may be companions of those in this one, as paths from it.
  package static func paths(near folder: Bytes, whichHolds entries: [Folder.Entry]) throws(SystemError) -> [Bytes] {
    try paths(inSubfoldersAmong: entries, of: folder) + paths(besideSonysClips: folder)
  }

  /// Lists the subfolders in which some program keeps companions. Links to folders are not followed.
  private static func paths(inSubfoldersAmong entries: [Folder.Entry], of folder: Bytes, below steps: [Bytes] = [])
    throws(SystemError) -> [Bytes]
  {
    var paths: [Bytes] = []
    for entry in entries where entry.isFolder != false {
      let deeper: [Bytes] = steps + [entry.name]
      let path: Bytes = deeper.flatMap { $0 + [.slash] }
      guard CompanionRule.all.contains(where: { $0.leads(through: deeper) }),
        (try? FileStatus(ofEntry: folder + path.dropLast()).kind) == .folder
      else { continue }
      let inner: [Folder.Entry] = try Folder.entries(of: folder + path)
      paths += inner.filter { $0.isFolder != true }.map { path + $0.name }
      paths += try self.paths(inSubfoldersAmong: inner, of: folder, below: deeper)
    }
    return paths.sorted { $0.lexicographicallyPrecedes($1) }
  }

  /// A Sony card has its proxies and thumbnails in folders beside `CLIP`. Their paths begin with `../`.
  private static func paths(besideSonysClips folder: Bytes) throws(SystemError) -> [Bytes] {
    let real: Bytes = folder.resolved
    let parent: Bytes = real.folderPrefix
    guard real.fileName == Bytes("CLIP"), try Files.exists(parent) else { return [] }
    let entries: [Folder.Entry] = try Folder.entries(of: parent).filter { ["SUB", "THMBNL"].contains($0.name.text) }
    return try paths(inSubfoldersAmong: entries, of: parent).map { Bytes("../") + $0 }
  }
}
