import Graphics

/// A photo's name among its neighbours', which decide what can be left out of it.
struct ShortName {
  let whole: String
  let neighbours: [String]

  /// A neighbour of the same stem needs the extension to be told from it.
  var withoutExtension: String {
    let stem: String = Self.stem(of: whole)
    return neighbours.contains { $0 != whole && Self.stem(of: $0) == stem } ? whole : stem
  }

  /// Keeps the numbers and words that the neighbours lack, each whole if it can, and then what lies beside them.
  func fitted(to width: Int) -> String {
    let name: String = withoutExtension
    guard name.columns > max(0, width) else { return name }
    let parts: [String] = Self.parts(of: name)
    let keys: [Int] = keyParts(among: parts)
    func text(_ kept: Set<Int>) -> String {
      parts.indices.map { kept.contains($0) ? parts[$0] : $0 == 0 || kept.contains($0 - 1) ? "…" : "" }.joined()
    }
    var kept = Set(keys)
    guard text(kept).columns <= width else {
      let bare: String = keys.sorted().map { parts[$0] }.joined(separator: "…")
      return bare.columns <= width ? bare : cut(parts[keys[0]], at: keys[0], to: width)
    }
    for step in [1, -1] {
      var wider: Set<Int> = kept
      for index in stride(from: keys[0] + step, through: step > 0 ? parts.count - 1 : 0, by: step) {
        wider.insert(index)
        if Self.kind(of: parts[index].first) != .other && text(wider).columns <= width { kept = wider }
      }
    }
    return text(kept)
  }

  /// The most telling first: a frame's number, then whatever else some neighbour needs to be told from it.
  private func keyParts(among parts: [String]) -> [Int] {
    var others: [[String]] = neighbours.map(Self.parts)
    // Between names of one pattern the place counts, since `01` may be both a day and a second.
    func tells(_ index: Int, from other: [String]) -> Bool {
      let isAlike: Bool = other.map { Self.kind(of: $0.first) }.starts(with: parts.map { Self.kind(of: $0.first) })
      return isAlike ? other[index] != parts[index] : !other.contains(parts[index])
    }
    func rank(_ index: Int) -> (Int, Int, Int) {
      let kind: Kind = Self.kind(of: parts[index].first)
      let told: Int = others.count { tells(index, from: $0) }
      let weight: Int = (parts[index].count >= 3 ? 2 : 0) + (kind == .number ? 1 : 0)
      let isFrameNumber: Bool = weight == 3 && told > 0
      return (kind == .other ? -1 : isFrameNumber ? .max : told, weight, kind == .number ? index : -index)
    }
    var keys: [Int] = []
    while let (best, merit) = parts.indices.map({ ($0, rank($0)) }).max(by: { $0.1 < $1.1 }),
      keys.isEmpty || merit.0 > 0
    {
      keys.append(best)
      others.removeAll { tells(best, from: $0) }
    }
    return keys
  }

  /// A number is told by its last digits that differ, and by its end so is a word that begins as a neighbour's does.
  private func cut(_ part: String, at index: Int, to width: Int) -> String {
    if part.columns <= width { return part }
    guard width > 1 else { return "" }
    var start: Substring = part[...]
    var end: Substring = part[...]
    while !start.isEmpty && String(start).columns >= width { start.removeLast() }
    while !end.isEmpty && String(end).columns >= width { end.removeFirst() }
    let twins: [String] = neighbours.compactMap { Self.parts(of: $0).dropFirst(index).first }.filter {
      $0 != part && $0.count == part.count && $0.hasSuffix(end)
    }
    if Self.kind(of: part.first) == .number, width > 2,
      let shared = twins.map({ zip($0.reversed(), part.reversed()).prefix(while: ==).count }).max()
    {
      let telling: Substring = part.dropLast(shared)
      return telling.count < width ? part.prefix(width - 1) + "…" : "…" + telling.suffix(width - 2) + "…"
    }
    let keepsEnd: Bool = Self.kind(of: part.first) == .number || neighbours.contains { $0.contains(start) }
    return keepsEnd ? "…" + end : start + "…"
  }

  private enum Kind {
    case number, word, other
  }

  private static func kind(of character: Character?) -> Kind {
    // Unicode's tables are slow, and every caption of every frame comes here.
    guard let byte = character?.asciiValue else { return character?.isLetter == true ? .word : .other }
    return (0x30...0x39).contains(byte) ? .number : (0x61...0x7A).contains(byte | 0x20) ? .word : .other
  }

  /// Runs of one kind.
  private static func parts(of name: String) -> [String] {
    name.reduce(into: []) { parts, character in
      if let last = parts.last, kind(of: last.first) == kind(of: character) {
        parts[parts.count - 1].append(character)
      } else {
        parts.append(String(character))
      }
    }
  }

  private static func stem(of name: String) -> String {
    guard let dot = name.lastIndex(of: "."), dot != name.startIndex, name[dot...].count <= 5,
      name[dot...].dropFirst().allSatisfy({ $0.isLetter || $0.isNumber }), name[dot...].contains(where: \.isLetter)
    else { return name }
    return String(name[..<dot])
  }
}

/// A name after the folders that tell it from its namesakes. Each keeps what is telling in it.
struct ShortPath {
  let folder: ShortName?
  let name: ShortName

  var withoutExtension: String { (folder.map { $0.whole + "/" } ?? "") + name.withoutExtension }

  func fitted(to width: Int) -> String {
    guard let folder, width >= 9 else { return name.fitted(to: width) }
    let last: String = name.fitted(to: width - 1 - min(folder.whole.columns, width / 2 - 1))
    return folder.fitted(to: width - 1 - last.columns) + "/" + last
  }
}
