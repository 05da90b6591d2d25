import Codecs
import Foundation
import Geometry
import Graphics
import Pixels
import TestSupport
import Testing

@testable import Views

/// Decodes what each pixel protocol sends, and compares it with what was meant.
@Suite struct ProtocolTests {
  static let source = Landscape(number: 3).draw(size: Size(width: 160, height: 112), aspect: 160.0 / 112)
  let image = SharedBitmap(source)
  let size = Size(width: 40, height: 12)

  func frame(y: Double = 2, _ change: (inout Picture) -> Void = { _ in }) -> Frame {
    var frame = Frame(size: size)
    var picture = Picture(image, in: Box(x: 3, y: y, width: 20, height: 7), clip: Rect(size).inset(x: 0, y: 1))
    change(&picture)
    frame.pictures = [picture]
    return frame
  }

  func screen(_ mode: GraphicsMode, _ change: (inout DisplayProfile) -> Void = { _ in }) -> Screen {
    var profile = DisplayProfile(graphics: mode, colors: .truecolor)
    change(&profile)
    return Screen(size: size, profile: profile)
  }

  func send(_ frame: Frame, to screen: Screen) -> Emulator {
    var emulator = Emulator(size: size)
    screen.show(frame)
    emulator.feed(screen.drain())
    return emulator
  }

  func texts(_ emulator: Emulator) -> [String] { emulator.strings.map { String(decoding: $0.bytes, as: UTF8.self) } }

  func kittyImage(in commands: [String]) throws -> Bitmap {
    let payload = commands.compactMap { $0.split(separator: ";").dropFirst().first }.joined()
    let sandbox = try Sandbox()
    try sandbox.write("sent.png", Array(try #require(Data(base64Encoded: payload))))
    return try sandbox.readPNG("sent.png")
  }

  @Test func forZellijASixelKeepsToWholeBands() {
    let bytes = SixelEncoder(keepsToWholeBands: true).encode(Bitmaps.plain(0x808080, 20, 76), cells: .zero)
    #expect(String(decoding: bytes, as: UTF8.self).contains("\"1;1;20;72#"))
  }

  @Test func kittyUploadsOnceThenMovesAndCropsToThePixel() throws {
    let screen = screen(.kitty)
    let first = texts(send(frame(), to: screen))
    #expect(try kittyImage(in: first) == Self.source)
    #expect(first.allSatisfy { $0.contains("q=2") && $0.utf8.count < 4200 })
    #expect(texts(send(frame(y: 1.25), to: screen)) == ["_Ga=p,i=1,p=1,x=0,y=0,w=160,h=112,X=0,Y=4,C=1,q=2"])
    #expect(texts(send(frame(y: 0.5), to: screen)) == ["_Ga=p,i=1,p=1,x=0,y=8,w=160,h=104,X=0,Y=0,C=1,q=2"])
    #expect(texts(send(Frame(size: size), to: screen)) == ["_Ga=d,d=i,i=1,p=1,q=2"])
    #expect(String(decoding: screen.farewell(), as: UTF8.self).contains("a=d,d=I,i=1"))
  }

  @Test func theSelectedStyleInPixels() throws {
    let selected = frame {
      $0.style.shape = AnyShape(RoundedRectangle(radius: 8))
      SelectionStyle(settings: .init(), accent: Color(hex: 0xFF3B30)).apply(to: &$0.style)
    }
    let sent = try kittyImage(in: texts(send(selected, to: screen(.kitty))))
    let red = Color(hex: 0xFF3B30).pixel
    #expect([sent[80, 0], sent[80, 1], sent[0, 50], sent[1, 50]].allSatisfy { $0 == red })
    #expect(sent[80, 2] != red)
    #expect(sent[0, 0] == 0)
    #expect((0..<8).contains { (1..<255).contains(sent[$0, 1] >> 24) })
    #expect(
      Color(pixel: sent[80, 50]).isNear(Color(pixel: Self.source[80, 50]).mixed(with: .black, by: 0.15), within: 2))
    // The ring spans 24 pixels, ending 8 from the edges, around a disc of 20.
    #expect(sent[150, 92] == Color.white.pixel)
    #expect(sent[129, 92] == Color.white.pixel)
    #expect(sent[148, 92] == red)
    #expect(sent[140, 102] == Color.white.pixel)
  }

  @Test func kittyCropsAroundASheet() {
    var covered = frame()
    covered.covers = [Rect(x: 10, y: 4, width: 30, height: 2)]
    let areas = texts(send(covered, to: screen(.kitty))).filter { $0.hasPrefix("_Ga=p") }.map { command in
      command.split(separator: ",").filter { $0.hasPrefix("w=") || $0.hasPrefix("h=") }.compactMap {
        Int($0.dropFirst(2))
      }.reduce(1, *)
    }
    let (whole, hidden) = (160 * 112, 104 * 32)
    #expect(areas.reduce(0, +) == whole - hidden)
  }

  @Test func kittySharedMemoryHoldsThePixelsAndIsRemoved() throws {
    var screen: Screen? = screen(.kitty) { $0.hasSharedMemory = true }
    let command = try #require(screen.flatMap { texts(send(frame(), to: $0)).first })
    let path =
      "/dev/shm"
      + String(decoding: try #require(Data(base64Encoded: String(command.split(separator: ";")[1]))), as: UTF8.self)
    #expect(FileManager.default.contents(atPath: path) == Self.source.pixels.withUnsafeBytes { Data($0) })
    screen = nil
    #expect(!FileManager.default.fileExists(atPath: path))
  }

  @Test(arguments: [false, true]) func kittyKeepsABoundedSetOfImages(isInsideTmux: Bool) {
    let screen = screen(.kitty) { $0.isInsideTmux = isInsideTmux }
    let commands = (0..<1200).flatMap { _ in
      texts(
        send(
          frame {
            $0.content = SharedBitmap(Bitmaps.plain(0, 1, 1))
            $0.box = Box(x: 1, y: 1, width: 1, height: 1)
          },
          to: screen))
    }
    let uploads = commands.filter { $0.contains("f=100") }.count
    #expect(uploads == 1200)
    #expect(uploads - commands.filter { $0.contains("d=I") }.count == (isInsideTmux ? 240 : 1024))
  }

  @Test func insideTmuxCellsNameTheImage() throws {
    let emulator = send(frame(), to: screen(.kitty) { $0.isInsideTmux = true })
    let commands = texts(emulator).filter { $0 != "Ptmux;" }
    #expect(commands.allSatisfy { $0.hasPrefix("Ptmux;\u{1B}\u{1B}_G") })
    #expect(texts(emulator).count == commands.count + 7)
    #expect(commands.last?.contains("a=p,U=1,c=20,r=7,i=16") == true)
    #expect(try kittyImage(in: commands.map { String($0.dropFirst(8).dropLast(3)) }) == Self.source)
    #expect(emulator[5, 3].foreground == Emulator.indexed + 16)
    #expect(Cell(glyph: emulator[5, 3].glyph).text == "\u{10EEEE}\u{30D}\u{30E}")
  }

  @Test(.enabled(if: installed("sixel2png"))) func sixelDecodesToThePicture() throws {
    let sent = try #require(send(frame(), to: screen(.sixel)).strings.first)
    let sandbox = try Sandbox()
    try sandbox.write("sent.six", [0x1B] + sent.bytes + [0x1B, 0x5C])
    try sandbox.shell("sixel2png -i sent.six -o sent.png")
    #expect(try sandbox.readPNG("sent.png").error(from: Self.source) < 12)
    #expect(sent.cursor == Point(x: 3, y: 2))
  }

  @Test func iTermDecodesToThePicture() throws {
    let parts = try #require(texts(send(frame(), to: screen(.iterm2))).first).split(separator: ":")
    let file = Array(try #require(Data(base64Encoded: String(parts[1]))))
    #expect(parts[0] == "]1337;File=inline=1;size=\(file.count);width=20;height=7;preserveAspectRatio=0")
    #expect(
      try JPEG.decode(file, stored: Self.source.size, part: .unit, to: Self.source.size).error(from: Self.source) < 12)
  }

  @Test(arguments: [GraphicsMode.sixel, .iterm2]) func inlinePicturesRestAndLeaveNothingBehind(mode: GraphicsMode) {
    let screen = screen(mode)
    var moving = frame()
    moving.isMoving = true
    let inMotion = send(moving, to: screen)
    #expect(inMotion.strings.isEmpty)
    #expect(inMotion[10, 5].background != -1)
    #expect(send(frame(), to: screen).strings.count == 1)
    #expect(send(frame(), to: screen).changes == 0)
    // Every cell that the larger picture covered must be written over.
    var canary = Emulator(size: size)
    canary.feed((1...size.height).flatMap { Array("\u{1B}[\($0)H\(String(repeating: "#", count: size.width))".utf8) })
    screen.show(frame { $0.box = Box(x: 3, y: 2, width: 5, height: 2) })
    canary.feed(screen.drain())
    #expect(canary.spots.filter { $0.glyph == 32 }.count == 130)
  }

  @Test func sixelKeepsWithinTheTerminalsLimit() {
    let pieces = texts(send(frame(), to: screen(.sixel) { $0.largestSixel = Size(width: 100, height: 100) }))
    #expect(pieces.map { $0.prefix { $0 != "#" }.dropFirst(10) } == ["96;96", "64;96", "96;16", "64;16"])
  }
}
