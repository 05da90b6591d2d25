import Arranging
import LibraryAPI
import Model
import Photos

/// What a run has asked the library about places, faces and words.
struct ContentOrders {
  fileprivate var hasAskedForGazetteer: Bool = false
  fileprivate var askedReaders: Set<Content> = []
  /// What the answer waits for, and what the screen shows.
  fileprivate var background: (content: Content, photos: PhotoOrders) = (.faces, PhotoOrders())
  fileprivate var forScreen: (content: Content, photos: PhotoOrders) = (.faces, PhotoOrders())

  /// How many photos the answer still waits for.
  var count: Int { background.photos.count }

  mutating func noteArrival(of found: FoundContents) {
    if found.content == background.content { background.photos.noteArrival(of: found.subject.photo) }
    if found.content == forScreen.content { forScreen.photos.noteArrival(of: found.subject.photo) }
  }
}

extension OpenCollection {
  /// Has the library get ready whatever these need, unless it has been asked before.
  func prepare(_ sources: Sources, and contents: [Content] = []) {
    if sources.contains(.places) && !exchange(&contentOrders.hasAskedForGazetteer, with: true) {
      library.send(.loadGazetteer) { [unowned self] reply in
        if case .gazetteer(let found) = reply { changeTable { $0.setGazetteer(found) } }
      }
    }
    for content in sources.contents + contents where contentOrders.askedReaders.insert(content).inserted {
      library.send(.prepareReader(content)) { [unowned self] reply in
        if case .reader(let stamp) = reply { changeTable { $0.setReader(stamp, for: content) } }
      }
    }
  }

  /// Has the library look into those of these photos that need it, in place of those that it was last told of.
  func order(_ content: Content, of photos: [PhotoID], isForScreen: Bool = false) {
    let slot: WritableKeyPath<ContentOrders, (content: Content, photos: PhotoOrders)> =
      isForScreen ? \.forScreen : \.background
    let lacking: [PhotoID] = photos.filter { table.lacks(content, in: $0) }
    if !lacking.isEmpty && contentOrders[keyPath: slot].content != content {
      contentOrders[keyPath: slot] = (content, PhotoOrders())
    }
    guard let wanted = contentOrders[keyPath: slot].photos.replace(with: lacking) else { return }
    library.send(.findContents(content, wanted, SeenPhotos(wanted, in: table), isForScreen: isForScreen))
  }

  /// Returns once the content is known, or has failed, for each of the photos. It may take hours, so it shows how it goes.
  func find(_ content: Content, of photos: [PhotoID]) throws(Failure) {
    prepare([], and: [content])
    try wait { !table.readers[content].isPending }
    order(content, of: photos)
    let total: Int = contentOrders.count
    var bar = ProgressBar(content.task, on: .standardError)
    defer { bar.erase() }
    try wait {
      bar.count(total - contentOrders.count, of: total)
      bar.draw()
      return contentOrders.count == 0
    }
  }

  /// Returns once the photos' places are known. Their headers must be, and if none has a position nothing is loaded.
  func findPlaces(of photos: [PhotoID]) throws(Failure) {
    guard table.gazetteer.isPending, photos.contains(where: { table.cell(.location, of: $0).known?.isAbsent == false })
    else { return }
    prepare(.places)
    try wait { !table.gazetteer.isPending }
  }
}
