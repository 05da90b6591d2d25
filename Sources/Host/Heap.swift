import CSystem
import Glibc

/// The C library's heap.
package enum Heap {
  /// Keeps freed memory for reuse. Faulting in fresh pages for each picture can cost more than decoding it.
  package static func hoard(_ isOn: Bool) { picksel_hoard_memory(isOn ? 1 : 0) }
  /// Gives each thread a heap of its own, which costs some memory. A background thread that loses its core while it
  /// holds a shared heap's lock would keep the keys waiting. It works only before the first thread has started.
  package static func separateThreads() { picksel_separate_arenas() }
  /// Spares page faults and TLB misses in a large table that is about to be filled, and then read all over.
  package static func useLargePages(for memory: UnsafeMutableRawBufferPointer) {
    let (start, page): (Int, Int) = (Int(bitPattern: memory.baseAddress), Int(getpagesize()))
    guard memory.count >= 1 << 21 else { return }
    madvise(UnsafeMutableRawPointer(bitPattern: start / page * page), memory.count, MADV_HUGEPAGE)
  }
  /// Hands what is free back to the kernel.
  package static func trim() { picksel_return_memory() }
}
