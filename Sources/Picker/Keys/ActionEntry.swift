import Input

/// One line of help: related actions, each with its default keys.
package struct ActionEntry: Sendable {
  package let actions: [(action: Action, keys: [Key])]
  package let summary: String
  /// A shorter way to write the default keys.
  let shorthand: String?

  init(_ summary: String, _ actions: KeyValuePairs<Action, [Key]>, shorthand: String? = nil) {
    self.actions = actions.map { ($0.key, $0.value) }
    self.summary = summary
    self.shorthand = shorthand
  }

  /// The table behind the keys, the help screen and the manual page.
  package static let groups: [(title: String, entries: [ActionEntry])] = [
    ("Essentials", essentials), ("Select", selecting), ("Judge", judging), ("Mark", marking), ("Find", finding),
    ("Move", moving), ("Look", looking), ("Other", others),
  ]

  private static let essentials: [ActionEntry] = [
    ActionEntry(
      "move the focus",
      [
        .left: [.arrow(.left), "h"], .down: [.arrow(.down), "j"], .up: [.arrow(.up), "k"],
        .right: [.arrow(.right), "l"],
      ],
      shorthand: "arrows hjkl"),
    ActionEntry("select, or not", [.toggle: [.space]]),
    ActionEntry("print the selection", [.accept: [.enter, .control("d")]]),
    ActionEntry("close, or cancel", [.back: ["q", .escape]]),
    ActionEntry("loupe; compare", [.loupe: ["f"], .compare: ["c"]]),
    ActionEntry(
      "stars", [.rate0: ["0"], .rate1: ["1"], .rate2: ["2"], .rate3: ["3"], .rate4: ["4"], .rate5: ["5"]],
      shorthand: "0-5"),
    ActionEntry("reject, or lift it", [.reject: ["x"]]),
    ActionEntry("undo, redo", [.undo: ["u"], .redo: ["U"]]),
    ActionEntry("filter", [.filter: ["/"]]),
    ActionEntry("grid, list, carousel", [.nextView: ["v"]]),
    ActionEntry("whole photos, or tiles", [.nextLayout: ["w"]]),
    ActionEntry("find any command", [.palette: [.control("p")]]),
  ]

  private static let moving: [ActionEntry] = [
    ActionEntry("a page", [.pageUp: [.pageUp], .pageDown: [.pageDown]]),
    ActionEntry("first, last", [.first: [.home, "g"], .last: [.end, "G"]]),
    ActionEntry("previous, next group", [.previousGroup: ["["], .nextGroup: ["]"]]),
    ActionEntry("up to the parent folder", [.parent: [.backspace]]),
    ActionEntry("to a date, ID, position", [.jump: [":"]]),
  ]

  private static let selecting: [ActionEntry] = [
    ActionEntry("select and advance", [.toggleAndAdvance: [.tab]]),
    ActionEntry(
      "extend",
      [
        .extendLeft: [.shiftArrow(.left)], .extendDown: [.shiftArrow(.down)], .extendUp: [.shiftArrow(.up)],
        .extendRight: [.shiftArrow(.right)],
      ], shorthand: "Shift-arrows"),
    ActionEntry("from the last to here", [.selectRange: ["V"]]),
    ActionEntry("all shown, none, invert", [.selectAll: ["a"], .selectNone: ["A"], .invert: ["*"]]),
    ActionEntry("from a list of names", [.selectPicks: []]),
    ActionEntry("print the focused one", [.acceptFocused: []]),
    ActionEntry("copy the IDs", [.copy: ["y"]]),
    ActionEntry("copy/move/trash/export", [.finish: ["E"]]),
  ]

  private static let looking: [ActionEntry] = [
    ActionEntry("larger, smaller; zoom", [.larger: ["+", "="], .smaller: ["-"]], shorthand: "+ -"),
    ActionEntry("next corner style", [.nextCorners: ["r"]]),
    ActionEntry("next scroll behaviour", [.nextScroll: ["s"]]),
    ActionEntry("next transition", [.nextTransition: ["t"]]),
    ActionEntry("details panel", [.details: ["i"]]),
    ActionEntry("this day in earlier years", [.thisDay: []]),
    ActionEntry("count the kept and unseen", [.progress: []]),
    ActionEntry("slideshow", [.slideshow: []]),
    ActionEntry("open in another program", [.open: []]),
    ActionEntry("play a video", [.play: []]),
  ]

  private static let judging: [ActionEntry] = [
    ActionEntry("fit or 100%", [.actualSize: ["z"]]),
    ActionEntry("zoom to the next face", [.nextFace: ["Z"]]),
    ActionEntry("close-ups of the faces", [.faces: []]),
    ActionEntry("focus peaking; clipping", [.peaking: ["F"], .clipping: ["H"]]),
    ActionEntry("step through a clip", [.previousFrame: [","], .nextFrame: ["."]]),
    ActionEntry("flat or look-around", [.flatten: ["P"]]),
    ActionEntry("drop from the comparison", [.drop: ["d"]]),
  ]

  private static let marking: [ActionEntry] = [
    ActionEntry(
      "red, yellow, green, blue", [.labelRed: ["6"], .labelYellow: ["7"], .labelGreen: ["8"], .labelBlue: ["9"]],
      shorthand: "6-9"),
    ActionEntry("choose a class by name", [.chooseClass: []]),
    ActionEntry("take the class away", [.unclass: []]),
    ActionEntry("title and note; tags", [.edit: ["e"], .tags: ["T"]]),
    ActionEntry("rotate left, right", [.rotateLeft: [], .rotateRight: []]),
    ActionEntry("mark all selected", [.many: ["m"]]),
    ActionEntry("keep; reject the others", [.keep: ["K"]]),
    ActionEntry("marks to the original", [.carryMarks: ["R"]]),
    ActionEntry("save an album; albums", [.saveAlbum: ["S"], .albums: ["L"]]),
  ]

  private static let finding: [ActionEntry] = [
    ActionEntry("by meaning; more like it", [.search: ["\\"], .like: ["M"]]),
    ActionEntry("more of this person", [.samePerson: []]),
    ActionEntry("folders", [.folders: ["D"]]),
    ActionEntry("sort order; reverse", [.sort: ["o"], .reverse: ["O"]]),
    ActionEntry("next sort order", [.nextSort: []]),
    ActionEntry("panoramas only", [.panoramas: ["p"]]),
    ActionEntry("add videos and graphics", [.include: ["I"]]),
    ActionEntry("stack bursts; open one", [.stack: ["b"], .openStack: ["B"]]),
    ActionEntry("split, join stacks", [.splitStack: [], .joinStacks: []]),
  ]

  private static let others: [ActionEntry] = [
    ActionEntry("leave, printing nothing", [.leave: ["Q"]]),
    ActionEntry("cancel at once", [.abort: [.control("c")]]),
    ActionEntry("suspend", [.suspend: [.control("z")]]),
    ActionEntry("redraw", [.redraw: [.control("l")]]),
    ActionEntry("this help", [.help: ["?"]]),
  ]
}
