import CSystem
import Glibc
import Host
import PhotoCollection
import Photos
import Tables

/// Gives each new path its `PhotoID`, and a repeated one none.
final class PhotoRegistry: Sendable {
  private let ids: Guarded<IDTable>
  /// Apart from the table, so that reading it never waits while that grows.
  private let listed: Guarded<PhotoList>
  private let post: PostEvent
  private let tableName: String?

  init(_ options: LibraryOptions, post: @escaping PostEvent) {
    let list = PhotoList(arePlaceholders: options.placeholders != nil)
    var ranks = Selection.ranks(ofPreselected: options.preselected)
    let start = options.start.map { [$0: 0] } ?? [:]
    let spellings = options.matchesAnySpelling ? (Spellings(exchange(&ranks, with: [:])), Spellings(start)) : nil
    ids = Guarded(
      IDTable(list: list, start: spellings == nil ? options.start : nil, preselected: ranks, spellings: spellings))
    listed = Guarded(list)
    self.post = post
    tableName = options.feed.table?.name
  }

  var list: PhotoList { listed.withLock { $0 } }
  var count: Int { listed.withLock { $0.count } }

  /// Either file of a pair names the photo.
  func photo(withID id: Bytes) -> PhotoID? { ids.withLock { $0.photo(withID: id) } }

  func requests(for photos: [PhotoID], _ sources: Sources) -> [PhotoRequest] {
    requests(for: photos.map { ($0, sources) })
  }

  func requests(for wanted: [(photo: PhotoID, sources: Sources)]) -> [PhotoRequest] {
    let list = list
    return wanted.map { PhotoRequest(photo: $0, id: list.id(of: $0), partner: list.partner(of: $0), sources: $1) }
  }

  /// Must come before the end of the list is announced.
  func endList() {
    ids.withLock { ids in
      if let rows = ids.rows,
        let repeated = RepeatedRows.spelledOtherwise(in: ids.list, rows: rows, photo: ids.photo(withID:))
      {
        return refuse(repeated, in: &ids)
      }
      guard let ranks = ids.spellings?.preselected.matchesThroughLinks(in: ids.list), !ranks.isEmpty else { return }
      post(.listed(PhotoBlock(first: ids.list.count), preselected: ranks, start: nil))
    }
  }

  func add(_ batch: PathBatch) {
    ids.withLock { ids in
      guard !ids.isRefused else { return }
      var block = ids.add(batch)
      if let piece = batch.rows, let repeated = ids.attach(piece, of: batch, to: &block) {
        return refuse(repeated, in: &ids)
      }
      guard !block.photos.isEmpty else { return }
      let event = LibraryEvent.listed(
        block, preselected: ids.takePreselected(in: block), start: ids.takeStart(in: block))
      // In one step, so that neither side can name a photo that the other has not heard of.
      listed.withLock { list in
        list.append(block)
        post(event)
      }
    }
  }

  private func refuse(_ repeated: RepeatedRows, in ids: inout IDTable) {
    if !exchange(&ids.isRefused, with: true) { post(.listFailed("\(tableName ?? ""): \(repeated.reason)")) }
  }
}

/// Finds a photo by its ID.
private struct IDTable {
  var list: PhotoList
  /// IDs that the options name, until they arrive.
  var start: Bytes?
  var preselected: [Bytes: Int]
  /// In place of those two, where the user has written the paths.
  var spellings: (preselected: Spellings, start: Spellings)?
  /// An open-addressed table: part of the hash in the high half, the photo plus one in the low half.
  var slots: [UInt64] = [UInt64](repeating: 0, count: 64)
  var partnerOwners: [Bytes: PhotoID] = [:]
  var rows: TableRows?
  /// Once a table has repeated a path, nothing more is listed.
  var isRefused: Bool = false

  func photo(withID id: Bytes) -> PhotoID? {
    let entry = id.withUnsafeBytes { slots[slot(for: $0, hash: stableHash($0) >> 32, adding: nil)] }
    return entry == 0 ? partnerOwners[id] : Int(entry & 0xFFFF_FFFF) - 1
  }

  mutating func add(_ batch: PathBatch) -> PhotoBlock {
    var block = PhotoBlock(first: list.count, capacity: batch.bytes.count)
    batch.bytes.withUnsafeBytes { bytes in
      guard let base = bytes.baseAddress else { return }
      var ids: [(id: UnsafeRawBufferPointer, hash: UInt64)] = []
      var start = 0
      while start < bytes.count {
        // Nearly every look-up misses the processor's cache, so several are begun before any is needed.
        while start < bytes.count && ids.count < 32 {
          let length = strnlen(base.assumingMemoryBound(to: CChar.self) + start, bytes.count - start)
          let id = UnsafeRawBufferPointer(start: base + start, count: length)
          let hash = stableHash(id) >> 32
          slots.withUnsafeBufferPointer { picksel_prefetch($0.baseAddress?.advanced(by: Int(hash) & ($0.count - 1))) }
          ids.append((id, hash))
          start += length + 1
        }
        for (id, hash) in ids { insert(id, hash: hash, into: &block) }
        ids.removeAll(keepingCapacity: true)
      }
    }
    for photo in batch.partners.isEmpty ? 0..<0 : block.photos {
      guard let partner = batch.partners[block.withID(of: photo) { Bytes($0) }], partnerOwners[partner] == nil,
        partner.withUnsafeBytes({ slots[slot(for: $0, hash: stableHash($0) >> 32, adding: block)] }) == 0
      else { continue }
      block.partners[photo] = partner
      partnerOwners[partner] = photo
    }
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

  mutating func takeStart(in block: PhotoBlock) -> PhotoID? {
    if let found = spellings?.start.matches(among: block.photos, of: list).first {
      spellings?.start = Spellings([:])
      return found.photo
    }
    guard let id = start, let photo = photo(withID: id) else { return nil }
    start = nil
    return photo
  }

  mutating func takePreselected(in block: PhotoBlock) -> Selection.Ranks {
    if let ranks = spellings?.preselected.matches(among: block.photos, of: list) { return ranks }
    let ids = preselected.count < block.photos.count ? Array(preselected.keys) : block.photos.flatMap(list.files(of:))
    var ranks: Selection.Ranks = []
    for id in ids {
      guard let photo = photo(withID: id), let rank = preselected.removeValue(forKey: id) else { continue }
      ranks.append((photo, rank))
    }
    return ranks.sorted { $0.rank < $1.rank }
  }

  private mutating func insert(_ id: UnsafeRawBufferPointer, hash: UInt64, into block: inout PhotoBlock) {
    let index = slot(for: id, hash: hash, adding: block)
    guard !id.isEmpty, slots[index] == 0, partnerOwners.isEmpty || partnerOwners[Bytes(id)] == nil else { return }
    block.append(id)
    slots[index] = hash << 32 | UInt64(block.photos.upperBound)
    if block.photos.upperBound * 4 > slots.count * 3 { grow() }
  }

  /// The slot that holds this ID, or the free one where it belongs. `block` has the photos that are not yet in the list.
  @inline(__always) private func slot(for id: UnsafeRawBufferPointer, hash: UInt64, adding block: PhotoBlock?) -> Int {
    func isSame(_ photo: PhotoID) -> Bool {
      if let block, photo >= block.first { return block.withID(of: photo) { $0.elementsEqual(id) } }
      return list.withID(of: photo) { $0.elementsEqual(id) }
    }
    var index = Int(hash) & (slots.count - 1)
    while slots[index] != 0 {
      if slots[index] >> 32 == hash, isSame(Int(slots[index] & 0xFFFF_FFFF) - 1) { break }
      index = (index + 1) & (slots.count - 1)
    }
    return index
  }

  private mutating func grow() {
    var larger = [UInt64](repeating: 0, count: slots.count * 2)
    for entry in slots where entry != 0 {
      var index = Int(entry >> 32) & (larger.count - 1)
      while larger[index] != 0 { index = (index + 1) & (larger.count - 1) }
      larger[index] = entry
    }
    slots = larger
  }
}
