import Model
import Photos
import Tables

/// The terms on a table's fields that some text could stand for.
struct FieldReadings {
  let table: PhotoTable
  let facets: [Int: FieldFacet]
  let passing: [Verdict]

  private static let sampleSize: Int = 1000

  /// After a field's name its values; after `@` what its fields offer; and for a word the cells that hold it.
  func terms(for text: String, key: TermHead.Key?) -> [String] {
    guard let schema = table.rows?.schema else { return [] }
    if case .field(let name) = key {
      return schema.field(named: name).map { values(of: $0, holding: text, most: 8) } ?? []
    }
    guard key == nil else { return [] }
    guard text.first == "@" else { return schema.tellingFields.flatMap { values(of: $0, holding: text, most: 2) } }
    let named: [Int] = schema.tellingFields.filter {
      schema.names[$0].lowercased().hasPrefix(text.dropFirst().lowercased())
    }
    return named.prefix(8).flatMap { field in
      let halves: [String] = median(of: field).map { median in ["<", ">="].map { head(field) + $0 + median } } ?? []
      let terms: [String] = disagreements(with: field) + values(of: field, holding: "", most: 8) + halves
      return terms.prefix(max(1, 8 / named.count))
    }
  }

  private func head(_ field: Int) -> String {
    let name: String = table.rows?.schema.names[field] ?? ""
    return TableSchema.needsNoQuotes(name) ? "@" + name : "@\"\(name)\""
  }

  /// Only a field with few values has a whole facet.
  private func facet(of field: Int) -> FieldFacet? {
    facets[field].flatMap { $0.numbers.count == table.count ? $0 : nil }
  }

  /// Fractions are measurements, which no one looks for one by one.
  private func categories(of field: Int) -> FieldFacet? {
    facet(of: field).flatMap { facet in
      facet.values.contains { $0.number != $0.number?.rounded() }
        ? nil : facet
    }
  }

  private func values(of field: Int, holding text: String, most: Int) -> [String] {
    guard let facet = categories(of: field) else { return [] }
    let counts: [Int] = passing.passes(by: facet.numbers, below: facet.values.count)
    let found = zip(facet.values, counts).lazy.filter { $0.isScalar && $1 > 0 && $0.text.utf8.count <= 60 }
    return Readings.likeliest(of: found.map { (folded($0.text.utf8), $0.text, $1) }, for: folded(text.utf8)).prefix(
      most
    )
    .map { head(field) + ":" + (table.rows?.schema.hasTwins(field) == true ? "\"\($0)\"" : Draft.quoted($0)) }
  }

  /// Two fields that share most of their values are most likely a label and a prediction.
  private func disagreements(with field: Int) -> [String] {
    guard let own = categories(of: field).map({ Set($0.values.compactMap(\.key)) }), own.count > 1 else { return [] }
    return facets.keys.sorted().filter { other in
      other != field
        && categories(of: other).map { 2 * own.intersection($0.values.compactMap(\.key)).count > own.count } == true
    }.prefix(1).map { head(min(field, $0)) + "!=" + head(max(field, $0)) }
  }

  private func median(of field: Int) -> String? {
    guard let rows = table.rows else { return nil }
    let photos = stride(from: 0, to: table.count, by: 1 + table.count / Self.sampleSize)
    let numbers: [Double] = photos.compactMap { rows.withCell(field, of: $0) { $0.number.value } }.sorted()
    return numbers.isEmpty ? nil : String(numbers[numbers.count / 2], significant: 2)
  }
}
