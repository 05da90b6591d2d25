/// What people have really decided of one photo. It knows nothing of records, inodes or hashes: the steps tell it who
/// is who.
final class TruePhoto {
  /// The bytes, which hard links share.
  final class Content {
    let picture: Int
    var turns = 0
    var edits = 0

    init(picture: Int) { self.picture = picture }

    func copy() -> Content {
      let copy = Content(picture: picture)
      copy.turns = turns
      copy.edits = edits
      return copy
    }
  }

  var content: Content
  /// Whether somebody has rejected it, or the sidecar that it was copied with, and nobody has decided otherwise since.
  var mayBeRejected = false
  /// What it may show, once it has been rated in picksel.
  var ratings: Set<Int>?
  /// The last rating that it got in picksel.
  var lastGiven: Int?
  /// Whether something has happened to it that picksel need not follow, as long as the journal has its rating.
  var isExposed = false
  /// Every rating that it has shown.
  var shown: Set<Int> = []
  /// The path of the file whose rating it should inherit, until picksel has stored that.
  var inheritedFrom: String?
  var hasMetSidecar = false
  /// Whether it has had two names, an edit, or a mark that a kill may have left unhashed.
  var isIntricate = false
  /// The paths that it has left since picksel last stored anything.
  var formerPaths: Set<String> = []
  /// The paths that it has left along with its sidecar.
  var formerSidecarPlaces: Set<String> = []
  /// When it was rated in picksel, and how.
  var moments: [(time: Double, rating: Int)] = []

  init(_ content: Content) { self.content = content }

  func decide(_ rating: Int, at time: Double) {
    mayBeRejected = rating == -1
    ratings = [rating]
    lastGiven = rating
    isExposed = false
    moments.append((time, rating))
  }

  /// A reject or one star may stay behind, as for a copy.
  func allowLosingSpareMarks() { if ratings?.isDisjoint(with: [-1, 1]) == false { allow(0) } }

  /// Either it or what there was may show.
  func allow(_ rating: Int) {
    ratings?.insert(rating)
    if rating == -1 { mayBeRejected = true }
  }
}

final class TrueSidecar {
  /// The photo that it was last written for.
  var owner: TruePhoto?
  /// Whether picksel has yet to run, with leave to store, since another program wrote or copied it.
  var isUnseen: Bool

  init(owner: TruePhoto?, isUnseen: Bool) {
    self.owner = owner
    self.isUnseen = isUnseen
  }
}
