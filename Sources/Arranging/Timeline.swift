import Geometry
import Model
import Photos

/// Every photo's place in time. One whose zone is on record goes by its instant. One whose zone is not takes that of the
/// photos around it, so that a camera stays beside the phone that was carried with it.
struct Timeline {
  /// A moment by both clocks, in seconds.
  private struct Anchor: Equatable {
    let local: Int
    let instant: Int
  }

  /// Each photo's, by its local time.
  private(set) var days: [CalendarDay] = []
  /// Whether the photos that have been seen were taken in more than one year.
  private(set) var spansYears: Bool = false
  private var someYear: Int?
  private var clocks: CameraClocks
  private var times: [CaptureTime?] = []
  /// The first and the last moment of each stay in a zone. They rise by both clocks, so no camera's photos change order.
  private var anchors: [Anchor] = []
  private var seen: PhotoTable?

  init(shifts: [ClockShift]) { clocks = CameraClocks(shifts) }

  /// Returns the photos that may have moved.
  mutating func update(from table: PhotoTable) -> [Range<PhotoID>] {
    let moved: [Range<PhotoID>] = readTimes(from: table)
    if days.count < table.count { days += repeatElement(.undated, count: table.count - days.count) }
    for photo in moved.joined() {
      let day = CalendarDay(localTime(of: photo))
      days[photo] = day
      guard day != .undated, !spansYears else { continue }
      someYear = someYear ?? day.year
      spansYears = someYear != day.year
    }
    return moved
  }

  private mutating func readTimes(from table: PhotoTable) -> [Range<PhotoID>] {
    let changed = table.photos(changedSince: seen, in: .header)
    seen = table
    times += repeatElement(nil, count: table.count - times.count)
    var hasNewZones = false
    for photo in changed.joined() {
      let time = table.headers[photo].known.flatMap { clocks.time(of: $0) }
      if time != times[photo] && (Self.anchor(time) != nil || Self.anchor(times[photo]) != nil) { hasNewZones = true }
      times[photo] = time
    }
    guard hasNewZones, case let found = findAnchors(), found != anchors else { return changed }
    anchors = found
    return [0..<table.count]
  }

  /// In microseconds, from an arbitrary start.
  func instant(of photo: PhotoID) -> Int? {
    guard let time = times[photo] else { return nil }
    let fraction = Int(time.microseconds)
    if let instant = time.instant { return instant * 1_000_000 + fraction }
    let local = time.clock.seconds * 1_000_000 + fraction
    let next = partitionPoint(below: anchors.count) { anchors[$0].local > time.clock.seconds }
    guard next > 0, next < anchors.count else {
      return local + ((next == 0 ? anchors.first : anchors.last).map { $0.instant - $0.local } ?? 0) * 1_000_000
    }
    // The change of zone is spread over the time between two stays.
    let (before, after) = (anchors[next - 1], anchors[next])
    let share = Double(local - before.local * 1_000_000) / Double(after.local - before.local)
    let change = (after.instant - after.local) - (before.instant - before.local)
    return local + (before.instant - before.local) * 1_000_000 + Int(share * Double(change))
  }

  /// A time in UTC is put in the zone of the nearest photo that has one.
  private func localTime(of photo: PhotoID) -> CaptureTime? {
    guard let time = times[photo], time.zone == .utc else { return times[photo] }
    let instant = time.clock.seconds
    let next = partitionPoint(below: anchors.count) { anchors[$0].instant > instant }
    let nearest = anchors[max(0, next - 1)...].prefix(2).min { abs($0.instant - instant) < abs($1.instant - instant) }
    return time.shifted(by: nearest.map { $0.local - $0.instant } ?? 0)
  }

  private static func anchor(_ time: CaptureTime?) -> Anchor? {
    guard let time, case .offset(let minutes) = time.zone else { return nil }
    let local = time.clock.seconds
    return Anchor(local: local, instant: local - 60 * Int(minutes))
  }

  private func findAnchors() -> [Anchor] {
    let all: [Anchor] = times.compactMap(Self.anchor)
    func offset(_ anchor: Anchor) -> Int { anchor.local - anchor.instant }
    guard let first = all.first else { return [] }
    if all.allSatisfy({ offset($0) == offset(first) }) { return [Anchor(local: 0, instant: -offset(first))] }
    var kept: [Anchor] = []
    for anchor in all.sorted(by: { ($0.instant, $0.local) < ($1.instant, $1.local) }) {
      // After a flight to the west the same local hours come twice, and the first time counts.
      if let last = kept.last, anchor.local <= last.local || anchor.instant == last.instant { continue }
      if kept.count >= 2, kept.suffix(2).allSatisfy({ offset($0) == offset(anchor) }) { kept.removeLast() }
      kept.append(anchor)
    }
    return kept
  }
}
