import Geometry
import Host
import LibraryAPI
import Meaning
import Model
import Photos
import Scanning
import Storage

/// The library's part in searches by meaning. It does nothing until it is asked.
package final class Searcher: Sendable {
  private struct State {
    var opened: (model: OpenModel, indexer: PictureIndexer)?
    var latestSearch: Search?
    /// Counts the times that a download was begun or stopped.
    var downloadNumber: Int = 0
  }

  private let source: any PhotoSource
  private let options: LibrarySettings
  private let contents: ContentReader
  private let post: @Sendable (SearchNews) -> Void
  private let state: Guarded<State> = Guarded(State())
  private let thread: ThreadPool = ThreadPool(limit: 1)

  package init(source: any PhotoSource, contents: ContentReader, options: LibrarySettings, post: @escaping PostEvent) {
    self.source = source
    self.contents = contents
    self.options = options
    self.post = { post(.search($0)) }
  }

  /// `emptyTable` is the list, with nothing read.
  package func handle(_ request: SearchRequest, emptyTable: @autoclosure () -> PhotoTable) {
    switch request {
    case .prepare: thread.run { _ = self.open() }
    case .interpret(let search):
      state.withLock { $0.latestSearch = search }
      if let search { thread.run { self.interpret(search) } }
    case .findVectors(let photos, let seen):
      state.withLock { $0.opened?.indexer }?.find(photos, in: seen.table(over: emptyTable()))
    case .download:
      let number: Int = nextDownloadNumber()
      thread.run { self.download(number) }
    case .stopDownloading: _ = nextDownloadNumber()
    }
  }

  /// The reason why there is nowhere to keep a model.
  private static let homeless: String = "there is no home folder to keep the model in; name a folder with --model DIR"

  private func open() -> OpenModel? {
    if let model = state.withLock({ $0.opened?.model }) {
      post(.modelReady)
      return model
    }
    let stored: StoredModel? = options.modelFolder == nil ? options.dataFolder.map(StoredModel.init) : nil
    if let missing = stored?.missingBytes, missing > 0 {
      post(.modelMissing(bytes: missing))
      return nil
    }
    do throws(StoreError) {
      guard let folder = stored?.folder ?? options.modelFolder.map(ModelFolder.init) else {
        throw StoreError(Self.homeless)
      }
      let model = try OpenModel(folder, pins: stored?.files ?? [], source: source, options: options)
      state.withLock { $0.opened = (model, PictureIndexer(model: model, post: post)) }
      post(.modelReady)
      return model
    } catch {
      post(.modelFailed(error.reason))
      return nil
    }
  }

  private func interpret(_ search: Search) {
    if case .person(let id, let face, let turn) = search {
      return interpret(search, asFace: face, in: subject(withID: id, turn: turn.map(Orientation.init(exif:))))
    }
    guard isWanted(search), let model = open() else { return }
    do throws(StoreError) {
      switch search {
      case .text(let text):
        let answer = try model.interpret(text)
        guard !answer.isBlank else { throw StoreError("a search needs some words, and punctuation does not count") }
        let remark: String? = answer.isCut ? "the search is long, and only its first 50 words or so count" : nil
        post(.understood(SearchTarget(search, vector: answer.vector), remark: remark))
      case .person: break
      case .like(let ids):
        var sum: [Float] = []
        for id in ids where isWanted(search) {
          let cell: TableCell<PictureVector> = try model.vector(of: subject(withID: id)) { post(.notKept(reason: $0)) }
          guard let numbers = cell.known?.numbers else { throw StoreError("\(id.text): \(cell.failure?.reason ?? "")") }
          sum = sum.isEmpty ? numbers : zip(sum, numbers).map(+)
        }
        if isWanted(search) { post(.understood(SearchTarget(search, vector: sum), remark: nil)) }
      }
    } catch {
      post(.refused(search, reason: error.reason))
    }
  }

  private func interpret(_ search: Search, asFace index: Int, in subject: SearchSubject) {
    let id: Bytes = subject.id
    if let failure = contents.prepare(.people).failure { return post(.refused(search, reason: failure.reason)) }
    let isCutShort: Bool = subject.header.known?.isCutShort == true
    let faces: TableCell<[Face]> =
      isCutShort ? .failed(ReadFailure(.damaged, "the file is cut short")) : contents.people(in: subject)
    guard let face = faces.known?.dropFirst(max(0, index)).first else {
      return post(.refused(search, reason: "\(id.text): \(faces.failure?.reason ?? "no face was found in it")"))
    }
    guard !face.signature.isEmpty else {
      return post(.refused(search, reason: "\(id.text): the face is turned too far aside to be known again"))
    }
    post(.understood(SearchTarget(search, face: face), remark: nil))
  }

  private func isWanted(_ search: Search) -> Bool { state.withLock { $0.latestSearch == search } }

  /// Returns the file as the table would have it, were it among the photos.
  private func subject(withID id: Bytes, turn: Orientation? = nil) -> SearchSubject {
    let request = PhotoRequest(photo: 0, id: id, sources: [.file, .header], wantsNeighbours: true)
    let found: [Inspection] = source.inspectAll([request], urgency: .caption)
    let header: TableCell<FactRecord> = source.amendedHeaders(of: found, urgency: .caption).first ?? .pending
    return SearchSubject(
      0, id: id, file: found.first?.file.facts.known,
      header: turn.map { turn in header.map { $0.turned(by: turn) } } ?? header)
  }

  private func nextDownloadNumber() -> Int {
    state.withLock { state in
      state.downloadNumber += 1
      return state.downloadNumber
    }
  }

  private func download(_ number: Int) {
    guard let folder = options.dataFolder else { return post(.downloaded(failure: Self.homeless)) }
    func isWanted() -> Bool { state.withLock { $0.downloadNumber == number } }
    var lastPosted: Double = 0
    let download = ModelDownload(model: StoredModel(dataFolder: folder)) { [post] progress in
      if Clock.now > lastPosted + 0.1 || progress.done == progress.total {
        lastPosted = Clock.now
        post(.downloading(progress))
      }
      return isWanted()
    }
    var failure: String?
    do { try download.run() } catch { failure = error.reason }
    if isWanted() { post(.downloaded(failure: failure)) }
  }
}
