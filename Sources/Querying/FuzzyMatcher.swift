import Photos

import enum Host.Memory

/// Scores paths against one word, with the weights of fzf's default scheme: so much for each letter, more for one that
/// begins a word or follows another, and less for each that is skipped.
///
/// A path is read from left to right, so the work on a folder is done once for all of its files.
struct FuzzyMatcher: ~Copyable {
  private enum Sort: UInt8, CaseIterable {
    case space, sign, delimiter, lower, upper, otherLetter, digit
  }

  /// The best way so far to place the word up to one of its letters.
  private struct Track {
    var score: Int32 = 0
    /// The bonus of the first letter in the unbroken run that ends here, or -1 after a gap.
    var runBonus: Int32 = -1
    var isInGap: Bool = false
  }

  private struct Progress {
    /// How many of the word's letters have been met, in order.
    var met: Int = 0
    var last: Sort = .space
    var best: Int32 = 0
  }

  private let word: FuzzyPattern.Word
  private let isScored: Bool
  private let length: Int
  private let letters: UnsafeMutablePointer<UInt32>
  /// The tracks for the path in hand, and then as they were at the end of `folder`.
  private let tracks: UnsafeMutablePointer<Track>
  /// The letter and the sort of each ASCII code.
  private let plain: UnsafeMutablePointer<(letter: UInt32, sort: Sort)> = .allocate(capacity: 128)
  /// The bonus for each two sorts of neighbouring letters.
  private let bonuses: UnsafeMutablePointer<Int32> = .allocate(capacity: 64)
  /// For each letter, its byte, and the bit that a byte may differ in. One that is not ASCII has a byte that none has.
  private let bytes: UnsafeMutablePointer<(wanted: UInt8, caseBit: UInt8)>
  private var folder: Bytes = []
  private var metInFolder: Int = 0
  /// Nil until a path in the folder has matched.
  private var afterFolder: Progress?

  private static var match: Int32 { 16 }
  private static var boundary: Int32 { 8 }

  init(_ word: FuzzyPattern.Word, isScored: Bool) {
    self.word = word
    self.isScored = isScored
    length = word.letters.count
    letters = .allocate(capacity: length)
    letters.initialize(from: word.letters, count: length)
    bytes = .allocate(capacity: length + 1)
    for (index, letter) in (word.letters + [0x80]).enumerated() {
      let isEitherCase: Bool = !word.alphabet.keepsCase && (0x61...0x7A).contains(letter)
      bytes[index] = (letter < 0x80 ? UInt8(letter) : 0xFF, isEitherCase ? 0x20 : 0)
    }
    tracks = .allocate(capacity: 2 * length)
    tracks.initialize(repeating: Track(), count: 2 * length)
    for code in 0..<128 {
      let scalar = Unicode.Scalar(UInt8(code))
      plain[code] = (UInt32(word.alphabet.keepsCase ? UInt8(code) : UInt8(code).lowercased), Self.sort(of: scalar))
    }
    for before in Sort.allCases {
      for sort in Sort.allCases {
        bonuses[Int(before.rawValue << 3 | sort.rawValue)] = Self.bonus(for: sort, after: before)
      }
    }
  }

  deinit {
    letters.deallocate()
    bytes.deallocate()
    tracks.deallocate()
    plain.deallocate()
    bonuses.deallocate()
  }

  /// Returns nil if the path does not match.
  mutating func score(of path: UnsafeRawBufferPointer) -> Int32? {
    guard let start = path.baseAddress else { return nil }
    if path.count < folder.count || !Memory.areEqual(start, folder, count: folder.count)
      || Memory.offset(of: .slash, from: start + folder.count, count: path.count - folder.count) != nil
    {
      let prefix = UnsafeRawBufferPointer(start: start, count: path.count - path.fileName.count)
      folder.removeAll(keepingCapacity: true)
      folder += prefix
      metInFolder = meet(prefix, after: 0)
      afterFolder = nil
    }
    let name = UnsafeRawBufferPointer(start: start + folder.count, count: path.count - folder.count)
    guard meet(name, after: metInFolder) == length, !word.isExact || holdsExactly(path) else { return nil }
    guard isScored else { return 0 }
    if afterFolder == nil {
      afterFolder = advance(Progress(), through: UnsafeRawBufferPointer(start: start, count: folder.count))
      (tracks + length).update(from: tracks, count: length)
    }
    tracks.update(from: tracks + length, count: length)
    return afterFolder.map { advance($0, through: name).best }
  }

  /// How many of the word's letters have been met in order, after this text too. Most paths get no further.
  @inline(__always) private func meet(_ text: UnsafeRawBufferPointer, after earlier: Int) -> Int {
    guard earlier < length else { return earlier }
    var met: Int = earlier
    var all: UInt8 = 0
    var next: (wanted: UInt8, caseBit: UInt8) = bytes[met]
    for index in 0..<text.count {
      let byte: UInt8 = text[index]
      all |= byte
      guard byte | next.caseBit == next.wanted, met < length else { continue }
      met &+= 1
      next = bytes[met]
    }
    return all < 0x80 ? met : meetBeyondASCII(text, after: earlier)
  }

  private func meetBeyondASCII(_ text: UnsafeRawBufferPointer, after earlier: Int) -> Int {
    spelling(of: text).reduce(earlier) { $0 < length && $1.letter == letters[$0] ? $0 + 1 : $0 }
  }

  private func advance(_ earlier: Progress, through text: UnsafeRawBufferPointer) -> Progress {
    var progress: Progress = earlier
    if text.reduce(0, |) < 0x80 {
      for byte in text { advance(plain[Int(byte)].letter, plain[Int(byte)].sort, &progress) }
    } else {
      for (letter, sort) in spelling(of: text) { advance(letter, sort, &progress) }
    }
    return progress
  }

  private func spelling(of text: UnsafeRawBufferPointer) -> [(letter: UInt32, sort: Sort)] {
    guard text.reduce(0, |) >= 0x80 else { return text.map { plain[Int($0)] } }
    return composed(String(decoding: text, as: UTF8.self)).text.unicodeScalars.map {
      $0.isASCII ? plain[Int($0.value)] : (word.alphabet.letter($0), Self.sort(of: $0))
    }
  }

  /// The tracks go from last to first, since each builds on what the one before it had a letter ago.
  @inline(__always) private func advance(_ letter: UInt32, _ sort: Sort, _ progress: inout Progress) {
    let bonus: Int32 = bonuses[Int(progress.last.rawValue &<< 3 | sort.rawValue)]
    progress.last = sort
    if progress.met < length && letter == letters[progress.met] {
      tracks[progress.met] = Track()
      progress.met += 1
    }
    var index: Int = progress.met
    while index > 0 {
      index &-= 1
      let skipping: Int32 = tracks[index].score &- (tracks[index].isInGap ? 1 : 3)
      guard letter == letters[index] else {
        tracks[index] = Track(score: max(0, skipping), runBonus: -1, isInGap: index == 0 || skipping > 0)
        continue
      }
      if index == 0 {
        tracks[0] = Track(score: Self.match &+ 2 &* bonus, runBonus: bonus, isInGap: false)
      } else {
        let before: Track = tracks[index &- 1]
        let beginsRun: Bool = before.runBonus < 0 || (bonus >= Self.boundary && bonus > before.runBonus)
        let placing: Int32 = before.score &+ Self.match &+ (beginsRun ? bonus : max(bonus, 4, before.runBonus))
        tracks[index] =
          placing < skipping
          ? Track(score: skipping, runBonus: -1, isInGap: true)
          : Track(score: placing, runBonus: beginsRun ? bonus : before.runBonus, isInGap: false)
      }
      if index == length &- 1 { progress.best = max(progress.best, tracks[index].score) }
    }
  }

  private func holdsExactly(_ path: UnsafeRawBufferPointer) -> Bool {
    let all: [UInt32] = spelling(of: path).map(\.letter)
    let first: Int = word.isAtEnd ? all.count - length : 0
    let last: Int = word.isAtStart ? 0 : all.count - length
    return first >= 0 && first <= last && (first...last).contains { all[$0...].starts(with: word.letters) }
  }

  private static func sort(of scalar: Unicode.Scalar) -> Sort {
    let properties: Unicode.Scalar.Properties = scalar.properties
    if properties.isLowercase { return .lower }
    if properties.isUppercase { return .upper }
    if properties.numericType != nil && !properties.isIdeographic { return .digit }
    if properties.isAlphabetic { return .otherLetter }
    return properties.isWhitespace ? .space : "/,:;|".unicodeScalars.contains(scalar) ? .delimiter : .sign
  }

  private static func bonus(for sort: Sort, after before: Sort) -> Int32 {
    switch (before, sort) {
    case (_, .space): boundary + 2
    case (_, .sign): boundary
    case (.space, _): boundary + 2
    case (.delimiter, _): boundary + 1
    case (.sign, _), (_, .delimiter): boundary
    case (.digit, _): 0
    case (.lower, .upper), (_, .digit): boundary - 1
    default: 0
    }
  }
}
