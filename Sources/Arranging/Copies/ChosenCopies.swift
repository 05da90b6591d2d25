import Model
import Photos

/// A set of copies of which some are chosen.
package struct ChosenCopies: Codable, Sendable {
  package let chosen: [CopySets.Member]
  /// The chosen copies that are extras.
  package let extras: Set<PhotoID>
  /// The copies that are not chosen, of which one must remain. Where only extras are chosen, that is the original.
  package let keepers: [CopySets.Member]
}

extension Copies {
  /// Returns the sets that these photos are in. Unless copies are still sought, only those count that lose an extra or
  /// every copy.
  package func chosenSets(among photos: [PhotoID], in table: PhotoTable, isSought: Bool) -> [ChosenCopies] {
    let all = Set(photos)
    var tried: Set<Int> = []
    return photos.compactMap { photo in
      guard let index = index(of: photo), tried.insert(index).inserted else { return nil }
      let members: [CopySets.Member] = members(with: photo)
      let chosen: [CopySets.Member] = members.filter { all.contains($0.photo) }
      // A link that is left is worth nothing without its file.
      let going = Set(chosen.filter { !table.isLink($0.photo) }.map(\.own.file))
      var keepers: [CopySets.Member] = members.filter {
        !all.contains($0.photo) && !going.contains($0.own.file) && !table.absent.contains($0.photo)
          && !table.isMissing($0.photo) && !$0.isDiscarded(in: table)
      }
      let extras = Set(chosen.map(\.photo).filter { isExtra($0) == true })
      if extras.count == chosen.count, let first = keepers.first(where: { $0.photo == original(of: photo)?.photo }) {
        keepers = [first]
      }
      // Nothing that the user had counted on goes with what lay in a bin already.
      if keepers.isEmpty && chosen.allSatisfy({ $0.isDiscarded(in: table) }) && chosen.count < members.count {
        return nil
      }
      guard isSought || keepers.isEmpty || !extras.isEmpty else { return nil }
      return ChosenCopies(chosen: chosen, extras: extras, keepers: keepers)
    }
  }
}

extension CopySets.Member {
  /// Whether this copy is an extra beside the other one, by the marks in the table.
  package func isExtra(beside other: CopySets.Member, in table: PhotoTable) -> Verdict {
    let both: [CopySets.Member] = [other, self]
    let known: Verdict = both.reduce(.yes) { $0.and(Verdict(table.marks(of: $1.photo).rest) { true }) }
    return known != .yes
      ? known : Verdict(Original(among: both, in: table).role(of: self, among: both, in: table) == .extra)
  }
}
