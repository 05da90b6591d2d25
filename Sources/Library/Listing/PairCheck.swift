import PhotoCollection
import Photos

extension PhotoSource {
  /// Passes the batch on, with each pair parted whose files turn out to be of different shots. It goes in pieces that
  /// grow, so that the first screen waits for few headers.
  func checkPairs(in batch: PathBatch, send: (PathBatch) -> Void) {
    guard !batch.partners.isEmpty else { return send(batch) }
    var rest = batch.paths[...]
    var size = 24
    while !rest.isEmpty {
      let ids = rest.prefix(size)
      rest = rest.dropFirst(size)
      size = min(1024, 4 * size)
      let paired = ids.flatMap { id in batch.partners[id].map { [id, $0] } ?? [] }
      var files = inspectAll(paths: paired, .header, urgency: .caption)[...]
      var piece = PathBatch()
      for id in ids {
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
  }
}

extension InspectedFile {
  /// A camera may stamp the two files of one shot a second apart, and a converter may shorten its name.
  func mayPair(with other: InspectedFile) -> Bool {
    guard let one = header.known, let other = other.header.known else { return true }
    if let time = one[.taken].timestamp, let otherTime = other[.taken].timestamp,
      abs(time.seconds - otherTime.seconds) > 2
    {
      return false
    }
    let names = [one, other].compactMap { $0[.camera].text?.lowercased().filter { $0.isLetter || $0.isNumber } }
    return names.count < 2 || names[0].hasSuffix(names[1]) || names[1].hasSuffix(names[0])
  }
}
