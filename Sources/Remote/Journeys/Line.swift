import Host
import LibraryAPI

/// A way for any thread to call one machine's library and wait for the reply.
final class Line: Sendable {
  /// A reply that may not have come yet.
  struct Answer: Sendable {
    fileprivate let reply: Guarded<LibraryReply?> = Guarded(nil)

    var hasCome: Bool { reply.withLock { $0 != nil } }

    func wait() -> LibraryReply { reply.wait { $0 } }

    /// A refusal is thrown.
    @discardableResult
    func get() throws(LinkError) -> LibraryReply {
      let reply: LibraryReply = wait()
      if let reason = reply.refusal { throw LinkError(reason) }
      return reply
    }
  }

  private struct State {
    /// The app counts its calls upwards, and these go downwards.
    var lastID: CallID = 0
    var awaited: [CallID: Answer] = [:]
    var loss: String?
  }

  /// Nil for this machine.
  let host: String?
  let connection: any SharedConnection
  private let state: Guarded<State> = Guarded(State())

  /// Whoever reads the connection must pass its events to `claims`.
  init(_ connection: any SharedConnection, host: String?) {
    self.connection = connection
    self.host = host
  }

  var isLost: Bool { state.withLock { $0.loss != nil } }

  /// False while a library that will reconnect is waiting to.
  var isUp: Bool { (connection as? RemoteLibrary)?.isUp != false }

  func call(_ request: LibraryRequest) -> Answer {
    let answer = Answer()
    let (id, loss) = state.withLock { state in
      state.lastID -= 1
      if state.loss == nil { state.awaited[state.lastID] = answer }
      return (state.lastID, state.loss)
    }
    if let loss {
      answer.reply.announce { $0 = .refused(loss) }
    } else {
      connection.send(Call(id: id, request: request))
    }
    return answer
  }

  @discardableResult
  func ask(_ request: CrossingRequest) throws(LinkError) -> LibraryReply { try call(.crossing(request)).get() }

  /// Returns true for a reply to one of its own calls.
  func claims(_ event: LibraryEvent) -> Bool {
    if case .lost(let reason) = event {
      let orphans: [CallID: Answer] = state.withLock { state in
        state.loss = reason
        return exchange(&state.awaited, with: [:])
      }
      for answer in orphans.values { answer.reply.announce { $0 = .refused(reason) } }
    }
    guard case .reply(let id, let reply) = event, id < 0 else { return false }
    state.withLock { $0.awaited.removeValue(forKey: id) }?.reply.announce { $0 = reply }
    return true
  }

  /// For a library that the app does not read: opens it on no photos, and reads it on a thread of its own.
  func start(forwarding post: @escaping PostEvent) throws(LinkError) {
    do {
      try startThread { [self] in
        while !isLost {
          _ = Poll.wait(reading: [connection.descriptor], timeout: nil)
          for event in connection.dequeueEvents() where !claims(event) { if case .operating = event { post(event) } }
        }
      }
    } catch { throw LinkError("cannot start a thread: \(error)") }
    try call(.open(ListOptions())).get()
  }
}

extension LinkError {
  static var unexpectedReply: LinkError { LinkError("the other machine gave an answer that does not fit the question") }
}
