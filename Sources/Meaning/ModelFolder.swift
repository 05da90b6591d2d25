import Host
import Photos

/// A model's files, as the Hugging Face hub names them.
package struct ModelFolder: Hashable, Sendable {
  package let path: Bytes

  package static let weights: String = "model.safetensors"
  package static let vocabulary: String = "spiece.model"
  /// The only one that may be missing.
  package static let settings: String = "config.json"
  package static let names: [String] = [weights, vocabulary, settings]

  package init(_ path: Bytes) { self.path = path }

  package func path(of name: String) -> Bytes { path.joined(with: Bytes(name)) }

  /// It changes whenever any of the files does.
  package var stamp: UInt64 {
    Self.names.reduce(0) { seed, name in
      guard let stamp = try? FileStatus(of: path(of: name)).stamp else { return seed &+ 1 }
      return withUnsafeBytes(of: stamp) { stableHash($0, seed: seed) }
    }
  }
}
