import Host
import Photos

/// What is known of the names `IMG-2.jpg`, `IMG-3.jpg` and so on. A photo need try only those that may hold its twin,
/// so thousands of namesakes take linear time.
struct NameSeries {
  /// The first number that has not been looked at.
  private(set) var next: Int = 2
  private var numbersBySample: [UInt64: [Int]] = [:]
  /// The numbers that no file had, or none that could be read.
  private var others: [Int] = []

  /// Of the numbers that have been looked at, those that a file with this sample may get, in order.
  func numbers(for sample: UInt64?) -> [Int] { (others + (sample.flatMap { numbersBySample[$0] } ?? [])).sorted() }

  /// Records what has this number, which is `next` or has been passed.
  mutating func note(_ sample: UInt64?, at number: Int) {
    next = max(next, number + 1)
    others.removeAll { $0 == number }
    if let sample { numbersBySample[sample, default: []].append(number) } else { others.append(number) }
  }

  /// A hash of a file's length and of three parts of it. Files whose samples differ are not identical.
  static func sample(ofFileAt path: Bytes) -> UInt64? {
    guard let file = try? Descriptor(openingAtOnce: path) else { return nil }
    defer { file.close() }
    guard let status = try? file.status(), status.kind == .file else { return nil }
    return try? sample(length: status.size) { try file.read(at: $0, count: partLength) }
  }

  static func sample(of transfer: Transfer) -> UInt64? {
    if let arriving = transfer.arriving { return arriving.sample }
    guard let content = transfer.content else { return sample(ofFileAt: transfer.source) }
    return sample(length: content.count) { Bytes(content[$0...].prefix(partLength)) }
  }

  private static let partLength: Int = 4096

  private static func sample(length: Int, partAt: (Int) throws -> Bytes) rethrows -> UInt64 {
    try [0, length / 2, max(0, length - partLength)].reduce(UInt64(length)) { try partAt($1).stableHash(seed: $0) }
  }
}
