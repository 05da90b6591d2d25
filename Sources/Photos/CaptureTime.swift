/// When a photo was taken, as exactly as its source says.
package struct CaptureTime: Hashable, Sendable {
  /// Where a time was found, the most trusted first. The raw value is `taken_source` in JSON.
  package enum Source: String, CaseIterable, Comparable, Sendable {
    case sidecar, exif, video, companion
    case dateCreated = "date-created"
    case iptc, takeout, digitized, container, png, name, gps
    case createDate = "create-date"
    case modifyDate = "modify-date"

    /// The time as the details panel shows it.
    package var summary: String {
      switch self {
      case .sidecar: "sidecar"
      case .exif: "EXIF"
      case .video: "the video's camera"
      case .companion: "the camera's file beside it"
      case .dateCreated: "XMP date created"
      case .iptc: "IPTC"
      case .takeout: "Google Takeout"
      case .digitized: "EXIF date digitized"
      case .container: "the video's container"
      case .png: "PNG creation time"
      case .name: "the file's name"
      case .gps: "GPS"
      case .createDate: "XMP file creation"
      case .modifyDate: "EXIF date modified"
      }
    }

    fileprivate var rank: Int { Int(unsafeBitCast(self, to: UInt8.self)) }

    package static func < (left: Source, right: Source) -> Bool { left.rank < right.rank }
  }

  /// The last part of the clock that is on record.
  package enum Precision: UInt8, Sendable {
    case year, month, day, second
  }

  package enum Zone: Hashable, Sendable {
    /// The clock is local, in a zone that is not on record.
    case unknown
    /// The clock is UTC, and the local time is not on record.
    case utc
    /// The clock is local, so many minutes ahead of UTC.
    case offset(Int16)
  }

  /// The time on the clock, with the earliest values in the parts that are not on record.
  package let clock: Timestamp
  package private(set) var microseconds: Int32
  package var zone: Zone
  package let precision: Precision
  package let source: Source

  package init(
    _ clock: Timestamp, from source: Source, precision: Precision = .second, microseconds: Int = 0,
    zone: Zone = .unknown
  ) {
    self.clock = clock
    self.source = source
    self.precision = precision
    self.microseconds = Int32(max(0, min(999_999, microseconds)))
    self.zone = precision == .second ? zone : .unknown
  }

  /// Whether a camera's clock gave it, or somebody corrected that.
  package var isOfShutter: Bool { source <= .video && precision == .second }

  /// The digits of the first and the last second that it may be.
  package var span: ClosedRange<Int> {
    clock.digits...clock.digits + [1130_235_959, 30_235_959, 235_959, 0][Int(precision.rawValue)]
  }

  /// `2024-06-01T10:00:07`, or as much of it as is on record.
  package var iso: String {
    precision == .second ? clock.iso : String(clock.iso.prefix([4, 7, 10][Int(precision.rawValue)]))
  }

  /// `1 Jun 2024, 10:00`
  package var brief: String {
    guard precision != .second else { return clock.brief + (zone == .utc ? " UTC" : "") }
    return lastWords(of: clock.brief.prefix { $0 != "," })
  }

  /// `Saturday 1 June 2024`
  package var dayName: String {
    precision.rawValue >= Precision.day.rawValue ? clock.dayName : lastWords(of: clock.dayName[...])
  }

  /// `+02:00` or `UTC`.
  package var zoneName: String? {
    guard case .offset(let minutes) = zone else { return zone == .utc ? "UTC" : nil }
    let size = abs(Int(minutes))
    return (minutes < 0 ? "-" : "+") + String(size / 60, digits: 2) + ":" + String(size % 60, digits: 2)
  }

  /// The zone as EXIF and XMP write it. It is empty if none is on record.
  package var offsetText: String { zone == .utc ? "+00:00" : zoneName ?? "" }

  /// In the seconds of `Timestamp.seconds`, by UTC. Nil unless the zone is on record.
  package var instant: Int? {
    guard case .offset(let minutes) = zone else { return zone == .utc ? clock.seconds : nil }
    return clock.seconds - 60 * Int(minutes)
  }

  /// Returns the same moment by a clock that is so many seconds ahead.
  package func shifted(by seconds: Int) -> CaptureTime {
    guard seconds != 0, precision == .second, let moved = clock.adding(seconds) else { return self }
    return CaptureTime(moved, from: source, microseconds: Int(microseconds), zone: zone)
  }

  package func credited(to source: Source) -> CaptureTime {
    CaptureTime(clock, from: source, precision: precision, microseconds: Int(microseconds), zone: zone)
  }

  private func lastWords(of date: Substring) -> String {
    date.split(separator: " ").suffix(Int(precision.rawValue) + 1).joined(separator: " ")
  }
}

// As two numbers, for the index.
extension CaptureTime {
  private static let sources: [Source] = Source.allCases

  /// All but the clock.
  package var packedDetails: Int {
    var zoneCode: Int = zone == .utc ? 1 : 0
    if case .offset(let minutes) = zone { zoneCode = 2048 + Int(minutes) }
    return Int(microseconds) << 32 | zoneCode << 16 | Int(precision.rawValue) << 8 | source.rank
  }

  package init?(digits: Int, packedDetails details: Int) {
    guard let clock = Timestamp(digits: digits), let precision = Precision(rawValue: UInt8(details >> 8 & 255)),
      details & 255 < Self.sources.count
    else { return nil }
    let zoneCode: Int = details >> 16 & 0xFFF
    let zone: Zone = zoneCode == 0 ? .unknown : zoneCode == 1 ? .utc : .offset(Int16(zoneCode - 2048))
    self.init(clock, from: Self.sources[details & 255], precision: precision, microseconds: details >> 32, zone: zone)
  }
}
