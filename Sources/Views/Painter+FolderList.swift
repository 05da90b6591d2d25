import Geometry
import Graphics
import Photos
import Picker

extension Painter {
  func paintFolders() {
    guard state.foldersWidth > 0, let panel = state.folderPanel else { return }
    let area = Rect(x: 0, y: state.content.y, width: state.foldersWidth, height: state.content.height)
    canvas.fill(area, style: theme.bar)
    canvas.hotspots.append((area, .inert))
    guard let (tree, counts) = state.arrangement.folders else { return }
    let chosen: Int = state.chosenFolderRow
    for index in panel.rows.indices.dropFirst(panel.scroll).prefix(state.folderRowCount) {
      let row: FolderPanel.Row = panel.rows[index]
      let style: TextStyle = index != chosen ? theme.bar : panel.hasKeys ? theme.focus : theme.field.bold
      let indent: Int = min(2 * max(0, row.depth - 1), area.width / 3)
      let name: String = index == 0 ? "All photos" : tree.folders[row.folder].name.text.nonEmpty ?? "/"
      let line = Row {
        if index > 0 {
          Text(
            String(repeating: " ", count: indent) + (row.isOpen.map { $0 ? "▾ " : "▸ " } ?? "  "),
            index == chosen ? style : theme.faint
          )
          .hotspot(row.isOpen == nil ? nil : .folderMark(index)).priority(1)
        }
        Text(name, style)
        Spacer()
        Text(" \(counts[row.folder])", index == chosen ? style : theme.faint).priority(2)
      }
      canvas.place(
        line.padding(x: 1).background(style).hotspot(.folder(index)),
        in: Rect(x: area.x, y: area.y + 1 + index - panel.scroll, width: area.width, height: 1))
    }
  }
}
