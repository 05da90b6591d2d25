import Geometry
import Graphics
import Host
import Input
import LibraryAPI
import Photos
import Picker
import Remote
import Terminal
import Views

/// The picker on a terminal: one loop that sleeps when idle and never touches a photo's file.
final class PickerLoop {
  /// The chosen photos in the order picked, with the `--expect` key that has accepted them.
  typealias Ending = Result<(photos: [PhotoID], key: String?), Failure>

  private let controller: PickerController
  private let terminal: Terminal
  private let signals: Signals
  private let title: String
  private let sceneMaker: SceneMaker = SceneMaker()
  private var recorder: RunRecorder?
  private var tip: Tip
  private var scene: Scene?
  private var lastDrawn: Double = -.infinity
  private var ending: Ending?

  private static let frameInterval: Double = 1.0 / 60

  init(
    controller: PickerController, terminal: Terminal, signals: Signals, title: String,
    recorder: RunRecorder?, tip: Tip
  ) {
    self.controller = controller
    self.terminal = terminal
    self.signals = signals
    self.title = title
    self.recorder = recorder
    self.tip = tip
    controller.news.isAwaited = true
  }

  /// Returns with the terminal restored.
  func run() -> Ending {
    while true {
      turn()
      guard let ending else { continue }
      recorder?.finish(controller.state, at: Clock.now, isAccepted: (try? ending.get()) != nil)
      controller.collection.library.send(.decode([]))
      terminal.close()
      controller.commands.finish()
      return ending
    }
  }

  private func turn() {
    var now = Clock.now
    followDisplay(at: now)
    offerTip(at: now)
    if let due = nextFrame, now >= due { draw(at: now) }
    let hasMore = terminal.flush(at: now)
    if let due = recorder?.due(for: controller.state), now >= due { recorder?.record(controller.state, at: now) }
    let deadlines: [Double?] = [
      hasMore ? now : nil, nextFrame, controller.nextDeadline, terminal.nextDeadline,
      recorder?.due(for: controller.state),
    ]
    let readiness = Poll.wait(
      reading: terminal.readers + [signals.descriptor] + controller.descriptors, writing: terminal.writers,
      timeout: deadlines.compactMap { $0 }.min().map { $0 - Clock.now })
    now = Clock.now
    tip.follow(controller.state.status.notice, at: now)
    // Keys go first, so that they act on what the screen shows.
    for event in terminal.events(readiness, at: now) where ending == nil { handle(event, at: now) }
    if ending == nil {
      controller.collect(at: Clock.now)
      runTerminalCommand()
    }
    runEffects()
    if readiness.readable.contains(signals.descriptor) { handleSignals() }
    if terminal.isHungUp { end(.signal(Signals.hangUp)) }
    if let failure = controller.collection.fatalFailure { end(failure) }
  }

  /// Frames for animation and for arrivals wait their turn, and wait for the link.
  private var nextFrame: Double? {
    if controller.news.isAwaited || terminal.needsFrame { return -.infinity }
    let planned: Double? = [scene?.nextChange, controller.loader.nextDeadline].compactMap { $0 }.min()
    guard terminal.isReady, let due = controller.news.isAny ? -.infinity : planned else { return nil }
    let state = controller.state
    let isStreaming =
      state.arrangement.completeness.isWaiting && state.photos.count > 10_000 && scene?.frame.isMoving != true
    return max(due, lastDrawn + (isStreaming ? 0.08 : Self.frameInterval))
  }

  private func draw(at now: Double) {
    controller.send(.tick, at: now)
    let state = controller.state
    var surroundings = Surroundings(profile: terminal.choice.profile, title: title) { [controller] in
      controller.loader.bitmaps.best(for: $0, ScreenLoader.turned($1, of: $0, in: state.photos))
    }
    surroundings.isFinal = { [controller] in
      controller.loader.bitmaps.isFinal($0, ScreenLoader.turned($1, of: $0, in: state.photos))
    }
    surroundings.failure = { [controller] in
      controller.loader.failure(ofExtra: ScreenLoader.turned($1, of: $0, in: state.photos), of: $0)
    }
    let next = sceneMaker.scene(for: state, in: surroundings, at: now)
    if let photo = state.focusedPhoto { controller.loader.focus(on: photo, in: state.photos) }
    controller.loader.want(
      visible: next.visible, ahead: next.ahead, of: state.photos, in: state.arrangement,
      covers: state.browser.path(ofCover:), at: now)
    terminal.show(next.frame)
    controller.findShownContents(of: next.visible.map(\.photo))
    scene = next
    lastDrawn = now
    controller.news = (isAny: false, isAwaited: false)
  }

  private func followDisplay(at now: Double) {
    let profile = terminal.choice.profile
    var display = Display(size: terminal.size)
    display.cell = profile.cellExtent
    display.pixelsPerCell = profile.pixelsPerCell
    display.drawsPixels = profile.graphics.drawsPixels
    // Moving kitty's pictures costs few bytes, except through tmux, which also hides the link's speed.
    display.isSlow =
      profile.graphics == .kitty ? profile.isInsideTmux && terminal.traits.isRemote : terminal.link.isSlow
    display.isDistant = terminal.isDistant
    if display != controller.state.display { controller.send(.displayChanged(display), at: now) }
  }

  private func offerTip(at now: Double) {
    guard !terminal.isProbing, let text = terminal.choice.advice?.tip, controller.state.status.notice == nil,
      let notice = tip.offer(text, at: now)
    else { return }
    controller.send(.notice(notice), at: now)
  }

  private func handle(_ event: InputEvent, at now: Double) {
    switch event {
    case .key(let key): controller.send(.key(key), at: now)
    case .paste(let text): controller.send(.paste(text), at: now)
    case .mouse(let mouse): controller.send(.mouse(mouse, over: scene?.hotspot(at: mouse.point)), at: now)
    case .reply: return
    }
    controller.news.isAwaited = true
    runEffects()
  }

  private func runEffects() {
    while ending == nil && !controller.terminalEffects.isEmpty {
      switch controller.terminalEffects.removeFirst() {
      case .finish(.accepted(let photos, let key)): ending = .success((photos, key))
      case .finish(.left): end(.left)
      case .finish(.cancelled): end(.cancelled)
      case .finish(.failed(let reason)): end(Failure(reason))
      case .suspend: suspend()
      case .redraw where controller.collection.link.trouble?.needsLogin == true: logIn()
      case .redraw:
        terminal.resize()
        controller.commands.watch.start()
        controller.reload(controller.loader.failed, at: Clock.now)
        controller.send(.lookingAgain, at: Clock.now)
      case .copy(let photos): copy(photos)

      }
      // Keys that were typed ahead have waited for the effect.
      controller.send(.tick, at: Clock.now)
    }
  }

  private func handleSignals(ignoring ignored: [Int32] = []) {
    for signal in signals.dequeue() {
      switch signal {
      case .resized: terminal.resize()
      case .continued: terminal.enter()
      case .stop: suspend()
      case .terminate(let number): if !ignored.contains(number) { end(.signal(number)) }
      }
    }
  }

  private func end(_ failure: Failure) { ending = ending ?? .failure(failure) }

  private func suspend() {
    terminal.leave()
    signals.stopProcessGroup()
    terminal.enter()
  }

  private func logIn() {
    terminal.leave()
    defer { terminal.enter() }
    do {
      try controller.collection.library.switchboard?.logIn {
        signals.dequeue().contains { if case .terminate = $0 { true } else { false } }
      }
    } catch { say(error.reason.capitalizedStart, isWarning: true) }
  }

  private func copy(_ photos: [PhotoID]) {
    let takesClipboard: Bool? = terminal.traits.takesClipboard
    guard takesClipboard != false else {
      return say("Not copied: this terminal does not share its clipboard.", isWarning: true)
    }
    let choice: Choice = controller.state.choice(of: photos)
    let files: [Bytes] = photos.flatMap { choice.files(of: $0, in: controller.state.photos.list) }.map(
      controller.state.photos.list.printed)
    let text = Bytes(files.joined(separator: [.newline]))
    guard text.count <= 750_000 else {
      return say("Too many to copy: terminals take under 1 MB. Select fewer photos.", isWarning: true)
    }
    terminal.send(control: "\u{1B}]52;c;".utf8 + base64(text) + [7])
    let ids: String = counted(photos.count, "ID")
    say(takesClipboard == true ? "Copied \(ids)" : "Copied \(ids), if the terminal allows it")
  }

  private func runTerminalCommand() {
    controller.commands.runOnTerminal { run in
      terminal.leave()
      run()
      terminal.enter()
      // A Ctrl-C that was meant for the command has reached us too.
      handleSignals(ignoring: Signals.keyboard)
    }
    controller.passCommandNews(at: Clock.now)
  }

  private func say(_ text: String, isWarning: Bool = false) {
    controller.send(.notice(Notice(text, isWarning: isWarning)), at: Clock.now)
  }
}
