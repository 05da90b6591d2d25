/// Something in a picture that takes a model to see, and so is looked for only when it is wanted.
package enum Content: UInt8, CaseIterable, Codable, Sendable {
  case faces
  /// The faces, each with its signature.
  case people
  case text

  /// What the wait for it is called.
  package var task: String { self == .text ? "reading text" : "finding faces" }
}

/// What has been seen in one version of a picture. It lies in the index beside the header, and comes with every row.
///
/// It is a run of parts: a byte for the content, eight for the basis, four for the length, and that many of what was seen.
/// The basis stands for all that the answer depends on besides the file, such as the languages that text was read in.
package final class Contents: Codable, Sendable {
  package let bytes: ArraySlice<UInt8>

  private static let headLength: Int = 13

  package init(bytes: ArraySlice<UInt8>) { self.bytes = bytes }

  package convenience init(_ seen: Bytes, as content: Content, basis: UInt64) {
    let length: Bytes = withUnsafeBytes(of: UInt32(seen.count)) { Bytes($0) }
    let head: Bytes = [content.rawValue] + withUnsafeBytes(of: basis) { Bytes($0) }
    self.init(bytes: ArraySlice(head + length + seen))
  }

  package convenience init(from decoder: any Decoder) throws { self.init(bytes: try Bytes(from: decoder)[...]) }
  package func encode(to encoder: any Encoder) throws { try Bytes(bytes).encode(to: encoder) }

  /// Returns nil if that content has not been looked for on this basis.
  package func seen(_ content: Content, basis: UInt64) -> ArraySlice<UInt8>? {
    guard let part = parts.first(where: { $0.first == content.rawValue }),
      part.withUnsafeBytes({ $0.loadUnaligned(fromByteOffset: 1, as: UInt64.self) }) == basis
    else { return nil }
    return part.dropFirst(Self.headLength)
  }

  /// Returns these contents, with whatever kinds only the earlier ones have.
  package func over(_ earlier: Contents?) -> Contents {
    let kept: [ArraySlice<UInt8>] = earlier?.parts.filter { old in !parts.contains { $0.first == old.first } } ?? []
    return kept.isEmpty ? self : Contents(bytes: (Bytes(parts.joined()) + kept.joined())[...])
  }

  private var parts: UnfoldSequence<ArraySlice<UInt8>, ArraySlice<UInt8>> {
    sequence(state: bytes) { rest in
      guard rest.count >= Self.headLength else { return nil }
      let length = Self.headLength + Int(rest.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: 9, as: UInt32.self) })
      guard length <= rest.count else { return nil }
      defer { rest = rest.dropFirst(length) }
      return rest.prefix(length)
    }
  }
}
