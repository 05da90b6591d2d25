import Input

/// Everything that a key can do. The raw value is its name for `--bind`.
package enum Action: String, CaseIterable, Sendable {
  case up, down, left, right, first, last, jump
  case pageUp = "page-up"
  case pageDown = "page-down"
  case toggle, invert, accept, back, abort
  case toggleAndAdvance = "toggle-next"
  case extendUp = "extend-up"
  case extendDown = "extend-down"
  case extendLeft = "extend-left"
  case extendRight = "extend-right"
  case selectRange = "select-range"
  case selectAll = "select-all"
  case selectNone = "select-none"
  case nextView = "next-view"
  case nextLayout = "next-layout"
  case nextCorners = "next-corners"
  case nextScroll = "next-scroll"
  case nextTransition = "next-transition"
  case larger, smaller, details, loupe, compare, peaking, clipping, flatten, drop
  case actualSize = "actual-size"
  case rate0 = "rate-0"
  case rate1 = "rate-1"
  case rate2 = "rate-2"
  case rate3 = "rate-3"
  case rate4 = "rate-4"
  case rate5 = "rate-5"
  case labelRed = "label-red"
  case labelYellow = "label-yellow"
  case labelGreen = "label-green"
  case labelBlue = "label-blue"
  case reject, edit, undo, redo, filter, reverse, panoramas, stack, albums, copy, help, redraw, suspend
  case nextSort = "next-sort"
  case openStack = "open-stack"
  case saveAlbum = "save-album"
  case search, like, include, folders, many, keep, tags, finish, leave
  case acceptFocused = "accept-focused"
  case chooseClass = "choose-class"
  case unclass
  case previousGroup = "previous-group"
  case nextGroup = "next-group"
  case previousFrame = "previous-frame"
  case nextFrame = "next-frame"
}

/// One line of help: related actions, each with its default keys.
package struct ActionEntry: Sendable {
  package let actions: [(action: Action, keys: [Key])]
  package let summary: String
  /// A shorter way to write the default keys.
  package let shorthand: String?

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
    ActionEntry("print the selection", [.accept: [.enter]]),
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
  ]

  private static let moving: [ActionEntry] = [
    ActionEntry("a page", [.pageUp: [.pageUp], .pageDown: [.pageDown]]),
    ActionEntry("first, last", [.first: [.home, "g"], .last: [.end, "G"]]),
    ActionEntry("previous, next group", [.previousGroup: ["["], .nextGroup: ["]"]]),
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
  ]

  private static let judging: [ActionEntry] = [
    ActionEntry("fit or 100%", [.actualSize: ["z"]]),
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
    ActionEntry("next mark is for many", [.many: ["m"]]),
    ActionEntry("keep; reject the others", [.keep: ["K"]]),
    ActionEntry("save an album; albums", [.saveAlbum: ["S"], .albums: ["L"]]),
  ]

  private static let finding: [ActionEntry] = [
    ActionEntry("by meaning; more like it", [.search: ["\\"], .like: ["M"]]),
    ActionEntry("folders", [.folders: ["D"]]),
    ActionEntry("next sort order; reverse", [.nextSort: ["o"], .reverse: ["O"]]),
    ActionEntry("panoramas only", [.panoramas: ["p"]]),
    ActionEntry("add videos and graphics", [.include: ["I"]]),
    ActionEntry("stack bursts; open one", [.stack: ["b"], .openStack: ["B"]]),
  ]

  private static let others: [ActionEntry] = [
    ActionEntry("leave, printing nothing", [.leave: ["Q"]]),
    ActionEntry("cancel at once", [.abort: [.control("c")]]),
    ActionEntry("suspend", [.suspend: [.control("z")]]),
    ActionEntry("redraw", [.redraw: [.control("l")]]),
    ActionEntry("this help", [.help: ["?"]]),
  ]
}
