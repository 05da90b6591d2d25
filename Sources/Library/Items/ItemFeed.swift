import Host
import Photos

/// Finds the items on a thread of its own, so that neither a slow pipe nor a slow mount holds up the keys.
package struct ItemFeed: Sendable {
  package enum Origin: Sendable {
    case file(Bytes)
    case folder(Bytes)
    case standardInput
    case stored(PathBatch)
  }

  package enum Message: Sendable {
    case paths(PathBatch)
    case warning(String)
    case failed(String)
    /// `skippedFolders` says whether `--recursive` would have found more to look in.
    case ended(skippedFolders: Bool)
  }

  package var origins: [Origin]
  package var isRecursive: Bool = false
  package var pairsRaws: Bool = true
  package var isNULSeparated: Bool = false

  package init(origins: [Origin]) { self.origins = origins }

  package func start() throws(SystemError) -> Mailbox<Message> {
    let mailbox: Mailbox<Message> = try Mailbox()
    try startThread { run { mailbox.send($0, backlog: 16) } }
    return mailbox
  }

  package func run(_ send: (Message) -> Void) {
    var skippedFolders: Bool = false
    var files: PathBatch = PathBatch()
    for (index, origin) in origins.enumerated() {
      switch origin {
      case .file(let path):
        files.append(path)
        if case .file = origins.dropFirst(index + 1).first { continue }
        send(.paths(files))
        files = PathBatch()
      case .stored(let batch): send(.paths(batch))
      case .folder(let path): skippedFolders = scan(path, send) || skippedFolders
      case .standardInput:
        if let reason = Self.readList(from: .standardInput, isNULSeparated: isNULSeparated, { send(.paths($0)) }) {
          return send(.failed("standard input: " + reason))
        }
      }
    }
    send(.ended(skippedFolders: skippedFolders))
  }

  /// Returns why it had to stop, if it did.
  package static func readList(from input: Descriptor, isNULSeparated: Bool, _ take: (PathBatch) -> Void) -> String? {
    var parser: ListParser = ListParser(isNULSeparated: isNULSeparated)
    while true {
      let bytes: Bytes
      do { bytes = try input.read(upTo: 1 << 16) } catch { return error.description }
      do {
        let batch: PathBatch = try parser.take(bytes)
        if !batch.bytes.isEmpty { take(batch) }
      } catch {
        return error.reason
      }
      if bytes.isEmpty { return nil }
    }
  }

  /// A folder's own pictures come before its subfolders'. True if it left subfolders out.
  private func scan(_ top: Bytes, _ send: (Message) -> Void) -> Bool {
    var waiting: [Bytes] = [top]
    while let folder = waiting.popLast() {
      do {
        let scan: FolderScan = try FolderScan(of: folder, pairsRaws: pairsRaws)
        if !scan.batch.bytes.isEmpty { send(.paths(scan.batch)) }
        guard isRecursive else { return !scan.subfolders.isEmpty }
        waiting += scan.subfolders.reversed()
      } catch {
        let message: String = "\(folder.escaped): \(error)"
        send(folder == top ? .failed(message) : .warning("skipped " + message))
      }
    }
    return false
  }
}
