import Photos

/// SentencePiece's table of replacements, such as `ﬁ` by `fi`: a double-array trie, and the texts that it points to.
struct Normalizer {
  private var units: [UInt32] = []
  private var replacements: Bytes = []

  /// An empty table replaces nothing.
  init?(_ table: ArraySlice<UInt8>) {
    guard !table.isEmpty else { return }
    func word(at offset: Int) -> UInt32 {
      table.dropFirst(offset).prefix(4).reversed().reduce(0) { $0 << 8 | UInt32($1) }
    }
    let length = Int(word(at: 0))
    guard length + 4 <= table.count else { return nil }
    units = (0..<length / 4).map { word(at: 4 + 4 * $0) }
    replacements = Bytes(table.dropFirst(4 + length))
  }

  /// The longest match at each place is replaced.
  func normalized(_ text: Bytes) -> Bytes {
    var result: Bytes = []
    var rest: ArraySlice<UInt8> = text[...]
    while !rest.isEmpty {
      let match: (length: Int, offset: Int)? = longestMatch(at: rest)
      result += match.map { replacements.dropFirst($0.offset).prefix(64).prefix { $0 != 0 } } ?? rest.prefix(1)
      rest = rest.dropFirst(match?.length ?? 1)
    }
    return result
  }

  private func longestMatch(at text: ArraySlice<UInt8>) -> (length: Int, offset: Int)? {
    func unit(_ node: Int) -> UInt32 { node < units.count ? units[node] : 1 << 31 }
    func children(of node: Int) -> Int { node ^ Int(unit(node) >> 10) << Int((unit(node) & 0x200) >> 6) }
    var match: (length: Int, offset: Int)?
    var base: Int = children(of: 0)
    for (index, byte) in text.enumerated() {
      let node: Int = base ^ Int(byte)
      guard unit(node) & 0x8000_00FF == byte else { break }
      base = children(of: node)
      if unit(node) & 0x100 != 0 { match = (index + 1, Int(unit(base) & 0x7FFF_FFFF)) }
    }
    return match
  }
}
