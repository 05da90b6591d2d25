import Geometry
import Graphics
import Photos
import Picker
import Pixels

/// A frame, and what the program must know about it.
package struct Scene {
  package typealias Want = (item: Item, request: PictureRequest)

  package let frame: Frame
  /// Pictures that will be on the screen when it comes to rest, most needed first.
  package let visible: [Want]
  /// Pictures that are likely to be next.
  package let ahead: [Want]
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
  /// Background work under way.
  package var progress: (task: String, done: Int, total: Int)?
  /// The picture asked for or the nearest one in memory, with the part of the photo that it shows.
  package var picture: (Item, PictureRequest) -> (image: Image, part: Box)?

  package init(
    profile: DisplayProfile, title: String, picture: @escaping (Item, PictureRequest) -> (image: Image, part: Box)?
  ) {
    self.profile = profile
    self.title = title
    self.picture = picture
  }
}

/// Turns state into scenes. All that it keeps between them is images that it has derived.
package final class SceneMaker {
  private let derived: DerivedImages = DerivedImages()

  package init() {}

  package func scene(for state: PickerState, in surroundings: Surroundings, at now: Double) -> Scene {
    var painter: Painter = Painter(state: state, surroundings: surroundings, derived: derived, now: now)
    painter.paint()
    derived.dropUnused()
    return Scene(
      frame: painter.canvas.frame, visible: painter.visible, ahead: painter.ahead, nextChange: painter.nextChange,
      hotspots: painter.canvas.hotspots)
  }
}

/// One scene in the making. Each part of the screen is an extension in a file of its own.
struct Painter {
  let state: PickerState
  let surroundings: Surroundings
  let derived: DerivedImages
  let now: Double
  let theme: Theme
  var canvas: Canvas
  var visible: [Scene.Want] = []
  var ahead: [Scene.Want] = []
  var nextChange: Double?

  init(state: PickerState, surroundings: Surroundings, derived: DerivedImages, now: Double) {
    self.state = state
    self.surroundings = surroundings
    self.derived = derived
    self.now = now
    theme = Theme(profile: surroundings.profile, accent: Color(hex: state.settings.accent))
    canvas = Canvas(size: state.display.size)
  }

  var screen: Rect { Rect(state.display.size) }

  mutating func paint() {
    guard !state.display.isTooSmall else {
      let message: String = "Too small: needs \(Display.smallest.width)x\(Display.smallest.height)"
      canvas.place(Paragraph(message, alignment: .top), in: screen, .center)
      return
    }
    canvas.frame.urgentRows = [screen.maxY - 1, 0]
    if state.comparison != nil {
      paintComparison()
    } else if state.arrangement.count == 0 {
      canvas.place(emptyMessage, in: state.content, .center)
    } else {
      if state.isLoupeOpen { paintLoupe() }
      paintScrollView()
    }
    canvas.clip = screen
    paintDetails()
    canvas.place(header, in: screen)
    canvas.place(statusLine, in: screen, .bottomLeading)
    paintSheet()
  }

  /// Asks for another frame by this time.
  mutating func redraw(at time: Double) { nextChange = min(nextChange ?? time, time) }

  /// Notes that pictures are in motion.
  mutating func keepMoving() {
    canvas.frame.isMoving = true
    redraw(at: now)
  }

  /// The pixels that fill so many cells.
  func pixels(for box: Box) -> Size {
    let size: Size = Box(x: 0, y: 0, width: box.width, height: box.height).scaled(by: state.display.pixelsPerCell)
      .rounded.size
    return Size(width: max(1, size.width), height: max(1, size.height))
  }

  private var emptyMessage: any View {
    let isWorking: Bool = state.isReceivingItems || surroundings.progress != nil
    let keymap: Keymap = state.settings.keymap
    let way: String =
      state.arrangement.showsPanoramasOnly
      ? "\(keymap.name(of: .panoramas)) shows all photos" : "\(keymap.name(of: .filter)) changes the filter"
    return Column(spacing: 1, alignment: .top) {
      Text(isWorking ? "Looking for photos…" : "No photo matches", theme.plain.bold)
      if state.items.count > 0 && state.sheet == nil { Text(way, theme.muted) }
    }
  }
}
