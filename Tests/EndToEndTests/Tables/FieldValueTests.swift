import Foundation
import Photos
import TestSupport
import Testing

/// Whether a cell is a number, a date or a label.
@Suite struct FieldValueTests {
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
      #expect(ending.status == 2 && ending.bytes.isEmpty, "\(filter)")
      #expect(ending.errors.contains("--field-type l=text") && ending.errors.contains("'\(other)'"), "\(ending.errors)")
    }
    #expect(try stems(table, "@l!=@p", "--field-type", "l=text") == "abc")
    #expect(try stems(table, "@l!=@p", "--field-type", "@P=number") == "c")
    #expect(try stems(table, "@l:\(one)", "--field-type", "l=text") == "b")
    #expect(try stems(table, "@l:\(one)", "--field-type", "l=number") == "bc")
    #expect(try stems(table, "@l:\"\(one)\"") == "b" && stems(table, "@l:3") == "a")
  }

  @Test func otherWaysToWriteANumberLeaveNoDoubt() throws {
    let table = "path,x,y,price\na.jpg,0.5,0.50,2.50\nb.jpg,0.50,5e-1,3.25\nc.jpg,7,7.00,4\n"
    #expect(try stems(table, "@x=@y") == "abc" && stems(table, "@x:0.5") == "ab" && stems(table, "@price:2.5") == "a")
    #expect(try stems("{\"path\":\"a.jpg\",\"x\":1.1,\"y\":1.10}", "@x=@y") == "a")
  }

  @Test func aClassIsALabelWhicheverSideHasTheZero() throws {
    let table = "path,l\na.jpg,7\nb.jpg,07\nc.jpg,7.0\n"
    #expect(try list(table, "--mark", "class=07").status == 0 && stems(table, "class=@l") == "b")
    #expect(try list(table, "--mark", "class=7").status == 0 && stems(table, "class=@l") == "ac")
  }

  @Test func jsonKeepsApartWhatAParserWouldMerge() throws {
    let table = "path,l,n\na.jpg,1.1,2.50\nb.jpg,1.10,NA\n"
    #expect(fields(try list(table, "--json")) == [#""l":"1.1","n":2.50"#, #""l":"1.10","n":null"#])
    #expect(
      fields(try list(table, "--json", "--field-type", "l=number,n=text")) == [
        #""l":1.1,"n":"2.50""#, #""l":1.10,"n":"NA""#,
      ])
    let odd = try list("path,n\na.jpg,007\nb.jpg,7%\nc.jpg,few\n", "--json", "--field-type", "n=number")
    #expect(fields(odd) == [#""n":7.0"#, #""n":0.07"#, #""n":"few""#])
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

  @Test func aSlipThatWouldMatchEveryRowIsRefused() throws {
    let table = "path,l\na.jpg,Dog\nb.jpg,cat\nc.jpg,car\n"
    for filter in ["!@l:dgo", "@l!=dogs", "!@l:cat,dg"] {
      #expect(try stems(table, filter).contains("did you mean Dog?"), "\(filter)")
    }
    #expect(try stems(table, "@l!=\"dgo\"") == "abc" && stems(table, "@l!=emu") == "abc")
    #expect(try stems(table, "@l!=car") == "ab" && stems(table, "@l:dgo") == "" && stems(table, "!@l:do*") == "bc")
  }
}
