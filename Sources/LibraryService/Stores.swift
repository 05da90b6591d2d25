import Catalog
import Codecs
import Decoding
import Host
import LibraryAPI
import Meaning
import Model
import Operations
import Photos
import Scanning
import Searching
import Storage

/// The work on picksel's own folders that has nothing to do with any list of photos.
struct Stores {
  let settings: LibrarySettings

  var catalog: Catalog { Catalog(folder: settings.dataFolder, isReadOnly: settings.isReadOnly) }

  /// Without a catalog there is no earlier operation that `--undo` could take for this command.
  func noteIdleCommand() throws(StoreError) {
    let catalog: Catalog = catalog
    guard try catalog.existing() != nil else { return }
    _ = try catalog.write { database throws(StoreError) in
      try database.addUndoEntry(.nothing, target: [], at: Clock.calendarTime)
    }
  }

  /// An empty file beside the catalog records that the hint has been given.
  func claimHint(_ name: String) -> Bool {
    guard let path = settings.dataFolder?.joined(with: Bytes("told-of-" + name.filter(\.isLetter))) else {
      return false
    }
    return (try? Files.create(path, holding: [])) != nil
  }

  func prepareCache() throws(StoreError) -> Bytes {
    guard let folder = UserFolder.cache.path else { throw StoreError("there is no home folder for the cache") }
    do {
      try Folder.create(folder)
      // The standard tag, which has backup programs skip the folder.
      let tag = Bytes("Signature: 8a477f597d28d172789f06886806bc55\n")
      try Files.replace(folder.joined(with: Bytes("CACHEDIR.TAG")), with: tag, isDurable: false)
    } catch {
      throw StoreError("cannot write the cache in \(folder.escaped): \(error)")
    }
    return folder
  }

  /// Returns the bytes freed.
  func clearCache() throws(StoreError) -> Int {
    guard let folder = UserFolder.cache.path else { return 0 }
    do {
      return try ThumbnailCache(folder: folder).clear() + IndexFile(folder: folder).remove()
        + VectorFile.removeAll(in: folder)
    } catch {
      throw StoreError("cannot clear \(folder.escaped): \(error)")
    }
  }

  /// Returns the model's folder.
  func downloadModel(progress: @escaping (Progress) -> Void) throws(StoreError) -> Bytes {
    guard let folder = settings.dataFolder else { throw StoreError("there is no home folder to keep the model in") }
    let model = StoredModel(dataFolder: folder)
    try ModelDownload(model: model) {
      progress($0)
      return true
    }.run()
    return model.folderPath
  }

  /// A label and a value for each line, one after the other.
  var diagnosis: [String] {
    let codecs: [String] = OptionalCodec.allCases.flatMap { codec in
      codec.report.enumerated().flatMap { [$0 == 0 ? codec.rawValue : "", $1] }
    }
    var problem: String = ""
    do { _ = try catalog.albums() } catch { problem = " (\(error.reason))" }
    let faces: [String] = FaceModelFolder(settings).report.enumerated().flatMap { [$0 == 0 ? "faces" : "", $1] }
    return codecs + ["hugin", Hugin.report, "places", InstalledPlaces.report, "text", textDescription] + faces + [
      "catalog", Files.describe(catalog.path) + problem, "cache", Files.describe(UserFolder.cache.path),
    ]
      + ["model", modelDescription]
  }

  private var textDescription: String {
    do throws(CodecError) {
      let languages: String = try TextReader.languages()
      _ = try TextReader(languages: languages)
      return "found (Tesseract, in \(languages))"
    } catch { return error.reason }
  }

  private var modelDescription: String {
    let engine: String = "; it runs on the \(Engine.fastest.name) kernel"
    guard settings.modelFolder == nil, let stored = settings.dataFolder.map(StoredModel.init) else {
      return Files.describe(settings.modelFolder) + engine
    }
    let missing: Int = stored.missingBytes
    return (missing > 0 ? "none: --get-model downloads \(ByteCount.describe(missing))" : stored.folderPath.text)
      + engine
  }
}
