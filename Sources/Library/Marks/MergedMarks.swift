import PhotoCollection
import Photos

/// One file's record, brought up to date with its sidecars but not yet saved.
struct FileMarks {
  let file: InspectedFile
  var record: PhotoRecord
  /// As the catalog had it.
  let stored: PhotoRecord?
  /// The record at a path that the picture has left.
  let origin: PhotoRecord?
  /// What sidecars have changed since they were last seen.
  private(set) var news: Marks = Marks()
  /// What those that could be read say now.
  private(set) var sidecarsSay: Marks = Marks()
  /// Why its marks may be other than they seem.
  private(set) var problem: String?

  init(_ file: InspectedFile, stored: PhotoRecord?, origin: PhotoRecord?) {
    self.file = file
    self.stored = stored
    self.origin = origin
    problem = file.listingProblem
    record = stored ?? PhotoRecord(path: file.catalogPath, fingerprint: 0)
    if let fingerprint = file.fingerprint {
      record.fingerprint = Int(truncatingIfNeeded: fingerprint)
      record.hasMoved = false
    }
    if let origin {
      // A record made while the file could not be read holds only what was changed then.
      let changes = stored?.fingerprint == 0 ? stored : nil
      record.values = changes?.values.over(origin.values) ?? origin.values
      record.edited = changes?.edited ?? origin.edited
      record.seen = origin.seen.merging(changes?.seen ?? [:]) { _, later in later }
      record.setUnseen = changes?.setUnseen ?? origin.setUnseen
    }
    for sidecar in sidecars { merge(sidecar) }
    if problem == nil { record.setUnseen = [:] }
  }

  /// `notes.xmp` is nothing to do with `notes.txt`.
  var sidecars: [InspectedSidecar] {
    guard file.header.failure?.kind == .notAPhoto, let path = file.path, FileKind(of: path) == nil else {
      return file.sidecars
    }
    return file.sidecars.filter { $0.sidecar.naming == .keepingExtension }
  }

  /// A photo that was never marked here gets no record.
  var isOutOfDate: Bool { origin != nil || (stored != nil && stored != record) }

  /// A nil value makes the record say nothing of that field.
  mutating func set(_ fields: [Marks.Field], to values: Marks, at now: Double) {
    var unread = sidecars.filter { $0.says.known == nil }.map(\.sidecar.naming)
    if file.listingProblem != nil { unread = [.replacingExtension, .keepingExtension] }
    for field in fields {
      record.values[field] = values[field]
      for naming in unread where record.seen[naming] == nil {
        record.setUnseen[naming, default: Marks()][field] = values[field]
      }
    }
    record.edited = now
  }

  /// Three ways, field by field: a sidecar wins wherever it differs from what it said when last seen.
  private mutating func merge(_ inspected: InspectedSidecar) {
    guard let says = inspected.says.known else {
      problem = inspected.sidecar.describe(inspected.says.failure?.reason ?? "was not read")
      return
    }
    let said = record.seen[inspected.sidecar.naming] ?? Marks()
    let newer = record.setUnseen[inspected.sidecar.naming]?.fields ?? []
    for field in Marks.Field.allCases where says[field] != said[field] && !newer.contains(field) {
      record.values[field] = says[field] ?? Marks.blank[field]
      if stored != nil { news[field] = record.values[field] }
    }
    record.seen[inspected.sidecar.naming] = says
    record.setUnseen[inspected.sidecar.naming] = nil
    sidecarsSay = says.over(sidecarsSay)
  }
}

/// A photo's marks, from the catalog, its sidecars and the file itself.
struct MergedMarks {
  let request: PhotoRequest
  /// The photo's, then its paired RAW's.
  var files: [FileMarks]

  init(_ request: PhotoRequest, files: [FileMarks]) {
    self.request = request
    self.files = files
    // What another program has changed for one of a pair holds for both.
    let news = files.reduce(Marks()) { $1.news.over($0) }
    for index in files.indices where files[index].stored != nil {
      self.files[index].record.values = news.over(files[index].record.values)
    }
  }

  var isInCatalog: Bool { files.contains { $0.stored != nil || $0.origin != nil } }

  /// Of a pair, the one edited last wins, and otherwise the RAW. The higher rating always wins, so that deleting the
  /// rejects cannot take a good file with its partner.
  var stored: Marks {
    let byAge = files.sorted { ($0.record.edited ?? -.infinity) < ($1.record.edited ?? -.infinity) }
    var marks = byAge.reduce(Marks()) { $1.record.values.over($0) }
    marks.rating = files.compactMap(\.record.values.rating).max()
    return marks
  }

  var cell: MarksCell {
    if let problem = files.lazy.compactMap(\.problem).first {
      return MarksCell(failure: ReadFailure(.unreadable, problem))
    }
    // Without its fingerprint, there is no telling which picture a file is.
    for file in files.map(\.file) {
      guard let failure = file.header.failure, failure.kind != .notAPhoto else { continue }
      return MarksCell(failure: ReadFailure(.unreadable, "\((file.path ?? []).escaped): \(failure.reason)"))
    }
    let edited = files.compactMap(\.record.edited).max()
    let header = files[0].file.header
    if let failure = header.failure, !isMarkedByUser { return MarksCell(failure: failure) }
    return MarksCell(stored.over(header.known?.marks ?? Marks()), edited: edited)
  }

  /// An importer writes sidecars full of blanks, which are nobody's decision.
  private var isMarkedByUser: Bool { isInCatalog ? !stored.saysNothing : stored.over(.blank) != .blank }
}

extension MarksCell {
  init(failure: ReadFailure) { self.init(Marks(), rest: .failed(failure)) }
}
