import CSystem
import Geometry
import Graphics
import Host
import Input

/// The controlling terminal: its only reader and its only writer. Nothing here blocks, except entering and leaving,
/// for a few seconds at most.
package final class Terminal {
  package private(set) var size: Size = .zero
  package private(set) var choice: DrawingChoice
  package private(set) var link: Link
  package private(set) var isHungUp: Bool = false
  /// Whether it had stopped reading when it was last left.
  package private(set) var isStuck: Bool = false
  private let preferences: DrawingPreferences
  private let curses: Curses
  private let device: Descriptor
  private let probe: Probe
  private var screen: Screen
  private var parser: InputParser = InputParser()
  private var lastInput: Double = 0
  private var probeStart: Double = 0
  private var unsent: ArraySlice<UInt8> = []
  private var isOpen: Bool = false

  private static let modesOn: String = "\u{1B}[?2004h"
  private static let mouseOn: String = "\u{1B}[?1000h\u{1B}[?1002h\u{1B}[?1006h"
  private static let modesOff: String =
    "\u{1B}[?2026l\u{1B}[?1006l\u{1B}[?1002l\u{1B}[?1000l\u{1B}[?2004l\u{1B}[?7h\u{1B}[m"
  /// Ends any sequence that was cut off.
  private static let interruption: String = "\u{18}\u{1B}\\"

  package init(preferences: DrawingPreferences) throws(TerminalError) {
    self.preferences = preferences
    curses = try Curses(modesOff: Self.interruption + Self.modesOff)
    do { device = try Descriptor.terminal() } catch {
      _ = curses.leave(through: .standardError, patience: Curses.patience)
      throw TerminalError(reason: "cannot open the terminal: \(error)")
    }
    if let reason = Self.refusal(of: preferences, on: curses.terminfo) {
      _ = curses.leave(through: device, patience: Curses.patience)
      picksel_release_terminal()
      throw TerminalError(reason: reason)
    }
    probe = Probe(terminfo: curses.terminfo)
    link = Link(takesQueries: curses.terminfo.isANSI)
    choice = DrawingChoice(probe.traits, preferences)
    screen = Screen(size: .zero, profile: choice.profile)
    enter()
    ask()
    // A first answer with nothing ahead of it measures the round trip.
    send([], at: probeStart)
  }

  package var traits: TerminalTraits { probe.traits }
  /// Whether the screen has been cleared since the last frame.
  package var needsFrame: Bool { !screen.hasFrame }
  /// Whether a picture may take long enough on its way for the user to notice.
  package var isDistant: Bool { traits.isRemote || link.isSlow }

  package var isProbing: Bool { !probe.isComplete }
  package var readers: [Descriptor] { [device] + probe.descriptors }
  package var writers: [Descriptor] { unsent.isEmpty ? [] : [device] }
  /// Whether a new frame would start on its way at once.
  package var isReady: Bool { unsent.isEmpty && link.hasRoom }

  package var nextDeadline: Double? {
    [patience.map { lastInput + $0 }, link.deadline].compactMap { $0 }.min()
  }

  /// Reads what has come. Replies are consumed here; `size` and `choice` may change.
  package func events(_ readiness: Poll.Readiness, at now: Double) -> [InputEvent] {
    var events: [InputEvent] = []
    let wasSlow: Bool = link.isSlow
    var hasNews: Bool = probe.service(readiness.readable)
    if readiness.hungUp.contains(device) { isHungUp = true }
    while readiness.readable.contains(device), let token = curses.read(decodingKeys: !parser.isInsideText) {
      lastInput = now
      switch token {
      case .key(let key): events += [parser.timeOut(), .key(key)].compactMap { $0 }
      case .byte(let byte):
        switch parser.parse(byte) {
        case .reply(.report(nil, [0], "n")): link.noteAnswer(at: now)
        case .reply(let reply): hasNews = probe.learn(from: reply) || hasNews
        case let event?: events.append(event)
        case nil: break
        }
      }
    }
    if let patience, now >= lastInput + patience, let event = parser.timeOut() { events.append(event) }
    link.expire(at: now)
    if hasNews && isOpen && probe.hasMoreQuestions {
      ask()
      redraw()
    }
    if (hasNews || link.isSlow != wasSlow) && makeChoice() { redraw() }
    return events
  }

  package func show(_ frame: Frame) {
    screen.savesBytes = link.isSlow
    screen.isDistant = isDistant
    screen.show(frame)
  }

  /// Sends as much of the newest frame as the link has room for. True if more could go at once.
  package func flush(at now: Double) -> Bool {
    writeSome()
    guard isReady, let chunk = screen.nextChunk(limit: link.chunkLimit) else { return false }
    send(chunk, at: now)
    return isReady
  }

  /// Sends a sequence that draws nothing.
  package func send(control sequence: [UInt8]) { unsent += sequence }

  package func resize() {
    let old: Size = size
    unsent += probe.questionsAfterResize(measured: measure())
    if size != old { curses.resize(to: size) }
    _ = makeChoice()
    redraw()
  }

  /// Clears the screen and forgets what was on it. The next frame is sent whole.
  package func redraw() {
    unsent += screen.farewell()
    if traits.terminfo.isANSI {
      // ncurses counts on wrapping at the margin. The direct writer needs it off, to write the last cell.
      let wrapping: String = choice.renderer == .curses ? "\u{1B}[?7h" : "\u{1B}[?7l\u{1B}[H\u{1B}[2J"
      unsent += ("\u{1B}[m\u{1B}[r" + wrapping).utf8
    }
    let writer: CursesWriter? =
      choice.renderer == .curses ? CursesWriter(size: size, profile: choice.profile, curses: curses) : nil
    screen = Screen(size: size, profile: choice.profile, writer: writer)
  }

  /// Takes the terminal, at the start or after `leave`.
  package func enter() {
    probe.note(measuredCell: measure())
    curses.resize(to: size)
    // ncurses writes at once, which must not be in the middle of a sequence of ours.
    if !unsent.isEmpty { try? device.write(Array(unsent), patience: Curses.patience) }
    unsent = []
    curses.enter()
    isOpen = true
    _ = makeChoice()
    redraw()
    unsent += ansi(Self.modesOn + (preferences.usesMouse ? Self.mouseOn : ""))
  }

  /// Gives the terminal back as it was found, once the answers that are due have come, so that none lands in the shell.
  package func leave() {
    guard isOpen else { return }
    isOpen = false
    let farewell: [UInt8] = screen.farewell() + ansi(Self.modesOff)
    // Cutting a long picture short is quicker than finishing it.
    if unsent.count > 16_384 && traits.terminfo.isANSI {
      let hasQuery: Bool = unsent.indices.suffix(4096).contains { unsent[$0...].starts(with: Link.query) }
      unsent = (Self.interruption.utf8 + (hasQuery ? Link.query : []))[...]
    }
    unsent += farewell
    let limit: Double = Clock.now + 2
    while !isHungUp, Clock.now < limit, !unsent.isEmpty || link.awaitsAnswers || awaitsProbe(at: Clock.now) {
      writeSome()
      _ = events(Poll.wait(reading: readers, writing: writers, timeout: 0.02), at: Clock.now)
    }
    let hasLeft: Bool = curses.leave(through: device, patience: unsent.isEmpty ? Curses.patience : 0.2)
    isStuck = !hasLeft || !unsent.isEmpty || link.awaitsAnswers
    unsent = []
    screen = Screen(size: .zero, profile: choice.profile)
  }

  /// Leaves for good.
  package func close() {
    leave()
    picksel_release_terminal()
  }

  private var patience: Double? { parser.patience(expectingReply: awaitsProbe(at: lastInput)) }

  private func awaitsProbe(at time: Double) -> Bool { probe.unanswered > 0 && time < probeStart + 1 }

  private func ansi(_ sequences: String) -> [UInt8] { traits.terminfo.isANSI ? Array(sequences.utf8) : [] }

  private func ask() {
    probeStart = Clock.now
    unsent += probe.questions()
  }

  private static func refusal(of preferences: DrawingPreferences, on terminfo: Terminfo) -> String? {
    guard !terminfo.isANSI else { return nil }
    let need: String = "needs an ANSI terminal, and TERM=\(Environment.text("TERM") ?? "") is not one"
    if preferences.renderer == .direct { return "--renderer direct \(need); use auto or curses" }
    guard let graphics = preferences.graphics, graphics.drawsPixels else { return nil }
    return "--graphics \(graphics.rawValue) \(need); use auto or ascii"
  }

  /// True if the way to draw has changed.
  private func makeChoice() -> Bool {
    let before: DrawingChoice = choice
    choice = DrawingChoice(probe.traits, preferences, isLinkSlow: link.isSlow)
    return isOpen && (choice.profile != before.profile || choice.renderer != before.renderer)
  }

  /// Reads the size, and returns the cell size that it implies.
  private func measure() -> Size? {
    let window = device.windowSize
    size = Size(width: min(2000, window?.columns ?? 80), height: min(1000, window?.rows ?? 24))
    return window.map { Size(width: $0.width / $0.columns, height: $0.height / $0.rows) }
  }

  private func send(_ chunk: [UInt8], at now: Double) {
    if unsent.isEmpty { unsent = chunk[...] } else { unsent += chunk }
    if link.willSend(chunk.count, at: now) { unsent += Link.query }
    writeSome()
  }

  private func writeSome() {
    do {
      while !unsent.isEmpty, case let count = try device.writeSome(unsent), count > 0 {
        unsent = unsent.dropFirst(count)
      }
    } catch {
      isHungUp = true
      unsent = []
    }
  }
}
