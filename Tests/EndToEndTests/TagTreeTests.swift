import Foundation
import TestSupport
import Testing

/// Tags and rejects as immich and digiKam read and write them. ExifTool stands in for both.
@Suite(.sideBySide, .enabled(if: installed("exiftool"))) struct TagTreeTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    try sandbox.shot("a.jpg")
  }

  func forgetCatalog() throws { try sandbox.shell("rm -rf ~/.local/share/picksel") }

  /// What the sidecar alone says.
  var tags: [String]? {
    get throws {
      try forgetCatalog()
      return try sandbox.facts("a.jpg")["tags"] as? [String]
    }
  }

  func read(_ names: String) throws -> [String] { try sandbox.shell("exiftool -s3 -f \(names) a.jpg.xmp").lines }

  @Test func treesAloneGiveTags() throws {
    try sandbox.write("a.jpg.xmp", xmp("", OtherPrograms.tagLists))
    #expect(try tags == ["Harbour", "Ann"])
  }

  @Test func ourTagsAreWrittenToBothTreesAndReadBackAsGiven() throws {
    try sandbox.shell("picksel --list a.jpg --sidecars always --mark 'tag+=sea,People/Ann,a|b'")
    #expect(try read("-TagsList -HierarchicalSubject") == ["sea, People/Ann, a|b", "sea, People|Ann, a|b"])
    #expect(try tags == ["sea", "People/Ann", "a|b"])
  }

  @Test func aNewTreeKeepsTheBranchesOfTheOther() throws {
    try sandbox.shell("exiftool -q '-HierarchicalSubject=Bands|AC/DC' -Subject=Bands -Subject=AC/DC -o a.jpg.xmp")
    try sandbox.shell("picksel --list a.jpg --mark tag+=live")
    #expect(try read("-TagsList -HierarchicalSubject") == ["Bands/AC/DC, live", "Bands|AC/DC, live"])
    #expect(try tags == ["Bands", "AC/DC", "live"])
  }

  @Test func aRemovedTagLeavesEveryList() throws {
    try sandbox.write("a.jpg.xmp", xmp(OtherPrograms.acdSeeCategories, OtherPrograms.tagLists))
    try sandbox.shell("picksel --list a.jpg --mark tag-=harbour")
    #expect(
      try read("-Subject -TagsList -HierarchicalSubject -LastKeywordXMP -CatalogSets")
        == Array(repeating: "Ann", count: 5))
    #expect(try read("-Categories") == [#"<Categories><Category Assigned="1">Ann</Category></Categories>"#])
  }

  @Test(arguments: [("-XMP-xmp:Rating=3", 3), ("-PickLabel=3", 0)])
  func aNewSidecarRejectsForDigiKamUntilAnyProgramLiftsThat(edit: String, rating: Int) throws {
    try sandbox.shell("picksel --list a.jpg --sidecars always --mark rating=-1")
    #expect(try read("-PickLabel -XMP-xmp:Rating") == ["1", "-1"])
    try sandbox.shell("exiftool -q -overwrite_original \(edit) a.jpg.xmp")
    for _ in 1...2 {
      #expect(try sandbox.finish("a.jpg", "--format", "{rating}").lines == [String(rating)])
      try forgetCatalog()
    }
  }

  @Test(arguments: ["-TagsList=keep", "-Subject=keep", "-Subject=keep -HierarchicalSubject=keep"])
  func aTagOfOursIsGoneOnceAProgramTakesItFromTheListsThatItKnows(edit: String) throws {
    try sandbox.shell("picksel --list a.jpg --sidecars always --mark tag+=keep,old")
    try sandbox.shell("exiftool -q -overwrite_original \(edit) a.jpg.xmp")
    #expect(try sandbox.finish("a.jpg", "--format", "{tags}").lines == ["keep"])
    #expect(try tags == ["keep"])
  }

  @Test func aNewSidecarKeepsTheTreeInThePhoto() throws {
    try sandbox.shell("exiftool -q -overwrite_original -TagsList=Places/Italy/Rome a.jpg")
    try sandbox.shell("picksel --list a.jpg --sidecars always --mark tag+=new")
    #expect(try read("-TagsList") == ["Places/Italy/Rome, new"])
  }

  @Test(arguments: [("Places/Harbour", "harbour"), ("Cat", "animals/cat")])
  func negatingATagByAnotherPartOfItsPathIsRefused(typed: String, meant: String) throws {
    try sandbox.write("a.jpg.xmp", xmp("", OtherPrograms.tagLists))
    try sandbox.shell("picksel --list a.jpg --mark tag+=Animals/Cat")
    let ending = try sandbox.list("!tag:" + typed, "a.jpg")
    #expect(ending.status == 2)
    #expect(ending.errors.lowercased().contains(meant + "?"))
  }

  @Test func darktablesOwnBranchHoldsNoTagsAndStays() throws {
    try sandbox.shell("exiftool -q '-HierarchicalSubject=darktable|format|jpg' -o a.jpg.xmp")
    try sandbox.shell("picksel --list a.jpg --mark tag+=mine")
    #expect(try read("-Subject -HierarchicalSubject") == ["mine", "darktable|format|jpg, mine"])
  }

  @Test func ourLastTagIsGoneOnceImmichDeletesItsTree() throws {
    try sandbox.shell("picksel --list a.jpg --sidecars always --mark tag+=old")
    try sandbox.shell("exiftool -q -overwrite_original -TagsList= a.jpg.xmp")
    #expect(try sandbox.list("tag:old", "a.jpg").status == 1)
  }
}
