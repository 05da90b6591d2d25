import Geometry

/// What a person says of a photo: its rating, label, title, note, tags, class and turn. A nil field says nothing;
/// an empty one says that there is none.
package struct Marks: Hashable, Codable, Sendable {
  package enum Field: String, CaseIterable, Codable, Sendable {
    case rating, label, title, note, tags
    case className = "class"
    case turn = "rotation"

    /// The fields that a file states outright. A turn is worked out from the orientations of a photo and its sidecar.
    package static let stated: [Field] = allCases.filter { $0 != .turn }
  }

  /// -1 rejected, 0 unrated, up to 5.
  package var rating: Int?
  package var label: String?
  package var title: String?
  package var note: String?
  package var tags: TagList?
  /// The one that it has in a data set.
  package var className: String?
  /// What the picture is turned by, once it is upright as its own file says.
  package var turn: Orientation?

  package static let rejected: Int = -1
  package static let mostStars: Int = 5
  /// The numbers are degrees clockwise. Only another program's sidecar mirrors a picture.
  private static let turnNames: [Orientation: String] = [
    .upright: "", .clockwise: "90", .upsideDown: "180", .anticlockwise: "270", .mirrored: "mirrored",
    .transverse: "mirrored 90", .flipped: "mirrored 180", .transposed: "mirrored 270",
  ]
  /// Says of every field that there is none.
  package static let blank: Marks = Marks(
    rating: 0, label: "", title: "", note: "", tags: .empty, className: "", turn: .upright)

  package init(
    rating: Int? = nil, label: String? = nil, title: String? = nil, note: String? = nil, tags: TagList? = nil,
    className: String? = nil, turn: Orientation? = nil
  ) {
    self.rating = rating
    self.label = label
    self.title = title
    self.note = note
    self.tags = tags
    self.className = className
    self.turn = turn
  }

  package var isRejected: Bool { rating == Self.rejected }
  /// Whether what has come from another machine can be shown.
  package var isSound: Bool { (Self.rejected...Self.mostStars).contains(rating ?? 0) }

  /// The fields that say something.
  package var fields: [Field] { Field.allCases.filter { self[$0] != nil } }
  package var saysNothing: Bool {
    rating == nil && label == nil && title == nil && note == nil && tags == nil && className == nil && turn == nil
  }

  /// `rating 4, label 'Red'`
  package var summary: String {
    fields.map { "\($0.rawValue) " + ($0 == .rating ? self[$0] ?? "" : "'\(self[$0] ?? "")'") }.joined(separator: ", ")
  }

  /// A field as text.
  package subscript(field: Field) -> String? {
    get {
      switch field {
      case .rating: rating.map { String($0) }
      case .label: label
      case .title: title
      case .note: note
      case .tags: tags?.text
      case .className: className
      case .turn: turn.flatMap { Self.turnNames[$0] }
      }
    }
    set {
      switch field {
      case .rating: rating = newValue.flatMap(Self.rating(from:))
      case .label: label = newValue
      case .title: title = newValue
      case .note: note = newValue
      case .tags: tags = newValue.map(TagList.init(text:))
      case .className: className = newValue
      case .turn: turn = newValue.flatMap { name in Self.turnNames.first { $0.value == name }?.key }
      }
    }
  }

  /// Returns these fields, with those of `other` where these say nothing.
  package func over(_ other: Marks) -> Marks {
    Marks(
      rating: rating ?? other.rating, label: label ?? other.label, title: title ?? other.title,
      note: note ?? other.note, tags: tags ?? other.tags, className: className ?? other.className,
      turn: turn ?? other.turn)
  }

  package func keeping(_ kept: [Field]) -> Marks {
    kept.reduce(into: Marks()) { $0[$1] = self[$1] }
  }

  /// The fields of which `other` does not say the same.
  package func differing(from other: Marks) -> Marks {
    keeping(fields.filter { self[$0] != other[$0] })
  }

  /// Whether somebody has judged it, or has said something of it that is not said of `other`.
  package func isMarked(beyond other: Marks) -> Bool {
    rating ?? 0 != 0 || label?.isEmpty == false || tags?.subtracting(other.tags ?? .empty).isEmpty == false
      || [Field.title, .note, .className].contains { self[$0]?.isEmpty == false && self[$0] != other[$0] }
  }

  /// The marks that nobody gives in order to delete a file: two or more stars, a title, a note and a turn.
  package var ofKeeper: Marks { Marks(rating: rating ?? 0 > 1 ? rating : nil, title: title, note: note, turn: turn) }

  /// The marks that people give in order to delete a file: a reject, one star, and a tag that says so.
  package var ofSpare: Marks {
    let removal: TagList? = tags.map { $0.subtracting($0.subtracting(.forRemoval)) }
    return Marks(rating: isRejected || rating == 1 ? rating : nil, tags: removal?.isEmpty == false ? removal : nil)
  }

  package var asksForRemoval: Bool { isRejected || (tags != nil && ofSpare.tags != nil) }

  /// XMP ratings are real numbers. Half stars round down.
  private static func rating(from text: String) -> Int? {
    guard let value = Double(text.trimmed), value.isFinite else { return nil }
    return value < 0 ? rejected : Int(min(value, Double(mostStars)))
  }
}

/// The labels that photo tools agree on. Any other text is kept as found.
package enum ColorLabel: String, CaseIterable, Sendable {
  case red = "Red"
  case yellow = "Yellow"
  case green = "Green"
  case blue = "Blue"
  case purple = "Purple"
}
