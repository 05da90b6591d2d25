import Geometry

/// What a photo's file says of it. All of it comes from headers.
package struct PhotoFacts: Equatable, Sendable {
  /// Upright, in pixels.
  package var size: Size?
  package var taken: Timestamp?
  package var camera: String?
  package var lens: String?
  /// Such as `1/250 s · f/2.8 · ISO 200 · 50 mm`.
  package var exposure: String?
  /// Degrees north and east.
  package var location: SIMD2<Double>?
  /// The part of the whole sphere that a GPano picture covers, as fractions.
  package var sphere: Box?
  package var hasPanoramaTags: Bool = false
  package var embedded: Annotation = Annotation()
  package var fileSize: Int?
  /// Seconds since 1970.
  package var modified: Double?
  package var canonicalPath: Bytes?
  /// A hash of picture data alone, which survives renames and edits to metadata.
  package var fingerprint: UInt64?
  package var error: String?
  /// Whether the file is there but could not be read, so that it may say anything.
  package var isUnread: Bool = false

  package init(error: String? = nil, isUnread: Bool = false) {
    self.error = error
    self.isUnread = isUnread
  }

  /// Placeholders are taken over a few days of June 2024, and every fourth is a panorama.
  package init(placeholder number: Int) {
    size = number % 4 == 0 ? Size(width: 12000, height: 3000) : Size(width: 6000, height: 4000)
    let day: Int = (number - 1) / 6
    let date: Int = (2024 + (day / 28 + 5) / 12 % 7000) * 10000 + ((day / 28 + 5) % 12 + 1) * 100 + day % 28 + 1
    taken = Timestamp(digits: date * 1_000_000 + (6 + (number - 1) % 6 * 2) * 10000 + number * 17 % 60 * 100)
  }

  package var isPanorama: Bool? { hasPanoramaTags ? true : size.map { $0.width >= 2 * $0.height } }
  package var aspect: Double? { size.map { Extent($0).aspect } }
}

/// What can be learnt of a photo besides its picture, cheapest first.
package enum Measure: Int, CaseIterable, Sendable {
  case facts, likeness, sharpness
}

/// All that has been learnt of the items so far.
package struct Knowledge: Sendable {
  package var facts: [Item: PhotoFacts] = [:]
  /// The catalog, sidecars and embedded values, merged.
  package var annotations: [Item: Annotation] = [:]
  /// Seconds since 1970.
  package var editTimes: [Item: Double] = [:]
  /// A value of nil means that the photo was tried and could not be measured.
  package var likenesses: [Item: Likeness?] = [:]
  package var sharpnesses: [Item: Double?] = [:]
  package var albums: [String: AlbumMembers] = [:]

  package init() {}

  package func annotation(of item: Item) -> Annotation { annotations[item] ?? Annotation() }
  package func sharpness(of item: Item) -> Double? { sharpnesses[item] ?? nil }

  package func has(_ measure: Measure, of item: Item) -> Bool {
    switch measure {
    case .facts: facts[item] != nil
    case .likeness: likenesses[item] != nil
    case .sharpness: sharpnesses[item] != nil
    }
  }
}
