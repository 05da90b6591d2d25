import Host
import PhotoCollection
import Photos

/// Writes marks to sidecars, and notes in the catalog what those then say.
struct SidecarWriter: Sendable {
  let catalog: SharedCatalog

  struct Writes {
    let record: PhotoRecord
    var written: [Sidecar.Naming: Marks] = [:]
    var problem: String?
  }

  /// A sidecar that could not be read a moment ago is left alone: nobody has seen what it says.
  func write(_ values: Marks, beside marks: FileMarks, creates: Bool) -> Writes {
    var result = Writes(record: marks.record, problem: marks.problem)
    guard let path = marks.file.path else { return result }
    var targets = marks.sidecars.filter { $0.says.known != nil }.map { ($0.sidecar, values) }
    if creates && marks.sidecars.isEmpty && marks.problem == nil && marks.file.facts.known != nil {
      targets = [(Sidecar(newFor: path), values.over(marks.record.values))]
    }
    for (sidecar, values) in targets {
      do {
        result.written[sidecar.naming] = try takingTurn(at: sidecar) { () throws(StoreError) in
          try sidecar.write(values)
        }
      } catch {
        result.problem = error.reason
      }
    }
    return result
  }

  /// An edit reads the sidecar and replaces it, so two at once would lose one. Only the same sidecar waits.
  private func takingTurn(at sidecar: Sidecar, _ edit: () throws(StoreError) -> Marks) throws(StoreError) -> Marks {
    guard let folder = catalog.folder else { return try edit() }
    let beside = Files.canonicalPath(of: sidecar.path.folderPrefix + [.dot]) ?? []
    let path = Files.canonicalPath(of: sidecar.path) ?? beside.joined(with: sidecar.path.fileName)
    let number = UInt32(truncatingIfNeeded: path.stableHash())
    return try Files.whileLocking(number, in: folder.joined(with: Bytes("sidecars.lock")), edit)
  }

  func noteAsSeen(_ writes: [Writes]) throws(StoreError) {
    let done = writes.filter { !$0.written.isEmpty }
    guard !done.isEmpty else { return }
    try catalog.write { database throws(StoreError) in
      for write in done {
        let here = try database.records(at: write.record.path)
        guard var record = here.first(where: { $0.fingerprint == write.record.fingerprint }) else { continue }
        record.seen.merge(write.written) { earlier, written in written.over(earlier) }
        try database.save(record)
      }
    }
  }
}
