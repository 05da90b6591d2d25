import Foundation
import Photos
import Pixels
import TestSupport
import Testing

@Suite(.sideBySide) struct SearchTests {
  let sandbox: Sandbox
  init() throws { sandbox = try Sandbox() }

  @Test(.enabled(if: installed("fzf"))) func fuzzyMatchesAndRanksAsFzfDoes() throws {
    var random = SeededRandom(seed: 1)
    let words = [
      "2019", "06", "Beach holiday", "DCIM", "newYear", "Émile's_party", "a-b", "bach", "IMG_0115", "img 1 15", "x",
    ]
    let paths = Set(
      (0..<1500).map { _ in (0..<4).map { _ in words[Int(random.next() % 11)] }.joined(separator: "/") + ".jpg" })
    try sandbox.write("list", paths.sorted().joined(separator: "\n") + "\n")
    for query in ["beach", "img115", "2019bh", "ny", "Bh", "emile", "a/b.j", "ach 115", "é"] {
      let ours = try sandbox.run(["sh", "-c", "picksel --list --filter \"fuzzy:\\\"$0\\\"\" < list", query]).lines
      let theirs = try sandbox.run(["sh", "-c", "fzf --filter \"$0\" < list", query]).lines
      #expect(ours.count > 20)
      #expect(ours.count == theirs.count)
      #expect(zip(ours, theirs).first { $0 != $1 }.map { [$0, $1] } == nil, "\(query)")
    }
  }

  @Test(.enabled(if: installed("exiftool"))) func keywordsAndPlacesComeFromFilesAndSidecars() throws {
    try sandbox.photos("iptc.jpg", "xmp.jpg", "both.jpg", "replaced.jpg", "none.jpg")
    try sandbox.shell(
      """
      e() { exiftool -q -overwrite_original "$@"; }
      e -IPTC:Keywords=beach -IPTC:Keywords=Zoë iptc.jpg; e -XMP:Subject=Beach xmp.jpg
      e -IPTC:Keywords=beach -XMP:Subject=Beach -XMP:Subject='a, b' both.jpg; e -XMP:Subject=beach replaced.jpg
      e -o replaced.jpg.xmp -XMP:Subject=dog -XMP:GPSLatitude=33.89S -XMP:GPSLongitude=151.27E
      """)
    let expected = [["Beach", "a, b"], ["beach", "Zoë"], [], ["dog"], ["Beach"]]
    for _ in 0..<2 {
      #expect(try sandbox.picksel("--list", "--json", ".").objects().map { $0["tags"] as? [String] } == expected)
    }
    #expect(try sandbox.list("tag:beach", ".").lines == ["./both.jpg", "./iptc.jpg", "./xmp.jpg"])
    #expect(try sandbox.list("near:-33.9,151.3,5", ".").lines == ["./replaced.jpg"])
    try sandbox.write("none.xmp", "<x:xmpmeta")
    for query in ["!tag:keep", "!near:0,0,1"] { #expect(try sandbox.list(query, ".").status == 2) }
  }

  @Test func queriesAreRecalledInALaterRun() throws {
    try sandbox.photos("2019/Beach/a.jpg", "2020/b.jpg")
    #expect(try sandbox.open("-r", ".").finish("/beach\t<Enter>a<Enter>").lines == ["./2019/Beach/a.jpg"])
    try sandbox.open("-r", ".", "--read-only").finish("/in:2020<Enter>q")
    #expect(try sandbox.open("-r", ".").finish("/<Up><Enter>a<Enter>").lines == ["./2019/Beach/a.jpg"])
  }
}
