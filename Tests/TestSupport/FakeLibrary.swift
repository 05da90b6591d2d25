import App
import Arranging
import Geometry
import Host
import LibraryAPI
import Metadata
import Model
import Photos
import Querying

/// A library that says only what a test has it say, and keeps what it is asked.
package final class FakeLibrary: LibraryConnection {
  package private(set) var calls: [Call] = []
  package var events: [LibraryEvent] = []
  package let descriptor = Descriptor(-1)

  package init() {}

  package var requests: [LibraryRequest] { calls.map(\.request) }

  package func send(_ call: Call) { calls.append(call) }
  package func dequeueEvents() -> [LibraryEvent] { exchange(&events, with: []) }
}

/// Arranges when its result is taken, or not at all while it is paused.
package final class InlineArranger: ArrangementMaker {
  package var isPaused = false
  package private(set) var input: ArrangementInput?
  package let descriptor = Descriptor(-1)
  private var arranger = Arranger()
  private var suggestions: Suggestions?

  package func submit(_ input: ArrangementInput) { self.input = input }

  package func newestArrangement() -> (arrangement: Arrangement, seconds: Double)? {
    guard !isPaused, let input = input.take() else { return nil }
    defer { suggestions = arranger.suggest(input) }
    return (arranger.arrange(input), 0)
  }

  package func newestSuggestions() -> Suggestions? { suggestions.take() }
}

extension PhotoBlock {
  package init(first: PhotoID = 0, _ ids: some Sequence<String>) {
    self.init(first: first)
    for id in ids { Bytes(id).withUnsafeBytes { append(contentsOf: [$0]) } }
  }
}

extension PhotoRow {
  /// A photo whose file, header and marks are known.
  package init(
    _ photo: PhotoID, size: Size = Size(width: 6000, height: 4000), taken: String? = nil, camera: String? = nil,
    sphere: Box? = nil, bytes: Int = 1000, marks: Marks = Marks()
  ) {
    var header = Header(format: .jpeg)
    header.storedSize = size
    header.shotTime = taken.flatMap(Timestamp.init)
    header.camera = camera
    header.sphere = sphere.map(Sphere.init)
    self.init(blank: photo)
    file = .known(
      FileFacts(FileIdentity(inode: photo, born: 0, size: bytes, modified: 0), place: .inFolder(Bytes("/photos"))))
    self.header = .known(FactRecord(header, fingerprint: UInt64(photo + 1), shot: header.shot))
    self.marks = MarksCell(marks)
  }

  /// One that nothing can be known of.
  package init(_ photo: PhotoID, failing kind: ReadFailure.Kind) {
    let failure = ReadFailure(kind, kind == .notAPhoto ? "not a picture" : "permission denied")
    self.init(blank: photo)
    file = .known(
      FileFacts(FileIdentity(inode: photo, born: 0, size: 9_000_000, modified: 0), place: .inFolder(Bytes("/photos"))))
    header = .failed(failure)
    marks = MarksCell(Marks(), rest: .failed(failure))
    likeness = .failed(failure)
    sharpness = .failed(failure)
  }
}

extension PhotoTable {
  /// A complete list, with these rows.
  package init(ids: [String], rows: [PhotoRow]) {
    var collection = PhotoCollection()
    collection.table.append(PhotoBlock(ids))
    collection.table.completeList()
    collection.table.setReader(noFaceModels, for: .faces)
    collection.learn(rows, saveCount: 0)
    self = collection.table
  }

  /// The photos that pass, in order.
  package func answer(_ query: String = "", sort: PhotoColumn? = nil, reversed: Bool = false) throws -> Arrangement {
    var rule = ArrangementRule()
    rule.query = try Query(parsing: query)
    rule.chosenSort = sort
    rule.isReversed = reversed
    var arranger = Arranger()
    return arranger.arrange(ArrangementInput(table: self, rule: rule))
  }
}

/// What the library says of the reader of faces where the user has set up no models.
package let noFaceModels = TableCell<UInt64>.failed(ReadFailure(.noFile, "finding faces needs models"))
