import Geometry
import Metadata
import Photos
import Pixels

extension Descent {
  /// An enlargement differs from ours by less than this share of the finest detail, and a source by more than twice it.
  private static let enlargedShare: Float = 0.3
  /// In levels of brightness: what saving again at a high quality changes, and what rounding does.
  private static let resavingNoise: Float = 1.5
  private static let roundingNoise: Float = 0.6

  /// Decides for two files that look the same once the second has had this turn.
  init(of one: ComparedSide, and two: ComparedSide, turn: Orientation) throws(ReadFailure) {
    func bulk(_ side: ComparedSide) -> (Int, Int) { (side.header.size?.area ?? 0, side.essentialBytes) }
    self =
      try bulk(one) >= bulk(two)
      ? Self.decide(one, two, turn: turn) : Self.decide(two, one, turn: turn.inverse).reversed
  }

  /// The larger is the source unless something speaks against it. Weak evidence never makes it an extra.
  private static func decide(_ large: ComparedSide, _ small: ComparedSide, turn: Orientation) throws(ReadFailure)
    -> Descent
  {
    guard let size = large.header.size, let smallSize = small.header.size, size.area <= Limits.hugePixels else {
      return .fromFirst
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
      || (!isSameSize && large.header.exifSize?.area == smallSize.area && small.header.exifSize?.area == smallSize.area)
    let isSmallOlder: Bool = small.modified < large.modified
    let isSmallNewer: Bool = small.modified > large.modified
    if isSameSize {
      let addsLittle: Bool = surplus.unexplained < resavingNoise
      if isSmallFromCamera {
        return surplus.unexplained < 2 * resavingNoise || !isSmallNewer ? .fromSecond : .probablyFromSecond
      }
      if isSmallOlder && !large.header.isLossless {
        // Dates get lost in backups, so age must not outweigh a far better file.
        let isFarBetter: Bool = 2 * large.essentialBytes > 3 * small.essentialBytes
        return addsLittle ? .fromSecond : isFarBetter ? .probablyFromFirst : .probablyFromSecond
      }
      if isSmallOlder && addsLittle { return .probablyFromSecond }
      return surplus.unexplained < roundingNoise && !isSmallNewer ? .probablyFromSecond : .fromFirst
    }
    let share: Float = surplus.unexplained / max(surplus.detail, 0.01)
    let addsDetail: Bool = share >= 2 * enlargedShare && surplus.unexplained > resavingNoise
    if addsDetail { return .fromFirst }
    if isSmallFromCamera { return .fromSecond }
    if share < enlargedShare { return isSmallNewer ? .probablyFromSecond : .fromSecond }
    return share < 2 * enlargedShare && isSmallOlder ? .probablyFromSecond : .fromFirst
  }
}
