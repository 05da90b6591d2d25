import Decoding
import Host
import MarkRules
import Model
import Photos

/// One look at some photos' files: a `stat` of each, the index, and jobs for what that leaves open.
struct FileInspector {
  /// Where a job's outcome goes.
  private struct Slot {
    let inspection: Int
    let isPartner: Bool
    /// Set for a sidecar's job.
    var sidecar: Int?
    let folder: KnownFolder
    /// Nil if the outcome must not be remembered.
    let stamp: FileStamp?
  }

  private(set) var jobs: [Job] = []
  private var slots: [Slot] = []
  private var inspections: [Inspection] = []
  /// For each inspection, how many headers and sidecars it waits for.
  private var unread: [Int] = []
  private var folders: FolderCursor
  private let requests: [PhotoRequest]
  private let disk: DiskPhotos
  /// A time from before any `stat`.
  private let started: Double = Clock.calendarTime

  /// The failure of a file whose `stat` has not returned.
  static let stalled: ReadFailure = ReadFailure(
    .unreadable, "gave up after \(String(Limits.deadline, places: 1)) seconds")

  /// Shared, since a stale list may name a million such files.
  private static let missing: ReadFailure = ReadFailure(.noSuchFile)

  private static let notMeasured: ReadFailure = ReadFailure(.notAPhoto, "only photos are measured")

  init(_ disk: DiskPhotos, _ requests: [PhotoRequest], attempt: StallGuard.Attempt) {
    self.disk = disk
    self.requests = requests
    folders = FolderCursor(disk, wantsListings: requests.contains(where: \.readsSidecars), attempt: attempt)
  }

  /// Returns the photos whose descriptions need no worker.
  mutating func check() -> [Inspection] {
    unread = Array(repeating: 0, count: requests.count)
    inspections.reserveCapacity(requests.count)
    for (index, request) in requests.enumerated() {
      let listing: FolderListing? = request.id.withUnsafeBytes { folders.enter(folderOf: $0) }.listing
      let (file, stamp, entry) = check(request.id, for: request, inspection: index, isPartner: false)
      var inspection = Inspection(request: request, index: index, file: file)
      inspection.listing = request.readsSidecars ? listing : nil
      if let likeness = entry?.likeness { inspection.likeness = .known(likeness) }
      if let sharpness = entry?.sharpness { inspection.sharpness = .known(sharpness) }
      inspection.contents = entry?.contents
      if !request.sources.isSubset(of: .description) { addMeasures(to: &inspection, stamp: stamp) }
      if let partner = request.partner, request.readsSidecars {
        inspection.partner = check(partner, for: request, inspection: index, isPartner: true).file
      }
      inspections.append(inspection)
    }
    folders.leave()
    return jobs.isEmpty ? inspections : deliver(inspections.indices.filter { unread[$0] == 0 })
  }

  /// Returns the photos that these endings complete or add a measure to.
  mutating func apply(_ endings: [JobBatch.Ending]) -> [Inspection] {
    for (job, outcome) in endings {
      let slot = slots[job]
      if jobs[job].goal.givesRecord {
        unread[slot.inspection] -= 1
        storeRecord(outcome.record, for: slot)
      } else {
        inspections[slot.inspection].addMeasure(outcome, of: jobs[job].goal)
        if case .failed(let failure) = outcome { disk.noteDecoding(of: requests[slot.inspection].id, failure: failure) }
      }
      if slot.sidecar == nil { rememberPhoto(in: slot) }
    }
    let touched = Dictionary(endings.map { (ObjectIdentifier(slots[$0.index].folder), slots[$0.index].folder) }) { $1 }
    for folder in touched.values { disk.noteChange(in: folder) }
    return deliver(Set(endings.map { slots[$0.index].inspection }).filter { unread[$0] == 0 }.sorted())
  }

  private mutating func deliver(_ indices: [Int]) -> [Inspection] {
    let ready = indices.map { inspections[$0] }
    for index in indices { inspections[index].isFirstDelivery = false }
    return ready
  }

  private mutating func check(_ path: Bytes, for request: PhotoRequest, inspection: Int, isPartner: Bool) -> (
    file: InspectedFile, stamp: FileStamp?, entry: IndexEntry?
  ) {
    let visit = path.withUnsafeBytes { folders.enter(folderOf: $0) }
    var file = InspectedFile(path: path, place: .inFolder(visit.canonicalPath))
    var stamp: FileStamp?
    var entry: IndexEntry?
    var isFolder = false
    do {
      let (status, canonicalPath) = try folders.status(of: path)
      isFolder = status.kind == .folder
      if let canonicalPath { file.place = .at(canonicalPath) }
      file.facts = .known(FileFacts(FileIdentity(status, at: path), changed: status.stamp.changed, place: file.place))
      let fileSystem = FileSystem.holding(status, at: path)
      file.device = status.device
      file.volume = fileSystem.volume
      file.changed = status.stamp.changed
      stamp = status.stamp.isSettled(at: started) ? status.stamp : nil
      if let failure = ReadFailure(ifNoPhotoHas: status) {
        file.header = .failed(failure)
      } else {
        entry = visit.folder.entry(for: Self.key(of: path, for: request), stamp: status.stamp)
        // Where a stamp can hide an edit of the metadata, the index serves only for the measures.
        if let entry, fileSystem.showsEveryEdit(in: status.stamp) { file.header = entry.header }
      }
      if file.header.isPending && request.sources.contains(.header) {
        addJob(
          request.isDateFile ? .dateFile : .header, of: path,
          Slot(inspection: inspection, isPartner: isPartner, folder: visit.folder, stamp: stamp))
      }
    } catch {
      let failure = error == .timedOut ? Self.stalled : error == .noSuchFile ? Self.missing : ReadFailure(error)
      file.facts = .failed(failure)
      file.header = .failed(failure)
    }
    guard request.readsSidecars, !isFolder else { return (file, stamp, entry) }
    // A link's photo has the sidecars that are beside the real file, too.
    if case .at(let target) = file.place {
      addSidecars(beside: target, to: &file, inspection: inspection, isPartner: isPartner)
    }
    addSidecars(beside: path, to: &file, inspection: inspection, isPartner: isPartner)
    return (file, stamp, entry)
  }

  private mutating func addSidecars(beside photo: Bytes, to file: inout InspectedFile, inspection: Int, isPartner: Bool)
  {
    let visit = photo.withUnsafeBytes { folders.enter(folderOf: $0) }
    file.listingProblem = file.listingProblem ?? visit.listingProblem
    for sidecar in visit.listing?.sidecars(of: photo) ?? [] {
      let status = try? folders.status(of: sidecar.path).status
      var inspected = InspectedSidecar(
        sidecar: sidecar, base: sidecar.naming.base(for: visit.canonicalPath.joined(with: photo.fileName)),
        stamp: status?.stamp, identity: status.map { FileIdentity($0, at: sidecar.path) })
      if let status, FileSystem.holding(status, at: sidecar.path).showsEveryEdit(in: status.stamp),
        let known = visit.folder.entry(for: IndexEntry.Key(sidecar: sidecar.path), stamp: status.stamp)
      {
        inspected.setRecord(known.header)
      } else {
        let settled = status?.stamp.isSettled(at: started) == true ? status?.stamp : nil
        addJob(
          .sidecar, of: sidecar.path,
          Slot(
            inspection: inspection, isPartner: isPartner, sidecar: file.sidecars.count, folder: visit.folder,
            stamp: settled))
      }
      file.sidecars.append(inspected)
    }
  }

  private mutating func addMeasures(to inspection: inout Inspection, stamp: FileStamp?) {
    guard let folder = folders.current?.folder else { return }
    for goal in inspection.request.sources.measures
    where goal == .likeness ? inspection.likeness.isPending : inspection.sharpness.isPending {
      // A video's poster says nothing of the rest of it.
      let isVideo: Bool = FileKind(of: inspection.request.id) == .video || inspection.file.header.known?.kind == .video
      if let failure = inspection.file.header.failure ?? (isVideo ? Self.notMeasured : nil) {
        inspection.addMeasure(.failed(failure), of: goal)
      } else {
        jobs.append(Job(goal, of: .file(inspection.request.id)))
        slots.append(Slot(inspection: inspection.index, isPartner: false, folder: folder, stamp: stamp))
      }
    }
  }

  private mutating func addJob(_ goal: Job.Goal, of path: Bytes, _ slot: Slot) {
    jobs.append(Job(goal, of: .file(path)))
    slots.append(slot)
    unread[slot.inspection] += 1
  }

  private mutating func storeRecord(_ record: TableCell<FactRecord>, for slot: Slot) {
    guard var file = file(for: slot) else { return }
    if let index = slot.sidecar {
      file.sidecars[index].setRecord(record)
      if let stamp = slot.stamp, let known = record.known {
        slot.folder.remember(
          IndexEntry(stamp: stamp, record: known), for: IndexEntry.Key(sidecar: file.sidecars[index].sidecar.path))
      }
    } else {
      file.header = record
    }
    if slot.isPartner { inspections[slot.inspection].partner = file } else { inspections[slot.inspection].file = file }
  }

  private func rememberPhoto(in slot: Slot) {
    guard let stamp = slot.stamp, let file = file(for: slot), let path = file.path,
      var entry = IndexEntry(stamp: stamp, header: file.header)
    else { return }
    if !slot.isPartner {
      entry.likeness = inspections[slot.inspection].likeness.known
      entry.sharpness = inspections[slot.inspection].sharpness.known
    }
    slot.folder.remember(entry, for: Self.key(of: path, for: requests[slot.inspection]))
  }

  private static func key(of path: Bytes, for request: PhotoRequest) -> IndexEntry.Key {
    request.isDateFile ? IndexEntry.Key(sidecar: path) : IndexEntry.Key(photo: path)
  }

  private func file(for slot: Slot) -> InspectedFile? {
    slot.isPartner ? inspections[slot.inspection].partner : inspections[slot.inspection].file
  }
}
