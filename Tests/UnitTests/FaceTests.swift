import Arranging
import Faces
import Geometry
import LibraryAPI
import Meaning
import Model
import Photos
import Picker
import Pixels
import Querying
import TestSupport
import Testing

/// What the picker makes of faces that the library has found, on a burst of three.
@Suite struct FaceTests {
  static func face(at x: Double, _ eyes: Face.Eyes = .open, sharpness: Double = 30, isMain: Bool = true) -> Face {
    var face = Face(box: Box(x: x - 0.05, y: 0.3, width: 0.1, height: 0.15))
    face.eyes = eyes
    face.sharpness = sharpness
    face.isMain = isMain
    return face
  }

  /// The first frame is the sharpest as a whole. A frame whose faces are nil has not been looked into.
  func burst(_ faces: [[Face]?], filter: String = "", stacks: Bool = true) throws -> Rig {
    let query = try Query(parsing: filter)
    let rig = Rig(
      names: faces.indices.map { "\($0).jpg" }, isRead: false, size: Size(width: 120, height: 40), reader: .known(0)
    ) {
      $0.rule.wantsStacks = stacks
      $0.rule.query = query
    }
    rig.learn(
      faces.enumerated().map { photo, found in
        var row = PhotoRow(photo, taken: "2024:06:01 10:00:0\(photo)", camera: "Z")
        row.likeness = .known(Likeness(bits: 0))
        row.sharpness = .known(Double(50 - photo))
        row.contents = found.map { Contents(Face.encode($0), as: .faces, basis: UInt64(Orientation.upright.rawValue)) }
        return row
      })
    rig.compareFrames(as: FrameRelation(.same))
    rig.wait()
    return rig
  }

  @Test func openEyesComeBeforeASharpFaceAndThatBeforeASharpScene() throws {
    let rig = try burst([
      [Self.face(at: 0.3, .closed, sharpness: 60)], [Self.face(at: 0.3, sharpness: 20)], [Self.face(at: 0.3)],
    ])
    #expect(rig.state.arrangement.allShown == [2])
    rig.type("B")
    #expect(rig.text.contains("eyes closed"))
    #expect(rig.text.contains("66% as sharp"))
    #expect(rig.text.contains("best face"))
  }

  @Test func starsComeBeforeEyesAndPassersByCountForNothing() throws {
    let rated = try burst([[Self.face(at: 0.3, .closed)], [Self.face(at: 0.3)]])
    rated.type("Bg1B")
    #expect(rated.state.arrangement.allShown == [0])
    let blinker = Self.face(at: 0.8, .closed, isMain: false)
    #expect(try burst([[Self.face(at: 0.3), blinker], [Self.face(at: 0.3)]]).state.arrangement.allShown == [0])
    #expect(try burst([[], [], [Self.face(at: 0.3)]]).state.arrangement.allShown == [0])
  }

  @Test func nothingIsBestWhileAFramesFacesAreUnknown() throws {
    let rig = try burst([[Self.face(at: 0.3)], nil], filter: "!is:best")
    #expect(rig.state.arrangement.allPassing == [])
    #expect(rig.state.arrangement.unread?.photos == [1])
    #expect(rig.state.arrangement.completeness.isWaiting)
  }

  @Test func eyesThatCannotBeJudgedAreNeitherOpenNorClosed() throws {
    let faces = [
      [Self.face(at: 0.3, .unclear), Self.face(at: 0.6)], [Self.face(at: 0.3)], [], [Self.face(at: 0.3, .closed)],
    ]
    for (filter, answer) in [
      "eyes:open": [1], "eyes:closed": [3], "eyes:unclear": [0], "faces>=2": [0], "faces=0": [2],
    ] {
      #expect(try burst(faces, filter: filter, stacks: false).state.arrangement.allPassing == answer, "\(filter)")
    }
    #expect(throws: QueryError.self) { try Query(parsing: "!eyes:shut") }
  }

  @Test func theZoomGoesFromFaceToFaceAndStaysOnOneBetweenFrames() throws {
    let rig = try burst(
      [[Self.face(at: 0.3), Self.face(at: 0.7)], [Self.face(at: 0.78, .closed), Self.face(at: 0.35)]], stacks: false)
    func aim() -> Int { Int((100 * rig.state.inspector.magnifier.aim.x).rounded()) }
    rig.type("Z")
    #expect(aim() == 30)
    rig.type("Z")
    #expect(aim() == 70)
    rig.press(.pageDown)
    #expect(aim() == 78)
    #expect(rig.text.contains("closed"))
    rig.type("gc")
    rig.type("Z")
    let shifts = rig.state.comparison?.panes.compactMap { rig.state.framing(of: $0, in: rig.state.stage)?.faceShift.x }
    #expect(shifts?.map { Int((100 * $0).rounded()) } == [0, 5])
    rig.type("ZZ")
    #expect(rig.state.inspector.magnifier.zoom == nil)
  }

  @Test func anyBytesGiveSomeContents() {
    var random = SeededRandom(seed: 31)
    let whole = Contents(Face.encode([Self.face(at: 0.5)]), as: .faces, basis: 7).over(
      Contents(Bytes("a"), as: .text, basis: 8))
    #expect(whole.seen(.text, basis: 8) == Bytes("a")[...])
    #expect(whole.seen(.text, basis: 7) == nil)
    for _ in 0..<500 {
      var bytes = Bytes(whole.bytes.prefix(Int(random.next() % 60)))
      if !bytes.isEmpty { bytes[Int(random.next() % UInt64(bytes.count))] = UInt8(truncatingIfNeeded: random.next()) }
      #expect(Contents(bytes: bytes[...]).seen(.faces, basis: 7).map(Face.decode)?.count ?? 0 <= 2)
    }
  }

  /// The plain way is six loops.
  @Test(arguments: [(1, 1, true), (3, 2, true), (3, 1, false), (3, 2, false)])
  func aConvolutionAgreesWithThePlainWay(side: Int, stride: Int, mixes: Bool) throws {
    var random = SeededRandom(seed: side + stride)
    func numbers(_ count: Int) -> [Float] { (0..<count).map { _ in Float(random.next() % 2001) / 1000 - 1 } }
    let (size, channels) = (18, 8)
    let input = Tensor(height: size, width: size, channels: channels)
    input.numbers.update(from: numbers(input.count), count: input.count)
    let (weights, biases) = (numbers(side * side * channels * (mixes ? channels : 1)), numbers(channels))
    let layer = Convolution(
      weights: weights, biases: biases, side: side, stride: stride, margin: .zeros, rectifies: true,
      mixingOn: mixes ? .fastest : nil)
    let (values, output) = (input.array, layer.apply(to: input).array)
    let (margin, length) = (stride == 1 ? side / 2 : 0, size / stride)
    let expected = (0..<length * length * channels).map { index in
      let (y, x, channel) = (index / channels / length, index / channels % length, index % channels)
      var sum = biases[channel]
      for tap in 0..<side * side {
        let (row, column) = (y * stride + tap / side - margin, x * stride + tap % side - margin)
        guard (0..<size).contains(row), (0..<size).contains(column) else { continue }
        for from in mixes ? 0..<channels : channel..<channel + 1 {
          sum +=
            values[(row * size + column) * channels + from]
            * weights[((mixes ? channel * side * side : 0) + tap) * channels + from]
        }
      }
      return max(0, sum)
    }
    #expect(output.count == expected.count)
    #expect(zip(output, expected).allSatisfy { abs($0 - $1) < 0.02 })
  }
}
