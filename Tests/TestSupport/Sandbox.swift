import CTestSupport
import Foundation
import Host

package struct TestFailure: Error, CustomStringConvertible {
  package let description: String

  package init(_ description: String) { self.description = description }
}

/// How a program ended.
package struct Ending: Equatable, Sendable {
  /// 128 plus the number for a signal.
  package var status: Int32
  package var bytes: [UInt8]
  package var errors: String

  package init(status: Int32, bytes: [UInt8], errors: String) {
    self.status = status
    self.bytes = bytes
    self.errors = errors
  }

  package var output: String { String(decoding: bytes, as: UTF8.self) }
  package var lines: [String] { output.split(separator: "\n").map(String.init) }
  /// The lines of stderr, less the hint that a first mark brings.
  package var complaints: [Substring] { errors.split(separator: "\n").filter { !$0.contains("--write-sidecars PATH") } }

  /// Each line as a JSON object.
  package func objects() throws -> [[String: Any]] {
    try bytes.split(separator: 10).map {
      guard let object = try JSONSerialization.jsonObject(with: Data($0)) as? [String: Any] else {
        throw TestFailure("not an object")
      }
      return object.filter { !($0.value is NSNull) }
    }
  }
}

/// A working folder and a HOME of its own, removed afterwards.
package final class Sandbox {
  package let root: String
  package var environment: [String: String]
  package var folder: String { root + "/work" }
  package var home: String { root + "/home" }
  package var catalog: String { home + "/.local/share/picksel/catalog.sqlite" }

  package static let project = URL(fileURLWithPath: #filePath + "/../../..").standardized.path
  /// The binary built beside the tests, unless another is named.
  package static let binary =
    ProcessInfo.processInfo.environment["PICKSEL_BINARY"]
    ?? Bundle.main.bundleURL.appendingPathComponent("picksel").path

  package init() throws {
    root =
      FileManager.default.temporaryDirectory.resolvingSymlinksInPath().path + "/picksel-" + UUID().uuidString.prefix(8)
    let path =
      (Self.binary as NSString).deletingLastPathComponent + ":"
      + (ProcessInfo.processInfo.environment["PATH"] ?? "/usr/bin")
    environment = [
      "HOME": root + "/home", "PATH": path, "TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8",
    ]
    // No test reaches a host that it has not set up.
    environment["PICKSEL_SSH"] = "false"
    environment["PICKSEL_LIBRARY"] = ProcessInfo.processInfo.environment["PICKSEL_LIBRARY"]
    for folder in [folder, home] {
      try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
    }
  }

  deinit { try? FileManager.default.removeItem(atPath: root) }

  package func path(_ name: String) -> String { name.hasPrefix("/") ? name : folder + "/" + name }
  package func exists(_ name: String) -> Bool { FileManager.default.fileExists(atPath: path(name)) }
  package func read(_ name: String) throws -> [UInt8] { Array(try Data(contentsOf: URL(fileURLWithPath: path(name)))) }
  package func text(_ name: String) throws -> String { String(decoding: try read(name), as: UTF8.self) }
  package func write(_ name: String, _ text: String) throws { try write(name, Array(text.utf8)) }

  package func write(_ name: String, _ bytes: [UInt8]) throws {
    try FileManager.default.createDirectory(
      atPath: (path(name) as NSString).deletingLastPathComponent, withIntermediateDirectories: true)
    try Data(bytes).write(to: URL(fileURLWithPath: path(name)))
  }

  /// Linux will not run a file that is open for writing, and any child that another test starts meanwhile would hold it open.
  package func writeProgram(_ name: String, _ script: String) throws {
    try write(name + ".text", script)
    try shell("install '\(name).text' '\(name)' && rm '\(name).text'")
  }

  /// Runs picksel with no terminal.
  @discardableResult
  package func picksel(_ arguments: String..., input: [UInt8]? = nil) throws -> Ending {
    try run([Self.binary] + arguments, input: input)
  }

  /// Runs a script that must succeed.
  @discardableResult
  package func shell(_ script: String) throws -> Ending {
    let ending = try run(["bash", "-c", script])
    guard ending.status == 0 else { throw TestFailure("status \(ending.status) from: \(script)\n\(ending.errors)") }
    return ending
  }

  package func run(_ command: [String], input: [UInt8]? = nil, timeout: Double = 120) throws -> Ending {
    let child = try Child(command, in: self, input: input, terminal: nil)
    try waitUntil("\(command) ends", timeout: timeout) { child.ending != nil }
    return child.ending ?? Ending(status: -1, bytes: [], errors: "")
  }

  /// Has programs started from now on meet trouble with the files under `folder`, as the fixture describes.
  package func interpose(on folder: String, _ settings: [String: String]) throws {
    let library = root + "/interpose.so"
    if !exists(library) {
      try shell("clang -shared -fPIC -O1 -o \(library) '\(Self.project)/Tests/Fixtures/interpose.c'")
    }
    environment.merge(settings.merging(["LD_PRELOAD": library, "TROUBLE_FOLDER": folder]) { $1 }) { $1 }
  }
}

package func waitUntil(_ what: @autoclosure () -> String, timeout: Double = 30, _ condition: () throws -> Bool) throws {
  let start = Clock.now
  while !(try condition()) {
    guard Clock.now < start + timeout else { throw TestFailure("timed out waiting until \(what())") }
    usleep(Clock.now - start < 0.1 ? 500 : Clock.now - start < 2 ? 2000 : 10_000)
  }
}

/// Whether to run a test that needs these programs. `make test` installs them all, so there none may be skipped.
package func installed(_ programs: String...) -> Bool {
  let environment = ProcessInfo.processInfo.environment
  return environment["PICKSEL_TEST_ALL"] != nil
    || programs.allSatisfy { name in
      (environment["PATH"] ?? "").split(separator: ":").contains { access("\($0)/\(name)", X_OK) == 0 }
    }
}

/// A folder of real cameras' files with an `EXPECTED.tsv`, if there is one.
package let samplePhotos: String? = [
  ProcessInfo.processInfo.environment["PICKSEL_PHOTOS"], Sandbox.project + "/../shared/photos",
]
.compactMap { $0 }.first { FileManager.default.fileExists(atPath: $0 + "/EXPECTED.tsv") }
