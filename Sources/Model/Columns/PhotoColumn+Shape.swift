import Geometry

extension PhotoColumn {
  /// Upright, in pixels.
  package static let width: PhotoColumn = PhotoColumn(
    "width", .number(example: "4000", units: ["px"]), from: .header(.width))

  package static let height: PhotoColumn = PhotoColumn(
    "height", .number(example: "3000", units: ["px"]), from: .header(.height))

  package static let panorama: PhotoColumn = PhotoColumn(
    "panorama", .flag, uses: [.json],
    from: .header(.panorama))

  /// 1 for a landscape, -1 for a portrait and 0 for a square.
  package static let lean: PhotoColumn = PhotoColumn(
    "lean", .number(example: "1", units: []), uses: [],
    from: .derived(.shape) { table, photo in table.size(of: photo).map { .integer(($0.width - $0.height).signum()) } })

  /// How a look-around panorama lies on its sphere.
  package static let sphere: PhotoColumn = PhotoColumn(
    "sphere", .numbers, uses: [],
    from: .header(.sphere))
}
