/// The indices of `names` in order, where runs of digits count as numbers (2 before 10) and letter case only breaks
/// ties. Equal names keep their order.
package func naturalOrder(of names: [Bytes]) -> [Int] {
  let keys: [Bytes] = names.map { naturalKey($0) + [0] + $0 }
  return keys.withUnsafeBufferPointer { keys in
    keys.indices.sorted { keys[$0].lexicographicallyPrecedes(keys[$1]) }
  }
}

/// Bytes that sort as the name should: each number is led by its count of digits.
private func naturalKey(_ name: Bytes) -> Bytes {
  var key: Bytes = []
  key.reserveCapacity(2 * name.count + 8)
  var index: Int = 0
  while index < name.count {
    guard name[index].isDigit else {
      key.append(name[index].lowercased)
      index += 1
      continue
    }
    let end: Int = name[index...].firstIndex { !$0.isDigit } ?? name.count
    let digits: ArraySlice<UInt8> = name[index..<end].drop { $0 == 0x30 }
    key.append(0x30)
    key.append(UInt8(clamping: digits.count + 1))
    key += digits
    index = end
  }
  return key
}
