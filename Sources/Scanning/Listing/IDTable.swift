import Host
import Model
import Photos
import Tables

/// Finds a photo by its ID.
struct IDTable {
  package var list: PhotoList
  /// IDs that the options name, until they arrive.
  var start: Bytes?
  var preselected: [Bytes: Int]
  /// In place of those two, where the user has written the paths.
  var spellings: (preselected: Spellings, start: Spellings)?
  var slots: IDSlots = IDSlots()
  var partnerOwners: [Bytes: PhotoID] = [:]
  package var rows: TableRows?
  /// Once a table has repeated a path, nothing more is listed.
  var isRefused: Bool = false

  package func photo(withID id: Bytes) -> PhotoID? {
    id.withUnsafeBytes { slots.photo(withID: $0, in: list, or: nil) } ?? partnerOwners[id]
  }

  package mutating func add(_ batch: PathBatch) -> PhotoBlock {
    var block = PhotoBlock(first: list.count, capacity: batch.bytes.count)
    batch.bytes.withUnsafeBytes { slots.add($0, to: &block, after: list, except: partnerOwners) }
    for photo in batch.partners.isEmpty ? 0..<0 : block.photos {
      guard let partner = batch.partners[block.withID(of: photo) { Bytes($0) }], partnerOwners[partner] == nil,
        partner.withUnsafeBytes({ slots.photo(withID: $0, in: list, or: block) }) == nil
      else { continue }
      block.partners[photo] = partner
      partnerOwners[partner] = photo
    }
    if let piece = batch.rows { block.shareBytes(with: piece) }
    list.append(block)
    return block
  }

  /// Gives the block that was made of this batch its rows, unless one of them has been dropped as a repetition.
  mutating func attach(_ piece: TablePiece, of batch: PathBatch, to block: inout PhotoBlock) -> RepeatedRows? {
    guard block.photos.count < piece.count else {
      block.rows = piece
      TableRows.append(piece, at: block.first, to: &rows)
      return nil
    }
    let paths: [Bytes] = batch.paths
    let row: Int = paths.indices.first { photo(withID: paths[$0]) != block.first + $0 } ?? 0
    let earlier: Int? = photo(withID: paths[row]).flatMap {
      $0 < block.first ? rows?.line(of: $0) : piece.line(ofRow: $0 - block.first)
    }
    return RepeatedRows(path: paths[row], lines: [earlier, piece.line(ofRow: row)])
  }

  mutating func matchStart(in block: PhotoBlock) -> PhotoID? {
    if let found = spellings?.start.matches(among: block.photos, of: list).first {
      spellings?.start = Spellings([:])
      return found.photo
    }
    guard let id = start, let photo = photo(withID: id) else { return nil }
    start = nil
    return photo
  }

  mutating func matchPreselected(in block: PhotoBlock) -> Selection.Ranks {
    if let ranks = spellings?.preselected.matches(among: block.photos, of: list) { return ranks }
    let ids = preselected.count < block.photos.count ? Array(preselected.keys) : block.photos.flatMap(list.files(of:))
    var ranks: Selection.Ranks = []
    for id in ids {
      guard let photo = photo(withID: id), let rank = preselected.removeValue(forKey: id) else { continue }
      ranks.append((photo, rank))
    }
    return ranks.sorted { $0.rank < $1.rank }
  }
}
