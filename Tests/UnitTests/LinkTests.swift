import Decoding
import Geometry
import LibraryAPI
import Model
import Photos
import Remote
import TestSupport
import Testing
import Wire

@Suite struct LinkTests {
  static func row(_ photo: PhotoID) -> PhotoRow {
    var row = PhotoRow(blank: photo)
    let identity = FileIdentity(inode: 7, born: 5, size: 1234, modified: 6, links: 1, handle: 3)
    row.file = .known(FileFacts(identity, changed: 8, place: .inFolder(Bytes("/d/")), isVerified: true))
    row.header = .known(Placeholder(number: 4).record)
    row.marks = MarksCell(Marks(rating: 3, title: "é", tags: TagList(["a/b", "c"])))
    if photo > 0 { row.sharpness = .known(12) }
    return row
  }

  /// What a far end says of two photos.
  static func conversation(isPacked: Bool) -> Bytes {
    var block = PhotoBlock(first: 0)
    for id in ["a.jpg", "b.jpg"] { Bytes(id).withUnsafeBytes { block.append(contentsOf: [$0]) } }
    let want = WantedBitmap(0, BitmapRequest(box: Size(width: 8, height: 8), fit: .fill))
    let messages: [FarMessage] = [
      .event(.listed(block)), .event(.rows([row(0), row(1)], saveCount: 0)), .event(.listEnded(skippedFolders: false)),
      .picture(want, PackedPicture(Bitmaps.corners(8, 8), part: .unit)),
    ]
    let framer = Framer()
    let call = NearMessage.call(Call(id: 1, request: .fetch(.description, [0, 1], .caption)))
    return (messages.compactMap { framer.frame($0, isDense: !isPacked) } + [framer.frame(call) ?? []]).flatMap { $0 }
  }

  @Test(arguments: [true, false]) func messagesSurviveBeingSplitAnywhere(isPacked: Bool) throws {
    var unframer = Unframer()
    var rows: [PhotoRow] = []
    for byte in Self.conversation(isPacked: isPacked) {
      unframer.append([byte])
      guard case .message(let coded)? = try unframer.next() else { continue }
      if case .event(.rows(let given, _))? = try? coded.decode(FarMessage.self) { rows = given }
    }
    #expect(rows.map(\.sharpness.known) == [nil, 12])
    #expect(
      rows.allSatisfy { $0.marks.knownFields == Self.row(0).marks.knownFields && $0.file.known?.identity.size == 1234 })
    #expect(rows.allSatisfy { $0.header.known?.bytes == Self.row(0).header.known?.bytes })
  }

  @Test(arguments: [[Framer.longestMessage + 1, 0], [9, Framer.longestMessage + 1]])
  func aMessagePastTheLimitIsRefusedByItsHead(head: [Int]) {
    var unframer = Unframer()
    unframer.append(head.flatMap { little($0, 4) })
    #expect(throws: Malformed.self) { _ = try unframer.next() }
  }

  @Test func aRowForAPhotoThatWasNeverListedIsUnsound() {
    let event = LibraryEvent.rows([Self.row(2)], saveCount: 0)
    #expect(event.isSound(among: 3))
    #expect(!event.isSound(among: 2))
  }

  @Test(arguments: [
    ("nas:a/b:c", "nas", "a/b:c"), ("me@nas:/x", "me@nas", "/x"), ("nas:", "nas", ""), ("nas:~/x", "nas", "x"),
    ("nas:~", "nas", ""), ("me@[::1]:x", "me@[::1]", "x"), ("./a:b", nil, nil), ("a/b:c", nil, nil), ("a", nil, nil),
  ])
  func aColonBeforeTheFirstSlashEndsAHost(word: String, host: String?, path: String?) {
    #expect(RemotePath(Bytes(word))?.host == host)
    #expect(RemotePath(Bytes(word))?.path.text == path)
  }

  @Test(arguments: ["-o", "me@-o", "[-o]", "", "me@", "a b", "a;b", "$(x)", "a\nb"])
  func sshIsNeverGivenAnOptionOrACommandAsAHost(host: String) { #expect(RemotePath.mistake(inHost: host) != nil) }

  func late(_ steps: Marks..., seen: Marks = Marks()) -> LateMarks {
    LateMarks(path: Bytes("a"), partner: nil, identity: nil, seen: seen, steps: steps, listed: 10, given: 20)
  }

  @Test func aLateMarkGivesWayFieldByField() {
    let merged = late(Marks(rating: 4, title: "mine")).merged(with: Marks(rating: 2), journal: [])
    #expect(merged.applied == Marks(title: "mine"))
    #expect(merged.dropped == Marks(rating: 4))
  }

  @Test func aLateMarkGoesOnFromItsOwnEarlierStep() {
    #expect(
      late(Marks(rating: 2), Marks(rating: 4)).merged(with: Marks(rating: 2), journal: []).applied == Marks(rating: 4))
  }

  @Test func aLateRejectGivesWayToAnyNewerMark() {
    #expect(late(Marks(rating: -1)).merged(with: Marks(title: "keep"), journal: []).applied.saysNothing)
  }

  @Test func lateTagsJoinNewerOnes() {
    let merged = late(Marks(tags: TagList(["b"])), seen: Marks(tags: TagList(["a"])))
      .merged(with: Marks(tags: TagList(["a", "c"])), journal: [])
    #expect(merged.applied.tags?.words.sorted() == ["b", "c"])
  }

  @Test(arguments: [(15_000, true), (25_000, false)]) func aMarkThatWasLiftedSinceCountsAsNewer(
    time: Int, applies: Bool
  ) {
    let journal = [JournalEntry(time: time, source: "picksel", field: .title, former: "", value: "theirs")]
    #expect(late(Marks(title: "mine")).merged(with: Marks(), journal: journal).applied.saysNothing != applies)
  }
}
