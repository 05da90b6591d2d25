import Photos

/// How an action behaves while photos are still arriving, in a chain, and over a comparison or a sheet.
struct ActionTraits: OptionSet, Sendable {
  let rawValue: Int

  /// At the start of a run, it waits until the photos are listed.
  static let needsList: ActionTraits = ActionTraits(rawValue: 1 << 0)
  /// It waits for an arrangement that may hide the focused photo.
  static let waitsForOrder: ActionTraits = ActionTraits(rawValue: 1 << 1)
  /// In a chain, it is refused if the chain's photos have gone.
  static let needsItsPhotos: ActionTraits = ActionTraits(rawValue: 1 << 2)
  /// In a chain, it starts from the chain's photo, even if a mark has taken the focus elsewhere.
  static let startsFromFocus: ActionTraits = ActionTraits(rawValue: 1 << 3)
  /// The rest of a chain gets the photo that it moves to.
  static let movesFocus: ActionTraits = ActionTraits(rawValue: 1 << 4)
  /// The rest of a chain gets the selection that it leaves.
  static let changesSelection: ActionTraits = ActionTraits(rawValue: 1 << 5)
  /// It works on the view that a comparison hides, and so closes that first.
  static let closesComparison: ActionTraits = ActionTraits(rawValue: 1 << 6)
  /// On a control key, it also works in a sheet and during a wait.
  static let worksEverywhere: ActionTraits = ActionTraits(rawValue: 1 << 7)
  /// It changes marks or albums, and so is refused under `--read-only`.
  static let edits: ActionTraits = ActionTraits(rawValue: 1 << 8)
  /// It is a move by some distance and nothing else, and so can start from a photo's former place.
  static let onlyMoves: ActionTraits = ActionTraits(rawValue: 1 << 9)

  /// It acts on the focused photo, whatever is selected.
  static let takesFocusAlone: ActionTraits = ActionTraits(rawValue: 1 << 10)

  fileprivate static let onShown: ActionTraits = [.needsList, .waitsForOrder]
  fileprivate static let onPhotos: ActionTraits = [.onShown, .needsItsPhotos]
  fileprivate static let relativeMove: ActionTraits = [.needsList, .startsFromFocus, .movesFocus, .onlyMoves]
}

extension Action {
  var traits: ActionTraits {
    switch self {
    case .up, .down, .left, .right, .pageUp, .pageDown: .relativeMove
    case .previousGroup, .nextGroup: [.relativeMove, .waitsForOrder, .closesComparison]
    case .first, .last: [.needsList, .movesFocus, .closesComparison]
    case .toggle: [.onPhotos, .changesSelection]
    case .toggleAndAdvance, .extendUp, .extendDown, .extendLeft, .extendRight:
      [.onShown, .startsFromFocus, .movesFocus, .changesSelection]
    case .selectRange: [.onPhotos, .startsFromFocus, .changesSelection, .closesComparison]
    case .selectAll, .invert: [.onShown, .changesSelection, .closesComparison]
    case .selectNone: [.onShown, .changesSelection]
    case .undo, .redo: [.onShown, .movesFocus, .changesSelection]
    case .drop: [.onShown, .startsFromFocus, .movesFocus]
    case .openStack: [.onPhotos, .startsFromFocus, .closesComparison]
    case .rate0, .rate1, .rate2, .rate3, .rate4, .rate5, .reject, .labelRed, .labelYellow, .labelGreen, .labelBlue,
      .edit, .tags, .keep, .rotateLeft, .rotateRight:
      [.onPhotos, .edits, .takesFocusAlone]
    case .many, .chooseClass, .unclass, .saveAlbum, .carryMarks, .splitStack, .joinStacks: [.onPhotos, .edits]
    case .accept, .acceptFocused, .finish, .copy, .like, .compare, .peaking, .clipping, .flatten, .actualSize,
      .previousFrame, .nextFrame, .faces, .nextFace, .samePerson:
      .onPhotos
    case .search: [.needsList, .needsItsPhotos, .closesComparison]
    case .back, .leave: .needsList
    case .abort: [.needsList, .worksEverywhere]
    case .redraw, .suspend: .worksEverywhere
    case .open, .play: [.onPhotos, .takesFocusAlone]
    case .parent: [.onShown, .movesFocus, .closesComparison]
    case .slideshow: [.onShown, .closesComparison]
    case .jump, .filter, .thisDay, .sort, .nextSort, .reverse, .stack, .folders, .selectPicks: .closesComparison
    case .nextLayout, .nextCorners, .nextScroll, .nextTransition, .include, .albums: .waitsForOrder
    case .nextView, .larger, .smaller, .details, .loupe, .panoramas, .help, .palette, .progress: []
    }
  }

  /// The rating or label that the action gives.
  var marks: Marks? {
    switch self {
    case .rate0: Marks(rating: 0)
    case .rate1: Marks(rating: 1)
    case .rate2: Marks(rating: 2)
    case .rate3: Marks(rating: 3)
    case .rate4: Marks(rating: 4)
    case .rate5: Marks(rating: 5)
    case .reject: Marks(rating: Marks.rejected)
    case .labelRed: Marks(label: ColorLabel.red.rawValue)
    case .labelYellow: Marks(label: ColorLabel.yellow.rawValue)
    case .labelGreen: Marks(label: ColorLabel.green.rawValue)
    case .labelBlue: Marks(label: ColorLabel.blue.rawValue)
    default: nil
    }
  }
}

extension Keymap.Binding {
  /// A chain has none, since each of its steps answers for itself.
  var traits: ActionTraits {
    switch self {
    case .action(let action): action.traits
    case .tag: [.onPhotos, .edits, .takesFocusAlone]
    case .giveClass: [.onPhotos, .edits]
    case .classDigit: [.onShown, .edits]
    // A command may still be told of files that an earlier one has moved.
    case .run, .runSilently, .expect: .onShown
    case .reload: .waitsForOrder
    case .chain, .ignore: []
    }
  }

  var action: Action? { if case .action(let action) = self { action } else { nil } }
  var isRun: Bool { if case .run = self { true } else { isSilentCommand } }
}
