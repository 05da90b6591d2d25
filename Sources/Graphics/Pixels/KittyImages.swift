import Codecs
import Geometry
import Host
import Pixels

/// The images that a kitty terminal holds for us: a bounded set, the least recently shown going first.
final class KittyImages<Source: Hashable> {
  private struct Entry {
    let number: Int
    var bytes: Int?
    var lastWanted: Int
    /// Even an upload that was abandoned may have left something in the terminal.
    var hasBegun: Bool = false
  }

  private let profile: DisplayProfile
  private let sharedMemory: SharedMemory = SharedMemory()
  private var entries: [Source: Entry] = [:]
  private var freeNumbers: [Int]
  private var frameNumber: Int = 0
  /// Deletions that go out before the next upload.
  private var deletions: [UInt8] = []

  /// The commands of an upload that have yet to go. Text may pass between them, but no other graphics command.
  private var transfer: ArraySlice<[UInt8]> = []
  private var lastUploaded: Source?

  /// Well under the terminals' own quota of 320 MB, past which they drop images without a word.
  private static var mostBytes: Int { 128 << 20 }

  init(profile: DisplayProfile, numbers: Range<Int>) {
    self.profile = profile
    freeNumbers = numbers.reversed()
  }

  func beginFrame() { frameNumber += 1 }

  /// The source's image number, or nil if one frame wants more images than there are numbers.
  func number(for source: Source) -> Int? {
    if entries[source] == nil {
      if freeNumbers.isEmpty { _ = evictOne() }
      guard let number = freeNumbers.popLast() else { return nil }
      entries[source] = Entry(number: number, lastWanted: frameNumber)
    }
    entries[source]?.lastWanted = frameNumber
    return entries[source]?.number
  }

  func isUploaded(_ source: Source) -> Bool { entries[source]?.bytes != nil }

  var isTransferring: Bool { !transfer.isEmpty }

  /// The source whose upload is under way.
  var transferred: Source? { isTransferring ? lastUploaded : nil }

  /// Ends the upload under way, so that other commands can go. The terminal drops what it has got of it.
  func abandonTransfer() -> [UInt8] {
    guard let source = transferred else { return [] }
    entries[source]?.bytes = nil
    transfer = []
    return command("m=0")
  }

  /// The next few kilobytes of the upload under way.
  func continueTransfer() -> [UInt8] {
    defer { transfer = transfer.count > 2 ? transfer.dropFirst(2) : [] }
    return Array(transfer.prefix(2).joined())
  }

  /// Begins an upload. `sequel` holds the keys of a command on the image, sent once all of it has gone.
  func upload(_ bitmap: Bitmap, as source: Source, sequel: String? = nil) -> [UInt8] {
    guard let number = entries[source]?.number else { return [] }
    entries[source]?.bytes = bitmap.byteCount
    entries[source]?.hasBegun = true
    lastUploaded = source
    while entries.values.reduce(0, { $0 + ($1.bytes ?? 0) }) > Self.mostBytes, evictOne() {}
    var straight: Bitmap = bitmap
    straight.unpremultiply()
    let bytes: [UInt8] = flushDeletions()
    let ending: [UInt8] = sequel.map { command("\($0),i=\(number)") } ?? []
    if profile.hasSharedMemory, let name = straight.pixels.withUnsafeBytes(sharedMemory.share) {
      let keys: String = "a=t,i=\(number),t=s,f=32,s=\(bitmap.width),v=\(bitmap.height),S=\(bitmap.byteCount)"
      return bytes + command(keys, payload: base64(Array(name.utf8))[...]) + ending
    }
    let text: [UInt8] = base64(PNG.encode(straight))
    transfer =
      stride(from: 0, to: text.count, by: 4096).map { start in
        let keys: String = (start == 0 ? "a=t,i=\(number),f=100," : "") + "m=\(start + 4096 < text.count ? 1 : 0)"
        return command(keys, payload: text[start...].prefix(4096)) + (start + 4096 < text.count ? [] : ending)
      }[...]
    return bytes + continueTransfer()
  }

  /// Replies are turned off, so that none can land in the shell.
  func command(_ keys: String, payload: ArraySlice<UInt8> = []) -> [UInt8] {
    let body: [UInt8] = "_G\(keys),q=2".utf8 + (payload.isEmpty ? [] : [UInt8(ascii: ";")] + payload)
    guard profile.isInsideTmux else { return [0x1B] + body + "\u{1B}\\".utf8 }
    return "\u{1B}Ptmux;\u{1B}\u{1B}".utf8 + body + "\u{1B}\u{1B}\\\u{1B}\\".utf8
  }

  func deleteAll() -> [UInt8] {
    let ending: [UInt8] = abandonTransfer()
    for source in entries.keys { remove(source) }
    return ending + flushDeletions()
  }

  private func flushDeletions() -> [UInt8] {
    defer { deletions = [] }
    return deletions
  }

  private func evictOne() -> Bool {
    guard let oldest = entries.min(by: { $0.value.lastWanted < $1.value.lastWanted }),
      oldest.value.lastWanted < frameNumber
    else { return false }
    remove(oldest.key)
    return true
  }

  private func remove(_ source: Source) {
    guard let entry = entries.removeValue(forKey: source) else { return }
    freeNumbers.append(entry.number)
    guard entry.hasBegun else { return }
    if profile.keepsDeletedImages {
      deletions += command("a=t,i=\(entry.number),f=24,s=1,v=1", payload: Array("AAAA".utf8)[...])
    }
    deletions += command("a=d,d=I,i=\(entry.number)")
  }
}
