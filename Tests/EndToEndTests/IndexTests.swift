import Foundation
import Photos
import Pixels
import TestSupport
import Testing

/// The index makes a second run quick, and never changes an answer.
@Suite(.sideBySide) struct IndexTests {
  let sandbox: Sandbox
  var index: String { sandbox.home + "/.cache/picksel/index.sqlite" }

  init() throws {
    sandbox = try Sandbox()
    try sandbox.write("d/IMG_1.jpg", Self.photo(day: 1))
    try sandbox.write("d/IMG_1.xmp", xmp("xmp:Rating='1'"))
  }

  /// All of one size.
  static func photo(day: Int) -> Bytes { CameraJPEG(Bitmaps.corners(), taken: "2024:06:0\(day) 10:00:00").bytes }

  /// A file that has only just been written is not indexed.
  func letFilesSettle() { usleep(60_000) }

  @discardableResult
  func listed(_ options: String...) throws -> Ending {
    try sandbox.run([Sandbox.binary, "--list", "--json", sandbox.path("d")] + options)
  }

  @Test(.enabled(if: installed("clang"))) func aSecondRunOpensNoPhotoAndNoSidecarEvenAfterARename() throws {
    try sandbox.write("d/IMG_1.dng", dng(Bitmaps.corners(8, 8)))
    try sandbox.write("d/IMG_1.jpg", CameraJPEG(Bitmaps.corners(), taken: "2024:06:01 10:00:07").bytes)
    try sandbox.write("d/IMG_2.jpg", Self.photo(day: 1))
    try sandbox.shell("mv d before")
    letFilesSettle()
    try sandbox.picksel("--list", "--json", "--stack", "before")
    try sandbox.shell("mv before d")
    let plain = try listed("--stack", "--no-cache")
    try sandbox.interpose(on: sandbox.path("d/IMG"), ["TROUBLE_DELAY": "900000000", "PICKSEL_DEADLINE": "1"])
    #expect(try listed("--stack") == plain)
    #expect(try listed("--no-cache").output.contains("gave up"))
  }

  @Test(.enabled(if: installed("clang")), arguments: [false, true])
  func aFileReplacedWithTheSameSizeAndDateIsReadAgain(hasCoarseClock: Bool) throws {
    if hasCoarseClock { try sandbox.interpose(on: sandbox.path("d"), ["TROUBLE_COARSE_CLOCK": "1"]) }
    for number in 1...4 {
      try sandbox.write("new.jpg", Self.photo(day: number))
      try sandbox.write("new.xmp", xmp("xmp:Rating='\(number)'"))
      try sandbox.shell("cat new.jpg > d/IMG_1.jpg; cat new.xmp > d/IMG_1.xmp; touch -d 2020-01-01 d/*")
      letFilesSettle()
      let fields = try listed().objects()[0]
      #expect(fields["taken"] as? String == "2024-06-0\(number)T10:00:00")
      #expect(fields["rating"] as? Int == number)
    }
  }

  @Test(
    .enabled(if: installed("sqlite3")),
    arguments: [
      "yes | head -c 9000 > $i", "truncate -s 5000 $i", ": > $i", "sqlite3 $i 'PRAGMA user_version = 99'",
      "sqlite3 $i 'DROP TABLE folders; CREATE TABLE folders (x)'", "rm $i; mkfifo $i", "rm $i; mkdir $i",
      "sqlite3 $i \"UPDATE folders SET entries = CAST(substr(entries, 1, 100) || 'junk' || substr(entries, 105) AS BLOB)\"",
    ])
  func aSpoiltIndexIsRebuiltSilently(spoil: String) throws {
    letFilesSettle()
    let expected = try listed()
    let length = "sqlite3 \(index) 'SELECT length(entries) FROM folders'"
    let whole = try sandbox.shell(length)
    try sandbox.shell("i=\(index); " + spoil)
    #expect(try listed() == expected)
    #expect(expected.errors.isEmpty)
    #expect(try sandbox.shell(length) == whole)
  }

  @Test(.enabled(if: installed("sqlite3", "clang"))) func aLockedOrUnwritableIndexIsDoneWithout() throws {
    letFilesSettle()
    try listed()
    try sandbox.write("d/IMG_1.xmp", xmp("xmp:Rating='2'"))
    letFilesSettle()
    let expected = try listed("--no-cache")
    var locker: Child? = try Child(["sqlite3", index, "BEGIN EXCLUSIVE", ".shell touch locked; sleep 60"], in: sandbox)
    try waitUntil("it is locked") { sandbox.exists("locked") && locker?.isRunning == true }
    #expect(try listed() == expected)
    #expect(try sandbox.picksel("--index", "d").errors.contains("cannot write the index"))
    locker = nil
    let mark = sandbox.root + "/mark"
    try sandbox.interpose(on: sandbox.home, ["TROUBLE_FAIL_AT": "1", "TROUBLE_PERSIST": "1", "TROUBLE_MARK": mark])
    #expect(try listed() == expected)
    #expect(sandbox.exists(mark))
  }

  /// The screen opens from the index, and checks the files behind it.
  @Test func whatIsChosenOnTheScreenComesFromTheFilesAsTheyAreNow() throws {
    for number in 2...300 { try sandbox.write("d/IMG_\(number).jpg", Self.photo(day: 1)) }
    letFilesSettle()
    try listed()
    for number in [2, 299] { try sandbox.write("d/IMG_\(number).jpg", Self.photo(day: 2)) }
    let all = try sandbox.open("d", "--filter", "taken:2024-06-01").finish("a<Enter>")
    #expect(all.lines == (1...300).filter { ![2, 299].contains($0) }.map { "d/IMG_\($0).jpg" })
    try sandbox.write("d/IMG_200.jpg", Self.photo(day: 3))
    try sandbox.write("ids", "d/IMG_200.jpg")
    let one = try sandbox.open("d", "--sort", "taken", "--preselect", "ids", "--json").finish("<Enter>")
    #expect(try one.objects().map { $0["taken"] as? String } == ["2024-06-03T10:00:00"])
  }

  @Test func indexingSaysWhatItKept() throws {
    for number in 2...20 { try sandbox.write("d/IMG_\(number).jpg", CameraJPEG(Bitmaps.texture(seed: number)).bytes) }
    try sandbox.write("d/bad.jpg", "damaged")
    let tight = try sandbox.picksel("--index", "--cache-size", "500K", "d").errors
    let kept = try sandbox.shell("find ~ -path '*/photos/*' -type f -printf '%s\\n'").lines.compactMap { Int($0) }
    #expect(tight.contains("indexed 20 photos; 1 could not be read; the cache has thumbnails of only \(kept.count)"))
    #expect((1...500_000).contains(kept.reduce(0, +)))
    let enough = String(try #require(tight.firstMatch(of: /--cache-size (\w+)/)).1)
    #expect(
      try sandbox.picksel("--index", "--cache-size", enough, "d").errors
        == "picksel: indexed 20 photos; 1 could not be read\n")
  }

  /// Files are written, replaced, swapped, removed and rated between runs.
  @Test(arguments: 0..<4) func theAnswerWithAnIndexIsTheAnswerWithout(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let scenes = (0..<3).map { Bitmaps.scene(seed: $0, 240, 160) }
    func name() -> String {
      "d/\(random.pick(["", "sub/"]))IMG_\(random.below(6)).\(random.pick(["jpg", "jpg", "dng"]))"
    }
    for _ in 0..<10 {
      for _ in 0..<6 {
        switch random.below(8) {
        case 0: try sandbox.write(name() + ".xmp", xmp("xmp:Rating='\(random.below(6))'"))
        case 1: try sandbox.write(name(), "no photo")
        case 2: try sandbox.shell("rm -f \(name()) \(name()).xmp")
        case 3: try sandbox.shell("a=\(name()) b=\(name()); mv $a t && mv $b $a; mv t $b; true")
        default:
          let jpeg = CameraJPEG(
            random.pick(scenes), taken: "2024:06:01 10:00:0\(random.below(9))", model: random.pick(["A", "B"]))
          try sandbox.write(name(), jpeg.bytes)
        }
      }
      if random.below(4) > 0 { letFilesSettle() }
      if random.below(4) == 0 { try sandbox.picksel("--index", "-r", "d") }
      let command =
        [
          Sandbox.binary, "--list", "--json", "-r", "d", "--sort",
          random.pick(["taken", "rating", "sharpness", "size"]),
        ]
        + [
          "--filter", random.pick(["*", "rating<3", "!camera:a", "is:best", "!is:best", "taken>2024-06-01T10:00:04"]),
        ]
        + random.pick([[], ["--stack"]])
      let plain = try sandbox.run(command + ["--no-cache"])
      for _ in 0..<2 { #expect(try sandbox.run(command) == plain, "\(command)") }
    }
  }
}
