import Foundation
import TestSupport
import Testing

@Suite(.sideBySide) struct TemplateTests {
  let sandbox: Sandbox
  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("s/a.jpg", "s/b.jpg")
  }

  @Test func everyFieldOfJSONHasAName() throws {
    let options = ["s", "--stack", "--duplicates", "exact"]
    try sandbox.shell("cp s/a.jpg s/c.jpg")
    let line = try #require(sandbox.finish(options + ["--json"]).lines.first)
    let object = try #require(JSONSerialization.jsonObject(with: Data(line.utf8)) as? [String: Any])
    let names = Set(object.keys).subtracting(["files", "fields"])
    let ending = try sandbox.finish(options + ["--format", names.map { "{\($0)}" }.joined()])
    #expect(names.count > 25, "\(ending.errors)")
    #expect(ending.status == 0, "\(ending.errors)")
    #expect(!ending.output.contains("?"), "\(ending.errors)")
  }

  @Test func aCopyNamesItsOriginal() throws {
    try sandbox.shell("cp s/a.jpg 's/a copy.jpg'")
    let format = "{id}>{original} {extra} {duplicate_group}"
    #expect(
      try sandbox.finish("s", "--duplicates", "exact", "--format", format).lines.filter { $0.contains("copy") } == [
        "s/a copy.jpg>s/a.jpg true 1"
      ])
    for (name, option) in [("extra", "--duplicates"), ("stack", "--stack")] {
      let unasked = try sandbox.finish("s", "--format", "{\(name)}")
      #expect(unasked.status == 2)
      #expect(unasked.bytes.isEmpty)
      #expect(unasked.errors.contains("needs \(option)"))
    }
  }

  @Test func albumsAndErrorsArePrinted() throws {
    try sandbox.write("s/c.jpg", "")
    try sandbox.finish("s/a.jpg", "--save-album", "Old")
    let saving = try sandbox.finish("s", "--limit", "2", "--save-album", "New", "--format", "{stem}:{albums}:{error}")
    #expect(saving.lines == ["a:New, Old:", "b:New:"])
    let empty = try sandbox.finish("s/c.jpg", "--json").objects()[0]["error"] as? String
    #expect(empty != nil)
    #expect(try sandbox.finish("s/c.jpg", "--format", "{error}").lines.first == empty)
  }

  @Test func aCaptionFollowsTheAlbums() throws {
    try sandbox.finish("s/a.jpg", "--save-album", "Old")
    let terminal = try sandbox.open("s", "--caption", "{stem}[{albums}]")
    try terminal.expect("a[Old]", "b[]")
    terminal.type("l SNew<Enter>")
    try terminal.expect("a[Old]", "b[New]")
  }
}
