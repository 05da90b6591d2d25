import Host
import Photos

extension [UInt8] {
  /// An absolute path's folder and those above it, the nearest first. Each ends in a slash.
  package var ancestors: some Sequence<Bytes> {
    sequence(first: folderPrefix) { $0.count > 1 ? Bytes($0.dropLast()).folderPrefix : nil }
  }

  /// Absolute, with links followed as far as it exists.
  package var resolved: Bytes {
    let whole: Bytes = first == .slash ? self : Files.workingFolder.joined(with: self)
    if let real = Files.canonicalPath(of: whole) { return real }
    return whole.split(separator: .slash).reduce([.slash]) { path, step in
      if step == [.dot, .dot] {
        return path.count > 1 ? Bytes(path.folderPrefix.dropLast(path.folderPrefix.count > 1 ? 1 : 0)) : path
      }
      let next: Bytes = step == [.dot] ? path : path.joined(with: Bytes(step))
      return Files.canonicalPath(of: next) ?? next
    }
  }

  /// The names that lead to this path from the root, as it reads.
  func steps(from folder: Bytes) -> [ArraySlice<UInt8>] {
    (first == .slash ? self : folder.joined(with: self)).split(separator: .slash).reduce(into: []) { steps, step in
      if step == [.dot, .dot] { _ = steps.popLast() } else if step != [.dot] { steps.append(step) }
    }
  }
}
