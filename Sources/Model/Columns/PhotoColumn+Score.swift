import Photos

extension PhotoColumn {
  /// How well it suits the search that is on. It ranks, and no value means a match.
  package static let score: PhotoColumn = PhotoColumn(
    "score", .number(example: "0.1", units: []), uses: [],
    detail: Detail("Score") { $0.number.map { String($0, fixed: 4) } },
    from: .derived([]) { table, photo in
      guard let target = table.searchTarget else { return .known(.absent) }
      // The photo is no more in doubt for that, so a failure of storage is not passed on as one.
      let score: TableCell<Double> = table.score(of: photo, for: target)
      guard let known = score.known else {
        return .failed(ReadFailure(.damaged, score.failure?.reason ?? "not searched yet"))
      }
      return .known(.real((known * 10_000).rounded() / 10_000))
    })
}

extension PhotoTable {
  private static let faceless: ReadFailure = ReadFailure(.notAPhoto, "it shows no face that can be compared")

  /// From -1 to 1. With no target, every photo that has a vector scores 0.
  package func score(of photo: PhotoID, for target: SearchTarget?) -> TableCell<Double> {
    guard let wanted = target, wanted.seeksPerson else {
      return vectors[photo].map { Double(target?.score(of: $0) ?? 0) }
    }
    return faces(of: photo, as: .people).flatMap { faces in
      faces.compactMap(wanted.distance(to:)).min().map { .known(max(-1, 1 - $0)) } ?? .failed(Self.faceless)
    }
  }
}
