// swift-tools-version: 6.2
import PackageDescription

/// Pixel loops run 200 times slower unoptimized, so *hot* targets are optimized in debug builds too.
func module(_ name: String, in folder: String = "Sources", imports: [String] = [], isHot: Bool = false) -> Target {
  .target(
    name: name, dependencies: imports.map { .target(name: $0) }, path: "\(folder)/\(name)",
    swiftSettings: isHot ? [.unsafeFlags(["-O"], .when(configuration: .debug))] : [])
}

let sources: [Target] = [
  .systemLibrary(name: "CExpat"),
  .systemLibrary(name: "CNcurses"),
  .systemLibrary(name: "CSQLite"),
  .systemLibrary(name: "CXXHash"),
  .target(name: "CCodecs", dependencies: ["CSystem"], linkerSettings: ["jpeg", "png", "z"].map { .linkedLibrary($0) }),
  module("CSystem"),
  .target(name: "CProducts", dependencies: ["CSystem"], cSettings: [.unsafeFlags(["-O2"])]),
  module("Geometry", isHot: true),
  module("Host", imports: ["CSystem"], isHot: true),
  module("Input", imports: ["Geometry"]),
  module("Scrolling", imports: ["Geometry"]),
  module("Pixels", imports: ["Geometry"], isHot: true),
  module("Photos", imports: ["Geometry"], isHot: true),
  module("Tables", imports: ["Geometry", "Photos"], isHot: true),
  module("Meaning", imports: ["CProducts", "Geometry", "Host", "Photos", "Pixels", "Tables"], isHot: true),
  module("Codecs", imports: ["CCodecs", "Geometry", "Pixels"], isHot: true),
  module("Metadata", imports: ["CExpat", "CSQLite", "Codecs", "Geometry", "Photos"], isHot: true),
  module("PhotoCollection", imports: ["CSystem", "Geometry", "Metadata", "Photos", "Tables"], isHot: true),
  module("Graphics", imports: ["CSystem", "Codecs", "Geometry", "Host", "Pixels"], isHot: true),
  module(
    "Decoding",
    imports: ["CXXHash", "Codecs", "Geometry", "Host", "Meaning", "Metadata", "PhotoCollection", "Photos", "Pixels"],
    isHot: true),
  module(
    "Library",
    imports: ["CSQLite", "CSystem", "Decoding", "Host", "Meaning", "Metadata", "PhotoCollection", "Photos", "Tables"],
    isHot: true
  ),
  module("Picker", imports: ["Geometry", "Input", "PhotoCollection", "Photos", "Scrolling", "Tables"]),
  module(
    "Views", imports: ["Geometry", "Graphics", "PhotoCollection", "Photos", "Picker", "Pixels", "Scrolling", "Tables"]),
  module("Terminal", imports: ["CNcurses", "CSystem", "Geometry", "Graphics", "Host", "Input", "Pixels"], isHot: true),
  module(
    "App",
    imports: [
      "Codecs", "Decoding", "Geometry", "Graphics", "Host", "Input", "Library", "Meaning", "PhotoCollection", "Photos",
      "Picker",
      "Pixels", "Scrolling", "Tables", "Terminal", "Views",
    ]),
  .executableTarget(name: "picksel", dependencies: ["App"]),
]

/// SwiftPM rebuilds a target only for changes in what it names, so the tests name everything.
let libraries: [String] = sources.filter { $0.type == .regular }.map(\.name)
let support: [Target.Dependency] = (libraries + ["TestSupport"]).map { .target(name: $0) }

let tests: [Target] = [
  module("CTestSupport", in: "Tests"),
  module("TestSupport", in: "Tests", imports: libraries + ["CTestSupport"], isHot: true),
  module("FuzzTargets", in: "Tests", imports: libraries),
  .testTarget(name: "UnitTests", dependencies: support + ["FuzzTargets"]),
  .testTarget(name: "EndToEndTests", dependencies: support + ["picksel"]),
]

/// With a second executable in the package, `swift run` would not know which to run.
let tools: [Target] =
  Context.environment["PICKSEL_TOOLS"] == nil
  ? [] : [.executableTarget(name: "Bench", dependencies: support, path: "Tests/Bench")]

/// It links only with libFuzzer.
let fuzzer: Target = .executableTarget(name: "Fuzz", dependencies: ["FuzzTargets"], path: "Tests/Fuzz")

let package: Package = Package(
  name: "picksel", targets: sources + tests + tools + (Context.environment["PICKSEL_FUZZ"] == nil ? [] : [fuzzer]))
