import Host
import MarkRules
import Model
import Photos
import Scanning
import Storage

/// An album's members, wherever they are by now.
struct FoundAlbum {
  private enum Whereabouts {
    case found(InspectedFile)
    /// Nothing is at its path, or what is there cannot be read.
    case missing(InspectedFile)
    /// Another photo has its path.
    case displaced
  }

  /// The members as `--album` lists them.
  private(set) var batch: PathBatch = PathBatch()
  private(set) var members: AlbumMembers = AlbumMembers()
  private(set) var warnings: [String] = []
  package let list: StoredList
  private let name: String
  private let store: MarksStore
  private let started: Double = Clock.now
  /// By the record that each was copied from. They are read when the first member turns out to be gone.
  private var ownCopies: [Int: [PhotoRecord]]?
  /// What lies in the folders from which members have gone.
  private var namesByStem: [Bytes: [Bytes: [Bytes]]] = [:]

  init(named name: String, in store: MarksStore) throws(StoreError) {
    self.name = name
    self.store = store
    let lineages: [[Int]]
    (list, lineages) = try store.catalog.use { catalog throws(StoreError) in
      (try catalog.album(named: name), try catalog.lineages(ofAlbum: name))
    }
    guard list.placeholders == 0 else {
      batch = list.batch
      members.paths = Set(batch.paths)
      return
    }
    let stored = list.fromHere
    let photos = stored.paths.map { id in [id, stored.partners[id]].compactMap { $0 } }
    var unused: ArraySlice<[Int]> = lineages[...]
    for some in photos.batches(of: 1024) {
      var files = store.source.inspectAll(paths: some.flatMap { $0 }, .file, urgency: .caption)[...]
      for paths in some {
        let own = paths.compactMap { _ in files.popFirst() }
        add(try locate(own, by: unused.popFirst()), storedAs: paths)
      }
    }
  }

  private mutating func add(_ places: [Whereabouts], storedAs stored: [Bytes]) {
    var paths: [Bytes] = []
    let isAnyFound: Bool = places.contains { if case .found = $0 { true } else { false } }
    for (place, storedPath) in zip(places, stored) {
      switch place {
      case .found(let file):
        members.paths.insert(file.catalogPath)
        paths.append(file.path == storedPath ? storedPath : Self.spell(file.catalogPath, like: storedPath))
      case .missing(let file):
        members.paths.formUnion([file.catalogPath, storedPath])
        if isAnyFound && file.facts.failure?.kind == .notAPhoto {
          warnings.append("the album's \(storedPath.escaped) is gone, so the other file of its pair stands alone")
        } else {
          paths.append(storedPath)
        }
      case .displaced: warnings.append("the album's \(storedPath.escaped) is gone, and another photo has its name")
      }
    }
    guard paths.count == 2, paths[0].pairStem == paths[1].pairStem else {
      batch.bytes += PathBatch(paths).bytes
      return
    }
    batch.append(paths[0])
    batch.partners[paths[0]] = paths[1]
  }

  private mutating func locate(_ files: [InspectedFile], by lineages: [Int]?) throws(StoreError) -> [Whereabouts] {
    guard let lineages else {
      if let gone = files.first(where: { $0.facts.failure?.kind == .notAPhoto })?.path {
        members.problem = "the album's \(gone.escaped) is gone, and its saving was cut short; save it again"
      }
      return files.map(Whereabouts.missing)
    }
    var places: [Whereabouts] = []
    for (file, lineage) in zip(files, lineages) {
      let place: Whereabouts = try locate(file, lineage: lineage)
      guard case .found(let found) = place else {
        let copy: InspectedFile? = try addOwnCopies(of: lineage).first
        if copy == nil && file.facts.failure?.kind != .unreadable { try noteDoubts(about: file, lineage: lineage) }
        places.append(copy.map(Whereabouts.found) ?? place)
        continue
      }
      places.append(place)
      guard found.catalogPath != file.catalogPath, let moved = try member(at: found.catalogPath, of: lineage) else {
        continue
      }
      if moved.record.hasInheritedAlbums { try addOwnCopies(of: lineage) }
    }
    return places
  }

  /// Adds the copies that picksel made of a member that is gone. One that has been edited inherits nothing by its picture.
  @discardableResult
  private mutating func addOwnCopies(of lineage: Int) throws(StoreError) -> [InspectedFile] {
    if ownCopies == nil {
      let all = try store.catalog.read { database throws(StoreError) in try database.recordsAwaitingPlaces() } ?? []
      ownCopies = Dictionary(all.flatMap { copy in copy.ancestors.keys.map { ($0, [copy]) } }, uniquingKeysWith: +)
    }
    var found: [InspectedFile] = []
    for source in try records(of: lineage) {
      for copy in source.id.flatMap({ ownCopies?[$0] }) ?? [] {
        let request = PhotoRequest(photo: 0, id: copy.path, sources: .description)
        let marks: FileMarks = try store.load([request], urgency: .caption)[0].files[0]
        if marks.file.identity != nil && marks.record.wasCopied(fromMember: source) { found.append(marks.file) }
      }
    }
    members.paths.formUnion(found.map(\.catalogPath))
    return found
  }

  private mutating func locate(_ file: InspectedFile, lineage: Int) throws(StoreError) -> Whereabouts {
    members.lineages.insert(lineage)
    guard file.facts.failure?.kind != .unreadable else { return .missing(file) }
    let records: [PhotoRecord] = try records(of: lineage)
    if records.contains(where: { $0.file?.links == 1 && $0.file == file.identity && $0.path == file.catalogPath }) {
      return .found(file)
    }
    if file.identity != nil, let found = try member(at: file.path ?? [], of: lineage) { return .found(found.file) }
    let candidates: [Bytes] = records.map(\.path).filter { $0 != file.catalogPath } + records.flatMap(laterPaths(of:))
    // Several files may have inherited the place. The nearest is taken, but a reject or a snapshot's link comes last.
    var lastResort: InspectedFile?
    for path in candidates.sorted(by: { $0.isNearer(to: file.catalogPath, than: $1) }) {
      guard let found = try member(at: path, of: lineage) else { continue }
      guard found.record.hasInheritedAlbums, found.record.shown.isRejected || isSnapshot(found.file, of: records) else {
        return .found(found.file)
      }
      lastResort = lastResort ?? found.file
    }
    if let lastResort { return .found(lastResort) }
    // Reading a copy that the catalog knows of lets it inherit the place. The one that was made first comes first.
    for fingerprint in Set(records.map(\.fingerprint)) where fingerprint != 0 {
      let copies: [PhotoRecord] =
        try store.catalog.read { database throws(StoreError) in try database.records(withFingerprint: fingerprint) }
        ?? []
      for copy in copies.filter({ $0.lineage == nil }).sorted(by: { $0.id ?? 0 < $1.id ?? 0 }).prefix(16) {
        if let found = try member(at: copy.path, of: lineage) { return .found(found.file) }
      }
    }
    return file.identity == nil ? .missing(file) : .displaced
  }

  /// Notes how to know the photos that may be all that is left of a member that cannot be found.
  private mutating func noteDoubts(about file: InspectedFile, lineage: Int) throws(StoreError) {
    let records: [PhotoRecord] = try records(of: lineage)
    for record in records {
      if record.fingerprint != 0 {
        members.doubtfulPictures[UInt64(truncatingIfNeeded: record.fingerprint)] = doubt(about: file)
      }
      guard let moment = record.shot?.moment else { continue }
      members.doubtfulShots[moment, default: [:]][record.path.fileName.pairStem] = doubt(
        about: file, relation: "an edit")
    }
    for case let fingerprint? in otherHalves(of: file.catalogPath).map(\.header.known?.fingerprint) {
      members.doubtfulPictures[fingerprint] = doubt(about: file, relation: "the other half")
    }
    for source in records + records.flatMap({ $0.id.flatMap { ownCopies?[$0] } ?? [] }) {
      for path in Set([file.catalogPath, source.path] + laterPaths(of: source)) {
        members.lostFiles[path.fileName.pairStem, default: []].append(
          AlbumMembers.LostFile(
            folder: path.folderPrefix, identity: source.file, recorded: source.changed,
            doubt: doubt(about: file, relation: "an edit")))
      }
    }
  }

  private func records(of lineage: Int) throws(StoreError) -> [PhotoRecord] {
    try store.catalog.read { database throws(StoreError) in try database.records(withLineage: lineage) } ?? []
  }

  /// Where the record's file may have been moved to.
  private func laterPaths(of record: PhotoRecord) -> [Bytes] {
    record.file.map { store.search.paths(of: $0, lastAt: record.path, notBefore: started) }
      ?? Version1Records.candidates(for: record, from: store.source)
  }

  private func member(at path: Bytes, of lineage: Int) throws(StoreError) -> FileMarks? {
    let marks = try store.load([PhotoRequest(photo: 0, id: path, sources: .description)], urgency: .caption)[0].files[0]
    return marks.file.identity != nil && marks.record.lineage == lineage ? marks : nil
  }

  private func isSnapshot(_ heir: InspectedFile, of records: [PhotoRecord]) -> Bool {
    records.contains { $0.path != heir.catalogPath && $0.isOfFile(heir.identity) }
      && DiskEvidence(store: store, urgency: .caption).isInUntouchedCopy(heir.catalogPath) == true
  }

  /// The RAW beside a JPEG's path, or the JPEG beside a RAW's.
  private mutating func otherHalves(of path: Bytes) -> [InspectedFile] {
    let folder: Bytes = path.folderPrefix
    if namesByStem[folder] == nil {
      namesByStem[folder] = Dictionary(grouping: (try? Folder.entries(of: folder))?.map(\.name) ?? [], by: \.pairStem)
    }
    let halves: [Bytes] = (namesByStem[folder]?[path.fileName.pairStem] ?? []).filter {
      Set([FileKind(of: $0), FileKind(of: path)]) == [.raw, .companion]
    }
    return store.source.inspectAll(paths: halves.map { folder + $0 }, .header, urgency: .caption)
  }

  private func doubt(about member: InspectedFile, relation: String = "a copy") -> String {
    "it may be \(relation) of \((member.path ?? []).escaped) as that was saved in the album \(Bytes(name).escaped); save the album again, with this photo if it belongs there"
  }

  /// Relative if the stored path was, and it is still under the working folder.
  private static func spell(_ path: Bytes, like stored: Bytes) -> Bytes {
    let here = Files.workingFolder.joined(with: [])
    return stored.first != .slash && path.starts(with: here) ? Bytes(path.dropFirst(here.count)) : path
  }
}

extension Bytes {
  /// Of paths: whether fewer steps lead up from the target's folder to one that holds it, and then down.
  fileprivate func isNearer(to target: Bytes, than other: Bytes) -> Bool {
    func distance(_ path: Bytes) -> (Int, Int) {
      let shared: Int = zip(path, target).prefix { $0 == $1 }.count { $0.0 == .slash }
      return (-shared, path.count { $0 == .slash })
    }
    return distance(self) < distance(other)
  }
}
