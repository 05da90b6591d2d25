import MarkRules
import Model
import Photos
import TestSupport
import Testing

/// Whose marks a file has, decided from a table of evidence and no disk.
@Suite struct MarkRulesTests {
  struct Disk: FileEvidence {
    var present: [InspectedFile] = []
    /// The hash of each file's picture data. A path that is not here cannot be read to its end.
    var pictures: [String: Int] = [:]
    var livesElsewhere = false
    var folderStamps: [Int] = []

    func files(at paths: [Bytes]) -> [InspectedFile] {
      paths.map { path in present.first { $0.catalogPath == path } ?? MarkRulesTests.missingFile(path.text) }
    }

    func identity(at path: Bytes) -> FileIdentity? { present.first { $0.catalogPath == path }?.identity }
    func digests(of files: [InspectedFile]) -> [Digest?] {
      files.map { pictures[$0.catalogPath.text].map { Digest(file: $0, picture: $0) } }
    }
    func folders(above path: Bytes) -> [Int] { folderStamps }
    func hasKeepers(markedIn folder: Int) -> Bool { false }
    func journal(of record: PhotoRecord) -> [JournalEntry] { [] }
    func isElsewhere(_ file: FileIdentity, lastAt path: Bytes, where counts: (Bytes) -> Bool) -> Bool { livesElsewhere }
  }

  static func missingFile(_ path: String) -> InspectedFile {
    var file = InspectedFile(path: Bytes(path), place: .at(Bytes(path)))
    file.facts = .failed(ReadFailure(.notAPhoto, "no such file"))
    file.header = .failed(ReadFailure(.notAPhoto, "no such file"))
    return file
  }

  /// `born` is in seconds. The marked file was born at 10, and marked at 20.
  static func file(_ path: String, inode: Int = 1, born: Int = 10, picture: PhotoID = 0) -> InspectedFile {
    var file = InspectedFile(path: Bytes(path), place: .at(Bytes(path)))
    file.facts = .known(
      FileFacts(FileIdentity(inode: inode, born: born * 1_000_000_000, size: 500, modified: 0), place: file.place))
    file.header = PhotoRow(picture).header
    return file
  }

  let marked = file("/d/a.jpg")

  /// What the file shows, if the catalog has one record, which is of `marked`.
  func marks(of file: InspectedFile, given values: Marks, on disk: Disk = Disk()) -> FileMarks {
    var record = PhotoRecord(
      id: 1, path: marked.catalogPath, fingerprint: marked.fingerprint ?? 0, file: marked.identity,
      digest: Digest(file: 7, picture: 7), values: values, edited: 20, changed: 20)
    record.orientation = .upright
    var related = RelatedRecords()
    if file.catalogPath == record.path { related.atPath = [record] }
    if file.identity?.inode == record.file?.inode { related.ofInode = [record] }
    if file.fingerprint == record.fingerprint { related.ofFingerprint = [record] }
    var disk = disk
    disk.present.append(file)
    var matcher = RecordMatcher(for: [file], related: [0: related], evidence: disk)
    return FileMarks(
      file, match: matcher.match(file, among: related, isForChange: false), related: related, evidence: disk, at: 40)
  }

  @Test(arguments: [-1, 4]) func aRenamedFileKeepsItsRecord(rating: Int) {
    let found = marks(of: Self.file("/e/b.jpg"), given: Marks(rating: rating))
    #expect(found.record.id == 1)
    #expect(found.record.shown.rating == rating)
    #expect(found.journal.map(\.source) == ["rename"])
  }

  @Test(arguments: [1, 2]) func anotherPictureAtThePathGetsNothing(inode: Int) {
    let found = marks(
      of: Self.file("/d/a.jpg", inode: inode, born: 30, picture: 5), given: Marks(rating: -1, label: "Red"))
    #expect(found.record.shown == .blank)
  }

  @Test func aLaterCopyOfAFileThatIsGoneInheritsAllButAReject() {
    let copy = Self.file("/e/a.jpg", inode: 2, born: 30)
    let disk = Disk(pictures: ["/e/a.jpg": 7])
    #expect(marks(of: copy, given: Marks(rating: 4), on: disk).record.shown.rating == 4)
    let rejected = marks(of: copy, given: Marks(rating: -1, label: "Red"), on: disk)
    #expect(rejected.record.shown == Marks(label: "Red").over(.blank))
    #expect(rejected.notices.count == 1)
  }

  @Test func aCopyInheritsNothingWhileTheMarkedFileLives() {
    let copy = Self.file("/e/a.jpg", inode: 2, born: 30)
    for disk in [
      Disk(present: [marked], pictures: ["/e/a.jpg": 7]), Disk(pictures: ["/e/a.jpg": 7], livesElsewhere: true),
    ] {
      #expect(marks(of: copy, given: Marks(rating: 4), on: disk).record.shown == .blank)
    }
  }

  @Test func aLikenessIsNoIdentity() {
    let lookalike = Self.file("/e/a.jpg", inode: 2, born: 30)
    let other = marks(of: lookalike, given: Marks(rating: 4), on: Disk(pictures: ["/e/a.jpg": 8]))
    #expect(other.record.shown == .blank)
    #expect(other.problem == nil)
    let unreadable = marks(of: lookalike, given: Marks(rating: 4))
    #expect(unreadable.record.shown == .blank)
    #expect(unreadable.problem?.contains("cannot be read to its end") == true)
  }

  @Test func settingAFieldIsJournalledOnlyIfItChanges() {
    var found = marks(of: marked, given: Marks(rating: 4))
    #expect(!found.needsSaving)
    found.set([.rating, .label], to: Marks(rating: 4, label: "Red"), by: .picksel, at: 50)
    #expect(found.journal.map(\.field) == [.label])
    #expect(found.needsSaving)
  }
}
