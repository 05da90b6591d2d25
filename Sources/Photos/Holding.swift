/// One thing that a photo holds besides its pixels. A copy is an extra only if the original holds the same.
package struct Holding: Hashable, Codable, Sendable {
  /// The raw values are stored in the index.
  package enum Kind: Int, CaseIterable, Codable, Sendable {
    case detail, attachment, edits, voiceMemo, gainMap, depthMap, otherPicture, video, deepColor, stars, label, title,
      note
    case tags, className, album, position, date, camera, turn, copyright, creator, comment, faces, profile
    /// An sRGB profile says what any viewer assumes, so it counts only beside the very same picture data.
    case standardProfile
    case companion, otherData

    /// The words that follow "holds".
    package var words: String {
      switch self {
      case .detail: "perhaps more detail"
      case .attachment: "a RAW or video"
      case .edits: "edits"
      case .voiceMemo: "a voice memo"
      case .gainMap: "a gain map"
      case .depthMap: "a depth map"
      case .otherPicture: "a gain map or second picture"
      case .video: "a video"
      case .deepColor: "deeper colour"
      case .stars: "stars"
      case .label: "a label"
      case .title: "a title"
      case .note: "a note"
      case .tags: "tags"
      case .className: "a class"
      case .album: "a place in an album"
      case .position: "a position"
      case .date: "a date"
      case .camera: "camera data"
      case .turn: "a rotation"
      case .copyright: "a copyright"
      case .creator: "a creator"
      case .comment: "a comment"
      case .faces: "named faces"
      case .profile, .standardProfile: "a colour profile"
      case .companion: "a companion file"
      case .otherData: "other metadata"
      }
    }
  }

  package let kind: Kind
  /// A hash of what it says, or 0 where any thing of the kind will do.
  private let value: Int

  package init(_ kind: Kind, _ value: Int = 0) {
    self.kind = kind
    self.value = (value << 8) >> 8
  }

  package init(_ kind: Kind, bytes: Bytes) { self.init(kind, Int(truncatingIfNeeded: bytes.stableHash())) }

  /// Nil for text that says nothing.
  package init?(_ kind: Kind, text: String?) {
    guard let text = text?.trimmed.nonEmpty else { return nil }
    self.init(kind, bytes: Bytes(text))
  }

  /// A time, however it is spelled, and its day, since another place in the file may have only that.
  package static func dates(in text: String?) -> [Holding] {
    let digits: Bytes = (text ?? "").utf8.filter(\.isDigit)
    return [8, 14].filter { digits.count >= $0 }.map { Holding(.date, bytes: Bytes(digits.prefix($0))) }
  }

  init?(packed: Int) {
    guard let kind = Kind(rawValue: packed & 0xFF) else { return nil }
    self.init(kind, packed >> 8)
  }

  package var packed: Int { value << 8 | kind.rawValue }
}

extension FactRecord {
  /// In the table, what a photo's sidecars hold that no other field says.
  package var holdings: [Holding] {
    var found: [Holding] = []
    forEachField { tag, read in
      if tag == Field.holding.rawValue, let holding = read().integer.flatMap(Holding.init(packed:)) {
        found.append(holding)
      }
      return true
    }
    return found
  }

  /// Past a limit, the rest count as one.
  package mutating func add(_ holdings: [Holding]) {
    guard !holdings.isEmpty else { return }
    let all: [Holding] = Set(holdings).sorted { ($0.kind.rawValue, $0.packed) < ($1.kind.rawValue, $1.packed) }
    let rest: [Holding] = all.count > 256 ? [Holding(.otherData, all[256...].reduce(0) { $0 &* 31 &+ $1.packed })] : []
    for holding in all.prefix(256) + rest { add(.integer(holding.packed), as: .holding) }
  }
}
