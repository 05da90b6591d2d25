import Geometry
import Pixels

/// kitty graphics inside tmux: pictures appear wherever special characters name them, so tmux can move them as text.
final class KittyPlaceholders: PixelBackEnd {
  private let sprites: SpriteMaker
  private let images: KittyImages<Patch>
  private var wanted: [Patch] = []

  /// The protocol's combining marks: the nth stands for row or column n.
  private static let marks: [UInt64] = [
    0x305...0x305, 0x30D...0x30E, 0x310...0x310, 0x312...0x312, 0x33D...0x33F, 0x346...0x346, 0x34A...0x34C,
    0x350...0x352, 0x357...0x357, 0x35B...0x35B, 0x363...0x36F, 0x483...0x487, 0x592...0x595, 0x597...0x599,
    0x59C...0x5A1, 0x5A8...0x5A9, 0x5AB...0x5AC, 0x5AF...0x5AF, 0x5C4...0x5C4, 0x610...0x617,
  ].flatMap { (range: ClosedRange<UInt64>) in range }

  init(profile: DisplayProfile) {
    sprites = SpriteMaker(density: profile.cell, cell: profile.cellExtent)
    // The number travels as a palette colour, which tmux passes on unchanged.
    images = KittyImages(profile: profile, numbers: 16..<256)
  }

  /// The old picture stays until the new one can take its place.
  var precedesText: Bool { true }

  func claimPictures(from frame: Frame, marking grid: inout CellGrid) -> [Picture] {
    images.beginFrame()
    wanted = []
    let largest = Size(width: Self.marks.count, height: Self.marks.count)
    var still: Frame = frame
    // The cursor does not move on from the last column, so there the marks would join the wrong character.
    still.covers.append(Rect(x: grid.size.width - 1, y: 0, width: 1, height: grid.size.height))
    if frame.isMoving { still.pictures = frame.pictures.compactMap(Self.steppedToRows) }
    var isComplete: Bool = true
    for (rect, patch) in still.patches(using: sprites, largest: largest) {
      guard let number = images.number(for: patch) else {
        isComplete = false
        continue
      }
      wanted.append(patch)
      for y in rect.rows {
        for x in rect.columns where grid[x, y].isClear {
          grid[x, y] = Cell(
            glyph: 0x10EEEE | Self.marks[y - rect.y] << 21 | Self.marks[x - rect.x] << 42,
            foreground: CellReducer.exactIndex | Pixel(number), attributes: [.imageNumber, .pictorial])
        }
      }
    }
    return frame.pictures.filter {
      $0.layer == .panel || !isComplete || (frame.isMoving && Self.steppedToRows($0) == nil)
    }
  }

  func withdrawStale() -> [UInt8] { images.transferred.map(wanted.contains) == false ? images.abandonTransfer() : [] }

  func nextPiece(shown: inout CellGrid) -> [UInt8]? {
    if images.isTransferring { return images.continueTransfer() }
    guard let patch = wanted.first(where: { !images.isUploaded($0) }) else { return nil }
    return images.upload(
      patch.render(with: sprites, over: 0), as: patch, sequel: "a=p,U=1,c=\(patch.size.width),r=\(patch.size.height)")
  }

  func farewell() -> [UInt8] { images.deleteAll() }

  /// A moving picture on whole cells, where its image can be reused. Nil if it would need a new one for each frame.
  private static func steppedToRows(_ picture: Picture) -> Picture? {
    var stepped: Picture = picture
    stepped.box.x = picture.box.x.rounded()
    stepped.box.y = picture.box.y.rounded()
    let rect: Rect = stepped.box.enclosing
    return picture.effect == .identity && picture.clip.intersection(rect) == rect ? stepped : nil
  }
}
