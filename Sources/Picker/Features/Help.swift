import Geometry
import Photos

/// A row of the help screen.
package enum HelpLine: Equatable, Sendable {
  case title(String)
  case keys(String, summary: String)
  case gap
}

extension PickerState {
  /// The rows that the help screen has room for.
  package var helpHeight: Int { max(1, display.size.height - 4) }

  /// The keys in force, in as many columns as fit.
  package var helpColumns: [[HelpLine]] {
    let keymap: Keymap = settings.keymap
    var groups: [[HelpLine]] = ActionEntry.groups.map { title, entries in
      [.title(title)] + entries.map { .keys(keymap.names(for: $0), summary: $0.summary) }
    }
    let commands: [HelpLine] = keymap.bindings.compactMap { key, binding in
      if case .run(let command) = binding { .keys(key.name, summary: String(command.text.prefix(25))) } else { nil }
    }
    if !commands.isEmpty { groups.append([.title("Run")] + commands) }
    let count: Int = (display.size.width / 40).clamped(1, 3)
    let share: Int = groups.reduce(0) { $0 + $1.count + 1 } / count
    return groups.reduce(into: [[]]) { columns, group in
      if columns.count < count && columns[columns.count - 1].count + group.count / 2 >= share { columns.append([]) }
      columns[columns.count - 1] += (columns[columns.count - 1].isEmpty ? [] : [.gap]) + group
    }
  }
}
