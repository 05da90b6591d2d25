import CTestSupport
import Foundation

/// A program in a session of its own, with its output going to files. It is killed when this is dropped.
package final class Child {
  package let identifier: Int32
  private let sandbox: Sandbox
  private let stem: String
  private var status: Int32?
  private var usage = rusage()

  /// With `showsOutput`, stdout and stderr are the terminal.
  package init(
    _ command: [String], in sandbox: Sandbox, input: [UInt8]? = nil, terminal: String? = nil, showsOutput: Bool = false
  ) throws {
    self.sandbox = sandbox
    stem = sandbox.root + "/" + UUID().uuidString
    if let input { try sandbox.write(stem + ".in", input) }
    let streams = [
      input == nil ? terminal ?? "/dev/null" : stem + ".in", showsOutput ? terminal ?? "" : stem + ".out",
      showsOutput ? terminal ?? "" : stem + ".err",
    ]
    let lists = [command, sandbox.environment.map { "\($0)=\($1)" }, streams].map { $0.map { strdup($0) } + [nil] }
    defer { for word in lists.joined() { free(word) } }
    identifier =
      terminal.map { test_spawn(lists[0], lists[1], sandbox.folder, $0, lists[2]) }
      ?? test_spawn(lists[0], lists[1], sandbox.folder, nil, lists[2])
    guard identifier > 0 else {
      status = 127
      throw TestFailure("cannot start \(command)")
    }
  }

  deinit {
    guard status == nil else { return }
    kill(-identifier, SIGKILL)
    waitpid(identifier, nil, 0)
  }

  package var isRunning: Bool {
    var raw: Int32 = 0
    if status == nil, wait4(identifier, &raw, WNOHANG, &usage) == identifier {
      status = raw & 0x7F == 0 ? raw >> 8 : 128 + raw & 0x7F
    }
    return status == nil
  }

  package var output: [UInt8] { (try? sandbox.read(stem + ".out")) ?? [] }

  /// Nil while it runs.
  package var ending: Ending? {
    isRunning ? nil : Ending(status: status ?? -1, bytes: output, errors: (try? sandbox.text(stem + ".err")) ?? "")
  }

  package func signal(_ number: Int32) { kill(identifier, number) }

  /// The live processes that it has started, and that those have.
  package var children: [Int32] { Self.children(of: identifier).flatMap { [$0] + Self.children(of: $0) } }

  /// Its decoders, which a library in a child process is not.
  package var workers: [Int32] {
    children.filter {
      (try? String(contentsOfFile: "/proc/\($0)/cmdline", encoding: .utf8))?.contains("--internal-library") == false
    }
  }

  private static func children(of identifier: Int32) -> [Int32] {
    ((try? FileManager.default.contentsOfDirectory(atPath: "/proc")) ?? []).compactMap { Int32($0) }.filter {
      let fields = Self.statusFields(of: $0)
      return fields.count > 1 && fields[1] == String(identifier) && fields[0] != "Z"
    }
  }

  package static func isAlive(_ process: Int32) -> Bool { statusFields(of: process).first.map { $0 != "Z" } ?? false }

  /// Resident megabytes, with its children's and with shared pages counted once.
  package var memory: Double { total("Pss:", in: "smaps_rollup") }

  /// The most that it has had resident, added to its children's most.
  package var peakMemory: Double { total("VmHWM:", in: "status") }

  /// Once it has ended: the megabytes that it has written to files.
  package var written: Double { Double(usage.ru_oublock) * 512 / 1e6 }

  /// Seconds on a core, or NaN, which fails every comparison.
  package var processorTime: Double {
    var (clock, time) = (clockid_t(), timespec())
    guard clock_getcpuclockid(identifier, &clock) == 0, clock_gettime(clock, &time) == 0 else { return .nan }
    return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9
  }

  /// NaN if it cannot be read, so that no limit is met by accident.
  private func total(_ label: String, in file: String) -> Double {
    let sum = ([identifier] + children).reduce(0) { $0 + Self.megabytes(label, in: "/proc/\($1)/\(file)") }
    return sum > 0 ? sum : .nan
  }

  private static func megabytes(_ label: String, in file: String) -> Double {
    let line = contents(file).split(separator: "\n").first { $0.hasPrefix(label) } ?? ""
    return (Double(line.filter(\.isNumber)) ?? 0) / 1024
  }

  private static func statusFields(of process: Int32) -> [Substring] {
    contents("/proc/\(process)/stat").split(separator: ")").last?.split(separator: " ") ?? []
  }

  private static func contents(_ path: String) -> String {
    let file = open(path, O_RDONLY | O_CLOEXEC)
    defer { close(file) }
    var bytes = [UInt8](repeating: 0, count: 4096)
    let count = read(file, &bytes, 4096)
    return String(decoding: bytes.prefix(max(0, count)), as: UTF8.self)
  }
}
