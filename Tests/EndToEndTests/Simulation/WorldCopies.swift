import Foundation
import Photos
import TestSupport

// What must happen to a picture's marks when one of its files goes.
extension World {
  /// Two stars or more must pass to every copy that nobody has rated, where no other file's marks could compete.
  func bequeath(from gone: TruePhoto, at path: String) {
    let kin = everyPhoto.filter { $0.content.picture == gone.content.picture }
    let isPlain = kin.allSatisfy {
      !$0.isIntricate && !$0.hasMetSidecar && ($0 === gone || ($0.shown.isSubset(of: [0]) && $0.lastGiven == nil))
    }
    let heirs = photos.values.filter { $0.content.picture == gone.content.picture }
    for heir in heirs {
      // Removing a link that has stars leaves just what moving it onto a rejected link's name would.
      if heir.content === gone.content && heir.mayBeRejected, let stars = gone.shown.max(), stars > 0 {
        for rating in gone.shown.union([0]) where rating >= 0 { heir.allow(rating) }
      }
      if isPlain, heirs.count == 1, let rating = gone.ratings?.first, gone.ratings?.count == 1, rating > 1 {
        heir.ratings = [rating]
        heir.lastGiven = rating
        heir.inheritedFrom = path
      } else if heir.moments.isEmpty {
        // Its rating came with picksel's copying or by inheritance, so a later one that another copy leaves may replace it.
        for rating in kin.flatMap(\.shown) where rating >= 0 { heir.allow(rating) }
      }
    }
  }

  func changeDisk(of folder: String, to new: String, keepingTimes: Bool, listingBoth: Bool) throws -> Bool {
    let paths = photos.keys.filter { $0.hasPrefix(folder) }.sorted()
    guard !paths.isEmpty, !sandbox.exists(new) else { return false }
    for path in paths { try copy(path, to: new + path.dropFirst(), withSidecar: true, keepingTimes: keepingTimes) }
    if listingBoth { try look() }
    for path in paths { try vacate(path, withSidecar: true) }
    try FileManager.default.removeItem(atPath: sandbox.path(folder))
    sidecars = sidecars.filter { !$0.key.hasPrefix(folder) }
    symbolicLinks = symbolicLinks.filter { !$0.hasPrefix(folder) }
    return true
  }

  /// Every picture must remain, with the most stars that any of its files showed.
  func clearExtras(carrying: Bool) throws -> Bool {
    func bestRatings() throws -> [[Int]: Int] {
      let shown = try shownRatings()
      return Dictionary(
        photos.map { ([$1.content.picture, $1.content.turns % 4], max(0, shown[$0] ?? 0)) }, uniquingKeysWith: max)
    }
    guard !photos.isEmpty else { return false }
    try look()
    let before = try bestRatings()
    let ending = try sandbox.finish(
      ["-r", ".", "--filter", "is:extra", "--trash"] + (carrying ? ["--carry-marks"] : []))
    let trashed = photos.filter { !sandbox.exists($0.key) }
    guard ending.status < 2 || ending.errors.contains(" stays, because") else {
      throw TestFailure("clearing extras failed: \(ending.errors)")
    }
    for (path, photo) in trashed {
      // The names of one file are told apart only if all can be seen, and one in the trash cannot.
      if names(of: photo.content).count > 1 { try? FileManager.default.removeItem(atPath: sandbox.trash) }
      photos[path] = nil
      if !sandbox.exists(path + ".xmp") { sidecars[path] = nil }
    }
    symbolicLinks = symbolicLinks.filter {
      (try? FileManager.default.destinationOfSymbolicLink(atPath: sandbox.path($0))) != nil
    }
    for (path, photo) in trashed { bequeath(from: photo, at: path) }
    for photo in photos.values where carrying {
      photo.isIntricate = true
      photo.allow(before[[photo.content.picture, photo.content.turns % 4]] ?? 0)
    }
    let after = try bestRatings()
    for (picture, rating) in before where after[picture] ?? -1 < rating {
      throw TestFailure(
        "picture \(picture) had \(rating) stars, and has \(after[picture].map(String.init) ?? "no file")")
    }
    try look()
    return true
  }
}
