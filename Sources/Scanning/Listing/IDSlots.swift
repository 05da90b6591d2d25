import CSystem
import Host
import Model
import Photos

/// An open-addressed hash table of the photos, by ID. The IDs themselves stay in the list.
struct IDSlots {
  /// The hash in the high half, and the photo plus one in the low half. 0 is free.
  private var slots: [UInt64] = [UInt64](repeating: 0, count: 64)

  private typealias ID = UnsafeRawBufferPointer
  private static let idsAtOnce: Int = 256

  /// `block` has the photos that are not yet in the list.
  package func photo(withID id: UnsafeRawBufferPointer, in list: PhotoList, or block: PhotoBlock?) -> PhotoID? {
    slots.withUnsafeBufferPointer { slots in
      let entry: UInt64 = slots[Self.slot(among: slots, hash: Self.hash(id)) { Self.has($0, id, list, block) }]
      return entry == 0 ? nil : Self.photo(in: entry)
    }
  }

  /// Adds to the block those of the IDs, each ending in NUL, that are new and are no partner.
  package mutating func add(
    _ bytes: UnsafeRawBufferPointer, to block: inout PhotoBlock, after list: PhotoList,
    except partners: [Bytes: PhotoID]
  ) {
    guard let base = bytes.baseAddress else { return }
    let coming: UnsafeMutableBufferPointer<(id: ID, hash: UInt64)> = .allocate(capacity: Self.idsAtOnce)
    let new: UnsafeMutableBufferPointer<ID> = .allocate(capacity: Self.idsAtOnce)
    defer {
      coming.deallocate()
      new.deallocate()
    }
    var start: Int = 0
    let hasPartners: Bool = !partners.isEmpty
    while start < bytes.count {
      let first: PhotoID = block.photos.upperBound
      while (first + Self.idsAtOnce) * 4 > slots.count * 3 { grow() }
      var (comingCount, newCount): (Int, Int) = (0, 0)
      slots.withUnsafeMutableBufferPointer { slots in
        // Nearly every look-up misses the processor's cache, so many are begun before any is needed.
        while start < bytes.count && comingCount < Self.idsAtOnce {
          let rest: Int = bytes.count - start
          let id = ID(start: base + start, count: Memory.offset(of: 0, from: base + start, count: rest) ?? rest)
          start += id.count + 1
          if id.isEmpty || (hasPartners && partners[Bytes(id)] != nil) { continue }
          let hash: UInt64 = Self.hash(id)
          picksel_prefetch(slots.baseAddress?.advanced(by: Int(hash) & (slots.count - 1)))
          coming[comingCount] = (id, hash)
          comingCount += 1
        }
        for (id, hash) in coming[..<comingCount] {
          let index: Int = Self.slot(among: UnsafeBufferPointer(slots), hash: hash) {
            $0 >= first ? new[$0 - first].elementsEqual(id) : Self.has($0, id, list, block)
          }
          guard slots[index] == 0 else { continue }
          new[newCount] = id
          newCount += 1
          slots[index] = hash << 32 | UInt64(first + newCount)
        }
      }
      block.append(contentsOf: Array(new[..<newCount]))
    }
  }

  private static func hash(_ id: ID) -> UInt64 { stableHash(id) >> 32 }
  private static func photo(in entry: UInt64) -> PhotoID { Int(entry & 0xFFFF_FFFF) - 1 }

  @inline(never) private static func has(_ photo: PhotoID, _ id: ID, _ list: PhotoList, _ block: PhotoBlock?) -> Bool {
    if let block, photo >= block.first { return block.withID(of: photo) { $0.elementsEqual(id) } }
    return list.withID(of: photo) { $0.elementsEqual(id) }
  }

  /// The slot of the photo that is meant, or the free one where it belongs.
  @inline(__always) private static func slot(
    among slots: UnsafeBufferPointer<UInt64>, hash: UInt64, isMeant: (PhotoID) -> Bool
  ) -> Int {
    var index: Int = Int(hash) & (slots.count - 1)
    while slots[index] != 0, !(slots[index] >> 32 == hash && isMeant(photo(in: slots[index]))) {
      index = (index + 1) & (slots.count - 1)
    }
    return index
  }

  private mutating func grow() {
    let count: Int = 2 * slots.count
    slots = [UInt64](unsafeUninitializedCapacity: count) { [slots] larger, filled in
      Heap.useLargePages(for: UnsafeMutableRawBufferPointer(larger))
      larger.initialize(repeating: 0)
      filled = count
      let all = UnsafeBufferPointer(rebasing: larger[..<count])
      for entry in slots where entry != 0 { larger[Self.slot(among: all, hash: entry >> 32) { _ in false }] = entry }
    }
  }
}
