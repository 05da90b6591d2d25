import Model
import Photos

/// The sets of copies, each with its original. Neither depends on the filter.
package struct Copies: Sendable {
  package enum Role: Equatable, Sendable {
    case original, extra
    /// Another path to the original's file, or to the RAW of a pair.
    case link
    /// It has these things, and the original lacks them.
    case holds([Holding.Kind])
    /// It lies in another program's library, or no copy lies outside libraries, bins and snapshots.
    case leftAlone
  }

  /// The answers to the two terms.
  private(set) var duplicateVerdicts: [Verdict] = []
  private(set) var extraVerdicts: [Verdict] = []
  private var found: CopySets?
  private var setOfPhoto: [Int32] = []
  /// The bytes that the extras take, in each set and in all.
  private var extraBytesOfSet: [Int] = []
  package private(set) var extraBytes: Int = 0
  /// Nil while a member's marks are not known.
  private var originals: [Original?] = []
  private var seen: PhotoTable?

  package var setCount: Int { originals.count }

  package func index(of photo: PhotoID) -> Int? {
    photo < setOfPhoto.count && setOfPhoto[photo] >= 0 ? Int(setOfPhoto[photo]) : nil
  }

  /// In the given order. Empty for a photo that has no copy.
  package func members(with photo: PhotoID) -> [CopySets.Member] { index(of: photo).flatMap { found?.sets[$0] } ?? [] }
  package func original(of photo: PhotoID) -> Original? { index(of: photo).flatMap { originals[$0] } }

  package func extraBytes(inSetOf photo: PhotoID) -> Int { index(of: photo).map { extraBytesOfSet[$0] } ?? 0 }

  /// Nil if that is not known.
  package func isExtra(_ photo: PhotoID) -> Bool? {
    photo < extraVerdicts.count && [.yes, .no].contains(extraVerdicts[photo]) ? extraVerdicts[photo] == .yes : nil
  }

  package func role(of photo: PhotoID) -> Role? {
    let members: [CopySets.Member] = members(with: photo)
    guard let member = members.first(where: { $0.photo == photo }), let seen else { return nil }
    return original(of: photo)?.role(of: member, among: members, in: seen)
  }

  /// What the photo has that its original lacks.
  package func holdings(of photo: PhotoID) -> [Holding.Kind] {
    if case .holds(let kinds) = role(of: photo) { kinds } else { [] }
  }

  package func photos(noLongerExtraSince former: Copies) -> [PhotoID] {
    guard extraVerdicts != former.extraVerdicts else { return [] }
    return former.extraVerdicts.photos(judged: .yes).map(Int.init).filter { isExtra($0) == false }
  }

  /// Returns the photos whose verdicts may have changed.
  mutating func update(from table: PhotoTable, kind: CopyKind) -> [Range<PhotoID>] {
    defer { seen = table }
    let sets: CopySets? = table.copySets?.kind == kind ? table.copySets : nil
    var changed: [Range<PhotoID>] = table.photos(changedSince: seen, in: .description)
    if sets !== found {
      found = sets
      originals = Array(repeating: nil, count: sets?.sets.count ?? 0)
      extraBytesOfSet = Array(repeating: 0, count: originals.count)
      extraBytes = 0
      setOfPhoto = Array(repeating: -1, count: sets?.count ?? 0)
      for (index, members) in (sets?.sets ?? []).enumerated() {
        for member in members { setOfPhoto[member.photo] = Int32(index) }
      }
      changed = [0..<table.count]
    }
    duplicateVerdicts += repeatElement(.pending, count: table.count - duplicateVerdicts.count)
    extraVerdicts += repeatElement(.pending, count: table.count - extraVerdicts.count)
    guard let sets else { return changed }
    var touched: Set<Int> = []
    for photo in changed.joined() where photo < sets.count {
      let hasFailed: Bool = !sets.failures.isEmpty && sets.failures[photo] != nil
      duplicateVerdicts[photo] = hasFailed ? .unreadable : Verdict(table.headers[photo]) { _ in false }
      extraVerdicts[photo] = duplicateVerdicts[photo]
      if let index = index(of: photo) { touched.insert(index) }
    }
    for index in touched { judge(set: index, of: sets, in: table) }
    guard changed != [0..<table.count] else { return changed }
    return changed + touched.flatMap { sets.sets[$0].map { $0.photo..<$0.photo + 1 } }
  }

  private mutating func judge(set index: Int, of sets: CopySets, in table: PhotoTable) {
    let members: [CopySets.Member] = sets.sets[index]
    let certainty: Verdict = members.reduce(.yes) { certainty, member in
      let marks = Verdict(table.marks(of: member.photo).rest) { true }
      return certainty.and(marks == .leftOut || sets.failures[member.photo] != nil ? .unreadable : marks)
    }
    originals[index] = certainty == .yes ? Original(among: members, in: table) : nil
    for member in members {
      duplicateVerdicts[member.photo] = .yes
      let role: Role? = originals[index]?.role(of: member, among: members, in: table)
      extraVerdicts[member.photo] = role.map { Verdict($0 == .extra) } ?? certainty
    }
    let bytes: Int = members.filter { extraVerdicts[$0.photo] == .yes }.flatMap(\.versions).reduce(0) { $0 &+ $1.size }
    extraBytes &+= bytes &- exchange(&extraBytesOfSet[index], with: bytes)
  }
}
