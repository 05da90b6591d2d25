import Host
import Photos

/// The queries that were entered in earlier runs: a text file with one on each line, the latest last. Losing it loses
/// no work, so every failure is silent.
package final class PastQueries: Sendable {
  private let inOrder: ThreadPool = ThreadPool(limit: 1)
  private let folder: Bytes?
  private let isReadOnly: Bool
  private let unsaved: UnsavedWork

  private static let most: Int = 200

  package init(folder: Bytes?, isReadOnly: Bool, unsaved: UnsavedWork) {
    self.folder = folder
    self.isReadOnly = isReadOnly
    self.unsaved = unsaved
  }

  private var path: Bytes? { folder?.joined(with: Bytes("queries")) }

  package func read() -> [String] {
    let bytes: Bytes = path.flatMap { try? Files.read($0, limit: 8 << 20) } ?? []
    let text: Bytes = TextEncoding.text(ofFile: bytes)
    return text.text.split(whereSeparator: \.isNewline).compactMap { String($0).trimmed.nonEmpty }.suffix(Self.most)
  }

  package func add(_ query: String) {
    guard !isReadOnly, let folder, let path else { return }
    unsaved.begin()
    inOrder.run { [self] in
      defer { unsaved.end() }
      let lines: [String] = read().filter { $0 != query } + [query]
      try? Folder.create(folder)
      try? Files.replace(path, with: Bytes(lines.map { $0 + "\n" }.joined()), isDurable: false)
    }
  }
}
