import Foundation
import Host
import Photos
import TestSupport

/// What the hashes of marked files cost, beside reading the same files.
func benchHashing() throws {
  let sandbox = try Sandbox()
  let photo = try sandbox.read(try Shoot.camera.files()[0])
  // What follows a JPEG's end counts as picture data, so a photo can be made as large as need be.
  let names = (0..<8).map { "d/\($0).jpg" }
  for (number, name) in names.enumerated() {
    try sandbox.write(name, photo + Bytes(repeating: UInt8(number), count: 128 << 20))
  }
  try sandbox.write("d/unmarked.jpg", photo)
  func hashed() throws -> Int {
    Int(
      try sandbox.run(["sqlite3", "-cmd", ".timeout 5000", sandbox.catalog, "SELECT count(file_hash) FROM photos"])
        .lines.first ?? "") ?? 0
  }
  var counts: Set<Int> = []
  let cached = "cat d/* > /dev/null"
  let uncached = "sync; for file in d/*; do dd if=$file iflag=nocache count=0 status=none; done"
  for (place, prepare, limit) in [("in the page cache", cached, 2.0), ("on disk", uncached, 1.25)] {
    let times = try (0..<5).map { _ in
      try sandbox.shell("rm -rf ~/.local; " + prepare)
      let reading = try seconds { try sandbox.shell(cached) }
      let terminal = try sandbox.open("d", "--advance", "--no-animation")
      try terminal.settle()
      try sandbox.shell(prepare)
      let hashing = try seconds { try terminal.finish(String(repeating: "3", count: names.count) + "q") }
      counts.insert(try hashed())
      return (hashing, reading)
    }
    Report.within(limit, "rating and hashing 1 GB, \(place)", median(times.map(\.0)), of: "cat", median(times.map(\.1)))
  }
  Report.row("files hashed, of 9 with 8 marked", "\(counts.sorted())", "8", isMet: counts == [names.count])
}
