import Model
import Photos

/// The shots that a client has asked for, as in `DSC_0012, 0045, 0102.jpg`.
package struct PickList: Equatable, Codable, Sendable {
  /// What the names turn out to mean among some photos.
  package struct Reading: Sendable {
    /// The photos of those names that mean one shot.
    package var clear: [PhotoID] = []
    package var missing: [String] = []
    package var ambiguous: [(name: String, photos: [PhotoID])] = []

    package func complaint(in list: PhotoList) -> String? {
      let doubts: [String] = ambiguous.map { name, photos in
        "\(Bytes(name).escaped) could be " + photos.prefix(3).map { list.id(of: $0).escaped }.joined(separator: " or ")
      }
      let absent: [String] =
        missing.isEmpty ? [] : ["no photo is called " + Bytes(missing.joined(separator: ", ")).escaped]
      return (absent + doubts).joined(separator: "; ").nonEmpty
    }
  }

  /// As they were written, each once.
  package let names: [String]
  private let keys: Set<Bytes>

  /// Commas, semicolons and lines part the names.
  package init(_ text: String) {
    func isSeparator(_ character: Character) -> Bool { ",;\t，、".contains(character) || character.isNewline }
    var keys: Set<Bytes> = []
    names = text.split(whereSeparator: isSeparator).flatMap(Self.names(in:)).filter {
      keys.insert(Self.key(ofName: $0)).inserted
    }
    self.keys = keys
  }

  func names(_ id: Bytes) -> Bool { Self.keys(ofID: id).contains(where: keys.contains) }

  /// A name is missing if no photo of the table has it, and ambiguous if it fits two shots that `passes` lets through.
  package func reading(in table: PhotoTable, passes: (PhotoID) -> Bool) -> Reading {
    var found: [Bytes: [PhotoID]] = [:]
    for photo in table.present {
      for key in Self.keys(ofID: table.list.id(of: photo)) where keys.contains(key) {
        found[key, default: []].append(photo)
      }
    }
    var reading = Reading()
    for name in names {
      guard let photos = found[Self.key(ofName: name)]?.filter(passes) else {
        reading.missing.append(name)
        continue
      }
      if photos.allSatisfy({ Self.isOneShot($0, photos[0], in: table) }) {
        reading.clear += photos
      } else {
        reading.ambiguous.append((name, photos))
      }
    }
    return reading
  }

  /// A JPEG and its RAW may lie in two folders.
  private static func isOneShot(_ photo: PhotoID, _ other: PhotoID, in table: PhotoTable) -> Bool {
    let ids: [Bytes] = [photo, other].map(table.list.id(of:))
    let moments: [Int?] = [photo, other].map { table.headers[$0].known?.shot?.moment }
    guard folded(ids[0].fileName.pairStem) == folded(ids[1].fileName.pairStem) else { return false }
    return ids[0].folderPrefix == ids[1].folderPrefix || (moments[0] != nil && moments[0] == moments[1])
  }

  /// Spaces part names only where each word is a camera's name or a number, so that `My photo 1` stays whole.
  private static func names(in entry: Substring) -> [String] {
    var words: [Substring] = entry.split(separator: " ")
    // The number of a line in a numbered list is no photo's.
    let isNumbered: Bool =
      words.count > 1 && ".)".contains(words[0].last ?? " ") && words[0].dropLast().allSatisfy(\.isNumber)
    if isNumbered { words.removeFirst() }
    let separate: [String] = words.filter { $0 != "and" && $0 != "&" }.compactMap { bare($0).nonEmpty }
    let areNames: Bool = separate.allSatisfy { word in
      let stem: Bytes = FileKind(of: Bytes(word)) == nil ? Bytes(word) : Bytes(word).withoutExtension
      return stem.last?.isDigit == true && !stem.contains { "-.".utf8.contains($0) }
    }
    // The ends of a range such as `10 - 12` must not pass for all of it.
    let inside: String = bare(entry)
    let isRange: Bool = zip(inside, inside.dropFirst()).contains { $0 == "-" || ($0 == "." && $1 == ".") }
    return areNames && !isRange
      ? separate : [bare(entry.drop { $0 == " " }.dropFirst(isNumbered ? entry.split(separator: " ")[0].count : 0))]
  }

  /// Without the quotes, bullets and full stops that lists in messages have.
  private static func bare(_ part: Substring) -> String {
    func isClutter(_ character: Character) -> Bool { character.isWhitespace || "'‘’“”#*•-.".contains(character) }
    let inside: String = String(part.filter { $0 != "\"" }.map { $0 == "\\" ? "/" : $0 }.drop(while: isClutter))
    return String(inside.reversed().drop(while: isClutter).reversed())
  }

  /// A name is a stem, a stem with its folder, or the number that a stem ends in. Its extension plays no part.
  private static func key(ofName name: String) -> Bytes {
    let written = Bytes(name)
    let path: Bytes = FileKind(of: written) == nil ? written : written.pairStem
    return path.allSatisfy(\.isDigit) ? key(ofDigits: path[...]) : folded(lastTwoSteps(of: path))
  }

  private static func keys(ofID id: Bytes) -> Set<Bytes> {
    let path: Bytes = id.pairStem
    let digits: ArraySlice<UInt8> = path.suffix(path.reversed().prefix(while: \.isDigit).count)
    return Set(
      [folded(path.fileName), folded(lastTwoSteps(of: path))] + (digits.isEmpty ? [] : [key(ofDigits: digits)]))
  }

  /// No name begins with a NUL.
  private static func key(ofDigits digits: ArraySlice<UInt8>) -> Bytes { [0] + digits.drop { $0 == UInt8(ascii: "0") } }

  private static func lastTwoSteps(of path: Bytes) -> Bytes {
    Bytes(path.split(separator: .slash).suffix(2).joined(separator: [.slash]))
  }
}

extension Query {
  /// What all the lists that it asks for mean together. Nil if it has none.
  package func readingOfPicks(in table: PhotoTable, passes: (PhotoID) -> Bool) -> PickList.Reading? {
    let names: [String] = pickLists(isNegated: false).flatMap(\.names)
    return names.isEmpty ? nil : PickList(names.joined(separator: ",")).reading(in: table, passes: passes)
  }

  /// Returns an error message if a name that is to be left out fits no photo, since the one that was meant would pass.
  package func missingExclusion(in table: PhotoTable) -> String? {
    pickLists(isNegated: true).lazy.compactMap { $0.reading(in: table) { _ in false }.complaint(in: table.list) }.first
  }

  private func pickLists(isNegated: Bool) -> [PickList] {
    leaves.compactMap { if case .picks(let list) = $0.test, $0.isNegated == isNegated { list } else { nil } }
  }
}
