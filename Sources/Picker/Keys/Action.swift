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
  case unclass, palette, sort, slideshow, open, play
  case rotateLeft = "rotate-left"
  case rotateRight = "rotate-right"
  case parent = "parent-folder"
  case thisDay = "this-day"
  case carryMarks = "carry-marks"
  case splitStack = "split-stack"
  case joinStacks = "join-stacks"
  case selectPicks = "select-picks"
  case progress
  case faces
  case nextFace = "next-face"
  case samePerson = "same-person"
  case previousGroup = "previous-group"
  case nextGroup = "next-group"
  case previousFrame = "previous-frame"
  case nextFrame = "next-frame"
}
