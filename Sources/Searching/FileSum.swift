import Host
import Photos
import Scanning
import Storage
import Wire

/// The start of a file's SHA-256, which the index remembers for as long as the file is unchanged.
struct FileSum: Equatable {
  let start: Int

  init(_ hexadecimal: String) { start = Self.start(of: hexadecimal) }

  init(of path: Bytes, index: IndexFile?) throws(StoreError) {
    let status: FileStatus? = try? FileStatus(of: path)
    var question: Bytes = Bytes("sha256")
    question.put(status?.version(at: []).stamp, Files.canonicalPath(of: path))
    if let known = index?.answers(to: [question])[0] {
      start = known
      return
    }
    let isSettled: Bool = status?.stamp.isSettled(at: Clock.calendarTime) == true
    start = Self.start(of: try sha256(of: path))
    if isSettled { index?.store(answers: [(question, start)]) }
  }

  private static func start(of sum: String) -> Int { Int(truncatingIfNeeded: UInt64(sum.prefix(16), radix: 16) ?? 0) }
}

/// A file's SHA-256 in hexadecimal, from `sha256sum`.
func sha256(of path: Bytes) throws(StoreError) -> String {
  do throws(SystemError) {
    let file = try Descriptor(openingAtOnce: path)
    defer { file.close() }
    var output: Bytes = []
    let ending = try Program.run(["sha256sum", file.sharedPath.text]) { bytes in
      output += bytes
      return true
    }
    if ending.status == 0 && output.count > 64 { return Bytes(output.prefix(64)).text }
    throw SystemError.inputOutput
  } catch {
    throw StoreError("cannot check \(path.text) with sha256sum: \(error)")
  }
}
