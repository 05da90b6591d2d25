import Geometry
import Graphics
import Photos
import Picker
import Pixels

import enum Host.Math

// One photo: its picture and its caption.
extension Painter {
  private static let spinner: [String] = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏".map { String($0) }
  private static let plainSpinner: [String] = ["|", "/", "-", "\\"]

  func request(for box: Box) -> BitmapRequest {
    let fit: Fit = state.corners == .circle ? .fill : state.viewport.isJustified ? .contain : state.settings.fit
    return BitmapRequest(box: pixels(for: box), fit: fit)
  }

  func paintTile(at position: Int, in frame: Box, effect: VisualEffect) {
    let isFocused: Bool = position == state.focus
    if let path = state.arrangement.subfolder(at: position) {
      return paintFolderTile(path, in: frame, effect: effect, isFocused: isFocused)
    }
    guard let photo = state.arrangement.photo(at: position) else { return }
    if hasDetailsBeside(photo) { return paintRow(photo, in: frame, effect: effect, isFocused: isFocused) }
    let whole: Box = shapeBox(of: photo, inTile: frame)
    let box: Box = boxInsideRing(whole)
    var own: VisualEffect = effect
    own.offset *= SIMD2(whole.width / box.width, whole.height / box.height)
    let outline: CellOutline? = selectionOutline(of: photo, effect: effect)
    paintPhoto(photo, in: box, effect: own, isOutlined: outline != nil)
    var moved: Box = effect.moving(whole)
    if !effect.isUpright {
      moved = moved.resized(to: Extent(width: moved.width * max(0, Math.cos(effect.yaw)), height: moved.height))
    }
    var row = Rect(x: moved.rounded.x, y: Int((moved.maxY - 0.2).rounded(.up)), width: moved.rounded.width, height: 1)
    if isFocused {
      row = reachingPinnedHeading(from: moved) {
        paintFocusFrame(around: moved, corners: state.corners, isTransformed: effect != .identity)
      }
    }
    // It takes the place of the focus's own lines, which leaves the caption's bar to show the focus.
    let framed = Rect(x: row.x, y: moved.rounded.y, width: row.width, height: row.y - moved.rounded.y)
    reachingPinnedHeading(from: moved) { outline?.draw(around: framed, leavesCaption: true, on: &canvas) }
    // The near edge of a large turned card hangs over the caption's row.
    let isClear: Bool = effect.leavesTextLegible && (abs(effect.yaw) + abs(effect.pitch)) * moved.height < 8
    guard isFocused || isClear else { return }
    addHotspot(for: photo, besidePicture: row)
    // One caption's marks must not run into the next one's name.
    if !isFocused && state.settings.spacing == 0 { row.width -= 1 }
    let neighbours: [PhotoID] = [position - 1, position + 1].compactMap(state.arrangement.photo(at:))
    canvas.place(
      caption(
        for: photo, among: neighbours, isFocused: isFocused, width: row.width, opacity: effect.opacity, outline: outline
      ), in: row)
  }

  /// One frame of the spinner, which asks for the next.
  func spin() -> String {
    let frames: [String] = surroundings.profile.graphics == .ascii ? Self.plainSpinner : Self.spinner
    let tick: Int = state.isAnimated ? Int(now * 10) : 0
    if state.isAnimated { redraw(at: Double(tick + 1) / 10 + 0.001) }
    return frames[tick % frames.count]
  }

  /// Stands in for a picture: a spinner while it loads, or the reason that it will not.
  func paintAbsence(of photo: PhotoID, in box: Box, effect: VisualEffect, style: PictureStyle) {
    var picture: Picture = panel(in: box, effect: effect, shape: style.shape)
    picture.style = style
    picture.style.dim = 0
    canvas.frame.pictures.append(picture)
    let inside: Rect = effect.moving(box).rounded.inset(x: 1, y: box.height > 4 ? 1 : 0)
    if let error = state.photos.problem(of: photo) {
      // A list row has more room for it beside the picture.
      let text: String = hasDetailsBeside(photo) ? "!" : error
      canvas.place(
        Paragraph(text, TextStyle(theme.warning.foreground, .seeThrough), alignment: .top), in: inside, .center)
      return
    }
    canvas.place(Text(spin(), TextStyle(theme.shade(0.5), .seeThrough)), in: inside, .center)
  }

  func style(of photo: PhotoID, shape: AnyShape, masks: Bool) -> PictureStyle {
    var style = PictureStyle()
    style.shape = shape
    style.greyedInto = masks && knownMarks(of: photo).isRejected ? theme.backdrop : nil
    guard state.selection.contains(photo) else { return style }
    // These protocols would send the whole picture again for each step of the pop.
    let canPop: Bool =
      masks && ![.sixel, .iterm2].contains(surroundings.profile.graphics) && !surroundings.profile.isInsideTmux
    let scale: Double? = state.picks.pop.flatMap {
      $0.photo == photo && canPop ? SelectionStyle.popScale(after: now - $0.time) : nil
    }
    if scale != nil { redraw(at: now) }
    SelectionStyle(settings: state.settings, accent: theme.accent).apply(
      to: &style, checkmarkScale: scale ?? 1, masks: masks)
    return style
  }

  func paintPhoto(_ photo: PhotoID, in box: Box, effect: VisualEffect, isOutlined: Bool) {
    addHotspot(for: photo, in: box, effect: effect)
    let preview: BitmapRequest? = previewRequest(for: photo, in: box).flatMap {
      surroundings.bitmap(photo, $0) == nil ? nil : $0
    }
    let request: BitmapRequest = preview ?? request(for: box)
    var style: PictureStyle = style(of: photo, shape: state.corners.shape, masks: true)
    if isOutlined { style.border = nil }
    guard let content = surroundings.bitmap(photo, request)?.content else {
      return paintAbsence(of: photo, in: box, effect: effect, style: style)
    }
    let aspect: Double = Extent(content.bitmap.size).aspect
    var picture = Picture(content, in: box, clip: canvas.clip)
    if state.viewport.isJustified && request.fit == .contain {
      let size: Size? = preview == nil ? state.photos.size(of: photo).known : nil
      picture.box = wholeBox(aspect: size.map { Extent($0).aspect } ?? aspect, in: box)
    } else {
      if request.fit == .contain { picture.box = fitted(box, aspect: aspect) }
      let size: Size = pixels(for: picture.box)
      if size != content.bitmap.size { picture.part = BitmapRequest.crop(of: aspect, to: Extent(size).aspect) }
    }
    picture.style = style
    picture.effect = effect
    picture.effect.offset *= SIMD2(box.width / picture.box.width, box.height / picture.box.height)
    canvas.frame.pictures.append(picture)
  }

  private func panel(in box: Box, effect: VisualEffect, shape: AnyShape) -> Picture {
    var picture = Picture(derived.bitmap(.plain(theme.panel.pixel)), in: box, clip: canvas.clip)
    picture.layer = .panel
    picture.effect = effect
    picture.style.shape = shape
    picture.effect.hue = 0
    return picture
  }
}

extension VisualEffect {
  var leavesTextLegible: Bool { abs(rotation) < 0.1 && scale > 0.45 && opacity > 0.2 }
}
