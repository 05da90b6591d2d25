import Geometry
import Metadata
import Photos

// What a record holds besides columns, and the records of each kind of file.
extension FactRecord {
  enum Field: UInt16 {
    case fingerprint, problem
    /// Each of these two begins a run of one tag for each field of `Marks`.
    case marks = 2
    case flags = 8
    case photoExtension = 14
    case isRatedByDarktable, isEmptyFile
    /// The lowest bit is whether it is stored wide.
    case shot
    case lacksLibrary
    /// Of a photo, what makes it upright, and its EXIF's word for that if that differs. Of a sidecar, what it says.
    case orientation, taggedOrientation
    case liveID
    /// Of a Takeout file, its photo's.
    case name
    /// These come from the files beside a photo, and are never in the index.
    case turn, liveVideo, dateDoubt, sidecarDoubt
    case holdsMore
  }

  /// A photo's record. `problem` is why it will not decode, if the header shows that.
  package init(
    _ header: Header, fingerprint: UInt64?, shot: Shot? = nil, problem: String? = nil, lacksLibrary: Bool = false
  ) {
    self.init()
    add(FactValue(fingerprint.map(Int.init(truncatingIfNeeded:))), as: .fingerprint)
    add(FactValue(problem), as: .problem)
    add(header.marks, as: .marks)
    add(FactValue(shot.map { $0.moment << 1 | ($0.isStoredWide ? 1 : 0) }), as: .shot)
    for column in PhotoColumn.fromHeaders {
      if case .header(_, let read) = column.origin { add(read(header), tag: column.tag) }
    }
    if lacksLibrary { add(.integer(1), as: .lacksLibrary) }
    let orientation: Orientation = header.builtInTurn.followed(by: header.orientation)
    if orientation != .upright { add(.integer(orientation.rawValue), as: .orientation) }
    if let tagged = header.exif.number(0x112), tagged != orientation.rawValue {
      add(.integer(tagged), as: .taggedOrientation)
    }
    add(FactValue(header.liveID), as: .liveID)
    if header.hasMorePictures || header.format == .raw || header.format == .gif { add(.integer(1), as: .holdsMore) }
  }

  /// A sidecar's record, of its marks alone.
  package init(_ content: SidecarContent) {
    self.init()
    add(content.standard, as: .marks)
    add(content.flags, as: .flags)
    add(FactValue(content.photoExtension), as: .photoExtension)
    if content.isRatedByDarktable { add(.integer(1), as: .isRatedByDarktable) }
    if content.isEmptyFile { add(.integer(1), as: .isEmptyFile) }
  }

  package init(sidecar document: XMPDocument) {
    self.init(document.content)
    add(FactValue(document.taken(originalFrom: .sidecar)), tag: PhotoColumn.taken.tag)
    add(FactValue(place: document.location), tag: PhotoColumn.location.tag)
    add(FactValue(document.orientation?.rawValue), as: .orientation)
  }

  package init(_ takeout: Takeout) {
    self.init()
    add(FactValue(takeout.taken), tag: PhotoColumn.taken.tag)
    add(FactValue(takeout.title), as: .name)
  }

  /// A hash of samples of the picture data. Equal ones suggest the same picture, and do not prove it.
  package var fingerprint: UInt64? { self[field: .fingerprint].integer.map(UInt64.init(truncatingIfNeeded:)) }
  package var problem: String? { self[field: .problem].text }
  /// Whether it would say more once a library is installed, and so must not be remembered.
  package var lacksLibrary: Bool { !self[field: .lacksLibrary].isAbsent }
  package var taken: CaptureTime? { self[.taken].time }
  package var kind: ItemKind { self[.kind].text.flatMap(ItemKind.init(rawValue:)) ?? .photo }
  /// Whether the picture that shows is only part of it, as of a RAW, an animation or a file of pages.
  var holdsMore: Bool { !self[field: .holdsMore].isAbsent }
  /// What a Live Photo and its video share.
  package var liveID: String? { self[field: .liveID].text }
  /// Of a Takeout file's record.
  package var photoName: String? { self[field: .name].text }

  package var shot: Shot? { self[field: .shot].integer.map { Shot(moment: $0 >> 1, isStoredWide: $0 & 1 == 1) } }

  package func mayShowSamePicture(as other: FactRecord) -> Bool {
    fingerprint == other.fingerprint || (shot != nil && shot?.moment == other.shot?.moment)
  }

  /// The marks that are written in the file.
  package var marks: Marks { marks(in: .marks) }

  /// Of a sidecar's record.
  package var sidecarContent: SidecarContent {
    var content = SidecarContent()
    content.standard = marks
    content.flags = marks(in: .flags)
    content.photoExtension = self[field: .photoExtension].text
    content.isRatedByDarktable = !self[field: .isRatedByDarktable].isAbsent
    content.isEmptyFile = !self[field: .isEmptyFile].isAbsent
    return content
  }

  subscript(field field: Field) -> FactValue { value(tagged: field.rawValue) }

  private mutating func add(_ value: FactValue, as field: Field) { add(value, tag: field.rawValue) }

  private mutating func add(_ marks: Marks, as run: Field) {
    guard !marks.saysNothing else { return }
    for (field, tag) in zip(Marks.Field.allCases, run.rawValue...) { add(FactValue(marks[field]), tag: tag) }
  }

  /// They come first in a record, so the search ends at the first tag past them.
  private func marks(in run: Field) -> Marks {
    var marks = Marks()
    forEachField { tag, read in
      let index = Int(tag) - Int(run.rawValue)
      if index >= 0 && index < Marks.Field.allCases.count { marks[Marks.Field.allCases[index]] = read().text }
      return index < Marks.Field.allCases.count
    }
    return marks
  }
}
