import Model
import Photos

/// A column that has few values among many photos, as a number for each photo. A test is then made once for each value.
struct Facet {
  struct Value {
    package let cell: TableCell<FactValue>
    /// The value's texts, folded.
    let words: [Bytes]

    init(_ cell: TableCell<FactValue>, gazetteer: Gazetteer? = nil) {
      self.cell = cell
      guard let gazetteer, let place = cell.known?.integer.map(Place.init(number:)) else {
        words = cell.known?.texts?.map { folded($0.utf8) } ?? []
        return
      }
      words = (gazetteer.names(of: place).joined() + [gazetteer.title(of: place)]).map { folded($0.utf8) }
    }

    /// A town's value has all the names of its place for its texts.
    init(_ cell: TableCell<FactValue>, of column: PhotoColumn, in table: PhotoTable) {
      self.init(cell, gazetteer: column == .town ? table.gazetteer.known : nil)
    }
  }

  /// No test tells failures of one kind apart.
  private enum Key: Hashable {
    case pending
    case known(FactValue)
    case failed(ReadFailure.Kind)
  }

  static let columns: [PhotoColumn] = [
    .day, .camera, .lens, .tags, .rating, .label, .className, .kind, .screenshot, .panorama, .lean, .town, .eyes,
  ]

  let column: PhotoColumn
  package private(set) var values: [Value] = [Value(.pending)]
  /// Photos past its end are pending.
  private var numbers: [Int32] = []
  private var numberOfKey: [Key: Int32] = [.pending: 0]
  private var seen: PhotoTable?

  init(_ column: PhotoColumn) { self.column = column }

  package mutating func catchUp(with table: PhotoTable) {
    guard seen?.revision != table.revision else { return }
    var last: (key: Key, number: Int32) = (.pending, 0)
    for photos in table.photos(writtenSince: seen, in: column.sources) {
      numbers += repeatElement(0, count: max(0, photos.upperBound - numbers.count))
      for photo in photos {
        let cell: TableCell<FactValue> = table.cell(column, of: photo)
        let key: Key = cell.known.map(Key.known) ?? cell.failure.map { .failed($0.kind) } ?? .pending
        if key != last.key {
          last = (key, numberOfKey[key] ?? Int32(values.count))
          if last.number == values.count {
            numberOfKey[key] = last.number
            values.append(Value(cell, of: column, in: table))
          }
        }
        numbers[photo] = last.number
      }
    }
    seen = table
  }

  package func verdicts(for photos: Range<PhotoID>, _ judge: (Value) -> Verdict) -> [Verdict] {
    let read: ArraySlice<Int32> = numbers[photos.clamped(to: numbers.indices)]
    var verdicts: [Verdict] =
      read.count < values.count ? read.map { judge(values[Int($0)]) } : read.picking(from: values.map(judge))
    verdicts += repeatElement(.pending, count: photos.count - verdicts.count)
    return verdicts
  }

  /// Gives each of so many photos the number that stands at its value's place.
  func each(of count: Int, picking picks: [Int32]) -> [Int32] {
    (0..<count).map { picks[$0 < numbers.count ? Int(numbers[$0]) : 0] }
  }

  /// For each value, how many of the photos that pass have it.
  package func counts(among verdicts: [Verdict]) -> [Int] { verdicts.passes(by: numbers, below: values.count) }
}
