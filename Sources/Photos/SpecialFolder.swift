/// A folder whose files are not the user's to count on.
package enum SpecialFolder: Sendable {
  /// A recycle bin, which may be emptied at any time.
  case bin
  /// A NAS's or a backup program's earlier versions, which expire.
  case snapshot
  /// Another program's library, which only that program may change.
  case library

  /// In lower case, as Synology, QNAP, Windows, Samba, NetApp, ZFS, Snapper, Syncthing and Time Machine name them.
  private static let byName: [Bytes: SpecialFolder] = Dictionary(
    uniqueKeysWithValues: [
      "#recycle", "@recycle", "@recycle.bin", "$recycle.bin", "recycler", "recycled", "trashbox", ".recycle", ".trash",
      ".trashes",
      "network trash folder",
    ].map { (Bytes($0), .bin) }
      + [
        "#snapshot", "@recently-snapshot", "~snapshot", ".snapshot", ".snapshots", ".zfs", ".stversions",
        "backups.backupdb",
      ].map {
        (Bytes($0), .snapshot)
      })
  /// People and programs empty these too. But a scan enters them, since an ordinary folder may have such a name.
  private static let likelyBins: Set<Bytes> = Set(
    [
      "trash", "recycled", "recycle bin", "deleted items", "lost+found", ".dtrash", "timeshift", "@eadir",
      ".thumbnails", ".cache",
    ].map { Bytes($0) })
  /// Apple's, Lightroom's and Capture One's.
  private static let packageExtensions: Set<String> = [
    "photoslibrary", "photolibrary", "migratedphotolibrary", "aplibrary", "fcpbundle", "imovielibrary", "lrdata",
    "lrlibrary", "cocatalog",
  ]

  /// Whether a scan leaves a folder of this name out.
  package static func isSkipped(_ name: Bytes) -> Bool { named(name[...]).map { $0 != .library } == true }

  /// Returns the kinds of the folders that the path leads through.
  package static func around(_ path: Bytes) -> [SpecialFolder] {
    path.split(separator: .slash).dropLast().compactMap {
      named($0) ?? (likelyBins.contains($0.map(\.lowercased)) ? .bin : nil)
    }
  }

  /// Whether the path leads into a bin or a snapshot.
  package static func isDiscarded(_ path: Bytes) -> Bool { around(path).contains { $0 != .library } }

  private static func named(_ name: ArraySlice<UInt8>) -> SpecialFolder? {
    let plain: Bytes = name.map(\.lowercased)
    if plain.starts(with: ".trash-".utf8) { return .bin }
    return byName[plain] ?? (plain.contains(.dot) && packageExtensions.contains(plain.fileExtension) ? .library : nil)
  }
}
