import Geometry
import Model
import Photos

// What would be lost with one copy of a picture.
extension CopySets.Member {
  func path(in table: PhotoTable) -> Bytes {
    table.files[photo].known?.place.canonicalPath(for: own.version.path) ?? own.version.path
  }

  func specialFolders(in table: PhotoTable) -> [SpecialFolder] { SpecialFolder.around(path(in: table)) }
  func isDiscarded(in table: PhotoTable) -> Bool { SpecialFolder.isDiscarded(path(in: table)) }

  /// The kinds of things that this copy has and the other lacks, in the order in which they are named.
  package func holdings(lackingIn kept: CopySets.Member, in table: PhotoTable) -> [Holding.Kind] {
    guard let record = table.headers[photo].known, let keptRecord = table.headers[kept.photo].known else {
      return [.otherData]
    }
    var kinds = Set(Set(record.holdings + companions).subtracting(keptRecord.holdings + kept.companions).map(\.kind))
    if own.data == kept.own.data {
      if record.shownTurn != .upright && record.shownTurn != keptRecord.shownTurn { kinds.insert(.turn) }
    } else {
      kinds.remove(.standardProfile)
      if kept.quality != .source || quality == .inDoubt { kinds.insert(.detail) }
      if record.kind == .motion { kinds.insert(.video) }
    }
    if kinds.contains(.gainMap) || kinds.contains(.depthMap) { kinds.remove(.otherPicture) }
    if kinds.contains(.profile) { kinds.remove(.standardProfile) }
    kinds.formUnion(record.facts(lackingIn: keptRecord))
    let cell: MarksCell = table.marks(of: photo)
    let keptCell: MarksCell = table.marks(of: kept.photo)
    kinds.formUnion(cell.saidFields.lacking(in: keptCell.saidFields).fields.map(Holding.Kind.init))
    if !cell.details.albums.allSatisfy(keptCell.details.albums.contains) { kinds.insert(.album) }
    return Holding.Kind.allCases.filter(kinds.contains)
  }
}

extension Marks {
  /// Those of these marks that the other marks do not take in. A reject is not among them.
  func lacking(in other: Marks) -> Marks {
    func text(_ field: Field) -> String? {
      self[field]?.nonEmpty.flatMap { Bytes(other[field] ?? "").holds(passage: Bytes($0)) ? nil : $0 }
    }
    var lacking = Marks(title: text(.title), note: text(.note))
    if let rating, rating > Swift.max(0, other.rating ?? 0) { lacking.rating = rating }
    if label != other.label { lacking.label = label?.nonEmpty }
    if className != other.className { lacking.className = className?.nonEmpty }
    if let missing = tags?.subtracting(other.tags ?? .empty), !missing.isEmpty { lacking.tags = missing }
    return lacking
  }
}

extension [UInt8] {
  /// Whether this text is the passage, or was joined from it and others when marks were carried.
  fileprivate func holds(passage: Bytes) -> Bool {
    let joints: [Bytes] = [Bytes(CarriedMarks.titleJoint), Bytes(CarriedMarks.noteJoint)]
    return joints.contains { joint in
      let whole: Bytes = joint + self + joint
      let part: Bytes = joint + passage + joint
      return whole.indices.contains { whole[$0...].starts(with: part) }
    }
  }
}

extension Holding.Kind {
  fileprivate init(_ field: Marks.Field) {
    self =
      switch field {
      case .rating: .stars
      case .label: .label
      case .title: .title
      case .note: .note
      case .tags: .tags
      case .className: .className
      }
  }
}

extension FactRecord {
  /// About a metre, which allows for the rounding of minutes and seconds.
  private static let samePlace: Double = 1e-5

  fileprivate var shownTurn: Orientation {
    Orientation(exif: self[field: .orientation].integer ?? 1).followed(by: turn)
  }

  fileprivate func facts(lackingIn other: FactRecord) -> [Holding.Kind] {
    var kinds: [Holding.Kind] = []
    if let place = self[.location].position {
      let gap: SIMD2<Double>? = other[.location].position.map { $0 - place }
      if gap.map({ Swift.max(abs($0.x), abs($0.y)) > Self.samePlace }) != false { kinds.append(.position) }
    }
    // A date from a lesser source is no loss beside a better one.
    if let taken, other.taken.map({ taken.source <= $0.source && taken.clock != $0.clock }) != false {
      kinds.append(.date)
    }
    if !self[.camera].isAbsent && self[.camera].text != other[.camera].text { kinds.append(.camera) }
    return kinds
  }
}
