import Model
import Photos

/// The copy to keep, and why. The order of merit depends on nothing but each photo itself, so of any files that are
/// listed, in any order, the best is never an extra.
package struct Original: Equatable, Sendable {
  package enum Reason: String, Sendable {
    case notRejected = "not rejected"
    case marked
    case mostPixels = "most pixels"
    case hasAttachments = "has its RAW or video"
    case mostStars = "most stars"
    case mostMetadata = "most metadata"
    case notALink = "not a link"
    case oldest
    case largestFile = "largest file"
    case shortestPath = "shortest path"
    case firstByPath = "first by path"
  }

  package let photo: PhotoID
  package let reason: Reason

  private static let byMarks: Set<Reason> = [.notRejected, .marked, .mostStars]

  /// More is better. Each decides among those that the ones before it leave.
  private static let merits: [(reason: Reason, of: @Sendable (CopySets.Member, PhotoTable) -> Int)] = [
    (.notRejected, { $1.marks(of: $0.photo).saidFields.isRejected ? 0 : 1 }),
    (.marked, { isMarked($0.photo, in: $1) ? 1 : 0 }),
    (.mostPixels, { $1.size(of: $0.photo).known?.area ?? 0 }),
    (.hasAttachments, { $0.attachments.count + ($1.kind(of: $0.photo).known == .motion ? 1 : 0) }),
    (.mostStars, { $1.marks(of: $0.photo).saidFields.rating ?? 0 }),
    (.mostMetadata, { $1.headers[$0.photo].known?.richness ?? 0 }),
    (.notALink, { $1.isLink($0.photo) ? 0 : 1 }),
    (.oldest, { member, _ in ~member.own.version.modified }),
    (.largestFile, { member, _ in member.own.version.size }),
    (.shortestPath, { -path(of: $0, in: $1).count }),
  ]

  init(among members: [CopySets.Member], in table: PhotoTable) {
    var left: [CopySets.Member] = members
    var reason: Reason?
    for merit in Self.merits where left.count > 1 {
      let scores: [Int] = left.map { merit.of($0, table) }
      let best: Int? = scores.max()
      left = zip(left, scores).filter { $1 == best }.map(\.0)
      if reason == nil && left.allSatisfy({ $0.own.file == left[0].own.file }) { reason = merit.reason }
    }
    photo =
      (left.min { Self.path(of: $0, in: table).lexicographicallyPrecedes(Self.path(of: $1, in: table)) } ?? members[0])
      .photo
    self.reason = reason ?? .firstByPath
  }

  func role(of member: CopySets.Member, among members: [CopySets.Member], in table: PhotoTable) -> Copies.Role {
    guard member.photo != photo, let kept = members.first(where: { $0.photo == photo }) else { return .original }
    guard member.own.file != kept.own.file, !member.isAttached else { return .link }
    if member.own.data != kept.own.data {
      let (own, other) = (member.own.version, kept.own.version)
      // Dates get lost in backups, so age alone must not throw away a far better file.
      let isFarBetter: Bool =
        reason == .oldest && own.size > other.size + other.size / 2
        && own.path.fileExtension == other.path.fileExtension
        && table.size(of: member.photo).known?.area == table.size(of: photo).known?.area
      if isFarBetter || table.kind(of: member.photo).known == .motion { return .holdsMore }
    }
    // Listed by itself, a RAW goes by its own age and path. It must not lose there and its twin here.
    func rank(_ file: ComparedFile, of member: CopySets.Member) -> (Int, Int, String) {
      let path: Bytes = Self.path(of: member, in: table).folderPrefix + file.version.path.fileName
      return (file.version.modified, path.count, path.text)
    }
    let areAllKept: Bool = member.attachments.allSatisfy { attached in
      kept.attachments.contains { twin in
        guard let attached, let twin, twin.data == attached.data, twin.file != attached.file else { return false }
        return Self.byMarks.contains(reason) || rank(twin, of: kept) < rank(attached, of: member)
      }
    }
    return areAllKept ? .extra : .holdsMore
  }

  private static func path(of member: CopySets.Member, in table: PhotoTable) -> Bytes {
    table.files[member.photo].known?.place.canonicalPath(for: member.own.version.path) ?? member.own.version.path
  }

  /// Cameras and websites write titles, captions and tags too, so those count only if they are not the file's own.
  private static func isMarked(_ photo: PhotoID, in table: PhotoTable) -> Bool {
    let cell: MarksCell = table.marks(of: photo)
    let marks: Marks = cell.saidFields
    if marks.rating ?? 0 > 0 || marks.label?.isEmpty == false || marks.className?.isEmpty == false
      || cell.lineages.contains(where: { $0 != nil })
    {
      return true
    }
    guard cell.hasText || marks.tags != nil, let own = table.headers[photo].known?.marks else { return false }
    return marks.keeping([.title, .note, .tags]).isMarked(beyond: own)
  }
}

extension FactRecord {
  private static let tellingTags: [UInt16] =
    [HeaderFact.camera, .lens, .iso, .aperture, .location, .sphere].map(\.tag) + [Field.orientation.rawValue]

  /// How many things it says that a stripped copy would not.
  fileprivate var richness: Int {
    var count: Int = (taken.map { $0.source != .name } == true ? 1 : 0) + marks.fields.count
    forEachField { tag, _ in
      if Self.tellingTags.contains(tag) { count += 1 }
      return true
    }
    return count
  }
}
