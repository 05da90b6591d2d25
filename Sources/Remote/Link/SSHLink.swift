import Host
import LibraryAPI
import Photos
import Wire

/// Why there is no link.
package struct LinkError: Error {
  package let reason: String
  /// Whether the host was reached, and would not let the user in.
  var isLoginRefused: Bool = false

  init(_ reason: String) { self.reason = reason }
}

/// One run of the user's ssh, with picksel's library at its far end.
final class SSHLink: Sendable {
  enum Ending {
    case dropped(reason: String)
    /// The far end has sent something that makes no sense.
    case nonsense
  }

  /// How many seconds the far end's clock is ahead, less the time that its greeting took to come.
  let clockOffset: Double
  private let ssh: Conversation
  private let channel: Channel
  /// Messages are coded and written here, so that no key waits for them.
  private let writer: ThreadPool = ThreadPool(limit: 1)
  /// What came along with the greeting.
  private let firstBytes: Bytes

  /// The far end shows a sign of life every two seconds. These are counted one by one, so that a sleep does not count.
  private static let mostSilentSeconds: Int = 8
  private static let bytesForReceipt: Int = 32 << 10

  /// Returns once the far end has greeted. `givesUp` is asked ten times a second until then.
  init(to host: String, program: Bytes?, mayPrompt: Bool, givesUp: () -> Bool) throws(LinkError) {
    if let mistake = RemotePath.mistake(inHost: host) { throw LinkError(mistake) }
    do { ssh = try Conversation(Self.command(host, program: program), isDetached: !mayPrompt) } catch {
      throw LinkError("cannot start ssh: \(error)")
    }
    channel = Channel(writingTo: ssh.socket)
    do {
      (clockOffset, firstBytes) = try Self.awaitGreeting(from: host, through: ssh, program: program, givesUp: givesUp)
    } catch {
      ssh.hangUp()
      ssh.status(within: 0.5)
      throw error
    }
  }

  /// `make` runs on the writing thread. `tooLong` is called if the message cannot be sent.
  func send(
    isDense: Bool = false, _ make: @escaping @Sendable () -> NearMessage, tooLong: @escaping @Sendable () -> Void = {}
  ) {
    writer.run { if !self.channel.write(make(), isDense: isDense) { tooLong() } }
  }

  func hangUp() { ssh.hangUp() }

  /// Passes on each message, for as long as the link lasts and `handle` finds them sound.
  func receive(_ handle: (FarMessage) -> Bool) -> Ending {
    defer {
      ssh.hangUp()
      ssh.status(within: 0.5)
    }
    var unframer = Unframer()
    var complaints = Complaints(of: ssh)
    var bytes: Bytes = firstBytes
    var taken: Int = 0
    var silentSeconds: Int = 0
    while silentSeconds < Self.mostSilentSeconds {
      unframer.append(bytes)
      do {
        while let piece = try unframer.next() {
          if case .message(let coded) = piece, !handle(try coded.decode(FarMessage.self)) { return .nonsense }
        }
      } catch { return .nonsense }
      taken += bytes.count
      if taken >= Self.bytesForReceipt {
        writer.run { [channel, taken] in channel.writeReceipt(for: taken) }
        taken = 0
      }
      guard let more = complaints.waitForBytes(atMost: 1) else {
        return .dropped(reason: complaints.lastLine ?? "ssh has ended")
      }
      bytes = more
      silentSeconds = more.isEmpty ? silentSeconds + 1 : 0
    }
    return .dropped(reason: "nothing has come for \(Self.mostSilentSeconds) seconds")
  }

  /// The far end's shell sees only the program's path, quoted, and a fixed flag.
  private static func command(_ host: String, program: Bytes?) -> ShellCommand {
    let quote = UInt8(ascii: "'")
    let path: Bytes =
      program.map { $0.starts(with: "~/".utf8) ? Bytes("./") + $0.dropFirst(2) : $0 } ?? Bytes("picksel")
    let quoted: Bytes = [quote] + path.flatMap { $0 == quote ? Bytes("'\\''") : [$0] } + [quote]
    // Ctrl-C is for picksel, which must still be able to tell the far end to stop.
    let script: Bytes =
      Bytes("trap '' INT QUIT HUP; exec ") + (Environment.bytes("PICKSEL_SSH") ?? Bytes("ssh -T")) + " \"$@\"".utf8
    let destination = Bytes(host.filter { $0 != "[" && $0 != "]" })
    return ShellCommand(script, arguments: [destination, (program == nil ? path : quoted) + " \(Greeting.flag)".utf8])
  }

  private static func awaitGreeting(from host: String, through ssh: Conversation, program: Bytes?, givesUp: () -> Bool)
    throws(LinkError) -> (clockOffset: Double, rest: Bytes)
  {
    var complaints = Complaints(of: ssh)
    var bytes: Bytes = []
    while !bytes.contains(.newline) && bytes.count < 200 {
      guard !givesUp() else { throw LinkError("gave up on \(host)") }
      guard let more = complaints.waitForBytes(atMost: 0.1) else {
        if bytes.isEmpty { throw complaints.error(reaching: host, program: program, status: ssh.status(within: 1)) }
        break
      }
      bytes += more
    }
    let line = Bytes(bytes.prefix { $0 != .newline }.prefix(200))
    let words: [String] = line.text.split(separator: " ").map(String.init)
    guard words.count >= 4, words[0] == Greeting.opening else {
      throw LinkError(
        "the shell on \(host) prints '\(line.text.prefix(60))' before picksel can start; "
          + "have its start-up files print only when it is interactive")
    }
    guard words[1] == Greeting.protocolNumber, let time = Double(words[3]), (0...1e11).contains(time) else {
      throw LinkError(
        "\(host) has picksel \(words[2]), which this version cannot speak to; install the same version on both machines"
      )
    }
    return (time - Clock.calendarTime, Bytes(bytes.dropFirst(line.count + 1)))
  }
}

/// What ssh and the far end write on stderr. None of it reaches the terminal as it is.
private struct Complaints {
  private let ssh: Conversation
  private var text: Bytes = []
  private var isOpen: Bool = true

  init(of ssh: Conversation) { self.ssh = ssh }

  var lastLine: String? {
    text.text.split(whereSeparator: \.isNewline).last.map {
      String(String($0.prefix(200)).trimmed.dropLast($0.last == "." ? 1 : 0))
    }
  }

  /// Returns what has come on stdout, which is nothing after so many seconds, or nil at its end.
  mutating func waitForBytes(atMost seconds: Double) -> Bytes? {
    let deadline: Double = Clock.now + seconds
    while true {
      let ready: Set<Descriptor> = Poll.wait(
        reading: [ssh.socket] + (isOpen ? [ssh.complaints] : []), timeout: deadline - Clock.now
      ).readable
      if ready.contains(ssh.complaints) { collect() }
      if ready.contains(ssh.socket) { return (try? ssh.socket.read(upTo: 1 << 16)).flatMap { $0.isEmpty ? nil : $0 } }
      if Clock.now >= deadline { return [] }
    }
  }

  /// Says why ssh has ended before any greeting.
  mutating func error(reaching host: String, program: Bytes?, status: Int32?) -> LinkError {
    collect()
    let said: String = lastLine ?? "ssh has ended with status \(status ?? 0)"
    func says(_ words: String...) -> Bool {
      words.contains { word in text.indices.contains { text[$0...].starts(with: word.utf8) } }
    }
    if says("unknown option \(Greeting.flag)") {
      return LinkError(
        "\(host) has an older picksel, which this version cannot speak to; install the same version on both machines")
    }
    if says("exec: ") && status != 255 {
      return LinkError("cannot start ssh (\(said)); install openssh-client, or check PICKSEL_SSH")
    }
    if status == 126 || status == 127 {
      return LinkError(
        "\(program?.text ?? "picksel") cannot be run on \(host) (\(said)); install picksel there, or give its path with --remote-picksel"
      )
    }
    guard status == 255 else { return LinkError("picksel on \(host) has not started: \(said)") }
    if says("Could not resolve") {
      return LinkError("there is no host called \(host) (\(said)); for a path on this machine, begin it with ./")
    }
    guard says("Permission denied", "Too many authentication failures", "Host key verification failed") else {
      return LinkError("cannot reach \(host): \(said)")
    }
    var refusal = LinkError("the login to \(host) was refused: \(said)")
    refusal.isLoginRefused = true
    return refusal
  }

  private mutating func collect() {
    var bytes = Bytes(repeating: 0, count: 1 << 16)
    guard let count = bytes.withUnsafeMutableBytes({ try? ssh.complaints.read(into: $0) }) else { return }
    isOpen = count > 0
    text = Bytes((text + bytes.prefix(count)).suffix(4096))
  }
}
