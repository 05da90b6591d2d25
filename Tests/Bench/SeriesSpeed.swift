import Foundation
import Geometry
import Photos
import Pixels
import TestSupport

/// Grouping against the release that PICKSEL_EARLIER names, and a sweep's preview against OpenCV's stitcher.
func benchSeriesSpeed() throws {
  let sandbox = try Sandbox()
  func grouping(_ binary: String, _ folder: String) throws -> Double {
    try sandbox.clearCache()
    return try seconds { try sandbox.shell("'\(binary)' --list --filter is:best \(folder) > /dev/null") }
  }
  try Shoot.writeSmall(2000, in: "small", of: sandbox)
  try sandbox.shell("mkdir tenth; ln small/IMG_000[01]??.JPG tenth")
  Report.atMost(
    "grouping 2,000 against 200", try grouping(Sandbox.binary, "small") / grouping(Sandbox.binary, "tenth"), 12, "times"
  )
  if let earlier = ProcessInfo.processInfo.environment["PICKSEL_EARLIER"] {
    try writeCameraBursts(2000, in: sandbox)
    for (folder, what) in [("small", "480 pixels"), ("camera", "cameras' previews")] {
      let ours = try grouping(Sandbox.binary, folder)
      Report.within(
        2, "grouping 2,000 frames of \(what)", ours, of: "the earlier release", try grouping(earlier, folder))
    }
  }
  try benchPreview(in: sandbox)
}

/// Bursts of five, with the 1620-pixel preview of a camera's file. Grouping never reads the picture behind it.
private func writeCameraBursts(_ count: Int, in sandbox: Sandbox) throws {
  let picture = try sandbox.cjpeg(Bitmaps.plain(0x808080, 3000, 2000), "")
  let scenes = (0..<10).map { Bitmaps.scene(seed: $0, 1620, 1080) }.map { scene in
    var jpeg = CameraJPEG(encoded: picture)
    jpeg.thumbnail = CameraJPEG.letterboxed(scene)
    jpeg.second = CameraJPEG(scene).picture
    return jpeg
  }
  for index in 0..<count {
    var jpeg = scenes[index / 5 % scenes.count]
    jpeg.taken = Shoot.time(index / 5 * 20 + index % 5)
    try sandbox.write("camera/\(index).jpg", jpeg.bytes)
  }
}

private func benchPreview(in sandbox: Sandbox) throws {
  let maker = SeriesMaker(Bitmaps.scene(seed: 1, 1200, 800))
  let grain = Bitmaps.texture(seed: 2, 6000, 4000)
  for index in 0..<5 {
    var frame = maker.view(right: 0.3 * Double(index - 2)).resized(to: grain.size)
    frame.pixels = zip(frame.pixels, grain.pixels).map { $0.mixed(with: $1, by: 24) }
    var jpeg = CameraJPEG(encoded: try sandbox.cjpeg(frame, "-quality 95 -sample 2x1"))
    jpeg.taken = Shoot.time(index)
    try sandbox.write("sweep/\(index).jpg", jpeg.bytes)
  }
  try sandbox.clearCache()
  let terminal = try PseudoTerminal(
    [Sandbox.binary, "--stack", "--view", "loupe", "sweep"], in: sandbox, size: largeScreen)
  try terminal.expect(" selected")
  var keys: [Double] = []
  while !terminal.screen.line(0).contains("stitched preview") && keys.count < 500 {
    let isSelected = !terminal.screen.statusLine.contains(" 0 selected")
    keys.append(
      try seconds {
        terminal.type(isSelected ? "A" : " ")
        try terminal.wait("the key") { terminal.screen.statusLine.contains(" 0 selected") == isSelected }
      })
    terminal.run(for: 0.02)
  }
  try terminal.expect("stitched preview")
  let ours = terminal.lastChange - terminal.started
  let script = "import cv2; exit(cv2.Stitcher_create().stitch([cv2.imread(f'sweep/{n}.jpg') for n in range(5)])[0])"
  let theirs = try seconds { try sandbox.shell("/usr/bin/python3 -c \"\(script)\"") }
  Report.faster("a preview of five 24-megapixel frames", ours, than: "OpenCV's stitcher", theirs, by: 10)
  Report.worstKey("a key while it is made", keys)
}
