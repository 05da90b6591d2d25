import Foundation
import TestSupport
import Testing

@Suite(
  .sideBySide, .enabled(if: FileManager.default.fileExists(atPath: "/usr/share/libtimezonemap/ui/cities15000.txt")))
struct PlaceTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    let positions: [String: SIMD2<Double>?] = [
      "belem": [38.6916, -9.216], "eiffel": [48.8584, 2.2945], "home": nil, "munich": [48.1374, 11.5755],
      "ocean": [-40, -130], "porto": [41.1405, -8.6094], "zermatt": [46.0207, 7.7491],
    ]
    for (name, position) in positions {
      var jpeg = CameraJPEG(Bitmaps.scene(seed: name.count, 96, 64))
      jpeg.position = position
      try sandbox.write("trip/\(name).jpg", jpeg.bytes)
    }
  }

  func stems(_ arguments: String...) throws -> [String] {
    try sandbox.finish(["trip", "--format", "{stem}"] + arguments).lines
  }

  @Test func aPlaceIsFoundByItsTownItsRegionAndItsCountry() throws {
    let answers = [
      "place:lisbon": ["belem"], "place:Lisboa": ["belem"], "place:Лиссабон": ["belem"],
      "place:portugal": ["belem", "porto"],
      "place:paris": ["eiffel"], "place:münchen": ["munich"], "place:bavaria": ["munich"], "place:Bayern": ["munich"],
      "place:deutschland": ["munich"], "place:suisse": ["zermatt"], "!place:*": ["home", "ocean"], "place:tokyo": [],
      "place:paris,porto": ["eiffel", "porto"], "place:\"Lisbon, Portugal\"": ["belem"],
    ]
    for (filter, answer) in answers { #expect(try stems("--filter", filter) == answer, "\(filter)") }
  }

  @Test func aNameThatTheGazetteerLacksIsRefused() throws {
    for filter in ["!place:zermatt", "!place:\"zermatt\"", "!place:lisbon,zermatt", "place:portugl"] {
      let ending = try sandbox.finish("trip", "--filter", filter, "--trash")
      #expect(ending.status == 2, "\(filter)")
      #expect(ending.errors.contains("no region, country or town"), "\(filter)")
    }
    #expect(sandbox.exists("trip/zermatt.jpg"))
  }

  @Test func aRegionWithNoNameIsLeftOut() throws {
    var jpeg = CameraJPEG(Bitmaps.plain(0, 16, 16))
    jpeg.position = [43.7384, 7.4246]
    try sandbox.write("port.jpg", jpeg.bytes)
    #expect(try sandbox.finish("port.jpg", "--format", "{place}").lines == ["Monaco"])
  }

  @Test func thePlaceIsPrintedGroupedAndFiledUnder() throws {
    let places = try sandbox.finish("trip", "--json", "--group", "place").objects().map { $0["place"] as? String }
    #expect(
      places == [
        "Lisbon, Portugal", "Munich, Bavaria, Germany", "Paris, Île-de-France, France", "Porto, Portugal",
        "near Sierre, Valais, Switzerland", nil, nil,
      ])
    let copies = try sandbox.finish(
      "trip", "--filter", "place:portugal", "--copy-to", "out", "--name", "{place}/{name}")
    #expect(copies.lines == ["out/Lisbon, Portugal/belem.jpg", "out/Porto, Portugal/porto.jpg"])
  }

  @Test func theScreenShowsAndSuggestsPlaces() throws {
    let terminal = try sandbox.open("trip", "--group", "place")
    try terminal.expect("Lisbon, Portugal  1 photo")
    terminal.type("i")
    try terminal.expect("Place")
    terminal.type("/lisboa")
    try terminal.expect("place:Lisbon 1")
    _ = try terminal.finish("\u{3}")
  }

  @Test func withoutThePackageOnlyPlacesFail() throws {
    sandbox.environment["PICKSEL_WITHOUT"] = "geonames"
    for arguments in [
      ["--filter", "!place:paris"], ["--format", "{place}"], ["--copy-to", "out", "--name", "{place}/"],
    ] {
      let ending = try sandbox.finish(["trip"] + arguments)
      #expect(ending.status == 2, "\(arguments)")
      #expect(ending.errors.contains("install libtimezonemap-data"), "\(arguments)")
    }
    let lines = try sandbox.finish("trip", "--json").lines
    #expect(lines.map { $0.contains("\"place\":") } == [false, false, true, false, false, false, false])
  }
}
