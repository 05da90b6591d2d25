import Foundation
import TestSupport
import Testing

/// Data sets as other tools lay them out.
@Suite(.sideBySide) struct DataSetTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("set/cat/a.jpg", "set/cat/b c.jpg", "set/bobcat/d.jpg", "set/007/e.jpg")
  }

  @Test func labelStudiosPathsStartFromTheRoot() throws {
    try sandbox.write(
      "t.csv",
      "id,image\n1,/data/local-files/?d=cat/a.jpg\n2,http://localhost:8080/data/local-files/?d=cat%2Fb%20c.jpg\n")
    #expect(try sandbox.finish("--table", "t.csv", "--root", "set").lines == ["set/cat/a.jpg", "set/cat/b c.jpg"])
  }

  @Test func aFolderIsAFieldWithNoTable() throws {
    #expect(try sandbox.list("@folder:cat", "-r", "set").lines == ["set/cat/a.jpg", "set/cat/b c.jpg"])
    #expect(try sandbox.list("@folder:7", "-r", "set").lines == [])
    #expect(try sandbox.list("!@folder:bobcta", "-r", "set").errors.contains("did you mean bobcat"))
    #expect(try sandbox.shell("cd set/bobcat; picksel --list . --format '<{@folder}>'").lines == ["<>"])
    try sandbox.shell("picksel --list -r set --mark class=@folder")
    #expect(
      try sandbox.finish("-r", "set", "--sort", "@folder", "--format", "{class}").lines == [
        "007", "bobcat", "cat", "cat",
      ])
  }

  @Test func photosAreRelabelledIntoTheFoldersOfTheirClasses() throws {
    let terminal = try sandbox.open("-r", "set", "--classes", "@folder", "--filter", "@folder:cat")
    try terminal.expect("2 bobcat", "a.jpg")
    terminal.type("2")
    try terminal.expect("a.jpg: bobcat")
    try terminal.finish("Q")
    let ending = try sandbox.list("class!=@folder", "-r", "set", "--move-to", "set", "--name", "{class}/")
    #expect(ending.errors.contains("it has no class"))
    #expect(
      try sandbox.shell("find set -name '*.jpg' | sort").lines == [
        "set/007/e.jpg", "set/bobcat/a.jpg", "set/bobcat/d.jpg", "set/cat/b c.jpg",
      ])
  }
}
