import Geometry
import Input
import Model
import Photos

/// A list of things to do, which typed words narrow. The command palette is one.
package struct Menu: SheetState {
  package struct Item: Sendable {
    enum Command: Sendable {
      case binding(Keymap.Binding)
      case sort(PhotoColumn)
      case join([PhotoID], as: SeriesKind)
    }

    package let title: String
    /// Its key, or what else stands at the end of its row.
    package let remark: String
    let command: Command
    /// Other words that find it.
    var keywords: String = ""
    /// What people call it. These find it too, and put it first.
    var aliases: [String] = []
  }

  package let title: String
  package private(set) var field: TextField = TextField()
  package private(set) var matches: [Item]
  /// The match that Enter takes.
  package private(set) var row: Int
  private let items: [Item]

  init(_ title: String, items: [Item], row: Int = 0) {
    self.title = title
    self.items = items
    self.row = row
    matches = items
  }

  package var itemCount: Int { items.count }

  mutating func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent {
    if let step = input.listStep {
      row = (row + step).clamped(0, matches.count - 1)
      return .stay
    }
    switch input {
    case .key(.escape): return .close
    case .key(.enter): return matches.isEmpty ? .stay : .carryOut(matches[row].command)
    case .click(.suggestion(let index)) where matches.indices.contains(index): return .carryOut(matches[index].command)
    default:
      let former: String = field.text
      field.edit(with: input)
      if field.text != former { findMatches() }
    }
    return .stay
  }

  /// Each typed word must begin a word of the item. An item with that very alias comes first, then those with the whole
  /// words, and among equals those whose titles begin as the text does.
  private mutating func findMatches() {
    let typed: [Substring] = Self.words(of: field.text)
    let found: [Item] = items.filter { item in
      let own: [Substring] = Self.words(of: ([item.title, item.keywords] + item.aliases).joined(separator: " "))
      return typed.allSatisfy { word in own.contains { $0.hasPrefix(word) } }
    }
    func rank(_ item: Item) -> Int {
      let title: [Substring] = Self.words(of: item.title)
      if item.aliases.contains(typed.joined(separator: " ")) { return 0 }
      let hasWholeWords: Bool = typed.allSatisfy { title.contains($0) || title.contains($0 + "s") }
      return (hasWholeWords ? 1 : 3) + (zip(title, typed).allSatisfy { $0.hasPrefix($1) } ? 0 : 1)
    }
    matches = typed.isEmpty ? items : (0...4).flatMap { place in found.filter { rank($0) == place } }
    row = 0
  }

  private static func words(of text: String) -> [Substring] { text.lowercased().split { !$0.isLetter && !$0.isNumber } }
}

extension Menu {
  /// Every action, then the user's own bindings. Plain moves come last, since nobody looks for those.
  static func palette(for keymap: Keymap) -> Menu {
    let actions: [Action] = ActionEntry.groups.flatMap(\.entries).flatMap(\.actions).map(\.action).filter {
      $0 != .palette
    }
    func isMove(_ action: Action) -> Bool { action.traits.contains(.onlyMoves) }
    let builtIn: [Item] = (actions.filter { !isMove($0) } + actions.filter(isMove)).map {
      Item(
        title: $0.title, remark: keymap.keys(for: $0).first?.name ?? "", command: .binding(.action($0)),
        keywords: $0.rawValue, aliases: $0.aliases)
    }
    let users: [Item] = keymap.bindings.compactMap { key, binding in
      switch binding {
      case .action, .classDigit, .ignore: nil
      default: Item(title: binding.summary, remark: key.name, command: .binding(binding))
      }
    }
    return Menu("Commands", items: builtIn + users)
  }
}
