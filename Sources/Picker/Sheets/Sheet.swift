import Geometry
import Input
import LibraryAPI
import Model
import Photos
import Querying

/// What lies over the view and takes the keys. Each owns its state, and tells the picker what it wants done.
package enum Sheet: Sendable {
  case help(HelpSheet)
  case menu(Menu)
  case confirmCancel(CancelQuestion)
  case jump(JumpPrompt)
  case filter(FilterPrompt)
  case search(SearchPrompt)
  case modelOffer(ModelOffer)
  case edit(EditForm)
  case tags(TagForm)
  case classes(ClassChooser)
  case albumName(AlbumNameForm)
  case albums(AlbumBrowser)
  case finish(FinishForm)
  case operation(OperationSheet)
  case pickList(PickListForm)

  mutating func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent {
    func pass<State: SheetState>(to old: State, _ wrap: (State) -> Sheet) -> SheetIntent {
      var state = old
      let intent = state.handle(input, in: context)
      self = wrap(state)
      return intent
    }
    switch self {
    case .help(let state): return pass(to: state, Sheet.help)
    case .menu(let state): return pass(to: state, Sheet.menu)
    case .confirmCancel(let state): return pass(to: state, Sheet.confirmCancel)
    case .jump(let state): return pass(to: state, Sheet.jump)
    case .filter(let state): return pass(to: state, Sheet.filter)
    case .search(let state): return pass(to: state, Sheet.search)
    case .modelOffer(let state): return pass(to: state, Sheet.modelOffer)
    case .edit(let state): return pass(to: state, Sheet.edit)
    case .tags(let state): return pass(to: state, Sheet.tags)
    case .classes(let state): return pass(to: state, Sheet.classes)
    case .albumName(let state): return pass(to: state, Sheet.albumName)
    case .albums(let state): return pass(to: state, Sheet.albums)
    case .pickList(let state): return pass(to: state, Sheet.pickList)
    case .finish(let state): return pass(to: state, Sheet.finish)
    case .operation(let state): return pass(to: state, Sheet.operation)
    }
  }
}

protocol SheetState: Sendable {
  mutating func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent
}

enum SheetInput {
  case key(Key)
  case paste(String)
  case click(Hotspot?)
  /// 1 towards the end, or -1.
  case wheel(Int)
  /// The albums have been read.
  case albums([AlbumSummary])

  /// How many rows it moves through a list that is narrowed by typing.
  var listStep: Int? {
    switch self {
    case .key(.arrow(.down)), .key(.tab), .key(.control("n")): 1
    case .key(.arrow(.up)), .key(.backTab), .key(.control("p")): -1
    case .key(.pageDown): 10
    case .key(.pageUp): -10
    case .wheel(let notches): notches
    default: nil
    }
  }
}

/// All that a sheet may know of the picker.
struct SheetContext {
  let keymap: Keymap
  let screen: Size
  let isReadOnly: Bool
  let suggestions: Suggestions?
  /// The latest last.
  let pastQueries: [String]
  /// Nil without `--table`.
  let table: PhotoTable?
}

enum SheetIntent {
  case stay, close, cancelRun, refuseEdit
  case open(Sheet)
  case carryOut(Menu.Item.Command)
  case moveFocus(Direction)
  case scroll(Int)
  case jump(String)
  /// The prompt stays open.
  case filter(String)
  case keepFilter(String)
  /// Tab is pressed again once they have come.
  case waitForSuggestions
  /// Nil ends any. The photo is where Esc goes back to, if not the focused one.
  case search(Search?, from: PhotoID? = nil)
  case download, stopDownloading
  case jumpToPeriod(Period)
  case restoreFilter(String, focus: PhotoID?)
  case mark([PhotoID], Marks, tags: TagChange = TagChange())
  case clearMarks([PhotoID])
  case giveClass(String, [PhotoID])
  case selectPicks(PickList)
  case prepareOperation(FileOperation, Choice)
  case startOperation(FileOperation, Choice)
  case saveAlbum(String)
  /// Enter is pressed again once the names in use are known.
  case waitForAlbums
  case openAlbum(String)
  /// Then the list of albums shows again. A nil request changes nothing.
  case returnToAlbums(after: AlbumRequest?)
  case deleteAlbum(String)
}
