/// A photo, and a number to sort it by.
struct KeyedPhoto {
  /// In halves, so that a million take 12 MB and not 16.
  private let high: UInt32
  private let low: UInt32
  package let photo: Int32

  init(key: UInt64, photo: Int32) {
    high = UInt32(key >> 32)
    low = UInt32(truncatingIfNeeded: key)
    self.photo = photo
  }

  var key: UInt64 { UInt64(high) << 32 | UInt64(low) }
}

extension [KeyedPhoto] {
  /// A radix sort, a byte at a time from the lowest, which keeps ties in order and is far quicker than comparing.
  consuming func sortedByKey() -> [KeyedPhoto] {
    guard let first else { return [] }
    let varying = reduce(0) { $0 | ($1.key ^ first.key) }
    var sorted: [KeyedPhoto] = consume self
    var spare = [KeyedPhoto](repeating: first, count: sorted.count)
    for shift in stride(from: 0, to: 64, by: 8) where varying >> shift & 255 != 0 {
      var places = [Int](repeating: 0, count: 257)
      for entry in sorted { places[Int(entry.key >> shift & 255) + 1] += 1 }
      for byte in 1..<256 { places[byte] += places[byte - 1] }
      for entry in sorted {
        let byte = Int(entry.key >> shift & 255)
        spare[places[byte]] = entry
        places[byte] += 1
      }
      swap(&sorted, &spare)
    }
    return sorted
  }
}

extension [Int32] {
  /// Ties keep their order.
  func sorted(byKey key: (Int) -> UInt64) -> [Int32] {
    map { KeyedPhoto(key: key(Int($0)), photo: $0) }.sortedByKey().map(\.photo)
  }

  /// Returns the photos with each group gathered where its first member was. Groups are numbered from 0, below `limit`.
  func gathered(below limit: Int, by group: (Int) -> Int, leading isLeader: (Int) -> Bool = { _ in false }) -> [Int32] {
    var places = [UInt64](repeating: 0, count: limit)
    var next: UInt64 = 0
    return sorted(byKey: { photo in
      let number: Int = group(photo)
      if places[number] == 0 {
        next += 2
        places[number] = next
      }
      return places[number] + (isLeader(photo) ? 0 : 1)
    })
  }

  /// The positions at which the key changes, 0 among them.
  func runStarts(by key: (Int) -> Int32) -> [Int] {
    var starts: [Int] = []
    var last: Int32?
    for position in indices {
      let next: Int32 = key(Int(self[position]))
      if next != last { starts.append(position) }
      last = next
    }
    return starts
  }
}
