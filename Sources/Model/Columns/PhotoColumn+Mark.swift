import Photos

extension PhotoColumn {
  package static let rating: PhotoColumn = PhotoColumn(
    "rating", .rating, from: .marks { $0.rating.map(FactValue.integer) })

  package static let label: PhotoColumn = PhotoColumn(
    "label", .text(example: "a label such as red", matchesPart: false), uses: [.filter, .json], from: text(.label))

  package static let title: PhotoColumn = PhotoColumn(
    "title", .text(example: "a word", matchesPart: true), uses: [.json], from: text(.title))

  package static let note: PhotoColumn = PhotoColumn(
    "note", .text(example: "a word", matchesPart: true), uses: [.json], from: text(.note))

  package static let tags: PhotoColumn = PhotoColumn(
    "tags", .texts(example: "a keyword"), uses: [.json],
    detail: Detail("Tags") { $0.texts.flatMap { TagList($0).text.nonEmpty } },
    from: .marks { marks in
      guard let tags = marks.saidFields.tags else { return marks.rest.map { .absent } }
      return .known(tags.isEmpty ? .absent : .texts(tags.words))
    })

  package static let className: PhotoColumn = PhotoColumn(
    "class", .text(example: "a class", matchesPart: false), detail: Detail("Class") { $0.text }, from: text(.className))

  /// When the marks were last changed here, in seconds since 1970.
  package static let edited: PhotoColumn = PhotoColumn(
    "edited", .number(example: "0", units: []), uses: [.sort], from: .marks { $0.edited.map { FactValue($0) } })

  private static func text(_ field: Marks.Field) -> Origin {
    .marks { marks in
      guard let text = marks.saidFields[field] else { return marks.rest.map { .absent } }
      return .known(FactValue(text.nonEmpty))
    }
  }
}
