import Geometry
import Model
import Photos

/// Decides which frames belong together, and why. It notes each comparison of pixels that it still lacks.
struct FrameLinker {
  struct Frame {
    let photo: PhotoID
    let likeness: Likeness
    let record: FactRecord
    /// Nil without a camera's time.
    let seconds: Int?
  }

  private(set) var sets: DisjointSets
  private(set) var uncompared: [FrameQuestion] = []

  private let table: PhotoTable
  /// The kinds other than a burst that each frame has been found to be part of.
  private var claims: [PhotoID: Set<SeriesKind>] = [:]
  /// For a frame that could not be aligned with the one before and was exposed otherwise, that one.
  private var exposedUnlike: [PhotoID: PhotoID] = [:]
  /// How each frame differs from the one before it, if the two are linked.
  private var steps: [PhotoID: FrameRelation] = [:]

  /// The frames that followed the one before as quickly as a burst's do, and that the camera has not declared a series.
  private var prompt: Set<PhotoID> = []

  private static let mostFramesOfAMiss: Int = 5
  private static let longestBurstPause: Int = 3
  /// A tripod's head or a focusing rail takes time to move.
  private static let longestSeriesPause: Int = 12
  private static let burstDistance: Int = 16
  private static let duplicateDistance: Int = 10
  /// How many earlier frames each one's hash is compared with, which keeps the work linear.
  private static let lookBack: Int = 6
  /// With how many earlier frames one that has no time is compared for being nearly identical.
  private static let mostCompared: Int = 3
  /// A picture with fewer pixels has too few corners to be aligned.
  private static let fewestPixels: Int = 40_000

  init(of table: PhotoTable) {
    self.table = table
    sets = DisjointSets(count: table.count)
  }

  /// Links one camera's frames, which are in the order of their times.
  mutating func link(dated frames: [Frame]) {
    let relations: [FrameRelation] = frames.indices.map { index in
      guard index > 0, Self.pause(frames[index - 1], frames[index]) <= Self.longestSeriesPause else {
        return FrameRelation(.apart)
      }
      return relation(frames[index - 1].photo, frames[index].photo)
    }
    var firstInReach: Int = 0
    for (index, frame) in frames.enumerated() {
      if index > 0, let isNext = Self.isNextByTags(frames[index - 1], frame, relations[index]),
        relations[index].view != .shifted
      {
        if isNext {
          join(frames[index - 1], frame, as: frame.record.declaredSeries, relations[index])
        } else {
          firstInReach = index
        }
        continue
      }
      guard relations[index].view != .apart, !Self.isSwing(at: index, among: relations) else {
        firstInReach = index
        continue
      }
      link(frames[index - 1], frame, relations[index])
      // The hash links frames that are too blurred or too plain to be aligned.
      for earlier in frames[max(firstInReach, index - Self.lookBack)..<index]
      where Self.pause(earlier, frame) <= Self.longestBurstPause
        && earlier.likeness.distance(to: frame.likeness) <= Self.burstDistance
      {
        sets.join(earlier.photo, frame.photo)
      }
    }
  }

  /// Links frames that have no camera's time, which are in the order of the list.
  mutating func link(undated frames: [Frame]) {
    for (earlier, later) in zip(frames, frames.dropFirst())
    where !earlier.record.isScreenshotOrScan && !later.record.isScreenshotOrScan
      && table.size(of: earlier.photo) == table.size(of: later.photo)
      && table.mayBeSavedTogether(earlier.photo, later.photo)
    {
      link(earlier, later, relation(earlier.photo, later.photo))
    }
    // Screenshots and pages of one layout have the same hash, so it only chooses what to compare.
    for (earlier, later) in Self.lookalikes(among: frames) where table.mayBeSavedTogether(earlier, later) {
      let resemblance: Int? = table.isSameFile(earlier, later) ? 0 : answer(.frames, earlier, later)
      if resemblance ?? Resemblance.unrelated <= Resemblance.farthestCopy { sets.join(earlier, later) }
    }
  }

  /// Returns the kind of a whole stack, whose frames are in the order in which they were linked.
  mutating func kind(of frames: [PhotoID], comparesEnds: Bool) -> SeriesKind {
    var kinds = Set(frames.flatMap { claims[$0] ?? [] })
    if frames.contains(where: { exposedUnlike[$0].map(frames.contains) == true }) { kinds.insert(.bracket) }
    let relations: [FrameRelation] = frames.compactMap { steps[$0] }
    let levels: [Double] = levels(of: frames)
    if (levels.max() ?? 0) - (levels.min() ?? 0) >= FrameRelation.leastBracketStep { kinds.insert(.bracket) }
    // Small steps of the focus or of the view show only over the whole series.
    if kinds.isEmpty, comparesEnds, relations.count >= 2, !relations.contains(where: { $0.view == .followed }) {
      let ends: FrameRelation = relation(frames[0], frames[frames.count - 1])
      let travel: Double = relations.reduce(0) { $0 + $1.shift }
      // If each frame fits the next and yet the ends do not fit, the kind is uncertain, and all frames are kept.
      let isUncertain: Bool = ends.view == .unknown && relations.count == frames.count - 1
      if ends.view == .refocused || isUncertain { kinds.insert(.focus) }
      if ends.view == .shifted || (ends.view == .unknown && travel >= 0.5) { kinds.insert(.sweep) }
    }
    return [.sweep, .bracket, .focus].first(where: kinds.contains) ?? .burst
  }

  /// Whether frames that seem to be a focus stack could as well be a burst in which the focus has missed. A real stack is
  /// taken slowly, or is declared by the camera, or has many frames and ends with its focus elsewhere than it began.
  mutating func mayHaveMissedFocus(_ frames: [PhotoID]) -> Bool {
    guard frames.dropFirst().allSatisfy(prompt.contains) else { return false }
    return frames.count <= Self.mostFramesOfAMiss || relation(frames[0], frames[frames.count - 1]).view == .same
  }

  func middleExposure(of frames: [PhotoID]) -> PhotoID {
    zip(levels(of: frames), frames).sorted { $0.0 < $1.0 }[frames.count / 2].1
  }

  /// By how many stops each frame is brighter than the first.
  private func levels(of frames: [PhotoID]) -> [Double] {
    frames.dropFirst().reduce(into: [0]) { $0.append($0[$0.count - 1] + (steps[$1]?.stops ?? 0)) }
  }

  /// A camera that swings back for the next rider ends the burst, and makes no sweep. If the riders look alike, only
  /// the size of the move tells.
  private static func isSwing(at index: Int, among relations: [FrameRelation]) -> Bool {
    let pans: [Double] = [index - 1, index + 1].filter {
      relations.indices.contains($0) && relations[$0].view == .followed
    }
    .map { relations[$0].shift }
    guard let widest = pans.max() else { return false }
    return [.shifted, .unknown].contains(relations[index].view) || relations[index].shift > max(0.5, 2.5 * widest)
  }

  /// Whether the later frame goes on with a series that the camera says it was shooting. Nil if the tags do not tell.
  private static func isNextByTags(_ earlier: Frame, _ later: Frame, _ relation: FrameRelation) -> Bool? {
    guard let kind = later.record.declaredSeries, kind == earlier.record.declaredSeries,
      pause(earlier, later) <= longestSeriesPause
    else { return nil }
    if let before = earlier.record[.sequenceNumber].integer, let after = later.record[.sequenceNumber].integer {
      return after > before
    }
    return relation.view == .unknown ? pause(earlier, later) <= longestBurstPause : relation.view != .apart
  }

  private mutating func link(_ earlier: Frame, _ later: Frame, _ relation: FrameRelation) {
    let isPrompt: Bool = Self.pause(earlier, later) <= Self.longestBurstPause
    if isPrompt && later.record.declaredSeries == nil { prompt.insert(later.photo) }
    let isTagged: Bool = Set([earlier, later].compactMap { $0.record[.exposureBias].number }).count == 2
    // Too dark or too bright a frame cannot be aligned, but its exposure says why.
    let settings: [Double] = [earlier, later].compactMap(\.record.light)
    let isOtherLight: Bool = settings.count == 2 && max(settings[0], settings[1]) >= 1.9 * min(settings[0], settings[1])
    let kind: SeriesKind? =
      switch relation.view {
      case .apart, .unknown: nil
      case .shifted: .sweep
      case .refocused: isTagged ? .bracket : .focus
      case .same where isTagged || abs(relation.stops) >= FrameRelation.leastBracketStep: .bracket
      case .same, .followed: isPrompt ? .burst : nil
      }
    // Their hashes may yet link them.
    if relation.view == .unknown && isPrompt
      && (isTagged || isOtherLight || abs(relation.stops) >= 2 * FrameRelation.leastBracketStep)
    {
      exposedUnlike[later.photo] = earlier.photo
    }
    join(earlier, later, as: kind, relation)
  }

  private mutating func join(_ earlier: Frame, _ later: Frame, as kind: SeriesKind?, _ relation: FrameRelation) {
    guard let kind else { return }
    sets.join(earlier.photo, later.photo)
    steps[later.photo] = relation
    if kind != .burst { claims[later.photo, default: []].insert(kind) }
  }

  /// The seconds from the end of one exposure to the start of the next.
  private static func pause(_ earlier: Frame, _ later: Frame) -> Int {
    guard let start = earlier.seconds, let end = later.seconds else { return .max }
    return end - start - Int(max(0, min(60, earlier.record[.shutter].number ?? 0)))
  }

  private mutating func relation(_ earlier: PhotoID, _ later: PhotoID) -> FrameRelation {
    let canAlign: Bool = [earlier, later].allSatisfy { table.size(of: $0).known?.area ?? 0 >= Self.fewestPixels }
    guard canAlign, !table.isSameFile(earlier, later), let packed = answer(.series, earlier, later) else {
      return FrameRelation(.unknown)
    }
    return FrameRelation(packed: packed)
  }

  private mutating func answer(_ kind: FileComparison, _ earlier: PhotoID, _ later: PhotoID) -> Int? {
    guard let first = table.version(of: earlier), let second = table.version(of: later) else { return nil }
    let question = FrameQuestion(files: FilePair(first: first, second: second), kind: kind)
    let known: Int? = table.comparedFrames[question.key]
    if known == nil { uncompared.append(question) }
    return known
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
}

extension FactRecord {
  fileprivate var declaredSeries: SeriesKind? { self[.declaredSeries].text.flatMap(SeriesKind.init(rawValue:)) }

  /// How much light the camera's settings let count, in no particular unit.
  fileprivate var light: Double? {
    guard let time = self[.shutter].number, let aperture = self[.aperture].number, let speed = self[.iso].number else {
      return nil
    }
    return aperture > 0 && time > 0 ? time * speed / (aperture * aperture) : nil
  }
}
