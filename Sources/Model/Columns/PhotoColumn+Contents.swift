import Photos

// These depend on the shape too, since a photo is looked at as it has been turned.
extension PhotoColumn {
  /// How many there are, passers-by included.
  package static let faces: PhotoColumn = PhotoColumn(
    "faces", .number(example: "2", units: []), uses: [.filter, .sort],
    detail: Detail("Faces") { $0.integer.flatMap { $0 > 0 ? String($0) : nil } },
    from: .derived([.shape, .faces]) { table, photo in table.faces(of: photo).map { .integer($0.count) } })

  package static let eyes: PhotoColumn = PhotoColumn(
    "eyes", .choice(Face.Eyes.allCases.map(\.rawValue)), uses: [.filter],
    detail: Detail("Faces") { $0.text.map { "eyes " + $0 } },
    from: .derived([.shape, .faces]) { table, photo in table.faces(of: photo).map { FactValue($0.eyes?.rawValue) } })

  package static let text: PhotoColumn = PhotoColumn(
    "text", .text(example: "a word that the picture shows", matchesPart: true), uses: [.filter],
    detail: Detail("Text") { $0.text.map { $0.count > 120 ? $0.prefix(119) + "…" : $0 } },
    from: .derived([.shape, .text]) { table, photo in
      table.seen(.text, in: photo).map { $0.isEmpty ? .absent : .text(String(decoding: $0, as: UTF8.self)) }
    })
}
