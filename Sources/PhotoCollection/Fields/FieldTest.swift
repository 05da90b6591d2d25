import Photos
import Tables

/// What a cell of the table must be.
package enum FieldTest: Equatable, Sendable {
  case order(Query.Comparison, Bound)
  /// The folded text, or the number that it also is.
  case equal(Bytes, number: Double?)
  case glob(Glob)
  case missing
  case otherField(Query.Comparison, String)
  /// The same as the photo's class.
  case className

  package struct Bound: Equatable, Sendable {
    let value: Double
    /// As `FieldCell` has it.
    let excess: Double
  }

  var otherField: String? { if case .otherField(_, let name) = self { name } else { nil } }

  /// Fields that have yet to come, in JSON Lines, have no cells.
  func verdicts(on name: String, for photos: Range<PhotoID>, in table: PhotoTable, facets: [Int: FieldFacet])
    -> [Verdict]
  {
    guard let rows = table.rows, let field = rows.schema.field(named: name),
      let other = otherField.map(rows.schema.field(named:)) ?? field
    else { return Array(repeating: .pending, count: photos.count) }
    switch self {
    case .otherField(let comparison, _):
      return photos.map { photo in
        rows.withCell(field, of: photo) { left in rows.withCell(other, of: photo) { Self.verdict(left, comparison, $0) }
        }
      }
    case .className:
      return photos.map { photo in
        let own: TableCell<FactValue> = table.cell(.className, of: photo)
        guard let text = own.known?.text else { return Verdict(own) { _ in false } }
        return rows.withCell(field, of: photo) { $0.isMissing ? .no : Self.verdict(on: $0, beingClass: text) }
      }
    case .order, .equal, .glob, .missing:
      guard let facet = facets[field], facet.numbers.count >= photos.upperBound, facet.values.count < photos.count
      else {
        return photos.map { rows.withCell(field, of: $0, verdict(on:)) }
      }
      return facet.numbers[photos].picking(from: facet.values.map { rows.withCell(field, of: $0.photo, verdict(on:)) })
    }
  }

  private func verdict(on cell: FieldCell) -> Verdict {
    if case .missing = self { return Verdict(cell.isMissing) }
    guard !cell.isMissing else {
      // `NA` is also Namibia.
      if case .equal(let text, nil) = self, cell.foldedText == text { return .yes }
      return .leftOut
    }
    guard !cell.isNested else { return verdict(onNested: cell) }
    switch (self, cell.number) {
    case (.order, .ambiguous), (.equal(_, .some), .ambiguous): return .unreadable
    case (.order(let comparison, let bound), .value(let value, _)):
      return Verdict(
        value == bound.value ? comparison.holds(cell.excess, bound.excess) : comparison.holds(value, bound.value))
    case (.equal(_, let number?), .value(let value, isExact: true)): return Verdict(value == number)
    case (.equal(let text, _), _): return Verdict(cell.foldedText == text)
    case (.glob(let glob), _): return Verdict(glob.matches(cell.foldedText))
    default: return .leftOut
    }
  }

  /// `--rows` may have put an apostrophe before it.
  private static func verdict(on cell: FieldCell, beingClass name: String) -> Verdict {
    if case .text(let text) = cell.labelKey, !cell.isNested {
      return Verdict([name, "'" + name].contains { folded($0.utf8) == text })
    }
    return FieldTest(equalTo: name).verdict(on: cell)
  }

  /// A list has a value if any of its elements has.
  private func verdict(onNested cell: FieldCell) -> Verdict {
    if case .order = self { return .leftOut }
    var verdict: Verdict = cell.isList ? .no : .leftOut
    if cell.isList { cell.forEachElement { verdict = verdict.or(self.verdict(on: $0)) } }
    return verdict
  }

  private static func verdict(_ left: FieldCell, _ comparison: Query.Comparison, _ right: FieldCell) -> Verdict {
    guard !left.isMissing, !right.isMissing, !left.isNested, !right.isNested else { return .leftOut }
    guard left.number != .ambiguous, right.number != .ambiguous else { return .unreadable }
    guard comparison != .equal else { return Verdict(left.key == right.key) }
    guard let one = left.number.value, let other = right.number.value else { return .leftOut }
    return Verdict(one == other ? comparison.holds(left.excess, right.excess) : comparison.holds(one, other))
  }
}

extension FieldTest {
  fileprivate init(equalTo text: String) {
    let number: Double? = if case .value(let value, isExact: true) = NumberReading(typed: text) { value } else { nil }
    self = .equal(folded(text.utf8), number: number)
  }

  /// The tests that one value of a term stands for, of which any may hold. In quotes it is text and nothing else.
  static func tests(on name: String, _ comparison: Query.Comparison, _ value: QueryText) throws(QueryError) -> [Query
    .Test]
  {
    func bound(_ text: QueryText) throws(QueryError) -> Bound {
      try text.read(expecting: "a number such as 0.5, or another @field") { typed in
        NumberReading(typed: typed).value.map { Bound(value: $0, excess: NumberReading.excess(of: typed)) }
      }
    }
    if let other = value.fieldName { return [.field(name, .otherField(comparison, other))] }
    guard comparison == .equal else { return [.field(name, .order(comparison, try bound(value)))] }
    guard !value.isQuoted else {
      return [
        .field(name, value.text.trimmed.isEmpty ? .missing : .equal(folded(value.text.trimmed.utf8), number: nil))
      ]
    }
    if let (low, high) = value.ends, [low, high].contains(where: { NumberReading(typed: $0.text) != .none }) {
      var limits: [(Query.Comparison, Bound)] = []
      if !low.text.isEmpty { limits.append((.atLeast, try bound(low))) }
      if !high.text.isEmpty { limits.append((.atMost, try bound(high))) }
      guard limits[0].1.value <= limits[limits.count - 1].1.value else {
        throw QueryError(offset: high.offset, expected: "an end that is not before \(low.text)")
      }
      return [.either([Query(allOf: limits.map { Query(.field(name, .order($0, $1))) })])]
    }
    let text: String = try value.read(expecting: "a value, or \"\" for an empty cell") { $0 }
    return [.field(name, FieldTest(equalTo: text))] + (Glob(text).map { [.field(name, .glob($0))] } ?? [])
  }
}

extension Query {
  /// The fields of the table that it names.
  package var fieldNames: [String] {
    leaves.flatMap {
      if case .field(let name, let test) = $0.test {
        [name, test.otherField].compactMap { $0 }
      } else {
        [] as [String]
      }
    }
  }

  package static func complaint(withNoTableFor field: String) -> String {
    "@\(field) is a field of a table, and no --table is given"
  }

  /// What is wrong with it for this table.
  package func complaint(about table: PhotoTable, early: Bool = false) -> String? {
    if let reason = table.complaint(aboutFields: fieldNames, early: early) { return reason }
    guard table.rows?.schema.field(named: "label") != nil else { return nil }
    // It would match nothing, and its negation everything.
    for case .column(.label, .wholeText(let text)) in leaves.map(\.test)
    where Glob(text.text) == nil && !text.contains(UInt8(ascii: ","))
      && !ColorLabel.allCases.contains(where: { folded($0.rawValue.utf8) == text })
    {
      return "label: takes a colour; the table's field is @label"
    }
    return nil
  }
}
