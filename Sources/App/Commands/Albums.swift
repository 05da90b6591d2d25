import Photos
import Tables

func printAlbums(in collection: OpenCollection, _ options: Options) throws(Failure) {
  guard case .albums(let albums) = try collection.ask(.album(.list)), !albums.isEmpty else { throw .nothing(nil) }
  let lines: [String] = albums.map {
    options.printsJSON
      ? JSON.object([("name", .string($0.name)), ("count", .integer($0.count))]).text : Bytes($0.name).escaped
  }
  try emit(lines.map { $0 + (options.printsNUL ? "\0" : "\n") }.joined())
}
