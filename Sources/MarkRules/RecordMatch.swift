import Model
import Photos

/// The records that may have to do with one file.
package struct RelatedRecords {
  /// The one that was there last comes first.
  package var atPath: [PhotoRecord] = []
  /// The record that was seen last comes first.
  package var ofInode: [PhotoRecord] = []
  /// Empty for a file that is just as its record has it, unless some copy may have marks to leave to it.
  package var ofFingerprint: [PhotoRecord] = []
  package var ofSidecars: [PhotoRecord] = []
  /// Marked photos of the same camera and time. They are looked up only for a file that no other record fits.
  package var ofShot: [PhotoRecord] = []

  package init(atPath: [PhotoRecord] = []) {
    self.atPath = atPath
  }
}

/// Which records are a file's, and on what evidence.
package struct RecordMatch {
  package struct Origin {
    package let record: PhotoRecord
    package let way: JournalEntry.Source
    let keepsReject: Bool
    /// Whether picksel made the one file from the other itself.
    var isKnown: Bool = false

    /// Whether a copy that is made later may still inherit from it too.
    package var staysOpen: Bool = false

    package init(
      record: PhotoRecord, way: JournalEntry.Source, keepsReject: Bool, isKnown: Bool = false, staysOpen: Bool = false
    ) {
      self.record = record
      self.way = way
      self.keepsReject = keepsReject
      self.isKnown = isKnown
      self.staysOpen = staysOpen
    }
  }

  /// This very file's.
  package var own: PhotoRecord?
  /// Another file's, whose marks this one inherits in a record of its own. The other keeps them, should it turn up.
  package var origin: Origin?
  /// Set if the origin is a copy that is gone, and not this file's earlier self.
  package var originsBequest: Bequest?
  /// What other copies that are gone have left to it.
  package var bequests: [Bequest] = []
  /// Set for a file that picksel has put here: the gone copies on which its source has had its turn.
  package var passedOver: [PhotoRecord] = []
  /// Marks that were set while it was not known which picture the file is, or which file the path.
  package var provisional: [PhotoRecord] = []
  /// A file that is gone, and whose marks this one might have been expected to get. If nothing but proof is
  /// lacking, the journal gets them, for the user to restore.
  package var leftBehind: (record: PhotoRecord, reason: String, lacksOnlyProof: Bool)?
  /// Set if it has been seen beside another name of the same file, or beside its spare, which must be remembered.
  var needsRecord: Bool = false
  /// Whether the file has turned up under another name than its record's, and not merely in a renamed folder.
  var isMoved: Bool = false
  /// Whether the record's path is another way to the same file, and stays.
  var keepsPath: Bool = false
  /// The sidecars as they were last seen, where that differs from what the record holds.
  package var seenSidecars: [SeenSidecar]?
  package var digest: Digest?
  package var problem: String?
}

extension RecordMatch {
  /// A file that was only renamed keeps its record.
  package init(of file: InspectedFile, knownToComeFrom origin: Origin) {
    let isSameFile: Bool = origin.record.isOfFile(file.identity)
    self.init(own: isSameFile ? origin.record : nil, origin: isSameFile ? nil : origin)
  }
}
