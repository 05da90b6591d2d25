import Geometry
import Pixels

/// kitty graphics: each picture is uploaded once, then moved and cropped to the pixel.
final class KittyPlacements: PixelBackEnd {
  private enum Source: Hashable {
    case sprite(SpriteMaker.Key)
    /// A picture at rest with its effect already applied.
    case patch(Patch)
    /// A small version of another, which the terminal enlarges.
    indirect case quick(Source, Size)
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
    let subject: Int?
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
      guard let full = plan(picture, isMoving: frame.isMoving) else { return true }
      for (source, size, whole) in frame.isDistant ? versions(of: picture, full) : [full] {
        guard let image = images.number(for: source) else { return true }
        for place in whole.intersection(pixels(picture.clip)).subtracting(covers) {
          let scale = Extent(
            width: Double(size.width) / Double(whole.width), height: Double(size.height) / Double(whole.height))
          let crop: Rect = Box(place.offset(x: -whole.x, y: -whole.y)).scaled(by: scale).rounded
          counts[image, default: 0] += 1
          let placement = Placement(
            source: source, place: place, crop: crop, isOverlay: picture.layer == .overlay,
            subject: picture.content.subject)
          if !crop.isEmpty { wanted.append((Slot(image: image, placement: counts[image] ?? 1), placement)) }
        }
      }
      return false
    }
  }

  /// No graphics command can pass an upload, so one that is in the way is given up.
  func withdrawStale() -> [UInt8] {
    let stale: [Slot] = shown.filter { _, old in
      old.subject != nil
        && !wanted.contains {
          $0.placement.subject == old.subject && !$0.placement.place.intersection(old.place).isEmpty
        }
    }.map(\.key)
    let isInTheWay: Bool =
      images.transferred.map { source in !wanted.contains { $0.placement.source == source } } == true
      && (images.transferred.map(upcoming.contains) == false || wanted.contains { shown[$0.slot] != $0.placement })
    guard !stale.isEmpty || isInTheWay else { return [] }
    for slot in stale { shown[slot] = nil }
    return images.abandonTransfer() + stale.flatMap(removal)
  }

  func nextPiece(shown _: inout CellGrid) -> [UInt8]? {
    if images.isTransferring { return images.continueTransfer() }
    let moves: [UInt8] = synchronize()
    guard moves.isEmpty else { return moves }
    let lacking: [Source] = wanted.map(\.placement.source).filter { !images.isUploaded($0) }
    return (lacking.first { if case .quick = $0 { true } else { false } } ?? lacking.first).map(upload)
  }

  func prepareAhead() -> [UInt8]? { upcoming.first { !images.isUploaded($0) }.map(upload) }
  func farewell() -> [UInt8] { images.deleteAll() }

  private func upload(_ source: Source) -> [UInt8] { images.upload(bitmap(of: source), as: source) }

  private func bitmap(of source: Source) -> Bitmap {
    switch source {
    case .sprite(let key): sprites.sprite(for: key)
    case .patch(let patch): patch.render(with: sprites, over: 0)
    case .quick(let full, let size): bitmap(of: full).resized(to: size)
    }
  }

  /// For a long way: a quick version until the full one has come. A large picture that is only an enlargement needs no more.
  private func versions(of picture: Picture, _ full: (source: Source, size: Size, whole: Rect)) -> [(
    Source, Size, Rect
  )] {
    let isShown: Bool = shown.values.contains { old in
      if case .quick = old.source { false } else { old.subject == picture.content.subject && old.place == full.whole }
    }
    guard picture.content.subject != nil, full.size.area > 20_000 else { return [full] }
    let detail: Double = Double(picture.content.bitmap.width) * picture.part.width / Double(full.size.width)
    let isEnlargement: Bool = detail < 0.5 && full.size.area > 300_000
    guard isEnlargement || !(isShown || (images.isUploaded(full.source) && images.transferred != full.source)) else {
      return [full]
    }
    let size: Size = full.size.scaled(by: isEnlargement ? max(0.1, detail) : 0.2)
    let cells: Rect = Box(full.whole).scaled(by: Extent(width: 1 / Double(cell.width), height: 1 / Double(cell.height)))
      .rounded
    return [(.quick(full.source, size), size, pixels(cells))] + (isEnlargement ? [] : [full])
  }

  private func removal(of slot: Slot) -> [UInt8] { images.command("a=d,d=i,i=\(slot.image),p=\(slot.placement)") }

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
    var awaited: [Placement] = []
    let arrived = Set(wanted.map(\.placement.source).filter(images.isUploaded))
    wanted.removeAll { if case .quick(let full, _) = $0.placement.source { arrived.contains(full) } else { false } }
    for (slot, placement) in wanted {
      guard images.isUploaded(placement.source) else {
        awaited.append(placement)
        continue
      }
      if shown[slot] != placement { bytes += place(placement, in: slot) }
      next[slot] = placement
    }
    for (slot, placement) in shown where next[slot] == nil {
      if awaited.contains(where: { $0.place == placement.place && $0.subject == placement.subject }) {
        next[slot] = placement
      } else {
        bytes += removal(of: slot)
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
