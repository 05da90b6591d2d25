import Foundation
import Host
import TestSupport

/// Marking many, and exporting. Each run's result is checked.
func benchFinishing() throws {
  try benchMarking()
  try benchExporting()
}

private func benchMarking() throws {
  let sandbox = try Sandbox()
  for (folder, filters) in [("d", ",noise=alls=20:allf=t"), ("alike", ",drawbox=c=black:t=fill")] {
    try sandbox.shell(
      "mkdir \(folder); ffmpeg -v error -f lavfi -i testsrc2=s=160x120\(filters) -frames:v 10000 -q:v 6 \(folder)/%05d.jpg"
    )
  }
  try sandbox.shell("sleep 2; picksel --list --json d alike > /dev/null")
  func check(_ rating: Int, in folder: String = "d") throws {
    guard try sandbox.list("rating=\(rating)", folder).lines.count == 10_000 else {
      throw TestFailure("not all were marked")
    }
  }
  for (folder, what) in [("d", "photos"), ("alike", "identical files")] {
    let inShell = try median(of: 5) {
      try sandbox.shell("rm -rf ~/.local")
      let time = try seconds { try sandbox.finish(folder, "--mark", "rating=4") }
      try check(4, in: folder)
      return time
    }
    Report.atMost("--list --mark on 10,000 indexed \(what), from start to end", inShell, 1, "s")
  }
  let onScreen = try median(of: 5) {
    try sandbox.shell("rm -rf ~/.local")
    let terminal = try sandbox.open("d", "--no-animation")
    terminal.type("a")
    try terminal.expect("10000 selected")
    try terminal.settle()
    let time = try seconds {
      terminal.type("m3")
      try terminal.wait("saved") { terminal.screen.statusLine.contains(" saved") }
    }
    terminal.child.signal(SIGKILL)
    try terminal.finish()
    try check(3)
    return time
  }
  Report.atMost("m 3 on them, until they survive a kill", onScreen, 1, "s")
}

/// Against `cp`, and the `sync` that makes its copies as safe.
func benchCopying() throws {
  let sandbox = try Sandbox()
  let large = (try Shoot.camera.files()[0] as NSString).deletingLastPathComponent
  try Shoot.writeSmall(5000, in: "small", of: sandbox)
  for (what, folder) in [("24 camera JPEGs", large), ("5,000 small JPEGs", "small")] {
    let times = try (0..<7).map { _ in
      try ["picksel --list '\(folder)' --copy-to out > /dev/null", "mkdir out; cp '\(folder)'/* out; sync"].map {
        command in
        try sandbox.shell("rm -rf out; sync")
        let time = try seconds { try sandbox.shell(command) }
        try sandbox.shell("diff -r '\(folder)' out")
        return time
      }
    }
    Report.within(1.3, "copying " + what, median(times.map { $0[0] }), of: "cp and sync", median(times.map { $0[1] }))
  }
}

private func benchExporting() throws {
  let sandbox = try Sandbox()
  let folder = (try Shoot.camera.files()[0] as NSString).deletingLastPathComponent
  let cores = Environment.coreCount
  let commands = [
    "picksel --list --no-cache '\(folder)' --export out --size 2048 --quality 85",
    "printf '%s\\0' '\(folder)'/* | xargs -0 -P \(cores) -n \((23 + cores) / cores) vipsthumbnail -s 2048 -o \"$PWD/out/%s.jpg[Q=85]\"",
  ]
  let times = try (0..<3).map { _ in
    try commands.map { command in
      try sandbox.shell("rm -rf out; mkdir out")
      let time = try seconds { try sandbox.shell(command) }
      let sizes = try sandbox.shell("identify -ping -format '%wx%h %Q\\n' out/*").lines
      guard sizes == Array(repeating: "2048x1365 85", count: 24) else { throw TestFailure("\(command) made \(sizes)") }
      return time
    }
  }
  Report.faster(
    "exporting 24 camera JPEGs at 2,048 pixels", median(times.map { $0[0] }), than: "vipsthumbnail",
    median(times.map { $0[1] }))
}
