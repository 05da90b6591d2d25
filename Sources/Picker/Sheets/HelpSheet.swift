import Geometry
import Input
import Photos

/// A row of the help screen.
package enum HelpLine: Equatable, Sendable {
  case title(String)
  case keys(String, summary: String)
  case gap
}

/// The keys that matter in the current view, and on a second press all that are in force. Any other key closes it.
package struct HelpSheet: SheetState {
  package private(set) var scroll: Int = 0
  /// Nil once all keys are shown.
  package private(set) var essentials: [HelpLine]?

  init(essentials: [HelpLine]) { self.essentials = essentials }

  /// The rows that it has room for.
  package static func height(on screen: Size) -> Int { max(1, screen.height - 4) }

  mutating func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent {
    let height = Self.height(on: context.screen)
    let step: Int
    switch input {
    case .key(let key) where essentials != nil && context.keymap[key] == .action(.help):
      essentials = nil
      return .stay
    case .key(let key) where context.keymap[key] == .action(.palette): return .carryOut(.binding(.action(.palette)))
    case .key where essentials != nil: return .close
    case .key(let key):
      let steps: [Action: Int] = [.up: -1, .down: 1, .pageUp: 1 - height, .pageDown: height - 1]
      guard case .action(let action) = context.keymap[key], let rows = steps[action] else { return .close }
      step = rows
    case .wheel(let notches): step = notches
    case .click: return .close
    case .paste, .albums: return .stay
    }
    let longest = Self.columns(for: context.keymap, on: context.screen).map(\.count).max() ?? 0
    scroll = (scroll + step).clamped(0, longest - height)
    return .stay
  }

  /// In as many columns as fit.
  package static func columns(for keymap: Keymap, on screen: Size) -> [[HelpLine]] {
    var groups: [[HelpLine]] = ActionEntry.groups.map { title, entries in
      [.title(title)]
        + entries.compactMap { entry in keymap.names(for: entry).nonEmpty.map { .keys($0, summary: entry.summary) } }
    }
    let commands: [HelpLine] = keymap.bindings.compactMap { key, binding in
      switch binding {
      case .action, .tag, .classDigit, .ignore: nil
      default: .keys(key.name, summary: String(binding.summary.prefix(24)))
      }
    }
    let tags: [HelpLine] = keymap.bindings.compactMap { key, binding in
      if case .tag(let name) = binding { .keys(key.name, summary: name) } else { nil }
    }
    let digits: Int = Classes.digits.count { !keymap.keys(boundTo: .classDigit($0)).isEmpty }
    if digits > 0 { groups[0].insert(.keys(digits == 10 ? "0-9" : "digits", summary: "give a class, move on"), at: 3) }
    if !tags.isEmpty { groups.append([.title("Tag")] + tags) }
    if !commands.isEmpty { groups.append([.title("Yours")] + commands) }
    let count: Int = (screen.width / 40).clamped(1, 3)
    let share: Int = groups.reduce(0) { $0 + $1.count + 1 } / count
    return groups.reduce(into: [[]]) { columns, group in
      if columns.count < count && columns[columns.count - 1].count + group.count / 2 >= share { columns.append([]) }
      columns[columns.count - 1] += (columns[columns.count - 1].isEmpty ? [] : [.gap]) + group
    }
  }
}

extension Keymap.Binding {
  /// What it does, in a few words.
  var summary: String {
    switch self {
    case .action(let action): action.rawValue
    case .run(let command), .runSilently(let command): command.text
    case .reload(let command): "reload " + command.text
    case .tag(let name): "tag " + name
    case .giveClass(let name): "class " + name
    case .classDigit(let digit): String(digit)
    case .expect: "accept"
    case .chain(let steps): steps.map(\.summary).joined(separator: "+")
    case .ignore: "ignore"
    }
  }
}
