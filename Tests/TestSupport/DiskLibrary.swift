import App
import Host
import LibraryAPI
import LibraryService
import Model
import Photos
import Storage

/// The real library on some files, as a new instance of the program would have it. Its catalog lies in HOME itself.
package final class DiskLibrary {
  package let collection: OpenCollection
  private var lastChange = 0
  /// The photo of each name.
  private var photos: [PhotoID] = []

  /// `raw` pairs the first name with a RAW.
  package init(_ names: [String], raw: String? = nil, in sandbox: Sandbox, sidecars: SidecarMode = .existing) throws {
    var settings = LibrarySettings()
    settings.ownDataFolder = Bytes(sandbox.home)
    settings.sidecars = sidecars
    settings.workerProgram = Sandbox.binary
    var options = ListOptions()
    let paths = names.map { Bytes(sandbox.path($0)) }
    // Only a scan makes pairs.
    options.source = .paths(raw == nil ? paths : [paths[0].folderPrefix])
    options.allowsMissingPaths = true
    let library = LibraryClient(try LibraryService(settings))
    guard case .opened(let list) = try library.ask(.open(options)) else { throw TestFailure("the list did not open") }
    collection = OpenCollection(list, in: library)
    try wait { if case .listEnded = $0 { () } else { nil } }
    photos = paths.compactMap(collection.table.list.photo(withID:))
    guard photos.count == names.count,
      collection.table.list.partner(of: photos[0]) == raw.map({ Bytes(sandbox.path($0)) })
    else {
      throw TestFailure("the photos were not listed as the test expects")
    }
  }

  package func marks(of photo: PhotoID = 0) throws -> MarksCell {
    collection.library.send(.fetch(.description, [photos[photo]], .immediate))
    return try wait { if case .rows(let rows, _) = $0 { rows[0].marks } else { nil } }
  }

  /// Returns the change's ID and why it is not in a sidecar, or throws why it is not in the catalog.
  @discardableResult
  package func save(_ edit: MarksChange.Edit, of photo: PhotoID = 0) throws -> (id: ChangeID, problem: String?) {
    lastChange += 1
    collection.change([MarksChange(id: lastChange, photo: photos[photo], edit: edit)])
    return try wait { event in
      if case .trouble(let reason?) = event { throw StoreError(reason) }
      guard case .saved(let saved, let problem) = event else { return nil }
      return (saved.change.id, problem)
    }
  }

  /// It waits, as the program does, so that nothing writes to the catalog afterwards.
  deinit {
    var isDone = false
    collection.library.send(.finish) { _ in isDone = true }
    try? wait { _ in isDone ? () : nil }
  }

  private func wait<Value>(for find: (LibraryEvent) throws -> Value?) throws -> Value {
    let deadline = Clock.now + 60
    while Clock.now < deadline {
      collection.library.waitForEvents(timeout: 1)
      if let value = try collection.collect().compactMap(find).first { return value }
    }
    throw TestFailure("the library did not answer")
  }
}
