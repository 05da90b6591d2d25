import Model
import Photos

/// Bursts: groups of frames that are close in time and look alike, or that are nearly identical without a camera's times.
package struct Stacks: Sendable {
  /// Each has at least two members, in the given order.
  package private(set) var groups: [[PhotoID]] = []
  /// For each photo, its group or -1.
  private var groupOfPhoto: [Int32] = []
  /// The frames without a camera's times that look alike from afar, and whose pixels have yet to be compared.
  package private(set) var uncompared: [FilePair] = []

  private static let longestPause: Int = 3
  private static let burstDistance: Int = 16
  private static let duplicateDistance: Int = 10
  /// How many earlier frames each one is compared with, which keeps the work linear.
  private static let lookBack: Int = 6
  /// How many earlier frames each one has its pixels compared with.
  private static let mostCompared: Int = 3

  private struct Frame {
    let photo: PhotoID
    let likeness: Likeness
    var seconds: Int = 0
    /// Equal for equal names.
    var camera: Int = 0
  }

  package init() {}

  /// Stacks the photos whose likeness and date, or lack of one, are known. A video or a graphic is never a photo's
  /// spare.
  package init(of table: PhotoTable, shifts: [ClockShift] = []) {
    var clocks = CameraClocks(shifts)
    var dated: [Frame] = []
    var undated: [Frame] = []
    var cameras: [String?: Int] = [:]
    for photo in 0..<table.count {
      guard let likeness = table.likenesses[photo].known, let record = table.headers[photo].known, record.kind.isPhoto
      else { continue }
      // Other dates are a scanner's or an editor's, and say nothing of a burst.
      guard let taken = clocks.time(of: record), taken.isOfShutter, !record.isScreenshotOrScan else {
        undated.append(Frame(photo: photo, likeness: likeness))
        continue
      }
      let name = record[.camera].text
      let camera = cameras[name] ?? cameras.count
      if camera == cameras.count { cameras[name] = camera }
      dated.append(Frame(photo: photo, likeness: likeness, seconds: taken.clock.seconds, camera: camera))
    }
    var sets = DisjointSets(count: table.count)
    Self.forNeighbours(in: dated.sorted { $0.seconds < $1.seconds }) { earlier, later in
      guard later.seconds - earlier.seconds <= Self.longestPause, earlier.camera == later.camera,
        earlier.likeness.distance(to: later.likeness) <= Self.burstDistance
      else { return }
      sets.join(earlier.photo, later.photo)
    }
    // Screenshots and pages of one layout have the same hash, so it only chooses what to compare.
    for (earlier, later) in Self.lookalikes(among: undated) {
      guard let first = table.version(of: earlier), let second = table.version(of: later) else { continue }
      let pair = FilePair(first: first, second: second)
      switch table.isSameFile(earlier, later) ? true : table.comparedFrames[pair.stamps] {
      case true: sets.join(earlier, later)
      case false: break
      case nil: uncompared.append(pair)
      }
    }
    collect(&sets, in: table)
  }

  package func index(of photo: PhotoID) -> Int? {
    photo < groupOfPhoto.count && groupOfPhoto[photo] >= 0 ? Int(groupOfPhoto[photo]) : nil
  }

  package func members(with photo: PhotoID) -> [PhotoID]? { index(of: photo).map { groups[$0] } }

  /// The frame that the user selected, else rated highest, else the sharpest of those measured so far, else the first.
  /// One that is rejected or cut short gives way to any other, and a link to the file itself.
  package static func cover(of members: [PhotoID], in table: PhotoTable, selection: Selection) -> PhotoID? {
    var best: (photo: PhotoID, merit: (Int, Int, Int, Int, Double, Int))?
    for photo in members {
      // While a rating is not known, `is:best` waits and the cover is only what shows meanwhile.
      let rating = table.marks(of: photo).rating.known ?? 0
      let merit = (
        table.isCutShort(photo) ? 0 : 1, min(0, rating), selection.contains(photo) ? 1 : 0, rating,
        table.sharpness(of: photo).known ?? -.infinity,
        table.isLink(photo) ? 0 : 1
      )
      if let best, merit <= best.merit { continue }
      best = (photo, merit)
    }
    return best?.photo
  }

  private static func forNeighbours(in frames: [Frame], _ visit: (Frame, Frame) -> Void) {
    for later in frames.indices {
      for earlier in max(0, later - lookBack)..<later { visit(frames[earlier], frames[later]) }
    }
  }

  /// Pairs each frame with the earlier ones whose hashes are nearest.
  private static func lookalikes(among frames: [Frame]) -> [(earlier: PhotoID, later: PhotoID)] {
    var near: [PhotoID: [PhotoID: Int]] = [:]
    func note(_ one: Frame, _ other: Frame, within limit: Int) {
      let distance: Int = one.likeness.distance(to: other.likeness)
      if distance <= limit { near[max(one.photo, other.photo), default: [:]][min(one.photo, other.photo)] = distance }
    }
    forNeighbours(in: frames) { note($0, $1, within: duplicateDistance) }
    // Duplicates far apart in the list become neighbours when sorted by some rotation of their hash.
    for turn in stride(from: 0, to: 64, by: 8) {
      func key(_ frame: Frame) -> UInt64 { frame.likeness.bits << turn | frame.likeness.bits >> (64 - turn) }
      forNeighbours(in: frames.sorted { key($0) < key($1) }) { note($0, $1, within: duplicateDistance - 4) }
    }
    return near.sorted { $0.key < $1.key }.flatMap { later, distances in
      distances.sorted { ($0.value, $1.key) < ($1.value, $0.key) }.prefix(mostCompared).map { ($0.key, later) }
    }
  }

  /// One file that is reached by two paths is no stack.
  private mutating func collect(_ sets: inout DisjointSets, in table: PhotoTable) {
    let count = table.count
    let roots = (0..<count).map { sets.root(of: $0) }
    var sizes = [Int](repeating: 0, count: count)
    var holdsTwoFiles = [Bool](repeating: false, count: count)
    for (photo, root) in roots.enumerated() {
      sizes[root] += 1
      if photo != root && !holdsTwoFiles[root] { holdsTwoFiles[root] = !table.isSameFile(photo, root) }
    }
    groupOfPhoto = [Int32](repeating: -1, count: count)
    for (photo, root) in roots.enumerated() where holdsTwoFiles[root] {
      if groupOfPhoto[root] < 0 {
        groupOfPhoto[root] = Int32(groups.count)
        groups.append([])
        groups[groups.count - 1].reserveCapacity(sizes[root])
      }
      groupOfPhoto[photo] = groupOfPhoto[root]
      groups[Int(groupOfPhoto[root])].append(photo)
    }
  }
}
