import Model
import Photos

/// What a marked file that is gone leaves to one copy of its picture.
///
/// One star, a label, a tag, a class or an album can mean "delete this one". So these stay behind if the file may have
/// been removed as a spare. A reject always does, and so does a tag that says so in words.
package struct Bequest {
  package let record: PhotoRecord
  /// The record's values, less those that stay behind.
  private(set) var passing: Marks
  /// Whether the file may have been removed as a spare. Its places in albums then stay behind too.
  private(set) var isFromSpare: Bool = false
  /// Whether the copy was made before the record's last change, so that its own sidecars may be out of date.
  let isToOlderCopy: Bool

  /// The file `isCopyOfKeeper` if it is more likely a copy of a duplicate that was kept beside the record's file.
  init(of record: PhotoRecord, to file: InspectedFile, isCopyOfKeeper: Bool = false, evidence: any FileEvidence) {
    self.record = record
    passing = record.values
    isToOlderCopy = file.birth <= record.changed
    if record.isTrashed {
      keepBack(allBut: Marks())
    } else if isToOlderCopy, !file.isLink(standingFor: record, evidence: evidence),
      case let isAlone = Self.wasRemovedAlone(record, leaving: file.catalogPath, evidence: evidence),
      // A folder in which nothing got more than one star may have been a folder of spares.
      isAlone || (record.values.rating == 1 && record.markedIn.map(evidence.hasKeepers(markedIn:)) != true)
    {
      var whenCopied = Marks()
      for entry in evidence.journal(of: record) where Double(entry.time) < 1000 * file.birth {
        if let field = entry.field { whenCopied[field] = entry.value }
      }
      if isAlone {
        keepBack(allBut: whenCopied)
      } else {
        passing.rating = whenCopied.isRejected ? nil : whenCopied.rating
      }
    }
    if isCopyOfKeeper && passing.rating == 1 { passing.rating = nil }
    passing.tags = passing.tags?.subtracting(.forRemoval)
  }

  /// What one file of a pair leaves to the other, when picksel takes it away. The pair showed these marks already, so no
  /// filter finds the other file now that did not find it before.
  package init(ofHalf record: PhotoRecord) {
    self.record = record
    passing = record.values
    isToOlderCopy = false
  }

  /// Whether its one star gives way to more stars that an older copy has of its own.
  func isOutrated(by own: Marks) -> Bool { isToOlderCopy && record.values.rating == 1 && own.rating ?? 0 > 1 }

  /// `earlier` has the marks that were given before the file had this copy, and so cannot tell the two apart.
  private mutating func keepBack(allBut earlier: Marks) {
    var shared: Marks = earlier.keeping(earlier.fields.filter { earlier[$0] == record.values[$0] })
    shared.tags = record.values.tags.map { $0.subtracting($0.subtracting(earlier.tags ?? .empty)) }
    if record.values.rating == 1 && !earlier.isRejected { shared.rating = earlier.rating }
    passing = record.values.ofKeeper.over(shared)
    isFromSpare = true
  }

  /// A change of disk takes away the whole folder that was open when the marks were given. Deleting a spare leaves it.
  private static func wasRemovedAlone(_ record: PhotoRecord, leaving copy: Bytes, evidence: any FileEvidence) -> Bool {
    guard let folder = record.markedIn else {
      return record.path != copy && evidence.identity(at: record.path.folderPrefix) != nil
    }
    return [record.path, copy].contains { evidence.folders(above: $0).contains(folder) }
  }
}

extension InspectedFile {
  /// Whether it is the record's own file, which may have been moved here, or a hard link that has taken its path. Then
  /// no spare has been removed.
  fileprivate func isLink(standingFor record: PhotoRecord, evidence: any FileEvidence) -> Bool {
    guard let identity, let old = record.file else { return false }
    guard identity.isSameFile(as: old) else { return identity.links > 1 && catalogPath == record.path }
    // A move takes away no name, and changes the date of the folder, whose clock may be a tick behind.
    let arrival: Double = evidence.identity(at: catalogPath.folderPrefix).map { seconds($0.modified) } ?? .infinity
    return old.links == 1 || (identity.links >= old.links && arrival + 0.01 >= record.changed)
  }
}
