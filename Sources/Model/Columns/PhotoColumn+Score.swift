import Photos

extension PhotoColumn {
  /// How well it suits the search that is on. It ranks, and no value means a match.
  package static let score: PhotoColumn = PhotoColumn(
    "score", .number(example: "0.1", units: []), uses: [],
    detail: Detail("Score") { $0.number.map { String($0, fixed: 4) } },
    from: .derived([]) { table, photo in
      guard let target = table.searchTarget else { return .known(.absent) }
      // The photo is no more in doubt for that, so a failure of storage is not passed on as one.
      guard let vector = table.vectors[photo].known else {
        return .failed(ReadFailure(.damaged, table.searchFailure(of: photo)?.reason ?? "not searched yet"))
      }
      return .known(.real((Double(target.score(of: vector)) * 10_000).rounded() / 10_000))
    })
}
