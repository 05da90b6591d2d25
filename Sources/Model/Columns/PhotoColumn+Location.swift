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
