import Host
import LibraryAPI
import Photos
import Storage

/// Answers the calls of `LibraryAPI` from this machine's disk, in the caller's process or at the far end of a pipe.
package final class LibraryService: SharedConnection {
  private let settings: LibrarySettings
  private let events: Mailbox<LibraryEvent>
  private let list: Guarded<OpenList?> = Guarded(nil)
  private let thread: ThreadPool = ThreadPool(limit: 1)

  package init(_ settings: LibrarySettings) throws(SystemError) {
    self.settings = settings
    events = try Mailbox<LibraryEvent>()
  }

  /// Serves the process at the other end of the socket, until that closes it.
  package static func serve(_ socket: Descriptor) {
    let pipe = LibraryPipe(socket)
    var service: LibraryService?
    pipe.receive { (message: PipedCall) in
      switch message {
      case .call(let call): service?.send(call)
      case .start(let settings):
        service = try? LibraryService(settings)
        try? startThread { [service] in
          while let service {
            _ = Poll.wait(reading: [service.descriptor], timeout: nil)
            for event in service.dequeueEvents() { pipe.write(event) }
          }
        }
      }
    }
  }

  package var descriptor: Descriptor { events.descriptor }

  package func post(_ event: LibraryEvent) { events.send(event) }

  package func dequeueEvents() -> [LibraryEvent] { events.dequeue(atMost: LibraryEvent.mostPerTurn) }

  package func send(_ call: Call) {
    let respond: @Sendable (LibraryReply) -> Void = { [events] in events.send(.reply(to: call.id, $0)) }
    if list.withLock({ $0 })?.handle(call.request, respond: respond) == true { return }
    thread.run { [self] in
      do throws(StoreError) { try answer(call.request, respond: respond) } catch { respond(.refused(error.reason)) }
    }
  }

  /// Answers the requests that need no list.
  private func answer(_ request: LibraryRequest, respond: @Sendable (LibraryReply) -> Void) throws(StoreError) {
    let stores = Stores(settings: settings)
    switch request {
    case .findRun(let paths, let table):
      respond(.run(try ListPlan.findRun(on: paths, table: table, in: stores.catalog)))
    case .open(let options):
      let plan = try ListPlan(options, catalog: stores.catalog)
      let opened = try OpenList(plan, settings: settings, events: events)
      list.withLock { $0 = opened }
      // The reply goes first, so that the caller has a table for the first photos.
      respond(.opened(opened.description))
      opened.startListing()
    case .noteIdleCommand:
      try stores.noteIdleCommand()
      respond(.done)
    case .claimHint(let name): respond(stores.claimHint(name) ? .done : .refused("it has been given before"))
    case .diagnose: respond(.texts(stores.diagnosis))
    case .prepareCache: respond(.texts([try stores.prepareCache().escaped]))
    case .clearCache: respond(.count(try stores.clearCache()))
    case .downloadModel:
      let folder: Bytes = try stores.downloadModel { [events] in events.send(.progress(done: $0.done, total: $0.total))
      }
      respond(.texts([folder.text]))
    default: throw StoreError("no list is open")
    }
  }
}
