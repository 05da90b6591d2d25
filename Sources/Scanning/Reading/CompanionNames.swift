import Decoding
import Host
import Metadata
import Photos

/// Which files of one folder go with which, by their names.
package final class CompanionNames {
  package let listing: FolderListing
  /// Canonical, and ending in a slash.
  package let folder: Bytes
  /// The names of possible companions, by what comes before their last dot.
  private var attachments: [Bytes: [Bytes]] = [:]
  /// All files that are no photos or videos, by what comes before their last dot.
  private var otherFiles: [Bytes: [Bytes]] = [:]
  private var users: [Bytes: [Bytes]] = [:]

  /// XMP, RawTherapee's, DxO's, Camera Raw's and Apple's edits, a clip's thumbnail, and a camera's voice memo.
  private static let extensions: Set<String> = ["xmp", "pp3", "dop", "acr", "aae", "thm", "wav"]

  package init(folder: Bytes) throws(SystemError) {
    let entries: [Folder.Entry]
    (listing, entries) = try FolderListing.read(folder)
    self.folder = folder
    let names: [Bytes] = entries.filter { $0.isFolder != true }.map(\.name).sorted { $0.lexicographicallyPrecedes($1) }
    let media: [Bytes] = names.filter { FileKind(of: $0) != nil }
    let present = Set(media)
    for name in names {
      if !present.contains(name) { otherFiles[Self.key(name.withoutExtension), default: []].append(name) }
      guard let base = Self.base(of: name, among: present) else { continue }
      attachments[Self.key(base), default: []].append(name)
    }
    for name in media {
      for companion in sharedOrOwn(of: name) { users[companion, default: []].append(name) }
    }
  }

  /// Returns a photo's companions, less a Live Photo's video, which a name does not settle.
  package func companions(of name: Bytes) -> [Bytes] {
    sharedOrOwn(of: name).filter { !Self.isSidecar($0, sharingStemOf: name) || owns(sidecar: $0, name) }
  }

  /// Returns the files of no known kind that are named after a photo, such as a caption or an unknown editor's changes.
  func namesakes(of name: Bytes) -> [Bytes] {
    [name, name.withoutExtension].flatMap { otherFiles[Self.key($0)] ?? [] }.filter { users[$0] == nil }
  }

  /// The photos and videos that may rely on it.
  package func users(of companion: Bytes) -> [Bytes] { users[companion] ?? [] }

  package static func isSidecar(_ name: Bytes, sharingStemOf photo: Bytes) -> Bool {
    name.fileExtension == "xmp" && name.withoutExtension == photo.withoutExtension
  }

  private func sharedOrOwn(of name: Bytes) -> [Bytes] {
    var found: [Bytes] = attachments[Self.key(name)] ?? []
    // `notes.wav` is nothing to do with `notes.txt`.
    guard FileKind(of: name) != nil else { return found }
    found += (attachments[Self.key(name.withoutExtension)] ?? []).filter { $0.fileExtension != "json" }
    if let takeout = listing.takeoutFiles.candidate(for: name), !found.contains(takeout.name),
      !takeout.isAmbiguous
        || (try? FactRecord(takeoutAt: folder + takeout.name)).map({ takeout.isFor(name, saying: $0) }) == true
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

  /// The name, or the stem, of the file that this one would go with.
  private static func base(of name: Bytes, among media: Set<Bytes>) -> Bytes? {
    let kind: String = name.fileExtension
    let base: Bytes = name.withoutExtension
    if kind == "json" { return base.fileExtension == "supplemental-metadata" ? base.withoutExtension : base }
    guard extensions.contains(kind) else { return nil }
    if kind == "pp3" && base.fileExtension == "out" { return base.withoutExtension }
    // An iPhone keeps the edits of `IMG_1234` in `IMG_O1234.AAE` too.
    if kind == "aae" && base.starts(with: "IMG_O".utf8) { return Bytes("IMG_") + base.dropFirst(5) }
    // darktable's other versions of `IMG.CR2` are `IMG_01.CR2.xmp` and so on.
    let stem: Bytes = base.withoutExtension
    guard kind == "xmp", FileKind(of: base) != nil, !media.contains(base), stem.dropLast(2).last == UInt8(ascii: "_"),
      stem.suffix(2).allSatisfy(\.isDigit)
    else { return base }
    return Bytes(stem.dropLast(3) + base.dropFirst(stem.count))
  }

  /// A photo's extension may be in either letter case within a companion's name.
  private static func key(_ base: Bytes) -> Bytes {
    FileKind(of: base) == nil ? base : base.withoutExtension + [.dot] + Bytes(base.fileExtension)
  }
}
