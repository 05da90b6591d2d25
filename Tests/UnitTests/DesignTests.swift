import Geometry
import Graphics
import Input
import Model
import Photos
import Picker
import Pixels
import TestSupport
import Testing

@testable import Views

@Suite struct DesignTests {
  func cells(_ rig: Rig) -> CellGrid {
    let screen = Screen(size: rig.state.display.size, profile: rig.profile)
    screen.show(rig.scene.frame)
    return screen.grid
  }

  @Test(arguments: [
    ("IMG_4123.JPG", ["IMG_4122.JPG", "IMG_4124.JPG"], 8, "IMG_4123"),
    ("IMG_4123.JPG", ["IMG_4122.JPG", "IMG_4124.JPG"], 7, "…4123"),
    ("IMG_4123.JPG", ["IMG_4122.JPG", "IMG_4124.JPG"], 3, "…23"),
    ("a.jpg", ["a.png"], 5, "a.jpg"),
    ("wedding-0017-edited-final.jpg", ["wedding-0016-edited-final.jpg"], 8, "…0017…"),
    ("alpha holiday long.jpg", ["beta holiday long.jpg"], 8, "alpha…"),
    ("写真写真写真12.jpg", ["写真写真写真13.jpg"], 6, "…12"),
    ("旅行_12_最終版.jpg", ["旅行_11_最終版.jpg", "旅行_13_最終版.jpg"], 9, "旅行_12…"),
    ("DSC_0016-Edit-2.jpg", ["DSC_0016-Edit.jpg", "DSC_0017.jpg"], 8, "…0016…2"),
    ("DSC_0001.jpg", ["IMG_4100.jpg"], 6, "…0001"),
    ("beach-2024.jpg", ["city-2024.jpg"], 7, "beach…"),
    ("photographer.jpg", ["photographic.jpg"], 6, "…apher"),
    ("IMG_4123.JPG", ["IMG_4122.JPG"], 4, "4123"),
    ("2024.06.01", [], 10, "2024.06.01"),
    ("2024-06-01 10.00.01 beach.jpg", ["2024-06-01 10.00.06 beach.jpg"], 10, "…01 beach"),
    ("PXL_20240601_121502123.jpg", ["PXL_20240601_121602123.jpg"], 6, "12150…"),
    ("Apple iPhone 5.jpg", ["Canon EOS.jpg"], 8, "Apple…"),
  ])
  func aNameKeepsWhatTellsItFromItsNeighbours(name: String, neighbours: [String], width: Int, expected: String) {
    #expect(ShortName(whole: name, neighbours: neighbours).fitted(to: width) == expected)
  }

  @Test(arguments: 0..<200) func aShortNameFitsAndDiffersFromItsNeighbours(seed: Int) {
    var random = SeededRandom(seed: seed)
    func word() -> String {
      String((0..<Int.random(in: 0...12, using: &random)).compactMap { _ in "ab_猫".randomElement(using: &random) })
    }
    let (start, end, width) = (word(), word(), Int.random(in: 4...20, using: &random))
    let names = (97...101).map { "\(start)\($0 + seed)\(end).jpg" }
    let short = (1...3).map {
      ShortName(whole: names[$0], neighbours: [names[$0 - 1], names[$0 + 1]]).fitted(to: width)
    }
    #expect(short.allSatisfy { $0.columns <= width })
    #expect(Set(short).count == 3, "\(names) \(short)")
  }

  @Test func photosThatShareATitleAreToldApart() {
    let rig = Rig(names: (4120..<4126).map { "IMG_\($0).JPG" })
    rig.learn((0..<6).map { PhotoRow($0, marks: Marks(title: $0 < 5 ? "Party" : "Cake")) })
    #expect(rig.text.contains("Party · IMG_4121"))
    #expect(rig.text.contains("Cake"))
    #expect(!rig.text.contains("4125"))
    rig.type("f")
    #expect(rig.lines[0].contains("Party · IMG_4120.JPG"))
  }

  @Test func pagesOfJustifiedRowsAreMostlyFull() {
    let rig = Rig(names: (0..<400).map { "\($0).jpg" }, isRead: false, size: Size(width: 200, height: 50)) {
      $0.layout = .justified
      $0.scroll = .paged
    }
    rig.learn((0..<400).map { PhotoRow($0, size: Rig.shape(of: $0)) })
    let blanks = (0..<10).map { _ in
      rig.press(.pageDown)
      rig.wait()
      return 49 - (rig.scene.frame.pictures.map(\.box.maxY).filter { $0 < 50 }.max() ?? 0)
    }
    #expect(blanks.reduce(0, +) / 10 < 7, "\(blanks)")
  }

  @Test func aFilmstripShowsEachFramesNumber() {
    let rig = Rig(names: (4120..<4140).map { "IMG_\($0).JPG" }) { $0.view = .loupe }
    rig.learn((0..<20).map { PhotoRow($0, marks: Marks(rating: $0 % 2 * 4)) })
    rig.type("lllll")
    rig.wait()
    #expect((4123...4127).allSatisfy { rig.lines[22].contains(String($0)) })
  }

  @Test(arguments: 3...10, [ColorDepth.truecolor, .none]) func aNarrowCaptionKeepsTheRatingAndTheStack(
    columns: Int, depth: ColorDepth
  ) {
    let rig = Rig(names: (1...3).map { "DSC_000\($0).jpg" }) {
      $0.columns = columns
      $0.rule.wantsStacks = true
    }
    rig.use(.quadrants, colors: depth)
    rig.learn(
      (0..<3).map { photo in
        let marks = Marks(rating: photo == 2 ? -1 : 4, label: "Green")
        var row = PhotoRow(photo, taken: "2024:06:01 1\(photo / 2):00:0\(photo)", camera: "Z", marks: marks)
        row.likeness = .known(Likeness(bits: 1))
        row.sharpness = .known(1)
        return row
      })
    rig.wait()
    #expect(rig.text.contains(/▣ ?2 .*(★★★★|★4).*✕/))
  }

  @Test func aPortraitsCardIsWholeAndStillPeeksIn() {
    let rig = Rig(names: ["a.jpg", "b.jpg"]) { $0.view = .carousel }
    rig.learn((0..<2).map { PhotoRow($0, size: Size(width: 2000, height: 3000)) })
    let cards = rig.scene.frame.pictures.map(\.box)
    #expect(cards.allSatisfy { abs($0.extent.aspect / 2 - 2.0 / 3) < 0.03 })
    #expect(cards.count { $0.x < 76 } == 2)
  }

  @Test(arguments: [Color.black, .white]) func aRejectFadesIntoTheBackground(backdrop: Color) {
    let rig = Rig()
    rig.profile.backdrop = backdrop
    func distance() -> Int { abs(Color(pixel: cells(rig)[10, 8].background).brightness - backdrop.brightness) }
    let before = distance()
    rig.type("x")
    #expect(distance() < before * 2 / 3)
  }

  @Test(arguments: ViewKind.allCases) func onlyTheSelectionIsRed(view: ViewKind) {
    let rig = Rig(names: ["a.jpg", "b.jpg", "c.jpg"]) { $0.view = view }
    func reds() -> Int {
      rig.scene.frame.text.cells.flatMap { [$0.foreground, $0.background] }.count {
        $0 != 0 && Color(pixel: $0).isNear(Color(hex: 0xFF3B30), within: 60)
      }
    }
    rig.learn([
      PhotoRow(0, marks: Marks(rating: -1, label: "Red")), PhotoRow(1, marks: Marks(rating: -1, label: "Red")),
    ])
    rig.wait()
    #expect(rig.text.contains("● ✕"))
    for keys in ["", "?", "q/is:"] {
      rig.type(keys)
      #expect(reds() == 0)
    }
    rig.press(.escape, .space)
    #expect(reds() > 0)
  }

  @Test func inCellsTheFocusFrameHasNoGapAtItsSidesOrCorners() {
    let rig = Rig()
    let grid = cells(rig)
    let tile = rig.state.viewport.scroller.layout.frame(of: 0, at: 0).rounded
    for x in [tile.x - 1, tile.maxX] {
      let side = (tile.y - 1..<tile.maxY).map { grid[x, $0].text }.joined()
      #expect(
        side == (x < tile.x ? "┌" : "┐") + String(repeating: "│", count: tile.height - 1) + (x < tile.x ? "└" : "┘"))
    }
  }

  @Test(arguments: [Corners.square, .rounded(radius: 8)]) func inPixelsTheFocusFrameFollowsTheCorner(corners: Corners)
    throws
  {
    let rig = Rig { $0.corners = corners }
    rig.use(.kitty)
    let frame = try #require(rig.scene.frame.pictures.first { $0.layer == .overlay }).content.bitmap
    // The photo's corner is one cell in, at 8 and 16.
    #expect((frame[5, 13] != 0) == (corners == .square))
    #expect((frame[8, 16] >> 24 > 200) == (corners != .square))
    #expect(frame[6, 40] >> 24 == 255)
    #expect(frame[40, 40] == 0)
  }

  @Test(arguments: [ViewKind.grid, .list]) func movingTheFocusSendsNoPhotoAgain(view: ViewKind) {
    let rig = Rig { $0.view = view }
    rig.use(.sixel)
    let screen = Screen(size: rig.state.display.size, profile: rig.profile)
    screen.show(rig.scene.frame)
    let whole = screen.drain().count
    rig.type("l")
    rig.wait()
    screen.show(rig.scene.frame)
    #expect(screen.drain().count < min(8000, whole / 5))
  }

  @Test func theListFitsFivePhotosAndNamesEachOnce() {
    let rig = Rig(names: (1...9).map { "frame\($0).jpg" }) { $0.view = .list }
    #expect(rig.state.viewport.scroller.layout.wholeLines(at: 0).count == 5)
    #expect((1...5).allSatisfy { rig.text.ranges(of: "frame\($0)").count == 1 })
  }

  @Test(arguments: [(80, 24), (150, 44), (200, 50), (240, 30)]) func theCarouselUsesTheHeight(width: Int, height: Int) {
    let rig = Rig(size: Size(width: width, height: height)) { $0.view = .carousel }
    let card = rig.state.viewport.scroller.layout.frame(of: 0, at: 0)
    #expect(card.height >= Double(height - 4))
    #expect((1.2...1.7).contains(card.width / 2 / (card.height - 1)))
  }

  @Test func aDaysHeadingSitsOnItsOwnRow() throws {
    let rig = Rig(names: ["a.jpg", "b.jpg"], size: Size(width: 150, height: 44)) { $0.rule.grouping = .day }
    rig.learn([PhotoRow(0, taken: "2024:06:01 10:00:00"), PhotoRow(1, taken: "2024:06:02 10:00:00")])
    rig.wait()
    let row = try #require(rig.lines.firstIndex { $0.contains("Sunday") })
    #expect(rig.state.viewport.scroller.layout.frame(of: 1, at: 0).rounded.y == row + 1)
    #expect(rig.lines[row - 1].allSatisfy { $0 == " " })
  }

  @Test func aRoughPictureSaysSoAndIsNotRanked() {
    let rig = Rig(names: ["a.jpg", "b.jpg"], size: Size(width: 120, height: 30)) { $0.rule.wantsStacks = true }
    rig.learn(
      (0..<2).map { photo in
        var row = PhotoRow(photo, taken: "2024:06:01 10:00:0\(photo)", camera: "Z")
        row.likeness = .known(Likeness(bits: 1))
        row.sharpness = .known(Double(2 - photo))
        return row
      })
    rig.roughPhotos = [0]
    rig.type("c")
    #expect(rig.text.ranges(of: "loading").count == 1)
    #expect(!rig.text.contains("sharpest"))
    rig.roughPhotos = []
    #expect(!rig.text.contains("loading"))
    #expect(rig.text.contains("sharpest"))
    #expect(rig.text.contains("50% as sharp"))
    #expect(rig.lines[0].contains("zoom "))
  }

  @Test func aFrameThatCannotBeMeasuredLeavesTheOthersRanked() {
    let rig = Rig(names: ["a.jpg", "b.jpg", "c.jpg"], size: Size(width: 150, height: 30)) { $0.rule.wantsStacks = true }
    rig.learn(
      (0..<3).map { photo in
        var row = PhotoRow(photo, taken: "2024:06:01 10:00:0\(photo)", camera: "Z")
        row.likeness = .known(Likeness(bits: 1))
        row.sharpness = photo == 2 ? .failed(ReadFailure(.damaged, "cut short")) : .known(Double(2 - photo))
        return row
      })
    rig.type("B")
    #expect(rig.text.contains("50% as sharp"))
    #expect(rig.text.contains("▣ ?"))
  }

  @Test func withFewColoursTheEditFormLettersItsLabels() {
    let rig = Rig(size: Size(width: 60, height: 24))
    rig.use(.quadrants, colors: .basic)
    rig.type("e")
    for letter in "RYGBP" { #expect(rig.text.contains("[\(letter)]")) }
  }

  @Test(arguments: [GraphicsMode.kitty, .blocks]) func inAComparisonTheBorderMeetsThePhoto(graphics: GraphicsMode) {
    let rig = Rig(names: ["a.jpg", "b.jpg"])
    rig.use(graphics)
    rig.learn([PhotoRow(0, size: Size(width: 4000, height: 3000)), PhotoRow(1, size: Size(width: 2900, height: 4000))])
    rig.type("ac")
    rig.wait()
    let pictures = rig.scene.frame.pictures
    let borders = pictures.filter { $0.style.checkmark != nil }.map(\.box)
    #expect(borders.count == 2)
    #expect(
      zip(borders, pictures.filter { $0.layer == .photo }).allSatisfy {
        abs($0.width * $0.height - $1.box.width * $1.box.height) < 0.01
      })
  }

  @Test func helpBeginsWithTheKeysThatMatterAndCutsNothing() {
    let rig = Rig()
    rig.type("??")
    #expect(["Space", "Enter", "q Esc", "0-5"].allSatisfy { key in rig.lines[..<10].contains { $0.contains(key) } })
    #expect(!rig.text.contains("…"))
  }

  @Test(arguments: [ColorDepth.basic, .eight]) func withFewColoursNoTextIsLostInItsGround(depth: ColorDepth) {
    let rig = Rig()
    rig.use(.quadrants, colors: depth)
    rig.type("2l")
    let screen = Screen(size: rig.state.display.size, profile: rig.profile)
    var emulator = Emulator(size: screen.size)
    screen.show(rig.scene.frame)
    emulator.feed(screen.drain())
    let stars = emulator.spots.filter { $0.glyph == 0x2606 }
    #expect(stars.count == 8)
    #expect(stars.allSatisfy { $0.foreground != $0.background })
    #expect(stars.allSatisfy { $0.background >= 0 || ![0, 8].contains($0.foreground - Emulator.indexed) })
  }
}
