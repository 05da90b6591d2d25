import Glibc

/// A file's bytes in memory that every process which maps it shares. Reading past the end of one that has since been
/// cut ends the process, so only workers map files.
package final class MappedFile {
  package let bytes: UnsafeMutableRawBufferPointer

  /// With a `length`, the file is given room for that and may be written. Otherwise it is read as it is.
  package init(_ file: Descriptor, length: Int? = nil) throws(SystemError) {
    if let length, case let status = posix_fallocate(file.number, 0, length), status != 0 { throw SystemError(status) }
    let count: Int = if let length { length } else { try file.status().size }
    let access: Int32 = length == nil ? PROT_READ : PROT_READ | PROT_WRITE
    let start: UnsafeMutableRawPointer? = count == 0 ? nil : mmap(nil, count, access, MAP_SHARED, file.number, 0)
    guard start != MAP_FAILED else { throw SystemError() }
    bytes = UnsafeMutableRawBufferPointer(start: start, count: count)
  }

  /// A copy that may be written, while the file stays as it is.
  package init(copying file: Descriptor, length: Int) throws(SystemError) {
    let start: UnsafeMutableRawPointer? = mmap(nil, length, PROT_READ | PROT_WRITE, MAP_PRIVATE, file.number, 0)
    guard start != MAP_FAILED else { throw SystemError() }
    bytes = UnsafeMutableRawBufferPointer(start: start, count: length)
  }

  deinit { if !bytes.isEmpty { munmap(bytes.baseAddress, bytes.count) } }

  /// Gives up the pages that have been read. They come back when they are read again.
  package func release() { if !bytes.isEmpty { madvise(bytes.baseAddress, bytes.count, MADV_DONTNEED) } }
}
