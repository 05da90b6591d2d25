import Host
import LibraryAPI
import Photos

// What the options ask of the library.
extension Options {
  var librarySettings: LibrarySettings {
    var library = LibrarySettings()
    library.modelFolder = modelFolder
    library.faceModelFolder = faceModelFolder
    library.cacheSize = usesCache ? cacheSize : nil
    library.sidecars = sidecars
    library.sidecarNames = sidecarNames
    library.isReadOnly = settings.isReadOnly || (settings.isDryRun && command != .pick)
    library.isInteractive = command == .pick
    return library
  }

  func listOptions(table: TableOrigin?) throws(Failure) -> ListOptions {
    var list = ListOptions()
    list.source = if let table { try source(of: table) } else { try sourceWithoutTable() }
    list.isRecursive = isRecursive
    list.offersSubfolders = command == .pick && !settings.keymap.reloadsAtStart
    list.pairsRaws = settings.pairs != .separate
    list.including = including
    list.isNULSeparated = readsNUL
    // A photo's history outlives it, and a move that is run again names files that have gone where they should.
    list.allowsMissingPaths = command == .history || (command == .list && operation?.kind.removesSources == true)
    if case .placeholders = list.source { list.looksForPhotosHere = placeholders == nil }
    list.namedAlbums = settings.rule.query.albumNames
    list.start = start
    list.preselectionFile = preselect
    if let host, let preselect {
      list.preselection = RemotePath.removing(
        host: host, fromLines: try Self.contents(of: preselect), separator: readsNUL ? 0 : .newline)
    }
    list.storesRun = command == .pick && !settings.isReadOnly
    list.mendsOperations = operation?.isDryRun == false
    return list
  }

  /// It may be a pipe.
  private static func contents(of preselection: Bytes) throws(Failure) -> Bytes {
    do {
      let file = try Descriptor(opening: preselection)
      defer { file.close() }
      var text: Bytes = []
      while case let more = try file.read(upTo: 1 << 20), !more.isEmpty { text += more }
      return text
    } catch { throw Failure("--preselect \(preselection.escaped): \(error)") }
  }

  private var readsKeysFromStdin: Bool { command == .pick && Descriptor.standardInput.isTerminal }

  private func source(of given: TableOrigin) throws(Failure) -> ListOptions.Source {
    var table: TableOrigin = given
    if table.path == nil && readsKeysFromStdin {
      guard settings.keymap.reloadsAtStart else { throw Failure("--table - reads stdin, but stdin is the terminal") }
      table.path = Bytes("/dev/null")
    }
    return .table(table)
  }

  private func sourceWithoutTable() throws(Failure) -> ListOptions.Source {
    if !command.needsPhotos { return .paths([]) }
    if resumes { return .storedRun(paths) }
    if let album { return .album(album) }
    if let placeholders { return .placeholders(placeholders) }
    if paths.contains(Bytes("-")) && readsKeysFromStdin {
      throw Failure("- reads a list from stdin, but stdin is the terminal")
    }
    if !paths.isEmpty { return .paths(paths) }
    if [.file, .stream].contains(try? Descriptor.standardInput.status().kind) { return .paths([Bytes("-")]) }
    guard command == .pick else { throw .nothing("no photos given: name a PATH, or pipe in a list") }
    return settings.keymap.reloadsAtStart ? .paths([]) : .placeholders(20)
  }
}

extension Options.Command {
  /// The others work on the catalog alone.
  var needsPhotos: Bool {
    switch self {
    case .undo, .skipUndo, .albums, .deleteAlbum: false
    default: true
    }
  }
}
