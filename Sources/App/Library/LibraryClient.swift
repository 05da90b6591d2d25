import Host
import LibraryAPI
import Remote

/// The app's end of the connection to the library. It numbers the calls, and hands each reply to whoever waits for it.
package final class LibraryClient {
  /// Whether the library has recorded an operation of this run, which is what `--undo` would then find.
  private(set) var hasUndoEntry: Bool = false
  /// Why no more replies will come.
  private(set) var loss: String?
  private let connection: any LibraryConnection
  private var lastID: CallID = 0
  private var handlers: [CallID: (LibraryReply) -> Void] = [:]
  /// The other events that came while `ask` was waiting.
  private var unread: [LibraryEvent] = []

  package init(_ connection: any LibraryConnection) { self.connection = connection }

  /// Reaches the machines that the options name. A signal ends the wait for a login, and ssh with it.
  convenience init(for options: Options, connect: @escaping Switchboard.ConnectHere) throws(Failure) {
    let signals: Signals? = options.host == nil && options.destinationHost == nil ? nil : try? Signals()
    defer { signals?.restoreDefaults() }
    var stoppedBy: Int32?
    do {
      self.init(
        try Switchboard(
          host: options.host, destinationHost: options.destinationHost, program: options.remoteProgram,
          settings: options.librarySettings, connectHere: connect
        ) {
          for case .terminate(let number) in signals?.dequeue() ?? [] { stoppedBy = number }
          return stoppedBy != nil
        })
    } catch { throw stoppedBy.map(Failure.signal) ?? Failure(error.reason) }
  }

  var switchboard: Switchboard? { connection as? Switchboard }

  var descriptor: Descriptor { connection.descriptor }
  /// Whether there are events to dequeue, even if the descriptor is not readable.
  var hasUnread: Bool { !unread.isEmpty }

  /// The handler runs when the reply is passed to `dispatch`.
  package func send(_ request: LibraryRequest, then handler: ((LibraryReply) -> Void)? = nil) {
    lastID += 1
    if let handler {
      let changesAlbum: Bool = request.changesAlbums
      handlers[lastID] = { [unowned self] reply in
        if case .operated = reply { hasUndoEntry = true }
        if changesAlbum && reply.refusal == nil { hasUndoEntry = true }
        handler(reply)
      }
    }
    connection.send(Call(id: lastID, request: request))
  }

  func dequeueEvents() -> [LibraryEvent] { unread.isEmpty ? connection.dequeueEvents() : exchange(&unread, with: []) }

  func dispatch(_ event: LibraryEvent) {
    if case .reply(let id, let reply) = event { handlers.removeValue(forKey: id)?(reply) }
    if case .lost(let reason) = event { loss = reason }
  }

  /// Sleeps until there are events, or one of the other descriptors is readable.
  package func waitForEvents(or others: [Descriptor] = [], timeout: Double? = nil) {
    if !hasUnread { _ = Poll.wait(reading: [descriptor] + others, timeout: timeout) }
  }

  /// Makes a call while no list is open, and waits for its reply. A refusal is thrown.
  @discardableResult
  package func ask(_ request: LibraryRequest, progress: (_ done: Int, _ total: Int) -> Void = { _, _ in })
    throws(Failure) -> LibraryReply
  {
    var answer: LibraryReply?
    send(request) { answer = $0 }
    while true {
      if let reason = answer?.refusal ?? loss { throw Failure(reason) }
      if let answer { return answer }
      _ = Poll.wait(reading: [descriptor], timeout: nil)
      for event in connection.dequeueEvents() {
        switch event {
        case .reply where answer == nil, .lost: dispatch(event)
        case .progress(let done, let total): progress(done, total)
        default: unread.append(event)
        }
      }
    }
  }
}

extension Failure {
  static let unexpectedReply: Failure = Failure("the library gave an answer that does not fit the question")
}
