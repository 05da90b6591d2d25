import Foundation
import Photos
import TestSupport
import Testing

/// The round trip with the real darktable, driven through its Lua interface. `make test-interop` runs it.
@Suite(.sideBySide, .serialized, .enabled(if: ProcessInfo.processInfo.environment["PICKSEL_TEST_INTEROP"] != nil))
struct DarktableTests {
  let sandbox: Sandbox
  let names = ["1.dng", "2.dng", "3.dng", "4.jpg", "5.jpg", "6.jpg"]

  init() throws {
    sandbox = try Sandbox()
    for (seed, name) in names.enumerated() {
      let picture = Bitmaps.texture(seed: seed, 128, 96)
      try sandbox.write("d/" + name, name.hasSuffix("dng") ? dng(picture, preview: picture) : CameraJPEG(picture).bytes)
    }
  }

  /// Imports the photos, runs the Lua on them as `p[1]` to `p[6]`, and returns each one's rating, colour and title.
  @discardableResult
  func darktable(_ lua: String = "") throws -> [String] {
    let script = """
      local dt = require "darktable"
      local p, out = {}, io.open("report", "w")
      for n, name in ipairs{\(names.map { "'\($0)'" }.joined(separator: ", "))} do p[n] = dt.database.import("\(sandbox.path("d"))/" .. name) end
      \(lua)
      for _, photo in ipairs(p) do
        photo.title = photo.title -- A label that Lua sets reaches the sidecar only with its next writing.
        local colours = ""
        for _, colour in ipairs{"red", "yellow", "green", "blue", "purple"} do colours = colours .. (photo[colour] and colour or "") end
        out:write(photo.rating, " ", colours, " ", photo.title, "\\n")
      end
      out:close()
      os.exit(0)
      """
    try sandbox.write("script.lua", script)
    try sandbox.shell("rm -f report")
    let display = try VirtualDisplay(in: sandbox)
    let child = try Child(["darktable", "--luacmd", "dofile('script.lua')"], in: sandbox)
    try waitUntil("darktable has ended", timeout: 90) { !child.isRunning }
    withExtendedLifetime(display) {}
    return try sandbox.text("report").split(separator: "\n").map(String.init)
  }

  func picksel() throws -> [String] {
    try sandbox.picksel("--list", "--json", "d").objects().map {
      "\($0["rating"] as? Int ?? 9) \(($0["label"] as? String ?? "").lowercased()) \($0["title"] as? String ?? "")"
    }
  }

  let keys = "46eÉté & <b><Enter>lxl1l58eSea<Enter>lx7l"
  let culled = ["4 red Été & <b>", "-1  ", "1  ", "5 green Sea", "-1 yellow ", "0  "]

  @Test func marksGoToDarktableAndComeBackChanged() throws {
    try sandbox.mark("d", keys + "0", sidecars: "always")
    #expect(try picksel() == culled)
    #expect(try darktable() == culled)
    #expect(try picksel() == culled)
    let changes = """
      p[1].rating = -1; p[1].red = false; p[1].blue = true; p[2].rating = 2; p[2].title = "Kept"; p[3].purple = true
      p[4].rating = 1; p[4].green = false; p[4].title = "Shore"; p[5].rating = 3; p[6].rating = -1
      """
    let changed = ["-1 blue Été & <b>", "2  Kept", "1 purple ", "1  Shore", "3 yellow ", "-1  "]
    #expect(try darktable(changes) == changed)
    #expect(try picksel() == changed)
  }

  @Test func importingACulledFolderChangesNoMark() throws {
    try sandbox.mark("d", keys)
    #expect(try darktable().allSatisfy { $0 == "1  " })
    #expect(try picksel() == culled)
  }

  @Test func darktablesMarksComeHereAndGoBackChanged() throws {
    let made = ["3 green Hill", "-1  ", "5  ", "2 blue ", "-1 red No", "4  "]
    let lua = """
      for n, stars in ipairs{3, -1, 5, 2, -1, 4} do p[n].rating = stars end
      p[1].green = true; p[1].title = "Hill"; p[4].blue = true; p[5].red = true; p[5].title = "No"
      """
    #expect(try darktable(lua) == made)
    #expect(try picksel() == made)
    let terminal = try sandbox.open("d")
    try terminal.settle()
    try terminal.finish("x6l1l9l9eNew<Enter>l4lxq")
    // Its database wins over a sidecar, so it reads them again only when it imports anew.
    try sandbox.shell("rm -r ~/.config/darktable")
    let reimported = try darktable()
    #expect(reimported == ["-1 red Hill", "1  ", "5 blue ", "2  New", "4 red No", "-1  "])
  }
}
