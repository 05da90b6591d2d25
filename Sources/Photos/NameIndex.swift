import CSystem

/// Every item's folded name in one buffer, so that a search is one pass over it.
package struct NameIndex: Sendable {
  private var names: Bytes = []
  private var ends: [Int] = []

  package init() {}

  /// Takes in the items that have arrived since the last call.
  package mutating func catchUp(with items: ItemList) {
    for item in ends.count..<items.count {
      items.withID(of: item) { id in
        var start: Int = id.count
        var seen: UInt8 = 0
        while start > 0, id[start - 1] != .slash {
          start -= 1
          seen |= id[start]
        }
        let first: Int = names.count
        if seen >= 0x80 {
          names += folded(id[start...])
          return
        }
        names += UnsafeRawBufferPointer(rebasing: id[start...])
        names.withUnsafeMutableBufferPointer { for index in first..<$0.count { $0[index] = $0[index].lowercased } }
      }
      if let partner = items.partner(of: item) { names += [.slash] + folded(partner.fileName) }
      names.append(0)
      ends.append(names.count)
    }
  }

  /// For each item, whether its name holds the folded word.
  func matches(of word: Bytes) -> [Bool] {
    var found: [Bool] = [Bool](repeating: false, count: ends.count)
    guard !word.contains(0), !word.contains(.slash) else { return found }
    names.withUnsafeBytes { names in
      guard let base = names.baseAddress else { return }
      var item: Int = 0
      var start: Int = 0
      while let hit = picksel_find(base + start, names.count - start, word, word.count), item < ends.count {
        while ends[item] <= hit - base { item += 1 }
        found[item] = true
        start = ends[item]
        item += 1
      }
    }
    return found
  }
}
