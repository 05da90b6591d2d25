/// Finds a number among many. A large library asks several times for each photo, and a `Set` or a binary search takes
/// five times as long.
struct KeyIndex: Sendable {
  /// Open-addressed: each holds a mixed key, or 0.
  private var slots: [UInt64]
  let isEmpty: Bool

  init(_ keys: [UInt64] = []) {
    isEmpty = keys.isEmpty
    slots = [UInt64](repeating: 0, count: keys.count * 3 / 2 + 1)
    for key in keys { slots[search(for: key)] = Self.mixed(key) }
  }

  var slotCount: Int { slots.count }

  func contains(_ key: UInt64) -> Bool { slot(of: key) != nil }

  /// Each key has a number of its own, below `slotCount`.
  func slot(of key: UInt64) -> Int? {
    let slot: Int = search(for: key)
    return slots[slot] == 0 ? nil : slot
  }

  /// Inodes count upwards, and would crowd together. Only one other key is mixed to the same number as 0.
  private static func mixed(_ key: UInt64) -> UInt64 { max(1, key &* 0x9E37_79B9_7F4A_7C15) }

  private func search(for key: UInt64) -> Int {
    let wanted: UInt64 = Self.mixed(key)
    var slot = Int(wanted.multipliedFullWidth(by: UInt64(slots.count)).high)
    while slots[slot] != 0 && slots[slot] != wanted { slot = slot + 1 == slots.count ? 0 : slot + 1 }
    return slot
  }
}
