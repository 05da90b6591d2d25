import Foundation
import Metadata
import Photos
import Pixels
import TestSupport
import Testing

@Suite struct TagTests {
  @Test func anyWordsReadBackFromTheirText() throws {
    var random = SeededRandom(seed: 1)
    for _ in 0..<2000 {
      let words = (0..<random.below(4)).map { _ in
        (0..<random.below(5)).map { _ in random.pick([",", "\"", " ", "a", "É", "\n", "-", "\u{301}"]) }.joined()
      }
      try #require(TagList(text: TagList(words).text) == TagList(words), "\(words)")
    }
    #expect(TagList(text: " Sea,sea ,, \"a, b\"").words == ["Sea", "a, b"])
  }

  @Test func aMergeKeepsWhatEitherSideAddedAndDropsWhatEitherRemoved() {
    var random = SeededRandom(seed: 2)
    for _ in 0..<500 {
      let sets = (0..<3).map { _ in Set(["a", "b", "c", "d"].filter { _ in random.below(2) == 0 }) }
      let (base, ours, theirs) = (sets[0], sets[1], sets[2])
      let merged = TagList(ours).merging(TagList(theirs), since: TagList(base))
      #expect(Set(merged.words) == ours.intersection(theirs).union(ours.union(theirs).subtracting(base)))
    }
  }

  @Test(arguments: [
    xmp(), xmp("dc:subject='old'"), xmp("", "<dc:subject/>"),
    xmp("", "<dc:subject><rdf:Seq><rdf:li>old</rdf:li></rdf:Seq></dc:subject>"),
  ])
  func theyAreWrittenAsABagInEveryShapeOfFile(text: String) throws {
    var change = Marks()
    change.tags = TagList(["</rdf:li>", "a, b"])
    let edited = try XMPDocument(Bytes(text)).setting(change)
    #expect(try XMPDocument(edited).marks == change)
    #expect(edited.text.contains("<rdf:Bag><rdf:li>&lt;"))
  }

  @Test func aRemovedTagLeavesOtherProgramsTreesToo() throws {
    let lists = """
      <dc:subject><rdf:Bag><rdf:li>Paris</rdf:li><rdf:li>dog</rdf:li></rdf:Bag></dc:subject>
      <lr:hierarchicalSubject><rdf:Bag><rdf:li>Places|Paris</rdf:li><rdf:li>Animals|dog</rdf:li></rdf:Bag></lr:hierarchicalSubject>
      """
    var change = Marks()
    change.tags = TagList(["dog"])
    let edited = try XMPDocument(Bytes(xmp("xmlns:lr='http://ns.adobe.com/lightroom/1.0/'", lists))).setting(change)
      .text
    #expect(edited.contains("Animals|dog"))
    #expect(!edited.contains("Paris"))
  }
}
