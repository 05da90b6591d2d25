import Foundation
import Host
import Photos
import TestSupport

/// Work whose cost must grow no faster than its size.
func benchNamesakes() throws {
  let ways = [
    ("trashing", "#/IMG.jpg", ["--trash"]),
    ("copying with --name", "#/IMG.jpg", ["--copy-to", "out", "--name", "{taken:%Y.%m}"]),
    ("copying, with dots in their names,", "2024.06.01_#.jpg", ["--copy-to", "out"]),
  ]
  for (what, name, options) in ways {
    func run(_ count: Int) throws -> Double {
      let sandbox = try Sandbox()
      for index in 0..<count { try sandbox.shot("d/" + name.replacing("#", with: String(index)), seed: index) }
      try sandbox.shell("sync")
      var ending: Ending?
      let time = try seconds { ending = try sandbox.finish(["-r", "d"] + options) }
      guard ending?.status == 0, Set(ending?.lines ?? []).count == count else { throw TestFailure("\(what) failed") }
      return time
    }
    let (large, small) = try sideBySide(3, { try run(3200) }, { try run(400) })
    Report.within(10, "\(what) 3,200 files of one name", large, of: "400", small)
  }
}

/// The first run over a library, a third of it rated, that has been copied to a new disk.
func benchChangeOfDisk() throws {
  // The page cache may keep the small library and drop the large one, so both lie in memory. The catalog is on disk.
  let memory = "/dev/shm/picksel-\(UUID().uuidString.prefix(8))"
  defer { try? FileManager.default.removeItem(atPath: memory) }
  var megabytes = 0.0
  func prepare(_ count: Int) throws -> () throws -> Double {
    let sandbox = try Sandbox()
    let (old, new) = ("\(memory)/\(count)/old", "\(memory)/\(count)/new")
    let photo = CameraJPEG(Bitmaps.texture(seed: 1, 48, 32), taken: "2024:06:01 10:00:07", model: "Z 6").bytes
    for index in 0..<count {
      // What follows the picture gives each file a fingerprint of its own.
      try sandbox.write(
        "\(old)/\(index / 500)/\(index % 3 == 0 ? "KEEP" : "IMG")_\(index).jpg", photo + little(index, 8))
    }
    let marking =
      "picksel --list -r \(old) --filter 'KEEP_*' --mark rating=4 >/dev/null && cp -a \(old) \(new) && rm -r \(old)"
      + " && mv \(sandbox.catalog) marked"
    guard try sandbox.run(["bash", "-c", marking], timeout: 1800).status == 0 else {
      throw TestFailure("marking failed")
    }
    return {
      // It is written page by page, as SQLite would have left it.
      try sandbox.shell("rm -rf ~/.cache; dd if=marked of=\(sandbox.catalog) bs=4096 conv=fsync status=none")
      let command = [
        "/usr/bin/time", "-f", "%e %M", "-o", "cost", Sandbox.binary, "--list", "-r", new, "--filter", "rating=4",
      ]
      guard try sandbox.run(command, timeout: 1800).lines.count == (count + 2) / 3 else {
        throw TestFailure("stars were lost")
      }
      let cost = try sandbox.text("cost").split(whereSeparator: \.isWhitespace).compactMap { Double($0) }
      megabytes = max(megabytes, cost[1] * 1024 / 1e6)
      return cost[0]
    }
  }
  let (large, small) = try sideBySide(3, prepare(500_000), prepare(50_000))
  Report.within(12, "the first run over 500,000 photos on a new disk", large, of: "50,000", small)
  Report.atMost("its peak memory", megabytes, 500, "MB")
}
