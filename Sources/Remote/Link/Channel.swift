import Host
import Photos

/// The sending side of a link. Any thread may write, and each write blocks until the bytes are on their way.
final class Channel: @unchecked Sendable {
  private let output: Descriptor
  private let framer: Guarded<Framer> = Guarded(Framer())
  /// The bytes that the other end has not said it has taken. Nil once nobody is there.
  private let underWay: Guarded<Int?> = Guarded(0)

  init(writingTo output: Descriptor) { self.output = output }

  /// Returns false if the message is too long. A link that has failed shows at the reading end.
  @discardableResult
  func write(_ message: some Encodable, isDense: Bool = false) -> Bool {
    framer.withLock { $0.frame(message, isDense: isDense).map(put) != nil }
  }

  /// With a count of 0, it only shows that the link is alive.
  func writeReceipt(for count: Int) { framer.withLock { _ in put(Framer.receipt(for: count)) } }

  func noteReceipt(for count: Int) { underWay.announce { $0 = $0.map { max(0, $0 - count) } } }

  /// What has been written cannot be called back, so whatever a key may make pointless waits here.
  func waitUntilFewer(than limit: Int) { underWay.wait { $0 ?? 0 < limit ? () : nil } }

  func close() { underWay.announce { $0 = nil } }

  private func put(_ frame: Bytes) {
    underWay.withLock { $0 = $0.map { $0 + frame.count } }
    try? output.write(frame)
  }
}
