import Geometry
import Model
import Photos
import Picker
import TestSupport
import Testing

/// The palette, the menus and the first page of help.
@Suite struct CommandFindingTests {
  let rig = Rig()

  @Test func thePaletteShowsEachActionWithItsKeyAndRunsIt() {
    rig.press(.control("p"))
    rig.type("rate 4")
    #expect(rig.lines.contains { $0.contains("Rate with 4 stars") && $0.contains(" 4 ") })
    rig.type("\n")
    #expect(rig.marks(of: 0).rating == 4)
    #expect(rig.text.contains("Photo 1: 4 stars. Press u to undo."))
  }

  @Test(arguments: Action.allCases.filter { $0 != .palette }) func everyActionIsFoundByItsTitle(action: Action) {
    rig.press(.control("p"))
    rig.type(action.title)
    guard case .menu(let menu) = rig.state.sheet else { return #expect(Bool(false), "no palette") }
    #expect(menu.matches.map(\.title).contains(action.title))
  }

  @Test func theSortMenuSetsTheOrder() {
    rig.type("o")
    #expect(rig.text.contains("Sharpness"))
    rig.type("date tak\n")
    #expect(rig.state.settings.rule.sort == .taken)
  }

  @Test func helpOpensOnTheKeysOfTheView() {
    rig.type("f?")
    #expect(rig.text.contains(Action.actualSize.title))
    #expect(!rig.text.contains(Action.sort.title))
    rig.type("?")
    #expect(rig.text.contains("Essentials"))
  }

  @Test func aSlideshowGoesOnUntilAKeyIsPressed() {
    rig.press(.control("p"))
    rig.type("slideshow\n")
    #expect(rig.scene.nextChange ?? .infinity <= rig.now + 4)
    rig.wait(4)
    rig.wait(4)
    #expect(rig.state.focus == 2)
    rig.type("x")
    rig.wait(4)
    #expect(rig.state.focus == 2)
    #expect(rig.edits.isEmpty)
  }

  @Test func aDoubleClickOpensTheLoupeAndSelectsNothing() {
    rig.click(35, 5)
    rig.click(35, 5)
    #expect(rig.state.view == .loupe)
    #expect(rig.state.focus == 1)
    #expect(rig.selected == [])
  }
}
