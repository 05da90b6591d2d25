import Geometry
import Graphics
import Input
import Photos
import Picker
import Pixels
import Views

/// The picker with no terminal, no workers and a clock of its own. Every picture is there at once.
package final class Rig {
  package var state: PickerState
  package var now = 100.0
  package var effects: [Effect] = []
  package var profile = DisplayProfile(graphics: .quadrants, colors: .truecolor)
  private let maker = SceneMaker()
  private var images: [[Int]: Image] = [:]

  /// Placeholders, or files of these names.
  package init(
    count: Int = 20, names: [String]? = nil, size: Size = Size(width: 80, height: 24),
    _ configure: (inout Settings) -> Void = { _ in }
  ) {
    var settings = Settings()
    configure(&settings)
    state = PickerState(
      settings: settings, items: names == nil ? ItemList(placeholders: count) : ItemList(), display: Display(size: size)
    )
    if let names {
      send(.itemsArrived(PathBatch(names.map { Bytes($0) })))
      send(.itemsEnded)
    }
    for item in 0..<min(200, state.items.count) {
      if names == nil { send(.facts(item, PhotoFacts(placeholder: item + 1))) }
      send(.annotation(item, Annotation(), edited: nil, confirmsSave: false))
    }
  }

  /// Draws for another kind of terminal.
  package func use(_ graphics: GraphicsMode, colors: ColorDepth = .truecolor) {
    profile = DisplayProfile(graphics: graphics, colors: colors)
    resize(to: state.display.size)
  }

  package func resize(to size: Size) {
    var display = Display(size: size)
    display.pixelsPerCell = profile.pixelsPerCell
    send(.displayChanged(display))
  }

  package func send(_ event: Event) { effects += state.update(event, at: now) }
  package func press(_ keys: Key...) { for key in keys { send(.key(key)) } }
  package func type(_ text: String) {
    for scalar in text.unicodeScalars { press(scalar == "\n" ? .enter : .character(scalar)) }
  }

  package func mouse(_ kind: MouseEvent.Kind, _ x: Int, _ y: Int, shift: Bool = false) {
    let point = Point(x: x, y: y)
    send(.mouse(MouseEvent(kind, at: point, isShifted: shift), over: scene.hotspot(at: point)))
  }

  package func click(_ x: Int, _ y: Int, shift: Bool = false) {
    mouse(.press, x, y, shift: shift)
    mouse(.release, x, y, shift: shift)
  }

  /// Clicks so many cells into the first place where the text shows.
  package func click(on text: String, offset: Int = 0) throws {
    for (y, line) in lines.enumerated() {
      if let range = line.firstRange(of: text) { return click(String(line[..<range.lowerBound]).columns + offset, y) }
    }
    throw TestFailure("no '\(text)' in\n\(self.text)")
  }

  /// Lets time pass; by default until all is at rest.
  package func wait(_ seconds: Double = 10) {
    now += seconds
    send(.tick)
  }

  package var scene: Scene {
    let surroundings = Surroundings(profile: profile, title: "test") { [self] item, request in
      let photo = state.knowledge.facts[item]?.size ?? Size(width: 6000, height: 4000)
      let size = request.outputSize(for: photo)
      let key = [item, size.width, size.height, request.region.hashValue]
      let image = images[key] ?? Image(Landscape(number: item + 1).draw(size: size, aspect: Extent(size).aspect))
      images[key] = image
      return (image, request.part(of: photo))
    }
    return maker.scene(for: state, in: surroundings, at: now)
  }

  /// The text, without the pictures.
  package var lines: [String] { scene.frame.text.lines }
  package var text: String { lines.joined(separator: "\n") }
  package var selected: [Item] { state.selection.items }
}

extension Screen {
  /// All that brings the terminal up to date.
  package func drain(limit: Int = .max) -> [UInt8] {
    var bytes: [UInt8] = []
    while let chunk = nextChunk(limit: limit) { bytes += chunk }
    return bytes
  }
}
