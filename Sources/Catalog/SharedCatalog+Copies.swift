import Host
import MarkRules
import Model
import Photos
import Scanning
import Storage

// Which files have been copied, and where to. Unlike the record for undoing, it is kept for good.
extension SharedCatalog {
  package func noteCopies(_ copies: [(key: UInt64, target: Bytes)], to folder: Bytes) throws(StoreError) {
    try change(
      "INSERT OR IGNORE INTO copies VALUES (?, ?, ?)",
      copies.map { [Int(truncatingIfNeeded: $0.key), $0.target, folder] })
  }

  package func noteMovedCopies(_ moves: [(from: Bytes, to: Bytes)]) throws(StoreError) {
    try change("UPDATE OR REPLACE copies SET target = ? WHERE target = ?", moves.map { [$0.to, $0.from] })
  }

  package func forgetCopies(at targets: [Bytes]) throws(StoreError) {
    try change("DELETE FROM copies WHERE target = ?", targets.map { [$0] })
  }

  /// The folders that each file has been copied to, or none if any of its companions has not been copied. If a copy has
  /// gone since, the answer says so, since only the user knows whether it was culled or lost.
  package func earlierCopies(of files: [CopiedFile], readingFrom source: PhotoSource) -> [TableCell<[Bytes]>] {
    let recorded: [TableCell<[Target]>] = recordedCopies(of: files)
    let paths: [Bytes] = recorded.flatMap { $0.known ?? [] }.map(\.path).filter { !$0.isElsewhere }
    // Another photo may have taken a copy's name, as `{seq}` gives a free number again.
    var found: ArraySlice<InspectedFile> = source.inspectAll(paths: paths, .header, urgency: .caption)[...]
    return zip(files, recorded).map { file, targets in
      let copies: [InspectedFile] = (targets.known ?? []).filter { !$0.path.isElsewhere }.compactMap { _ in
        found.popFirst()
      }
      if let gone = copies.first(where: { $0.header.known?.fingerprint != file.fingerprint }) {
        let fate: String = gone.identity == nil ? "is no longer there" : "no longer holds that picture"
        return .failed(ReadFailure(.notAPhoto, "\((gone.path ?? []).escaped) \(fate)"))
      }
      if let shorter = copies.first(where: { $0.identity?.size ?? 0 < file.size }) {
        return .failed(ReadFailure(.notAPhoto, "\((shorter.path ?? []).escaped) is smaller than when it was copied"))
      }
      // picksel may have moved the copy out of the folder that it was made in.
      return targets.map {
        $0.map { $0.path.isElsewhere || $0.path.starts(with: $0.folder) ? $0.folder : $0.path.folderPrefix }
      }
    }
  }

  private struct Target {
    let path: Bytes
    let folder: Bytes
  }

  private func recordedCopies(of files: [CopiedFile]) -> [TableCell<[Target]>] {
    var folders: [Bytes: CompanionNames] = [:]
    return files.map { file in
      do {
        // A copy in a folder of the same name has its source's key.
        let targets: [Target] = try self.targets(of: file.key).filter { $0.path != file.path }
        guard !targets.isEmpty else { return .known([]) }
        let names: CompanionNames =
          try folders[file.path.folderPrefix] ?? CompanionNames(folder: file.path.folderPrefix)
        folders[file.path.folderPrefix] = names
        for name in names.companions(of: file.path.fileName) {
          guard let status = try? FileStatus(of: names.folder + name), status.kind == .file else { continue }
          if try self.targets(of: file.key(ofCompanion: name, size: status.size)).isEmpty { return .known([]) }
        }
        return .known(targets)
      } catch {
        return .failed(ReadFailure(.unreadable, (error as? StoreError)?.reason ?? "\(error)"))
      }
    }
  }

  private func targets(of key: UInt64) throws(StoreError) -> [Target] {
    try read { database throws(StoreError) in
      try database.rows("SELECT target, folder FROM copies WHERE source = ?", [Int(truncatingIfNeeded: key)]) {
        Target(path: $0.bytes(0), folder: $0.bytes(1))
      }
    } ?? []
  }

  private func change(_ sql: String, _ rows: [[(any SQLValue)?]]) throws(StoreError) {
    guard !rows.isEmpty else { return }
    try write { database throws(StoreError) in for values in rows { try database.run(sql, values) } }
  }
}
