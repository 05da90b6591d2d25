import Arranging
import LibraryAPI
import Model
import Photos
import Querying

// What the marks of a photo's other copies say against trashing it.
extension ChoiceRules {
  /// Marks that have passed from a copy, or have not, can save a photo from the trash, but never send it there.
  mutating func inheritedReason(toTrash photo: PhotoID) -> String? {
    let cell: MarksCell = now.marks(of: photo)
    let details: MarksCell.Details = cell.details
    let otherwise: Marks = zip(now.list.files(of: photo), details.ofEachFile).reduce(details.otherwise) {
      choice.halves[photo] ?? $1.0 == $1.0 ? $0.over($1.1) : $0
    }
    guard case .operate(let operation) = act, operation.kind == .trash,
      !otherwise.saysNothing || details.hasInheritedAlbums
    else { return nil }
    if resumedFromFilter.contains(now.list.id(of: photo)) && !cell.knownFields.isRejected {
      return
        "\(name(of: photo)) stays, because the filter that selected it may have gone by the marks of a copy, or of half its pair; select it again if it should go"
    }
    let forAlbum: String =
      "\(name(of: photo)) stays, because it has only inherited its place in the album from a copy; reject it if it should go"
    // A reject is never inherited, so it shows that this very file is meant.
    let hasOthersAlbums: Bool = details.hasInheritedAlbums && !cell.knownFields.isRejected
    if choice.album != nil && hasOthersAlbums { return forAlbum }
    guard choice.query.sources.contains(.marks), verdict(on: photo, in: now, index: currentIndex) == .yes else {
      return nil
    }
    guard !passes(photo, with: otherwise, outsideSoughtAlbums: hasOthersAlbums) else { return nil }
    if details.otherwise.saysNothing && !details.hasInheritedAlbums {
      return
        "\(name(of: photo)) stays, because only one file of its pair has that mark; add --pairs separate to judge each file by itself"
    }
    if otherwise.saysNothing { return forAlbum }
    let lacking: Marks = details.otherwise.differing(from: .blank)
    let cause: String =
      lacking.isMarked(beyond: cell.knownFields)
      ? "another copy or an earlier version of it had \(lacking.summary)"
      : "it passes the filter only by a mark that it has inherited from a copy, or from a backup of its sidecar"
    return "\(name(of: photo)) stays, because \(cause); mark it again if it should go"
  }

  /// The user may be about to remove the original of a backup. But where a copy is known to stay, nothing is lost.
  mutating func marksOfOriginal(of photo: PhotoID) -> String? {
    let cell: MarksCell = now.marks(of: photo)
    let marks: Marks = cell.details.marksOfOriginal
    guard case .operate(let operation) = act, operation.kind == .trash, keeper(of: photo) == nil,
      !marks.saysNothing || !cell.details.albumsOfOriginal.isEmpty, choice.query.sources.contains(.marks),
      verdict(on: photo, in: now, index: currentIndex) == .yes
    else { return nil }
    let shunned: [String] = choice.query.albumNames.filter { !choice.query.soughtAlbums.contains($0) }
    let cause: String
    if !cell.knownFields.isRejected, let album = shunned.first(where: cell.details.albumsOfOriginal.contains) {
      cause = "is in the album \(Bytes(album).escaped)"
    } else if !passes(photo, with: marks, outsideSoughtAlbums: false) {
      cause =
        marks.differing(from: .blank).saysNothing ? "has been rescued" : "has \(marks.differing(from: .blank).summary)"
    } else {
      return nil
    }
    let remedy: String = cell.knownFields.isRejected ? "reject it again" : "reject it"
    return "\(name(of: photo)) stays, because it is a backup of a photo that \(cause); \(remedy) if it should go"
  }

  /// Whether the photo would pass the filter with these fields in place of its own.
  private mutating func passes(_ photo: PhotoID, with marks: Marks, outsideSoughtAlbums: Bool) -> Bool {
    for relative in relatives(of: [photo]) { other.replace(now.row(of: relative)) }
    var row: PhotoRow = now.row(of: photo)
    row.marks = row.marks.setting(marks.fields, to: marks)
    other.replace(row)
    if otherAlbums?.revision != now.catalogRevision || otherAlbums?.areEmptied != outsideSoughtAlbums {
      otherAlbums = (now.catalogRevision, outsideSoughtAlbums)
      for album in choice.query.albumNames {
        let isEmptied: Bool = outsideSoughtAlbums && choice.query.soughtAlbums.contains(album)
        other.setMembers(isEmptied ? .known(AlbumMembers()) : now.members(ofAlbum: album), ofAlbum: album)
      }
    }
    otherIndex.catchUp(with: other, for: choice.query)
    return verdict(on: photo, in: other, index: otherIndex) == .yes
  }
}
