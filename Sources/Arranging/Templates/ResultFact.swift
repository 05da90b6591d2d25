import Model
import Photos

/// What `--json` says of a photo that is no column, since it depends on albums or on the other photos.
enum ResultFact: String, CaseIterable {
  case albums, error, stack, series, original, extra, holds
  case liveVideo = "live_video"
  case duplicateGroup = "duplicate_group"
  case originalReason = "original_reason"

  func piece(of photo: PhotoID, in table: PhotoTable, by arrangement: Arrangement, under rule: ArrangementRule)
    -> Template.Piece
  {
    func text(_ value: String?) -> Template.Piece { .value(.known(value ?? "")) }
    func doubt(_ reason: String) -> Template.Piece { .value(.failed(ReadFailure(.unreadable, reason))) }
    switch self {
    case .albums: return .value(table.albums(holding: photo).map { TagList($0).text })
    case .error:
      return table.headers[photo].isPending
        ? .value(.pending) : text(table.error(of: photo, in: table.albums(holding: photo)))
    case .liveVideo:
      let video: TableCell<Bytes?> = table.liveVideo(of: photo)
      return video.known.map { .path($0.map(table.list.printed) ?? []) } ?? .value(video.map { _ in "" })
    case .series:
      guard rule.isStacking else { return doubt("{series} needs --stack") }
      return arrangement.completeness.isWaiting ? .value(.pending) : text(arrangement.stacks.kind(of: photo)?.rawValue)
    case .stack:
      guard rule.isStacking else { return doubt("{stack} needs --stack") }
      let number: Int? = arrangement.stacks.index(of: photo)
      return number == nil && arrangement.completeness.isWaiting
        ? .value(.pending) : text(number.map { String($0 + 1) })
    case .duplicateGroup, .original, .originalReason, .extra, .holds:
      guard rule.soughtCopies != nil else { return doubt("{\(rawValue)} needs --duplicates") }
      guard let copies = arrangement.copies, let isExtra = copies.isExtra(photo) else {
        let unknown = ReadFailure(.notAPhoto, "it could not be compared")
        return .value(arrangement.completeness.isWaiting ? .pending : .failed(unknown))
      }
      let original: Original? = copies.original(of: photo)
      return switch self {
      case .original: .path(original.map { table.list.printed(table.list.id(of: $0.photo)) } ?? [])
      case .originalReason: text(original?.reason.rawValue)
      case .extra: text(String(isExtra))
      case .holds: text(copies.holdings(of: photo).map(\.words).joined(separator: ", "))
      default: text(copies.index(of: photo).map { String($0 + 1) })
      }
    }
  }
}

extension PhotoTable {
  /// Returns the names of the photo's albums, among the albums that were last looked for.
  package func albums(holding photo: PhotoID) -> TableCell<[String]> {
    foundAlbums.flatMap { albums in
      // One look settles it for most photos, however many albums there are.
      if albumSieve.rulesOut(photo, in: self) { return .known([]) }
      let verdicts: [String: Verdict] = albums.mapValues { $0.verdict(on: photo, in: self) }
      if verdicts.values.contains(.pending) { return .pending }
      if verdicts.values.contains(.unreadable) {
        return .failed(ReadFailure(.unreadable, "it is not known which albums hold it"))
      }
      return .known(verdicts.filter { $1 == .yes }.keys.sorted())
    }
  }

  /// Why something is not known of it.
  package func error(of photo: PhotoID, in albums: TableCell<[String]>) -> String? {
    damage(of: photo) ?? marks(of: photo).rest.failure?.reason ?? dateDoubt(of: photo)
      ?? cell(.score, of: photo).failure?.reason ?? albums.failure?.reason
  }
}
