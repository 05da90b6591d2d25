// swift-tools-version: 6.0
import Foundation
import PackageDescription

/// Links a library in, where Debian and Ubuntu keep an archive of it. libjpeg and utf8proc have other names on each, and
/// conda's ncurses crashes when it is mixed with the system's.
func linkedIn(_ name: String) -> LinkerSetting {
  let archives: [String] = ["x86_64", "aarch64"].map { "/usr/lib/\($0)-linux-gnu/lib\(name).a" }
  return .linkedLibrary(archives.contains(where: FileManager.default.fileExists) ? ":lib\(name).a" : name)
}

/// Pixel loops run 200 times slower unoptimized, so *hot* targets are optimized in debug builds too.
func module(
  _ name: String, in folder: String = "Sources", imports: [String] = [], isHot: Bool = false,
  links: [LinkerSetting] = []
) -> Target {
  .target(
    name: name, dependencies: imports.map { .target(name: $0) }, path: "\(folder)/\(name)",
    swiftSettings: isHot ? [.unsafeFlags(["-O"], .when(configuration: .debug))] : [], linkerSettings: links)
}

let sources: [Target] = [
  .systemLibrary(name: "CExpat"),
  .systemLibrary(name: "CNcurses"),
  .systemLibrary(name: "CSQLite"),
  .systemLibrary(name: "CUTF8Proc"),
  .systemLibrary(name: "CXXHash"),
  .target(
    name: "CCodecs", dependencies: ["CSystem"], cSettings: [.unsafeFlags(["-O2"])],
    linkerSettings: [linkedIn("jpeg"), .linkedLibrary("png"), .linkedLibrary("z")]),
  .target(name: "CSystem", cSettings: [.unsafeFlags(["-O2"])]),
  .target(name: "CProducts", cSettings: [.unsafeFlags(["-O2", "-ffp-contract=off"])]),
  module("Geometry", isHot: true),
  module("Host", imports: ["CSystem"], isHot: true),
  module("Input", imports: ["Geometry"]),
  module("Scrolling", imports: ["Geometry", "Host"]),
  module("Pixels", imports: ["CSystem", "Geometry", "Host"], isHot: true),
  module("Photos", imports: ["CUTF8Proc", "Geometry", "Host"], isHot: true, links: [linkedIn("utf8proc")]),
  module("Tables", imports: ["Geometry", "Photos"], isHot: true),
  module("Meaning", imports: ["CProducts", "Host", "Photos", "Pixels", "Tables"], isHot: true),
  module("Codecs", imports: ["CCodecs", "Geometry", "Host", "Pixels"], isHot: true),
  module("Metadata", imports: ["CExpat", "Codecs", "Geometry", "Host", "Photos", "Pixels", "Tables"], isHot: true),
  module("Wire", imports: ["Geometry", "Photos", "Pixels"], isHot: true),
  module("Faces", imports: ["Geometry", "Host", "Meaning", "Photos", "Pixels", "Wire"], isHot: true),
  module("Model", imports: ["CSystem", "Geometry", "Host", "Photos", "Tables", "Wire"], isHot: true),
  module("Querying", imports: ["CSystem", "Geometry", "Host", "Model", "Photos", "Tables"], isHot: true),
  module("Arranging", imports: ["Geometry", "Model", "Photos", "Querying", "Tables"], isHot: true),
  module(
    "LibraryAPI", imports: ["Arranging", "Geometry", "Host", "Model", "Photos", "Pixels", "Querying", "Tables", "Wire"]),
  module("Checking", imports: ["Arranging", "Host", "LibraryAPI", "Model", "Photos", "Querying"]),
  module("MarkRules", imports: ["Geometry", "Host", "Model", "Photos"]),
  module("Storage", imports: ["CSQLite", "Host", "Photos"]),
  module(
    "Scanning",
    imports: [
      "Arranging", "CSystem", "Decoding", "Geometry", "Host", "LibraryAPI", "MarkRules", "Metadata", "Model", "Photos",
      "Storage",
      "Tables",
    ], isHot: true),
  module(
    "Catalog",
    imports: [
      "Checking", "Decoding", "Geometry", "Host", "LibraryAPI", "MarkRules", "Metadata", "Model", "Photos", "Scanning",
      "Storage",
    ]),
  module(
    "Operations",
    imports: [
      "Catalog", "Checking", "Decoding", "Geometry", "Host", "LibraryAPI", "MarkRules", "Metadata", "Model", "Photos",
      "Scanning",
      "Storage",
    ]),
  module(
    "Searching",
    imports: [
      "Arranging", "Decoding", "Faces", "Geometry", "Host", "LibraryAPI", "Meaning", "Model", "Photos", "Scanning",
      "Storage", "Wire",
    ], isHot: true),
  module(
    "LibraryService",
    imports: [
      "Catalog", "Checking", "Codecs", "Decoding", "Host", "LibraryAPI", "Meaning", "Model", "Operations", "Photos",
      "Scanning", "Searching", "Storage",
    ]),
  module("Remote", imports: ["Codecs", "Geometry", "Host", "LibraryAPI", "Model", "Photos", "Pixels", "Wire"]),
  module("Graphics", imports: ["CSystem", "Codecs", "Geometry", "Host", "Pixels"], isHot: true),
  module(
    "Decoding",
    imports: ["CXXHash", "Codecs", "Faces", "Geometry", "Host", "Meaning", "Metadata", "Photos", "Pixels", "Wire"],
    isHot: true),
  module(
    "Picker",
    imports: ["Arranging", "Geometry", "Input", "LibraryAPI", "Model", "Photos", "Querying", "Scrolling", "Tables"]),
  module(
    "Views",
    imports: [
      "Arranging", "Geometry", "Graphics", "Host", "Model", "Photos", "Picker", "Pixels", "Querying", "Scrolling",
      "Tables",
    ]),
  module(
    "Terminal", imports: ["CNcurses", "CSystem", "Geometry", "Graphics", "Host", "Input", "Pixels"], isHot: true,
    links: ["ncursesw", "tinfo"].map(linkedIn)),
  module(
    "App",
    imports: [
      "Arranging", "Geometry", "Graphics", "Host", "Input", "LibraryAPI", "Model", "Photos", "Picker", "Pixels",
      "Querying", "Remote", "Scrolling", "Tables", "Terminal", "Views", "Wire",
    ]),
  .executableTarget(
    name: "picksel", dependencies: ["App", "Decoding", "Host", "LibraryAPI", "LibraryService", "Photos", "Remote"]),
]

/// SwiftPM rebuilds a target only for changes in what it names, so the tests name everything.
let libraries: [String] = sources.filter { $0.type == .regular }.map(\.name)
let support: [Target.Dependency] = (libraries + ["TestSupport"]).map { .target(name: $0) }

/// `make test` optimizes the program, in which the tests spend their time. Optimizing the tests would only lengthen the build.
let unoptimized: [SwiftSetting] = [.unsafeFlags(["-Onone"])]

let tests: [Target] = [
  module("CTestSupport", in: "Tests"),
  module("TestSupport", in: "Tests", imports: libraries + ["CTestSupport"], isHot: true),
  module("FuzzTargets", in: "Tests", imports: libraries),
  .testTarget(name: "UnitTests", dependencies: support + ["FuzzTargets"], swiftSettings: unoptimized),
  .testTarget(name: "EndToEndTests", dependencies: support + ["picksel"], swiftSettings: unoptimized),
]

/// With a second executable in the package, `swift run` would not know which to run.
let tools: [Target] =
  Context.environment["PICKSEL_TOOLS"] == nil
  ? [] : [.executableTarget(name: "Bench", dependencies: support, path: "Tests/Bench")]

/// It links only with libFuzzer.
let fuzzer: Target = .executableTarget(name: "Fuzz", dependencies: ["FuzzTargets"], path: "Tests/Fuzz")

let package: Package = Package(
  name: "picksel", targets: sources + tests + tools + (Context.environment["PICKSEL_FUZZ"] == nil ? [] : [fuzzer]))
