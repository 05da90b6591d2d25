import Foundation
import Host
import TestSupport

/// The first screen of 24 photos, against timg in cells and nsxiv in pixels.
func benchLoading() throws {
  let sandbox = try Sandbox()
  var timgOnCamera = 0.0
  for (shoot, target) in [(Shoot.camera, 10.0), (.bare, 2), (.phone, 2), (.progressive, 25)] {
    let files = try shoot.files()
    let arguments = ["--columns", "8", "--graphics", "blocks", "--no-animation"] + files
    func cold() throws -> Double {
      try sandbox.clearCache()
      return try sandbox.timeToPictures(arguments)
    }
    let times = try sideBySide(shoot == .progressive ? 3 : 7, cold) { try sandbox.timeOfTimg(on: files) }
    Report.faster("\(shoot), no cache", times.ours, than: "timg", times.theirs, by: target)
    if shoot == .camera { timgOnCamera = times.theirs }
    let cached = try median(of: 7) { try sandbox.timeToPictures(arguments) }
    Report.faster("\(shoot), cached", cached, than: "timg on camera, which has no cache", timgOnCamera, by: 60)
    guard shoot == .camera else { continue }
    let full = try median(of: 9) {
      try sandbox.clearCache()
      return try sandbox.timeToFullScreen(arguments)
    }
    Report.faster("camera, no cache, until every tile has a picture", full, than: "timg", timgOnCamera, by: 50)
    try benchAgainstNsxiv(files)
    let plain = sandbox.environment
    try sandbox.interpose(on: Shoot.folder, ["TROUBLE_DELAY": "5000"])
    Report.atMost(
      "camera, added by 5 ms on every open and read", (try median(of: 5, cold) - times.ours) * 1000, 100, "ms")
    sandbox.environment = plain
  }
}

/// Both make thumbnails 128 pixels wide, which is nsxiv's default.
private func benchAgainstNsxiv(_ files: [String]) throws {
  let sandbox = try Sandbox()
  let display = try VirtualDisplay(in: sandbox)
  let times = try sideBySide(9) {
    try sandbox.clearCache()
    return try sandbox.timeToPictures(["--columns", "11", "--no-animation"] + files, kind: .kitty, sharedWidth: 128)
  } _: {
    try sandbox.clearCache()
    let start = Clock.now
    let viewer = try Child(["nsxiv", "-t", "-g", "1600x800"] + files, in: sandbox)
    // It never ends, so it counts as done when it last used the processor.
    var last = (time: start, used: 0.0)
    try waitUntil("nsxiv rests") {
      if viewer.processorTime > last.used + 0.001 { last = (Clock.now, viewer.processorTime) }
      return Clock.now > last.time + 0.5
    }
    guard viewer.isRunning, try sandbox.shell("find ~/.cache/nsxiv -name '*.JPG'").lines.count == files.count else {
      throw TestFailure("nsxiv did not make its thumbnails on \(display.name)")
    }
    return last.time - start
  }
  Report.faster("camera, no cache, in kitty through shared memory", times.ours, than: "nsxiv", times.theirs, by: 2)
}

/// Memory while paging through 10,000 photos.
func benchMemory() throws {
  let sandbox = try Sandbox()
  try Shoot.writeSmall(10_000, in: "many", of: sandbox)
  for kind in [Emulator.Kind.plain, .kitty] {
    let terminal = try sandbox.open("many", "--columns", "12", "--no-animation", size: largeScreen, kind: kind)
    var samples: [Double] = []
    while !terminal.screen.statusLine.hasPrefix(" 10000/") {
      terminal.type("<PgDn>")
      try terminal.settle(quiet: 0.03)
      terminal.screen.strings = []
      samples.append(terminal.child.memory)
    }
    guard kind == .kitty ? terminal.byteCount > 10_000_000 : terminal.screen.picturedCaptions > 0 else {
      throw TestFailure("the photos were not shown")
    }
    let (middle, end) = (samples[..<(samples.count / 2)].max() ?? 0, samples.max() ?? 0)
    Report.atMost("peak through 10,000 photos, \(kind == .kitty ? "kitty" : "blocks")", end, 300, "MB")
    Report.atMost("growth over the second half", end - middle, 15, "MB")
  }
}
