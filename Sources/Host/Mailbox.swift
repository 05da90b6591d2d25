import Glibc
import Synchronization

/// Carries values from a thread to the event loop, which polls `descriptor`.
package final class Mailbox<Message: Sendable>: Sendable {
  package let descriptor: Descriptor
  private let bell: Descriptor
  private let messages: Mutex<[Message]> = Mutex([])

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
  package func send(_ message: Message, backlog limit: Int) {
    while messages.withLock({ $0.count >= limit }) { usleep(300) }
    send(message)
  }

  /// Never waits.
  package func take() -> [Message] {
    messages.withLock { messages in
      if !messages.isEmpty { _ = try? descriptor.read(upTo: 1) }
      defer { messages = [] }
      return messages
    }
  }
}

/// Runs `body` on a thread of its own. Blocking calls would starve Swift's cooperative pool.
package func startThread(_ body: @escaping @Sendable () -> Void) throws(SystemError) {
  final class Work {
    let body: () -> Void
    init(_ body: @escaping () -> Void) { self.body = body }
  }
  var thread: pthread_t = pthread_t()
  let status: Int32 = pthread_create(
    &thread, nil,
    { context in
      context.map { Unmanaged<Work>.fromOpaque($0).takeRetainedValue() }?.body()
      return nil
    }, Unmanaged.passRetained(Work(body)).toOpaque())
  if status != 0 { throw SystemError(status) }
  pthread_detach(thread)
}
