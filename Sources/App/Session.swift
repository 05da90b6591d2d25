import Decoding
import Geometry
import Graphics
import Host
import Input
import Photos
import Picker
import Terminal
import Views

/// The picker on a terminal: one loop that sleeps when idle and never touches a photo's file.
final class Session {
  private let engine: Engine
  private let terminal: Terminal
  private let signals: Signals
  private let title: String
  private let sceneMaker: SceneMaker = SceneMaker()
  private var recorder: RunRecorder?
  private var scene: Scene?
  private var lastDrawn: Double = -.infinity
  /// Whether a frame is owed at once, because the user is waiting for it.
  private var isFrameUrgent: Bool = true
  private var ending: Result<[Item], Failure>?

  private static let frameInterval: Double = 1.0 / 60

  init(engine: Engine, source: Source, signals: Signals, terminal: Terminal) {
    self.engine = engine
    self.signals = signals
    self.terminal = terminal
    title = source.title
    recorder = engine.options.settings.isReadOnly ? nil : RunRecorder(keeper: engine.keeper, source: source)
  }

  /// Returns the chosen items in the order picked, with the terminal restored.
  func run() -> Result<[Item], Failure> {
    while ending == nil { turn() }
    let result: Result<[Item], Failure> = ending ?? .failure(.cancelled)
    recorder?.finish(engine.state, at: Clock.now, isAccepted: (try? result.get()) != nil)
    engine.loader.want(visible: [], ahead: [])
    terminal.close()
    return result
  }

  private func turn() {
    var now: Double = Clock.now
    followDisplay(at: now)
    if let tick = engine.state.nextTick, now >= tick { engine.send(.tick, at: now) }
    if let due = nextFrame, now >= due { draw(at: now) }
    let hasMore: Bool = terminal.flush(at: now)
    engine.dispatch(at: now)
    if let due = recorder?.due(for: engine.state), now >= due { recorder?.record(engine.state, at: now) }
    let deadlines: [Double?] = [
      hasMore ? now : nil, nextFrame, engine.state.nextTick, engine.nextDeadline(after: now), terminal.nextDeadline,
      recorder?.due(for: engine.state),
    ]
    let readiness: Poll.Readiness = Poll.wait(
      reading: terminal.readers + [signals.descriptor] + engine.descriptors, writing: terminal.writers,
      timeout: deadlines.compactMap { $0 }.min().map { $0 - Clock.now })
    now = Clock.now
    let wasWaiting: Bool = !engine.loader.hasAllVisible
    engine.collect(readiness.readable, at: now)
    if wasWaiting && engine.loader.hasAllVisible { isFrameUrgent = true }
    for event in terminal.events(readiness, at: now) where ending == nil { handle(event, at: now) }
    if readiness.readable.contains(signals.descriptor) { handleSignals() }
    if terminal.isHungUp { end(.signal(Signals.hangUp)) }
    if let failure = engine.failure ?? engine.emptiness { end(failure) }
  }

  /// Frames for animation and for arrivals wait their turn, and wait for the link.
  private var nextFrame: Double? {
    if isFrameUrgent || terminal.needsFrame { return -.infinity }
    guard terminal.isReady, let due = engine.hasNews ? -.infinity : scene?.nextChange else { return nil }
    let isStreaming: Bool =
      engine.state.isReceivingItems && engine.state.items.count > 10_000 && scene?.frame.isMoving != true
    return max(due, lastDrawn + (isStreaming ? 0.08 : Self.frameInterval))
  }

  private func draw(at now: Double) {
    engine.send(.tick, at: now)
    let loader: Loader = engine.loader
    var surroundings: Surroundings = Surroundings(profile: terminal.choice.profile, title: title) {
      loader.pictures.best(for: $0, $1)
    }
    surroundings.progress = Survey.progress(of: engine.state, demand: engine.demand)
    let next: Scene = sceneMaker.scene(for: engine.state, in: surroundings, at: now)
    terminal.show(next.frame)
    loader.want(visible: next.visible, ahead: next.ahead)
    engine.survey.visible = next.visible.map(\.item)
    (scene, lastDrawn, isFrameUrgent, engine.hasNews) = (next, now, false, false)
  }

  private func followDisplay(at now: Double) {
    var display: Display = Display(size: terminal.size)
    let profile: DisplayProfile = terminal.choice.profile
    (display.cell, display.pixelsPerCell) = (profile.cellExtent, profile.pixelsPerCell)
    // Moving kitty's pictures costs few bytes, except through tmux, which also hides the link's speed.
    display.isSlow =
      profile.graphics == .kitty ? profile.isInsideTmux && terminal.findings.isRemote : terminal.link.isSlow
    if display != engine.state.display { engine.send(.displayChanged(display), at: now) }
  }

  private func handle(_ event: InputEvent, at now: Double) {
    switch event {
    case .key(let key): engine.send(.key(key), at: now)
    case .paste(let text): engine.send(.paste(text), at: now)
    case .mouse(let mouse): engine.send(.mouse(mouse, over: scene?.hotspot(at: mouse.point)), at: now)
    case .reply: return
    }
    isFrameUrgent = true
    while !engine.effects.isEmpty { run(engine.effects.removeFirst()) }
  }

  private func run(_ effect: Effect) {
    switch effect {
    case .finish(.accepted(let items)): ending = ending ?? .success(items)
    case .finish: end(.cancelled)
    case .suspend: suspend()
    case .redraw:
      terminal.resize()
      if !engine.loader.failed.isEmpty { engine.reload(engine.loader.failed) }
    case .copy(let items): copy(items)
    case .run(let command, let items): run(command, on: items)
    default: break
    }
  }

  private func handleSignals(ignoring ignored: [Int32] = []) {
    for signal in signals.take() {
      switch signal {
      case .resized: terminal.resize()
      case .continued: comeBack()
      case .stop: suspend()
      case .terminate(let number): if !ignored.contains(number) { end(.signal(number)) }
      }
    }
  }

  private func end(_ failure: Failure) { ending = ending ?? .failure(failure) }

  private func suspend() {
    terminal.leave()
    signals.stopProcessGroup()
    comeBack()
  }

  /// After the shell or a command has had the terminal.
  private func comeBack() {
    terminal.enter()
    engine.loader.resume(at: Clock.now)
  }

  private func copy(_ items: [Item]) {
    let text: Bytes = Bytes(items.flatMap(engine.printedFiles(of:)).joined(separator: [.newline]))
    guard text.count <= 750_000 else { return say("Too many to copy: terminals take under 1 MB", isWarning: true) }
    terminal.send(control: "\u{1B}]52;c;".utf8 + base64(text) + [7])
    say("Copied \(counted(items.count, "ID"))")
  }

  private func run(_ command: Bytes, on items: [Item]) {
    let arguments: [Bytes] = items.flatMap(engine.printedFiles(of:)).map {
      $0.first == 0x2D || $0.first == 0x2B ? Bytes("./") + $0 : $0
    }
    terminal.leave()
    do {
      let status: Int32 = try ChildProcess.runInShell(command, arguments: arguments)
      if status != 0 { say("The command ended with status \(status)", isWarning: true) }
    } catch {
      say("The command could not start: \(error)", isWarning: true)
    }
    comeBack()
    // A Ctrl-C that was meant for the command has reached us too.
    handleSignals(ignoring: Signals.keyboard)
    engine.reload(Set(items + engine.survey.visible))
  }

  private func say(_ text: String, isWarning: Bool = false) {
    engine.send(.notice(Notice(text, isWarning: isWarning)), at: Clock.now)
  }
}

extension Engine {
  /// The ending for a run that has turned out to have no items.
  var emptiness: Failure? {
    guard !state.isReceivingItems, state.items.count == 0 else { return nil }
    return .nothing("no photos found" + (skippedFolders ? "; there are subfolders, which -r would search" : ""))
  }

  /// Reads these files again, and every annotation, after a command may have changed them.
  fileprivate func reload(_ items: Set<Item>) {
    keeper.send(.refresh)
    for item in items {
      loader.forget(item)
      state.forget(item)
    }
    survey.restart()
    read(state.knowledge.facts.keys.map(subject))
  }
}
