import Foundation
import Photos
import TestSupport
import Testing

/// Whether a cell is a number, a date or a label.
@Suite(.sideBySide) struct FieldValueTests {
  let sandbox: Sandbox
  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("a.jpg", "b.jpg", "c.jpg")
  }

  func list(_ table: String, _ options: String...) throws -> Ending {
    try sandbox.run([Sandbox.binary, "--list", "--table", "-"] + options, input: Bytes(table))
  }

  func stems(_ table: String, _ filter: String, _ options: String...) throws -> String {
    let ending = try sandbox.run(
      [Sandbox.binary, "--list", "--table", "-", "--format", "{stem}", "--filter", filter] + options,
      input: Bytes(table))
    return ending.status == 2 ? ending.errors : ending.lines.joined()
  }

  func fields(_ ending: Ending) -> [String] {
    ending.lines.map { $0.components(separatedBy: ".jpg\",").last?.components(separatedBy: "},\"error")[0] ?? "" }
  }

  @Test(arguments: [("1.1", "1.10"), ("07", "7")])
  func oneNumberWithOtherZerosMayBeAnotherLabel(one: String, other: String) throws {
    let table = "path,l,p\na.jpg,3,3.0\nb.jpg,\(one),\(other)\nc.jpg,\(other),4\n"
    for filter in ["@l!=@p", "@l=@p", "@l:\(one)", "!@l:\(other)"] {
      let ending = try list(table, "--filter", filter)
      #expect(ending.status == 2, "\(filter)")
      #expect(ending.bytes.isEmpty, "\(filter)")
      #expect(ending.errors.contains("--field-type l=text"), "\(ending.errors)")
      #expect(ending.errors.contains("'\(other)'"), "\(ending.errors)")
    }
    #expect(try stems(table, "@l!=@p", "--field-type", "l=text") == "abc")
    #expect(try stems(table, "@l!=@p", "--field-type", "@P=number") == "c")
    #expect(try stems(table, "@l:\(one)", "--field-type", "l=text") == "b")
    #expect(try stems(table, "@l:\(one)", "--field-type", "l=number") == "bc")
    #expect(try stems(table, "@l:\"\(one)\"") == "b")
    #expect(try stems(table, "@l:3") == "a")
  }

  @Test func otherWaysToWriteANumberLeaveNoDoubt() throws {
    let table = "path,x,y,price\na.jpg,0.5,0.50,2.50\nb.jpg,0.50,5e-1,3.25\nc.jpg,7,7.00,4\n"
    #expect(try stems(table, "@x=@y") == "abc")
    #expect(try stems(table, "@x:0.5") == "ab")
    #expect(try stems(table, "@price:2.5") == "a")
    #expect(try stems("{\"path\":\"a.jpg\",\"x\":1.1,\"y\":1.10}", "@x=@y") == "a")
  }

  @Test func aClassIsALabelWhicheverSideHasTheZero() throws {
    let table = "path,l\na.jpg,7\nb.jpg,07\nc.jpg,7.0\n"
    #expect(try list(table, "--mark", "class=07").status == 0)
    #expect(try stems(table, "class=@l") == "b")
    #expect(try list(table, "--mark", "class=7").status == 0)
    #expect(try stems(table, "class=@l") == "ac")
  }

  @Test func jsonKeepsApartWhatAParserWouldMerge() throws {
    let table = "path,l,n\na.jpg,1.1,2.50\nb.jpg,1.10,NA\n"
    #expect(fields(try list(table, "--json")) == [#""l":"1.1","n":2.50"#, #""l":"1.10","n":null"#])
    #expect(
      fields(try list(table, "--json", "--field-type", "l=number,n=text")) == [
        #""l":1.1,"n":"2.50""#, #""l":1.10,"n":"NA""#,
      ])
    let odd = try list("path,n\na.jpg,007\nb.jpg,7%\nc.jpg,few\n", "--json", "--field-type", "n=number")
    #expect(fields(odd) == [#""n":7"#, #""n":0.07"#, #""n":"few""#])
  }

  @Test func anInfinityIsNotLostInJSON() throws {
    let ending = try list(#"{"path":"a.jpg","x":Infinity,"y":[-Infinity,NaN]}"#, "--json")
    #expect(fields(ending) == [#""x":"Infinity","y":["-Infinity",null]"#])
  }

  @Test func aFieldOfTextHasNoWordForMissing() throws {
    let table = "path,country\na.jpg,NA\nb.jpg,ZA\nc.jpg,\n"
    #expect(try stems(table, "@country!=ZA") == "")
    #expect(try stems(table, "@country!=ZA", "--field-type", "country=text") == "a")
    #expect(try stems(table, "a", "--field-type", "contry=text").contains("did you mean @country?"))
    #expect(try stems(table, "a", "--field-type", "country=word").contains("NAME=text or NAME=number"))
  }

  @Test(arguments: [
    ("@d:2024-06", "ab"), ("!@d:2024", "c"), ("@d>2024", "c"), ("@d<=2024-06-01", "a"), ("@d:2024-06-02..2025", "bc"),
    ("@d>2024-06-01T10:00", "bc"), ("@d<2024-06-30T12:00", "a"), ("@d<@e", "a"), ("@d>=@e", "c"),
    ("@d:\"2024-06\"", ""),
  ]) func datesCompareAsDates(filter: String, passing: String) throws {
    let table = """
      path,d,e
      a.jpg,2024-06-01 09:30:00.25,2024-06-01 09:30:00.5
      b.jpg,2024/06/30,2024-06-30 12:00
      c.jpg,2025-01-01T00:00:00Z,2025-01-01T01:00:00+02:00
      """
    #expect(try stems(table, filter) == passing)
  }

  @Test func datesSortByTheInstant() throws {
    let table = "path,d\na.jpg,2024-10-27 02:10:00+01:00\nb.jpg,2024-10-27 02:30:00+02:00\nc.jpg,2024/10/27 12:15 AM\n"
    #expect(
      try list(table, "--sort", "@d", "--format", "{stem} {@d:%H.%M}").lines == ["c 00.15", "b 02.30", "a 02.10"])
  }

  @Test func aDateThatCannotBeReadPassesNoNegation() throws {
    let table = "path,d\na.jpg,6/1/2024\nb.jpg,1717200000000\nc.jpg,2024-06-01_run3\n"
    let ending = try list(table, "--filter", "!@d:2024-06")
    #expect(ending.lines == ["c.jpg"])
    #expect(ending.errors.contains("left out 2"))
    #expect(try stems(table, "!@d:2024") == "bc")
  }

  @Test func datesWithAMonthsNameAndWideDigitsAreRead() throws {
    let table = "path,d,n\na.jpg,\"June 1, 2024\",１２.５\nb.jpg,31-Dec-2023,9\nc.jpg,2024-02-30,３\n"
    #expect(try stems(table, "@d:2024") == "a")
    #expect(try stems(table, "@d<2024") == "b")
    #expect(try stems(table, "@n>5") == "ab")
  }

  @Test func aTemplateMakesUpNoDateOrNumber() throws {
    let ending = try list("path,d,n\na.jpg,6/1/2024,9007199254740993\n", "--format", "{@d:%Y} {@n:.0}")
    #expect(ending.lines == ["? 9007199254740993"])
    #expect(ending.errors.contains("not a date"))
  }

  @Test func aClassIsNoListAndKeepsItsLetters() throws {
    let ending = try list("path,l\na.jpg,['cat']\nb.jpg,1E3\n", "--mark", "class=@l", "--format", "{stem}{class}")
    #expect(ending.lines == ["a", "b1E3"])
  }

  @Test func aQuotedWordForMissingIsNotKnown() throws {
    #expect(try stems("path,y,p\na.jpg,1,\"NA\"\nb.jpg,1,2\n", "@y!=@p") == "b")
  }

  @Test(arguments: [#""['cat', 'hot dog']""#, "['cat' 'hot dog']", #""[""cat"",""hot dog""]""#, #""[cat, hot dog]""#])
  func aListInACellHasItsElements(cell: String) throws {
    let table = "path,l\na.jpg,\(cell)\nb.jpg,['bobcat']\nc.jpg,[]\n"
    #expect(try stems(table, "!@l:cat") == "bc")
    #expect(try stems(table, "@l:\"hot dog\"") == "a")
    #expect(try stems(table, "@l:\"[]\"") == "c")
  }

  @Test func anObjectsMembersAreFields() throws {
    let table = """
      {"image":{"path":"a.jpg"},"top":{"score":0.9,"by":{"name":"x"}},"score":1}
      {"score":2,"top":{"by":null,"score":0.2},"image":{"path":"b.jpg"}}
      {"image":{"path":"c.jpg"},"top":7,"top.score":0.5}
      """
    #expect(try stems(table, "@top.score<0.6") == "b")
    #expect(try stems(table, "@top.by.name:x") == "a")
    #expect(try stems(table, "@score>0", "--sort", "@top.score") == "ba")
    #expect(try stems(table, "@top.score_:0.5") == "c")
    let printed = try list(table, "--json").objects().map { $0["fields"] as? NSDictionary }
    #expect(
      try printed
        == table.split(separator: "\n").map { try JSONSerialization.jsonObject(with: Data($0.utf8)) as? NSDictionary })
    #expect(try stems(#"{"path":"a.jpg","like":{"path":"b.jpg"}}"#, "@like.path:b*") == "a")
    #expect(try stems(#"{"path":"a.jpg","m":{"n":1,"n":2}}"#, "@m.n:1").contains(#"has the name "n" twice"#))
  }

  @Test func aSlipThatWouldMatchEveryRowIsRefused() throws {
    let table = "path,l\na.jpg,Dog\nb.jpg,cat\nc.jpg,car\n"
    for filter in ["!@l:dgo", "@l!=dogs", "!@l:cat,dg"] {
      #expect(try stems(table, filter).contains("did you mean Dog?"), "\(filter)")
    }
    #expect(try stems(table, "@l!=path").contains("did you mean @path?"))
    #expect(try stems(table, "@l!=\"dgo\"") == "abc")
    #expect(try stems(table, "@l!=emu") == "abc")
    #expect(try stems(table, "@l!=car") == "ab")
    #expect(try stems(table, "@l:dgo") == "")
    #expect(try stems(table, "!@l:do*") == "bc")
  }
}
