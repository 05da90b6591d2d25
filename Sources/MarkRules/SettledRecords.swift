import Geometry
import Model
import Photos

/// A hash of all that a record notes of its file: where it is, which version it is, and what it and its sidecars say.
package struct FileState: Hashable, Sendable {
  private var file: Int = 0
  /// A sum, since their order means nothing.
  private var sidecars: Int = 0

  package init(path: Bytes, identity: FileIdentity, volume: Int, header: FactRecord) {
    self.init(
      path, identity, volume, header.fingerprint.map(Int.init(truncatingIfNeeded:)) ?? 0, header.shot,
      header.orientation, header.marks)
  }

  fileprivate init(of record: PhotoRecord) {
    self.init(
      record.path, record.file, record.volume, record.fingerprint, record.shot, record.orientation, record.embedded)
    for seen in record.seen { add(seen) }
  }

  private init(
    _ path: Bytes, _ identity: FileIdentity?, _ volume: Int, _ fingerprint: Int, _ shot: Shot?,
    _ orientation: Orientation?, _ embedded: Marks
  ) {
    var hasher = Hasher()
    hasher.combine(path.stableHash())
    hasher.combine(identity)
    hasher.combine(volume)
    hasher.combine(fingerprint)
    hasher.combine(shot)
    hasher.combine(orientation)
    if !embedded.saysNothing { hasher.combine(embedded) }
    file = hasher.finalize()
  }

  package mutating func add(_ sidecar: SeenSidecar) {
    var hasher = Hasher()
    hasher.combine(sidecar.naming)
    hasher.combine(sidecar.base.stableHash())
    hasher.combine(sidecar.file)
    hasher.combine(sidecar.content.standard)
    hasher.combine(sidecar.content.flags)
    sidecars &+= hasher.finalize()
  }

  fileprivate var key: UInt64 { UInt64(truncatingIfNeeded: file &+ sidecars) }
}

/// The short way to a marked photo's marks. If a file and its sidecars are just as a record last saw them, and nothing
/// else is owed to that record, then there is nothing to merge, and it shows as it stands.
package struct SettledRecords: Sendable {
  private struct Entry {
    let edited: Double?
    /// Its place in `kinds`.
    let kind: Int32
  }

  /// What thousands of records have in common.
  private struct Kind: Hashable {
    let shown: Marks
    let otherwise: Marks
    let hasInheritedAlbums: Bool
  }

  private var entries: [Entry] = []
  /// The key of each entry's state, until the index is made.
  private var keys: [UInt64] = []
  private var index: KeyIndex = KeyIndex()
  /// The place of the entry in each of the index's slots, or `shared` where two records have one state.
  private var places: [Int32] = []
  /// By the entries' places.
  private var lineages: [Int: Int] = [:]
  private var kinds: [Kind] = []
  private var placesOfKinds: [Kind: Int32] = [:]
  /// The names of the albums that hold each lineage.
  private let albums: [Int: [String]]

  private static let vacant: Int32 = -1
  private static let shared: Int32 = -2

  package init(albums: [Int: [String]] = [:]) { self.albums = albums }

  /// Passes over a record that a reading would change. The caller must know that no other has anything to leave to it.
  package mutating func add(_ record: PhotoRecord) {
    guard record.fingerprint != 0, record.markedIn != nil, record.handedOn == nil, !record.isTrashed,
      record.file?.links == 1, record.setUnseen.isEmpty, !record.needsDigest
    else { return }
    let kind = Kind(
      shown: record.values.over(record.embedded), otherwise: record.otherwise,
      hasInheritedAlbums: record.hasInheritedAlbums)
    let place: Int32 = placesOfKinds[kind] ?? Int32(kinds.count)
    if place == kinds.count {
      placesOfKinds[kind] = place
      kinds.append(kind)
    }
    if let lineage = record.lineage { lineages[entries.count] = lineage }
    entries.append(Entry(edited: record.edited, kind: place))
    keys.append(FileState(of: record).key)
  }

  /// Nothing is found until this has been called.
  package mutating func finish() {
    index = KeyIndex(keys)
    places = [Int32](repeating: Self.vacant, count: index.slotCount)
    for (place, key) in keys.enumerated() {
      guard let slot = index.slot(of: key) else { continue }
      places[slot] = places[slot] == Self.vacant ? Int32(place) : Self.shared
    }
    keys = []
  }

  package func marks(ofFileIn state: FileState) -> MarksCell? {
    guard let slot = index.slot(of: state.key), places[slot] != Self.shared else { return nil }
    let place = Int(places[slot])
    let kind: Kind = kinds[Int(entries[place].kind)]
    let lineage: Int? = lineages[place]
    var details = MarksCell.Details(edited: entries[place].edited, lineages: lineage.map { [$0] } ?? [])
    details.albums = lineage.flatMap { albums[$0] } ?? []
    details.otherwise = kind.otherwise
    details.hasInheritedAlbums = kind.hasInheritedAlbums
    return MarksCell(kind.shown, details: details)
  }
}
