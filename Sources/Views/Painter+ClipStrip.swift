import Geometry
import Graphics
import Photos
import Picker
import Pixels

// The frames of a clip, in the loupe and the comparison.
extension Painter {
  func request(forFrame frame: Int, in pane: Rect) -> BitmapRequest {
    let room: Size = pixels(for: Box(pane))
    let box = Size(width: min(room.width, FrameStrip.side), height: min(room.height, FrameStrip.side))
    return BitmapRequest(box: box, fit: .contain, frame: frame)
  }

  /// The nearest frames come first. Most Live Photos are only looked at, so theirs wait for the first step.
  func wantStrip(of photo: PhotoID, in pane: Rect) {
    let shown: Int? = state.shownFrame(of: photo)
    guard shown != nil || (state.photos.kind(of: photo).known == .video && state.photos.problem(of: photo) == nil)
    else { return }
    let frames: [Int] = (0..<FrameStrip.count).sorted { abs($0 - (shown ?? 0)) < abs($1 - (shown ?? 0)) }
    let wants: [WantedBitmap] = frames.map { WantedBitmap(photo, request(forFrame: $0, in: pane)) }
    ahead = shown == nil ? ahead + wants : wants + ahead
    let next: Int = shown.map { $0 + 1 } ?? 0
    if next < FrameStrip.count { holdReady(photo, request(forFrame: next, in: pane)) }
  }

  /// While a frame loads: the nearest one before it, or else the still.
  func standIn(forFrameOf photo: PhotoID, in pane: Rect) -> (content: SharedBitmap, part: Box)? {
    guard let frame = state.shownFrame(of: photo) else { return nil }
    let still = BitmapRequest(box: pixels(for: Box(pane)), fit: .contain)
    return ((0..<frame).reversed().map { request(forFrame: $0, in: pane) } + [still]).lazy
      .compactMap { self.surroundings.bitmap(photo, $0) }.first
  }

  /// How far through the clip the shown frame is.
  func paintScrubber(of photo: PhotoID, over shown: Rect) {
    guard let frame = state.shownFrame(of: photo) else { return }
    let duration: Double? = state.photos.cell(.duration, of: photo).known?.number
    let place: String =
      duration.map { playingTime($0 * FrameStrip.place(of: frame)) + " / " + playingTime(max(1, $0)) }
      ?? "\(frame + 1) / \(FrameStrip.count)"
    let bar = Row {
      Text(" " + String(repeating: "━", count: frame) + "●", theme.plain.bold)
      Text(String(repeating: "─", count: FrameStrip.count - 1 - frame), theme.faint)
      Text(" \(place) ", theme.plain).priority(1)
    }
    // An upright clip in a small window is narrower than this.
    let row = Rect(x: shown.x - 20, y: shown.y, width: shown.width + 40, height: shown.height)
    canvas.frame.covers.append(canvas.place(bar.background(theme.bar), in: row, .bottom))
  }
}
