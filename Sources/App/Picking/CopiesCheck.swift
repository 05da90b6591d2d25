import Decoding
import Host
import PhotoCollection
import Photos
import Picker

/// Before an extra copy is printed, it and a copy that stays must still be the very versions that were compared.
struct CopiesCheck {
  let picked: [PhotoID]
  let shown: PickerState

  func run() throws(Failure) {
    guard let copies = shown.lastCopies else { return }
    if shown.rule.query.seeksExtras, let photo = copies.firstWhollyAmong(picked) {
      let name: String = shown.photos.list.id(of: photo).escaped
      throw Failure("every copy of \(name) is selected, under a filter for extras")
    }
    let chosen = Set(picked)
    var checked: Set<PhotoID> = []
    for photo in picked where copies.isExtra(photo) == true {
      guard let original = copies.original(of: photo)?.photo, !chosen.contains(original) else { continue }
      let members = copies.members(with: photo).filter {
        [photo, original].contains($0.photo) && checked.insert($0.photo).inserted
      }
      for member in members { try Self.refuseChange(to: member) }
    }
    if shown.rule.soughtCopies != nil { try refuseSetsWithNoCopyLeft(in: copies, chosen: chosen, unchanged: checked) }
  }

  /// Whoever chooses the original counts on another copy to stay.
  private func refuseSetsWithNoCopyLeft(in copies: Copies, chosen: Set<PhotoID>, unchanged: Set<PhotoID>)
    throws(Failure)
  {
    var seenSets: Set<Int> = []
    for photo in picked {
      guard let index = copies.index(of: photo), seenSets.insert(index).inserted else { continue }
      let members: [CopySets.Member] = copies.members(with: photo)
      var lost: [PhotoID] = members.map(\.photo).filter(chosen.contains)
      var firstChange: Failure?
      for member in members where !chosen.contains(member.photo) && !unchanged.contains(member.photo) {
        do { try Self.refuseChange(to: member) } catch {
          lost.append(member.photo)
          firstChange = firstChange ?? error
        }
      }
      if let firstChange, copies.firstWhollyAmong(lost) != nil { throw firstChange }
    }
  }

  private static func refuseChange(to member: CopySets.Member) throws(Failure) {
    for version in member.versions where (try? FileStatus(of: version.path))?.version(at: version.path) != version {
      throw Failure("\(version.path.escaped) has changed or gone since it was compared")
    }
  }
}
