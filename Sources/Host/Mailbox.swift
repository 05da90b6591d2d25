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
    messages.withLock { messages in
      if messages.isEmpty { _ = try? bell.writeSome([1]) }
      messages.append(message)
    }
  }

  /// Waits while `limit` messages are unread, so that a fast sender cannot fill the memory.
  package func waitForRoom(_ limit: Int) {
    messages.wait { $0.count < limit ? () : nil }
  }

  /// The oldest messages. It never waits, and `descriptor` stays readable while any are left.
  package func take(atMost limit: Int = .max) -> [Message] {
    messages.announce { messages in
      let taken = Array(messages.prefix(limit))
      messages.removeFirst(taken.count)
      if messages.isEmpty && !taken.isEmpty { _ = try? descriptor.read(upTo: 1) }
      return taken
    }
  }
}
