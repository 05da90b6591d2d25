import Arranging
import Geometry
import Graphics
import Model
import Photos
import Picker
import Pixels

/// A frame, and what the program must know about it.
package struct Scene {
  package let frame: Frame
  /// Bitmaps that will be on the screen when it comes to rest, most needed first.
  package let visible: [WantedBitmap]
  /// Bitmaps that are likely to be next.
  package let ahead: [WantedBitmap]
  /// When it will look different with no event. Nil if never.
  package let nextChange: Double?
  let hotspots: [(rect: Rect, hotspot: Hotspot)]

  package func hotspot(at point: Point) -> Hotspot? { hotspots.last { $0.rect.contains(point) }?.hotspot }
}

/// What views need besides the state.
package struct Surroundings {
  package var profile: DisplayProfile
  /// What was opened.
  package var title: String
  /// The bitmap asked for or the nearest one in memory, with the part of the photo that it shows.
  package var bitmap: (PhotoID, BitmapRequest) -> (content: SharedBitmap, part: Box)?
  /// Whether the bitmap is as sharp as it will be.
  package var isFinal: (PhotoID, BitmapRequest) -> Bool = { _, _ in true }
  /// Why a request that is not plain cannot be met.
  package var failure: (PhotoID, BitmapRequest) -> String? = { _, _ in nil }

  package init(
    profile: DisplayProfile, title: String,
    bitmap: @escaping (PhotoID, BitmapRequest) -> (content: SharedBitmap, part: Box)?
  ) {
    self.profile = profile
    self.title = title
    self.bitmap = bitmap
  }
}

/// Turns state into scenes. All that it keeps between them is bitmaps that it has derived.
package final class SceneMaker {
  private let derived: DerivedBitmaps = DerivedBitmaps()

  package init() {}

  package func scene(for state: PickerState, in surroundings: Surroundings, at now: Double) -> Scene {
    let painter = Painter(state: state, surroundings: surroundings, derived: derived, now: now)
    painter.paint()
    derived.dropUnused()
    return Scene(
      frame: painter.canvas.frame, visible: painter.visible, ahead: painter.ahead, nextChange: painter.nextChange,
      hotspots: painter.canvas.hotspots)
  }
}

/// One scene in the making. Each part of the screen is an extension in a file of its own.
///
/// As a struct it would copy the whole state for nearly every question that is put to it.
final class Painter {
  let state: PickerState
  let surroundings: Surroundings
  let derived: DerivedBitmaps
  let now: Double
  let theme: Theme
  var canvas: Canvas
  var visible: [WantedBitmap] = []
  var ahead: [WantedBitmap] = []
  var nextChange: Double?
  /// The photos being looked at closely whose sharp pictures have not come.
  var roughPhotos: Set<PhotoID> = []
  /// Set if the focused photo is being looked at closely, and a preview or a developed RAW stands for it.
  var shownSource: String?
  var showsSeriesPreview: Bool = false
  var namesakes: Namesakes = Namesakes()

  init(state: PickerState, surroundings: Surroundings, derived: DerivedBitmaps, now: Double) {
    self.state = state
    self.surroundings = surroundings
    self.derived = derived
    self.now = now
    theme = Theme(profile: surroundings.profile, accent: Color(hex: state.settings.accent))
    canvas = Canvas(size: state.display.size)
  }

  /// The background work that the arrangement waits for.
  var progress: Progress? {
    Completeness.progress(towards: state.rule, in: state.photos) ?? state.arrangement.completeness.progress
  }

  var screen: Rect { Rect(state.display.size) }

  func paint() {
    guard !state.display.isTooSmall else {
      let message: String = "Too small: needs \(Display.smallest.width)x\(Display.smallest.height)"
      canvas.place(Paragraph(message, alignment: .top), in: screen, .center)
      return
    }
    canvas.frame.urgentRows = [screen.maxY - 1, 0] + Array(state.content.maxY..<screen.maxY - 1)
    if state.comparison != nil {
      paintComparison()
    } else if state.arrangement.count == 0 && state.viewport.scroller.layout.leadingCount == 0 {
      canvas.place(emptyMessage, in: state.content, .center)
    } else {
      if state.inspector.isLoupeOpen { paintLoupe() }
      paintScrollView()
    }
    canvas.clip = screen
    paintFolders()
    paintDetails()
    canvas.place(header, in: screen)
    canvas.place(usersHeader, in: screen.offset(x: 0, y: 1))
    canvas.place(legend.hotspot(.inert), in: screen.offset(x: 0, y: -1), .bottomLeading)
    canvas.place(statusLine, in: screen, .bottomLeading)
    paintSheet()
  }

  /// Asks for another frame by this time.
  func redraw(at time: Double) { nextChange = min(nextChange ?? time, time) }

  /// Notes that pictures are in motion.
  func keepMoving() {
    canvas.frame.isMoving = true
    redraw(at: now)
  }

  /// Peaking and clipping mark single pixels, which finer pictures would average away.
  var oversampling: Double {
    let isMarked: Bool =
      state.isInspecting && (state.inspector.magnifier.showsPeaking || state.inspector.magnifier.showsClipping)
    return isMarked ? 1 : surroundings.profile.oversampling
  }

  /// The pixels that fill so many cells.
  func pixels(for box: Box) -> Size {
    let size: Size = Box(x: 0, y: 0, width: box.width * oversampling, height: box.height * oversampling)
      .scaled(by: state.display.pixelsPerCell).rounded.size
    return Size(width: max(1, size.width), height: max(1, size.height))
  }

}
