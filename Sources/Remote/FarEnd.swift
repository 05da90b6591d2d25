import Host
import LibraryAPI
import Photos

/// The program that ssh starts beside the photos. It answers one link, and ends with it.
package final class FarEnd: Sendable {
  private let library: any SharedConnection
  private let channel: Channel
  private let pictures: PictureSender
  /// How many photos the near end has been told of.
  private let count: Guarded<Int> = Guarded(0)
  private let hasFinished: Guarded<Bool> = Guarded(false)

  private static let lastCall: CallID = .min

  /// Serves its standard input and output. Returns false if the near end has sent something that makes no sense.
  package static func serve(version: String, connect: (LibrarySettings) throws -> any SharedConnection) throws -> Bool {
    let (input, output) = try Conversation.takeStandardStreams()
    try output.write(Bytes("\(Greeting.opening) \(Greeting.protocolNumber) \(version) \(Clock.calendarTime)\n"))
    let channel = Channel(writingTo: output)
    var unframer = Unframer()
    var end: FarEnd?
    defer { end?.finish() }
    while let bytes = try? input.read(upTo: 1 << 16), !bytes.isEmpty {
      unframer.append(bytes)
      while let piece = try unframer.next() {
        switch piece {
        case .receipt(let count): channel.noteReceipt(for: count)
        case .message(let coded):
          let message: NearMessage = try coded.decode(NearMessage.self)
          if end == nil, case .start(let settings) = message {
            end = try FarEnd(connect(settings), channel: channel, isForScreen: settings.isInteractive)
          } else if end?.take(message) != true {
            return false
          }
        }
      }
    }
    return true
  }

  private init(_ library: any SharedConnection, channel: Channel, isForScreen: Bool) throws(SystemError) {
    self.library = library
    self.channel = channel
    pictures = try PictureSender(library: library, channel: channel)
    try startThread { [self] in
      while true {
        _ = Poll.wait(reading: [library.descriptor], timeout: nil)
        for event in library.dequeueEvents() {
          // A library's rows leave some of the link to the pictures.
          if isForScreen, case .rows = event { channel.waitUntilFewer(than: PictureSender.mostUnderWay * 3 / 4) }
          pass(event)
        }
      }
    }
    try startThread {
      while true {
        Clock.sleep(for: 2)
        channel.writeReceipt(for: 0)
      }
    }
  }

  private func take(_ message: NearMessage) -> Bool {
    let listed: Int = count.withLock { $0 }
    switch message {
    case .start: return false
    case .wishes(let wishes):
      guard LibraryRequest.decode(wishes.map(\.wish)).isSound(among: listed) else { return false }
      pictures.replaceWishes(with: wishes)
    case .call(let call):
      guard call.request.isSound(among: listed) else { return false }
      if case .open(let options) = call.request { count.withLock { $0 = options.known?.count ?? 0 } }
      library.send(call)
    }
    return true
  }

  private func pass(_ event: LibraryEvent) {
    var isDense: Bool = false
    switch event {
    case .decoded(let want, let news): return pictures.take(news, for: want)
    case .reply(let id, .opened(var list)):
      // Many servers keep the name that they came with.
      let machine: Bytes = (try? Files.read(Bytes("/etc/machine-id"), limit: 100)) ?? []
      list.traits.libraryID = (machine + Environment.hostName.utf8 + (UserFolder.data.path ?? [])).stableHash()
      return send(.reply(to: id, .opened(list)), isDense: false)
    case .listed(let block, _, _, _): count.withLock { $0 = block.photos.upperBound }
    case .reply(Self.lastCall, _), .lost: return hasFinished.announce { $0 = true }
    case .reply(_, .bytes(let bytes)): isDense = bytes.count > 16_384
    default: break
    }
    send(event, isDense: isDense)
  }

  private func send(_ event: LibraryEvent, isDense: Bool) {
    if !channel.write(FarMessage.event(event), isDense: isDense), case .reply(let id, _) = event {
      channel.write(FarMessage.event(.reply(to: id, .refused("the answer is too large to cross the link"))))
    }
  }

  /// However the link has ended, an operation stops at its next safe point, and the marks that have come are saved.
  private func finish() {
    channel.close()
    library.send(Call(id: 0, request: .crossing(.plantProbes([]))))
    library.send(Call(id: Self.lastCall, request: .finish))
    hasFinished.wait(until: Clock.now + 600) { $0 }
  }
}
