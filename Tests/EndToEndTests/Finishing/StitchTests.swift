import Foundation
import Geometry
import Metadata
import Photos
import Pixels
import TestSupport
import Testing

@Suite(.sideBySide, .enabled(if: installed("nona"))) struct StitchTests {
  let sandbox: Sandbox
  static let maker = SeriesMaker(Bitmaps.scene(seed: 1, 1200, 800))

  init() throws { sandbox = try Sandbox() }

  func write(_ frames: [Bitmap]) throws {
    for (index, frame) in frames.enumerated() {
      try sandbox.write("d/\(index).jpg", CameraJPEG(frame, taken: "2024:06:01 10:00:0\(index)").bytes)
    }
  }

  func header(_ name: String) throws -> Header { try #require(Header(of: ByteView(try sandbox.read(name)))) }

  @Test func aRowBecomesAPrivatePanoramaThatUndoTakesAway() throws {
    try write([-0.5, 0, 0.5].map { Self.maker.view(right: $0) })
    try sandbox.shell("chmod 600 d/1.jpg")
    let ending = try sandbox.finish("d", "--stitch", "out/my pano.jpg")
    #expect(ending == Ending(status: 0, bytes: Bytes("out/my pano.jpg\n"), errors: ""))
    let made = try header("out/my pano.jpg")
    #expect((880...980).contains(made.size?.width ?? 0))
    #expect((270...325).contains(made.size?.height ?? 0))
    // Three frames of 24.6 degrees, each 12.5 from the last.
    #expect(abs((made.sphere?.coverage.width ?? 0) * 360 - 49.6) < 5)
    #expect(try sandbox.shell("stat -c %a out/*").lines == ["600"])
    try sandbox.shell("picksel --undo")
    #expect(!sandbox.exists("out"))
  }

  @Test func twoRowsObeySizeAndOverwriteNothing() throws {
    try write([(-0.3, -0.25), (0.3, -0.25), (0.3, 0.25), (-0.3, 0.25)].map { Self.maker.view(right: $0, down: $1) })
    try sandbox.write("p.jpg", "mine")
    #expect(try sandbox.finish("d", "--stitch", "p.jpg", "--size", "400").lines == ["p-2.jpg"])
    #expect(try sandbox.text("p.jpg") == "mine")
    let size = try #require(try header("p-2.jpg").size)
    #expect(size.width == 400)
    #expect((220...280).contains(size.height))
    // Without all its frames it could not be made again.
    try sandbox.shell("rm d/3.jpg")
    try sandbox.shot("d/3.jpg", seed: 5)
    #expect(try sandbox.picksel("--undo").errors.contains("p-2.jpg stays"))
    #expect(sandbox.exists("p-2.jpg"))
  }

  @Test func aFrameThatDoesNotOverlapIsNamedAndNothingIsWritten() throws {
    try write([Self.maker.view(), Self.maker.view(right: 0.5), Bitmaps.scene(seed: 9, 480, 320)])
    let ending = try sandbox.finish("d", "--stitch", "out/p.jpg")
    #expect(ending.status == 2)
    #expect(ending.errors.contains("do not overlap the other frames: d/2.jpg\n"))
    #expect(!sandbox.exists("out"))
  }

  @Test(arguments: [("p.png", "panorama.jpg"), ("p.jpg", "takes 2 to 200 frames")])
  func whatCannotBeStitchedIsRefused(name: String, complaint: String) throws {
    try write([Self.maker.view()])
    let ending = try sandbox.finish("d", "--stitch", name)
    #expect(ending.status == 2)
    #expect(ending.errors.contains(complaint))
  }
}
