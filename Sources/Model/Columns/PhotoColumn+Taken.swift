import Photos

extension PhotoColumn {
  /// When the photo was taken, by the clock of its source. The files beside a photo may amend it.
  package static let taken: PhotoColumn = PhotoColumn(
    "taken", .time,
    detail: Detail("Date") { $0.time?.brief },
    from: .header(.taken))

  /// The date without the time of day. A date that is in doubt is not known.
  package static let day: PhotoColumn = PhotoColumn(
    "day", .time, uses: [],
    from: .derived(.header) { table, photo in table.trustedDate(of: photo).map { FactValue(CalendarDay($0.time).time) }
    })

  static let takenSource: PhotoColumn = PhotoColumn(
    "taken_source", .text(example: "exif", matchesPart: false), uses: [.json],
    detail: Detail("Dated by") { $0.text.flatMap(CaptureTime.Source.init(rawValue:))?.summary },
    from: .part(of: .taken) { FactValue($0.time?.source.rawValue) })

  static let takenZone: PhotoColumn = PhotoColumn(
    "taken_zone", .text(example: "+02:00", matchesPart: false), uses: [.json],
    detail: Detail("Date") { $0.text == "UTC" ? nil : $0.text },
    from: .part(of: .taken) { FactValue($0.time?.zoneName) })
}
