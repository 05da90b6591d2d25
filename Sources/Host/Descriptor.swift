import CSystem
import Glibc

/// An open file, pipe or socket. Whoever opens one closes it.
package struct Descriptor: Hashable, Sendable {
  package let number: Int32

  package static let standardInput: Descriptor = Descriptor(0)
  package static let standardOutput: Descriptor = Descriptor(1)
  package static let standardError: Descriptor = Descriptor(2)
  package static let readAndWrite: Int32 = O_RDWR
  package static let appending: Int32 = O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK

  package init(_ number: Int32) { self.number = number }

  package init(opening path: [UInt8], flags: Int32 = O_RDONLY, mode: mode_t = 0o600) throws(SystemError) {
    number = try checked { path.withCString { open($0, flags | O_CLOEXEC | O_NOCTTY, mode) } }
  }

  /// Opens for reading without waiting for a writer, should the path be a FIFO.
  package init(openingAtOnce path: [UInt8]) throws(SystemError) {
    try self.init(opening: path, flags: O_RDONLY | O_NONBLOCK)
  }

  package init(openingFolder path: [UInt8]) throws(SystemError) {
    try self.init(opening: path, flags: O_RDONLY | O_DIRECTORY)
  }

  /// Neither end blocks.
  package static func pipe() throws(SystemError) -> (reader: Descriptor, writer: Descriptor) {
    var ends: [Int32] = [0, 0]
    try checked { picksel_pipe(&ends) }
    return (Descriptor(ends[0]), Descriptor(ends[1]))
  }

  /// The caller must close both ends.
  static func socketPair() throws(SystemError) -> [Int32] {
    var ends: [Int32] = [0, 0]
    try checked { socketpair(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0, &ends) }
    return ends
  }

  /// An empty file that lasts for as long as it is open.
  package static func inMemory() throws(SystemError) -> Descriptor { Descriptor(try checked(picksel_memory_file)) }

  /// Returns a file in memory that holds these bytes and is ready to be read.
  package static func inMemory(holding bytes: [UInt8]) throws(SystemError) -> Descriptor {
    let file: Descriptor = try inMemory()
    try file.write(bytes)
    _ = file.rewind()
    return file
  }

  /// A name for this very file that our other processes can open.
  package var sharedPath: [UInt8] { Array("/proc/\(getpid())/fd/\(number)".utf8) }

  package var isTerminal: Bool { isatty(number) == 1 }

  package func close() { Glibc.close(number) }

  package func duplicate() throws(SystemError) -> Descriptor {
    Descriptor(try checked { fcntl(number, F_DUPFD_CLOEXEC, 0) })
  }

  /// From now on this number leads where the other does.
  package func redirect(to other: Descriptor) { picksel_redirect(number, other.number) }

  /// Goes back to the start of the file, and returns where it was.
  package func rewind() -> Int {
    defer { lseek(number, 0, SEEK_SET) }
    return lseek(number, 0, SEEK_CUR)
  }

  package func status() throws(SystemError) -> FileStatus { try FileStatus(of: self) }

  /// The time is in nanoseconds since 1970. Some mounts cannot set it, which is no error.
  func setModified(_ time: Int) {
    let modified = timespec(tv_sec: time / 1_000_000_000, tv_nsec: max(0, time % 1_000_000_000))
    futimens(number, [modified, modified])
  }

  /// Locks these bytes against every other descriptor. Returns false if another still holds them after `patience` seconds.
  package func lock(_ range: Range<Int>, patience: Double) -> Bool {
    let deadline: Double = Clock.now + patience
    while picksel_lock_range(number, Int64(range.lowerBound), Int64(range.count), true) != 0 {
      guard Clock.now < deadline else { return false }
      Clock.sleep(for: 0.002)
    }
    return true
  }

  package func unlock(_ range: Range<Int>) {
    picksel_lock_range(number, Int64(range.lowerBound), Int64(range.count), false)
  }

  package func write(_ bytes: [UInt8], at offset: Int) throws(SystemError) {
    guard try checked({ pwrite(number, bytes, bytes.count, offset) }) == bytes.count else { throw .inputOutput }
  }

  /// Each with its name. A file system that keeps none gives none.
  package var extendedAttributes: [(name: [UInt8], value: [UInt8])] {
    func read(_ name: [UInt8]?) -> [UInt8] {
      [UInt8](unsafeUninitializedCapacity: 1 << 16) { buffer, count in
        count = max(0, picksel_read_attribute(number, name?.cString, buffer.baseAddress, buffer.count))
      }
    }
    return read(nil).split(separator: 0).map { (Array($0), read(Array($0))) }
  }

  /// Has the kernel read further ahead.
  package func expectReadingInOrder() { posix_fadvise(number, 0, 0, POSIX_FADV_SEQUENTIAL) }

  /// Lets a pipe's writer run well ahead, so that the two wait less for each other.
  package func widenIfPipe() { picksel_widen_pipe(number) }

  package func stopBlocking() { _ = fcntl(number, F_SETFL, fcntl(number, F_GETFL) | O_NONBLOCK) }

  /// Makes `writeSome` return at once. The terminal is opened anew, so that the shell's own descriptor stays as it is.
  package func stopWaitingIfTerminal() {
    guard isTerminal, let again = try? Descriptor.terminal()
    else { return }
    dup2(again.number, number)
    again.close()
  }

  /// The count read: 0 at the end, or nil if nothing is ready.
  package func read(into buffer: UnsafeMutableRawBufferPointer) throws(SystemError) -> Int? {
    try unlessBlocked { Glibc.read(number, buffer.baseAddress, buffer.count) }
  }

  /// Waits for some bytes. Empty at the end.
  package func read(upTo limit: Int) throws(SystemError) -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: limit)
    while true {
      if let count = try unlessBlocked({ Glibc.read(number, &bytes, limit) }) {
        bytes.removeLast(limit - count)
        return bytes
      }
      _ = Poll.wait(reading: [self], timeout: nil)
    }
  }

  /// Fewer than `count` only at the end of the file.
  package func read(at offset: Int, count: Int) throws(SystemError) -> [UInt8] {
    var failure: SystemError?
    let bytes = [UInt8](unsafeUninitializedCapacity: count) { buffer, filled in
      while filled < count, let start = buffer.baseAddress?.advanced(by: filled) {
        let got: Int = pread(number, start, count - filled, offset + filled)
        if got < 0 && errno != EINTR { failure = SystemError() }
        if got == 0 || failure != nil { return }
        filled += max(0, got)
      }
    }
    if let failure { throw failure }
    return bytes
  }

  /// Writes what can be written without waiting, and returns the count.
  package func writeSome(_ bytes: ArraySlice<UInt8>) throws(SystemError) -> Int {
    try unlessBlocked { bytes.withUnsafeBytes { Glibc.write(number, $0.baseAddress, $0.count) } } ?? 0
  }

  /// A descriptor that does not block gives up when there has been no room for `patience` seconds.
  package func write(_ bytes: [UInt8], patience: Double? = nil) throws(SystemError) {
    var lastProgress: Double = Clock.now
    var rest: ArraySlice<UInt8> = bytes[...]
    while !rest.isEmpty {
      let count: Int = try writeSome(rest)
      if count > 0 { lastProgress = Clock.now }
      if let patience, count == 0, Clock.now >= lastProgress + patience { throw .timedOut }
      if count == 0 { _ = Poll.wait(writing: [self], timeout: patience) }
      rest = rest.dropFirst(count)
    }
  }

  private func unlessBlocked(_ call: () -> Int) throws(SystemError) -> Int? {
    do {
      return try checked(call)
    } catch {
      if error.code == EAGAIN { return nil }
      throw error
    }
  }
}
