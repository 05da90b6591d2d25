import Host
import Model
import Photos
import Storage

// Which files have been copied, and where to. Unlike the record for undoing, it is kept for good.
extension SharedCatalog {
  package func noteCopies(_ copies: [(source: CopiedFile, target: Bytes)]) throws(StoreError) {
    guard !copies.isEmpty else { return }
    try write { database throws(StoreError) in
      for (source, target) in copies {
        try database.run("INSERT OR IGNORE INTO copies VALUES (?, ?)", [Int(truncatingIfNeeded: source.key), target])
      }
    }
  }

  package func forgetCopies(at targets: [Bytes]) throws(StoreError) {
    guard !targets.isEmpty else { return }
    try write { database throws(StoreError) in
      for target in targets { try database.run("DELETE FROM copies WHERE target = ?", [target]) }
    }
  }

  /// A file whose copy has gone gets no answer. A yes could have the last copy removed, and a no would bring back
  /// what the user has culled.
  package func haveBeenCopied(_ files: [CopiedFile]) -> [TableCell<Bool>] {
    let found: [[Bytes]]?
    do throws(StoreError) {
      found = try read { database throws(StoreError) in
        try files.map { file throws(StoreError) in
          try database.rows("SELECT target FROM copies WHERE source = ?", [Int(truncatingIfNeeded: file.key)]) {
            $0.bytes(0)
          }
        }
      }
    } catch {
      return files.map { _ in .failed(ReadFailure(.unreadable, error.reason)) }
    }
    return zip(files, found ?? files.map { _ in [] }).map { file, targets in
      // A copy in a folder of the same name has its source's key.
      guard let first = targets.first, !targets.contains(where: { $0.resolved == file.path }) else {
        return .known(false)
      }
      if targets.contains(where: { (try? FileStatus(ofEntry: $0).size) == file.size }) { return .known(true) }
      return .failed(ReadFailure(.notAPhoto, "it was copied to \(first.escaped), which has gone or changed"))
    }
  }
}
