import Codecs
import Foundation
import Geometry
import Graphics
import Host
import Pixels
import TestSupport

/// kitty graphics, the sixel encoder and the loupe.
func benchPixels() throws {
  let sandbox = try Sandbox()
  let files = try Shoot.camera.files()
  let frames = try scrollFrames(.kitty, count: 1000) { $0.columns = 8 }
  Report.atMost("largest kitty scroll frame", Double(frames.map(\.bytes).max() ?? 0) / 1000, 10, "KB")

  let times = try sideBySide(5) {
    try sandbox.clearCache()
    return try sandbox.timeToPictures(["--columns", "8", "--no-animation"] + files, kind: .kitty)
  } _: {
    try sandbox.timeOfTimg(on: files, kind: .kitty)
  }
  Report.faster("first kitty screen, sent directly as over ssh", times.ours, than: "timg", times.theirs, by: 8)

  try benchSixel(in: sandbox)
  for kind in [Emulator.Kind.plain, .kitty] {
    let terminal = try sandbox.open(
      "--view", "loupe", "--no-animation", Shoot.folder + "/camera", size: largeScreen, kind: kind)
    try terminal.settle()
    let steps = try (0..<20).map { _ in
      try kind == .kitty
        ? timeToPlacement(terminal) : keyAnswers(terminal, ["<Right>"], count: 1, pause: 0.4)[0].seconds
    }
    Report.atMost(
      "a step in the loupe with no animation, \(kind == .kitty ? "kitty" : "blocks")", median(steps) * 1000, 16, "ms")
  }

  try sandbox.shell("vips resize '\(files[0])' 'huge.jpg[Q=85]' 2.887")
  let terminal = try sandbox.open("--view", "loupe", "huge.jpg", size: largeScreen, kind: .kitty)
  try terminal.settle(quiet: 2)
  terminal.screen.strings = []
  terminal.type("z")
  try terminal.expect("100%")
  try terminal.settle(quiet: 3)
  guard !terminal.screen.commands("_Ga=t").isEmpty, !terminal.screen.text.contains("loading") else {
    throw TestFailure("the picture at 100% did not appear")
  }
  Report.atMost("a 200-megapixel JPEG at 100%", terminal.child.peakMemory, 1500, "MB")
}

private func benchSixel(in sandbox: Sandbox) throws {
  var picture = Landscape(number: 7).draw(size: Size(width: 1200, height: 798), aspect: 1.5)
  for (index, grain) in Bitmaps.texture(seed: 2, 1200, 798).pixels.enumerated() {
    picture.pixels[index] = picture.pixels[index].mixed(with: grain, by: 80) | 0xFF00_0000
  }
  try sandbox.write("picture.ppm", picture.ppm)
  var bytes: [UInt8] = []
  let ours = median(of: 7) { seconds { bytes = SixelEncoder().encode(picture, cells: .zero) } }
  let theirs = try median(of: 7) {
    try seconds { _ = try sandbox.run(["img2sixel", "-o", "theirs.six", "picture.ppm"]) }
  }
  try sandbox.write("ours.six", bytes)
  let quality = try ["ours", "theirs"].map { name in
    try sandbox.shell("sixel2png -i \(name).six -o \(name).png")
    let error = try sandbox.readPNG(name + ".png").error(from: picture)
    guard error < 500 else { throw TestFailure("\(name).six is not the picture") }
    return 10 * log10(255 * 255 / error)
  }
  Report.faster("sixel, 1200x798", ours, than: "img2sixel", theirs, by: 2)
  let figure = "\(Report.rounded(quality[0])) dB, img2sixel \(Report.rounded(quality[1])) dB"
  Report.row("sixel PSNR", figure, "at most 1 dB less", isMet: quality[0] >= quality[1] - 1)
}

/// From a key until the large picture is placed. The next one's upload follows, but nobody waits for that.
func timeToPlacement(_ terminal: PseudoTerminal) throws -> Double {
  terminal.screen.strings = []
  defer { terminal.run(for: 0.4) }
  return try seconds {
    terminal.type("<Right>")
    try terminal.wait("the picture") {
      terminal.screen.strings.contains { $0.bytes.starts(with: "_Ga=p".utf8) && $0.cursor.y == 1 }
    }
  }
}
