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
      for (marks, problem) in zip(saved, problems) where problem != nil {
        let late: LateMarks = all[marks.request.photo]
        // The record of a photo that has gone takes the marks, in case it turns up elsewhere.
        notices[marks.request.photo] =
          marks.files[0].file.isOutOfReach
          ? "\(late.path.escaped) was not given \(late.wanted.summary), since it is no longer the same file"
          : "saved in the catalog, but not in the sidecar: \(problem ?? "")"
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
    guard let now, late.identity?.isStill(now) ?? (seconds(file.changed) < late.listed) else {
      return (Marks(), late.wanted, "it is no longer the same file")
    }
    let journal: [JournalEntry] =
      try catalog.read { database throws(StoreError) in
        try marks.files.compactMap(\.record.id).map { id throws(StoreError) in try database.journal(of: id) }.flatMap {
          $0
        }
      } ?? []
    let (applied, dropped) = late.merged(
      with: marks.shown, journal: journal.sorted { $0.time < $1.time }, edited: marks.files.compactMap(\.record.edited).max())
    return (applied, dropped, "its marks have been changed meanwhile")
  }
}
