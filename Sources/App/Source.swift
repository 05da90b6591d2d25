import Host
import Library
import Photos

/// What the options say to open.
struct Source {
  var feed: ItemFeed = ItemFeed(origins: [])
  var placeholders: Int?
  var title: String = ""
  /// The canonical PATHs, by which `--resume` finds a run. Empty when there are none.
  var key: Bytes = []
  var start: Bytes?
  var preselected: [Bytes] = []
  /// The stored run that this one continues with the very same IDs.
  var resumedRun: Int?
  /// The only placeholders that an album of them holds.
  var isRestrictedToPreselection: Bool = false

  init(_ options: Options) throws(Failure) {
    let named: [Bytes] = options.paths.filter { $0 != Self.dash }
    key = PathBatch(named.map { Files.canonicalPath(of: $0) ?? $0 }).bytes
    title = options.paths.count > 1 ? "\(options.paths.count) paths" : named.first?.text ?? "standard input"
    do throws(StoreError) {
      if options.resumes { try resume(on: named.isEmpty ? nil : key) }
      if let name = options.album { try open(album: name) }
      for name in (try? Query(parsing: options.settings.queryText))?.albumNames ?? [] {
        _ = try Catalog(folder: UserFolder.data.path).album(named: name)
      }
    } catch {
      throw Failure(error.reason)
    }
    if !options.resumes && options.album == nil { try findOrigins(options) }
    if placeholders != nil && options.album == nil { title = "placeholder photos" }
    (feed.isRecursive, feed.isNULSeparated, feed.pairsRaws) = (
      options.isRecursive, options.readsNUL, options.pairs != .separate
    )
    start = options.start ?? start
    if let path = options.preselect { preselected = try Self.readIDs(from: path, isNULSeparated: options.readsNUL) }
  }

  private static let dash: Bytes = Bytes("-")

  private mutating func findOrigins(_ options: Options) throws(Failure) {
    let input: FileStatus.Kind? = try? Descriptor.standardInput.status().kind
    let hasList: Bool = input == .file || input == .stream
    if options.placeholders != nil || (options.paths.isEmpty && !hasList) {
      guard options.placeholders != nil || options.command == .pick else {
        throw .nothing("no photos given: name a PATH, or pipe in a list")
      }
      placeholders = options.placeholders ?? 20
      return
    }
    for path in options.paths.isEmpty ? [Self.dash] : options.paths {
      if path == Self.dash {
        if Descriptor.standardInput.isTerminal && options.command == .pick {
          throw Failure("- reads a list from stdin, but stdin is the terminal")
        }
        feed.origins.append(.standardInput)
        continue
      }
      do { feed.origins.append(try FileStatus(of: path).kind == .folder ? .folder(path) : .file(path)) } catch {
        throw Failure(path.isEmpty ? "a PATH is empty" : "\(path.escaped): \(error)")
      }
    }
  }

  private mutating func resume(on sources: Bytes?) throws(StoreError) {
    let catalog: Catalog = Catalog(folder: UserFolder.data.path)
    guard let run = try catalog.lastRun(on: sources) else {
      throw StoreError("there is no run to resume\(sources == nil ? "" : " on \(title)")")
    }
    let list: StoredList = try catalog.items(ofRun: run.id)
    let ids: [Bytes] = take(list)
    func id(_ item: Item) -> Bytes? {
      list.placeholders > 0
        ? (item < list.placeholders && item >= 0 ? Bytes(String(item + 1)) : nil)
        : ids.indices.contains(item) ? ids[item] : nil
    }
    (key, start, preselected) = (run.sources, id(run.progress.focus), run.progress.selection.compactMap(id))
    title =
      run.sources.isEmpty
      ? "resumed list" : run.sources.split(separator: 0).map { Bytes($0).text }.joined(separator: " ")
    resumedRun = list.folder == Files.workingFolder ? run.id : nil
  }

  private mutating func open(album name: String) throws(StoreError) {
    let list: StoredList = try Catalog(folder: UserFolder.data.path).album(named: name)
    let ids: [Bytes] = take(list)
    title = name
    if list.placeholders > 0 { (preselected, isRestrictedToPreselection) = (ids, true) }
  }

  private mutating func take(_ list: StoredList) -> [Bytes] {
    let batch: PathBatch = list.fromHere
    if list.placeholders > 0 { placeholders = list.placeholders } else { feed.origins = [.stored(batch)] }
    return batch.paths
  }

  private static func readIDs(from path: Bytes, isNULSeparated: Bool) throws(Failure) -> [Bytes] {
    let file: Descriptor
    do { file = try Descriptor(opening: path) } catch { throw Failure("--preselect \(path.escaped): \(error)") }
    defer { file.close() }
    var ids: [Bytes] = []
    if let reason = ItemFeed.readList(from: file, isNULSeparated: isNULSeparated, { ids += $0.paths }) {
      throw Failure("--preselect \(path.escaped): \(reason)")
    }
    return ids
  }
}
