import Geometry
import PhotoCollection
import Photos

/// The tree of folders beside the photos.
package struct FolderPanel: Sendable {
  package struct Row: Equatable, Sendable {
    /// Its number in the `FolderTree`.
    package let folder: Int
    package let depth: Int
    /// Nil if it has no subfolders to show.
    package let isOpen: Bool?
  }

  /// Whether the arrows move in it, and not among the photos.
  package var hasKeys: Bool = true
  /// The first stands for all photos. Folders with none that pass the filter are left out.
  package var rows: [Row] = []
  /// The first row that shows.
  package var scroll: Int = 0
  var opened: Set<Int> = []
}

extension PickerState {
  package var foldersWidth: Int {
    folderPanel == nil || isInspecting || display.size.width < 40 ? 0 : (display.size.width * 3 / 10).clamped(16, 36)
  }

  /// Under a row of air.
  package var folderRowCount: Int { max(1, content.height - 1) }

  package var chosenFolderRow: Int { folderPanel?.rows.firstIndex { $0.folder == settings.rule.folder } ?? 0 }

  /// Closing it keeps the folder, so that the photos can have the whole width.
  mutating func toggleFolders() {
    guard !photos.list.arePlaceholders else { return warn("Placeholders are in no folder") }
    guard display.size.width >= 40 else { return warn("Too narrow for folders") }
    if folderPanel?.hasKeys == true && !isInspecting {
      folderPanel = nil
    } else {
      folderPanel = folderPanel ?? FolderPanel()
      folderPanel?.hasKeys = true
    }
    show(browsing)
  }

  mutating func leaveFolders() {
    folderPanel = nil
    settings.rule.folder = nil
    relayout()
  }

  package var steersFolders: Bool { folderPanel?.hasKeys == true && foldersWidth > 0 }

  /// False if the action is not the tree's. Selecting and marking go on acting on the photos.
  mutating func steerFolders(by action: Action) -> Bool {
    guard steersFolders, let rows = folderPanel?.rows, !rows.isEmpty else { return false }
    let index: Int = chosenFolderRow
    let row: FolderPanel.Row = rows[index]
    switch action {
    case .up: chooseFolder(row: index - 1)
    case .down: chooseFolder(row: index + 1)
    case .pageUp: chooseFolder(row: index - folderRowCount)
    case .pageDown: chooseFolder(row: index + folderRowCount)
    case .first: chooseFolder(row: 0)
    case .last: chooseFolder(row: rows.count - 1)
    case .right where row.isOpen == false, .left where row.isOpen == true && index > 0: toggleFolder(row: index)
    case .right where row.isOpen == true: chooseFolder(row: index + 1)
    case .left: chooseFolder(row: rows[..<index].lastIndex { $0.depth < row.depth } ?? 0)
    case .right, .accept, .toggleAndAdvance: folderPanel?.hasKeys = false
    default: return false
    }
    return true
  }

  mutating func chooseFolder(row wanted: Int) {
    guard let rows = folderPanel?.rows, !rows.isEmpty else { return }
    let index: Int = wanted.clamped(0, rows.count - 1)
    let folder: Int? = index == 0 ? nil : rows[index].folder
    settings.rule.folder = folder
    revealChosenFolder()
  }

  mutating func toggleFolder(row index: Int) {
    guard let rows = folderPanel?.rows, rows.indices.contains(index) else { return }
    chooseFolder(row: index)
    folderPanel?.opened.formSymmetricDifference([rows[index].folder])
    listFolders()
  }

  mutating func scrollFolders(by distance: Int) {
    guard let panel = folderPanel else { return }
    let scroll: Int = (panel.scroll + distance).clamped(0, panel.rows.count - folderRowCount)
    folderPanel?.scroll = scroll
  }

  /// The way to the chosen folder is always open, and never left out.
  mutating func listFolders() {
    guard var panel = folderPanel, let (tree, counts) = arrangement.folders else { return }
    let way: [Int] =
      settings.rule.folder.map { Array(sequence(first: $0) { $0 == 0 ? nil : tree.folders[$0].parent }) } ?? []
    panel.opened.formUnion(way.dropFirst())
    let former: [FolderPanel.Row] = exchange(&panel.rows, with: [])
    func shows(_ folder: Int) -> Bool { counts[folder] > 0 || way.contains(folder) }
    func add(_ folder: Int, depth: Int) {
      let children: [Int] = tree.folders[folder].children
      let isOpen: Bool? = children.contains(where: shows) ? depth == 0 || panel.opened.contains(folder) : nil
      panel.rows.append(FolderPanel.Row(folder: folder, depth: depth, isOpen: isOpen))
      for child in isOpen == true ? children : [] where shows(child) { add(child, depth: depth + 1) }
    }
    add(tree.top, depth: 0)
    folderPanel = panel
    if panel.rows != former { revealChosenFolder() }
  }

  private mutating func revealChosenFolder() {
    guard let scroll = folderPanel?.scroll else { return }
    let row: Int = chosenFolderRow
    let margin: Int = min(2, (folderRowCount - 1) / 2)
    scrollFolders(by: scroll.clamped(row + margin + 1 - folderRowCount, row - margin) - scroll)
  }
}
