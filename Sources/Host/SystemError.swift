import Glibc

/// A failed system call.
package struct SystemError: Error, Equatable, CustomStringConvertible {
  package let code: Int32

  package static let noSuchFile: SystemError = SystemError(ENOENT)
  package static let exists: SystemError = SystemError(EEXIST)
  package static let cancelled: SystemError = SystemError(ECANCELED)
  package static let inputOutput: SystemError = SystemError(EIO)
  package static let nameTooLong: SystemError = SystemError(ENAMETOOLONG)
  package static let timedOut: SystemError = SystemError(ETIMEDOUT)

  package init(_ code: Int32 = errno) { self.code = code }

  package var isMissingFile: Bool { code == ENOENT || code == ENOTDIR }
  /// Whether no file can be at the path, as opposed to one that cannot be reached.
  package var namesNoFile: Bool { isMissingFile || code == ELOOP || code == ENAMETOOLONG }
  /// Whether the next file would meet it too.
  package var isLasting: Bool { [ENOSPC, EDQUOT, EROFS, ENODEV, ENXIO, ENOTCONN, ESTALE].contains(code) }
  /// Whether making a name in a folder that exists fails like this because of the name. exFAT says that there is no
  /// such file.
  package var mayRefuseName: Bool { [EINVAL, EILSEQ, ENAMETOOLONG, ENOENT].contains(code) }
  package var isOtherFileSystem: Bool { code == EXDEV }
  package var isClosedPipe: Bool { code == EPIPE }

  /// The C library's words, fit to follow a colon.
  package var description: String {
    let text = String(cString: strerror(code))
    return text.prefix(1).lowercased() + text.dropFirst()
  }
}

/// Repeats a call that a signal interrupted, and throws if it fails.
@discardableResult
func checked<Result: SignedInteger>(_ call: () -> Result) throws(SystemError) -> Result {
  while true {
    let result: Result = call()
    if result >= 0 { return result }
    if errno != EINTR { throw SystemError() }
  }
}

extension [UInt8] {
  package init(cString: UnsafePointer<CChar>) {
    self.init(UnsafeRawBufferPointer(start: cString, count: strlen(cString)))
  }

  /// These bytes as C takes a path.
  package var cString: [CChar] { map { CChar(truncatingIfNeeded: $0) } + [0] }
}

extension [UInt8] {
  func withCString<Result>(_ body: (UnsafePointer<CChar>) -> Result) -> Result {
    withUnsafeBytes { $0.withCString(body) }
  }
}

extension UnsafeRawBufferPointer {
  /// Lends these bytes as C takes a path, without a trip to the heap.
  func withCString<Result>(_ body: (UnsafePointer<CChar>) -> Result) -> Result {
    withUnsafeTemporaryAllocation(of: CChar.self, capacity: count + 1) { buffer in
      UnsafeMutableRawBufferPointer(buffer).copyMemory(from: self)
      buffer[count] = 0
      return body(buffer.baseAddress.unsafelyUnwrapped)
    }
  }
}
