import Host
import LibraryAPI
import Model
import Photos

/// The app's one connection. Calls go to the library that has the photos, on this machine or another, except those that
/// involve a second machine: an operation, its record for `--undo`, and the undoing.
package final class Switchboard: LibraryConnection, Sendable {
  package typealias ConnectHere = @Sendable (LibrarySettings) throws(SystemError) -> any SharedConnection

  private struct State {
    /// The libraries that the app does not read, by their hosts.
    var others: [String?: Line] = [:]
    var hasScreen: Bool = false
    var isStopped: Bool = false
    var errandCount: Int = 0
  }

  private let main: Line
  /// No other host is ever reached, except one that an earlier command line named and whose operation is being undone.
  private let namedHosts: [String?]
  private let program: Bytes?
  private let settings: LibrarySettings
  private let connectHere: ConnectHere
  private let state: Guarded<State> = Guarded(State())
  private let errands: ThreadPool = ThreadPool(limit: 1)

  /// Logs in to both hosts now, while ssh can have the terminal. `givesUp` is asked ten times a second meanwhile.
  package init(
    host: String?, destinationHost: String?, program: Bytes?, settings: LibrarySettings,
    connectHere: @escaping ConnectHere,
    givesUp: () -> Bool
  ) throws(LinkError) {
    namedHosts = [nil, host, destinationHost]
    self.program = program
    self.settings = settings
    self.connectHere = connectHere
    main = try Self.connect(
      to: host, program: program, settings: settings, here: connectHere, mayPrompt: true, givesUp: givesUp)
    if destinationHost != nil { _ = try line(to: destinationHost, program: program, givesUp: givesUp) }
  }

  package var descriptor: Descriptor { main.connection.descriptor }

  package func dequeueEvents() -> [LibraryEvent] {
    main.connection.dequeueEvents().filter { event in
      guard case .lost = event, state.withLock({ $0.errandCount > 0 }) else { return !main.claims(event) }
      // The app must first hear what has been done.
      _ = main.claims(event)
      errands.run { self.main.connection.post(event) }
      return false
    }
  }

  /// While the screen is up, ssh cannot prompt for anything.
  package func setHasScreen(_ isOn: Bool) { state.withLock { $0.hasScreen = isOn } }

  package func logIn(givesUp: () -> Bool) throws(LinkError) {
    try (main.connection as? RemoteLibrary)?.logIn(givesUp: givesUp)
  }

  /// Ends every ssh, so that none outlives the program on a dead link.
  package func hangUp() { for line in allLines { (line.connection as? RemoteLibrary)?.hangUp() } }

  package func send(_ call: Call) {
    switch call.request {
    case .act(.operate(let operation), let choice)
    where main.host != nil || operation.folders.contains { RemotePath($0) != nil }:
      state.withLock { $0.isStopped = false }
      answer(call) { () throws(LinkError) in .operated(try self.operate(operation, on: choice)) }
    case .undo(let id, let skips):
      state.withLock { $0.isStopped = false }
      answer(call) { () throws(LinkError) in try self.undo(id, skips: skips) }
    case .act(.saveAlbum, _) where main.host != nil, .album(.delete) where main.host != nil: changeAlbum(call)
    case .loadGazetteer where main.host != nil:
      answer(call) { () throws(LinkError) in try self.home().call(.loadGazetteer).get() }
    case .stopOperating:
      stop()
    case .finish where state.withLock({ $0.errandCount > 0 }):
      stop()
      errands.run { self.main.connection.send(call) }
    default: main.connection.send(call)
    }
  }

  private var allLines: [Line] { [main] + state.withLock { $0.others.values } }

  private var isStopped: Bool { state.withLock { $0.isStopped } }

  private func stop() {
    state.withLock { $0.isStopped = true }
    for line in allLines { line.connection.send(Call(id: 0, request: .stopOperating)) }
  }

  private func answer(_ call: Call, _ work: @escaping @Sendable () throws(LinkError) -> LibraryReply) {
    state.withLock { $0.errandCount += 1 }
    errands.run { [self] in
      var reply: LibraryReply
      do throws(LinkError) { reply = try work() } catch { reply = .refused(error.reason) }
      main.connection.post(.reply(to: call.id, reply))
      state.withLock { $0.errandCount -= 1 }
    }
  }

  /// It is on record here before any file is touched there.
  private func operate(_ typed: FileOperation, on choice: Choice) throws(LinkError) -> OperationReport {
    let hosts = Set(typed.folders.map { RemotePath($0)?.host })
    let host: String? = hosts.first ?? main.host
    guard hosts.count <= 1 else {
      throw LinkError("a copy and its backup must go to one machine; make the other with a second command")
    }
    guard namedHosts.contains(host) else {
      throw LinkError(
        "only the command line can name a host, as in --copy-to \(typed.folder.escaped); for a folder on this machine, begin it with ./"
      )
    }
    guard main.isUp else { throw LinkError("the link to \(main.host ?? "") is down") }
    let destination: Line = try line(to: host, program: program) { isStopped }
    let journey: Journey? =
      typed.isDryRun
      ? nil : try record(Journey(typed.kind, from: main.host, to: host, folder: typed.folder, program: program))
    var operation: FileOperation = typed
    operation.folder = RemotePath(typed.folder)?.path ?? typed.folder
    operation.backupFolder = typed.backupFolder.map { RemotePath($0)?.path ?? $0 }
    operation.ticket = journey?.ticket
    operation.crossesMachines = host != main.host
    var report = OperationReport(operation.kind)
    if operation.crossesMachines {
      report = Courier(operation, on: choice, from: main, to: destination, isStopped: { self.isStopped }, post: post)
        .run()
      report.id = report.items.count > (operation.kind == .move ? 0 : report.foundCount) ? journey?.id : nil
    } else {
      let reply: LibraryReply = main.call(.act(.operate(operation), on: choice)).wait()
      if case .operated(let done) = reply {
        report.add(done.naming(from: host, to: host))
        report.id = done.id == nil ? nil : journey?.id
      } else {
        let doubt: String = main.isUp ? "" : "; part of it may have been done, which picksel --undo reverses"
        report.problems = [(reply.refusal ?? LinkError.unexpectedReply.reason) + doubt]
      }
    }
    if let journey, !report.wasStopped, report.problems.count <= report.refused.count {
      _ = try? home().ask(.complete(journey: journey.id))
    }
    return report
  }

  /// The change goes out at once, in its turn among the app's calls.
  private func changeAlbum(_ call: Call) {
    let journey = Journey(nil, from: main.host, to: main.host, folder: [], program: program)
    let change: Line.Answer = main.call(.ticketed(journey.ticket, call.request))
    answer(call) { [self] in
      let reply: LibraryReply = change.wait()
      if reply.refusal == nil { _ = try? record(journey) }
      return reply
    }
  }

  private func undo(_ id: Int?, skips: Bool) throws(LinkError) -> LibraryReply {
    let reply: LibraryReply = try home().call(.undo(id, skips: skips)).wait()
    guard case .journey(let journey) = reply else { return reply }
    let report: OperationReport =
      skips
      ? journey.blankUndoing
      : journey.undo(isDryRun: settings.isReadOnly) { host throws(LinkError) in
        try line(to: host, program: program ?? journey.program) { isStopped }
      }
    if !settings.isReadOnly && !report.canBeRetried && !report.wasStopped {
      try home().ask(.forget(journey: journey.id))
    }
    return .operated(report)
  }

  private func record(_ journey: Journey) throws(LinkError) -> Journey {
    guard case .journey(let recorded) = try home().ask(.record(journey)) else { throw .unexpectedReply }
    return recorded
  }

  private var post: PostEvent { { [main] in main.connection.post($0) } }

  private func home() throws(LinkError) -> Line { try line(to: nil, program: nil) { false } }

  /// One whose link has dropped is made anew.
  private func line(to host: String?, program: Bytes?, givesUp: () -> Bool) throws(LinkError) -> Line {
    if host == main.host { return main }
    if let known = state.withLock({ $0.others[host] }), !known.isLost { return known }
    var plain: LibrarySettings = settings
    plain.isInteractive = false
    let line: Line = try Self.connect(
      to: host, program: program, settings: plain, here: connectHere, mayPrompt: state.withLock { !$0.hasScreen },
      givesUp: givesUp)
    try line.start(forwarding: post)
    state.withLock { $0.others[host] = line }
    return line
  }

  private static func connect(
    to host: String?, program: Bytes?, settings: LibrarySettings, here: ConnectHere, mayPrompt: Bool,
    givesUp: () -> Bool
  ) throws(LinkError) -> Line {
    if let host {
      return Line(
        try RemoteLibrary(host: host, program: program, settings: settings, mayPrompt: mayPrompt, givesUp: givesUp),
        host: host)
    }
    do { return Line(try here(settings), host: nil) } catch { throw LinkError("cannot start the library: \(error)") }
  }
}
