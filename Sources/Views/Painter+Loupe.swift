import Geometry
import Graphics
import Photos
import Picker
import Pixels

// The loupe and the comparison, which show photos as the magnifier frames them.
extension Painter {
  /// Beside the map, when there is one.
  var filmstripArea: Rect {
    let strip: Rect = state.viewport.scroller.layout.viewport
    return Rect(x: 0, y: strip.y, width: mapArea.map { $0.x - 2 } ?? strip.width, height: strip.height)
  }

  func paintLoupe() {
    guard let photo = state.focusedPhoto else { return }
    if !paintSeriesPreview(of: photo) {
      paintInspected(photo, in: state.stage)
      paintMap(of: photo)
    }
    let band = Rect(x: state.stage.x, y: state.stage.maxY, width: state.stage.width, height: state.closeUpRows)
    paintCloseUps(of: photo, among: state.arrangement.stack(with: photo) ?? [], in: band)
    if let due = state.inspector.nextSlide { redraw(at: due) }
    for step in [1, -1, 2] {
      guard let neighbour = state.arrangement.photo(at: state.focus + step * state.viewport.scroller.direction) else {
        continue
      }
      let wants: [BitmapRequest] = requests(for: neighbour, in: state.stage)
      ahead += wants.prefix(sparesPixels ? 1 : 2).map { WantedBitmap(neighbour, $0) }
      if step == 1 && wants.count == 1 { holdReady(neighbour, wants[0]) }
    }
    wantStrip(of: photo, in: state.stage)
  }

  /// Lists the picture as it will be drawn after a step to it.
  func holdReady(_ photo: PhotoID, _ request: BitmapRequest) {
    guard let framing = state.framing(of: photo, in: state.stage),
      let (content, part) = surroundings.bitmap(photo, request),
      part == .unit, content.bitmap.width + 4 >= request.outputSize(for: framing.size).width
    else { return }
    canvas.frame.upcoming.append(Picture(marked(content), in: framing.box(centre: SIMD2(0.5, 0.5)), clip: state.stage))
  }

  func paintComparison() {
    guard let comparison = state.comparison else { return }
    // With the path under it, a caption needs only the name.
    if state.comparedFactRows < 2 { namesakes = Namesakes(comparison.panes, in: state.photos.list) }
    for (index, (photo, pane)) in zip(comparison.panes, state.comparisonPanes).enumerated() where !pane.isEmpty {
      let box: Box = paintInspected(photo, in: pane)
      let shown: Rect = box.rounded
      canvas.clip = state.content
      canvas.hotspots.append((pane, .pane(index)))
      let isActive: Bool = index == comparison.active
      var row = Rect(x: shown.x, y: shown.maxY, width: shown.width, height: 1)
      if isActive { row = paintFocusFrame(around: box, corners: .square) }
      let others: [PhotoID] = comparison.panes.filter { $0 != photo }
      canvas.place(caption(for: photo, among: others, isFocused: isActive, width: row.width), in: row)
      // A narrow photo leaves the width of its pane for them.
      let left: Int = max(
        pane.x, min(shown.x, pane.maxX - state.photos.list.id(of: photo).text.columns, pane.maxX - 24))
      let facts = Rect(x: left, y: row.maxY, width: pane.maxX - left, height: state.comparedFactRows)
      canvas.place(comparedFacts(of: photo, beside: others, width: facts.width), in: facts)
      let band = Rect(x: pane.x, y: facts.maxY, width: pane.width, height: state.closeUpRows)
      paintCloseUps(of: photo, among: comparison.panes + comparison.waiting.prefix(20), in: band)
      if index == 0, let next = comparison.waiting.first {
        ahead += requests(for: next, in: pane).map { WantedBitmap(next, $0) }
      }
    }
  }

  /// Whether pixels cross a link, on their way from the photos or to the terminal.
  private var sparesPixels: Bool {
    state.photos.list.traits.host != nil || (state.display.isDistant && state.display.drawsPixels)
  }

  /// The whole photo at the pane's size, then the region around the window if that needs more pixels.
  private func requests(for photo: PhotoID, in pane: Rect) -> [BitmapRequest] {
    let frame: Int? = state.shownFrame(of: photo)
    let whole =
      frame.map { request(forFrame: $0, in: pane) } ?? BitmapRequest(box: pixels(for: Box(pane)), fit: .contain)
    guard let framing = state.framing(of: photo, in: pane) else { return [whole] }
    // A Live Photo's frames have fewer pixels than it has, and may have another shape.
    if frame != nil && state.photos.kind(of: photo).known != .video { return [whole] }
    if framing.sphere != nil {
      let side: Int = surroundings.profile.graphics.drawsPixels ? 5000 : 2400
      return [whole, BitmapRequest(box: Size(width: side, height: side), fit: .contain, region: Self.almostAll)]
    }
    let detail: Double = min(1, framing.scale * oversampling)
    guard detail > framing.fitScale * oversampling * 1.01 else { return [whole] }
    // Regions lie on a lattice half a window apart, so that small moves need no new one. Over a link they are hardly
    // larger than the window.
    func span(_ centre: Double, _ window: Double, _ length: Int) -> (start: Double, length: Double) {
      let (parts, reach): (Double, Double) = sparesPixels ? (16, 9) : (2, 2)
      let step: Double = max(1, (window * Double(length) / parts).rounded(.up))
      let start: Double = ((centre * Double(length) / step).rounded() - reach).clamped(0, .infinity) * step
      return (start / Double(length), max(1, min(2 * reach * step, Double(length) - start)) / Double(length))
    }
    let aim: SIMD2<Double> = framing.confined(state.inspector.magnifier.aim + framing.faceShift)
    let across: (start: Double, length: Double) = span(aim.x, framing.window.width, framing.size.width)
    let down: (start: Double, length: Double) = span(aim.y, framing.window.height, framing.size.height)
    let region = Box(x: across.start, y: down.start, width: across.length, height: down.length)
    let size: Size = region.scaled(by: Extent(framing.size)).rounded.size.scaled(by: detail)
    return [
      whole, BitmapRequest(box: size, fit: .contain, region: region == .unit ? Self.almostAll : region, frame: frame),
    ]
  }

  /// The whole photo, asked for as a region so that it is never mistaken for a thumbnail.
  private static let almostAll: Box = Box(x: 0, y: 0, width: 1, height: 1 - 1e-9)

  /// A photo with room around it ends on a row of cells, where its caption begins. In block characters all its edges do.
  private func aligned(_ box: Box, in pane: Rect) -> Box {
    var aligned: Box = box
    if box.height < Double(pane.height) { aligned.y = box.maxY.rounded() - box.height }
    let fits: Bool = box.width <= Double(pane.width) + 0.01 && box.height <= Double(pane.height) + 0.01
    guard fits && !state.display.drawsPixels && !box.rounded.isEmpty else { return aligned }
    return Box(aligned.rounded)
  }

  /// Returns the place that the photo fills.
  @discardableResult
  private func paintInspected(_ photo: PhotoID, in pane: Rect) -> Box {
    let requests: [BitmapRequest] = requests(for: photo, in: pane)
    var layers: [(content: SharedBitmap, part: Box)] = requests.compactMap { surroundings.bitmap(photo, $0) }
    if layers.isEmpty, let standIn = standIn(forFrameOf: photo, in: pane) { layers = [standIn] }
    let development: Development? = requests.last.flatMap { self.development(of: photo, like: $0, in: pane) }
    if let developed = development?.layer { layers.append(developed) }
    let style: PictureStyle = style(of: photo, shape: AnyShape(RoundedRectangle.square), masks: false)
    visible += requests.map { WantedBitmap(photo, $0) }
    canvas.clip = pane
    if state.inspector.magnifier.isMoving(at: now) { keepMoving() }
    if !requests.allSatisfy({ surroundings.isFinal(photo, $0) }) { roughPhotos.insert(photo) }
    guard let framing = state.framing(of: photo, in: pane), let sharpest = layers.last else {
      paintAbsence(of: photo, in: Box(pane), effect: .identity, style: style)
      return Box(pane)
    }
    var place: Box = framing.box(centre: state.inspector.magnifier.centre(at: now) + framing.faceShift)
    let aspect: Double = Extent(layers[0].content.bitmap.size).aspect
    if state.shownFrame(of: photo) != nil, layers[0].part == .unit, abs(aspect / Extent(framing.size).aspect - 1) > 0.02
    {
      place = fitted(place, aspect: aspect)
    }
    let whole: Box = framing.sphere == nil ? aligned(place, in: pane) : Box(pane)
    let seen: Box = whole.intersection(Box(pane))
    let shown: Rect = seen.rounded
    if let sphere = framing.sphere {
      paintLookAround(sharpest.content, in: sphere, framing: framing)
    } else {
      let boxes: [Box] = layers.map { $0.part.scaled(by: whole.extent).offset(x: whole.x, y: whole.y) }
      let isCovered: Bool = boxes.last?.rounded.intersection(shown) == shown
      for (index, (layer, box)) in zip(layers, boxes).enumerated() where !isCovered || index == layers.count - 1 {
        paintLayer(
          marked(layer.content), in: box, clip: state.display.drawsPixels ? pane : shown,
          isOverlay: index > 0 && !isCovered)
      }
    }
    if roughPhotos.contains(photo) {
      paintRoughness(of: photo, over: shown)
    } else if let development {
      paintProgress(of: development, over: shown)
    }
    paintScrubber(of: photo, over: shown)
    guard style.checkmark != nil else { return seen }
    var overlay = Picture(derived.bitmap(.plain(0)), in: seen, clip: pane)
    overlay.style = style
    overlay.layer = .overlay
    canvas.frame.pictures.append(overlay)
    return seen
  }

  /// Says that the picture is not yet the photo, lest its softness be judged.
  private func paintRoughness(of photo: PhotoID, over shown: Rect) {
    let problem: String? =
      if let frame = state.shownFrame(of: photo) {
        surroundings.failure(photo, request(forFrame: frame, in: shown))
      } else {
        state.photos.problem(of: photo).map { "rough preview only: \($0)" }
      }
    paintRemark(problem ?? "\(spin()) loading", isWarning: problem != nil, over: shown)
  }

  func paintRemark(_ text: String, isWarning: Bool, over shown: Rect) {
    let style: TextStyle = isWarning ? theme.warning : theme.plain.bold
    canvas.frame.covers.append(canvas.place(Text(" \(text) ", style).background(theme.bar), in: shown, .top))
  }

  /// A bitmap not much larger than the pane is placed whole, so that panning only moves it, unless the terminal is far away.
  private func paintLayer(_ content: SharedBitmap, in box: Box, clip: Rect, isOverlay: Bool) {
    var picture = Picture(content, in: box, clip: clip)
    let seen: Box = box.intersection(Box(clip))
    guard seen.width > 0.1, seen.height > 0.1 else { return }
    if box.width * box.height > (state.display.isDistant ? 1.1 : 5) * Double(clip.size.area) {
      picture.box = seen
      picture.part = seen.offset(x: -box.x, y: -box.y).scaled(by: Extent(width: 1 / box.width, height: 1 / box.height))
      // Each frame would be a new bitmap, so it waits in cells for the rest.
      if canvas.frame.isMoving || state.pointer.isDragging { picture.layer = .panel }
    }
    if isOverlay && picture.layer == .photo { picture.layer = .overlay }
    canvas.frame.pictures.append(picture)
  }

  private func paintLookAround(_ content: SharedBitmap, in sphere: Sphere, framing: Framing) {
    let isMoving: Bool = canvas.frame.isMoving || state.pointer.isDragging
    let coarse: Size = Box(framing.pane).scaled(by: Extent(width: 2, height: 2 / state.display.cell.aspect)).rounded
      .size
    let view: SharedBitmap = derived.bitmap(
      .lookAround(
        marked(content), sphere, aim: framing.confined(state.inspector.magnifier.centre(at: now)),
        fieldOfView: state.inspector.magnifier.fieldOfView, size: isMoving ? coarse : pixels(for: Box(framing.pane))))
    var picture = Picture(view, in: Box(framing.pane), clip: framing.pane)
    picture.layer = isMoving ? .panel : .photo
    canvas.frame.pictures.append(picture)
  }

  private func marked(_ content: SharedBitmap) -> SharedBitmap {
    let peaking: Bool = state.inspector.magnifier.showsPeaking
    let clipping: Bool = state.inspector.magnifier.showsClipping
    return peaking || clipping ? derived.bitmap(.marked(content, peaking: peaking, clipping: clipping)) : content
  }

  /// In the filmstrip's corner, while the pane shows only part of the photo.
  private var mapArea: Rect? {
    guard state.filmstripHeight > 0, let framing = state.focusedFraming,
      min(framing.window.width, framing.window.height) < 0.99
    else { return nil }
    let strip: Rect = state.viewport.scroller.layout.viewport
    let room = Box(x: 0, y: 0, width: Double(strip.width / 4), height: Double(strip.height - 1))
    let size: Size = fitted(room, aspect: Extent(framing.size).aspect).rounded.size
    return Rect(size).offset(x: strip.maxX - size.width - 1, y: strip.y + 1)
  }

  private func paintMap(of photo: PhotoID) {
    guard let area = mapArea, let framing = state.focusedFraming,
      let content = surroundings.bitmap(photo, requests(for: photo, in: state.stage)[0])?.content
    else { return }
    let size: Size = pixels(for: Box(area))
    let aim: SIMD2<Double> = framing.confined(state.inspector.magnifier.aim)
    let window = Box(x: aim.x - aim.x.rounded(.down), y: aim.y, width: 0, height: 0).resized(to: framing.window)
    let seen: Rect = window.intersection(.unit).scaled(by: Extent(size)).enclosing
    canvas.frame.pictures.append(
      Picture(derived.bitmap(.map(content, size: size, window: seen)), in: Box(area), clip: area))
    canvas.hotspots.append((area, .inert))
  }
}
