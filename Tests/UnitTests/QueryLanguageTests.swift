import Model
import Photos
import Querying
import TestSupport
import Testing

/// A query means what was typed, or is refused.
@Suite struct QueryLanguageTests {
  let table = PhotoTable(
    ids: ["IMG (1).jpg", "black or white-edited.JPEG", "o'brien [2].png", "(copy) é.nef"],
    rows: [
      PhotoRow(0, taken: "2015-01-05", camera: "OLYMPUS CO.,LTD", marks: Marks(rating: 5, label: "Red")),
      PhotoRow(1, taken: "2015-02-05", camera: "Canon", marks: Marks(rating: 4, label: "Green", note: "why?")),
      PhotoRow(2, marks: Marks(rating: -1, label: "Winner alt")),
      PhotoRow(3, marks: Marks(title: "Tom & Jerry, 10:30")),
    ])

  static let meanings: [([String], [Int])] = [
    (
      [
        "!(rating>=4)", "!label:red,green", "!rating≥4", "!ext:jpg,jpeg", "!ext:jpg", "NOT (stars>3)", "!*.jp*g",
        "!*.jpg,*.jpeg",
      ], [2, 3]
    ),
    (
      [
        "-(rating=4 OR rating=5)", "!label:red, green", "label!=red,green", "NOT label:red AND NOT label:green",
        "!*.{jpg,jpeg}",
      ], [2, 3]
    ),
    (
      [
        "!label:'red'", "!label:‘red’", "!label:“red”", "!label:„red“", "!label:«red»", "!label:`red`", "!*.jpg",
        "!'*.jpg'", "label:!red",
      ], [1, 2, 3]
    ),
    (
      [
        "rating >= 4", "stars>3", "rating: 4,5", "rating=>4", "!!rating>3", "((rating>3))", "( rating > 3 )",
        "ext:*.jpeg", "label:red || label:g*",
      ], [0, 1]
    ),
    (
      [
        "rating==5", "taken:2015/01", "date:2015.01", "(1)", "IMG (1).jpg", "img?(1).jpg", "camera:co.,ltd",
        "camera:oly*ltd",
      ], [0]
    ),
    (["-is:rejected", "rating≠-1", "rating<>-1", "NOT(is:rejected)"], [0, 1, 3]),
    (["or", "black or white", "-edited", "why?", "'or white'", "(black OR nothing) white", "ext:jpg !(1)"], [1]),
    (["o'brien", "[2]", "label:'winner alt'", "(label:'Winner alt')", "is:rejected,", "*.PNG"], [2]),
    (["(copy)", "!label:*", "tom & jerry", "jerry,", "10:30", "* ?.nef OR \"* ?.nef\"", "\"tom & \"jerry"], [3]),
    (["rating=5 OR is:rejected ext:png", "(rating=5 OR is:rejected) !ext:nef", "!(!rating=5 !is:rejected)"], [0, 2]),
    (["\"OR\" AND \"rating>3\"", "\"*\""], []),
  ]

  @Test(arguments: meanings) func meaning(queries: [String], expected: [Int]) throws {
    for query in queries { #expect(try table.answer(query).allShown == expected, "\(query)") }
  }

  @Test(arguments: [
    ("!ratng>3", "rating, or else"), ("!is:reject", "rejected, or else"), ("!label:gren", "green"),
    ("!label:red/green", "label:red,green"), ("!label:none", "!label:*"),
    ("!ext:jpgg", "jpg;"), ("!is-rejected", "is:rejected"), ("!v/a.jpg", "without its folder"), ("!a|b", "OR"),
    ("!label:red|green", "commas"),
    ("!label:(red,green)", "commas"), ("!rating~4", "rating:4"), ("![is:best]", "is:best"), ("!4<=rating", "rating>3"),
    ("!'rating>=4'", "without quotes"), ("rating>3 or is:best", "OR"), ("not is:best", "NOT"),
    ("!(rating>3", "closing parenthesis"),
    ("!label:red)", "'('"), ("!label:'red", "closing quote"), ("rating>3 OR", "a word or a term"),
    ("!(cat dog)", "OR or AND"),
    ("!trip/*.jpg", "without '/'"), ("!aperture:2,8", "a point"),
    ("rating>3,4", "one value"),
    ("!label:red ,green", "no space"), ("!label:red&&is:best", "a space before is:best"), (">3", "a key"),
    (String(repeating: "(", count: 99) + "is:best" + String(repeating: ")", count: 99), "fewer"),
  ])
  func aNearMissIsRefusedWithItsLikelyMeaning(query: String, expected: String) throws {
    #expect(try #require(throws: QueryError.self) { try Query(parsing: query) }.expected.contains(expected))
  }

  @Test func repeatedFiltersAllHold() throws {
    let both = try #require(Query.conjunction("rating=5 OR is:rejected", "ext:png OR ext:nef"))
    #expect(try table.answer(both).allShown == [2])
    #expect(Query.conjunction("rating=5 or", "is:rejected") == nil)
  }

  @Test func anAlternativeThatHoldsLeavesNoDoubt() throws {
    let table = PhotoTable(ids: ["a.jpg"], rows: [PhotoRow(0, failing: .unreadable)])
    #expect(try table.answer("is:rejected OR ext:jpg").completeness == .complete)
    for query in ["is:rejected OR ext:png", "!(is:rejected ext:jpg)"] {
      #expect(try table.answer(query).completeness == .inDoubt(count: 1, reason: "a.jpg: permission denied"))
    }
  }
}
