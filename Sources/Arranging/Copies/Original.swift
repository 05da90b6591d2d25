import Model
import Photos

/// The copy to keep, and why. The order of merit does not depend on the order of the list, so of any files that are
/// listed, the best is never an extra.
package struct Original: Equatable, Sendable {
  package enum Reason: String, Sendable {
    case notInBin = "not in a bin"
    case notInLibrary = "not in a library"
    case notRejected = "not rejected"
    case notASpare = "not marked as a spare"
    case marked
    case mostPixels = "most pixels"
    case source = "source of the others"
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

  private static let byMarks: Set<Reason> = [.notInBin, .notInLibrary, .notRejected, .notASpare, .marked, .mostStars]

  /// More is better. Each decides among those that the ones before it leave.
  private static let merits: [(reason: Reason, of: @Sendable (CopySets.Member, PhotoTable) -> Int)] = [
    (.notInBin, { $0.isDiscarded(in: $1) ? 0 : 1 }),
    (.notInLibrary, { $0.specialFolders(in: $1).isEmpty ? 1 : 0 }),
    (.notRejected, { $1.marks(of: $0.photo).saidFields.isRejected ? 0 : 1 }),
    (
      .notASpare,
      { $1.marks(of: $0.photo).saidFields.tags?.words.contains(where: TagList.forRemoval.contains) == true ? 0 : 1 }
    ),
    (.source, { member, _ in member.quality == .source ? 1 : 0 }),
    (.mostPixels, { $1.size(of: $0.photo).known?.area ?? 0 }),
    (.hasAttachments, { $0.attachments.count + ($1.kind(of: $0.photo).known == .motion ? 1 : 0) }),
    (.mostMetadata, { ($1.headers[$0.photo].known?.richness ?? 0) + $0.metadata.count + $0.companions.count }),
    (.notASpare, { $1.marks(of: $0.photo).saidFields.rating == 1 ? 0 : 1 }),
    (.marked, { isMarked($0.photo, in: $1) ? 1 : 0 }),
    (.mostStars, { $1.marks(of: $0.photo).saidFields.rating ?? 0 }),
    (.notALink, { $1.isLink($0.photo) ? 0 : 1 }),
    (.oldest, { member, _ in ~member.own.version.modified }),
    (.largestFile, { member, _ in member.own.version.size }),
    (.shortestPath, { -$0.path(in: $1).count }),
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
      (left.min { $0.path(in: table).lexicographicallyPrecedes($1.path(in: table)) } ?? members[0])
      .photo
    let area: Int = table.size(of: photo).known?.area ?? 0
    let isLargest: Bool = members.allSatisfy {
      $0.quality == .source || table.size(of: $0.photo).known?.area ?? 0 < area
    }
    self.reason = reason == .source && isLargest ? .mostPixels : reason ?? .firstByPath
  }

  func role(of member: CopySets.Member, among members: [CopySets.Member], in table: PhotoTable) -> Copies.Role {
    guard member.photo != photo, let kept = members.first(where: { $0.photo == photo }) else { return .original }
    guard member.own.file != kept.own.file, !member.isAttached else { return .link }
    guard !member.specialFolders(in: table).contains(.library), kept.specialFolders(in: table).isEmpty else {
      return .leftAlone
    }
    // Listed by itself, a RAW goes by its own age and path. It must not lose there and its twin here.
    func rank(_ file: ComparedFile, of member: CopySets.Member) -> (Int, Int, String) {
      let path: Bytes = member.path(in: table).folderPrefix + file.version.path.fileName
      return (file.version.modified, path.count, path.text)
    }
    let areAllKept: Bool = member.attachments.allSatisfy { attached in
      kept.attachments.contains { twin in
        guard let attached, let twin, twin.data == attached.data, twin.file != attached.file else { return false }
        return Self.byMarks.contains(reason) || rank(twin, of: kept) < rank(attached, of: member)
      }
    }
    let kinds: [Holding.Kind] = (areAllKept ? [] : [.attachment]) + member.holdings(lackingIn: kept, in: table)
    return kinds.isEmpty ? .extra : .holds(kinds)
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
    var count: Int = (taken.map { $0.source != .name } == true ? 1 : 0) + marks.fields.count + holdings.count
    forEachField { tag, _ in
      if Self.tellingTags.contains(tag) { count += 1 }
      return true
    }
    return count
  }
}
