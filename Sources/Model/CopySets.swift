import Photos

/// One file, and what comparing it with others has shown.
package struct ComparedFile: Codable, Sendable {
  package let version: FileVersion
  /// Equal for paths that lead, or may lead, to one file.
  package var file: Int
  /// Equal only for files whose picture data has been found the same, byte for byte.
  package var data: Int

  package init(version: FileVersion, file: Int, data: Int) {
    self.version = version
    self.file = file
    self.data = data
  }
}

/// The photos that are copies of one another. It says nothing of which to keep, since that depends on marks.
package final class CopySets: Codable, Sendable {
  /// How a member's pixels compare with the best in its set.
  package enum Quality: Codable, Sendable {
    case source
    /// It was made from the source.
    case derived
    /// It was probably made from the source, but that is not certain.
    case inDoubt
  }

  package struct Member: Codable, Sendable {
    package let photo: PhotoID
    package let own: ComparedFile
    /// The photo's RAW and its Live Photo video. One that could not be looked at is nil.
    package let attachments: [ComparedFile?]
    /// Whether its own file is another member's attachment, of any set.
    package let isAttached: Bool
    package var quality: Quality = .source
    /// What its own file holds.
    package var metadata: [Holding] = []
    /// What the files beside it hold, less its sidecars, which the table has.
    package var companions: [Holding] = []

    package init(photo: PhotoID, own: ComparedFile, attachments: [ComparedFile?], isAttached: Bool) {
      self.photo = photo
      self.own = own
      self.attachments = attachments
      self.isAttached = isAttached
    }

    package var versions: [FileVersion] { ([own] + attachments).compactMap { $0?.version } }
  }

  package let kind: CopyKind
  /// How many photos the table had when it was searched.
  package let count: Int
  /// Each has at least two files.
  package let sets: [[Member]]
  /// Why some photos could not be compared.
  package let failures: [PhotoID: String]

  package init(kind: CopyKind, of table: PhotoTable, sets: [[Member]], failures: [PhotoID: String]) {
    self.kind = kind
    count = table.count
    self.sets = sets
    self.failures = failures
  }

  package func doubt(about photo: PhotoID, in table: PhotoTable) -> String? {
    let set: [Member] = sets.first { $0.contains { $0.photo == photo } } ?? []
    return failures[photo] ?? set.lazy.compactMap { table.marks(of: $0.photo).rest.failure?.reason }.first
  }
}
