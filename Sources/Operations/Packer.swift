import Checking
import Host
import MarkRules
import Model
import Photos

/// Makes the chosen photos into cargoes, a group at a time, each just after its check.
final class Packer {
  let gathering: Gathering
  let pace: Pace
  private let operation: FileOperation
  private let check: ChoiceCheck
  private let parts: FileOperations
  private let tally: Tally
  private let exporter: Exporter
  private var waiting: ArraySlice<[SourceItem]>
  /// The next photos, whose marks have been loaded together.
  private var upcoming: ArraySlice<PhotoID> = []
  private var marks: [PhotoID: MergedMarks] = [:]
  private var partedPairs: [PhotoID: MergedMarks] = [:]

  private static let groupsLoadedTogether: Int = 256

  init(_ operation: FileOperation, check: ChoiceCheck, parts: FileOperations, tally: Tally) {
    let table: PhotoTable = check.describeAll()
    self.operation = operation
    self.check = check
    self.parts = parts
    self.tally = tally
    gathering = Gathering(check.choice, in: table, store: parts.store, for: operation.kind)
    waiting = gathering.groups[...]
    let items: [SourceItem] = gathering.groups.flatMap { $0 }
    pace = parts.pace(for: operation, photos: items.count, work: items.reduce(0) { $0 + $1.work(by: operation.kind) })
    exporter = Exporter(items, for: operation, in: table, workers: parts.workers)
  }

  var isFinished: Bool { waiting.isEmpty || tally.mustStop }

  /// The cargoes of the next group, less those that cannot go. Returns nil at the end.
  func next() -> [Cargo]? {
    if upcoming.isEmpty && !isFinished {
      let groups: ArraySlice<[SourceItem]> = waiting.prefix(Self.groupsLoadedTogether)
      upcoming = groups.flatMap { $0.map(\.photo) }[...]
      if operation.kind != .trash {
        marks = loadMarks(for: parts.registry.requests(for: Array(upcoming), .description))
      }
      if operation.kind.removesSources {
        let pairs: [PhotoRequest] = requests(forPairsPartedBy: groups)
        let loaded: [PhotoID: MergedMarks] = marks.filter { check.choice.halves[$0.key] != nil }
        partedPairs = loadMarks(for: pairs.filter { loaded[$0.photo] == nil }).merging(loaded) { own, _ in own }
      }
    }
    guard !tally.mustStop, let group = waiting.popFirst() else { return nil }
    upcoming = upcoming.dropFirst(group.count)
    tally.report.wasStopped = !pace.advance(0)
    tally.mustStop = tally.report.wasStopped
    return tally.mustStop ? nil : cargoes(of: group)
  }

  /// Names the files that share a stem with a photo that has gone somewhere, and have not gone with it.
  func leftBehind(by targets: [Bytes: Bytes], photoCount: Int) -> String? {
    guard !operation.kind.makesJPEGs else { return nil }
    var seen: Set<Bytes> = []
    let names: [String] = gathering.groups.joined()
      .filter { item in targets[item.files[0].path].map { $0 != item.files[0].path } == true }
      // Whoever trashes one file of a pair means the rest to stay.
      .filter { operation.kind != .trash || check.choice.halves[$0.photo] == nil }
      .flatMap(gathering.namesakes).filter { targets[$0.path] == nil && seen.insert($0.path).inserted }
      .map(\.given.escaped)
    guard !names.isEmpty else { return nil }
    return "\(operation.isDryRun ? "would leave" : "left") behind \(counted(names.count, "file")) "
      + "named like \(photoCount == 1 ? "the photo" : "these photos"): "
      + names.prefix(3).joined(separator: ", ") + (names.count > 3 ? " and \(names.count - 3) more" : "")
  }

  private func loadMarks(for requests: [PhotoRequest]) -> [PhotoID: MergedMarks] {
    guard !requests.isEmpty else { return [:] }
    do {
      let marks = try parts.store.load(requests, urgency: .immediate)
      return Dictionary(uniqueKeysWithValues: marks.map { ($0.request.photo, supposing($0)) })
    } catch {
      tally.note(TransferError(error.reason, isLasting: true))
      return [:]
    }
  }

  /// For the pairs of which these groups take one file away.
  private func requests(forPairsPartedBy groups: ArraySlice<[SourceItem]>) -> [PhotoRequest] {
    groups.flatMap { group in
      group.flatMap { item -> [PhotoRequest] in
        guard check.choice.halves[item.photo] == nil else {
          return parts.registry.requests(for: [item.photo], .description)
        }
        guard let pair = gathering.pairParted(by: item, in: group) else { return [] }
        return [PhotoRequest(photo: item.photo, id: pair[0], partner: pair[1], sources: .description)]
      }
    }
  }

  /// A dry run names the photos as it would if `--mark` had been given to them.
  private func supposing(_ table: PhotoTable, of photo: PhotoID) -> PhotoTable {
    guard !operation.supposedMarks.saysNothing else { return table }
    var supposed = PhotoCollection(table: table)
    supposed.apply(MarksChange(id: 0, photo: photo, edit: .set(operation.supposedMarks)))
    return supposed.table
  }

  private func supposing(_ stored: MergedMarks) -> MergedMarks {
    var values: Marks = operation.supposedMarks
    if !operation.supposedTags.isEmpty { values.tags = operation.supposedTags.applied(to: stored.shown.tags ?? .empty) }
    var marks: MergedMarks = stored
    for index in marks.files.indices where !values.saysNothing {
      marks.files[index].set(values.fields, to: values, by: .picksel, at: Clock.calendarTime)
    }
    return marks
  }

  private func cargoes(of group: [SourceItem]) -> [Cargo] {
    let (checked, verdict) = check.check(group.map(\.photo), upcoming: Array(upcoming))
    for objection in verdict.objections {
      exporter.skip(objection.photo)
      tally.note(TransferError(objection))
    }
    var cargoes: [Cargo] = []
    if operation.kind == .stitch {
      guard verdict.objections.isEmpty else { return [] }
      let stitcher = Stitcher(operation: operation, exporter: exporter, workers: parts.workers, pace: pace)
      do {
        let (cargo, shortfalls) = try stitcher.panorama(of: group, checked: checked, stored: marks[group[0].photo])
        cargoes = [cargo]
        tally.report.notices += shortfalls
      } catch {
        tally.note(error)
      }
    } else {
      for item in group where checked.photos.contains(item.photo) {
        do { cargoes.append(try cargo(of: item, checked: checked, marks: marks[item.photo])) } catch {
          tally.note(error)
        }
      }
    }
    return cargoes
  }

  private func cargo(of item: SourceItem, checked: CheckedPhotos, marks: MergedMarks?) throws(TransferError) -> Cargo {
    let photo: SourceFile = item.files[0]
    let jpeg = operation.kind == .export ? try exporter.jpeg(of: item, checked: checked, stored: marks) : nil
    if operation.kind == .move, let link = item.files.first(where: { $0.isPhoto && $0.isLink }) {
      throw TransferError("\(link.given.escaped) is a symbolic link: copy it, or move the file that it leads to")
    }
    if operation.kind.removesSources {
      try attempt(on: photo.given) { () throws(SystemError) in try Folder.checkWritable(photo.path.folderPrefix) }
    }
    let place: TableCell<Bytes>? = operation.layout?.path(of: item.photo, in: supposing(checked.table, of: item.photo))
    guard place == nil || place?.known != nil else {
      throw TransferError("\(photo.given.escaped) cannot be named: \(place?.failure?.reason ?? "it was not read")")
    }
    var cargo = Cargo(item, place: place?.known)
    cargo.sources = checked.table.copiedFiles(of: [item.photo])
    if let pair = partedPairs[item.photo], pair.files.count == 2, pair.files[0].file.mayPair(with: pair.files[1].file) {
      cargo.partedPair = pair
    }
    if let jpeg {
      cargo.transfers = [cargo.transfers[0]]
      cargo.transfers[0].target = cargo.stem + Bytes(".jpg")
      cargo.transfers[0].content = jpeg.bytes
      tally.report.notices += jpeg.shortfalls
      pace.advance(item.work(by: .export))
    } else if operation.kind == .trash {
      for index in cargo.transfers.indices where cargo.transfers[index].role == .photo {
        cargo.transfers[index].keptFiles = checked.keptFiles(for: item.photo)
      }
    } else if let marks {
      try cargo.bringAlong(marks, writingSidecarsAs: parts.sidecarNames)
      if let taken = checked.table.headers[item.photo].known?.taken,
        try !cargo.keepDateOfName(taken, writingSidecarsAs: parts.sidecarNames)
      {
        tally.report.notices.append(
          "only the name of \(item.files[0].given.escaped) gives its date, \(taken.iso), and --sidecars never does not keep that"
        )
      }
    }
    return cargo
  }
}
