import Host
import MarkRules
import Model
import Photos
import Storage

extension MarksStore {
  /// Gives each photo what it may still get. Returns a sentence for each that has not got everything.
  package func apply(_ all: [LateMarks], in openFolder: Bytes) throws(StoreError) -> [String] {
    let evidence = DiskEvidence(store: self, urgency: .immediate)
    var notices: [Int: String] = [:]
    for some in Array(all.indices).batches(of: Self.batchSize) {
      let requests = some.map {
        PhotoRequest(photo: $0, id: all[$0].path, partner: all[$0].partner, sources: .description)
      }
      let seen: [PhotoID: PhotoIdentity] = some.reduce(into: [:]) { $0[$1] = all[$1].identity }
      var written: [Int: Marks] = [:]
      var failure: StoreError?
      let saved: [MergedMarks] = try update(requests, seenAs: seen) { marks in
        let index: Int = marks.request.photo
        written[index] = Marks()
        do throws(StoreError) {
          let (applied, dropped, reason) = try merge(all[index], with: marks)
          notices[index] =
            dropped.saysNothing ? nil : "\(all[index].path.escaped) was not given \(dropped.summary), since \(reason)"
          guard !applied.saysNothing else { return }
          written[index] = applied
          evidence.noteMarking(of: &marks, in: openFolder.isEmpty ? all[index].path.folderPrefix : openFolder)
          let before: MergedMarks = marks
          for file in marks.files.indices {
            _ = marks.files[file].apply(
              .set(applied), of: before, reverting: nil, isFromCopy: false, at: Clock.calendarTime)
          }
        } catch { failure = error }
      }
      digests.add(saved.flatMap { $0.files.map(\.record) }, areAwaited: true)
      let problems: [String?] = writeSidecars(
        of: saved.map { marks in (marks, marks.files.map { _ in written[marks.request.photo] ?? Marks() }) })
      for case (let marks, let problem?) in zip(saved, problems)
      where written[marks.request.photo]?.saysNothing == false {
        notices[marks.request.photo] = "saved in the catalog, but not in the sidecar: \(problem)"
      }
      if let failure { throw failure }
    }
    return notices.sorted { $0.key < $1.key }.map(\.value)
  }

  private func merge(_ late: LateMarks, with marks: MergedMarks) throws(StoreError) -> (Marks, Marks, reason: String) {
    let file: InspectedFile = marks.files[0].file
    let now: PhotoIdentity? = file.identity.map {
      PhotoIdentity(canonicalPath: file.catalogPath, file: $0, header: file.header)
    }
    // The record of a file that has gone would pass the marks on to its copies.
    guard let now, !file.isOutOfReach, late.identity?.isStill(now) ?? (seconds(file.changed) < late.listed) else {
      return (Marks(), late.wanted, "it is no longer the same file")
    }
    let journal: [JournalEntry] =
      try catalog.read { database throws(StoreError) in
        try marks.files.compactMap(\.record.id).map { id throws(StoreError) in try database.journal(of: id) }.flatMap {
          $0
        }
      } ?? []
    // What this very reading has found in a sidecar is not in the catalog yet.
    let news: [JournalEntry] = marks.files.flatMap(\.journal)
    let (applied, dropped) = late.merged(
      with: marks.shown, journal: journal.sorted { $0.time < $1.time } + news,
      edited: marks.files.compactMap(\.record.edited).max(), sidecarsChanged: lastChange(ofSidecarsOf: marks))
    return (applied, dropped, "its marks have been changed meanwhile")
  }

  /// In seconds since 1970. Nil if there are none, or if the file system may hide an edit.
  private func lastChange(ofSidecarsOf marks: MergedMarks) -> Double? {
    var latest: Int?
    for path in marks.files.flatMap(\.sidecars).map(\.sidecar.path) {
      guard let status = try? FileStatus(of: path),
        FileSystem.holding(status, at: path).showsEveryEdit(in: status.stamp)
      else { return nil }
      latest = max(latest ?? 0, status.stamp.changed)
    }
    return latest.map(seconds)
  }
}
