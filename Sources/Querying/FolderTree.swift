import Model
import Photos

import enum Host.Memory

/// The folders that the IDs name, as they are spelled there. A folder's number never changes, and exceeds its parent's.
package struct FolderTree: Sendable {
  package struct Folder: Sendable {
    /// The folder's path with its last slash. The root's is empty.
    package let path: Bytes
    package let parent: Int
    /// In natural order, once `sortChildren` has been called.
    package fileprivate(set) var children: [Int] = []
    fileprivate var hasPhotos: Bool = false
    /// Its path, and then any others by which the user has named it. Each is folded, and led by a slash.
    let searchTexts: [Bytes]

    package var name: Bytes { Bytes(path.reversed().drop { $0 == .slash }.reversed()).fileName }
  }

  package private(set) var folders: [Folder] = [Folder(path: [], parent: 0, searchTexts: [[.slash]])]
  package private(set) var folderOfPhoto: [Int32] = []
  private var numberOfPath: [Bytes: Int] = [[]: 0]
  private var unsorted: Set<Int> = []

  /// The deepest folder that holds every photo.
  package var top: Int {
    var top: Int = 0
    while folders[top].children.count == 1 && !folders[top].hasPhotos { top = folders[top].children[0] }
    return top
  }

  /// Every name that a folder goes by, folded.
  var names: [Bytes] { folders.flatMap(\.searchTexts).compactMap { $0.split(separator: .slash).last.map(Bytes.init) } }

  package mutating func catchUp(with list: PhotoList) {
    var last: (path: Bytes, number: Int32)?
    list.forEach(in: folderOfPhoto.count..<list.count) { _, id, _ in
      let length: Int = id.count - id.fileName.count
      if let last, last.path.count == length, let start = id.baseAddress,
        Memory.areEqual(start, last.path, count: length)
      {
        return folderOfPhoto.append(last.number)
      }
      let path = Bytes(id.prefix(length))
      let number: Int = number(of: path, otherSpellings: list.traits.otherSpellings)
      folders[number].hasPhotos = true
      last = (path, Int32(number))
      folderOfPhoto.append(Int32(number))
    }
  }

  package mutating func sortChildren() {
    for parent in unsorted {
      let children: [Int] = folders[parent].children
      folders[parent].children = naturalOrder(of: children.map { folders[$0].name }).map { children[$0] }
    }
    unsorted = []
  }

  /// For each folder, how many of the photos that pass lie in it or below it.
  package func counts(among verdicts: [Verdict]) -> [Int] {
    var counts: [Int] = verdicts.passes(by: folderOfPhoto, below: folders.count)
    for number in folders.indices.dropFirst().reversed() { counts[folders[number].parent] += counts[number] }
    return counts
  }

  /// For each photo, whether it lies in this folder or below it.
  package func verdicts(inside folder: Int) -> [Verdict] {
    var inside = [Verdict](repeating: .no, count: folders.count)
    for number in folders.indices.dropFirst(folder) {
      inside[number] = number == folder ? .yes : inside[folders[number].parent]
    }
    return folderOfPhoto[...].picking(from: inside)
  }

  /// For each photo, whether its ID is this path and a name.
  package func verdicts(directlyIn path: Bytes) -> [Verdict] {
    folderOfPhoto[...].picking(from: folders.map { Verdict($0.path == path) })
  }

  private mutating func number(of path: Bytes, otherSpellings: [Bytes: Set<Bytes>]) -> Int {
    // Only the system limits a path's depth, and a listed one need not exist.
    var missing: [Bytes] = []
    var next: Bytes = path
    while numberOfPath[next] == nil {
      missing.append(next)
      next = missing.count < 100 ? Bytes(next.reversed().drop { $0 == .slash }.reversed()).folderPrefix : []
    }
    var parent: Int = numberOfPath[next] ?? 0
    for path in missing.reversed() {
      let inherited: [Bytes] = folders[parent].searchTexts.dropFirst().map {
        $0 + folded(path.dropFirst(folders[parent].path.count))
      }
      let own: [Bytes] = ([path] + (otherSpellings[path] ?? [])).map {
        ($0.first == .slash ? [] : [.slash]) + folded($0)
      }
      folders.append(Folder(path: path, parent: parent, searchTexts: own + inherited))
      folders[parent].children.append(folders.count - 1)
      unsorted.insert(parent)
      parent = folders.count - 1
      numberOfPath[path] = parent
    }
    return parent
  }
}
