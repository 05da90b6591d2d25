import Glibc

/// Shared-memory objects made for another process, which removes each as it reads it.
package final class SharedMemory {
  /// The names of the objects that may still exist.
  private var names: [String] = []
  private let prefix: String = "/picksel-\(getpid())-\(UInt32.random(in: 0...UInt32.max))-"
  private var made: Int = 0

  package init() {}

  deinit { removeAll() }

  /// The new object's name, or nil if there is no room.
  package func share(_ bytes: UnsafeRawBufferPointer) -> String? {
    made += 1
    let name: String = prefix + String(made)
    let file: Int32 = shm_open(name, O_CREAT | O_EXCL | O_WRONLY, 0o600)
    guard file >= 0 else { return nil }
    defer { close(file) }
    names.append(name)
    if names.count > 1024 { shm_unlink(names.removeFirst()) }
    return write(file, bytes.baseAddress, bytes.count) == bytes.count ? name : nil
  }

  package func removeAll() {
    for name in names { shm_unlink(name) }
    names = []
  }
}
