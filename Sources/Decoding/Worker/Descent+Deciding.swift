import Geometry
import Metadata
import Photos
import Pixels

extension Descent {
  /// What the larger picture has beyond an enlargement of the smaller, as a share of that one's finest detail. Below the
  /// first it is an enlargement, and above the last a source. In between, the middle one says which is likelier.
  private static let shares: (enlarged: Float, middle: Float, source: Float) = (0.3, 0.5, 0.75)
  /// In levels of brightness: what saving again at a high quality changes, and what rounding does.
  private static let resavingNoise: Float = 1.5
  private static let roundingNoise: Float = 0.7

  /// Decides for two files that look the same once the second has had this turn.
  init(of one: ComparedSide, and two: ComparedSide, turn: Orientation) throws(ReadFailure) {
    func bulk(_ side: ComparedSide) -> (Int, Int) { (side.header.size?.area ?? 0, side.essentialBytes) }
    self =
      try bulk(one) >= bulk(two)
      ? Self.decide(one, two, turn: turn) : Self.decide(two, one, turn: turn.inverse).reversed
  }

  /// The larger is the source unless something speaks against it. Weak evidence makes neither an extra.
  private static func decide(_ large: ComparedSide, _ small: ComparedSide, turn: Orientation) throws(ReadFailure)
    -> Descent
  {
    guard let size = large.header.size, let smallSize = small.header.size, size.area <= Limits.hugePixels else {
      return large.modified < small.modified ? .fromFirst : .probablyFromFirst
    }
    let isSameSize: Bool = size == turn.turning(smallSize)
    let isOnlyCamerasLarge: Bool = large.header.hasCameraData && !small.header.hasCameraData
    if isOnlyCamerasLarge && !isSameSize { return .fromFirst }
    let pixels: Bitmap = try large.pixels(side: max(size.width, size.height))
    let smallPixels: Bitmap = try small.pixels(side: max(smallSize.width, smallSize.height)).turned(turn)
    if pixels == smallPixels {
      // Lossy compression never gives back the very pixels that it was given.
      return large.header.isLossless == small.header.isLossless
        ? .samePixels : large.header.isLossless ? .fromSecond : .fromFirst
    }
    if isOnlyCamerasLarge { return .fromFirst }
    let surplus: Surplus = pixels.surplus(over: smallPixels)
    let isSmallFromCamera: Bool =
      (small.header.hasCameraData && !large.header.hasCameraData)
      || (small.header.isCamerasHEIF && large.header.format != .heif)
      || (small.header.hasCameraData && small.header.format == .jpeg && large.header.format == .webp
        && !large.header.isLossless)
      || (!isSameSize && large.header.exifSize?.area == smallSize.area && small.header.exifSize?.area == smallSize.area)
    // A lossless turn changes nothing but the rounding, so the older file is likelier to be the source.
    if isSameSize && turn != .upright && surplus.unexplained < roundingNoise && !isSmallFromCamera
      && small.modified > large.modified
    {
      return .probablyFromFirst
    }
    return isSameSize
      ? decide(large, small, atOneSize: surplus.unexplained, isSmallFromCamera: isSmallFromCamera)
      : decide(large, small, resized: surplus, isSmallFromCamera: isSmallFromCamera)
  }

  private static func decide(
    _ large: ComparedSide, _ small: ComparedSide, atOneSize difference: Float, isSmallFromCamera: Bool
  ) -> Descent {
    let isSmallNewer: Bool = small.modified > large.modified
    if isSmallFromCamera { return difference < 2 * resavingNoise || !isSmallNewer ? .fromSecond : .probablyFromSecond }
    if large.header.isLossless { return difference < resavingNoise && !isSmallNewer ? .probablyFromSecond : .fromFirst }
    if isSmallNewer { return difference < roundingNoise ? .probablyFromSecond : .fromFirst }
    let isSmallOlder: Bool = small.modified < large.modified
    if difference < (isSmallOlder ? resavingNoise : roundingNoise) { return .fromSecond }
    // Dates get lost in backups, so age must not outweigh a far better file.
    let isFarBetter: Bool = 2 * large.essentialBytes > 3 * small.essentialBytes
    if isSmallOlder { return isFarBetter ? .probablyFromFirst : .probablyFromSecond }
    return difference < resavingNoise ? .probablyFromFirst : .fromFirst
  }

  private static func decide(
    _ large: ComparedSide, _ small: ComparedSide, resized surplus: Surplus, isSmallFromCamera: Bool
  ) -> Descent {
    let share: Float = surplus.unexplained / max(surplus.detail, 0.01)
    if share >= shares.source && surplus.unexplained > resavingNoise { return .fromFirst }
    if isSmallFromCamera { return .fromSecond }
    let isSmallNewer: Bool = small.modified > large.modified
    if share < shares.enlarged { return isSmallNewer ? .probablyFromSecond : .fromSecond }
    if share < shares.middle { return small.modified < large.modified ? .probablyFromSecond : .probablyFromFirst }
    return isSmallNewer ? .fromFirst : .probablyFromFirst
  }
}
