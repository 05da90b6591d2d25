import Geometry
import Model
import Photos

/// Gathers the resized and recompressed copies around each picture. Every member has been compared with the one at
/// the centre, so that no chain of near likenesses can lead from one picture to another.
struct SimilarSets {
  /// One picture, in all the files that have its very data.
  private struct Picture {
    let photos: [PhotoID]
    let version: FileVersion
    let size: Size
    let likeness: Likeness
    /// When the photo was taken by the camera's clock, in microseconds.
    let moment: Int?

    /// Editors drop the fraction of a second.
    func mayBeOfSameMoment(as other: Picture) -> Bool {
      guard let moment, let theirs = other.moment else { return true }
      let isWhole: Bool = moment % 1_000_000 == 0 || theirs % 1_000_000 == 0
      return isWhole ? moment / 1_000_000 == theirs / 1_000_000 : moment == theirs
    }

    /// Either way up, and to within a pixel of the smaller.
    func hasSameShape(as other: Picture) -> Bool {
      func shape(_ size: Size) -> Double { Double(max(size.width, size.height)) / Double(min(size.width, size.height)) }
      let side: Int = min(size.width, size.height, other.size.width, other.size.height)
      return abs(shape(size) / shape(other.size) - 1) <= 0.005 + 1 / Double(side)
    }

    /// Later pictures find it by these, and it finds earlier ones by `hashes`.
    var keys: [UInt64] { likeness.bits == likeness.turned.x ? [likeness.bits] : [likeness.bits, likeness.turned.x] }
    var hashes: [UInt64] { keys + (1..<4).map { likeness.turned[$0] }.filter { $0 != likeness.bits } }

    func distance(to earlier: Picture) -> Int {
      hashes.flatMap { hash in earlier.keys.map { (hash ^ $0).nonzeroBitCount } }.min() ?? 64
    }
  }

  /// The likeliest source first.
  private var pictures: [Picture] = []
  /// Sets of exact copies that take no part here.
  private var apart: [[PhotoID]] = []
  private var failures: [PhotoID: String] = [:]

  private static let farthest: Int = 10
  /// These bounds keep the work linear among thousands of look-alikes.
  private static let mostCandidates: Int = 12
  /// More are tried for a picture that matches none of those, if they are larger than it.
  private static let mostSpares: Int = 24
  private static let mostInBucket: Int = 64

  init(of table: PhotoTable, exact: [[PhotoID]]) {
    let known = Set(exact.joined())
    for photos in exact + table.present.filter({ !known.contains($0) }).map({ [$0] }) {
      let likeness: TableCell<Likeness> = table.likenesses[photos[0]]
      if let failure = likeness.failure, failure.kind == .unreadable { failures[photos[0]] = failure.reason }
      // Copies of the same data may differ in their metadata, and the one that has most is the one to go by.
      let photo: PhotoID = photos.first { table.taken(of: $0).known??.isOfShutter == true } ?? photos[0]
      guard let record = table.headers[photo].known, record.kind.isPhoto, !record.holdsMore, record.problem == nil,
        let size = table.size(of: photo).known, let likeness = table.likenesses[photo].known,
        let version = table.version(of: photo)
      else {
        if photos.count > 1 { apart.append(photos) }
        continue
      }
      let moment: Int? = record.taken.flatMap {
        $0.isOfShutter ? $0.clock.seconds * 1_000_000 + Int($0.microseconds) : nil
      }
      pictures.append(Picture(photos: photos, version: version, size: size, likeness: likeness, moment: moment))
    }
    let ranks = pictures.map { (-$0.size.area, $0.moment == nil ? 1 : 0, -$0.version.size, $0.version.stamp) }
    pictures = pictures.indices.sorted { ranks[$0] < ranks[$1] }.map { pictures[$0] }
  }

  /// Returns nil if the search was given up.
  func find(with comparer: any FileComparer) -> (
    sets: [[PhotoID]], qualities: [PhotoID: CopySets.Quality], failures: [PhotoID: String]
  )? {
    var failures: [PhotoID: String] = failures
    var matches: [Int: [(source: Int, distance: Int)]] = [:]
    var asked: Set<SIMD2<Int>> = []
    var (pairs, spares) = candidates()
    while true {
      asked.formUnion(pairs)
      let files: [FilePair] = pairs.map { FilePair(first: pictures[$0.x].version, second: pictures[$0.y].version) }
      guard let answers = comparer.compare(files, by: .looks) else { return nil }
      for (pair, answer) in zip(pairs, answers) {
        if let distance = answer.known, distance <= Resemblance.farthestCopy {
          matches[pair.y, default: []].append((pair.x, distance))
        }
        guard let failure = answer.failure, failure.kind == .unreadable else { continue }
        for photo in pictures[pair.x].photos + pictures[pair.y].photos { failures[photo] = failure.reason }
      }
      let (centres, followers) = gather(matches)
      // A copy of a copy gets its turn against the centre.
      pairs = Array(
        Set(
          matches.flatMap { copy, found in centres[copy] == copy ? found.map { SIMD2(centres[$0.source], copy) } : [] })
      )
      pairs += exchange(&spares, with: []).filter { matches[$0.y] == nil }
      pairs.removeAll(where: asked.contains)
      guard pairs.isEmpty else { continue }
      let sets: [[Int]] = pictures.indices.compactMap { index in
        guard centres[index] == index, followers[index] != nil || pictures[index].photos.count > 1 else { return nil }
        return [index] + (followers[index] ?? [])
      }
      guard let qualities = qualities(in: sets, with: comparer, failures: &failures) else { return nil }
      return (apart + sets.map { $0.flatMap { pictures[$0].photos } }, qualities, failures)
    }
  }

  /// Finds each set's source: every picture in turn is compared with the best so far. The sources are left out.
  private func qualities(in sets: [[Int]], with comparer: any FileComparer, failures: inout [PhotoID: String])
    -> [PhotoID: CopySets.Quality]?
  {
    var found: [PhotoID: CopySets.Quality] = [:]
    var sources: [[Int]] = sets.map { [$0[0]] }
    for round in 1..<(sets.map(\.count).max() ?? 1) {
      let open: [Int] = sets.indices.filter { sets[$0].count > round }
      let pairs = open.map {
        FilePair(first: pictures[sources[$0][0]].version, second: pictures[sets[$0][round]].version)
      }
      guard let answers = comparer.compare(pairs, by: .descent) else { return nil }
      for (set, answer) in zip(open, answers) {
        let challenger: Int = sets[set][round]
        let descent: Descent? = answer.known.flatMap(Descent.init(rawValue:))
        var losers: [Int] = [challenger]
        switch descent {
        case .samePixels: sources[set].append(losers.removeLast())
        case .fromSecond, .probablyFromSecond: losers = exchange(&sources[set], with: [challenger])
        case .fromFirst, .probablyFromFirst: break
        case nil: for photo in pictures[challenger].photos { failures[photo] = answer.failure?.reason }
        }
        for photo in losers.flatMap({ pictures[$0].photos }) {
          found[photo] = descent == .fromFirst || descent == .fromSecond ? .derived : .inDoubt
        }
      }
    }
    return found
  }

  /// Each joins the centre that it is most like.
  private func gather(_ matches: [Int: [(source: Int, distance: Int)]]) -> (centres: [Int], followers: [Int: [Int]]) {
    var centres = Array(pictures.indices)
    var followers: [Int: [Int]] = [:]
    for (copy, found) in matches.sorted(by: { $0.key < $1.key }) {
      let best = found.sorted { ($0.distance, $0.source) < ($1.distance, $1.source) }.first { source, _ in
        centres[source] == source
          && ([source] + (followers[source] ?? [])).allSatisfy { pictures[$0].mayBeOfSameMoment(as: pictures[copy]) }
      }
      guard let source = best?.source else { continue }
      centres[copy] = source
      followers[source, default: []].append(copy)
    }
    return (centres, followers)
  }

  /// Each picture with the earlier ones whose hashes are nearest. Two that differ in at most seven bits differ in at most
  /// one in some quarter, so looking up each quarter and its sixteen neighbours finds them.
  private func candidates() -> (pairs: [SIMD2<Int>], spares: [SIMD2<Int>]) {
    var buckets = [[(hash: UInt64, picture: Int32)]](repeating: [], count: 4 << 16)
    func bucket(_ hash: UInt64, _ quarter: Int) -> Int { quarter << 16 | Int(hash >> (16 * quarter) & 0xFFFF) }
    var lastSeenBy = [Int32](repeating: -1, count: pictures.count)
    var pairs: [SIMD2<Int>] = []
    var spares: [SIMD2<Int>] = []
    for (index, picture) in pictures.enumerated() {
      var near: [(distance: Int, source: Int)] = []
      for hash in picture.hashes {
        for probe in 0..<4 * 17 {
          for entry in buckets[bucket(hash, probe & 3) ^ (1 << (probe >> 2) & 0xFFFF)].suffix(Self.mostInBucket)
          where (entry.hash ^ hash).nonzeroBitCount <= Self.farthest && lastSeenBy[Int(entry.picture)] != index {
            let source = Int(entry.picture)
            lastSeenBy[source] = Int32(index)
            guard pictures[source].mayBeOfSameMoment(as: picture), pictures[source].hasSameShape(as: picture) else {
              continue
            }
            near.append((picture.distance(to: pictures[source]), source))
          }
        }
      }
      near.sort(by: <)
      pairs += near.prefix(Self.mostCandidates).map { SIMD2($0.source, index) }
      spares += near.dropFirst(Self.mostCandidates).filter { pictures[$0.source].size.area > picture.size.area }
        .prefix(Self.mostSpares).map { SIMD2($0.source, index) }
      for hash in picture.keys {
        for quarter in 0..<4 { buckets[bucket(hash, quarter)].append((hash, Int32(index))) }
      }
    }
    return (pairs, spares)
  }
}
