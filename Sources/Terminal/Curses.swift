import CNcurses
import CSystem
import Geometry
import Graphics
import Host
import Input

/// Why the screen cannot be opened.
package struct TerminalError: Error {
  package let reason: String
}

/// What ncurses does for us: terminfo, the terminal's modes, leaving and coming back, the keys that terminfo lists, and
/// the screen that `CursesWriter` draws on.
final class Curses {
  enum Token {
    case byte(UInt8)
    case key(Key)
  }

  private let screen: OpaquePointer
  /// Never drawn on, so that reading from it never makes ncurses write.
  private let keyboard: picksel_window
  private let keys: [Int32: Key]
  private let watchdog: Watchdog
  /// The terminal's settings as the shell had them, and as the picker needs them.
  private let shellSettings: TerminalSettings
  private var ownSettings: TerminalSettings
  private let wayOut: String
  /// The terminal, even while ncurses' own descriptor leads to `updates`.
  private let device: Descriptor
  private let updates: Descriptor
  /// Made only if ncurses draws.
  lazy var pairs: ColorPairs = ColorPairs()
  let terminfo: Terminfo

  /// How many seconds a terminal may take to accept a few bytes.
  static let patience: Double = 2

  /// On an ANSI terminal, `modesOff` is written after a crash, before terminfo's own way out.
  init(modesOff: String) throws(TerminalError) {
    let stream: TerminalStream
    do { stream = try TerminalStream() } catch {
      throw TerminalError(reason: "no terminal to draw on (\(error)); use --list to run without one")
    }
    do {
      device = try stream.descriptor.duplicate()
      updates = try .inMemory()
    } catch {
      throw TerminalError(reason: "cannot start ncurses: \(error)")
    }
    let term: String? = Environment.text("TERM")
    // GNU screen has 256 colours even when it does not say so.
    let names: [String] = [term == "screen" ? "screen-256color" : nil, term, "xterm-256color", "xterm", "vt100"]
      .compactMap { $0 }
    picksel_use_unicode()
    picksel_guard_terminal(device.number, "")
    watchdog = Watchdog(output: stream.descriptor)
    shellSettings = TerminalSettings(of: device)
    ownSettings = shellSettings
    var opened: (name: String, screen: OpaquePointer)?
    _ = watchdog.run(patience: Self.patience) {
      for name in names where opened == nil { opened = newterm(name, stream.file, stream.file).map { (name, $0) } }
    }
    guard let (name, screen) = opened else {
      throw TerminalError(reason: "no terminfo entry for this terminal; install ncurses-base")
    }
    guard picksel_capability("cup") != nil, let keyboard = newpad(1, 1) else {
      endwin()
      throw TerminalError(
        reason: "this terminal (TERM=\(name)) cannot move its cursor; use --list to run without a screen")
    }
    terminfo = Self.readTerminfo()
    self.screen = screen
    self.keyboard = keyboard
    // Our parser knows Backspace on an ANSI terminal, and only it can tell that Alt was held.
    let isANSI: Bool = terminfo.isANSI
    keys = Self.keyTable().filter { !isANSI || $0.value != .backspace }
    wayOut = (terminfo.isANSI ? modesOff : "") + ["rmkx", "cnorm", "rmcup"].compactMap(Self.capability).joined()
    let isTaken = watchdog.run(patience: Self.patience) {
      reset_shell_mode()
      picksel_guard_terminal(device.number, wayOut)
      reset_prog_mode()
      raw()
      noecho()
      nonl()
      typeahead(-1)
      // Our parser puts split ANSI sequences together, but only ncurses knows the keys of other terminals.
      set_escdelay(terminfo.isANSI ? 0 : 50)
      // It would send Latin-1 as single bytes, since the process's own locale is C.
      use_legacy_coding(0)
      idlok(picksel_stdscr(), true)
      leaveok(picksel_stdscr(), Self.capability("civis") != nil)
      nodelay(keyboard, true)
      keypad(keyboard, true)
      // Its mouse decoding holds clicks back and blocks on half a report.
      keyok(KEY_MOUSE, false)
      curs_set(0)
    }
    ownSettings = TerminalSettings(of: device)
    if !isTaken { ownSettings.makeRaw() }
    for code in KEY_MIN..<KEY_MAX + 256 where keys[code] == nil { keyok(code, false) }
  }

  /// Enters the full screen, or comes back to it, and clears it.
  func enter() {
    _ = watchdog.run(patience: Self.patience) {
      // After a SIGSTOP, ncurses does not know that the shell has changed the modes.
      reset_prog_mode()
      startAfresh()
      wrefresh(picksel_stdscr())
      // `smkx` takes the digits off the keypad too, and terminfo calls some of them function keys.
      if Self.capability("smkx")?.hasSuffix("\u{1B}=") == true { try? watchdog.output.write(Array("\u{1B}>".utf8)) }
    }
    ownSettings.apply(to: device)
  }

  /// Returns false if the terminal has stopped reading. Then what it has not read is dropped, and the way out put in
  /// its place.
  func leave(through device: Descriptor, patience: Double) -> Bool {
    let hasLeft: Bool = watchdog.run(patience: patience) {
      // Where there is no other screen to go back to, the result would be printed over this one.
      startAfresh()
      wrefresh(picksel_stdscr())
      endwin()
    }
    if hasLeft { return true }
    device.discardOutput()
    shellSettings.apply(to: device)
    try? device.write(Array(wayOut.utf8), patience: 0)
    return false
  }

  func resize(to size: Size) { resize_term(Int32(clamping: size.height), Int32(clamping: size.width)) }

  /// Empties the screen. The next update clears the terminal, and assumes nothing of it.
  func startAfresh() {
    werase(picksel_stdscr())
    clearok(picksel_stdscr(), true)
  }

  func put(_ line: [cchar_t], count: Int, row: Int) {
    mvwadd_wchnstr(picksel_stdscr(), Int32(row), 0, line, Int32(count))
  }

  /// What ncurses sends to bring the terminal up to date. It is caught in memory, since ncurses would wait on a slow
  /// terminal, and keys with it.
  func update() -> [UInt8] {
    watchdog.output.redirect(to: updates)
    // A cursor that cannot be hidden rests in the corner.
    wmove(picksel_stdscr(), 0, 0)
    wnoutrefresh(picksel_stdscr())
    doupdate()
    watchdog.output.redirect(to: device)
    return (try? updates.read(at: 0, count: updates.rewind())) ?? []
  }

  /// Nil when nothing more is waiting.
  func read(decodingKeys: Bool) -> Token? {
    while true {
      let code: Int32 = wgetch(keyboard)
      if code == ERR { return nil }
      if code < 256 { return .byte(UInt8(code)) }
      if decodingKeys, let key = keys[code] { return .key(key) }
    }
  }

  private static func capability(_ name: String) -> String? { picksel_capability(name).map { String(cString: $0) } }

  private static func readTerminfo() -> Terminfo {
    var terminfo = Terminfo()
    // The entries for 24-bit colour take a number as red, green and blue, and only the first eight as a palette's.
    let count = Int(has_colors() ? tigetnum("colors") : 0)
    terminfo.colors = count > 256 ? .eight : ColorDepth.allCases.first { $0.count <= count } ?? .none
    terminfo.isANSI = capability("cup")?.hasPrefix("\u{1B}[") == true
    terminfo.knowsSextants = picksel_scalar_width(0x1FB00) == 1
    terminfo.knowsOctants = picksel_scalar_width(0x1CD00) == 1
    return terminfo
  }

  private static func keyTable() -> [Int32: Key] {
    var table: [Int32: Key] = [
      KEY_UP: .arrow(.up), KEY_DOWN: .arrow(.down), KEY_LEFT: .arrow(.left), KEY_RIGHT: .arrow(.right),
      KEY_SR: .shiftArrow(.up), KEY_SF: .shiftArrow(.down), KEY_SLEFT: .shiftArrow(.left),
      KEY_SRIGHT: .shiftArrow(.right),
      KEY_HOME: .home, KEY_END: .end, KEY_PPAGE: .pageUp, KEY_NPAGE: .pageDown, KEY_DC: .delete, KEY_BTAB: .backTab,
      KEY_BACKSPACE: .backspace, KEY_ENTER: .enter, KEY_IC: .insert,
    ]
    for number in 1...12 { table[picksel_function_key(Int32(number))] = .function(number) }
    return table
  }
}
