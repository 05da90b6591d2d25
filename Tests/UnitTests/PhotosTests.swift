import Geometry
import Library
import Photos
import Pixels
import TestSupport
import Testing

@Suite struct PhotosTests {
  @Test func pathsAreBytesAndRepeatsAreOneItem() {
    let paths = [Bytes("é"), Bytes("e\u{301}"), [0xFF, 0x2E], Bytes("é")] + (0..<5000).map { Bytes("\($0 % 3000)") }
    var items = ItemList()
    items.append(PathBatch(paths))
    #expect(items.count == 3003 && items.id(of: 2) == [0xFF, 0x2E] && items.item(named: Bytes("2999")) == 3002)
    #expect(ItemList(placeholders: 5).item(named: Bytes("05")) == nil)
  }

  @Test func naturalOrdering() {
    let names = ["a1", "A2", "a02b", "a10", "a99999999999999999999999", "b"]
    let shuffled = names.reversed().map { Bytes($0) }
    #expect(naturalOrder(of: shuffled).map { shuffled[$0].text } == names)
  }

  @Test func theHashThatCatalogsStoreNeverChanges() {
    #expect(Bytes("picksel's fingerprints").stableHash() == 5_714_533_814_827_219_897)
  }

  @Test func timestamps() throws {
    #expect(
      Timestamp("0000:00:00 00:00:00") == nil && Timestamp("    :  :     :  :  ") == nil
        && Timestamp("2024:13:01") == nil)
    let leap = try #require(Timestamp("2024:02:29 23:59:59"))
    #expect(leap.iso == "2024-02-29T23:59:59" && leap.dayName == "Thursday 29 February 2024")
    #expect(Timestamp("2024-03-01")?.seconds == leap.seconds + 1)
  }

  @Test(arguments: [1, 2, 3, 1000]) func listsAsPeopleSaveThem(piece: Int) throws {
    let text = "a b.jpg\r\n\r\n  \n𝄞é.png\nlast "
    let forms =
      [Bytes(text), Bytes("\u{FEFF}" + text)]
      + [TextEncoding.utf16BigEndian, .utf16LittleEndian].map { $0.encode(Bytes("\u{FEFF}" + text)) }
    for form in forms {
      var parser = ListParser(isNULSeparated: false)
      let pieces = stride(from: 0, to: form.count, by: piece).map { Bytes(form[$0...].prefix(piece)) } + [[]]
      #expect(try pieces.flatMap { try parser.take($0).paths }.map(\.text) == ["a b.jpg", "𝄞é.png", "last "])
    }
  }

  func matching(_ query: String) throws -> [Int] {
    var items = ItemList()
    items.append(PathBatch(["trip/Cafe\u{301} Noir.JPG", "trip/b.png", "ΟΔΟΣ.nef"].map { Bytes($0) }))
    var names = NameIndex()
    names.catchUp(with: items)
    var knowledge = Knowledge()
    for (item, (size, taken, camera)) in [
      (Size(width: 3, height: 2), "2024-06-01", "NIKON Z 6"), (Size(width: 4, height: 2), "2024-07-02", "Canon"),
      (Size(width: 2, height: 3), "", ""),
    ].enumerated() {
      var facts = PhotoFacts()
      (facts.size, facts.taken, facts.camera) = (size, Timestamp(taken), camera.nonEmpty)
      knowledge.facts[item] = facts
    }
    knowledge.annotations = [
      0: Annotation(rating: 4, label: "Red"), 1: Annotation(rating: -1, note: "at the CAFÉ"), 2: Annotation(),
    ]
    return Filter(items: items, names: names, knowledge: knowledge, selection: Selection(), stacks: Stacks()).apply(
      try Query(parsing: query), to: [0, 1, 2])
  }

  @Test(arguments: [
    ("café", [0, 1]), ("\"é noir\"", [0]), ("οδος", [2]), ("trip", []), ("!café", [2]), ("rating>=4", [0]),
    ("rating<1 !is:rejected", [2]),
    ("rating=-1", [1]), ("rating!=4", [1, 2]), ("taken:2024-02-29", []), ("is:unrated", [2]), ("label:RED", [0]),
    ("taken:2024", [0, 1]), ("taken>2024-06", [1]),
    ("taken<=2024-06-01", [0]),
    ("!taken:2024", [2]), ("camera:\"nikon z\"", [0]), ("ext:.jpg", [0]), ("is:panorama", [1]), ("is:portrait", [2]),
    ("is:landscape", [0, 1]),
    ("is:best", [0, 1, 2]), ("", [0, 1, 2]),
  ])
  func filtering(query: String, expected: [Int]) throws { #expect(try matching(query) == expected) }

  @Test(arguments: [
    ("rating>=9", 8, "rating"), ("a is:tall", 5, "selected"), ("ratng>3", 0, "one of"), ("taken:2024-13", 6, "date"),
    ("\"open", 5, "quote"), ("label>red", 5, "':'"), ("!", 1, "word"), ("rating >= 3", 7, "no spaces"),
    ("taken:2023-02-29", 6, "date"),
  ])
  func mistakesArePointedAt(query: String, offset: Int, expected: String) throws {
    let error = try #require(throws: QueryError.self) { try Query(parsing: query) }
    #expect(error.offset == offset && error.expected.contains(expected))
  }

  @Test func sortingKeepsTiesInOrderAndUnknownsLast() {
    var knowledge = Knowledge()
    knowledge.sharpnesses = [0: 2, 2: 1, 3: 2]
    #expect(SortKey.sharpness.order(ItemList(placeholders: 4), by: knowledge, reversed: false) == [2, 0, 3, 1])
    #expect(SortKey.sharpness.order(ItemList(placeholders: 4), by: knowledge, reversed: true) == [0, 3, 2, 1])
  }

  @Test func burstsNeedBothTimeAndLooksUnlessUndated() {
    var knowledge = Knowledge()
    let frames: [(Int?, Int)] = [(0, 1), (1, 1), (2, 2), (40, 1), (nil, 3)] + (10..<30).map { (nil, $0) } + [(nil, 3)]
    for (item, (second, look)) in frames.enumerated() {
      knowledge.facts[item] = PhotoFacts()
      knowledge.facts[item]?.taken = second.flatMap { Timestamp("2024-06-01T10:00:\($0)") }
      knowledge.likenesses[item] = Likeness(bits: Bytes("\(look)").stableHash() ^ 1 << UInt64(item))
    }
    #expect(Stacks(from: knowledge).groups == [[0, 1], [4, 25]])
  }
}
