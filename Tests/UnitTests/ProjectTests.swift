import App
import Foundation
import Model
import Picker
import TestSupport
import Testing

@Suite struct ProjectTests {
  /// These do no input or output.
  static let pure = ["Model", "Querying", "Arranging", "MarkRules", "Picker", "Views"]
  /// The app reaches these through `LibraryAPI` alone.
  static let library = [
    "LibraryService", "Scanning", "Catalog", "Operations", "Searching", "Checking", "MarkRules", "Storage", "Decoding",
    "Metadata", "Meaning", "Faces",
  ]

  func text(_ path: String) throws -> String {
    try String(contentsOfFile: "\(Sandbox.project)/\(path)", encoding: .utf8)
  }

  /// A warm build lets undeclared imports through.
  @Test func importsMatchTheManifest() throws {
    let manifest = try text("Package.swift").filter { !$0.isWhitespace }
    let modules = try FileManager.default.contentsOfDirectory(atPath: Sandbox.project + "/Sources")
    for module in modules {
      let files = try FileManager.default.subpathsOfDirectory(atPath: "\(Sandbox.project)/Sources/\(module)").filter {
        $0.contains(".")
      }
      let lines = try files.flatMap { try text("Sources/\(module)/\($0)").split(separator: "\n") }
      let included = modules.filter { $0 != module && lines.contains("#include \"\($0).h\"") }
      let imported = Set(
        lines.compactMap { $0.prefixMatch(of: /import (?:enum |struct )?(\w+)/).map { String($0.1) } } + included)
      #expect(imported.contains("Glibc") == (module == "Host"), "\(module)")
      if Self.pure.contains(module) { #expect(!lines.contains("import Host"), "\(module)") }
      if ["App", "Picker", "Views"].contains(module) {
        #expect(imported.intersection(Self.library) == [], "\(module)")
      }
      let entry = manifest.firstMatch(
        of: try Regex("(?:module\\(|name:)\"\(module)\",(?:imports|dependencies):\\[([^\\]]*)"))
      let declared = Set((entry?[1].substring ?? "").split { !$0.isLetter && !$0.isNumber }.map(String.init))
      #expect(imported.subtracting(["Glibc", "Synchronization"]) == declared, "\(module)")
    }
  }

  @Test func theDocsNameEveryOptionAndAction() throws {
    let docs = try FileManager.default.contentsOfDirectory(atPath: Sandbox.project + "/docs").map {
      try text("docs/\($0)")
    }.joined()
    #expect(Option.all.map { "--" + $0.name }.filter { !docs.contains($0) } == [])
    #expect(Action.allCases.map { "`\($0.rawValue)`" }.filter { !docs.contains($0) } == [])
  }
}
