import Codecs
import Geometry
import Host
import Metadata
import Photos
import Pixels

/// Compares two files, by their bytes or by their looks.
final class Comparing {
  /// Decoded pictures by their stamps. A picture is often compared with several in a row.
  private var recent: [UInt64: Bitmap] = [:]

  private static let blockLength: Int = 256 << 10
  /// The longer side at which two of one size are looked at closely.
  private static let fineSide: Int = 3072
  /// The longest side at which two pictures of different sizes are compared, unless the smaller has less.
  private static let detailSide: Int = 2048

  func compare(_ first: Bytes, _ second: Bytes, by kind: CopyKind, send: (Reply) -> Void) throws(ReadFailure)
    -> JobOutcome
  {
    let timer = StorageTimer()
    let (one, two) = (try Side(first), try Side(second))
    send(.answered(delay: timer.delay))
    let answer: Int = kind == .exact ? try Self.firstDifference(one, two, send: send) : try resemblance(one, two)
    return .compared(answer, first: try one.stampIfUnchanged(), second: try two.stampIfUnchanged())
  }

  /// 0 if there is none.
  private static func firstDifference(_ one: Side, _ two: Side, send: (Reply) -> Void) throws(ReadFailure) -> Int {
    var (first, second) = (one.essentialData, two.essentialData)
    var count: UInt64 = 0
    while true {
      let (left, right) = (try one.read(blockLength, from: &first), try two.read(blockLength, from: &second))
      guard left.count == right.count, Memory.areEqual(left, right, count: left.count) else {
        return Int(truncatingIfNeeded: right.stableHash(seed: count) | 1)
      }
      guard left.count == blockLength else { return 0 }
      count += 1
      if count % 64 == 0 { send(.advanced) }
    }
  }

  private func resemblance(_ one: Side, _ two: Side) throws(ReadFailure) -> Int {
    let (first, second) = (try rough(one), try rough(two))
    // A copy that has lost its orientation lies as the original is stored.
    let asStored: Orientation = two.header.orientation.inverse.followed(by: one.header.orientation)
    for turn in asStored == .upright ? [.upright] : [Orientation.upright, asStored] {
      let turned: Bitmap = second.turned(turn)
      guard abs(Extent(first.size).aspect / Extent(turned.size).aspect - 1) < 0.05,
        var difference = first.difference(from: turned), difference <= 1
      else { continue }
      _ = JPEG.hasMetDamage()
      if one.header.size == two.header.size.map(turn.turning) {
        let sizes: [Int] = [one, two].map { $0.essentialData.reduce(0) { $0 + $1.count } }.sorted()
        let sharesGrain: Bool = one.header.format == two.header.format && 100 * sizes[0] > 85 * sizes[1]
        let fine: Double = try one.pixels(side: Self.fineSide).fineDifference(
          from: two.pixels(side: Self.fineSide).turned(turn), sharesGrain: sharesGrain)
        difference = max(difference, min(fine, 10))
      } else if let side = [one, two].compactMap({ $0.header.size.map { max($0.width, $0.height) } }).min() {
        let box: Int = min(side, Self.detailSide)
        let detail: Double = try one.pixels(side: box).detailDifference(from: two.pixels(side: box).turned(turn))
        if detail > 1 { return Resemblance.unrelated }
      }
      guard !JPEG.hasMetDamage(), one.isWhole, two.isWhole else { break }
      return Int(difference * Double(Resemblance.farthestCopy))
    }
    return Resemblance.unrelated
  }

  private func rough(_ side: Side) throws(ReadFailure) -> Bitmap {
    let key: UInt64 = side.path.stableHash(seed: side.stamp)
    if let known = recent[key] { return known }
    if recent.count >= 24 { recent = [:] }
    let bitmap: Bitmap = try side.pixels(side: 2 * Bitmap.comparedSide - 32)
    recent[key] = bitmap
    return bitmap
  }
}

/// One of the two files. Its failures name it, since the job is the other's too.
private struct Side {
  let path: Bytes
  let header: Header
  private let photo: WorkerPhoto
  private let file: PhotoFile

  init(_ path: Bytes) throws(ReadFailure) {
    self.path = path
    do { photo = try WorkerPhoto(path: path, opensFirst: true) } catch { throw Self.failure(of: path, error.reason) }
    do { (file, header) = try photo.open() } catch { throw Self.failure(of: path, photo.failure(for: error).reason) }
  }

  var stamp: UInt64 { photo.status.version(at: []).stamp }
  var isWhole: Bool {
    guard header.format == .jpeg else { return true }
    guard let layout = JPEGLayout(ByteView(file)), layout.isWhole else { return false }
    return !layout.isProgressive || JPEG.hasAllScans(ByteView(file).view(0, Limits.jpegBytes).all)
  }

  var essentialData: ArraySlice<Range<Int>> { header.essentialData(in: ByteView(file))[...] }

  func stampIfUnchanged() throws(ReadFailure) -> UInt64 {
    if let failure = file.failure { throw Self.failure(of: path, failure.description) }
    guard (try? file.descriptor.status().stamp) == photo.status.stamp else {
      throw Self.failure(of: path, "it changed while it was read")
    }
    return stamp
  }

  /// The next so many bytes of these parts, or fewer at their end.
  func read(_ length: Int, from parts: inout ArraySlice<Range<Int>>) throws(ReadFailure) -> Bytes {
    var block: Bytes = []
    while block.count < length, let part = parts.popFirst() {
      let taken: Range<Int> = part.prefix(length - block.count)
      let bytes: Bytes = file.bytes(in: taken)
      guard bytes.count == taken.count else {
        throw Self.failure(of: path, file.failure?.description ?? "it cannot be read to its end")
      }
      if block.isEmpty { block = bytes } else { block += bytes }
      if taken != part { parts.insert(taken.upperBound..<part.upperBound, at: parts.startIndex) }
    }
    return block
  }

  /// Returns the photo's own pixels, and never a preview's.
  func pixels(side: Int) throws(ReadFailure) -> Bitmap {
    var request = BitmapRequest(box: Size(width: side, height: side), fit: .contain)
    request.skipsPreviews = true
    var last: Bitmap?
    do {
      _ = try BitmapFinder(photo: photo, request: request, mayWorkHard: true, keepsThumbnail: false) { bitmap, _ in
        last = bitmap
      }.run()
    } catch {
      let failure: ReadFailure = photo.failure(for: error)
      throw ReadFailure(failure.kind, "\(path.escaped): \(failure.reason)")
    }
    guard let last else { throw ReadFailure(.damaged, "\(path.escaped) gave no picture") }
    return last
  }

  private static func failure(of path: Bytes, _ reason: String) -> ReadFailure {
    ReadFailure(.unreadable, "\(path.escaped) could not be compared: \(reason)")
  }
}

extension FileStatus {
  package func version(at path: Bytes) -> FileVersion {
    FileVersion(
      path: path, inode: Int(truncatingIfNeeded: stamp.inode), size: size, modified: stamp.modified,
      changed: stamp.changed)
  }
}
