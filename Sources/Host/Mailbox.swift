/// Carries values from a thread to the event loop, which polls `descriptor`.
package final class Mailbox<Message: Sendable>: Sendable {
  package let descriptor: Descriptor
  private let bell: Descriptor
  private let messages: Guarded<[Message]> = Guarded([])

  package init() throws(SystemError) { (descriptor, bell) = try Descriptor.pipe() }

  deinit {
    descriptor.close()
    bell.close()
  }

  package func send(_ message: Message) {
    let isFirst = messages.withLock { messages in
      messages.append(message)
      return messages.count == 1
    }
    // Not under the lock: the reader would wake, take this thread's core, and then wait for it to get one back.
    if isFirst { ring() }
  }

  /// Waits while `limit` messages are unread, so that a fast sender cannot fill the memory.
  package func waitForRoom(_ limit: Int) {
    messages.wait { $0.count < limit ? () : nil }
  }

  /// The oldest messages. It never waits, and `descriptor` stays readable while any are left.
  package func dequeue(atMost limit: Int = .max) -> [Message] {
    withUnsafeTemporaryAllocation(byteCount: 64, alignment: 1) { _ = try? descriptor.read(into: $0) }
    let (taken, hasMore) = messages.announce { messages in
      let taken = Array(messages.prefix(limit))
      messages.removeFirst(taken.count)
      return (taken, !messages.isEmpty)
    }
    if hasMore { ring() }
    return taken
  }

  private func ring() { _ = try? bell.writeSome([1]) }
}
