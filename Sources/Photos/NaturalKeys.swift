import enum Host.Memory

/// Keys that sort texts as people do: runs of digits count as numbers (2 before 10), and letter case only breaks ties.
/// They lie in one buffer, and are known by their ranges in it.
package struct NaturalKeys: Sendable {
  private var buffer: Bytes = []

  package init() {}

  /// Each number is led by its count of digits, and the text itself follows as the tie-break.
  package mutating func add(_ text: UnsafeRawBufferPointer) -> Range<Int> {
    let start = buffer.count
    withUnsafeTemporaryAllocation(of: UInt8.self, capacity: 4 * text.count + 1) { key in
      var length = 0
      func put(_ byte: UInt8) {
        key[length] = byte
        length += 1
      }
      var index = 0
      while index < text.count {
        guard text[index].isDigit else {
          put(text[index].lowercased)
          index += 1
          continue
        }
        while index < text.count, text[index] == 0x30 { index += 1 }
        var end = index
        while end < text.count, text[end].isDigit { end += 1 }
        put(0x30)
        put(UInt8(clamping: end - index + 1))
        for place in index..<end { put(text[place]) }
        index = end
      }
      put(0)
      for byte in text { put(byte) }
      buffer += UnsafeBufferPointer(rebasing: key[..<length])
    }
    return start..<buffer.count
  }

  /// Negative if the first sorts first, and 0 if the texts are the same.
  package func compare(_ first: Range<Int>, _ second: Range<Int>) -> Int {
    buffer.withUnsafeBytes { bytes in
      guard let base = bytes.baseAddress else { return 0 }
      let order = Memory.compare(
        base + first.lowerBound, base + second.lowerBound, count: min(first.count, second.count))
      return order == 0 ? first.count - second.count : Int(order)
    }
  }
}

/// The indices of `names` in natural order. Equal names keep their order.
package func naturalOrder(of names: [Bytes]) -> [Int] {
  var keys = NaturalKeys()
  let ranges = names.map { name in name.withUnsafeBytes { keys.add($0) } }
  return names.indices.sorted { [keys] in keys.compare(ranges[$0], ranges[$1]) < 0 }
}
