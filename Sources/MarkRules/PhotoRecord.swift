import Geometry
import Photos

/// What the catalog holds for one picture in one file, under one of that file's names.
package struct PhotoRecord: Equatable, Sendable {
  package var id: Int?
  /// Canonical, as last seen.
  package var path: Bytes
  /// 0 for what is no photo, or could not be read.
  package var fingerprint: Int = 0
  /// Nil for a record of a path alone, where there was no file to look at.
  package var file: FileIdentity?
  package var shot: Shot?
  /// The orientation in the file, from which a turn is counted. Nil until the file has been read.
  package var orientation: Orientation?
  package var digest: Digest?
  package var values: Marks = Marks()
  /// What was written in the file itself when it was last read.
  package var embedded: Marks = Marks()
  /// When the user last changed the values here.
  package var edited: Double?
  /// When anything last changed them, or else when the record was made.
  package var changed: Double = 0
  /// When another file first inherited them. It is 0 if that file is this one's successor, so that no other inherits.
  package var handedOn: Double?
  /// What albums know it by. An heir has the same.
  package var lineage: Int?
  package var seen: [SeenSidecar] = []
  /// What the user set while a sidecar could not be read. It is newer than what that one first says.
  package var setUnseen: [Marks.Field] = []
  /// Whether a sidecar beside it has ever held a reject that was not its own. Copies of the two may be about.
  package var hasDisownedReject: Bool = false
  /// The disk or the snapshot that the file was on, or 0 if that is not known.
  package var volume: Int = 0
  /// The stamp of the folder that holds it. Hard links differ in nothing but this and their names.
  package var folder: Int?
  /// When its file was last found under another name. That may have been a link which outlived the first name.
  package var moved: Double?
  /// The stamp of the folder that was open when it was marked, as `FileEvidence.folders(above:)` gives it.
  package var markedIn: Int?
  /// Whether picksel has moved the file to the trash.
  package var isTrashed: Bool = false
  /// What some fields would be if marks had passed the other way: without those that it has inherited, and with those
  /// that were left behind. The trash takes a photo only if it passes the filter both ways.
  package var otherwise: Marks = Marks()
  /// Whether its place in albums is inherited; or, while it has none, whether picksel copied it from a member.
  package var hasInheritedAlbums: Bool = false
  /// Whether the user's last rating here was no stars. That still holds under the star that darktable gives on import.
  package var hasClearedStars: Bool = false
  /// The IDs of the records whose marks it has been offered, each with the time of that record's last change then.
  package var ancestors: [Int: Double] = [:]

  package init(
    id: Int? = nil, path: Bytes, fingerprint: Int = 0, file: FileIdentity? = nil, shot: Shot? = nil,
    digest: Digest? = nil, values: Marks = Marks(), embedded: Marks = Marks(), edited: Double? = nil,
    changed: Double = 0, handedOn: Double? = nil, lineage: Int? = nil, hasDisownedReject: Bool = false
  ) {
    self.id = id
    self.path = path
    self.fingerprint = fingerprint
    self.file = file
    self.shot = shot
    self.digest = digest
    self.values = values
    self.embedded = embedded
    self.edited = edited
    self.changed = changed
    self.handedOn = handedOn
    self.lineage = lineage
    self.hasDisownedReject = hasDisownedReject
  }

  /// Whether it has been offered all that the other record holds.
  package func hasInherited(from id: Int?, asOf changed: Double) -> Bool {
    id.map { $0 == self.id || ancestors[$0] ?? -.infinity >= changed } == true
  }

  /// Whether the other record's place in albums is still to be had. A copy that picksel made got only its marks.
  func awaitsPlaceInAlbums(of other: PhotoRecord) -> Bool {
    lineage == nil && other.lineage != nil && (other.handedOn == nil || wasCopied(fromMember: other))
  }

  /// Whether picksel made it from the other while that was in an album, which therefore marks neither as the spare.
  package func wasCopied(fromMember other: PhotoRecord) -> Bool {
    hasInheritedAlbums && lineage == nil && other.id.flatMap { ancestors[$0] } != nil
  }

  /// Whether it is of this file, under any of its names.
  package func isOfFile(_ other: FileIdentity?) -> Bool { other.map { file?.isSameFile(as: $0) == true } == true }

  /// Whether a path of its file is the very name that it is of, whatever the folders above are called by now.
  func isOfName(_ other: Bytes, evidence: any FileEvidence) -> Bool {
    guard let folder else { return other == path }
    return other.fileName == path.fileName && evidence.folders(above: other).first == folder
  }

  /// Whether a keeper's marks were left behind, which its copies must remember too.
  package var isGuarded: Bool { !otherwise.saysNothing && otherwise.ofKeeper.differing(from: .blank) != Marks() }

  /// Whether its file has yet to be hashed in full. Marks that came from a sidecar travel with that, and need no hash.
  package var needsDigest: Bool {
    file != nil && fingerprint != 0 && digest?.file == nil && (lineage != nil || edited != nil || isGuarded)
  }

  /// Every field as it shows.
  package var shown: Marks { values.over(embedded).over(.blank) }
}

/// What a sidecar said when it was last read or written.
package struct SeenSidecar: Equatable, Sendable {
  package let naming: Sidecar.Naming
  /// The sidecar's canonical path, less `.xmp`. It is empty once another file has taken that, since a reject may live
  /// on under another name.
  package var base: Bytes
  /// Nil if the sidecar is about to be made.
  package var file: FileIdentity?
  /// What the sidecar said. Only its marks are kept.
  package var content: SidecarContent = SidecarContent()

  package init(
    naming: Sidecar.Naming, base: Bytes, file: FileIdentity? = nil, content: SidecarContent = SidecarContent()
  ) {
    self.naming = naming
    self.base = base
    self.file = file
    self.content = content
  }
}
