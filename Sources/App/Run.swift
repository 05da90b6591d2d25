import Decoding
import Host
import Library
import PhotoCollection
import Photos
import Tables

/// Runs the program, and returns its exit status.
package func runPicksel() -> Int32 {
  let arguments: [Bytes] = Environment.arguments
  Environment.reserveStandardStreams()
  Environment.forgetScreenSize()
  Signals.ignoreFailedWrites()
  if arguments.first == Bytes(Worker.flag) {
    Worker.serve(cacheLimit: arguments.dropFirst().first.flatMap { Int($0.text) })
    return 0
  }
  do {
    try run(Options.load(arguments: arguments))
    return 0
  } catch {
    error.message.map(report)
    return error.status
  }
}

private func run(_ options: Options) throws(Failure) {
  switch options.command {
  case .pick: try pick(options)
  case .list: try list(options)
  case .index: try index(options)
  case .writeSidecars: try writeSidecars(options)
  case .history: try printHistory(options, restoringTo: nil)
  case .restore(let time): try printHistory(options, restoringTo: time)
  case .undo, .skipUndo: try undoOperation(options)
  case .albums: try printAlbums(options)
  case .deleteAlbum(let name):
    do { try Catalog(for: options).deleteAlbum(name) } catch { throw Failure(error.reason) }
  case .clearCache: try clearCache()
  case .getModel: try getModel()
  case .doctor: try doctor(options)
  case .help: try emit(Help.text)
  case .version: try emit("picksel \(Options.version)\n")
  case .manual: try emit(ManualPage.text)
  case .completions(let shell): try emit(Completions.script(for: shell))
  case .widget(let shell): try emit(Widget.script(for: shell))
  }
}

private func printAlbums(_ options: Options) throws(Failure) {
  let albums: [AlbumSummary]
  do { albums = try Catalog(for: options).albums() } catch { throw Failure(error.reason) }
  guard !albums.isEmpty else { throw .nothing(nil) }
  let lines: [String] = albums.map {
    options.printsJSON
      ? JSON.object([("name", .string($0.name)), ("count", .integer($0.count))]).text : Bytes($0.name).escaped
  }
  try emit(lines.map { $0 + (options.printsNUL ? "\0" : "\n") }.joined())
}
