import Model
import Photos

/// A photo's marks, from the catalog, its sidecars and the file itself.
package struct MergedMarks {
  package let request: PhotoRequest
  /// The photo's, then its paired RAW's.
  package var files: [FileMarks]
  /// The highest ID in the catalog when they were read.
  package let lastID: Int

  package init(_ request: PhotoRequest, files: [FileMarks], lastID: Int) {
    self.request = request
    self.files = files
    self.lastID = lastID
    guard files.count == 2 else { return }
    // What another program has changed for one of a pair holds for both, if they had agreed.
    for (index, other) in zip([0, 1], files.reversed()) where files[index].isInCatalog {
      let shown = files[index].record.shown
      var fields = other.news.values.fields.filter { other.news.former[$0] == shown[$0] }
      if other.news.values.isRejected && !Self.isRejectedUnderSharedName(other) { fields.removeAll { $0 == .rating } }
      self.files[index].change(fields, to: other.news.values, by: .pair)
    }
  }

  package var isInCatalog: Bool { files.contains { $0.isInCatalog && !$0.record.values.saysNothing } }

  /// The marks in the catalog. In a pair, the file that was edited last wins, and otherwise the RAW.
  package var stored: Marks {
    let byAge = files.sorted { ($0.record.edited ?? -.infinity) < ($1.record.edited ?? -.infinity) }
    var marks = byAge.reduce(Marks()) { $1.record.values.over($0) }
    guard files.count == 2 else { return marks }
    marks.rating = pairRating
    marks.tags = pairTags(files.map(\.record.values.tags))
    return marks
  }

  /// The stored marks, over those that are written in the files.
  package var shown: Marks {
    guard files.count == 2 else { return stored.over(files[0].record.embedded) }
    return files.reduce(stored.over(Marks(tags: pairTags(files.map(\.record.embedded.tags))))) {
      $0.over($1.record.embedded)
    }
  }

  /// What one file's sidecars should say. Each file keeps a rating of its own, since the pair's is only the higher.
  package func sidecarValues(of file: FileMarks) -> Marks {
    var values: Marks = ownFields(of: file).over(stored)
    // A tag such as `delete` is the file's own, though the pair does not show it.
    if let own = file.record.values.tags { values.tags = values.tags?.union(own) }
    values.rating = file.record.values.rating ?? (values.isRejected ? nil : values.rating)
    return values
  }

  package var cell: MarksCell {
    if let problem = files.lazy.compactMap(\.problem).first {
      return MarksCell(failure: ReadFailure(.unreadable, problem))
    }
    // Without its fingerprint, there is no telling which picture a file is.
    for file in files.map(\.file) {
      guard let failure = file.header.failure, failure.kind != .notAPhoto else { continue }
      return MarksCell(failure: ReadFailure(.unreadable, "\((file.path ?? []).escaped): \(failure.reason)"))
    }
    if let failure = files[0].file.header.failure, !isMarkedByUser { return MarksCell(failure: failure) }
    let lineages = files.contains { $0.record.lineage != nil } ? files.map(\.record.lineage) : []
    var details = MarksCell.Details(edited: files.compactMap(\.record.edited).max(), lineages: lineages)
    details.albums = files.flatMap(\.albums)
    details.otherwise = files.reduce(Marks()) { $0.over($1.record.otherwise) }
    details.marksOfOriginal = files.reduce(Marks()) { $0.over($1.marksOfOriginal) }
    details.albumsOfOriginal = files.flatMap(\.albumsOfOriginal)
    details.hasInheritedAlbums = files.contains(where: \.record.hasInheritedAlbums)
    let ofEachFile: [Marks] = files.count < 2 ? [] : files.map(ownFields(of:))
    if !ofEachFile.allSatisfy(\.saysNothing) { details.ofEachFile = ofEachFile }
    return MarksCell(shown, details: details)
  }

  /// What one file of a pair has in the fields that the user has set for the other alone.
  private func ownFields(of file: FileMarks) -> Marks {
    let other: PhotoRecord? = files.first { $0.record.path != file.record.path }?.record
    return file.record.shown.keeping(other?.edited == nil ? [] : other?.values.fields ?? [])
      .differing(from: shown.over(.blank))
  }

  /// The higher, so that deleting the rejects cannot take a good file with its partner. For the same reason one file's
  /// reject does not reach a partner that is unrated, unless it was given to both.
  private var pairRating: Int? {
    let ratings = files.map { $0.record.values.rating ?? $0.record.embedded.rating.flatMap { $0 == 0 ? nil : $0 } }
    guard ratings.contains(nil), ratings.contains(Marks.rejected) else { return ratings.compactMap { $0 }.max() }
    let isForBoth = Self.isRejectedUnderSharedName(files[1]) && files[0].record.edited == files[1].record.edited
    return isForBoth ? Marks.rejected : 0
  }

  /// The tags of both files. But one such as `delete` counts only as a reject does, if it was given to both.
  private func pairTags(_ lists: [TagList?]) -> TagList? {
    guard let all = lists.reduce(nil, { all, tags in tags.map { (all ?? TagList.empty).union($0) } ?? all }) else {
      return nil
    }
    let shared: [TagList] = files[1].sidecars.filter { $0.sidecar.naming == .replacingExtension }
      .compactMap { $0.says.known?.marks.tags }
    let ofOneFile: [String] = all.words.filter { word in
      TagList.forRemoval.contains(word) && !lists.allSatisfy { $0?.contains(word) == true }
        && !shared.contains { $0.contains(word) }
    }
    return ofOneFile.isEmpty ? all : all.subtracting(TagList(ofOneFile))
  }

  /// Programs that write `IMG.xmp` treat a pair as one photo.
  private static func isRejectedUnderSharedName(_ marks: FileMarks) -> Bool {
    marks.record.values.isRejected
      && marks.sidecars.contains { $0.sidecar.naming == .replacingExtension && $0.says.known?.marks.isRejected == true }
  }

  /// An importer writes sidecars full of blanks, which are nobody's decision.
  private var isMarkedByUser: Bool { isInCatalog || stored.over(.blank) != .blank }
}

extension MarksCell {
  package init(failure: ReadFailure) { self.init(Marks(), rest: .failed(failure)) }
}
