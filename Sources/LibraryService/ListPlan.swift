import Catalog
import Host
import LibraryAPI
import Photos
import Scanning
import Storage

/// Where the photos of a run come from, worked out from the options, the disk and the catalog.
struct ListPlan {
  let options: ListOptions
  private(set) var feed: PathFeed = PathFeed(origins: [])
  /// Set if the photos are made up: how many there are, and those to list if not all.
  private(set) var placeholders: (count: Int, listed: PathBatch?)?
  private(set) var album: String?
  private(set) var opened: OpenedList = OpenedList()
  /// What to say of the list before it begins.
  private(set) var warnings: [String] = []
  /// The canonical paths by which `--resume` finds this run.
  private(set) var runKey: Bytes = []
  private(set) var resumedFromFilter: Set<Bytes> = []
  /// The stored run that this one continues with the very same IDs, and how many of them are stored.
  private(set) var continuedRun: (id: Int, count: Int)?

  init(_ options: ListOptions, catalog: Catalog) throws(StoreError) {
    self.options = options
    feed.isRecursive = options.isRecursive
    feed.including = options.including
    feed.isNULSeparated = options.isNULSeparated
    feed.pairsRaws = options.pairsRaws
    opened.isOnDisk = true
    for name in options.namedAlbums { _ = try catalog.albums(meantBy: name) }
    switch options.source {
    case .paths(let paths): try plan(paths)
    case .table(let table): try plan(table)
    case .placeholders(let count): placeholders = (count, nil)
    case .album(let name):
      let list: StoredList = try catalog.album(named: name)
      if list.placeholders > 0 { placeholders = (list.placeholders, nil) }
      album = name
    case .storedRun(let paths):
      var named = PathFeed(origins: paths.map(PathFeed.Origin.folder))
      named.isRecursive = true
      opened.traits.otherSpellings = Overlaps(in: named).otherSpellings
    }
    if let id = options.resumedRun { try resume(id, from: catalog) }
    opened.start = options.start ?? opened.start
    if let path = options.preselectionFile { opened.preselected = try readIDs(from: path) }
  }

  /// Whether the focus and the selection are named by the user's own paths, and not by IDs from an earlier run.
  var matchesAnySpelling: Bool {
    options.preselectionFile != nil || options.start != nil || (feed.table != nil && options.resumedRun != nil)
  }

  static func findRun(on paths: [Bytes], table: Bytes?, in catalog: Catalog) throws(StoreError) -> ResumableRun {
    var origin = TableOrigin()
    origin.path = table
    let named: [Bytes] = paths.filter { $0 != Bytes("-") } + (origin.canBeReadAgain ? [table ?? []] : [])
    guard let run = try catalog.lastRun(on: named.isEmpty ? nil : key(for: named)) else {
      let place: String = named.count == 1 ? " on \(named[0].escaped)" : named.isEmpty ? "" : " on \(named.count) paths"
      throw StoreError("there is no run to resume" + place)
    }
    return ResumableRun(
      id: run.id, sources: run.sources.split(separator: 0).map(Bytes.init),
      otherFolder: run.folder == Files.workingFolder ? nil : run.folder, options: run.options,
      extras: run.progress.extras)
  }

  private static func key(for paths: [Bytes]) -> Bytes {
    PathBatch(paths.map { Files.canonicalPath(of: $0) ?? $0 }).bytes
  }

  private mutating func plan(_ paths: [Bytes]) throws(StoreError) {
    runKey = Self.key(for: paths.filter { $0 != Bytes("-") })
    if paths.count == 1, ["csv", "tsv", "jsonl"].contains(paths[0].fileExtension) {
      warnings = ["\(paths[0].escaped) looks like a table and not a photo; use --table to read it"]
    }
    for path in paths {
      guard !path.isEmpty else { throw StoreError("a PATH is empty") }
      do {
        feed.origins.append(
          path == Bytes("-") ? .standardInput : try FileStatus(of: path).kind == .folder ? .folder(path) : .file(path))
      } catch {
        guard options.allowsMissingPaths && error.isMissingFile else { throw StoreError("\(path.escaped): \(error)") }
        feed.origins.append(.file(path))
      }
    }
    let overlaps = Overlaps(in: feed)
    feed.origins = overlaps.origins
    opened.traits.otherSpellings = overlaps.otherSpellings
    if case .standardInput = feed.origins.first { opened.isOnDisk = false }
    guard case .folder = feed.origins.first else { return }
    feed.offersSubfolders = options.offersSubfolders && paths.count == 1 && !options.isRecursive
  }

  private mutating func plan(_ table: TableOrigin) throws(StoreError) {
    for (option, path, isFolder) in [("--table", table.path, false), ("--root", table.root, true)] {
      guard let path else { continue }
      let kind: FileStatus.Kind
      do { kind = try FileStatus(of: path).kind } catch { throw StoreError("\(option) \(path.escaped): \(error)") }
      guard (kind == .folder) == isFolder else {
        throw StoreError("\(option) \(path.escaped): it is \(isFolder ? "not a" : "a") folder")
      }
    }
    feed.origins = [.table(table)]
    opened.isOnDisk = table.canBeReadAgain
    if opened.isOnDisk { runKey = Self.key(for: [table.path ?? []]) }
  }

  private mutating func resume(_ id: Int, from catalog: Catalog) throws(StoreError) {
    guard let run = try catalog.run(withID: id) else { throw StoreError("there is no run to resume") }
    let list: StoredList = try catalog.photos(ofRun: id)
    let batch: PathBatch = list.fromHere
    let ids: [Bytes] = batch.paths
    func path(of photo: PhotoID) -> Bytes? { ids.indices.contains(photo) ? ids[photo] : nil }
    runKey = run.sources
    opened.start = path(of: run.progress.focus)
    let selection = try ResumedSelection(
      of: run, among: batch, areFiles: list.placeholders == 0, keepsOrder: feed.table == nil, in: catalog)
    opened.preselected = selection.kept
    warnings = selection.warnings
    if run.progress.grounds != .hand { resumedFromFilter = Set(selection.kept) }
    if options.preselectionFile == nil {
      opened.halves = run.progress.halves
      opened.spareFrames = selection.spareFrames
    }
    feed.storedUnlisted = try catalog.unlisted(ofRun: id)
    // A table is read again, and its rows may have changed places.
    guard feed.table == nil else { return }
    if options.preselectionFile == nil { opened.rejects = run.progress.rejects }
    opened.seen = run.progress.seen.filter(ids.indices.contains)
    if list.placeholders > 0 { placeholders = (list.placeholders, batch) }
    if list.folder == Files.workingFolder { continuedRun = (id, ids.count) }
    let included: [Bytes] = feed.storedUnlisted.filter {
      FileKind(of: $0).flatMap { options.including?.covers($0) } == true
    }
    feed.origins = [.stored(batch)] + (included.isEmpty ? [] : [.stored(PathBatch(included))])
  }

  private func readIDs(from path: Bytes) throws(StoreError) -> [Bytes] {
    let file: Descriptor
    do {
      file = if let text = options.preselection { try .inMemory(holding: text) } else { try Descriptor(opening: path) }
    } catch { throw StoreError("--preselect \(path.escaped): \(error)") }
    defer { file.close() }
    var ids: [Bytes] = []
    if let reason = PathFeed.readList(from: file, isNULSeparated: options.isNULSeparated, { ids += $0.paths }) {
      throw StoreError("--preselect \(path.escaped): \(reason)")
    }
    return ids
  }
}
