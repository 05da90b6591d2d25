import Foundation
import Photos
import TestSupport
import Testing

/// Tables in and out, with no screen.
@Suite(.sideBySide) struct TableTests {
  let sandbox: Sandbox
  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("a.jpg", "b.jpg", "c.jpg", "é.jpg")
    try sandbox.write(
      "t.csv", "path,label,predicted,score\na.jpg,cat,cat,10\nb.jpg,Dog,cat,9\nc.jpg,dog,,\né.jpg,cat,dog,1e-1\n")
  }

  func list(_ table: String, _ options: String...) throws -> Ending {
    try sandbox.run([Sandbox.binary, "--list", "--table", "-"] + options, input: Bytes(table))
  }

  func query(_ options: String...) throws -> Ending { try sandbox.finish(["--table", "t.csv"] + options) }

  @Test(.enabled(if: installed("python3"))) func tablesRoundTripAsPythonReadsThem() throws {
    for number in 0..<8 { try sandbox.photos("\(number), é.jpg") }
    let count = ProcessInfo.processInfo.environment["PICKSEL_TABLES"] ?? "45"
    let ending = try sandbox.run(["python3", Sandbox.project + "/Tests/Fixtures/tables.py", count], timeout: 3000)
    #expect(ending.lines == [count], "\(ending.errors)")
  }

  @Test(arguments: [
    Bytes(",file_name,score\n0,a.jpg,1.5\n1,é.jpg,0.25"),
    Bytes("sep=;\r\nBild;score\r\na.jpg;1,5\r\né.jpg;0,25\r\n;\r\n"),
    Bytes("Run 7,,\n,,\nscore,x,y\n1.5,a.jpg,\n0.25,é.jpg,\n"), Bytes("path, score\ra.jpg, 1.5\ré.jpg, 0.25\r"),
    Bytes("\u{FEFF}path;score\r\na.jpg;1,5\r\n\u{FEFF}\"path\";score\r\né.jpg;0,25\r\n"),
    Bytes("path;score\na.jpg;1,5\n") + [0xE9] + Bytes(".jpg;0,25\n"),
    Bytes("path,score\na.jpg,1.5\npath,score\né.jpg,25%\n"),
    TextEncoding.utf16BigEndian.encode(Bytes("\u{FEFF}path\tscore\na.jpg\t1.5\né.jpg\t0.25\n")),
    Bytes("\u{FEFF}{\"image\":\"a.jpg\",\"score\":1.5}\r\n\r\n{\"score\":0.25,\"image\":\"\\u00e9.jpg\"}"),
  ]) func aTableReadsAsPeopleSaveIt(table: Bytes) throws {
    let ending = try sandbox.picksel(
      "--list", "--table", "-", "--sort", "@score", "--format", "{id} {@score:.2}", input: table)
    #expect(ending == Ending(status: 0, bytes: Bytes("é.jpg 0.25\na.jpg 1.50\n"), errors: ""))
  }

  @Test(arguments: [
    ("path,a\na.jpg,\"x\ny\"\nb.jpg,1,2\n", "line 4 has 3 cells, but the header has 2"),
    ("path,a\na.jpg,1\nb.jpg,\"2\n", "line 3 opens a quote"),
    ("path,a\na.jpg,1\n\nb.jpg,2\na.jpg,3\n", "line 5 repeats the path a.jpg of line 2"),
    ("path,a\na.jpg,1\n./a.jpg,3\n", "line 3 repeats the path ./a.jpg of line 2"),
    ("{\"path\":\"a.jpg\"}\n{\"path\":\"b.jpg\",}\n", "line 2 is not JSON"), ("[{\"path\":\"a.jpg\"}]", "jq -c"),
    ("{\"path\":\"a.jpg\",\"a\":" + String(repeating: "[", count: 70), "line 1 nests deeper than 64"),
    ("left,right\na.jpg,b.jpg\n", "in left or in right; choose one with --path-field"),
    ("path,a,b\na.jpg,1,2\npath,b,a\nb.jpg,3,4\n", "line 3 is another header"),
    ("score,path\n1,a.jpg\nloss,path\n3,b.jpg\n", "line 3 is another header"),
    (",y,y\n,mean,max\npath,,\na.jpg,1,2\n", "header has several lines"),
    ("path\tnote\na.jpg\t\"Hi\nb.jpg\tx\nc.jpg\tbye\"\n", "line 2 opens a quote that takes in line 3"),
    ("# scores\n{\"path\":\"a.jpg\"}\n", "line 1 is not JSON"),
    ("a,b\n1,2\n", "no field seems to hold paths"),
  ]) func aBadTableIsRefusedWithItsCause(table: String, cause: String) throws {
    let ending = try list(table)
    #expect(ending.status == 2, "\(ending.errors)")
    #expect(ending.bytes.isEmpty, "\(ending.errors)")
    #expect(ending.errors.contains(cause), "\(ending.errors)")
  }

  @Test func rowsWithNoPathAreLeftOutWithAWarning() throws {
    let ending = try list("path,n\na.jpg,1\n,2\nTotal,3\n")
    #expect(ending.lines == ["a.jpg"])
    #expect(ending.errors.contains("2 rows with no path, the first on line 3"))
  }

  @Test func aRowHasALimit() throws {
    #expect(
      try list("path,a\na.jpg,1\nb.jpg,\"" + String(repeating: "x\n", count: 3 << 20)).errors.contains(
        "line 3 begins a row of over 4 MiB"))
  }

  @Test func aListThatIsATableSaysSo() throws {
    let ending = try sandbox.picksel("--list", input: sandbox.read("t.csv"))
    #expect(ending.status == 2)
    #expect(ending.errors.contains("--table"))
    #expect(try sandbox.picksel("--list", input: Bytes("x,1.jpg\ny,2.jpg\n")).lines == ["x,1.jpg", "y,2.jpg"])
  }

  @Test func pathsAreTriedFromTheRootTheWorkingFolderAndTheTable() throws {
    try sandbox.photos("root/a.jpg", "set/a.jpg", "set/b.jpg", "set/d.jpg")
    try sandbox.write("set/t.csv", "left,right\na.jpg,1.jpg\nb.jpg,2.jpg\nd.jpg,3.jpg\n")
    let ending = try sandbox.finish("--table", "set/t.csv", "--root", "root", "--path-field", "left")
    #expect(ending.lines == ["root/a.jpg", "b.jpg", "set/d.jpg"])
    #expect(ending.errors.contains("different folders"))
  }

  @Test(arguments: [
    ("@score<9.5", "bé"), ("!@score<9.5", "a"), ("@label:dog", "bc"), ("@label!=@predicted", "bé"),
    ("@label=@predicted", "a"),
    ("@score:\"\"", "c"), ("@score:0.1", "é"), ("@SCORE:9..10 OR @label:d*", "abc"),
  ]) func fieldsFilter(text: String, names: String) throws {
    #expect(try query("--filter", text).lines == names.map { "\($0).jpg" })
  }

  @Test func fieldsSortAsNumbersWithTheUnknownLast() throws {
    #expect(try query("--sort", "@score", "--format", "{stem}").lines == ["é", "b", "a", "c"])
    #expect(try query("--sort", "@score", "--reverse", "--format", "{stem}").lines == ["a", "b", "é", "c"])
    #expect(try query("--sort", "@predicted", "--reverse", "--format", "{stem}").lines == ["é", "a", "b", "c"])
    #expect(try query("--sort", "@score", "--group", "@label", "--format", "{stem}").lines == ["é", "a", "b", "c"])
  }

  @Test(arguments: [
    ["--filter", "@scor<1"], ["--sort", "@scor"], ["--group", "@scor"], ["--format", "{@scor}"],
    ["--classes", "@scor"],
  ])
  func anUnknownFieldGetsTheNearestName(options: [String]) throws {
    let ending = try sandbox.finish(["--table", "t.csv"] + options)
    #expect(ending.status == 2)
    #expect(ending.bytes.isEmpty)
    #expect(ending.errors.contains("did you mean @score?"))
    #expect(try sandbox.finish(["."] + options).errors.contains("no --table"))
  }

  @Test func aNumberThatMayHoldThousandsIsInDoubt() throws {
    let table = "path;n\na.jpg;1,234\nb.jpg;5\n"
    let ending = try list(table, "--filter", "@n<2")
    #expect(ending.status == 2)
    #expect(ending.errors.contains("line 2"))
    #expect(ending.errors.contains("--decimal"))
    #expect(try list(table, "--filter", "@n<2", "--decimal", "comma").lines == ["a.jpg"])
    #expect(try list(table, "--filter", "@n>6", "--decimal", "point").lines == ["a.jpg"])
  }

  @Test func longWholeNumbersCompareExactly() throws {
    let table = "path,t\na.jpg,1700000000000000002\nb.jpg,1700000000000000001\nc.jpg,1700000000000000003\n"
    #expect(try list(table, "--sort", "@t", "--format", "{stem}").lines == ["b", "a", "c"])
    #expect(
      try list(table, "--filter", "@t>1700000000000000001", "--sort", "@t", "--reverse").lines == ["c.jpg", "a.jpg"])
  }

  @Test func labelsThatLookLikeEqualNumbersStayApart() throws {
    let versions = "path,l\na.jpg,1.10\nb.jpg,1.1\nc.jpg,1.10\n"
    #expect(try list(versions, "--group", "@l", "--format", "{stem}").lines == ["b", "a", "c"])
    #expect(try list(versions, "--mark", "class=1.1").status == 0)
    #expect(try list(versions, "--filter", "class!=@l").lines == ["a.jpg", "c.jpg"])
    #expect(try list("path,l\na.jpg,\"1,2\"\nb.jpg,\"1,2,3\"\n", "--filter", "@l:1.2").status == 1)
  }

  @Test func addedCellsCollideWithNoneAndStayText() throws {
    let ending = try list(
      "path,Class,picksel_class\na.jpg,=1+1,\"x\"\n", "--rows", "--mark", "class==A1", "--mark", "tag+=@b", "--mark",
      "rating=-1")
    #expect(ending.lines == ["path,Class,picksel_class,picksel_class_2,rating,tags", "a.jpg,=1+1,\"x\",'=A1,-1,'@b"])
  }

  @Test func excelsSeparatorLineComesBack() throws {
    let printed = try list("sep=;\r\npath;n\r\na.jpg;1,5\r\n", "--rows").output
    #expect(printed == "sep=;\r\npath;n;class;rating;tags\r\na.jpg;1,5;;0;\r\n")
  }

  @Test func rowsThatAreOneFileAreSaidToShareTheirMarks() throws {
    try sandbox.shell("ln -s a.jpg link.jpg")
    #expect(try list("path\na.jpg\nb.jpg\nlink.jpg\n", "--rows").errors.contains("link.jpg and a.jpg"))
    #expect(try list("path\nb.jpg\nlink.jpg\n", "--rows").errors == "")
  }

  @Test func marksThatAreNotKnownNeverPrintAsNone() throws {
    let missing = try list("path\ngone.jpg\na.jpg\n", "--rows")
    #expect(missing.lines == ["path,class,rating,tags", "gone.jpg,,,", "a.jpg,,0,"])
    #expect(missing.errors.contains("gone.jpg"))
    #expect(try list("path\ngone.jpg\n", "--format", "{rating}").lines == ["?"])
    try sandbox.write("a.jpg.xmp", "<broken")
    for ending in [try query("--rows"), try query("--format", "{class}")] {
      #expect(ending.status == 2)
      #expect(ending.bytes.isEmpty)
    }
  }

  @Test func noValueCanForgeALine() throws {
    #expect(
      try list("path,a\na.jpg,\"x\nb.jpg\t\\\"\n", "--format", "{id}\\t{@a}\\t{width}{title}").output
        == "a.jpg\tx\\nb.jpg\\t\\\\\t120\n")
    try sandbox.photos("x\ny.jpg")
    let ending = try sandbox.finish(".", "--format", "{id}", "--mark", "rating=3")
    #expect(ending.status == 2)
    #expect(ending.bytes.isEmpty)
    #expect(try sandbox.list("rating=3", ".").status == 1)
  }

  @Test func aRowsPathCannotForgeALine() throws {
    let table = "note,path\nb.jpg,a.jpg\nx,\"c\nb.jpg\"\n"
    #expect(try list(table).status == 2)
    #expect(try list(table, "--print0").output == "a.jpg\0c\nb.jpg\0")
  }

  @Test func jsonHasFieldsClassAndAlbums() throws {
    try sandbox.picksel("--list", "a.jpg", "--save-album", "Old", "--mark", "class=emu")
    let objects = try query("--json", "--limit", "2", "--save-album", "New").objects()
    #expect(objects.map { $0["albums"] as? [String] } == [["New", "Old"], ["New"]])
    #expect(objects.map { $0["class"] as? String } == ["emu", nil])
    #expect(objects.map { ($0["fields"] as? [String: Any])?["score"] as? Int } == [10, 9])
  }
}
