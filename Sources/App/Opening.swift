import Decoding
import Host
import Library
import PhotoCollection
import Photos

/// What the options say to open.
struct Opening {
  private(set) var library: LibraryOptions = LibraryOptions()
  private(set) var title: String
  /// The only placeholders that an album of them holds.
  private(set) var isRestrictedToPreselection: Bool = false
  /// The canonical PATHs, by which `--resume` finds a run. Empty when there are none.
  private var key: Bytes
  /// The stored run that this one continues with the very same IDs.
  private var resumedRun: Int?

  init(_ options: Options) throws(Failure) {
    let named = options.paths.filter { $0 != Self.dash }
    key = PathBatch(named.map { Files.canonicalPath(of: $0) ?? $0 }).bytes
    title = options.paths.count > 1 ? "\(options.paths.count) paths" : named.first?.text ?? "standard input"
    do throws(StoreError) {
      if options.resumes { try resume(on: named.isEmpty ? nil : key) }
      if let name = options.album { try open(album: name) }
      // A missing album is an error on the command line, before any screen opens.
      for name in options.settings.rule.query.albumNames {
        _ = try Catalog(folder: UserFolder.data.path).fingerprints(ofAlbum: name)
      }
    } catch {
      throw Failure(error.reason)
    }
    if !options.resumes && options.album == nil { try findOrigins(options) }
    if library.placeholders != nil && options.album == nil { title = "placeholder photos" }
    if let start = options.start { library.start = start }
    if let path = options.preselect {
      library.preselected = try Self.readIDs(from: path, isNULSeparated: options.readsNUL)
    }
    library.feed.isRecursive = options.isRecursive
    library.feed.isNULSeparated = options.readsNUL
    library.feed.pairsRaws = options.pairs != .separate
    library.dataFolder = UserFolder.data.path
    library.cache =
      options.usesCache ? UserFolder.cache.path.map { ThumbnailCache(folder: $0, limit: options.cacheSize) } : nil
    library.sidecars = options.sidecars
    library.isReadOnly = options.settings.isReadOnly
    library.verifiesLater = options.command == .pick
    library.workers.startsEarly = options.command == .pick
    if options.command == .pick && !options.settings.isReadOnly { library.run = (key, resumedRun) }
  }

  /// With room at the front for the preselected photos.
  var emptySelection: Selection { Selection(reserving: library.preselected.count) }

  func open() throws(Failure) -> OpenCollection {
    let opened: ThreadedLibrary
    do { opened = try ThreadedLibrary(library) } catch { throw Failure("cannot start a thread: \(error)") }
    let collection = OpenCollection(
      library: opened, arePlaceholders: library.placeholders != nil, preselected: library.preselected)
    // It lasts as long as the process, since taking a large one apart would only delay the exit.
    _ = Unmanaged.passRetained(collection)
    return collection
  }

  private static let dash: Bytes = Bytes("-")

  private mutating func findOrigins(_ options: Options) throws(Failure) {
    let input: FileStatus.Kind? = try? Descriptor.standardInput.status().kind
    let hasList: Bool = input == .file || input == .stream
    if options.placeholders != nil || (options.paths.isEmpty && !hasList) {
      guard options.placeholders != nil || options.command == .pick else {
        throw .nothing("no photos given: name a PATH, or pipe in a list")
      }
      library.placeholders = options.placeholders ?? 20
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
        throw Failure(path.isEmpty ? "a PATH is empty" : "\(path.escaped): \(error)")
      }
    }
  }

  private mutating func resume(on sources: Bytes?) throws(StoreError) {
    let catalog = Catalog(folder: UserFolder.data.path)
    guard let run = try catalog.lastRun(on: sources) else {
      throw StoreError("there is no run to resume\(sources == nil ? "" : " on \(title)")")
    }
    let list: StoredList = try catalog.photos(ofRun: run.id)
    let ids: [Bytes] = take(list)
    func id(_ photo: PhotoID) -> Bytes? {
      if (0..<list.placeholders).contains(photo) { return Bytes(String(photo + 1)) }
      return ids.indices.contains(photo) ? ids[photo] : nil
    }
    key = run.sources
    library.start = id(run.progress.focus)
    library.preselected = run.progress.selection.compactMap(id)
    title =
      run.sources.isEmpty
      ? "resumed list" : run.sources.split(separator: 0).map { Bytes($0).text }.joined(separator: " ")
    resumedRun = list.folder == Files.workingFolder ? run.id : nil
  }

  private mutating func open(album name: String) throws(StoreError) {
    let list: StoredList = try Catalog(folder: UserFolder.data.path).album(named: name)
    let ids: [Bytes] = take(list)
    title = name
    guard list.placeholders > 0 else { return }
    library.preselected = ids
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
