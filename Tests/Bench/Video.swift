import Foundation
import Host
import TestSupport

/// Posters against ffmpegthumbnailer, facts against ffprobe, and steps through a strip.
func benchVideo() throws {
  let sandbox = try Sandbox()
  let folder = Shoot.folder + "/clips"
  try makeClips(in: folder, of: sandbox)
  /// `sign` is in its output once for each clip.
  func onEveryCore(_ command: String, sign: String) throws -> Double {
    let script = "printf '%s\\0' '\(folder)'/* | xargs -0 -n1 -P\(Environment.coreCount) \(command) | cat > out"
    let time = try median(of: 3) { try seconds { try sandbox.shell(script) } }
    guard try sandbox.shell("grep -ao \(sign) out").lines.count == 24 else { throw TestFailure("\(command) failed") }
    return time
  }
  let screen = ["--include", "videos", "--graphics", "blocks", "--no-animation", folder]
  let posters = try median(of: 3) {
    try sandbox.clearCache()
    return try sandbox.timeToPictures(screen + ["--columns", "8"])
  }
  Report.faster(
    "posters of 24 clips", posters, than: "ffmpegthumbnailer",
    try onEveryCore("ffmpegthumbnailer -s 256 -c jpeg -o - -i", sign: "JFIF"))

  let facts = try median(of: 7) {
    try seconds {
      let read = try sandbox.picksel("--list", "--json", "--no-cache", "--include", "videos", folder)
      guard read.lines.count(where: { $0.contains("\"duration\":8") }) == 24 else { throw TestFailure(read.output) }
    }
  }
  Report.faster(
    "their facts", facts, than: "ffprobe",
    try onEveryCore("ffprobe -v error -show_format -show_streams", sign: "format_name"), by: 20)

  for kind in [Emulator.Kind.plain, .kitty] {
    let terminal = try sandbox.open(
      "--view", "loupe", "--no-animation", folder + "/0.mp4", size: largeScreen, kind: kind)
    terminal.type("..")
    try terminal.wait("the strip") { terminal.screen.text.contains("●") }
    try terminal.settle(quiet: 5)
    let steps = try (Array(repeating: ".", count: 12) + Array(repeating: ",", count: 12)).map { key in
      let start = Clock.now
      terminal.screen.strings = []
      terminal.type(key)
      defer { terminal.run(for: 0.3) }
      guard kind == .plain else {
        // The last frame is taken off once this one is in its place. What follows is the upload of the next.
        try terminal.wait("the frame") {
          terminal.screen.strings.contains { String(decoding: $0.bytes, as: UTF8.self).contains("a=d,d=i") }
        }
        return Clock.now - start
      }
      try terminal.wait("the frame") { terminal.lastChange > start }
      try terminal.settle(quiet: 0.04)
      return terminal.lastChange - start
    }
    Report.worstKey("a step through a cached strip, \(kind == .kitty ? "kitty" : "blocks")", steps)
  }
}

/// Eight seconds each, with a key frame every second as phones write them: 18 of 1080p H.264, and 6 of 4K HEVC in 10 bits.
private func makeClips(in folder: String, of sandbox: Sandbox) throws {
  if !sandbox.exists(folder + "/23.mp4") {
    try sandbox.write("scene.ppm", Bitmaps.texture(seed: 1, 4400, 2400).ppm)
    let pan =
      "ffmpeg -v error -y -framerate 30 -i scene.ppm -frames 30 -g 30 -preset ultrafast -vf loop=30:1,crop=3840:2160:8*n:4*n"
    try sandbox.shell("\(pan),scale=1920:1080 -pix_fmt yuv420p -coder cabac -b:v 16M one.mp4")
    _ = try sandbox.run(
      ["sh", "-c", "\(pan) -pix_fmt yuv420p10le -c:v libx265 -x265-params log-level=none -b:v 50M one.mov"],
      timeout: 300)
    for index in 0..<24 {
      let ending = index % 4 == 1 ? "mov" : "mp4"
      try sandbox.shell(
        "mkdir -p '\(folder)'; ffmpeg -v error -y -stream_loop 7 -i one.\(ending) -c copy '\(folder)/\(index).\(ending)'"
      )
    }
  }
  try sandbox.shell("sync; cat '\(folder)'/* > /dev/null")
}
