import CSystem

/// What can be relied on in the file system that holds a file.
package struct FileSystem: Sendable {
  private enum Kind {
    /// Ext4 and XFS, whose handles outlast a mounting even where there is no birth time.
    case diskWithHandles
    case disk, fat, nfs, smb, fuse, other
  }

  /// Tells one disk, or one snapshot, from another. It is 0 where the file system gives no ID.
  package let volume: Int
  private let kind: Kind

  package static let unknown: FileSystem = FileSystem(volume: 0, kind: .other)

  private static let byDevice: Guarded<[UInt64: FileSystem]> = Guarded([:])
  /// By the types that `statfs` gives. The other disks are btrfs, F2FS, ZFS, bcachefs, NTFS and tmpfs.
  private static let kinds: [UInt32: Kind] = [
    0xEF53: .diskWithHandles, 0x5846_5342: .diskWithHandles, 0x9123_683E: .disk, 0xF2F5_2010: .disk, 0x2FC1_2FC1: .disk,
    0xCA45_1A4E: .disk, 0x7366_746E: .disk, 0x0102_1994: .disk, 0x4D44: .fat, 0x2011_BAB0: .fat, 0x6969: .nfs,
    0xFF53_4D42: .smb, 0xFE53_4D42: .smb, 0x6573_5546: .fuse,
  ]

  /// Returns the file system of the file that has this status and path.
  package static func holding(_ status: FileStatus, at path: @autoclosure () -> [UInt8]) -> FileSystem {
    if let known = byDevice.withLock({ $0[status.device] }) { return known }
    var type: UInt32 = 0
    var volume: UInt64 = 0
    guard path().withCString({ picksel_read_file_system($0, &type, &volume) }) == 0 else { return .unknown }
    let found = FileSystem(volume: Int(truncatingIfNeeded: volume), kind: kinds[type] ?? .other)
    byDevice.withLock { $0[status.device] = found }
    return found
  }

  /// Whether a lock keeps others from reading too, and cannot be changed while it is held.
  package var hasMandatoryLocks: Bool { kind == .smb }
  /// Whether it holds its files itself, and so never shows a file that another mount shows under another inode.
  package var isDisk: Bool { kind == .diskWithHandles || kind == .disk || kind == .fat }
  var hasLastingHandles: Bool { kind == .diskWithHandles || kind == .nfs }

  /// False if the change time only repeats the modification time, as on FAT, Samba and sshfs. There an editor that
  /// keeps a file's size and date leaves its stamp as it was.
  package func showsEveryEdit(in stamp: FileStamp) -> Bool {
    switch kind {
    case .fat: false
    case .smb, .fuse: abs(stamp.changed / 1_000_000_000 - stamp.modified / 1_000_000_000) > 2
    case .diskWithHandles, .disk, .nfs, .other: true
    }
  }
}
