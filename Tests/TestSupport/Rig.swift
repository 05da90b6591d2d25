import App
import Decoding
import Geometry
import Graphics
import Input
import LibraryAPI
import Model
import Photos
import Picker
import Pixels
import Views

/// Something that the picker has asked of the stores or of the terminal.
package enum Asked: Equatable {
  case change([MarksChange])
  case album(AlbumRequest)
  case saveAlbum(String, [PhotoID])
  case terminal(TerminalEffect)
}

/// The picker with no terminal, no disk and a clock of its own. Every bitmap is there at once.
package final class Rig {
  package let library = FakeLibrary()
  package let arranger = InlineArranger()
  package var now = 100.0
  /// Those whose sharp pictures have not come.
  package var roughPhotos: Set<PhotoID> = []
  package var profile = DisplayProfile(graphics: .quadrants, colors: .truecolor)
  /// What the library says of each reader.
  private let reader: TableCell<UInt64>
  private let controller: PickerController
  private var terminalEffects: [TerminalEffect] = []
  private let maker = SceneMaker()
  private var callsLookedAt = 0
  private var bitmaps: [[Int]: SharedBitmap] = [:]

  /// Placeholders, or files of these names. The first 200 have been read, unless `isRead` is false.
  package init(
    count: Int = 20, names: [String]? = nil, isRead: Bool = true, size: Size = Size(width: 80, height: 24),
    reader: TableCell<UInt64> = noFaceModels, _ configure: (inout Settings) -> Void = { _ in }
  ) {
    self.reader = reader
    var settings = Settings()
    configure(&settings)
    var list = OpenedList()
    list.traits.hasFiles = names != nil
    list.traits.namePrefix = names == nil ? "Photo " : ""
    controller = PickerController(
      collection: OpenCollection(list, in: LibraryClient(library)), arranger: arranger,
      settings: settings,
      at: now)
    send(.displayChanged(Display(size: size)))
    let block = names.map { PhotoBlock($0) } ?? PhotoBlock((0..<count).lazy.map { String($0 + 1) })
    let rows = block.photos.prefix(isRead ? 200 : 0).map { photo in
      var row = PhotoRow(photo)
      if names == nil { row.header = .known(Placeholder(number: photo + 1).record) }
      return row
    }
    hear(.listed(block), .rows(rows, saveCount: 0), .listEnded(skippedFolders: false))
  }

  package var state: PickerState { controller.state }

  /// What has been asked of the stores, then of the terminal.
  package var effects: [Asked] {
    let stored: [Asked] = library.requests.compactMap { request in
      if case .act(.mark(let changes), _) = request { return .change(changes) }
      if case .act(.saveAlbum(let name), let choice) = request { return .saveAlbum(name, choice.photos) }
      if case .album(let album) = request { return .album(album) }
      return nil
    }
    return stored + terminalEffects.map(Asked.terminal)
  }

  /// The edits that have been sent to be saved.
  package var edits: [MarksChange.Edit] {
    effects.flatMap { effect -> [MarksChange.Edit] in
      if case .change(let changes) = effect { changes.map(\.edit) } else { [] }
    }
  }

  package func marks(of photo: PhotoID) -> Marks { state.photos.marks(of: photo).knownFields }

  /// Has the library say this.
  package func hear(_ events: LibraryEvent...) {
    library.events += events
    catchUp()
  }

  /// Has the library answer the last call that is of this kind.
  package func answer(_ isMeant: (LibraryRequest) -> Bool, with reply: LibraryReply) throws {
    guard let call = library.calls.last(where: { isMeant($0.request) }) else {
      throw TestFailure("no such call was made")
    }
    hear(.reply(to: call.id, reply))
  }

  package func learn(_ rows: [PhotoRow]) { hear(.rows(rows, saveCount: 0)) }

  /// Landscapes, portraits, squares and panoramas, always the same for each photo.
  package static func shape(of photo: PhotoID) -> Size {
    var random = SeededRandom(seed: photo)
    let shapes = [(3, 2), (3, 2), (3, 2), (4, 3), (2, 3), (3, 4), (1, 1), (16, 9), (4, 1)]
    let (width, height) = shapes.randomElement(using: &random) ?? (3, 2)
    return Size(width: 1000 * width, height: 1000 * height)
  }

  /// Reads the photos that the screen shows or will show next, as the library would.
  package func learnShapes() {
    let scene = maker.scene(for: state, in: Surroundings(profile: profile, title: "") { _, _ in nil }, at: now)
    let unread = (scene.visible + scene.ahead).map(\.photo).filter { state.photos.size(of: $0).known == nil }
    if !unread.isEmpty { learn(unread.map { PhotoRow($0, size: Self.shape(of: $0)) }) }
  }

  package func send(_ event: Event) {
    controller.send(event, at: now)
    catchUp()
  }

  /// Gives this answer to each comparison of frames that the stacks ask for.
  package func compareFrames(as relation: FrameRelation) {
    var answered = 0
    while answered < library.calls.count {
      let call = library.calls[answered]
      answered += 1
      guard case .compareFrames(let questions) = call.request else { continue }
      hear(.reply(to: call.id, .framesCompared(questions.map { _ in relation.packed })))
      wait()
    }
  }

  private func catchUp() {
    repeat {
      terminalEffects += exchange(&controller.terminalEffects, with: [])
      controller.collect(at: now)
      controller.findShownContents(of: [])
      for call in library.calls.dropFirst(exchange(&callsLookedAt, with: library.calls.count)) {
        if case .prepareReader = call.request { library.events.append(.reply(to: call.id, .reader(reader))) }
        if case .listStackChoices = call.request {
          library.events.append(.reply(to: call.id, .stackChoices(.known([:]))))
        }
      }
    } while !library.events.isEmpty || !controller.terminalEffects.isEmpty
      || (arranger.input != nil && !arranger.isPaused)
  }

  /// Draws for another kind of terminal.
  package func use(_ graphics: GraphicsMode, colors: ColorDepth = .truecolor) {
    profile = DisplayProfile(graphics: graphics, colors: colors)
    resize(to: state.display.size)
  }

  package func resize(to size: Size) {
    var display = Display(size: size)
    display.pixelsPerCell = profile.pixelsPerCell
    display.drawsPixels = profile.graphics.drawsPixels
    send(.displayChanged(display))
  }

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
    var surroundings = Surroundings(profile: profile, title: "test") { [self] photo, request in
      let whole = state.photos.size(of: photo).known ?? Size(width: 6000, height: 4000)
      let size = request.outputSize(for: whole)
      let key = [photo, size.width, size.height, request.region.hashValue]
      let bitmap =
        bitmaps[key] ?? SharedBitmap(Landscape(number: photo + 1).draw(size: size, aspect: Extent(size).aspect))
      bitmaps[key] = bitmap
      return (bitmap, request.part(of: whole))
    }
    surroundings.isFinal = { [self] photo, _ in !roughPhotos.contains(photo) }
    return maker.scene(for: state, in: surroundings, at: now)
  }

  package func photo(showing bitmap: SharedBitmap) -> PhotoID? { bitmaps.first { $0.value === bitmap }?.key[0] }

  /// The text, without the pictures.
  package var lines: [String] { scene.frame.text.lines }
  package var text: String { lines.joined(separator: "\n") }
  package var selected: [PhotoID] { state.selection.photos }
}

extension Screen {
  /// All that brings the terminal up to date.
  package func drain(limit: Int = .max) -> [UInt8] {
    var bytes: [UInt8] = []
    while let chunk = nextChunk(limit: limit) { bytes += chunk }
    return bytes
  }
}
