import Geometry
import Photos

// Reading one photo's facts.
extension PhotoTable {
  private static let unreadHeader: ReadFailure = ReadFailure(.damaged, "its header is damaged")

  package func cell(_ column: PhotoColumn, of photo: PhotoID) -> TableCell<FactValue> {
    switch column.origin {
    case .position: .known(.integer(photo))
    case .fileName: .known(.text(list.id(of: photo).fileName.text))
    case .path: .known(.text(list.id(of: photo).text))
    case .derived(_, let read): read(self, photo)
    case .file(let read): files[photo].map(read)
    case .header(let fact): headers[photo].flatMap { Self.cell(fact, in: $0) }
    case .part(let whole, let read): cell(whole, of: photo).map(read)
    case .marks(let read): read(marks(of: photo))
    case .sharpness: sharpnesses[photo].map(FactValue.real)
    case .field(let name): cell(ofField: name, of: photo)
    }
  }

  package func sharpness(of photo: PhotoID) -> TableCell<Double> { sharpnesses[photo] }
  package func searchFailure(of photo: PhotoID) -> ReadFailure? { score(of: photo, for: searchTarget).failure }
  package func members(ofAlbum name: String) -> TableCell<AlbumMembers> { albums[name] ?? .pending }
  package func taken(of photo: PhotoID) -> TableCell<CaptureTime?> { cell(.taken, of: photo).map(\.time) }
  package func kind(of photo: PhotoID) -> TableCell<ItemKind> { headers[photo].map(\.kind) }
  package func count(_ kind: ItemKind, among photos: [PhotoID]) -> Int {
    // In order, the headers come from memory several times as fast.
    let found = Set((0..<count).filter { headers[$0].known?.kind == kind })
    return found.isEmpty ? 0 : photos.count(where: found.contains)
  }

  package func turn(of photo: PhotoID) -> TableCell<Orientation> { headers[photo].map(\.turn) }
  /// Why its date may be wrong, or is not known.
  package func dateDoubt(of photo: PhotoID) -> String? { headers[photo].known?.dateDoubt }
  /// Returns the date as a filter may rely on it.
  package func trustedDate(of photo: PhotoID) -> TableCell<FactValue> {
    dateDoubt(of: photo).map { .failed(ReadFailure(.unreadable, $0)) } ?? cell(.taken, of: photo)
  }
  package func isPanorama(_ photo: PhotoID) -> TableCell<Bool> { cell(.panorama, of: photo).map { $0.integer == 1 } }
  package func sphere(of photo: PhotoID) -> TableCell<Sphere?> { cell(.sphere, of: photo).map(\.sphere) }

  /// Upright, in pixels.
  package func size(of photo: PhotoID) -> TableCell<Size> {
    headers[photo].flatMap { record in
      guard let width = record[.width].integer, let height = record[.height].integer,
        min(width, height) > 0, max(width, height) <= 1 << 30
      else { return .failed(Self.cell(.width, in: record).failure ?? Self.unreadHeader) }
      return .known(Size(width: width, height: height))
    }
  }

  /// The path of a Live Photo's video, spelled as the photo's is.
  package func liveVideo(of photo: PhotoID) -> TableCell<Bytes?> {
    headers[photo].map { $0.liveVideo.map { list.id(of: photo).folderPrefix + $0 } }
  }

  /// A header that did not even give a size was not read to its end, so what it lacks is not known to be absent.
  private static func cell(_ fact: HeaderFact, in record: FactRecord) -> TableCell<FactValue> {
    if fact == .location, let doubt = record[field: .sidecarDoubt].text {
      return .failed(ReadFailure(.unreadable, doubt))
    }
    let value = record[fact]
    guard value.isAbsent else { return .known(value) }
    if fact == .taken, let doubt = record.dateDoubt { return .failed(ReadFailure(.unreadable, doubt)) }
    // A clip has a length, even if that could not be read.
    let isUnread = record[.width].isAbsent || (fact == .duration && record.kind == .video)
    return isUnread
      ? .failed(record.lacksLibrary ? ReadFailure(.unreadable, record.problem ?? "") : unreadHeader) : .known(value)
  }
}
