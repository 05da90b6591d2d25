import Geometry
import Graphics
import Photos
import Picker
import Pixels

// The loupe and the comparison, which show photos as the magnifier frames them.
extension Painter {
  /// Beside the map, when there is one.
  var filmstripArea: Rect {
    let strip: Rect = state.scroller.layout.viewport
    return Rect(x: 0, y: strip.y, width: mapArea.map { $0.x - 2 } ?? strip.width, height: strip.height)
  }

  mutating func paintLoupe() {
    guard let item = state.focusedItem else { return }
    paintInspected(item, in: state.stage)
    paintMap(of: item)
    for step in [1, -1, 2] {
      guard let neighbour = state.arrangement.item(at: state.focus + step * state.scroller.direction) else { continue }
      let wants: [PictureRequest] = requests(for: neighbour, in: state.stage)
      ahead += wants.map { (neighbour, $0) }
      if step == 1 && wants.count == 1 { holdReady(neighbour, wants[0]) }
    }
  }

  /// Lists the picture as it will be drawn after a step to it.
  private mutating func holdReady(_ item: Item, _ request: PictureRequest) {
    guard let framing = state.framing(of: item, in: state.stage),
      let (image, part) = surroundings.picture(item, request),
      part == .unit, image.bitmap.width + 4 >= request.outputSize(for: framing.photo).width
    else { return }
    canvas.frame.upcoming.append(Picture(marked(image), in: framing.box(centre: SIMD2(0.5, 0.5)), clip: state.stage))
  }

  mutating func paintComparison() {
    guard let comparison = state.comparison else { return }
    for (index, (item, pane)) in zip(comparison.panes, state.comparisonPanes).enumerated() where !pane.isEmpty {
      let shown: Rect = paintInspected(item, in: pane)
      canvas.clip = state.content
      canvas.hotspots.append((pane, .pane(index)))
      if index == comparison.active { paintFocusFrame(around: shown) }
      let row: Rect = Rect(x: shown.x, y: shown.maxY, width: shown.width, height: 1)
      canvas.place(caption(for: item, isFocused: index == comparison.active, width: row.width), in: row)
      if index == 0, let next = comparison.waiting.first { ahead += requests(for: next, in: pane).map { (next, $0) } }
    }
  }

  /// The whole photo at the pane's size, then the region around the window if that needs more pixels.
  private func requests(for item: Item, in pane: Rect) -> [PictureRequest] {
    let whole: PictureRequest = PictureRequest(box: pixels(for: Box(pane)), fit: .contain)
    guard let framing = state.framing(of: item, in: pane) else { return [whole] }
    if framing.sphere != nil {
      let side: Int = surroundings.profile.graphics.drawsPixels ? 5000 : 2400
      return [whole, PictureRequest(box: Size(width: side, height: side), fit: .contain, region: Self.almostAll)]
    }
    guard min(1, framing.scale) > framing.fitScale * 1.01 else { return [whole] }
    // Regions lie on a lattice half a window apart, so that small moves need no new one.
    func span(_ centre: Double, _ window: Double, _ length: Int) -> (start: Double, length: Double) {
      let step: Double = max(1, (window * Double(length) / 2).rounded(.up))
      let start: Double = ((centre * Double(length) / step).rounded() - 2).clamped(0, .infinity) * step
      return (start / Double(length), max(1, min(4 * step, Double(length) - start)) / Double(length))
    }
    let aim: SIMD2<Double> = framing.confined(state.magnifier.aim)
    let across: (start: Double, length: Double) = span(aim.x, framing.window.width, framing.photo.width)
    let down: (start: Double, length: Double) = span(aim.y, framing.window.height, framing.photo.height)
    let region: Box = Box(x: across.start, y: down.start, width: across.length, height: down.length)
    let size: Size = region.scaled(by: Extent(framing.photo)).rounded.size.scaled(by: min(1, framing.scale))
    return [whole, PictureRequest(box: size, fit: .contain, region: region == .unit ? Self.almostAll : region)]
  }

  /// The whole photo, asked for as a region so that it is never mistaken for a thumbnail.
  private static let almostAll: Box = Box(x: 0, y: 0, width: 1, height: 1 - 1e-9)

  /// Returns the cells that the photo fills.
  @discardableResult
  private mutating func paintInspected(_ item: Item, in pane: Rect) -> Rect {
    let requests: [PictureRequest] = requests(for: item, in: pane)
    let layers: [(image: Image, part: Box)] = requests.compactMap { surroundings.picture(item, $0) }
    let style: PictureStyle = style(of: item, shape: AnyShape(RoundedRectangle.square), masks: false)
    visible += requests.map { (item, $0) }
    canvas.clip = pane
    if state.magnifier.isMoving(at: now) { keepMoving() }
    guard let framing = state.framing(of: item, in: pane), let sharpest = layers.last else {
      paintAbsence(of: item, in: Box(pane), effect: .identity, style: style)
      return pane
    }
    let whole: Box = framing.sphere == nil ? framing.box(centre: state.magnifier.centre(at: now)) : Box(pane)
    let shown: Rect = whole.rounded.intersection(pane)
    if let sphere = framing.sphere {
      paintLookAround(sharpest.image, coverage: sphere, framing: framing)
    } else {
      let boxes: [Box] = layers.map { $0.part.scaled(by: whole.extent).offset(x: whole.x, y: whole.y) }
      let isCovered: Bool = boxes.last?.rounded.intersection(shown) == shown
      for (index, (layer, box)) in zip(layers, boxes).enumerated() where !isCovered || index == layers.count - 1 {
        paintLayer(marked(layer.image), in: box, clip: shown, isOverlay: index > 0 && !isCovered)
      }
    }
    guard style.checkmark != nil else { return shown }
    var overlay: Picture = Picture(derived.image(.plain(0)), in: Box(shown), clip: pane)
    (overlay.style, overlay.layer) = (style, .overlay)
    canvas.frame.pictures.append(overlay)
    return shown
  }

  /// An image not much larger than the pane is placed whole, so that panning only moves it.
  private mutating func paintLayer(_ image: Image, in box: Box, clip: Rect, isOverlay: Bool) {
    var picture: Picture = Picture(image, in: box, clip: clip)
    let seen: Box = box.intersection(Box(clip))
    guard seen.width > 0.1, seen.height > 0.1 else { return }
    if box.width * box.height > 5 * Double(clip.size.area) {
      picture.box = seen
      picture.part = seen.offset(x: -box.x, y: -box.y).scaled(by: Extent(width: 1 / box.width, height: 1 / box.height))
      // Each frame would be a new image, so it waits in cells for the rest.
      if canvas.frame.isMoving || state.pointer.drag?.hasMoved == true { picture.layer = .panel }
    }
    if isOverlay && picture.layer == .photo { picture.layer = .overlay }
    canvas.frame.pictures.append(picture)
  }

  private mutating func paintLookAround(_ image: Image, coverage: Box, framing: Framing) {
    let isMoving: Bool = canvas.frame.isMoving || state.pointer.drag?.hasMoved == true
    let coarse: Size = Box(framing.pane).scaled(by: Extent(width: 2, height: 2 / state.display.cell.aspect)).rounded
      .size
    let view: Image = derived.image(
      .lookAround(
        marked(image), coverage: coverage, aim: framing.confined(state.magnifier.centre(at: now)),
        fieldOfView: state.magnifier.fieldOfView, size: isMoving ? coarse : pixels(for: Box(framing.pane))))
    var picture: Picture = Picture(view, in: Box(framing.pane), clip: framing.pane)
    picture.layer = isMoving ? .panel : .photo
    canvas.frame.pictures.append(picture)
  }

  private func marked(_ image: Image) -> Image {
    let (peaking, clipping): (Bool, Bool) = (state.magnifier.showsPeaking, state.magnifier.showsClipping)
    return peaking || clipping ? derived.image(.marked(image, peaking: peaking, clipping: clipping)) : image
  }

  /// In the filmstrip's corner, while the pane shows only part of the photo.
  private var mapArea: Rect? {
    guard state.filmstripHeight > 0, let framing = state.focusedFraming,
      min(framing.window.width, framing.window.height) < 0.99
    else { return nil }
    let strip: Rect = state.scroller.layout.viewport
    let room: Box = Box(x: 0, y: 0, width: Double(strip.width / 4), height: Double(strip.height - 1))
    let size: Size = fitted(room, aspect: Extent(framing.photo).aspect).rounded.size
    return Rect(size).offset(x: strip.maxX - size.width - 1, y: strip.y + 1)
  }

  private mutating func paintMap(of item: Item) {
    guard let area = mapArea, let framing = state.focusedFraming,
      let image = surroundings.picture(item, requests(for: item, in: state.stage)[0])?.image
    else { return }
    let size: Size = pixels(for: Box(area))
    let aim: SIMD2<Double> = framing.confined(state.magnifier.aim)
    let window: Box = Box(x: aim.x - aim.x.rounded(.down), y: aim.y, width: 0, height: 0).resized(to: framing.window)
    let seen: Rect = window.intersection(.unit).scaled(by: Extent(size)).enclosing
    canvas.frame.pictures.append(
      Picture(derived.image(.map(image, size: size, window: seen)), in: Box(area), clip: area))
    canvas.hotspots.append((area, .inert))
  }
}
