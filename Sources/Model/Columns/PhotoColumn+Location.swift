import Photos

extension PhotoColumn {
  /// Degrees north and east.
  package static let location: PhotoColumn = PhotoColumn(
    "location", .numbers, uses: [],
    detail: Detail("GPS") { value in
      guard let degrees = value.position else { return nil }
      let latitude = String(abs(degrees[0]), places: 4) + (degrees[0] < 0 ? "°S" : "°N")
      let longitude = String(abs(degrees[1]), places: 4) + (degrees[1] < 0 ? "°W" : "°E")
      return latitude + " " + longitude
    },
    from: .header(.location))
}

extension PhotoColumn {
  /// The town, the region and the country, as they are shown.
  package static let place: PhotoColumn = PhotoColumn(
    "place", .text(example: "a town, a region or a country", matchesPart: false), uses: [.filter, .sort],
    detail: Detail("Place") { $0.text },
    from: .derived([.header, .places]) { table, photo in
      table.place(of: photo).map { FactValue($0.flatMap { table.gazetteer.known?.title(of: $0) }) }
    })

  /// The `Place` itself, by its number. Terms are tested on this, since a place has many names besides its title.
  package static let town: PhotoColumn = PhotoColumn(
    "town", .number(example: "1", units: []), uses: [],
    from: .derived([.header, .places]) { table, photo in table.place(of: photo).map { FactValue($0?.number) } })
}
