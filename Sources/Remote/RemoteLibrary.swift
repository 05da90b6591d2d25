import Host
import LibraryAPI
import Model
import Photos

/// A library on another machine. For a screen it outlives its link: it starts the far end anew on the same list, and
/// asks again for whatever is safe to ask twice.
package final class RemoteLibrary: SharedConnection {
  private struct State {
    /// Nil while the link is down.
    var link: SSHLink?
    /// One that the user has just logged in to.
    var offered: SSHLink?
    var mayReconnect: Bool
    var loss: String?
    var orders: StandingOrders = StandingOrders()
    var list: PhotoList = PhotoList()
    /// How the list was opened, and when by the far end's clock, in nanoseconds.
    var opening: (options: ListOptions, time: Int)?
    var isOpen: Bool = false
    var hasListEnded: Bool = false
    /// Whether an earlier far end had got to the end of the list.
    var isListedAgain: Bool = false
  }

  private let host: String
  private let program: Bytes?
  private let settings: LibrarySettings
  private let state: Guarded<State>
  private let events: Mailbox<LibraryEvent>
  private let pictures: PictureReceiver

  /// No caller uses this number.
  private static let reopening: CallID = 0
  private static let longestLogin: Double = 20

  /// Returns once the far end has answered. `givesUp` is as for `SSHLink`.
  init(host: String, program: Bytes?, settings: LibrarySettings, mayPrompt: Bool, givesUp: () -> Bool) throws(LinkError)
  {
    let link = try SSHLink(to: host, program: program, mayPrompt: mayPrompt, givesUp: givesUp)
    self.host = host
    self.program = program
    self.settings = settings
    state = Guarded(State(link: link, mayReconnect: settings.isInteractive))
    pictures = PictureReceiver(cache: settings.cacheFolder.map { PictureCache(in: $0, host: host) })
    link.send { .start(settings) }
    do {
      events = try Mailbox()
      try startThread { self.keepUp(link) }
      if settings.isInteractive { try startThread { [pictures] in pictures.cache?.trim(to: settings.cacheSize ?? 0) } }
    } catch { throw LinkError("cannot start a thread: \(error)") }
  }

  package var descriptor: Descriptor { events.descriptor }

  var isUp: Bool { state.withLock { $0.link != nil } }

  package func dequeueEvents() -> [LibraryEvent] { events.dequeue(atMost: LibraryEvent.mostPerTurn) }

  package func post(_ event: LibraryEvent) { events.send(event) }

  package func send(_ call: Call) {
    state.announce { state in
      if case .decode(let wishes) = call.request {
        let remote: [RemoteWish] = wishes.map {
          RemoteWish(wish: $0, path: $0.file ?? state.list.id(of: $0.want.photo))
        }
        pictures.replaceWishes(with: remote)
        state.link?.send { [pictures] in .wishes(pictures.described(remote)) }
        return
      }
      if case .open(let options) = call.request {
        state.opening = (options, Int((Clock.calendarTime + (state.link?.clockOffset ?? 0)) * 1e9))
      }
      // The run is ending, and must not wait for a link that may never come back.
      if case .finish = call.request { state.mayReconnect = false }
      state.orders.note(call)
      if let link = state.link { write(call, to: link) } else { refuseCalls(in: &state, hadBeenSent: false) }
    }
  }

  /// Lets ssh have the terminal, to ask for a password.
  func logIn(givesUp: () -> Bool) throws(LinkError) {
    let link = try SSHLink(to: host, program: program, mayPrompt: true, givesUp: givesUp)
    state.announce { $0.offered = link }
  }

  func hangUp() {
    state.announce { state in
      state.mayReconnect = false
      state.link?.hangUp()
    }
  }

  private func write(_ call: Call, to link: SSHLink) {
    var request: LibraryRequest = call.request
    var isDense: Bool = false
    switch request {
    case .markLate(var all):
      for index in all.indices {
        all[index].given += link.clockOffset
        all[index].listed += link.clockOffset
      }
      request = .markLate(all)
    case .relist(let output, let fields):
      let separator: UInt8 = output.contains(0) ? 0 : .newline
      request = .relist(RemotePath.removing(host: host, fromLines: output, separator: separator), fields: fields)
    case .crossing(.store(let bytes, _, _, _)): isDense = bytes.count > 16_384
    default: break
    }
    link.send(isDense: isDense) { [request] in
      .call(Call(id: call.id, request: request))
    } tooLong: { [events] in
      events.send(.reply(to: call.id, .refused("that is too much to send at once; choose fewer photos")))
    }
  }

  private func refuseCalls(in state: inout State, hadBeenSent: Bool) {
    let reason: String =
      state.loss ?? "the link to \(host) \(hadBeenSent ? "dropped before it had answered" : "is down")"
    for id in state.orders.withdraw(all: state.loss != nil) { events.send(.reply(to: id, .refused(reason))) }
  }

  /// Reads one link after another, until there can be no more.
  private func keepUp(_ first: SSHLink) {
    var link: SSHLink? = first
    var loss: String = ""
    while let current = link {
      guard case .dropped(let reason) = current.receive({ take($0, from: current) }) else {
        loss = "\(host) has sent something that makes no sense"
        break
      }
      loss = "the link to \(host) has dropped: \(reason)"
      let goesOn: Bool = state.withLock { state in
        state.link = nil
        guard state.mayReconnect && state.isOpen else { return false }
        events.send(.link(LinkTrouble(reason: "The link to \(host) is down. Reconnecting…")))
        refuseCalls(in: &state, hadBeenSent: true)
        return true
      }
      link = goesOn ? reconnect() : nil
    }
    state.withLock { state in
      state.link = nil
      state.loss = loss
      refuseCalls(in: &state, hadBeenSent: true)
      events.send(.lost(reason: loss))
    }
  }

  /// A refused login is not tried again unasked, since servers lock out those who do.
  private func reconnect() -> SSHLink? {
    var pause: Double = 0.25
    while true {
      state.wait(until: Clock.now + pause) { $0.offered != nil || !$0.mayReconnect }
      guard state.withLock({ $0.mayReconnect }) else { return nil }
      let deadline: Double = Clock.now + Self.longestLogin
      do {
        let link: SSHLink =
          if let offered = state.withLock({ $0.offered.take() }) { offered } else {
            try SSHLink(to: host, program: program, mayPrompt: false) {
              Clock.now > deadline || state.withLock { !$0.mayReconnect }
            }
          }
        state.withLock { state in
          guard var options = state.opening?.options else { return }
          options.known = KnownPhotos(state.list, opened: state.opening?.time ?? 0)
          options.namedAlbums = []
          link.send { [settings] in .start(settings) }
          write(Call(id: Self.reopening, request: .open(options)), to: link)
        }
        return link
      } catch {
        pause = error.isLoginRefused ? 86_400 : min(4, 2 * pause)
        if error.isLoginRefused {
          events.send(.link(LinkTrouble(reason: "The link to \(host) is down.", needsLogin: true)))
        }
      }
    }
  }

  /// Returns false if the message makes no sense.
  private func take(_ message: FarMessage, from link: SSHLink) -> Bool {
    events.waitForRoom(2 * LibraryEvent.mostPerTurn)
    let count: Int = state.withLock { $0.list.count }
    switch message {
    case .event(let event):
      guard event.isSound(among: count) else { return false }
      forgetPictures(after: event)
      state.withLock { state in adapt(event, from: link, in: &state).map(events.send) }
    case .picture(let want, let picture):
      guard want.photo < count else { return false }
      events.send(.decoded(want, pictures.take(picture, for: want)))
    case .finished(let want, let isFromPreview, let stamp):
      pictures.finish(want, isFromPreview: isFromPreview, stamp: stamp)
      events.send(.decoded(want, .finished(isFromPreview: isFromPreview)))
    case .unchanged(let want): for news in pictures.recall(want) { events.send(.decoded(want, news)) }
    }
    return true
  }

  private func forgetPictures(after event: LibraryEvent) {
    if case .decoded(let want, _) = event { pictures.fulfil(want) }
    guard case .reply(_, .operated(let report)) = event else { return }
    for item in report.items where item.hasLeft { for file in item.files { pictures.cache?.forget(file.from) } }
  }

  /// Returns the event as the caller should see it, or nil if it has seen it from an earlier far end.
  private func adapt(_ event: LibraryEvent, from link: SSHLink, in state: inout State) -> LibraryEvent? {
    state.orders.note(event)
    switch event {
    case .reply(Self.reopening, let reply):
      guard state.link == nil else { return nil }
      guard case .opened = reply else {
        link.hangUp()
        return nil
      }
      state.link = link
      state.isListedAgain = state.hasListEnded
      for call in state.orders.all { write(call, to: link) }
      link.send { [pictures] in .wishes(pictures.described(pictures.unfulfilled)) }
      return .link(nil)
    case .reply(let id, .opened(var list)):
      state.isOpen = true
      list.traits.host = host
      list.traits.hasFiles = true
      return .reply(to: id, .opened(list))
    case .reply(let id, .refused(let reason)) where !state.isOpen:
      return .reply(to: id, .refused(attributed(reason)))
    case .reply(let id, .operated(let report)): return .reply(to: id, .operated(attributed(report)))
    case .reply(let id, .landed(let report, let targets)):
      return .reply(to: id, .landed(attributed(report), targets: targets))
    case .reply(let id, .shipment(var shipment)):
      shipment.report = attributed(shipment.report)
      return .reply(to: id, .shipment(shipment))
    case .leftBehind(let notices): return .leftBehind(notices.map(attributed))
    case .listWarning(let warning): return .listWarning(attributed(warning))
    case .listed(let block, _, _, _): state.list.append(block)
    case .parted(let pairs): state.list.part(pairs)
    case .search(.modelReady): state.orders.vectors.map { write(Call(id: Self.reopening, request: $0), to: link) }
    case .listEnded: if exchange(&state.hasListEnded, with: true) { return nil }
    case .unlisted, .subfoldersFound, .unfinishedSelection: if state.isListedAgain { return nil }
    default: break
    }
    return event
  }

  /// The far end names its files by their own paths, which would pass for this machine's.
  private func attributed(_ message: String) -> String { "on \(host): \(message)" }

  private func attributed(_ report: OperationReport) -> OperationReport {
    var named: OperationReport = report
    named.problems = report.problems.map(attributed)
    named.notices = report.notices.map(attributed)
    return named
  }
}
