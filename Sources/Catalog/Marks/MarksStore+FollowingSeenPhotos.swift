import Host
import MarkRules
import Model
import Photos
import Scanning

extension MarksStore {
  /// Inspects the photos that the user saw, wherever they are by now. For one that cannot be found, the result stands in.
  func inspect(_ requests: [PhotoRequest], seenAs seen: [PhotoID: PhotoIdentity]) -> [Inspection] {
    let start = Clock.now
    return source.inspectAll(requests, urgency: .immediate).map {
      follow($0, seenAs: seen[$0.request.photo], since: start)
    }
  }

  private func follow(_ first: Inspection, seenAs seen: PhotoIdentity?, since start: Double) -> Inspection {
    let request: PhotoRequest = first.request
    var inspection: Inspection = first
    if let seen, !inspection.file.isFile(seen) {
      // What is found of a file with several names may be another of them.
      let canSearch: Bool = inspection.file.facts.failure?.kind != .unreadable && seen.file.links == 1
      if canSearch, case let paths = search.paths(of: seen.file, lastAt: seen.canonicalPath, notBefore: start),
        paths.count == 1
      {
        inspection = source.inspectAll([request.moved(to: paths[0])], urgency: .immediate)[0]
      }
      if !inspection.file.isFile(seen) && !inspection.file.shows(seen) {
        inspection.file = InspectedFile(standingInFor: seen, at: request.id, reason: inspection.file.facts.failure)
        // What has the partner's name now may be another photo's.
        if inspection.partner?.identity != nil { inspection.partner = nil }
      }
    }
    if let partner = inspection.partner, !inspection.file.mayPair(with: partner) { inspection.partner = nil }
    return inspection
  }
}

extension PhotoRequest {
  /// A pair that is renamed keeps a common stem.
  fileprivate func moved(to path: Bytes) -> PhotoRequest {
    var moved = self
    moved.id = path
    moved.partner = partner.map {
      id.withoutExtension == $0.withoutExtension
        ? path.withoutExtension + $0.dropFirst($0.withoutExtension.count)
        : path.pairStem + $0.dropFirst($0.pairStem.count)
    }
    return moved
  }
}

extension InspectedFile {
  fileprivate init(standingInFor seen: PhotoIdentity, at path: Bytes, reason: ReadFailure?) {
    self.init(path: path, place: .at(seen.canonicalPath))
    facts = .known(FileFacts(seen.file, place: place))
    header = seen.header
    listingProblem = "\(path.escaped): \(reason?.reason ?? "another photo has taken its place")"
    isOutOfReach = true
  }

  fileprivate func isFile(_ seen: PhotoIdentity) -> Bool {
    identity?.isSameFile(as: seen.file) == true && (header.known == nil || seen.header.known == nil || shows(seen))
  }

  fileprivate func shows(_ seen: PhotoIdentity) -> Bool {
    header.known.flatMap { now in seen.header.known.map(now.mayShowSamePicture(as:)) } == true
  }
}
