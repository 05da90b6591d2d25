import Geometry
import Graphics
import Model
import Photos
import Picker
import Querying

extension Painter {
  /// The position and the count, always; then a prompt, a notice, or hints at the main keys.
  var statusLine: any View {
    Row(spacing: 2) {
      Text(place, theme.plain.bold).priority(9)
      Text(selectedCount, state.selection.isEmpty ? theme.muted : theme.highlight).priority(8)
      if let wait = state.input.wait {
        Text(describe(wait), theme.plain)
        Spacer()
        hint("Esc", [.operation, .command].contains(wait.subject) ? "stop" : "give up", hotspot: nil).priority(7)
      } else if let many = state.picks.markedTogether {
        Text("Next mark applies to \(counted(many.count, "photo")):", theme.heading).priority(7)
        for (index, (keys, meaning)) in markingHints.enumerated() { hint(keys, meaning, hotspot: nil).priority(-index) }
      } else if let prompt {
        prompt
      } else if let notice = state.status.notice, overlongNotice == nil {
        Text(notice.text, notice.isWarning ? theme.warning : theme.plain)
        if !notice.isWarning { saveState.map { Text($0, theme.faint).unsqueezed.priority(-1) } }
      } else {
        saveState.map { Text($0, theme.faint).unsqueezed.priority(7) }
        if state.status.hasPhotosHere { hint("picksel .", "opens the photos here", hotspot: nil).priority(2) }
        Spacer()
        if state.focusedSubfolder != nil && !state.steersFolders { subfolderHints }
        if state.focusedSubfolder == nil && !state.arrangement.subfolders.isEmpty && !state.isInspecting {
          hint("↑", counted(state.arrangement.subfolders.count, "folder"), hotspot: nil).priority(0)
        }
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

  /// A notice that the status line would cut short. It is shown whole above that line.
  var overlongNotice: Notice? {
    guard let notice = state.status.notice, state.sheet == nil, state.input.wait == nil else { return nil }
    let padding: Int = 6
    return notice.text.columns > screen.width - place.columns - selectedCount.columns - padding ? notice : nil
  }

  private var selectedCount: String {
    let limit: String = state.settings.limit.map { " (max \($0))" } ?? ""
    return state.selection.isEmpty ? "0 selected" + limit : " \(state.selection.count) selected\(limit) "
  }

  private var place: String {
    let folders: Int = state.arrangement.subfolders.count
    guard state.focusedSubfolder == nil else { return "folder \(folders + state.focus + 1)/\(folders)" }
    let total: Int = state.arrangement.count
    return "\(min(total, state.position + 1))/\(total)\(state.arrangement.isListComplete ? "" : "…")"
  }

  /// Enter opens a subfolder, so another key must finish there.
  private var subfolderHints: any View {
    Row(spacing: 2) {
      hint("Enter", "open", hotspot: .action(.loupe))
      if !state.selection.isEmpty, let key = state.settings.keymap.keys(for: .accept).first(where: { $0 != .enter }) {
        hint(key.name, state.settings.operationKind?.rawValue ?? "done", hotspot: .action(.accept))
      }
    }.priority(2)
  }

  private func describe(_ wait: Wait) -> String {
    let held: [String] = state.input.heldNames
    let queue: String = held.isEmpty ? "" : ", then " + held.joined(separator: " ")
    let percent: String = progress.map { ": \($0.percent)%" } ?? ""
    switch wait.subject {
    case .command where state.input.isStoppingCommand: return "Stopping the command. Press Esc again to kill it."
    case .operation where queue.isEmpty: return ""
    case .search where queue.isEmpty: return wait.reason + "…"
    case .search, .allPhotos: return wait.reason + percent + queue
    case .details, .faces, .recheck, .command, .operation: return wait.reason + queue
    }
  }

  private var saveState: String? {
    guard state.status.saving.unsavedCount > 0 else { return state.status.hasJustSaved ? "saved" : nil }
    if state.status.saving.link != nil { return "\(state.status.saving.unsavedCount) to send" }
    return state.status.saving.trouble == nil ? "saving…" : "not saved"
  }

  private var markingHints: [(String, String)] {
    let name: (Action) -> String = state.settings.keymap.name(of:)
    if state.hasClasses {
      return [("0-9", "class"), (name(.reject), "reject"), (name(.edit), "edit"), (name(.tags), "tags")]
    }
    return [
      (name(.rate0) + "-" + name(.rate5), "stars"), (name(.reject), "reject"),
      (name(.labelRed) + "-" + name(.labelBlue), "label"), (name(.edit), "edit"), (name(.tags), "tags"),
    ]
  }

  /// Enter says so if it will move files.
  private var choosingHints: [(Action, String)] {
    let kind: FileOperation.Kind? = state.settings.operationKind
    let offersFinishing: Bool =
      kind == nil && !state.selection.isEmpty && state.photos.list.traits.hasFiles && !state.settings.isReadOnly
    return [(.toggle, "select"), (.accept, kind?.rawValue ?? "done")] + (state.hasClasses ? [(.undo, "undo")] : [])
      + (offersFinishing ? [(.finish, "copy/trash"), (.many, "mark them")] : [])
  }

  private var hints: [(Action, String)] {
    let isOnStack: Bool = state.focusedPhoto.flatMap(state.arrangement.stack(with:)) != nil
    let isOnSeries: Bool = state.focusedPhoto.flatMap(state.arrangement.stacks.kind(of:))?.needsEveryFrame == true
    if let comparison = state.comparison {
      let keeping: [(Action, String)] = [(.keep, isOnStack && !isOnSeries ? "keep" : "next")]
      return [(.toggle, "select")] + (isOnStack || comparison.panes.count == 1 ? keeping : []) + [
        (.drop, "drop"), (.actualSize, "100%"), (.back, "back"), (.peaking, "peaking"),
        (.help, "help"),
      ]
    }
    if state.inspector.isLoupeOpen {
      let framing: Framing? = state.focusedFraming
      let pans: Bool = state.inspector.magnifier.zoom != nil || framing?.sphere != nil
      let hasClip: Bool = state.focusedPhoto.flatMap { state.photos.kind(of: $0).known?.hasClip } == true
      let hasFaces: Bool = state.focusedPhoto.flatMap { state.photos.faces(of: $0).known?.isEmpty } == false
      return [(.toggle, "select")] + (hasClip ? [(.nextFrame, "step")] : hasFaces ? [(.nextFace, "face")] : []) + [
        pans ? (.pageDown, "next") : (.actualSize, "100%"), (.back, "back"),
      ]
        + (framing?.sphere == nil ? [] : [(.flatten, "flat")]) + [
          (.larger, "zoom"), (.details, "details"), (.peaking, "peaking"), (.help, "help"),
        ]
    }
    if state.steersFolders {
      return [
        (.right, "open"), (.accept, "to the photos"), (.selectAll, "select all"), (.folders, "hide"),
        (.back, "all folders"), (.help, "help"),
      ]
    }
    let leaving: (Action, String) = (.back, state.browser.canGoUp ? "up" : "quit")
    if state.focusedSubfolder != nil { return [leaving, (.filter, "find"), (.nextView, "view"), (.help, "help")] }
    if state.settings.rule.search != nil {
      return choosingHints + [
        (.back, "leave the search"), (.like, "more like this"), (.search, "change"), (.loupe, "loupe"), (.help, "help"),
      ]
    }
    let isOnCopy: Bool = state.focusedPhoto.flatMap { state.arrangement.copies?.index(of: $0) } != nil
    guard !isOnCopy else {
      return choosingHints
        + (state.rule.query.seeksExtras ? [(.selectAll, "all extras")] : [])
        + [(.compare, "compare"), (.nextGroup, "next set"), (.filter, "filter"), leaving, (.help, "help")]
    }
    let stackHints: [(Action, String)] = [(.compare, "compare"), (.keep, "keep"), (.openStack, "open")]
    return choosingHints + stackHints.filter { isOnStack && !(isOnSeries && $0.0 == .keep) }
      + (state.browser.canGoUp ? [leaving] : [])
      + [
        (.nextView, "view"), (.loupe, "loupe"), (.filter, "filter"),
      ] + (!state.photos.list.traits.hasFiles || state.arrangement.openFolder != nil ? [] : [(.folders, "folders")])
      + (state.browser.canGoUp
        ? [] : [state.folderPanel == nil && state.settings.rule.folder == nil ? leaving : (.back, "all folders")]) + [
        (.search, "search"), (.stack, "bursts"),
        (.sort, "sort"), (.help, "help"),
      ]
  }

  private var prompt: (any View)? {
    switch state.sheet {
    case .jump(let jump):
      Row(spacing: 1) {
        prompt("Go to ID or position:", jump.field, mistake: nil).priority(-1)
        if screen.width >= 76 { dateHint(for: jump) }
      }
    case .filter(let filter): prompt("/", filter.field, mistake: filter.mistake)
    case .search(let search): prompt("\\", search.field, mistake: nil)
    case .help, .menu, .confirmCancel, .modelOffer, .edit, .tags, .albumName, .albums, .classes, .finish, .operation,
      .pickList, nil:
      nil
    }
  }

  private func dateHint(for jump: JumpPrompt) -> (any View)? {
    guard !jump.field.text.isEmpty else { return Text("or a date: 2019-06", theme.faint) }
    guard jump.period != nil, let number = Int(jump.field.text.trimmed), number <= state.arrangement.count else {
      return nil
    }
    return hint("Tab", "the year", hotspot: .key(.tab))
  }

  private func prompt(_ sign: String, _ field: TextField, mistake: QueryError?) -> any View {
    Row(spacing: 1) {
      Text(sign, theme.heading)
      FieldView(
        field: field, style: theme.bar, cursorStyle: theme.focus, mark: mistake.map { ($0.offset, theme.mistake) })
    }
  }
}
