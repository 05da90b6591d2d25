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
      for member in members { if let failure = Self.change(to: member) { throw failure } }
    }
    if shown.rule.soughtCopies != nil { try refuseSetsWithNoCopyLeft(in: copies, besides: chosen) }
  }

  /// Whoever chooses the original counts on another copy to stay.
  private func refuseSetsWithNoCopyLeft(in copies: Copies, besides chosen: Set<PhotoID>) throws(Failure) {
    var checked: Set<Int> = []
    for photo in picked where copies.index(of: photo).map({ checked.insert($0).inserted }) == true {
      let others: [CopySets.Member] = copies.members(with: photo).filter { !chosen.contains($0.photo) }
      let changed: [(photo: PhotoID, failure: Failure)] = others.compactMap { member in
        Self.change(to: member).map { (member.photo, $0) }
      }
      let lost: [PhotoID] = copies.members(with: photo).map(\.photo).filter(chosen.contains) + changed.map(\.photo)
      if let first = changed.first, copies.firstWhollyAmong(lost) != nil { throw first.failure }
    }
  }

  private static func change(to member: CopySets.Member) -> Failure? {
    member.versions.first { (try? FileStatus(of: $0.path))?.version(at: $0.path) != $0 }
      .map { Failure("\($0.path.escaped) has changed or gone since it was compared") }
  }
}
