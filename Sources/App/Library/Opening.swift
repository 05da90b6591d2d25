import Host
import LibraryAPI
import Model
import Photos
import Picker
import Querying

/// Opens the list that the options name.
struct Opening {
  let collection: OpenCollection
  let list: OpenedList
  let title: String
  /// The options' own, unless the run that is resumed needs others.
  let settings: Settings
  let table: TableOrigin?

  init(_ options: Options, in library: LibraryClient) throws(Failure) {
    var settings: Settings = options.settings
    var table: TableOrigin? = options.table
    var run: ResumableRun?
    if options.resumes {
      guard case .run(let found) = try library.ask(.findRun(paths: options.paths, table: table?.path)) else {
        throw .unexpectedReply
      }
      let earlier = try RunOptions(of: found, overriddenBy: options)
      guard options.host == nil || earlier.table == nil else {
        throw Failure("that run was on a table, which cannot be opened through a host")
      }
      table = earlier.table
      settings.classes = earlier.classes
      // What was a spare copy then may be the last one now.
      if let kind = found.extras, options.command == .pick || settings.rule.query.mentions(.selected) {
        settings.resumeAmongExtras(kind)
      }
      settings.isResumed = true
      run = found
    }
    let fields: [String] =
      settings.fieldNames + (options.format?.fieldNames ?? []) + options.tableDetails.fieldTypes.keys.sorted()
      + [options.classField].compactMap { $0 }
    if table == nil, let complaint = Query.complaint(withNoTableFor: fields) { throw Failure(complaint) }
    settings.hasTable = table != nil
    if !settings.classes.isEmpty { settings.keymap.bindClasses() }

    var request: ListOptions = try options.listOptions(table: table)
    request.resumedRun = run?.id
    guard case .opened(let list) = try library.ask(.open(request)) else { throw .unexpectedReply }
    if !list.traits.hasFiles {
      if let kind = options.operation?.kind {
        throw Failure("placeholders have no files to \(kind.rawValue): name a PATH")
      }
      if let search = settings.search, search.text == nil {
        throw Failure("--like and --same-person need photos to search among: name a PATH")
      }
    }
    collection = OpenCollection(list, in: library)
    try collection.sendMarksOfEarlierRuns(isReadOnly: options.librarySettings.isReadOnly)
    let needs: [Sources?] = [
      settings.rule.sources, settings.caption?.sources, options.format?.sources, options.contents,
      options.operation?.layout?.namesPlaces == true ? .places : nil,
    ]
    collection.requiredSources = Sources(needs.compactMap { $0 })
    collection.prepare(collection.requiredSources)
    if table != nil || !fields.isEmpty { collection.tableNeeds = (fields, settings.rule.query) }
    collection.allowsEmptyList =
      options.command == .pick ? settings.keymap.reloadsAtStart : !options.command.needsPhotos
    // It lasts as long as the process, since taking a large one apart would only delay the exit.
    _ = Unmanaged.passRetained(collection)
    let name: String =
      options.album
      ?? (list.traits.hasFiles ? Self.title(of: request.source, list, resuming: run) : "placeholder photos")
    title = Bytes(name).on(options.host).text
    settings.resumedHalves = list.halves
    settings.resumedSpares = list.spareFrames
    settings.resumedRejects = list.rejects
    settings.resumedSeen = list.seen
    self.list = list
    self.settings = settings
    self.table = table
  }

  /// A selection with room at the front for the preselected photos.
  var emptySelection: Selection { Selection(reserving: list.preselected.count) }

  private static func title(of source: ListOptions.Source, _ list: OpenedList, resuming run: ResumableRun?) -> String {
    if let run { return run.sources.map(\.text).joined(separator: " ").nonEmpty ?? "resumed list" }
    switch source {
    case .table(let table): return (list.isOnDisk ? table.path?.text : nil) ?? "table"
    case .paths(let paths) where paths.count > 1: return "\(paths.count) paths"
    case .paths([Bytes("-")]): return "standard input"
    case .paths(let paths): return paths.first?.text ?? "list"
    case .album, .placeholders, .storedRun: return ""
    }
  }
}
