import Decoding
import MarkRules
import Model
import Photos

extension PhotoSource {
  /// Each photo's header as the table has it: amended by its sidecars, its Takeout file and its Live Photo video.
  package func amendedHeaders(of inspections: [Inspection], urgency: Urgency) -> [TableCell<FactRecord>] {
    var all: [Amendments?] = inspections.map { $0.isFirstDelivery ? $0.amendmentsBySidecars : nil }
    var takeouts: [(index: Int, candidate: TakeoutFiles.Candidate)] = []
    var mayBeLive: [Int] = []
    for (index, inspection) in inspections.enumerated() {
      guard let amendments = all[index], let listing = inspection.listing,
        let record = inspection.file.header.known
      else { continue }
      if !listing.takeoutFiles.isEmpty, amendments.wantsTakeout,
        let candidate = listing.takeoutFiles.candidate(for: inspection.request.id)
      {
        takeouts.append((index, candidate))
      }
      if listing.clips.mayBeLive(inspection.request.id, record) { mayBeLive.append(index) }
    }
    let requests = takeouts.map { index, candidate in
      PhotoRequest(
        photo: 0, id: inspections[index].request.id.folderPrefix + candidate.name, sources: [.file, .header],
        isTakeout: true)
    }
    for ((index, candidate), read) in zip(takeouts, requests.isEmpty ? [] : inspectAll(requests, urgency: urgency)) {
      if let record = read.file.header.known {
        if candidate.isFor(inspections[index].request.id, saying: record) { all[index]?.offer(record.taken) }
      } else if let failure = read.file.header.failure {
        let reason: String = failure.kind == .notAPhoto ? "cannot be read: \(failure.reason)" : failure.reason
        all[index]?.dropDate(because: "\(candidate.name.escaped) \(reason)")
      }
    }
    for (index, name) in zip(mayBeLive, liveVideos(of: mayBeLive.map { inspections[$0] }, urgency: urgency)) {
      all[index]?.liveVideo = name
    }
    return zip(inspections, all).map { inspection, amendments in
      amendments.map { .known($0.record) } ?? inspection.file.header
    }
  }
}

extension Inspection {
  /// Nil if there is no header to amend.
  fileprivate var amendmentsBySidecars: Amendments? {
    guard let record = file.header.known else { return nil }
    var amendments = Amendments(to: record)
    if let partner {
      if let raw = partner.header.known { amendments.apply(partner: raw) }
      partner.amend(&amendments, isOwn: false)
    }
    file.amend(&amendments, isOwn: true)
    return amendments
  }
}

extension InspectedFile {
  fileprivate func amend(_ amendments: inout Amendments, isOwn: Bool) {
    if let listingProblem { amendments.doubtSidecar(because: listingProblem) }
    for inspected in sidecars {
      if let failure = inspected.says.failure {
        amendments.doubtSidecar(because: inspected.sidecar.describe(failure.reason))
      } else if let record = inspected.record, let content = inspected.says.known,
        inspected.sidecar.belongs(to: path ?? [], saying: content)
      {
        amendments.apply(sidecar: record, modified: inspected.stamp?.modified, isOwn: isOwn)
      }
    }
  }
}
