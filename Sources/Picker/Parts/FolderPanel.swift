import Geometry
import Photos
import Querying

/// The tree of folders beside the photos. The chosen folder belongs to the rule, since it outlasts the panel.
package struct FolderPanel: Sendable {
  package struct Row: Equatable, Sendable {
    /// The folder's number in the `FolderTree`.
    package let folder: Int
    package let depth: Int
    /// Nil if it has no subfolders to show.
    package let isOpen: Bool?
  }

  /// Whether the arrows move in the tree, and not among the photos.
  package private(set) var hasKeys: Bool = true
  /// The first stands for all photos. Folders with none that pass the filter are left out.
  package private(set) var rows: [Row] = []
  /// The first row that shows.
  package private(set) var scroll: Int = 0
  private var opened: Set<Int> = []

  func row(of folder: Int?) -> Int { rows.firstIndex { $0.folder == folder } ?? 0 }

  mutating func setHasKeys(_ next: Bool) { hasKeys = next }
  mutating func toggle(row: Int) { opened.formSymmetricDifference([rows[row].folder]) }
  mutating func scroll(by distance: Int, height: Int) { scroll = (scroll + distance).clamped(0, rows.count - height) }

  mutating func reveal(_ folder: Int?, height: Int) {
    let row: Int = row(of: folder)
    let margin: Int = min(2, (height - 1) / 2)
    scroll(by: scroll.clamped(row + margin + 1 - height, row - margin) - scroll, height: height)
  }

  /// The way to the chosen folder is always open, and never left out.
  mutating func list(_ tree: FolderTree, counts: [Int], chosen: Int?, height: Int) {
    let way: [Int] = chosen.map { Array(sequence(first: $0) { $0 == 0 ? nil : tree.folders[$0].parent }) } ?? []
    opened.formUnion(way.dropFirst())
    let former: [Row] = exchange(&rows, with: [])
    func shows(_ folder: Int) -> Bool { counts[folder] > 0 || way.contains(folder) }
    func add(_ folder: Int, depth: Int) {
      let children: [Int] = tree.folders[folder].children
      let isOpen: Bool? = children.contains(where: shows) ? depth == 0 || opened.contains(folder) : nil
      rows.append(Row(folder: folder, depth: depth, isOpen: isOpen))
      for child in isOpen == true ? children : [] where shows(child) { add(child, depth: depth + 1) }
    }
    add(tree.top, depth: 0)
    if rows != former { reveal(chosen, height: height) }
  }
}
