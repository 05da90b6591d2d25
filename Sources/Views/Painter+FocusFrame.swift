import Geometry
import Graphics
import Picker
import Pixels

// The frame that marks the focus. It lies in the gaps between tiles, so nothing shifts.
extension Painter {
  /// In points.
  static let frameWidth: Double = 3
  static let frameGap: Double = 3.5

  /// Real pixels follow a moving tile only in kitty's own placements.
  var framesInPixels: Bool {
    let profile: DisplayProfile = surroundings.profile
    return profile.graphics.drawsPixels
      && (!canvas.frame.isMoving || (profile.graphics == .kitty && !profile.isInsideTmux))
  }

  private var framesInLines: Bool { surroundings.profile.colors == .none || surroundings.profile.graphics == .ascii }

  /// Whether the frame's own cells meet the photo, so that round corners would leave notches between the two.
  var framesInBlocks: Bool { !framesInPixels && !framesInLines && state.corners.shape.base.lineCorners != nil }

  /// A shape so round that it has no corners to frame gets a ring, for which the photo leaves room.
  func boxInsideRing(_ box: Box) -> Box {
    guard state.corners.shape.base.lineCorners == nil, min(box.width / 2, box.height) >= 3 else { return box }
    let cell: Extent = state.display.cell
    let room: Double = 2 * (Self.frameWidth + Self.frameGap)
    return box.resized(to: Extent(width: box.width - room / cell.width, height: box.height - room / cell.height))
  }

  /// Like the border of an instant print, with the caption as its wide edge. Returns the cells for the caption.
  func paintFocusFrame(around box: Box, corners: Corners, isTransformed: Bool = false) -> Rect {
    let rect: Rect = box.rounded
    let row = Rect(x: rect.x, y: rect.maxY, width: rect.width, height: 1)
    canvas.frame.urgentRows += [rect.maxY, rect.y - 1]
    if isTransformed && framesInPixels { return row }
    if corners.shape.base.lineCorners == nil && !framesInLines && !isTransformed {
      paintRing(inside: box, shape: corners.shape)
      return row
    }
    guard framesInPixels else {
      guard framesInLines else { return paintBlocks(around: rect, isRound: corners != .square) }
      paintLines(around: rect)
      return row
    }
    return paintMat(around: box, corners: corners)
  }

  /// For a row that has no caption: an even line with a little air inside it, or in blocks a bar beside it.
  func paintFocusOutline(around box: Box, isTransformed: Bool) {
    let rect: Rect = box.rounded
    canvas.frame.urgentRows += [rect.y, rect.maxY, rect.y - 1]
    guard framesInPixels else {
      let bar = Rect(x: rect.x - 2, y: rect.y, width: 1, height: rect.height)
      return framesInLines ? paintLines(around: rect) : canvas.fill(bar, style: theme.focus)
    }
    if !isTransformed { paintOutline(around: box) }
  }

  /// In many fonts lines and blocks stop short of the cell's top, which would dash the sides. A background never does.
  /// Returns the cells for the caption.
  private func paintBlocks(around rect: Rect, isRound: Bool) -> Rect {
    canvas.fill(
      Rect(x: rect.x - 1, y: rect.y - 1, width: rect.width + 2, height: 1), with: "▄", style: TextStyle(theme.ink))
    for x in [rect.x - 1, rect.maxX] {
      canvas.fill(Rect(x: x, y: rect.y, width: 1, height: rect.height + 1), style: theme.focus)
    }
    let caption = Rect(x: rect.x, y: rect.maxY, width: rect.width, height: 1)
    guard isRound, rect.width >= 12, surroundings.profile.characters == .unicode else { return caption }
    // Small steps read as a curve, where one would be a notch.
    for (step, (above, below)) in zip("▂▃".unicodeScalars, "▂▁".unicodeScalars).enumerated() {
      for x in [rect.x - 1 + step, rect.maxX - step] {
        canvas.fill(Rect(x: x, y: rect.y - 1, width: 1, height: 1), with: above, style: TextStyle(theme.ink))
        canvas.fill(Rect(x: x, y: rect.maxY, width: 1, height: 1), with: below, style: theme.focus)
      }
    }
    return caption.inset(x: 1, y: 0)
  }

  private func paintLines(around rect: Rect) {
    let outer: Rect = rect.inset(x: -1, y: -1)
    let symbols = Array((state.corners == .square ? "┌┐└┘" : "╭╮╰╯").unicodeScalars)
    let style = TextStyle(theme.ink, .bold)
    for (side, x) in [outer.x, rect.maxX].enumerated() {
      canvas.fill(Rect(x: x, y: rect.y, width: 1, height: rect.height), with: "│", style: style)
      canvas.fill(Rect(x: x, y: outer.y, width: 1, height: 1), with: symbols[side], style: style)
      canvas.fill(Rect(x: x, y: rect.maxY, width: 1, height: 1), with: symbols[2 + side], style: style)
    }
    for y in [outer.y, rect.maxY] {
      canvas.fill(Rect(x: rect.x, y: y, width: rect.width, height: 1), with: "─", style: style)
    }
  }

  private func paintRing(inside box: Box, shape: AnyShape) {
    var ring = Picture(derived.bitmap(.plain(0)), in: box, clip: canvas.clip)
    // Cells are too coarse for a gap.
    ring.style.border = Stroke(
      shape: shape, color: theme.ink, width: Self.frameWidth + (framesInPixels ? 0 : Self.frameGap + 1))
    ring.layer = .overlay
    canvas.frame.pictures.append(ring)
  }
}
