import MarkRules
import Photos

extension PhotoSource {
  /// Passes the batch on, with each pair parted whose files turn out to be of different shots, and without the videos of
  /// Live Photos, whose number it returns. It goes in pieces that grow, so that the first screen waits for few headers.
  @discardableResult
  package func checkPairs(in batch: PathBatch, send: (PathBatch) -> Void) -> Int {
    guard !batch.partners.isEmpty || !batch.doubtfulClips.isEmpty else {
      send(batch)
      return 0
    }
    var rest = batch.paths[...]
    var size = 24
    var liveCount = 0
    while !rest.isEmpty {
      let ids = rest.prefix(size)
      rest = rest.dropFirst(size)
      size = min(1024, 4 * size)
      let live = liveVideos(among: ids.filter(batch.doubtfulClips.contains))
      liveCount += live.count
      let paired = ids.flatMap { id in batch.partners[id].map { [id, $0] } ?? [] }
      var files = inspectAll(paths: paired, .header, urgency: .caption)[...]
      var piece = PathBatch()
      for id in ids where !live.contains(id) {
        guard let partner = batch.partners[id], let first = files.popFirst(), let second = files.popFirst() else {
          piece.append(id)
          continue
        }
        if first.mayPair(with: second) {
          piece.append(id)
          piece.partners[id] = partner
        } else {
          for index in naturalOrder(of: [id, partner]) { piece.append([id, partner][index]) }
        }
      }
      send(piece)
    }
    return liveCount
  }
}

extension InspectedFile {
  /// A camera may stamp the two files of one shot a second apart.
  package func mayPair(with other: InspectedFile) -> Bool {
    guard let one = header.known, let other = other.header.known else { return true }
    if let time = one.taken, let otherTime = other.taken, time.isOfShutter, otherTime.isOfShutter,
      abs(time.clock.seconds - otherTime.clock.seconds) > 2
    {
      return false
    }
    return one.mayBeOfSameCamera(as: other)
  }
}

extension FactRecord {
  /// A converter may shorten the name.
  func mayBeOfSameCamera(as other: FactRecord) -> Bool {
    let names = [self, other].compactMap { $0[.camera].text?.lowercased().filter { $0.isLetter || $0.isNumber } }
    return names.count < 2 || names[0].hasSuffix(names[1]) || names[1].hasSuffix(names[0])
  }
}
