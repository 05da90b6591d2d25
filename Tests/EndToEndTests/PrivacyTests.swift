import Foundation
import Photos
import TestSupport
import Testing

/// Nothing that picksel makes is more open than its source, or outlasts it in the cache.
@Suite(.sideBySide) struct PrivacyTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    for (index, name) in ["d/a", "d/b", "d/sub/c"].enumerated() { try sandbox.shot(name + ".jpg", seed: index) }
    try sandbox.settle(["d/a.jpg", "d/b.jpg", "d/sub/c.jpg"])
    try TinyModel().write(in: sandbox)
  }

  func index() throws { try sandbox.picksel("--index", "--meaning", "--model", "model", "-r", "d") }

  /// How many thumbnails the cache has, and how many bytes of its vectors are not blank.
  func cached() throws -> (thumbnails: Int, vectorBytes: Int) {
    let counts = try sandbox.shell(
      "cd ~/.cache/picksel; find photos -type f | wc -l; cat meaning/* | tr -d '\\0' | wc -c"
    ).lines
    return (Int(counts[0]) ?? -1, Int(counts[1]) ?? -1)
  }

  @Test func exportsAndSidecarsAreNoMoreOpenThanTheirPhotos() throws {
    let modes = try sandbox.shell(
      """
      umask 022; chmod 600 d/a.jpg; chmod 644 d/b.jpg
      { picksel --list d --mark rating=3 --copy-to copies; picksel --list d --export out; picksel --write-sidecars d; } >/dev/null
      stat -c %a out/[ab].jpg copies/[ab].jpg.xmp d/[ab].jpg.xmp
      """
    ).lines
    #expect(modes == ["600", "644", "600", "644", "600", "644"])
  }

  @Test func itsOwnStoresAreTheUsersAlone() throws {
    try sandbox.shell(
      "umask 0; picksel --list d --mark rating=3 --save-album all; picksel --index --meaning --model model d")
    #expect(try sandbox.shell("find ~/.local/share/picksel ~/.cache/picksel -perm /077").lines == [])
  }

  @Test(arguments: [
    "picksel --list d/a.jpg --trash", "chmod 600 d/a.jpg; sleep 0.1; picksel --list d/a.jpg --trash",
    "mv d e; picksel --list e/a.jpg --trash", "mv d/a.jpg d/x.jpg; sleep 0.1; picksel --list d/x.jpg --trash",
  ])
  func aTrashedPhotoLeavesTheCache(command: String) throws {
    try index()
    let before = try cached()
    try sandbox.shell(command)
    #expect(before.thumbnails == 3)
    #expect(try cached().thumbnails == 2)
    #expect(try cached().vectorBytes < before.vectorBytes * 9 / 10)
  }

  @Test(arguments: ["rm d/a.jpg", "rm -r d/sub", "rm d/a.jpg; touch d/b.jpg.xmp; sleep 0.1; picksel --list --json d"])
  func indexingForgetsWhatIsGone(command: String) throws {
    try index()
    let before = try cached()
    try sandbox.shell(command)
    try index()
    #expect(try cached().thumbnails == 2)
    #expect(try cached().vectorBytes < before.vectorBytes * 9 / 10)
  }

  @Test func anUnmountedShareKeepsItsPartOfTheCache() throws {
    try index()
    let before = try cached()
    try sandbox.shell("mv d away; mkdir d")
    try index()
    #expect(try cached() == before)
  }
}
