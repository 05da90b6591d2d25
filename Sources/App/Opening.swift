import Decoding
import Host
import Library
import PhotoCollection
import Photos
import Picker

/// What the options say to open.
struct Opening {
  private(set) var library: LibraryOptions = LibraryOptions()
  private(set) var title: String
  /// The only placeholders that an album of them holds.
  private(set) var isRestrictedToPreselection: Bool = false
  /// The options' own, unless the run that is resumed needs others.
  private(set) var settings: Settings
  /// The canonical PATHs, by which `--resume` finds a run. Empty when there are none.
  private var key: Bytes
  /// The stored run that this one continues with the very same IDs.
  private var resumedRun: (id: Int, count: Int)?
  private(set) var table: TableOrigin?
  /// Those that the options name, besides the settings'.
  private let namedFields: [String]

  init(_ options: Options) throws(Failure) {
    settings = options.settings
    namedFields =
      (options.format?.fieldNames ?? []) + options.tableDetails.fieldTypes.keys.sorted()
      + [options.classField].compactMap { $0 }
    let named: [Bytes] =
      options.paths.filter { $0 != Self.dash } + [options.tablePath].compactMap { $0 }.filter(RunOptions.canBeReadAgain)
    key = PathBatch(named.map { Files.canonicalPath(of: $0) ?? $0 }).bytes
    title =
      options.paths.count > 1
      ? "\(options.paths.count) paths" : named.first?.text ?? (options.tablePath == nil ? "standard input" : "table")
    table = options.table
    do throws(StoreError) {
      let catalog = Catalog(for: options)
      if options.resumes { try resume(on: named.isEmpty ? nil : key, as: options, from: catalog) }
      if let name = options.album { try open(album: name, from: catalog) }
      // A missing album is an error on the command line, before any screen opens.
      for name in options.settings.rule.query.albumNames { _ = try catalog.albums(meantBy: name) }
    } catch {
      throw Failure(error.reason)
    }
    if let table {
      try open(table, as: options)
    } else if let field = (settings.fieldNames + namedFields).first {
      throw Failure(Query.complaint(withNoTableFor: field))
    } else if !options.resumes && options.album == nil && ![.undo, .skipUndo].contains(options.command) {
      try findOrigins(options)
    }
    if !settings.classes.isEmpty { settings.keymap.bindClasses() }
    if library.placeholders != nil && options.operation != nil {
      throw Failure("placeholders have no files to \(options.operation?.kind.rawValue ?? ""): name a PATH")
    }
    if case .like = settings.search, library.placeholders != nil {
      throw Failure("--like needs photos to search among: name a PATH")
    }
    if library.placeholders != nil && options.album == nil { title = "placeholder photos" }
    if let start = options.start { library.start = start }
    if let path = options.preselect {
      library.preselected = try Self.readIDs(from: path, isNULSeparated: options.readsNUL)
    }
    library.matchesAnySpelling = options.preselect != nil || options.start != nil || (table != nil && options.resumes)
    library.feed.isRecursive = options.isRecursive
    library.feed.including = options.including
    library.feed.isNULSeparated = options.readsNUL
    library.feed.pairsRaws = options.settings.pairs != .separate
    library.dataFolder = UserFolder.data.path
    library.modelFolder = options.modelFolder
    library.cache =
      options.usesCache ? UserFolder.cache.path.map { ThumbnailCache(folder: $0, limit: options.cacheSize) } : nil
    library.sidecars = options.sidecars
    library.sidecarNames = options.sidecarNames
    library.isReadOnly = options.settings.isReadOnly || (options.settings.isDryRun && options.command != .pick)
    library.mendsOperations = options.operation?.isDryRun == false
    library.isInteractive = options.command == .pick
    library.workers.startsEarly = options.command == .pick
    if options.command == .pick && !options.settings.isReadOnly { library.run = (key, resumedRun) }
  }

  /// Whether the first photos depend on storage alone, and not on another program's output.
  var isOnDisk: Bool {
    if case .folder = library.feed.origins.first {
      true
    } else {
      library.album != nil || table?.path.map(RunOptions.canBeReadAgain) == true
    }
  }

  /// With room at the front for the preselected photos.
  var emptySelection: Selection { Selection(reserving: library.preselected.count) }

  func open() throws(Failure) -> OpenCollection {
    let opened: ThreadedLibrary
    do { opened = try ThreadedLibrary(library) } catch { throw Failure("cannot start a thread: \(error)") }
    let collection = OpenCollection(
      library: opened, arePlaceholders: library.placeholders != nil, preselected: library.preselected)
    if table != nil { collection.tableNeeds = (settings.fieldNames + namedFields, settings.rule.query) }
    collection.allowsEmptyList = library.isInteractive && settings.keymap.reloadsAtStart
    // It lasts as long as the process, since taking a large one apart would only delay the exit.
    _ = Unmanaged.passRetained(collection)
    return collection
  }

  private static let dash: Bytes = Bytes("-")

  private mutating func open(_ given: TableOrigin, as options: Options) throws(Failure) {
    var table: TableOrigin = given
    if table.path == nil && Descriptor.standardInput.isTerminal && options.command == .pick {
      guard settings.keymap.reloadsAtStart else { throw Failure("--table - reads stdin, but stdin is the terminal") }
      table.path = Bytes("/dev/null")
    }
    for (option, path, isFolder) in [("--table", table.path, false), ("--root", table.root, true)] {
      guard let path else { continue }
      let kind: FileStatus.Kind
      do { kind = try FileStatus(of: path).kind } catch { throw Failure("\(option) \(path.escaped): \(error)") }
      guard (kind == .folder) == isFolder else {
        throw Failure("\(option) \(path.escaped): it is \(isFolder ? "no" : "a") folder")
      }
    }
    library.feed.origins = [.table(table)]
    settings.hasTable = true
  }

  private mutating func findOrigins(_ options: Options) throws(Failure) {
    let input: FileStatus.Kind? = try? Descriptor.standardInput.status().kind
    let hasList: Bool = input == .file || input == .stream
    if options.placeholders == nil && options.paths.isEmpty && !hasList && options.command == .pick
      && settings.keymap.reloadsAtStart
    {
      title = "list"
      return
    }
    if options.paths.count == 1, let path = options.paths.first,
      ["csv", "tsv", "jsonl"].contains(path.fileExtension)
    {
      library.warnings = ["\(path.escaped) is taken for a photo; --table reads a table"]
    }
    if options.placeholders != nil || (options.paths.isEmpty && !hasList) {
      guard options.placeholders != nil || options.command == .pick else {
        throw .nothing("no photos given: name a PATH, or pipe in a list")
      }
      library.placeholders = options.placeholders ?? 20
      library.looksForPhotosHere = options.placeholders == nil
      return
    }
    for path in options.paths.isEmpty ? [Self.dash] : options.paths {
      if path == Self.dash {
        if Descriptor.standardInput.isTerminal && options.command == .pick {
          throw Failure("- reads a list from stdin, but stdin is the terminal")
        }
        library.feed.origins.append(.standardInput)
        continue
      }
      do { library.feed.origins.append(try FileStatus(of: path).kind == .folder ? .folder(path) : .file(path)) } catch {
        // A photo's history outlives it, and a move that is run again names files that have gone where they should.
        let mayBeGone: Bool =
          options.command == .history || (options.command == .list && options.operation?.kind.removesSources == true)
        if mayBeGone && error.isMissingFile && !path.isEmpty {
          library.feed.origins.append(.file(path))
          continue
        }
        throw Failure(path.isEmpty ? "a PATH is empty" : "\(path.escaped): \(error)")
      }
    }
  }

  private mutating func resume(on sources: Bytes?, as options: Options, from catalog: Catalog) throws(StoreError) {
    guard let run = try catalog.lastRun(on: sources) else {
      throw StoreError("there is no run to resume\(sources == nil ? "" : " on \(title)")")
    }
    let list: StoredList = try catalog.photos(ofRun: run.id)
    let earlier = try RunOptions(run.options, of: list, overriddenBy: options)
    (table, settings.classes) = (earlier.table, earlier.classes)
    let ids: [Bytes] = table == nil ? take(list) : list.fromHere.paths
    func id(_ photo: PhotoID) -> Bytes? {
      if (0..<list.placeholders).contains(photo) { return Bytes(String(photo + 1)) }
      return ids.indices.contains(photo) ? ids[photo] : nil
    }
    key = run.sources
    // What was a spare copy then may be the last one now.
    if let kind = run.progress.extras, options.command == .pick || settings.rule.query.mentions(.selected) {
      settings.rule.copyKind = settings.rule.copyKind ?? kind
      if !settings.rule.query.seeksExtras {
        settings.queryText = Query.conjunction(settings.queryText, "is:extra") ?? "is:extra"
      }
    }
    library.isResumed = true
    library.start = id(run.progress.focus)
    let selected = run.progress.selection.compactMap(id)
    let doubtful = list.placeholders > 0 ? [] : selected.filter(run.mayHaveLost)
    library.preselected =
      doubtful.isEmpty ? selected : selected.filter({ [doubtful = Set(doubtful)] in !doubtful.contains($0) })
    library.warnings = doubtful.prefix(1).map {
      "not selected again, since they may have been renamed: \(counted(doubtful.count, "photo")), such as \($0.escaped)"
    }
    title =
      run.sources.isEmpty
      ? "resumed list" : run.sources.split(separator: 0).map { Bytes($0).text }.joined(separator: " ")
    // A table is read again, and its rows may have changed places.
    resumedRun = list.folder == Files.workingFolder && table == nil ? (run.id, ids.count) : nil
    let unlisted: [Bytes] = try catalog.unlisted(ofRun: run.id)
    let included: [Bytes] = unlisted.filter { FileKind(of: $0).flatMap { options.including?.covers($0) } == true }
    library.feed.storedUnlisted = unlisted
    if !included.isEmpty { library.feed.origins.append(.stored(PathBatch(included))) }
  }

  private mutating func open(album name: String, from catalog: Catalog) throws(StoreError) {
    let list: StoredList = try catalog.album(named: name)
    title = name
    guard list.placeholders > 0 else {
      library.album = name
      return
    }
    library.preselected = take(list)
    isRestrictedToPreselection = true
  }

  private mutating func take(_ list: StoredList) -> [Bytes] {
    let batch: PathBatch = list.fromHere
    if list.placeholders > 0 {
      library.placeholders = list.placeholders
    } else {
      library.feed.origins = [.stored(batch)]
    }
    return batch.paths
  }

  private static func readIDs(from path: Bytes, isNULSeparated: Bool) throws(Failure) -> [Bytes] {
    let file: Descriptor
    do { file = try Descriptor(opening: path) } catch { throw Failure("--preselect \(path.escaped): \(error)") }
    defer { file.close() }
    var ids: [Bytes] = []
    if let reason = PathFeed.readList(from: file, isNULSeparated: isNULSeparated, { ids += $0.paths }) {
      throw Failure("--preselect \(path.escaped): \(reason)")
    }
    return ids
  }
}

extension Catalog {
  convenience init(for options: Options) {
    self.init(folder: UserFolder.data.path, isReadOnly: options.settings.isReadOnly || options.settings.isDryRun)
  }
}
