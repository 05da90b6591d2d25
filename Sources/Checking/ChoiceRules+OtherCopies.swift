import Arranging
import LibraryAPI
import Model
import Photos
import Querying

// What the marks of a photo's other copies say against trashing it.
extension ChoiceRules {
  /// The marks of a vanished copy, of an original or of half a pair can save a photo from the trash, but never send it there.
  mutating func marksOfOtherCopies(of photo: PhotoID) -> String? {
    let cell: MarksCell = now.marks(of: photo)
    var details: MarksCell.Details = cell.details
    // Where a copy is known to stay, nothing is lost with a backup.
    if keeper(of: photo) != nil {
      details.marksOfOriginal = Marks()
      details.albumsOfOriginal = []
    }
    // A reject is never inherited, so it shows that this very file is meant, whatever albums hold its copies.
    let isRejected: Bool = cell.knownFields.isRejected
    let hasOthersAlbums: Bool = details.hasInheritedAlbums && !isRejected
    let albumsOfOriginal: [String] = isRejected ? [] : details.albumsOfOriginal
    let otherwise: Marks = zip(now.list.files(of: photo), details.ofEachFile).reduce(details.otherwise) {
      choice.halves[photo] ?? $1.0 == $1.0 ? $0.over($1.1) : $0
    }
    let doubted: Marks = otherwise.over(details.marksOfOriginal)
    guard !doubted.saysNothing || hasOthersAlbums || !albumsOfOriginal.isEmpty else { return nil }

    let stays: String = "\(name(of: photo)) stays, because "
    // A stored run does not hold its filter, so that cannot be asked again.
    if resumedFromFilter.contains(now.list.id(of: photo)) && (!isRejected || doubted.rating != nil) {
      return stays
        + "the filter that selected it may have missed the marks of a copy, or of half its pair; select it in a new run if it should go"
    }
    if choice.album != nil && hasOthersAlbums { return stays + Self.inheritedPlace }
    guard choice.query.sources.contains(.marks), currentVerdict(on: photo) == .yes else {
      return nil
    }
    if !passes(photo, with: otherwise, outsideSoughtAlbums: hasOthersAlbums) {
      return stays + (otherwise.saysNothing ? Self.inheritedPlace : Self.wordsForInheritance(of: cell))
    }
    let shunned: [String] = choice.query.albumNames.filter { !choice.query.soughtAlbums.contains($0) }
    let ofOriginal: String
    if let album = shunned.first(where: albumsOfOriginal.contains) {
      ofOriginal = "is in the album \(Bytes(album).escaped)"
    } else if !passes(photo, with: details.marksOfOriginal, outsideSoughtAlbums: false) {
      let given: Marks = details.marksOfOriginal.differing(from: .blank)
      ofOriginal = given.saysNothing ? "has been rescued" : "has \(given.summary)"
    } else {
      return nil
    }
    return stays
      + "it is a backup of a photo that \(ofOriginal); reject it\(isRejected ? " again" : "") if it should go"
  }

  private static let inheritedPlace: String =
    "it has only inherited its place in the album from a copy; reject it if it should go"

  private static func wordsForInheritance(of cell: MarksCell) -> String {
    if cell.details.otherwise.saysNothing && !cell.details.hasInheritedAlbums {
      return "only one file of its pair has that mark; add --pairs separate to judge each file by itself"
    }
    if cell.knownFields.isRejected && cell.details.otherwise.rating == 0 {
      return "the reject of another copy of it has been lifted; reject it again if it should go"
    }
    let lacking: Marks = cell.details.otherwise.differing(from: .blank)
    let cause: String =
      lacking.isMarked(beyond: cell.knownFields)
      ? "another copy or an earlier version of it had \(lacking.summary)"
      : "it passes the filter only by a mark that it has inherited from a copy, its pair or a backup of its sidecar"
    return cause + "; mark it again if it should go"
  }

  /// Whether a photo that passes the filter would still pass with these fields in place of its own.
  private mutating func passes(_ photo: PhotoID, with marks: Marks, outsideSoughtAlbums: Bool) -> Bool {
    guard !marks.saysNothing || outsideSoughtAlbums else { return true }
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
