import Geometry
import Graphics
import Photos
import Picker
import Pixels

// A row of the list: a small picture, with its name and its details beside it.
extension Painter {
  /// A tall row of a panorama or a placeholder is all picture instead, like a tile.
  func hasDetailsBeside(_ photo: PhotoID) -> Bool {
    guard state.view == .list else { return false }
    let isWide: Bool = state.photos.size(of: photo).known.map { $0.width > $0.height } == true
    let isPanorama: Bool =
      (isWide && state.photos.isPanorama(photo).known == true) || stitchedAspect(of: photo) ?? 0 >= 2
    let suitsWidth: Bool = !state.photos.list.traits.hasFiles || isPanorama
    return !state.hasTallRows || !(suitsWidth || state.content.width < 44)
  }

  /// A sweep is given the width of its panorama.
  func thumbnailBox(of photo: PhotoID? = nil, inRow frame: Box) -> Box {
    var box: Box = frame
    let aspect: Double = state.corners.shape.base.aspect ?? max(1.5, photo.flatMap(stitchedAspect(of:)) ?? 0)
    box.width = max(1, min(frame.width / 2, frame.height * aspect / state.display.cell.aspect).rounded())
    return state.corners == .circle ? fitted(box, aspect: 1) : box
  }

  func paintRow(_ photo: PhotoID, in frame: Box, effect: VisualEffect, isFocused: Bool) {
    let box: Box = thumbnailBox(of: photo, inRow: frame)
    // The picture scales about the row's centre, not its own.
    var own: VisualEffect = effect
    own.offset = SIMD2(
      (effect.offset.x * frame.width + (box.midX - frame.midX) * (effect.scale - 1)) / box.width,
      effect.offset.y * frame.height / box.height)
    let outline: CellOutline? = selectionOutline(of: photo, effect: effect)
    paintPhoto(photo, in: box, effect: own, isOutlined: outline != nil)
    let moved: Box = effect.moving(frame)
    if isFocused {
      reachingPinnedHeading(from: moved) { paintFocusOutline(around: moved, isTransformed: effect != .identity) }
    }
    reachingPinnedHeading(from: moved) {
      outline?.draw(around: own.moving(box).rounded, leavesCaption: false, on: &canvas)
    }
    guard isFocused || effect.leavesTextLegible else { return }
    addHotspot(for: photo, besidePicture: moved.rounded)
    let left: Int = own.moving(box).rounded.maxX + 2
    let text = Rect(x: left, y: moved.rounded.y, width: moved.rounded.maxX - left - 1, height: moved.rounded.height)
    canvas.place(
      details(of: photo, isFocused: isFocused, in: text.size, opacity: effect.opacity), in: text, .leading)
  }

  /// Lines are joined where the row is low.
  private func details(of photo: PhotoID, isFocused: Bool, in room: Size, opacity: Double) -> any View {
    let marks = knownMarks(of: photo)
    let name = TextStyle(theme.shade(opacity * (marks.isRejected ? 0.5 : 1)), .bold)
    let muted = TextStyle(theme.shade(opacity * 0.66))
    let faint = TextStyle(theme.shade(opacity * 0.46))
    func lines(_ parts: [String?]) -> [String] {
      let known: [String] = parts.compactMap { $0 }
      return room.height >= 6 || known.isEmpty ? known : [known.joined(separator: " · ")]
    }
    let kind: String? = state.photos.isPanorama(photo).known == true ? "panorama" : nil
    let fileName: String = state.photos.list.name(of: photo)
    // The marks need the rest of the line.
    let folder: String = shortened(
      path: state.photos.list.id(of: photo).folderPrefix, to: room.width - fileName.columns - 10)
    return Column {
      Row(spacing: 1) {
        if state.selection.contains(photo) { Text("✓", TextStyle(theme.accent, .bold)).priority(2) }
        Row {
          Text(folder, muted, keepsEnd: true).priority(-1)
          Text(fileName, isFocused && !framesInPixels ? theme.focus : name, keepsEnd: true)
        }.priority(-1)
        if state.photos.list.partner(of: photo) != nil { Text("+RAW", faint).unsqueezed.priority(-2) }
        marks.title?.nonEmpty.map { Text("· " + $0, muted).priority(-3) }
        Spacer()
        clipBadge(for: photo, style: muted)?.unsqueezed
        copyBadge(for: photo, style: muted)?.unsqueezed
        stackBadge(for: photo, style: muted)?.unsqueezed
        marksView(for: photo, isFocused: false, offersStars: isFocused && !state.hasClasses).unsqueezed.priority(1)
        classBadge(for: photo, room: room.width / 3)?.priority(1)
      }.priority(2)
      namedFieldValues(of: photo, style: TextStyle(theme.shade(opacity)))?.priority(1)
      state.photos.problem(of: photo).map { Text($0, theme.warning).priority(1) }
      for line in lines([describe(.taken, of: photo), describe(.camera, of: photo)]) { Text(line, muted) }
      for line in lines([sizes(of: photo), kind, describe(heading: "Exposure", of: photo)]) {
        Text(line, faint).priority(-1)
      }
      marks.note?.nonEmpty.map { Paragraph($0, muted).priority(-3) }
    }
  }
}
