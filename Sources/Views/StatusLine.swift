import Geometry
import Graphics
import Photos
import Picker

extension Painter {
  /// The position and the count, always; then a prompt, a notice, or hints at the main keys.
  var statusLine: any View {
    let count: Int = state.selection.count
    let total: Int = state.arrangement.count
    let limit: String = state.settings.limit.map { " (max \($0))" } ?? ""
    return Row(spacing: 2) {
      Text("\(min(total, state.position + 1))/\(total)\(state.isReceivingItems ? "…" : "")", theme.plain.bold).priority(
        9)
      Text(
        count == 0 ? "0 selected" + limit : " \(count) selected\(limit) ", count == 0 ? theme.muted : theme.highlight
      ).priority(8)
      if let prompt {
        prompt
      } else if let notice = state.notice {
        Text(notice.text, notice.isWarning ? theme.warning : theme.plain)
      } else {
        saveState.map { Text($0, theme.faint).unsqueezed.priority(7) }
        Spacer()
        for (index, (action, meaning)) in hints.enumerated() where !state.settings.keymap.keys(for: action).isEmpty {
          hint(state.settings.keymap.name(of: action), meaning, hotspot: .action(action)).priority(
            action == .help ? 1 : -index)
        }
      }
    }.padding(x: 1).frame(width: .max, height: 1).background(theme.bar).hotspot(.inert)
  }

  func hint(_ key: String, _ meaning: String, hotspot: Hotspot?) -> any View {
    Row(spacing: 1) {
      Text(key, theme.plain.bold)
      Text(meaning, theme.muted)
    }.hotspot(hotspot).unsqueezed
  }

  private var saveState: String? {
    state.saving.isPending
      ? (state.saving.trouble == nil ? "saving…" : "not saved") : state.saving.hasJustSaved ? "saved" : nil
  }

  private var hints: [(Action, String)] {
    if state.comparison != nil {
      return [
        (.toggle, "select"), (.drop, "drop"), (.actualSize, "100%"), (.back, "back"), (.peaking, "peaking"),
        (.help, "help"),
      ]
    }
    if state.isLoupeOpen {
      let framing: Framing? = state.focusedFraming
      let pans: Bool = state.magnifier.zoom != nil || framing?.sphere != nil
      return [(.toggle, "select"), pans ? (.pageDown, "next") : (.actualSize, "100%"), (.back, "back")]
        + (framing?.sphere == nil ? [] : [(.flatten, "flat")]) + [
          (.larger, "zoom"), (.details, "details"), (.peaking, "peaking"), (.help, "help"),
        ]
    }
    let isOnStack: Bool = state.focusedItem.flatMap(state.arrangement.stack(with:)) != nil
    return [(.toggle, "select"), (.accept, "done")] + (isOnStack ? [(.compare, "compare"), (.openStack, "open")] : [])
      + [
        (.nextView, "view"), (.loupe, "loupe"), (.filter, "filter"), (.back, "quit"), (.stack, "bursts"),
        (.nextSort, "sort"), (.help, "help"),
      ]
  }

  private var prompt: (any View)? {
    let (sign, field, mistake): (String, TextField, QueryError?)
    switch state.sheet {
    case .jump(let text): (sign, field, mistake) = ("Go to ID or position:", text, nil)
    case .filter(let filter): (sign, field, mistake) = ("/", filter.field, filter.mistake)
    default: return nil
    }
    return Row(spacing: 1) {
      Text(sign, TextStyle(theme.accent, .bold))
      FieldView(
        field: field, style: theme.bar, cursorStyle: theme.focus, mark: mistake.map { ($0.offset, theme.highlight) })
    }
  }
}
