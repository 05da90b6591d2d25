import Graphics
import Host
import Photos
import Terminal

/// Says what was found, what was chosen and why, and what would improve it.
func doctor(_ options: Options, in library: LibraryClient) throws(Failure) {
  guard case .texts(let texts) = try library.ask(.diagnose) else { throw .unexpectedReply }
  let stores: [(String, String)] = texts.batches(of: 2).map { ($0.first ?? "", $0.last ?? "") }
  var rows: [(String, String)] = [("picksel", Options.version)] + terminalRows(options)
  rows.append(("config", Files.describe(Options.configPath)))
  if let host = options.host { rows.append(("server", "\(host), which the lines below describe")) }
  rows += stores
  try emit(rows.map { Help.padded(Bytes($0).escaped, to: 11) + Bytes($1).escaped + "\n" }.joined())
}

private func terminalRows(_ options: Options) -> [(String, String)] {
  let signals: Signals? = try? Signals()
  defer { signals?.restoreDefaults() }
  let terminal: Terminal
  do { terminal = try Terminal(preferences: options.terminal) } catch { return [("terminal", error.reason)] }
  let deadline: Double = Clock.now + 1
  while terminal.isProbing, !terminal.isHungUp, Clock.now < deadline {
    _ = terminal.flush(at: Clock.now)
    _ = terminal.events(Poll.wait(reading: terminal.readers, writing: terminal.writers, timeout: 0.05), at: Clock.now)
  }
  terminal.close()
  let found: TerminalTraits = terminal.traits
  let offers: [(Bool, String)] = [
    (found.hasKittyGraphics, "kitty graphics"), (found.hasSharedMemory, "shared memory"), (found.hasSixel, "sixel"),
    (found.hasSynchronizedOutput, "synchronized output"),
  ]
  let place: String = (found.multiplexer.map { ", in \($0.rawValue)" } ?? "") + (found.isRemote ? ", over ssh" : "")
  let profile: DisplayProfile = terminal.choice.profile
  let silence: String = terminal.isProbing ? "; it did not answer" : ""
  let cell: String = found.cell.map { "\($0.width)x\($0.height) pixels" } ?? "unknown size"
  let offered: String = offers.filter(\.0).map(\.1).joined(separator: ", ")
  let graphics: String =
    profile.graphics == .blocks && profile.addsSextants ? "blocks with sextants" : profile.graphics.rawValue
  let rows: [(String, String)] = [
    ("terminal", "\(found.name.text.nonEmpty ?? "unknown") (TERM=\(found.term)\(place))\(silence)"),
    ("size", "\(terminal.size.width)x\(terminal.size.height) cells of \(cell)"),
    ("offers", offered.nonEmpty ?? "no graphics"),
    ("colours", "\(profile.colors.rawValue), on a \(profile.backdrop.isLight ? "light" : "dark") background"),
    ("graphics", "\(graphics), because \(terminal.choice.reason)"),
    ("renderer", "\(terminal.choice.renderer.rawValue), because \(terminal.choice.rendererReason)"),
  ]
  return terminal.choice.advice.map { rows + [("improve", $0.text)] } ?? rows
}
