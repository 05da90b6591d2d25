import Host
import Photos
import TestSupport
import Testing

/// A second run takes a short way to the marks of photos that have not changed.
@Suite(.sideBySide, .enabled(if: installed("exiv2", "sqlite3"))) struct LivedInTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    for index in 0..<9 { try sandbox.shot("d/\(index).jpg", seed: index) }
    for index in [1, 2, 3, 8] { try sandbox.write("d/\(index).jpg.xmp", xmp("xmp:Rating='2'")) }
  }

  @Test func listingRecordsNothingUntilAMarkNeedsIt() throws {
    try sandbox.finish("d/0.jpg", "--mark", "rating=3")
    let before = try sandbox.read(sandbox.catalog)
    for _ in 1...2 { #expect(try sandbox.finish("d", "--json", "--filter", "rating>=2").lines.count == 5) }
    #expect(try sandbox.read(sandbox.catalog) == before)
    try sandbox.write("d/4.jpg.xmp", xmp("xmp:Rating='-1'"))
    try sandbox.finish("d", "--json")
    #expect(try sandbox.shell("sqlite3 \(sandbox.catalog) 'SELECT count(*) FROM photos'").lines == ["2"])
  }

  /// The index is brought up to date by a run that stores nothing, so that only the record is behind.
  @Test(arguments: [
    "true", "sed -i s/4/5/ d/1.jpg.xmp", "rm d/2.jpg.xmp", "cp d/8.jpg.xmp d/0.jpg.xmp",
    "cp -p d/3.jpg.xmp t; sed s/4/1/ t > d/3.jpg.xmp; touch -r t d/3.jpg.xmp",
    "exiv2 -k -M 'set Xmp.dc.title new' d/4.jpg", "cp -p d/5.jpg t; mv t d/5.jpg", "rm copy/6.jpg; rmdir copy",
  ])
  func theShortWayGivesTheLongWaysAnswer(change: String) throws {
    try sandbox.shell(
      """
      picksel --list d/[0-46].jpg --mark rating=4 --mark tag+=a,b --save-album best
      picksel --list d/5.jpg --mark rating=-1
      mkdir copy; cp d/6.jpg copy; picksel --list copy --mark title=other
      picksel --list d --json; \(change)
      """)
    try sandbox.settle(try sandbox.names(in: "d").map { "d/" + $0 })
    let long = try sandbox.finish("d", "--json", "--read-only")
    #expect(long.lines.count == 9)
    #expect(try sandbox.finish("d", "--json", "--read-only").lines == long.lines)
    #expect(try sandbox.finish("d", "--json", "--read-only", "--no-cache").lines == long.lines)
  }
}
