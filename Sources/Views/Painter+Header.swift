import Geometry
import Graphics
import Photos
import Picker

extension Painter {
  /// What is open on the left, and how it is being shown on the right.
  var header: any View {
    Row(spacing: 2) {
      if state.view == .carousel && state.comparison == nil {
        carouselTitle
      } else if state.inspector.isLoupeOpen, state.comparison == nil, let photo = state.focusedPhoto {
        let fields: (any View)? = namedFieldValues(of: photo, style: theme.plain.bold)
        if fields == nil { Text("picksel", theme.heading).priority(3) }
        Text(headerTitle, theme.plain, keepsEnd: true).frame(
          width: fields == nil ? nil : min(headerTitle.columns, screen.width / 5)
        )
        .priority(fields == nil ? -1 : 2)
        classBadge(for: photo, room: Classes.longestShown)?.priority(3)
        fields?.priority(2)
      } else {
        Text("picksel", theme.heading).priority(3)
        Text(headerTitle, theme.plain, keepsEnd: true).priority(-1)
      }
      Spacer()
      if let trouble = state.status.saving.warning { Text(trouble, theme.warning).priority(2) }
      unlistedNotice?.priority(2)
      for (index, mode) in modes.enumerated() { Text(mode, theme.muted).unsqueezed.priority(index < 2 ? 1 : -2) }
      if state.view == .carousel && state.comparison == nil { carouselButtons.priority(4) }
    }.padding(x: 1).frame(width: .max, height: 1).background(theme.bar).hotspot(.inert)
  }

  /// What `--header` says.
  var usersHeader: any View {
    Column { for line in state.headerLines { Text(line, theme.heading).padding(x: 1).frame(width: .max, height: 1) } }
      .background(theme.bar).hotspot(.inert)
  }

  /// It shortens before it goes, since a card may be formatted on the strength of what shows.
  private var unlistedNotice: (any View)? {
    let unlisted: Unlisted = state.photos.unlisted
    guard let summary = unlisted.summary else { return nil }
    let keymap: Keymap = state.settings.keymap
    let count: Int = unlisted.videos + unlisted.graphics
    let isRoomy: Bool = screen.width >= 50 + summary.count + (state.isInspecting ? 20 : 0)
    let offer: String =
      keymap.keys(for: .include).isEmpty || !isRoomy
      ? "" : ". Press \(keymap.name(of: .include)) to show \(count == 1 ? "it" : "them")."
    return Text("\(isRoomy ? summary : String(count)) hidden\(offer)", theme.warning).hotspot(.action(.include))
      .unsqueezed
  }

  private var currentTitle: String {
    let neighbours: [PhotoID] = [state.focus - 1, state.focus + 1].compactMap(state.arrangement.photo(at:))
    return state.focusedPhoto.map { title(of: $0, among: neighbours) ?? state.photos.list.name(of: $0) } ?? state
      .focusedSubfolder?.text ?? ""
  }

  private var headerTitle: String { state.isInspecting ? currentTitle : chosenFolder ?? surroundings.title }

  private var chosenFolder: String? {
    (state.arrangement.folderPath ?? (state.browser.canGoUp ? state.arrangement.openFolder?.prefix : nil)).map(
      folderName)
  }

  /// In the views that have no headings.
  private var currentGroup: String? {
    guard state.view == .carousel || state.view == .loupe, state.comparison == nil,
      state.rule.grouping != nil || state.rule.groupsCopies, case let groups = state.groups,
      let index = groups.index(at: state.focus)
    else { return nil }
    return heading(of: groups.positions(of: index), in: groups).title
  }

  private var carouselTitle: any View { Text(currentTitle, theme.plain.bold, keepsEnd: true).priority(1) }

  private var carouselButtons: any View {
    Row(spacing: 1) {
      button("‹", isEnabled: state.focus > -state.arrangement.subfolders.count, hotspot: .action(.left))
      button("›", isEnabled: state.focus < state.arrangement.count - 1, hotspot: .action(.right))
    }
  }

  func button(_ title: String, isEnabled: Bool = true, isFocused: Bool = false, hotspot: Hotspot) -> any View {
    let style: TextStyle = !isEnabled ? theme.faint : isFocused ? theme.focus : theme.field.bold
    return Text(" \(title) ", style).hotspot(isEnabled ? hotspot : .inert)
  }

  /// Most telling first.
  private var modes: [String] {
    let settings: Settings = state.settings
    let rule = settings.rule.inSearchOrder
    let order = (rule.sort == .given ? "given order" : "by \(rule.sort.name)") + (rule.isReversed ? " ↓" : "")
    let parts: [String?] = [
      doubt ?? searchCoverage ?? progress.map { "\($0.task): \($0.percent)% done" },
      rule.search.map { Self.brief($0.search.title) },
      state.arrangement.picks.flatMap {
        $0.missing.isEmpty ? nil : Self.brief("missing " + $0.missing.joined(separator: ", "))
      },
      state.inspector.nextSlide != nil ? "slideshow" : state.isInspecting ? zoomName : nil,
      [settings.fixedText.nonEmpty.map(Self.brief), settings.queryText.nonEmpty.map { "/" + Self.brief($0) }].compactMap
      { $0 }
      .joined(separator: " ").nonEmpty,
      shootProgress, state.appearance.showsPanoramasOnly ? "panoramas" : nil,
      state.isInspecting && state.inspector.magnifier.showsPeaking ? "peaking" : nil,
      state.isInspecting && state.inspector.magnifier.showsClipping ? "clipping" : nil,
      state.comparison.flatMap { $0.waiting.isEmpty ? nil : "\($0.waiting.count) waiting" },
      state.view == .carousel || state.isInspecting ? chosenFolder.map { "in " + $0.suffix(24) } : nil, currentGroup,
      rule.isRanked || rule.search != nil ? "best first" : rule.sort != .given || rule.isReversed ? order : nil,
      copies, state.view == .list || state.view == .loupe ? nil : captionFields.joined(separator: " · ").nonEmpty,
      rule.isStacking ? counted(state.arrangement.stacks.groups.count, "stack") : nil,
      state.arrangement.subfolders.isEmpty || state.isInspecting
        ? nil : counted(state.arrangement.subfolders.count, "folder"),
      settings.isReadOnly ? "read-only" : nil,
      state.comparison != nil ? "compare" : state.viewport.isJustified ? "justified" : state.view.rawValue,
    ]
    return parts.compactMap { $0 }
  }

  private var shootProgress: String? {
    guard state.showsProgress, let (kept, rejected, unseen) = state.progress.counts(in: state.photos) else {
      return nil
    }
    return "\(kept) kept · \(rejected) rejected · \(unseen) unseen"
  }

  private static func brief(_ query: String) -> String { query.count > 30 ? query.prefix(29) + "…" : query }

  private var copies: String? {
    guard let kind = state.rule.soughtCopies, let copies = state.arrangement.copies, state.photos.hasCurrentCopies(kind)
    else {
      return nil
    }
    return "\(counted(copies.setCount, "set")) of \(kind.rawValue) copies"
      + (copies.extraBytes > 0 ? ", \(ByteCount.describe(copies.extraBytes)) in extras" : "")
  }

  private var doubt: String? {
    guard case .inDoubt(let count, _) = state.arrangement.completeness else { return nil }
    return state.arrangement.picks?.ambiguous.isEmpty == false
      ? counted(count, "ambiguous name") : "\(count) could not be checked"
  }

  private var zoomName: String? {
    guard let framing = state.focusedFraming else { return nil }
    if showsSeriesPreview { return shownSource }
    return framing.sphere == nil
      ? (shownSource.map { $0 + ", " } ?? "") + "zoom \(Int((framing.scale * 100).rounded()))%"
      : "\(Int(state.inspector.magnifier.fieldOfView * 180 / .pi))° wide"
  }
}
