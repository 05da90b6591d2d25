// swift-tools-version: 6.0
import PackageDescription

/// Pixel loops run 200 times slower unoptimized, so their targets are optimized in debug builds too.
let alwaysOptimized: [SwiftSetting] = [.unsafeFlags(["-O"], .when(configuration: .debug))]

func module(_ name: String, imports: [String] = [], isHot: Bool = false) -> Target {
  .target(name: name, dependencies: imports.map { .target(name: $0) }, swiftSettings: isHot ? alwaysOptimized : [])
}

let sources: [Target] = [
  .systemLibrary(name: "CExpat"),
  .systemLibrary(name: "CNcurses"),
  .systemLibrary(name: "CSQLite"),
  .target(name: "CCodecs", linkerSettings: ["jpeg", "png", "z"].map { .linkedLibrary($0) }),
  module("CSystem"),
  module("Geometry", isHot: true),
  module("Host", imports: ["CSystem"]),
  module("Input", imports: ["Geometry"]),
  module("Scrolling", imports: ["Geometry"]),
  module("Pixels", imports: ["Geometry"], isHot: true),
  module("Photos", imports: ["CSystem", "Geometry"], isHot: true),
  module("Codecs", imports: ["CCodecs", "Geometry", "Pixels"], isHot: true),
  module("Metadata", imports: ["CExpat", "Codecs", "Geometry", "Photos"], isHot: true),
  module("Graphics", imports: ["CSystem", "Codecs", "Geometry", "Host", "Pixels"], isHot: true),
  module("Decoding", imports: ["Codecs", "Geometry", "Host", "Metadata", "Photos", "Pixels"], isHot: true),
  module("Picker", imports: ["Geometry", "Input", "Photos", "Scrolling"]),
  module("Views", imports: ["Geometry", "Graphics", "Photos", "Picker", "Pixels", "Scrolling"]),
  module("Terminal", imports: ["CNcurses", "CSystem", "Geometry", "Graphics", "Host", "Input", "Pixels"]),
  module("Library", imports: ["CSQLite", "Host", "Metadata", "Photos"], isHot: true),
  module(
    "App",
    imports: [
      "Codecs", "Decoding", "Geometry", "Graphics", "Host", "Input", "Library", "Photos", "Picker", "Scrolling",
      "Terminal", "Views",
    ]),
  .executableTarget(name: "picksel", dependencies: ["App"]),
]

let package: Package = Package(name: "picksel", targets: sources)
