import Model
import Photos

/// Bursts: groups of frames that are close in time and look alike, or near-duplicates without dates.
package struct Stacks: Sendable {
  /// Each has at least two members, in the given order.
  package private(set) var groups: [[PhotoID]] = []
  /// For each photo, its group or -1.
  private var groupOfPhoto: [Int32] = []

  private static let longestPause: Int = 3
  private static let burstDistance: Int = 16
  private static let duplicateDistance: Int = 10
  /// How many earlier frames each one is compared with, which keeps the work linear.
  private static let lookBack: Int = 6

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
      guard let taken = clocks.time(of: record), taken.isOfShutter else {
        undated.append(Frame(photo: photo, likeness: likeness))
        continue
      }
      let name = record[.camera].text
      let camera = cameras[name] ?? cameras.count
      if camera == cameras.count { cameras[name] = camera }
      dated.append(Frame(photo: photo, likeness: likeness, seconds: taken.clock.seconds, camera: camera))
    }
    var sets = DisjointSets(count: table.count)
    Self.link(dated.sorted { $0.seconds < $1.seconds }, in: &sets) { earlier, later in
      later.seconds - earlier.seconds <= Self.longestPause && earlier.camera == later.camera
        && earlier.likeness.distance(to: later.likeness) <= Self.burstDistance
    }
    Self.link(undated, in: &sets) { $0.likeness.distance(to: $1.likeness) <= Self.duplicateDistance }
    // Duplicates far apart in the list become neighbours when sorted by some rotation of their hash.
    for turn in stride(from: 0, to: 64, by: 8) {
      func key(_ frame: Frame) -> UInt64 { frame.likeness.bits << turn | frame.likeness.bits >> (64 - turn) }
      Self.link(undated.sorted { key($0) < key($1) }, in: &sets) {
        $0.likeness.distance(to: $1.likeness) <= Self.duplicateDistance - 4
      }
    }
    collect(&sets, in: table)
  }

  package func index(of photo: PhotoID) -> Int? {
    photo < groupOfPhoto.count && groupOfPhoto[photo] >= 0 ? Int(groupOfPhoto[photo]) : nil
  }

  package func members(with photo: PhotoID) -> [PhotoID]? { index(of: photo).map { groups[$0] } }

  /// The frame that the user selected, else rated highest, else the sharpest of those measured so far, else the first.
  /// One known to be rejected gives way to any other, and a link to the file itself.
  package static func cover(of members: [PhotoID], in table: PhotoTable, selection: Selection) -> PhotoID? {
    var best: (photo: PhotoID, merit: (Int, Int, Int, Double, Int))?
    for photo in members {
      // While a rating is not known, `is:best` waits and the cover is only what shows meanwhile.
      let rating = table.marks(of: photo).rating.known ?? 0
      let merit = (
        min(0, rating), selection.contains(photo) ? 1 : 0, rating, table.sharpness(of: photo).known ?? -.infinity,
        table.isLink(photo) ? 0 : 1
      )
      if let best, merit <= best.merit { continue }
      best = (photo, merit)
    }
    return best?.photo
  }

  private static func link(_ frames: [Frame], in sets: inout DisjointSets, where belongTogether: (Frame, Frame) -> Bool)
  {
    for later in frames.indices {
      for earlier in max(0, later - lookBack)..<later where belongTogether(frames[earlier], frames[later]) {
        sets.join(frames[earlier].photo, frames[later].photo)
      }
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
