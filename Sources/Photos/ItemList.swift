import Glibc

/// An item's place in the order it was given. It never changes while the list lives.
package typealias Item = Int

/// Paths on their way into an `ItemList`.
package struct PathBatch: Sendable {
  /// Each path, followed by a NUL.
  package var bytes: Bytes = []
  /// The RAW files that go with some of them.
  package var partners: [Bytes: Bytes] = [:]

  package init(_ paths: [Bytes] = []) {
    for path in paths { append(path) }
  }

  package var paths: [Bytes] { bytes.split(separator: 0).map(Bytes.init) }

  package mutating func append(_ path: some Sequence<UInt8>) {
    bytes += path
    bytes.append(0)
  }
}

/// Every item's ID, without repeats. IDs lie in a few large blocks, so a million cost little more than their bytes.
package struct ItemList: Sendable {
  package private(set) var count: Int = 0
  package private(set) var arePlaceholders: Bool = false
  private var blocks: [Bytes] = []
  /// For each item, its block in the high half and its start in the low half.
  private var places: [UInt64] = []
  /// An open-addressed table: part of the hash in the high half, the item plus one in the low half.
  private var slots: [UInt64] = [UInt64](repeating: 0, count: 64)
  private var partners: [Item: Bytes] = [:]
  private var partnerOwners: [Bytes: Item] = [:]

  package init() {}

  package init(placeholders: Int) {
    count = placeholders
    arePlaceholders = true
  }

  package func id(of item: Item) -> Bytes {
    arePlaceholders ? Bytes(String(item + 1)) : withID(of: item) { Bytes($0) }
  }

  package func name(of item: Item) -> String { arePlaceholders ? "Photo \(item + 1)" : id(of: item).fileName.text }

  /// The RAW file paired with the item.
  package func partner(of item: Item) -> Bytes? { partners[item] }

  /// The ID, then its partner.
  package func files(of item: Item) -> [Bytes] { [id(of: item)] + (partners[item].map { [$0] } ?? []) }

  /// Either member of a pair names the item.
  package func item(named id: Bytes) -> Item? {
    if arePlaceholders {
      return Int(id.text).flatMap { $0 >= 1 && $0 <= count && Bytes(String($0)) == id ? $0 - 1 : nil }
    }
    let entry: UInt64 = id.withUnsafeBytes { slots[slot(for: $0, hash: stableHash($0) >> 32)] }
    return entry == 0 ? partnerOwners[id] : Int(entry & 0xFFFF_FFFF) - 1
  }

  package mutating func append(_ batch: PathBatch) {
    let block: UInt64 = UInt64(blocks.count) << 32
    let before: Int = count
    blocks.append(batch.bytes)
    batch.bytes.withUnsafeBytes { bytes in
      guard let base = bytes.baseAddress else { return }
      var start: Int = 0
      while start < bytes.count {
        let length: Int = strnlen(base.assumingMemoryBound(to: CChar.self) + start, bytes.count - start)
        insert(UnsafeRawBufferPointer(start: base + start, count: length), at: block | UInt64(start))
        start += length + 1
      }
    }
    if count == before { blocks.removeLast() }
    for (id, partner) in batch.partners {
      guard let owner = item(named: id), item(named: partner) == nil else { continue }
      partners[owner] = partner
      partnerOwners[partner] = owner
    }
  }

  func withID<Result>(of item: Item, _ body: (UnsafeRawBufferPointer) -> Result) -> Result {
    if arePlaceholders { return id(of: item).withUnsafeBytes(body) }
    let place: UInt64 = places[item]
    return blocks[Int(place >> 32)].withUnsafeBytes { block in
      let rest: UnsafeRawBufferPointer = UnsafeRawBufferPointer(rebasing: block[Int(place & 0xFFFF_FFFF)...])
      let length: Int = rest.baseAddress.map { strnlen($0.assumingMemoryBound(to: CChar.self), rest.count) } ?? 0
      return body(UnsafeRawBufferPointer(rebasing: rest[..<length]))
    }
  }

  private mutating func insert(_ id: UnsafeRawBufferPointer, at place: UInt64) {
    let hash: UInt64 = stableHash(id) >> 32
    let index: Int = slot(for: id, hash: hash)
    guard !id.isEmpty, slots[index] == 0, partnerOwners.isEmpty || partnerOwners[Bytes(id)] == nil else { return }
    places.append(place)
    count += 1
    slots[index] = hash << 32 | UInt64(count)
    if count * 4 > slots.count * 3 { grow() }
  }

  /// The slot that holds this ID, or the free one where it belongs.
  private func slot(for id: UnsafeRawBufferPointer, hash: UInt64) -> Int {
    var index: Int = Int(hash) & (slots.count - 1)
    while slots[index] != 0 {
      if slots[index] >> 32 == hash, withID(of: Int(slots[index] & 0xFFFF_FFFF) - 1, { $0.elementsEqual(id) }) { break }
      index = (index + 1) & (slots.count - 1)
    }
    return index
  }

  private mutating func grow() {
    var larger: [UInt64] = [UInt64](repeating: 0, count: slots.count * 2)
    for entry in slots where entry != 0 {
      var index: Int = Int(entry >> 32) & (larger.count - 1)
      while larger[index] != 0 { index = (index + 1) & (larger.count - 1) }
      larger[index] = entry
    }
    slots = larger
  }
}
