import Photos

extension PhotoColumn {
  package static let camera: PhotoColumn = PhotoColumn(
    "camera", .text(example: "part of a camera's name", matchesPart: true),
    detail: Detail("Camera") { $0.text },
    from: .header(.camera))

  /// The body's, by which `--clock` tells two of one model apart.
  package static let serial: PhotoColumn = PhotoColumn(
    "serial", .text(example: "a serial number", matchesPart: false), uses: [],
    detail: Detail("Serial") { $0.text },
    from: .header(.serial))

  package static let lens: PhotoColumn = PhotoColumn(
    "lens", .text(example: "part of a lens's name", matchesPart: true),
    detail: Detail("Lens") { $0.text },
    from: .header(.lens))

  /// In seconds.
  package static let shutter: PhotoColumn = PhotoColumn(
    "shutter", .number(example: "0.004", units: []), uses: [],
    detail: Detail("Exposure") { value in
      guard let seconds = value.number, seconds > 0 else { return nil }
      return seconds < 0.3 ? "1/\(String(1 / seconds, places: 0)) s" : "\(String(seconds, places: 1)) s"
    },
    from: .header(.shutter))

  /// The f-number.
  package static let aperture: PhotoColumn = PhotoColumn(
    "aperture", .number(example: "2.8", units: ["f/", "f"]),
    detail: Detail("Exposure") { $0.number.map { "f/" + String($0, places: 2) } },
    from: .header(.aperture))

  package static let iso: PhotoColumn = PhotoColumn(
    "iso", .number(example: "800", units: []),
    detail: Detail("Exposure") { $0.integer.map { "ISO \($0)" } },
    from: .header(.iso))

  /// In millimetres: the lens's own, not its equivalent on 35 mm film.
  package static let focal: PhotoColumn = PhotoColumn(
    "focal", .number(example: "50", units: ["mm"]),
    detail: Detail("Exposure") { $0.number.map { String($0, places: 1) + " mm" } },
    from: .header(.focal))
}
