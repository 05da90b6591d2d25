import Geometry
import Pixels

/// A block of whole cells and the pictures in it, placed from its own corner so that it is equal wherever it lies.
struct Patch: Hashable {
  let size: Size
  let pictures: [Picture]

  init(_ rect: Rect, of pictures: [Picture]) {
    size = rect.size
    self.pictures = pictures.map { picture in
      var moved: Picture = picture
      moved.box.x -= Double(rect.x)
      moved.box.y -= Double(rect.y)
      moved.clip = picture.clip.intersection(rect).offset(x: -rect.x, y: -rect.y)
      return moved
    }
  }

  func render(with sprites: SpriteMaker, over backdrop: Pixel) -> Bitmap {
    var canvas = Bitmap(size: Box(Rect(size)).scaled(by: sprites.density).rounded.size, fill: backdrop)
    for picture in pictures { sprites.draw(picture, on: &canvas) }
    return canvas
  }
}

extension Frame {
  /// The photos cut into patches that do not overlap one another or a sheet, none larger than `largest`.
  func patches(using sprites: SpriteMaker, largest: Size) -> [(rect: Rect, patch: Patch)] {
    let photos: [(picture: Picture, rect: Rect)] = pictures.filter { $0.layer != .panel }.map {
      ($0, sprites.cells(under: $0).intersection(Rect(text.size)))
    }
    var taken: [Rect] = covers
    var patches: [(rect: Rect, patch: Patch)] = []
    for (_, whole) in photos {
      for rect in whole.subtracting(taken).flatMap({ $0.divided(largest: largest) }) {
        patches.append((rect, Patch(rect, of: photos.filter { !$0.rect.intersection(rect).isEmpty }.map(\.picture))))
      }
      taken.append(whole)
    }
    return patches
  }
}

extension Rect {
  /// What is left outside `holes`, as rectangles.
  func subtracting(_ holes: [Rect]) -> [Rect] {
    holes.reduce(isEmpty ? [] : [self]) { pieces, other in
      pieces.flatMap { piece in
        let hole: Rect = piece.intersection(other)
        if hole.isEmpty { return [piece] }
        return [
          Rect(x: piece.x, y: piece.y, width: piece.width, height: hole.y - piece.y),
          Rect(x: piece.x, y: hole.y, width: hole.x - piece.x, height: hole.height),
          Rect(x: hole.maxX, y: hole.y, width: piece.maxX - hole.maxX, height: hole.height),
          Rect(x: piece.x, y: hole.maxY, width: piece.width, height: piece.maxY - hole.maxY),
        ].filter { !$0.isEmpty }
      }
    }
  }

  fileprivate func divided(largest: Size) -> [Rect] {
    stride(from: y, to: maxY, by: largest.height).flatMap { top in
      stride(from: x, to: maxX, by: largest.width).map { intersection(Rect(largest).offset(x: $0, y: top)) }
    }
  }

  /// Puts the cursor in this rectangle's first cell.
  var cursorMove: [UInt8] { Array("\u{1B}[\(y + 1);\(x + 1)H".utf8) }
}
