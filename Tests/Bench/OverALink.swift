import Foundation
import Geometry
import Host
import Photos
import TestSupport

/// Picking from a server, over a link of 40 ms and 20 Mbit/s.
func benchRemote() throws {
  let here = try Sandbox()
  let nas = try Server(for: here, roundTrip: 0.04, rate: 2.5e6)
  _ = try Shoot.camera.files()
  try nas.disk.shell("ln -s '\(Shoot.folder)/camera' shoot")
  try benchFirstScreens(from: nas, in: here)
  try benchKeysAndLoupe(from: nas, in: here)
  try benchRemoteList(from: nas, in: here)
  try benchFetching(from: nas, in: here)
}

extension Server {
  fileprivate func kilobytes(during work: () throws -> Void) rethrows -> Double {
    let before = byteCount
    try work()
    return Double(byteCount - before) / 1000
  }
}

/// The tiles are in real pixels, and the bytes are all that crosses until the link is quiet.
private func benchFirstScreens(from nas: Server, in here: Sandbox) throws {
  func open(_ path: String) throws -> (seconds: Double, kilobytes: Double) {
    var time = 0.0
    let bytes = try nas.kilobytes {
      let command = [Sandbox.binary, "--columns", "8", "--no-animation", path]
      let terminal = try PseudoTerminal(command, in: here, size: largeScreen, kind: .kitty)
      try terminal.wait("24 pictures", timeout: 300) {
        Set(terminal.screen.commands("_Ga=p").compactMap { $0.firstMatch(of: /,i=\d+/)?.output }).count >= 24
      }
      try terminal.settle(quiet: 0.6, timeout: 300)
      time = terminal.lastChange - terminal.started
      terminal.run(for: 2)
      try terminal.finish("q")
    }
    return (time, bytes)
  }
  let figures = try sideBySide(
    3,
    [
      {
        for sandbox in [here, nas.disk] { try sandbox.clearCache() }
        let first = try open("nas:shoot")
        return [first.seconds, first.kilobytes, try open("nas:shoot").kilobytes]
      },
      {
        try here.clearCache()
        try here.shell("mkdir -p mount; sshfs -o ssh_command='\(nas.ssh)' nas:'\(Shoot.folder)/camera' mount")
        defer {
          _ = try? here.shell("fusermount3 -uz mount")
          // What sshfs has asked for ahead must not count against the next run.
          while nas.kilobytes(during: { Clock.sleep(for: 0.5) }) > 0 {}
        }
        return [try open("mount").seconds]
      },
    ])
  Report.faster("first screen, with the login", figures[0][0], than: "on sshfs", figures[1][0], by: 3)
  Report.atMost("its bytes", figures[0][1], 600, "KB")
  Report.atMost("the same again", figures[0][2], 20, "KB")
}

private func benchKeysAndLoupe(from nas: Server, in here: Sandbox) throws {
  let keys = try ["nas:shoot", Shoot.folder + "/camera"].map { path in
    let terminal = try here.open(path, "--no-animation", size: largeScreen)
    try terminal.settle(quiet: 2)
    return median(try keyAnswers(terminal, ["<Right>", " ", "<Left>", " "], count: 60, pause: 0.06).map(\.seconds))
  }
  say("  (a local key takes \(Report.rounded(keys[1] * 1000)) ms)")
  Report.atMost("a key that moves or selects, beyond a local one", (keys[0] - keys[1]) * 1000, 0.5, "ms")

  let window = Size(width: 200, height: 63)
  let loupe = try here.open("--view", "loupe", "--no-animation", "nas:shoot", size: window, kind: .kitty)
  loupe.screen.readsSharedMemory = true
  try loupe.settle(quiet: 2)
  let steps = try (0..<9).map { _ in
    defer { loupe.run(for: 1) }
    return try timeToPlacement(loupe)
  }
  Report.atMost("the next photo in the loupe", median(steps) * 1000, 16, "ms")
  let zoom = try nas.kilobytes {
    loupe.type("z")
    try loupe.expect("100%")
    try loupe.settle(quiet: 3)
  }
  guard zoom > 30 else { throw TestFailure("the picture at 100% did not cross") }
  Report.atMost("100% of 24 megapixels in 1600x1008", zoom, 700, "KB")
}

private func benchRemoteList(from nas: Server, in here: Sandbox) throws {
  try Shoot.writeSmall(50_000, in: "many", of: nas.disk)
  try nas.disk.settle(["many/IMG_049999.JPG"])
  try nas.disk.shell("picksel --list --sort taken many > /dev/null")
  let times = try sideBySide(5) {
    try seconds { try here.shell("picksel --list --sort taken nas:many > ours") }
  } _: {
    try seconds { try here.shell("\(nas.ssh) nas picksel --list --sort taken many > theirs") }
  }
  try here.shell("sed s/^/nas:/ theirs | cmp - ours; test $(wc -l < ours) = 50000")
  Report.within(1.5, "--list --sort taken on 50,000", times.ours, of: "ssh host picksel", times.theirs)
}

/// The files are small, which favours rsync: the longer the bytes take, the less the rest counts.
private func benchFetching(from nas: Server, in here: Sandbox) throws {
  for number in 1...200 {
    try nas.disk.write("keepers/\(number).jpg", CameraJPEG(Bitmaps.texture(seed: number, 1200, 800)).bytes)
  }
  let times = try sideBySide(1) {
    try here.shell("rm -rf ours theirs")
    return try seconds { try here.shell("picksel --list nas:keepers --copy-to ours") }
  } _: {
    try seconds { try here.shell("rsync -a -e '\(nas.ssh)' nas:keepers/ theirs") }
  }
  let size = try here.shell("diff -r ours theirs && du -sm ours | cut -f1").lines[0]
  Report.within(1.15, "fetching 200 keepers of \(size) MB in all", times.ours, of: "rsync -a", times.theirs)
}
