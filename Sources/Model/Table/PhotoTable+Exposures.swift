import Geometry
import Photos

extension PhotoTable {
  /// Whether two photos may come from one press of the shutter, as a RAW and its JPEG, a backup or an edit do. Neither is
  /// then a spare frame beside the other.
  package func mayBeOneExposure(_ photo: PhotoID, _ other: PhotoID) -> Bool {
    let stems: [Bytes] = [photo, other].map(stem(of:))
    guard stems[0] != stems[1], !isSameFile(photo, other) else { return true }
    guard let one = headers[photo].known?.taken, let two = headers[other].known?.taken, one.isOfShutter,
      one.clock.seconds == two.clock.seconds
    else { return false }
    if one.microseconds != 0 && two.microseconds != 0 { return one.microseconds == two.microseconds }
    // Without fractions, only their files tell the frames of one second from the versions of one frame.
    // An editor puts a short number for each version after the camera's own, as in `IMG_0001-2`.
    let isVersion: Bool = stems.contains { stem in
      let numbers: [ArraySlice<UInt8>] = stem.split { !$0.isDigit }
      return numbers.count > 1 && numbers[numbers.count - 1].count < 3
    }
    let areNamedAlike: Bool = stems[0].filter { !$0.isDigit } == stems[1].filter { !$0.isDigit }
    return isVersion || !areNamedAlike || !mayBeSavedTogether(photo, other)
  }

  /// Those of the photos that may be of one exposure with any of the others.
  package func files(among photos: [PhotoID], ofExposures others: [PhotoID]) -> [PhotoID] {
    // Only files that share one of these can be, and a long burst has too many frames to try each with each.
    func clues(of photo: PhotoID) -> [Int] {
      [stem(of: photo).hashValue, files[photo].known?.identity.inode, headers[photo].known?.taken?.clock.seconds]
        .compactMap { $0 }
    }
    var suspects: [Int: [PhotoID]] = [:]
    for other in others { for clue in clues(of: other) { suspects[clue, default: []].append(other) } }
    return photos.filter { photo in
      clues(of: photo).contains { suspects[$0]?.contains { mayBeOneExposure(photo, $0) } == true }
    }
  }

  private func stem(of photo: PhotoID) -> Bytes { folded(list.id(of: photo).fileName.pairStem) }

  /// A camera saves the frames of a series in one folder, in one format and at one size.
  package func mayBeSavedTogether(_ photo: PhotoID, _ other: PhotoID) -> Bool {
    let ids: [Bytes] = [photo, other].map(list.id(of:))
    return ids[0].folderPrefix == ids[1].folderPrefix && ids[0].fileExtension == ids[1].fileExtension
      && size(of: photo).known?.area == size(of: other).known?.area
  }
}
