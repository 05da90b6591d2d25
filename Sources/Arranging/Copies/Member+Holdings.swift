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
    let held: [Holding] = record.holdings + metadata + companions
    let alsoKept: [Holding] = keptRecord.holdings + kept.metadata + kept.companions
    var kinds = Set(Set(held).subtracting(alsoKept).map(\.kind))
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
    // A caption in the file may be hidden by one that was given since.
    let hidden: Marks = record.marks.keeping([.title, .note]).lacking(in: keptRecord.marks)
    kinds.formUnion(hidden.lacking(in: keptCell.saidFields).fields.map(Holding.Kind.init))
    if !cell.details.albums.allSatisfy(keptCell.details.albums.contains) { kinds.insert(.album) }
    return Holding.Kind.allCases.filter(kinds.contains)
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
      case .turn: .turn
      }
  }
}

extension FactRecord {
  /// About a metre, which allows for the rounding of minutes and seconds.
  private static let samePlace: Double = 1e-5

  var shownTurn: Orientation {
    orientation.followed(by: turn)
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
