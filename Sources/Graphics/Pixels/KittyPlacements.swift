import Geometry
import Pixels

/// kitty graphics: each picture is uploaded once, then moved and cropped to the pixel.
final class KittyPlacements: PixelBackEnd {
  private enum Source: Hashable {
    case sprite(SpriteMaker.Key)
    /// A picture at rest with its effect already applied.
    case patch(Patch)
  }

  private struct Slot: Hashable {
    let image: Int
    let placement: Int
  }

  private struct Placement: Equatable {
    let source: Source
    /// In the screen's pixels.
    let place: Rect
    /// In the image's pixels.
    let crop: Rect
    let isOverlay: Bool
  }

  private let cell: Size
  private let sprites: SpriteMaker
  private let images: KittyImages<Source>
  private var wanted: [(slot: Slot, placement: Placement)] = []
  private var shown: [Slot: Placement] = [:]
  private var upcoming: [Source] = []

  init(profile: DisplayProfile) {
    cell = profile.cell
    sprites = SpriteMaker(density: profile.cell, cell: profile.cellExtent)
    images = KittyImages(profile: profile, numbers: 1..<1025)
  }

  func claimPictures(from frame: Frame, marking grid: inout CellGrid) -> [Picture] {
    images.beginFrame()
    wanted = []
    upcoming = frame.upcoming.map { .sprite(sprites.key(for: $0)) }.filter { images.number(for: $0) != nil }
    var counts: [Int: Int] = [:]
    let covers: [Rect] = frame.covers.map(pixels)
    return frame.pictures.filter { picture in
      guard let (source, size, whole) = plan(picture, isMoving: frame.isMoving), let image = images.number(for: source)
      else { return true }
      for place in whole.intersection(pixels(picture.clip)).subtracting(covers) {
        let scale = Extent(
          width: Double(size.width) / Double(whole.width), height: Double(size.height) / Double(whole.height))
        let crop: Rect = Box(place.offset(x: -whole.x, y: -whole.y)).scaled(by: scale).rounded
        counts[image, default: 0] += 1
        let placement = Placement(
          source: source, place: place, crop: crop, isOverlay: picture.layer == .overlay)
        if !crop.isEmpty { wanted.append((Slot(image: image, placement: counts[image] ?? 1), placement)) }
      }
      return false
    }
  }

  func nextPiece(shown _: inout CellGrid) -> [UInt8]? {
    if images.isTransferring { return images.continueTransfer() }
    let moves: [UInt8] = synchronize()
    return moves.isEmpty
      ? wanted.first { !images.isUploaded($0.placement.source) }.map { upload($0.placement.source) } : moves
  }

  func prepareAhead() -> [UInt8]? { upcoming.first { !images.isUploaded($0) }.map(upload) }
  func farewell() -> [UInt8] { images.deleteAll() }

  private func upload(_ source: Source) -> [UInt8] {
    switch source {
    case .sprite(let key): images.upload(sprites.sprite(for: key), as: source)
    case .patch(let patch): images.upload(patch.render(with: sprites, over: 0), as: source)
    }
  }

  /// The image to use, its size, and the screen pixels that the whole of it would fill. Nil leaves it to cells.
  private func plan(_ picture: Picture, isMoving: Bool) -> (Source, Size, Rect)? {
    guard picture.layer != .panel else { return nil }
    let effect: VisualEffect = picture.effect
    let unmoved: Box = sprites.place(of: picture)
    if isMoving && effect != VisualEffect(scale: effect.scale, offset: effect.offset) { return nil }
    if effect == .identity || isMoving {
      let moved: Box = effect.moving(unmoved)
      let isNearlyWhole: Bool = unmoved.height - moved.height < Double(cell.height) / 2
      // The terminal scales to whole cells only.
      let cells: Rect = moved.scaled(by: Extent(width: 1 / Double(cell.width), height: 1 / Double(cell.height))).rounded
      let whole: Rect = isNearlyWhole ? moved.resized(to: unmoved.extent).rounded : pixels(cells)
      return (.sprite(sprites.key(for: picture)), unmoved.rounded.size, whole)
    }
    let rect: Rect = sprites.cells(under: picture)
    return (.patch(Patch(rect, of: [picture])), pixels(rect).size, pixels(rect))
  }

  /// Places what has been uploaded, and removes the rest, except what an upload is about to replace in place.
  private func synchronize() -> [UInt8] {
    var bytes: [UInt8] = []
    var next: [Slot: Placement] = [:]
    var awaited: Set<Rect> = []
    for (slot, placement) in wanted {
      guard images.isUploaded(placement.source) else {
        awaited.insert(placement.place)
        continue
      }
      if shown[slot] != placement { bytes += place(placement, in: slot) }
      next[slot] = placement
    }
    for (slot, placement) in shown where next[slot] == nil {
      if awaited.contains(placement.place) {
        next[slot] = placement
      } else {
        bytes += images.command("a=d,d=i,i=\(slot.image),p=\(slot.placement)")
      }
    }
    shown = next
    return bytes
  }

  private func place(_ placement: Placement, in slot: Slot) -> [UInt8] {
    let place: Rect = placement.place
    let crop: Rect = placement.crop
    var keys: String =
      "a=p,i=\(slot.image),p=\(slot.placement),x=\(crop.x),y=\(crop.y),w=\(crop.width),h=\(crop.height)"
    keys +=
      crop.size == place.size
      ? ",X=\(place.x % cell.width),Y=\(place.y % cell.height)"
      : ",c=\(place.width / cell.width),r=\(place.height / cell.height)"
    return Rect(x: place.x / cell.width, y: place.y / cell.height, width: 1, height: 1).cursorMove
      + images.command(keys + (placement.isOverlay ? ",z=1,C=1" : ",C=1"))
  }

  private func pixels(_ cells: Rect) -> Rect { Box(cells).scaled(by: Extent(cell)).rounded }
}
