import Host
import Photos
import Wire

/// One end of a stream that carries calls one way and events the other. Any thread may send.
package final class LibraryPipe: Sendable {
  private let socket: Descriptor
  /// Writing happens here, so that a sender never waits for a reader that is busy.
  private let writer: ThreadPool = ThreadPool(limit: 1)

  package init(_ socket: Descriptor) { self.socket = socket }

  /// Returns at once.
  package func send(_ message: some Encodable & Sendable) { writer.run { self.write(message) } }

  /// Returns once the other end has room for it. A failure shows at the reading end.
  package func write(_ message: some Encodable) {
    guard let coded = try? CodedValue(encoding: message) else { return }
    var bytes: Bytes = []
    MessageStream.frame(coded, onto: &bytes)
    try? socket.write(bytes)
  }

  /// Passes on each message, until the stream ends or makes no sense.
  package func receive<Message: Decodable>(_ handle: (Message) -> Void) {
    var stream = MessageStream()
    while let bytes = try? socket.read(upTo: 1 << 16), !bytes.isEmpty {
      bytes.withUnsafeBytes { stream.append($0) }
      do {
        while let coded: CodedValue = try stream.next() { handle(try coded.decode(Message.self)) }
      } catch {
        return
      }
    }
  }
}

/// What travels to a library in another process: its settings first, and then calls.
package enum PipedCall: Codable, Sendable {
  case start(LibrarySettings)
  case call(Call)
}

/// A library that runs in a child process.
package final class PipedLibrary: SharedConnection {
  /// The argument that makes the program serve calls. The number of the socket follows it.
  package static let flag: String = "--internal-library"

  private let pipe: LibraryPipe
  private let events: Mailbox<LibraryEvent>

  package init(_ settings: LibrarySettings) throws(SystemError) {
    let events = try Mailbox<LibraryEvent>()
    let pipe = LibraryPipe(try ChildProcess.startSharingStreams(flag: Self.flag))
    self.events = events
    self.pipe = pipe
    pipe.send(PipedCall.start(settings))
    try startThread {
      pipe.receive { (event: LibraryEvent) in
        events.waitForRoom(2 * LibraryEvent.mostPerTurn)
        events.send(event)
      }
      events.send(.lost(reason: "the library's process has ended"))
    }
  }

  package var descriptor: Descriptor { events.descriptor }
  package func send(_ call: Call) { pipe.send(PipedCall.call(call)) }
  package func post(_ event: LibraryEvent) { events.send(event) }

  package func dequeueEvents() -> [LibraryEvent] { events.dequeue(atMost: LibraryEvent.mostPerTurn) }
}
