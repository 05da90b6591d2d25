import Geometry
import Graphics
import Photos
import Picker

extension Painter {
  func paintSheet() {
    switch state.sheet {
    case .menu(let menu): present(menu.title, menuList(menu), footer: "Type to narrow · Enter choose · Esc cancel")
    case .help(let sheet) where sheet.essentials != nil:
      present(
        "Keys", help([sheet.essentials ?? []], rows: 0..<screen.height, summaryWidth: 42),
        footer: "Press \(state.settings.keymap.name(of: .help)) again for all keys")
    case .help(let sheet):
      let columns = HelpSheet.columns(for: state.settings.keymap, on: screen.size)
      let height = HelpSheet.height(on: screen.size)
      let footer = columns.contains { $0.count > height } ? "↑ ↓ for more" : nil
      present("Keys", help(columns, rows: sheet.scroll..<sheet.scroll + height), footer: footer, isTight: true)
    case .confirmCancel: present("Cancel?", cancelQuestion)
    case .edit(let form):
      present(
        state.name(of: form.photos), editForm(form), footer: "Tab next field · Ctrl-S save · Esc cancel")
    case .tags(let form):
      present("Tags of " + state.name(of: form.photos), tagForm(form), footer: "Tab complete · Enter save · Esc cancel")
    case .classes(let chooser):
      present("Class of " + state.name(of: chooser.photos), classList(chooser), footer: "Enter give · Esc cancel")
    case .albumName(let form): present(form.renaming == nil ? "Save album" : "Rename album", albumNameForm(form))
    case .pickList(let form): present("Select a list of picks", pickListForm(form), footer: "Enter select · Esc cancel")
    case .albums(let browser): present("Albums", albumList(browser))
    case .finish(let form):
      let footer: String =
        form.part == .kind ? "c m e s t choose · Enter go on · Esc cancel" : "Tab next field · Enter go on · Esc cancel"
      present(form.choice.map(state.name(of:)) ?? "", finishForm(form), footer: footer)
    case .operation(let sheet): present(sheet.title, operationSheet(sheet))
    case .filter(let prompt):
      cover(with: filterHelp(for: prompt), .bottomLeading)
      canvas.frame.urgentRows += canvas.frame.covers.last?.rows ?? 0..<0
    case .search: cover(with: searchHelp, .bottomLeading)
    case .modelOffer(let offer): present("Search by meaning", modelOffer(offer))
    case .jump: break
    case nil:
      guard let notice = overlongNotice else { break }
      let text = Paragraph(notice.text, notice.isWarning ? theme.warning : theme.plain)
      cover(with: text.padding(x: 1).frame(width: .max), .bottomLeading)
    }
  }

  private func present(_ title: String, _ body: any View, footer: String? = nil, isTight: Bool = false) {
    let roomy: Bool = !isTight && screen.height >= 20
    var sheet: any View = body.padding(x: screen.width > 84 || roomy ? 2 : 1, y: roomy ? 1 : 0).border(theme.faint)
      .overlay(Text(" \(title) ", theme.plain.bold, keepsEnd: true).padding(x: 2), .topLeading)
    if let footer { sheet = sheet.overlay(Text(" \(footer) ", theme.muted).unsqueezed.padding(x: 2), .bottom) }
    cover(with: sheet, .center)
  }

  private func cover(with view: any View, _ alignment: Alignment) {
    let area: Rect = canvas.place(view.background(theme.bar).hotspot(.inert), in: screen.inset(x: 0, y: 1), alignment)
    canvas.frame.covers.append(area)
  }

  func progressBar(_ fraction: Double) -> any View {
    let width: Int = max(1, min(Self.sheetWidth, screen.width - 6))
    let filled = Int(fraction * Double(width))
    return Row {
      Text(String(repeating: "━", count: filled), theme.heading)
      Text(String(repeating: "─", count: width - filled), theme.faint)
    }
  }

  private func help(_ columns: [[HelpLine]], rows: Range<Int>, summaryWidth: Int = 24) -> any View {
    Row(spacing: 2) {
      for lines in columns {
        let keyWidth: Int =
          lines.map { if case .keys(let keys, _) = $0 { min(16, keys.columns) } else { 0 } }.max() ?? 0
        Column {
          for line in lines.dropFirst(rows.lowerBound).prefix(rows.count) {
            switch line {
            case .title(let title): Text(title, theme.heading)
            case .gap: Text(" ")
            case .keys(let keys, let summary):
              Row(spacing: 1) {
                Text(keys, theme.plain.bold).frame(width: keyWidth, height: 1)
                Text(summary, theme.muted).frame(width: summaryWidth)
              }
            }
          }
        }
      }
    }
  }

  private var cancelQuestion: any View {
    Column(spacing: 1, alignment: .top) {
      Paragraph("Leave without printing the \(counted(state.selection.count, "selected photo"))?", alignment: .top)
      Row(spacing: 2) {
        button("y  Leave", hotspot: .key("y"))
        button("n  Stay", hotspot: .key("n"))
      }.priority(1)
    }
  }
}
