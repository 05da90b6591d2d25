import Geometry
import Glibc
import Graphics
import PhotoCollection
import Photos
import Picker
import Pixels

// One photo: its picture, its caption, and the frame that marks the focus.
extension Painter {
  private static let spinner: [String] = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏".map { String($0) }
  private static let plainSpinner: [String] = ["|", "/", "-", "\\"]

  /// Whether a list row is all picture, with no details beside it.
  func fillsRow(_ photo: PhotoID) -> Bool {
    state.photos.list.arePlaceholders || state.photos.isPanorama(photo).known == true || state.content.width < 44
  }

  /// Where the photo goes in a tile's frame.
  func photoBox(of photo: PhotoID, inTile frame: Box) -> Box {
    var box: Box = frame
    box.height = max(1, frame.height - 1)
    let hasDetails: Bool = state.view == .list && !fillsRow(photo)
    let aspect: Double? = state.corners.shape.base.aspect
    if hasDetails { box.width = min(box.width / 2, box.height * (aspect ?? 1.5) / state.display.cell.aspect).rounded() }
    return aspect.map { fitted(box, aspect: $0) } ?? box
  }

  func request(for box: Box) -> BitmapRequest {
    BitmapRequest(box: pixels(for: box), fit: state.corners == .circle ? .fill : state.settings.fit)
  }

  mutating func paintTile(_ photo: PhotoID, in frame: Box, effect: VisualEffect, isFocused: Bool) {
    var whole: Box = frame
    whole.height = max(1, frame.height - 1)
    let box: Box = photoBox(of: photo, inTile: frame)
    let moved: Box = effect.moving(whole)
    let showsText: Bool = abs(effect.rotation) < 0.1 && effect.scale > 0.45 && effect.opacity > 0.2
    // A photo beside its details scales about the row's centre, not its own.
    var own: VisualEffect = effect
    own.offset = SIMD2(
      (effect.offset.x * whole.width + (box.midX - whole.midX) * (effect.scale - 1)) / box.width,
      effect.offset.y * whole.height / box.height)
    if state.view == .list && !fillsRow(photo) {
      canvas.frame.pictures.append(
        panel(
          in: whole, effect: effect,
          shape: state.corners == .circle ? Corners.rounded(radius: 8).shape : state.corners.shape))
      let left: Int = own.moving(box).rounded.maxX + 2
      let text = Rect(
        x: left, y: moved.rounded.y, width: moved.rounded.maxX - left - 2, height: moved.rounded.height)
      if showsText && effect.isUpright { canvas.place(details(of: photo).background(theme.bar), in: text, .leading) }
    }
    paintPhoto(photo, in: box, effect: own)
    var rect: Rect = moved.rounded
    if !effect.isUpright { rect = rect.inset(x: Int(Double(rect.width) * (1 - max(0, cos(effect.yaw))) / 2), y: 0) }
    if isFocused { paintFocusFrame(around: rect) }
    // The near edge of a large turned card hangs over the caption's row.
    guard isFocused || (showsText && (abs(effect.yaw) + abs(effect.pitch)) * moved.height < 8) else { return }
    let row = Rect(
      x: rect.x, y: isFocused ? rect.maxY : Int((moved.maxY - 0.2).rounded(.up)), width: rect.width, height: 1)
    canvas.place(caption(for: photo, isFocused: isFocused, width: row.width, opacity: effect.opacity), in: row)
  }

  /// Like the border of an instant print, with the caption as its wide edge. It lies in the gaps, so nothing shifts.
  mutating func paintFocusFrame(around rect: Rect) {
    let style = TextStyle(theme.ink)
    canvas.fill(Rect(x: rect.x, y: rect.y - 1, width: rect.width, height: 1), with: "▂", style: style)
    canvas.fill(Rect(x: rect.x - 1, y: rect.y, width: 1, height: rect.height + 1), with: "▐", style: style)
    canvas.fill(Rect(x: rect.maxX, y: rect.y, width: 1, height: rect.height + 1), with: "▌", style: style)
    canvas.frame.urgentRows += [rect.maxY, rect.y - 1]
  }

  /// Stands in for a picture: a spinner while it loads, or the reason that it will not.
  mutating func paintAbsence(of photo: PhotoID, in box: Box, effect: VisualEffect, style: PictureStyle) {
    var picture: Picture = panel(in: box, effect: effect, shape: style.shape)
    picture.style = style
    picture.style.dim = 0
    canvas.frame.pictures.append(picture)
    let inside: Rect = effect.moving(box).rounded.inset(x: 1, y: box.height > 4 ? 1 : 0)
    if let error = state.photos.problem(of: photo) {
      canvas.place(
        Paragraph(error, TextStyle(theme.warning.foreground, .seeThrough), alignment: .top), in: inside, .center)
      return
    }
    let frames: [String] = surroundings.profile.graphics == .ascii ? Self.plainSpinner : Self.spinner
    let tick: Int = state.isAnimated ? Int(now * 10) : 0
    canvas.place(Text(frames[tick % frames.count], TextStyle(theme.shade(0.5), .seeThrough)), in: inside, .center)
    if state.isAnimated { redraw(at: Double(tick + 1) / 10 + 0.001) }
  }

  mutating func style(of photo: PhotoID, shape: AnyShape, masks: Bool) -> PictureStyle {
    var style = PictureStyle()
    style.shape = shape
    style.isGreyed = masks && knownMarks(of: photo).isRejected
    guard state.selection.contains(photo) else { return style }
    // These protocols would send the whole picture again for each step of the pop.
    let canPop: Bool =
      masks && ![.sixel, .iterm2].contains(surroundings.profile.graphics) && !surroundings.profile.isInsideTmux
    let scale: Double? = state.motion.pop.flatMap {
      $0.photo == photo && canPop ? SelectionStyle.popScale(after: now - $0.time) : nil
    }
    if scale != nil { redraw(at: now) }
    SelectionStyle(settings: state.settings).apply(to: &style, checkmarkScale: scale ?? 1, masks: masks)
    return style
  }

  /// The largest part of `box` with this aspect, a whole number of cells from its edges.
  func fitted(_ box: Box, aspect: Double) -> Box {
    let exact: Box = box.fitting(aspect: aspect / state.display.cell.aspect)
    let width: Double = max(1, exact.width.rounded())
    let height: Double = max(1, exact.height.rounded())
    return Box(
      x: box.x + ((box.width - width) / 2).rounded(.down), y: box.y + ((box.height - height) / 2).rounded(.down),
      width: width,
      height: height)
  }

  private mutating func paintPhoto(_ photo: PhotoID, in box: Box, effect: VisualEffect) {
    let request: BitmapRequest = request(for: box)
    let style: PictureStyle = style(of: photo, shape: state.corners.shape, masks: true)
    guard let content = surroundings.bitmap(photo, request)?.content else {
      return paintAbsence(of: photo, in: box, effect: effect, style: style)
    }
    let aspect: Double = Extent(content.bitmap.size).aspect
    var picture = Picture(
      content, in: request.fit == .fill ? box : fitted(box, aspect: aspect), clip: canvas.clip)
    let size: Size = pixels(for: picture.box)
    if size != content.bitmap.size { picture.part = Box.unit.fitting(aspect: Extent(size).aspect / aspect) }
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
