import Host
import Meaning
import Photos
import Storage

/// The model that `--get-model` downloads.
package struct StoredModel: Sendable {
  package struct File: Sendable {
    let name: String
    let size: Int
    let sum: String
  }

  let folder: ModelFolder
  let files: [File]

  private static let name: String = "siglip-base-patch16-224"
  private static let revision: String = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
  private static let pinned: [File] = [
    File(
      name: ModelFolder.vocabulary, size: 798_330,
      sum: "1e5036bed065526c3c212dfbe288752391797c4bb1a284aa18c9a0b23fcaf8ec"),
    File(
      name: ModelFolder.weights, size: 812_672_320,
      sum: "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8"),
  ]

  package init(dataFolder: Bytes) {
    folder = ModelFolder(dataFolder.joined(with: Bytes("models/" + Self.name)))
    // Tests pin a tiny model, as words of `name:size:sum`.
    files =
      Environment.text("PICKSEL_MODEL_PINS")?.split(separator: " ").compactMap { word in
        let parts: [String] = word.split(separator: ":").map(String.init)
        return parts.count == 3 ? Int(parts[1]).map { File(name: parts[0], size: $0, sum: parts[2]) } : nil
      } ?? Self.pinned
  }

  package var folderPath: Bytes { folder.path }

  /// The size of the model's files that are not there.
  package var missingBytes: Int {
    files.reduce(0) { $0 + ((try? Files.exists(folder.path(of: $1.name))) == false ? $1.size : 0) }
  }

  func address(of file: File) -> String {
    var hub: String = Environment.text("HF_ENDPOINT")?.trimmed ?? "https://huggingface.co"
    while hub.hasSuffix("/") { hub.removeLast() }
    return "\(hub)/google/\(Self.name)/resolve/\(Self.revision)/\(file.name)"
  }
}
