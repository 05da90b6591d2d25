import CSystem
import Photos

import enum Host.Memory

/// Whether a photo passes a test: yes, no, or not known for one of three reasons. Only yes is shown or printed.
/// The cases are in such an order that "and" is the lesser of two.
@usableFromInline
package enum Verdict: UInt8, Sendable {
  case no
  /// It is no photo, or too damaged to say. There is nothing to wait for.
  case leftOut
  case pending
  /// It could not be read, so an answer without it is in doubt.
  case unreadable
  case yes

  @inlinable package init(_ holds: Bool) { self = holds ? .yes : .no }

  @inlinable package init<Value>(_ cell: TableCell<Value>, _ holds: (Value) -> Bool) {
    switch cell {
    case .pending: self = .pending
    case .known(let value): self.init(holds(value))
    case .failed(let failure): self.init(failure)
    }
  }

  @usableFromInline init(_ failure: ReadFailure) { self = failure.kind == .unreadable ? .unreadable : .leftOut }

  /// The negation of not known is not known.
  @inlinable package var negated: Verdict { self == .yes ? .no : self == .no ? .yes : self }

  @inlinable package func and(_ other: Verdict) -> Verdict { rawValue < other.rawValue ? self : other }

  /// What is left out leaves a doubt standing, and a wait may yet end it.
  @inlinable package func or(_ other: Verdict) -> Verdict {
    let best = rawValue > other.rawValue ? self : other
    return best == .unreadable && (self == .pending || other == .pending) ? .pending : best
  }
}

// A keystroke in the filter waits for these over a million photos, so they take verdicts as the bytes that they are.
extension [Verdict] {
  package func count(of verdict: Verdict) -> Int {
    withUnsafeBytes { Int(picksel_count_byte($0.baseAddress, $0.count, verdict.rawValue)) }
  }

  package func and(_ other: [Verdict]) -> [Verdict] {
    var result: [Verdict] = self
    result.withUnsafeMutableBytes { picksel_keep_lesser($0.baseAddress, other, Swift.min($0.count, other.count)) }
    return result
  }

  /// How many pass in each of `limit` groups, given each photo's.
  package func passes(by groups: [Int32], below limit: Int) -> [Int] {
    var counts = [Int](repeating: 0, count: limit)
    counts.withUnsafeMutableBufferPointer { counts in
      for index in 0..<Swift.min(count, groups.count) where self[index] == .yes { counts[Int(groups[index])] &+= 1 }
    }
    return counts
  }

  /// In the given order.
  package func photos(judged verdict: Verdict, atMost limit: Int = .max) -> [Int32] {
    let wanted = unsafeBitCast(verdict, to: UInt8.self)
    var photos: [Int32] = []
    withUnsafeBytes { bytes in
      guard let base = bytes.baseAddress else { return }
      var next = 0
      while photos.count < limit, let gap = Memory.offset(of: wanted, from: base + next, count: bytes.count - next) {
        next += gap
        while next < bytes.count, bytes[next] == wanted, photos.count < limit {
          photos.append(Int32(next))
          next += 1
        }
      }
    }
    return photos
  }
}

extension ArraySlice<Int32> {
  /// The verdict that each number stands for.
  package func picking(from verdicts: [Verdict]) -> [Verdict] {
    guard verdicts.contains(where: { $0 != verdicts[0] }) else {
      return Array(repeating: verdicts.first ?? .pending, count: count)
    }
    return withUnsafeBufferPointer { numbers in
      Array(unsafeUninitializedCapacity: count) { picked, filled in
        for index in 0..<numbers.count { picked[index] = verdicts[Int(numbers[index])] }
        filled = numbers.count
      }
    }
  }
}
