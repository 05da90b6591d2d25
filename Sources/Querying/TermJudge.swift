import Model
import Photos

/// Answers terms from what is known. The index must have caught up with the table for them.
package struct TermJudge {
  let table: PhotoTable
  let selection: Selection
  package let index: SearchIndex
  /// The answers to the terms that depend on other photos. Any that is missing is pending.
  let given: (Query.Quality, Range<PhotoID>) -> [Verdict]?
  /// If set, a term for a file type asks only about this file of a pair: 0 is the JPEG, and 1 the RAW.
  package var fileOfPair: Int?

  package init(
    table: PhotoTable, selection: Selection, index: SearchIndex,
    given: @escaping (Query.Quality, Range<PhotoID>) -> [Verdict]?
  ) {
    self.table = table
    self.selection = selection
    self.index = index
    self.given = given
  }

  /// Fuzzy terms add to `scores`, if there are any.
  package func verdicts(on query: Query, for photos: Range<PhotoID>, scores: inout [Int32]?) -> [Verdict] {
    var all: [Verdict]?
    for term in query.terms {
      var unscored: [Int32]?
      var ofWholePairs: TermJudge? = term.isNegated ? self : nil
      ofWholePairs?.fileOfPair = nil
      let verdicts: [Verdict] =
        ofWholePairs?.verdicts(on: term.test, for: photos, scores: &unscored).map(\.negated)
        ?? verdicts(on: term.test, for: photos, scores: &scores)
      all = all?.and(verdicts) ?? verdicts
    }
    return all ?? Array(repeating: .yes, count: photos.count)
  }

  private func verdicts(on test: Query.Test, for photos: Range<PhotoID>, scores: inout [Int32]?) -> [Verdict] {
    switch test {
    case .word(let word): return index.words.verdicts(on: word, for: photos)
    case .fileExtension(let wanted):
      return photos.map { Verdict(files(of: $0, askedBy: test).contains { $0.fileExtension == wanted }) }
    case .name(let glob):
      return photos.map { Verdict(files(of: $0, askedBy: test).contains { glob.matches($0.fileName) }) }
    case .folder(let condition):
      let holds: [Verdict] = index.folders.folders.map {
        Verdict($0.searchTexts.contains(where: condition.holds(forText:)))
      }
      return index.folders.folderOfPhoto[photos].picking(from: holds)
    case .fuzzy(let pattern):
      let found: [Int32] = pattern.scores(of: photos, in: table.list, isScored: scores != nil)
      scores?.withUnsafeMutableBufferPointer { for index in $0.indices { $0[index] &+= max(0, found[index]) } }
      return found.withUnsafeBufferPointer { found in
        Array(unsafeUninitializedCapacity: found.count) { verdicts, filled in
          for index in found.indices { verdicts[index] = found[index] >= 0 ? .yes : .no }
          filled = found.count
        }
      }
    case .either(let queries):
      return queries.reduce(Array(repeating: Verdict.no, count: photos.count)) { all, query in
        zip(all, verdicts(on: query, for: photos, scores: &scores)).map { $0.or($1) }
      }
    case .field(let name, let test): return test.verdicts(on: name, for: photos, in: table, facets: index.fieldFacets)
    case .album(let name):
      let album = table.members(ofAlbum: name)
      guard let members = album.known else {
        return Array(repeating: Verdict(album) { _ in false }, count: photos.count)
      }
      return photos.map { members.verdict(on: $0, in: table) }
    case .picks(let list): return photos.map { Verdict(list.names(table.list.id(of: $0))) }
    case .quality(.uncopied): return photos.map { Verdict(table.earlierCopies(of: $0), \.isEmpty) }
    case .quality(.selected): return photos.map { Verdict(selection.contains($0)) }
    case .quality(let quality) where test.onOneColumn(of: table) == nil:
      return given(quality, photos) ?? Array(repeating: .pending, count: photos.count)
    case .quality, .column:
      guard let (column, conditions) = test.onOneColumn(of: table) else { return [] }
      func judge(_ value: Facet.Value) -> Verdict { conditions.reduce(.no) { $0.or($1.verdict(on: value)) } }
      return index.facet(for: column)?.verdicts(for: photos, judge)
        ?? photos.map { judge(Facet.Value(cell(column, of: $0), of: column, in: table)) }
    }
  }

  private func files(of photo: PhotoID, askedBy test: Query.Test) -> [Bytes] {
    let files: [Bytes] = table.list.files(of: photo)
    guard let fileOfPair, files.count > 1, test.namesFileType else { return files }
    return [files[fileOfPair]]
  }

  private func cell(_ column: PhotoColumn, of photo: PhotoID) -> TableCell<FactValue> {
    guard column != .taken else { return table.trustedDate(of: photo) }
    // A text file has a size too, but not a photo's.
    let cell: TableCell<FactValue> = table.cell(column, of: photo)
    return column.sources == .file ? table.headers[photo].flatMap { _ in cell } : cell
  }
}

extension Query.Test {
  /// The column that decides it, if one does, and conditions of which any must hold.
  func onOneColumn(of table: PhotoTable) -> (column: PhotoColumn, conditions: [Query.Condition])? {
    func kinds(_ kinds: ItemKind...) -> [Query.Condition] { kinds.map { .wholeText(Bytes($0.rawValue)) } }
    switch self {
    case .column(.taken, .period(let comparison, let period)) where period.unit < 1_000_000:
      return (.taken, [.period(comparison, period)])
    case .column(let column, let condition):
      return (column == .taken ? .day : column == .place ? .town : column, [condition])
    case .quality(.rejected): return (.rating, [.number(.equal, Double(Marks.rejected))])
    case .quality(.unrated): return (.rating, [.number(.equal, 0)])
    case .quality(.thisDay): return (.day, [.anniversary(of: table.list.traits.today)])
    case .quality(.unclassed): return (.className, [.absent])
    case .quality(.panorama): return (.panorama, [.number(.equal, 1)])
    case .quality(.screenshot): return (.screenshot, [.number(.equal, 1)])
    case .quality(.portrait): return (.lean, [.number(.below, 0)])
    case .quality(.landscape): return (.lean, [.number(.above, 0)])
    case .quality(.video): return (.kind, kinds(.video))
    case .quality(.live): return (.kind, kinds(.live, .motion))
    case .quality(.selected), .quality(.best), .quality(.duplicate), .quality(.extra), .quality(.uncopied): return nil
    case .quality(.burst), .quality(.bracket), .quality(.focus), .quality(.sweep): return nil
    case .word, .name, .fileExtension, .folder, .fuzzy, .album, .picks, .field, .either: return nil
    }
  }
}

extension Query.Condition {
  fileprivate func verdict(on value: Facet.Value) -> Verdict {
    guard let known = value.cell.known else { return Verdict(value.cell) { _ in false } }
    switch self {
    case .number(let comparison, let bound): return Verdict(known.number.map { comparison.holds($0, bound) } == true)
    case .absent: return Verdict(known.isAbsent)
    case .near(let circle): return Verdict(circle.contains(known))
    case .wholeText, .partOfText, .glob: return Verdict(value.words.contains(where: holds(forText:)))
    case .months(let months):
      guard let time = known.time else { return .no }
      return time.precision == .year ? .leftOut : Verdict(months >> CalendarDay(time).month & 1 == 1)
    case .anniversary(let digits):
      return known.time.map { CalendarDay($0).verdict(onBeingBefore: CalendarDay(digits: digits)) } ?? .no
    case .period(let comparison, let period):
      return known.time.map { period.verdict(on: $0, comparison) } ?? .no
    }
  }

  /// The text is folded.
  fileprivate func holds(forText text: Bytes) -> Bool {
    switch self {
    case .wholeText(let whole): text == whole
    case .partOfText(let part): text.holds(part)
    case .glob(let glob): glob.matches(text)
    case .number, .near, .months, .anniversary, .period, .absent: false
    }
  }
}

extension CalendarDay {
  /// Whether it is whole years before the other day. A date without its day can only be ruled out.
  fileprivate func verdict(onBeingBefore other: CalendarDay) -> Verdict {
    guard year < other.year, month == 0 || month == other.month else { return .no }
    return self == wholeMonth ? .leftOut : Verdict((other.digits - digits) % 10_000 == 0)
  }
}
