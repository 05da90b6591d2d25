import Faces
import TestSupport
import Testing

@Suite(.sideBySide) struct MissingFaceModelTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    for second in 0..<2 {
      let jpeg = CameraJPEG(Bitmaps.texture(seed: 1, 300, 200), taken: "2024:06:01 10:00:0\(second)", model: "Z 6")
      try sandbox.write("burst/\(second).jpg", jpeg.bytes)
    }
  }

  @Test(arguments: [
    ["--filter", "faces=0"], ["--filter", "taken:1999 !eyes:closed"], ["--sort", "faces"], ["--format", "{eyes}"],
    ["--json", "--faces"], ["--same-person", "burst/0.jpg", "--limit", "1"],
  ])
  func whatNeedsTheModelsSaysHowToGetThem(arguments: [String]) throws {
    let ending = try sandbox.finish(["burst"] + arguments)
    #expect(ending.status == 2)
    #expect(ending.output == "")
    #expect(ending.errors.contains("mediapipe==0.10.21"))
  }

  @Test func burstsAreRankedWithoutThemButNotPastDamagedOnes() throws {
    #expect(try sandbox.finish("burst", "--filter", "!is:best").lines.count == 1)
    for model in FaceModel.allCases {
      try sandbox.write(sandbox.home + "/.local/share/picksel/models/" + model.rawValue, "junk")
    }
    let ending = try sandbox.finish("burst", "--filter", "!is:best", "--trash")
    #expect(ending.status == 2)
    #expect(ending.errors.contains("is cut short or another version"))
    #expect(try sandbox.finish("burst").lines.count == 2)
  }

  @Test func theScreenSaysWhatIsMissingAndGoesOn() throws {
    let terminal = try sandbox.open("burst")
    try terminal.expect("1/2")
    terminal.type("Z")
    try terminal.expect("Finding faces needs")
    #expect(try terminal.finish(" \r").lines == ["burst/0.jpg"])
    #expect(try sandbox.picksel("--doctor").output.contains("davisking/dlib-models"))
  }
}
