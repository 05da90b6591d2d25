import Arranging
import Model
import Photos

/// What the check needs to know of a burst. It is worked out once for all its frames, of which there may be hundreds.
struct BurstReading {
  /// Yes, unless the marks of a frame are not known.
  let certainty: Verdict
  let best: Set<PhotoID>
  let cover: PhotoID?
  /// The frames that the user wants as much as the cover.
  let rivals: Set<PhotoID>
  let isRestacked: Bool

  /// A frame that has gone, or been replaced since it was `seen`, no longer counts.
  init(of burst: [PhotoID], in table: PhotoTable, seen: PhotoTable, favourites: Selection) {
    let frames: [PhotoID] = burst.filter {
      !table.isMissing($0) && table.replacements(of: $0, since: seen.identities(of: $0)).isEmpty
    }
    certainty = frames.reduce(.yes) { $0.and(Verdict(table.marks(of: $1).all) { _ in true }) }
    cover = Stacks.cover(of: frames, in: table, selection: favourites)
    best = Stacks.bestFrames(of: frames, coveredBy: cover, in: table, selection: favourites)
    rivals = Set(cover.map { Stacks.rivals(of: $0, among: frames, in: table) } ?? [])
    isRestacked = burst.contains { table.stackChoice(of: $0) != seen.stackChoice(of: $0) }
  }

  /// The answer to `is:best`.
  func verdict(on photo: PhotoID) -> Verdict {
    certainty == .yes && cover != nil ? Verdict(best.contains(photo)) : certainty
  }
}
