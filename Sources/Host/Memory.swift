import CSystem
import Glibc

/// The C library's loops over bytes, which are several times as fast as Swift's.
package enum Memory {
  /// Negative if `left` comes first, and 0 if they are equal.
  @inlinable package static func compare(_ left: UnsafeRawPointer, _ right: UnsafeRawPointer, count: Int) -> Int {
    Int(memcmp(left, right, count))
  }

  @inlinable package static func areEqual(_ left: UnsafeRawPointer, _ right: UnsafeRawPointer, count: Int) -> Bool {
    memcmp(left, right, count) == 0
  }

  /// How far on from `start` the byte first occurs.
  @inlinable package static func offset(of byte: UInt8, from start: UnsafeRawPointer, count: Int) -> Int? {
    memchr(start, Int32(byte), count).map { UnsafeRawPointer($0) - start }
  }

  /// Frees what a C library has allocated.
  package static func free(_ pointer: UnsafeMutableRawPointer) { Glibc.free(pointer) }
}

extension [UInt8] {
  /// Whether these bytes occur in it, side by side.
  package func holds(_ word: [UInt8]) -> Bool { picksel_find(self, count, word, word.count) != nil }
}
