import Checking
import Decoding
import Host
import MarkRules
import Metadata
import Model
import Photos

/// Has the workers make the JPEGs of an export, some way ahead of their being written.
final class Exporter {
  private let operation: FileOperation
  /// The turns of the photos are taken from this, since they are decoded before their turn comes.
  private let table: PhotoTable
  private let workers: WorkerService
  private var waiting: ArraySlice<SourceItem>
  private var underWay: [PhotoID: JobBatch] = [:]

  init(_ items: [SourceItem], for operation: FileOperation, in table: PhotoTable, workers: WorkerService) {
    self.operation = operation
    self.table = table
    self.workers = workers
    waiting = items[...]
  }

  /// Makes room for another in place of an item that will not be asked for.
  func skip(_ photo: PhotoID) { underWay[photo] = nil }

  /// Items must be asked for in their order. The shortfalls say what the JPEG lacks, and why.
  func jpeg(of item: SourceItem, checked: CheckedPhotos, stored: MergedMarks?) throws(TransferError) -> (
    bytes: Bytes, shortfalls: [String]
  ) {
    while underWay.count < 4 * Environment.coreCount || underWay[item.photo] == nil, let next = waiting.popFirst() {
      let turn = table.turn(of: next.photo).known
      let goal = Job.Goal.export(
        side: operation.size ?? FileOperation.sizes.upperBound, quality: operation.quality, turn: turn ?? .upright)
      underWay[next.photo] = workers.run([Job(goal, of: .file(next.files[0].path))], urgency: .ahead)
    }
    let name: String = item.files[0].given.escaped
    let outcome: JobOutcome? = underWay.removeValue(forKey: item.photo)?.next().first?.outcome
    guard case .encoded(let jpeg, let picture, let shortfall) = outcome else {
      throw TransferError("\(name): \(outcome?.failure.reason ?? "it was not decoded")")
    }
    let described = try describing(jpeg, picture, of: item, checked: checked, stored: stored)
    return (described.bytes, (shortfall.map { ["\(name): \($0)"] } ?? []) + described.shortfalls)
  }

  /// Adds the item's date, marks and credits to a JPEG that has no metadata.
  func describing(
    _ jpeg: Bytes, _ embedded: PictureFacts, of item: SourceItem, checked: CheckedPhotos, stored: MergedMarks?
  )
    throws(TransferError) -> (bytes: Bytes, shortfalls: [String])
  {
    let name: String = item.files[0].given.escaped
    let table: PhotoTable = checked.table
    var picture: PictureFacts = embedded
    let marks: TableCell<Marks> = table.marks(of: item.photo).all
    let location: TableCell<FactValue> =
      operation.keepsLocation ? table.cell(.location, of: item.photo) : .known(.absent)
    // A sidecar that cannot be read may hold another date, another turn and any marks.
    guard var known = marks.known, let place = location.known, table.headers[item.photo].known?.sidecarDoubt == nil
    else {
      throw TransferError(
        "\(name): \(table.dateDoubt(of: item.photo) ?? (marks.failure ?? location.failure)?.reason ?? "it was not read")"
      )
    }
    // A RAW's sidecar speaks for its JPEG too, unless that has its own.
    for file in stored?.files.reversed() ?? [] {
      for inspected in file.sidecars {
        if let document = try? XMPDocument(sidecarAt: inspected.sidecar.path) { picture.take(from: document) }
      }
    }
    let doubt: String? = table.dateDoubt(of: item.photo)
    // A panorama has been made of its frames as they are turned.
    if operation.kind == .stitch { known.turn = nil }
    let facts = ExportedFacts(
      taken: doubt == nil ? table.taken(of: item.photo).known.flatMap { $0 } : nil, marks: known,
      location: place.position, picture: picture)
    let shortfalls: [String] = doubt.map { ["\(name): the export has no date, since \($0)"] } ?? []
    do { return (try facts.added(to: jpeg), shortfalls) } catch {
      throw TransferError("\(name): \(error.reason)")
    }
  }
}
