/// Runs another program to its end.
package enum Program {
  package struct Ending {
    package let status: Int32
    /// The last line that it wrote on stderr.
    package let complaint: String
  }

  /// `take` gets what it prints, and nothing if it has been quiet for a moment. It returns false to stop the program.
  package static func run(_ command: [String], take: ([UInt8]) -> Bool) throws(SystemError) -> Ending {
    let errors = try Descriptor.inMemory()
    defer { errors.close() }
    let child = try ChildProcess(program: command[0], arguments: command, capturesOutput: true, errors: errors)
    var isWanted: Bool = true
    while isWanted {
      let isQuiet: Bool = Poll.wait(reading: [child.socket], timeout: 0.1).readable.isEmpty
      let bytes: [UInt8] = isQuiet ? [] : (try? child.socket.read(upTo: 1 << 18)) ?? []
      if bytes.isEmpty && !isQuiet { break }
      isWanted = take(bytes)
    }
    if isWanted { child.socket.close() } else { child.kill() }
    return Ending(status: try child.wait(), complaint: String(decoding: errors.lastLine, as: UTF8.self))
  }
}

extension Descriptor {
  /// The last line of a file that a program has written its complaints to.
  var lastLine: [UInt8] {
    let tail: [UInt8] = (try? read(at: max(0, status().size - 1024), count: 1024)) ?? []
    return Array(tail.split(separator: 0x0A).last ?? [])
  }
}
