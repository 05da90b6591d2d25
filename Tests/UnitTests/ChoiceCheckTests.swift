import Arranging
import Checking
import LibraryAPI
import Model
import Photos
import Querying
import TestSupport
import Testing
import Wire

/// The one check, against a disk that is a table.
@Suite struct ChoiceCheckTests {
  struct Disk: CurrentPhotos {
    let gazetteer: TableCell<Gazetteer> = .pending
    static let ids = ["a.jpg", "b.jpg"]

    let rows: [PhotoRow]
    let opened = 1000
    let resumedFromFilter: Set<Bytes> = []
    var emptyTable: PhotoTable { PhotoTable(ids: Self.ids, rows: []) }

    func reread(_ photos: [PhotoID]) -> [PhotoRow] { rows.filter { photos.contains($0.photo) } }
    func companions(of photos: [[Bytes]]) -> [[Holding]] { photos.map { _ in [] } }
    func members(ofAlbum name: String, unlessStill known: AlbumMembers?) -> TableCell<AlbumMembers>? { nil }
    func currentStackChoices() -> TableCell<[FrameKey: StackChoice]> { .known([:]) }
    func earlierCopies(of files: [CopiedFile]) -> [TableCell<[Bytes]>] { files.map { _ in .known([]) } }
  }

  static let reject = Marks(rating: -1)
  let trash = Act.operate(FileOperation(.trash))

  func row(_ photo: PhotoID, bytes: Int = 1000, marks: Marks = reject) -> PhotoRow {
    var row = PhotoRow(photo, marks: marks)
    row.file = .known(
      FileFacts(FileIdentity(inode: photo, born: 5, size: bytes, modified: 5), place: .inFolder(Bytes("/photos"))))
    return row
  }

  /// Both photos are seen as rejects and chosen. Then the first one's row changes to this. The choice is checked as it
  /// is, and as it comes out of a pipe.
  func objections(to act: Act, under filter: String, after changed: PhotoRow) throws -> [Objection.Kind] {
    let seen = [0, 1].map { row($0) }
    var rule = ArrangementRule()
    rule.query = try Query(parsing: filter)
    let input = ArrangementInput(table: PhotoTable(ids: Disk.ids, rows: seen), rule: rule)
    let choice = Choice([0, 1], from: input, as: try input.table.answer(filter), copies: nil, pairs: nil)
    let answers = try [choice, CodedValue(encoding: choice).decode(Choice.self)].map { choice in
      let (passed, report) = ChoiceCheck(choice, for: act, on: Disk(rows: [changed, seen[1]])).check(choice.photos)
      #expect(passed.photos == (report.objections.isEmpty ? [0, 1] : [1]))
      return report.objections.map(\.kind)
    }
    #expect(answers[0] == answers[1])
    return answers[0]
  }

  @Test func aRescueStopsTheTrashAlwaysAndEveryActUnderAFilterForRejects() throws {
    let rescued = row(0, marks: Marks(rating: 3))
    for (index, act) in [trash, .print, .runCommand, .saveAlbum("x"), .mark([]), .findCompanions].enumerated() {
      #expect(try objections(to: act, under: "is:rejected", after: rescued) == [.noLongerPasses])
      #expect(try objections(to: act, under: "jpg", after: rescued) == (index == 0 ? [.noLongerPasses] : []))
      #expect(try objections(to: act, under: "is:rejected", after: row(0)) == [])
    }
  }

  @Test func marksThatCannotBeReadAreNoRejects() throws {
    var row = row(0)
    row.marks = MarksCell(Marks(), rest: .failed(ReadFailure(.unreadable, "permission denied")))
    #expect(try objections(to: .print, under: "is:rejected", after: row) == [.noLongerPasses])
  }

  @Test func anotherFileAtThePathIsNeitherPrintedNorTrashed() throws {
    var other = row(0)
    other.file = row(7).file
    other.header = row(7).header
    for act in [trash, .print, .runCommand] {
      #expect(try objections(to: act, under: "jpg", after: other) == [.replaced])
    }
  }

  @Test func anEditedFileIsCopiedButNotRemoved() throws {
    let edited = row(0, bytes: 2000)
    #expect(try objections(to: trash, under: "jpg", after: edited) == [.edited])
    #expect(try objections(to: .operate(FileOperation(.copy)), under: "jpg", after: edited) == [])
  }
}
