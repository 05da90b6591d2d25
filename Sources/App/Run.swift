import Host
import LibraryAPI
import Photos
import Remote

/// Runs the program, and returns its exit status. `connect` starts this machine's library.
package func runPicksel(_ arguments: [Bytes], connect: @escaping Switchboard.ConnectHere) -> Int32 {
  var client: LibraryClient?
  var settings = LibrarySettings()
  var status: Int32 = 0
  do {
    let options: Options = try Options.load(arguments: arguments)
    settings = options.librarySettings
    try run(options) { () throws(Failure) in
      let connected = try LibraryClient(for: options, connect: connect)
      client = connected
      return connected
    }
  } catch {
    error.message.map(report)
    status = error.status
  }
  client?.switchboard?.hangUp()
  // Otherwise an `--undo` that is meant for this command would reverse an earlier one.
  if asksForChange(arguments, matchedNothing: status == 1), client?.hasUndoEntry != true, !settings.isReadOnly {
    _ = try? LibraryClient(connect(settings)).ask(.noteIdleCommand)
  }
  return status
}

/// Runs the far end of a link, and returns its exit status. The models and the cache's size are this machine's own.
package func serveLink(connect: Switchboard.ConnectHere) -> Int32 {
  do {
    let own: LibrarySettings = try Options.load(arguments: []).librarySettings
    let wasSound: Bool = try FarEnd.serve(version: Options.version) { asked in
      var settings: LibrarySettings = own
      settings.sidecars = asked.sidecars
      settings.sidecarNames = asked.sidecarNames
      settings.isReadOnly = asked.isReadOnly || own.isReadOnly
      settings.isInteractive = asked.isInteractive
      if asked.cacheSize == nil { settings.cacheSize = nil }
      return try connect(settings)
    }
    if wasSound { return 0 }
  } catch let failure as Failure {
    failure.message.map(report)
    return failure.status
  } catch {}
  report("the other machine has sent something that makes no sense")
  return 2
}

/// It goes by the words alone, since a command that is refused for a mistake counts too.
private func asksForChange(_ arguments: [Bytes], matchedNothing: Bool) -> Bool {
  let names = Set(arguments.prefix { $0 != Bytes("--") }.map { Bytes($0.prefix { $0 != UInt8(ascii: "=") }).text })
  return !names.isDisjoint(
    with: ["--trash", "--copy-to", "--move-to", "--export", "--save-album", "--delete-album"]
      + (matchedNothing ? ["--mark"] : []))
    && names.isDisjoint(with: ["--dry-run", "--read-only", "--help", "-h", "--undo", "--skip-undo"])
}

private func run(_ options: Options, library: () throws(Failure) -> LibraryClient) throws(Failure) {
  func opening() throws(Failure) -> Opening { try Opening(options, in: library()) }
  func answer() throws(Failure) -> ListAnswer { try ListAnswer(opening(), options) }
  switch options.command {
  case .pick:
    Heap.separateThreads()
    try pick(from: opening(), options)
  case .list: try list(answer(), options)
  case .index: try index(options, in: library())
  case .writeSidecars: try writeSidecars(of: answer())
  case .history: try printHistory(of: answer(), options, restoringTo: nil)
  case .restore(let time): try printHistory(of: answer(), options, restoringTo: time)
  case .undo, .skipUndo: try undoOperation(in: opening().collection, options)
  case .albums: try printAlbums(in: opening().collection, options)
  case .deleteAlbum(let name): try opening().collection.ask(.album(.delete(name: name)))
  case .clearCache: try clearCache(options, in: library())
  case .getModel: try getModel(in: library())
  case .doctor: try doctor(options, in: library())
  case .help: try emit(Help.text)
  case .briefHelp: try emit(Help.brief)
  case .version: try emit("picksel \(Options.version)\n")
  case .manual: try emit(ManualPage.text)
  case .completions(let shell): try emit(Completions.script(for: shell))
  case .widget(let shell): try emit(Widget.script(for: shell))
  }
}
