import Foundation
import Photos
import TestSupport
import Testing

/// `--mark`, tags and `Q`, through the real binary.
@Suite(.sideBySide) struct MarkOptionTests {
  let sandbox: Sandbox
  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("d/a.jpg", "d/b.jpg", "d/c.jpg")
  }

  func tags(_ path: String = "d/a.jpg") throws -> [String]? { try sandbox.facts(path)["tags"] as? [String] }

  func sidecar(_ words: String...) -> String {
    xmp("", "<dc:subject><rdf:Bag>" + words.map { "<rdf:li>\($0)</rdf:li>" }.joined() + "</rdf:Bag></dc:subject>")
  }

  @Test func everyFieldGoesToTheResultAlone() throws {
    let ending = try sandbox.finish(
      "d", "--filter", "!b.jpg", "--mark", "rating=4", "--mark", "label=green", "--mark", "title=A <b> & 'c'", "--mark",
      "note=x=y", "--mark", "tag+=sea, \"Paris, France\"")
    #expect(ending.status == 0)
    #expect(ending.lines == ["d/a.jpg", "d/c.jpg"])
    #expect(try sandbox.ratings("d") == ["d/a.jpg": 4, "d/b.jpg": 0, "d/c.jpg": 4])
    let facts = try sandbox.facts("d/c.jpg")
    #expect(["label", "title", "note"].map { facts[$0] as? String } == ["Green", "A <b> & 'c'", "x=y"])
    #expect(try tags() == ["sea", "Paris, France"])
    try sandbox.finish("d/a.jpg", "--mark", "tag-=SEA", "--mark", "title=")
    #expect(try tags() == ["Paris, France"])
    #expect(try sandbox.facts("d/a.jpg")["title"] == nil)
    #expect(try sandbox.list("tag:sea", "d").lines == ["d/c.jpg"])
  }

  @Test func pickingMarksWhatWasPickedAndCancellingNothing() throws {
    #expect(try sandbox.open("d", "--mark", "rating=2").finish(" <C-c>").status == 130)
    #expect(try sandbox.open("d", "--mark", "rating=rejected").finish("l <Enter>").lines == ["d/b.jpg"])
    #expect(try sandbox.ratings("d") == ["d/a.jpg": 0, "d/b.jpg": -1, "d/c.jpg": 0])
  }

  @Test(arguments: [
    ["--mark", "rating=6"], ["--mark", "tag=a"], ["--mark", "tag+="], ["--mark", "colour=red"],
    ["--mark", "rating=1", "--read-only"],
  ])
  func aBadMarkChangesNothing(arguments: [String]) throws {
    let ending = try sandbox.run([Sandbox.binary, "--list", "d"] + arguments)
    #expect(ending.status == 2, "\(ending.errors)")
    #expect(ending.bytes.isEmpty, "\(ending.errors)")
    #expect(ending.errors.contains("mark"), "\(ending.errors)")
    #expect(!sandbox.exists(sandbox.catalog))
  }

  @Test func aDryRunAndAMissingFileMarkNothing() throws {
    #expect(try sandbox.finish("d", "--mark", "rating=1", "--dry-run").errors.contains("would mark 3 photos"))
    let ending = try sandbox.picksel("--list", "--mark", "rating=1", input: Bytes("d/a.jpg\nd/gone.jpg\n"))
    #expect(ending.status == 2)
    #expect(ending.bytes.isEmpty)
    #expect(ending.errors.contains("d/gone.jpg"))
    #expect(try Set(sandbox.ratings("d").values) == [0])
  }

  @Test func tagsMergeWithASidecarThreeWays() throws {
    try sandbox.write("d/a.xmp", sidecar("old", "kept", "ours"))
    try sandbox.finish("d/a.jpg", "--sidecars", "never", "--mark", "tag+=mine", "--mark", "tag-=ours")
    usleep(15_000)
    try sandbox.write("d/a.xmp", sidecar("kept", "ours", "theirs"))
    #expect(try tags() == ["kept", "mine", "theirs"])
    try sandbox.picksel("--write-sidecars", "d/a.jpg")
    try sandbox.shell("rm -r ~/.local")
    #expect(try tags()?.sorted() == ["kept", "mine", "theirs"])
  }

  @Test func aTagJoinsTheFilesOwnAndCanBeRestored() throws {
    try sandbox.shot("d/a.jpg", xmp: sidecar("own"))
    try sandbox.finish("d/a.jpg", "--mark", "tag+=new")
    #expect(try tags() == ["own", "new"])
    try sandbox.picksel("--restore", "1h", "d/a.jpg")
    #expect(try tags() == ["own"])
  }

  @Test(.enabled(if: installed("exiftool"))) func otherProgramsReadTheTags() throws {
    try sandbox.finish("d/a.jpg", "--sidecars", "always", "--mark", "tag+=a&b, <é>")
    #expect(try sandbox.shell("exiftool -s3 -sep '|' -XMP-dc:Subject d/a.jpg.xmp").lines == ["a&b|<é>"])
  }

  @Test func manyAtOnceAreOneStepToUndo() throws {
    let terminal = try sandbox.open("d", "--bind", "ctrl-t:tag(sea)")
    terminal.type(" l m4m\u{14}mTsun<Enter>")
    try terminal.expect("2 photos: tagged sun")
    try terminal.finish("uQ")
    #expect(try sandbox.ratings("d") == ["d/a.jpg": 4, "d/b.jpg": 4, "d/c.jpg": 0])
    #expect(try [tags(), tags("d/b.jpg"), tags("d/c.jpg")] == [["sea"], ["sea"], []])
  }

  @Test func leavingPrintsNothingAndMentionsSidecarsOnce() throws {
    #expect(try sandbox.open("d").finish(" Q") == Ending(status: 0, bytes: [], errors: ""))
    #expect(try sandbox.open("d", "--sidecars", "always").finish("1Q").errors.isEmpty)
    let first = try sandbox.open("d").finish("l3 Q")
    #expect(first.status == 0)
    #expect(first.bytes.isEmpty)
    #expect(first.errors.contains("--write-sidecars"))
    #expect(try sandbox.open("d").finish("G5Q") == Ending(status: 0, bytes: [], errors: ""))
    #expect(try sandbox.ratings("d") == ["d/a.jpg": 1, "d/b.jpg": 3, "d/c.jpg": 5])
  }

  @Test func keepingRejectsTheRestOfTheBurst() throws {
    for (index, name) in ["1", "2", "3", "4"].enumerated() { try sandbox.shot("e/\(name).jpg", second: index) }
    try sandbox.shot("e/5.jpg", seed: 2, second: 40)
    try sandbox.finish("e/3.jpg", "--mark", "label=red")
    try sandbox.finish("e/2.jpg", "--mark", "rating=2")
    let terminal = try sandbox.open("e", "--stack")
    try terminal.expect("2.jpg", "▣ 4")
    #expect(try terminal.finish("K <Enter>").lines == ["e/5.jpg"])
    #expect(try sandbox.list("is:rejected", "e").lines == ["e/1.jpg", "e/4.jpg"])
  }
}
