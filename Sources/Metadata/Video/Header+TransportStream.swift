import Codecs
import Photos

// MTS, which has no header. AVCHD cameras repeat their name and their clock in the video itself; the rest is FFmpeg's to tell.
extension Header {
  private static let avchdMakers: [Int: String] = [0x0103: "Panasonic", 0x0108: "Sony", 0x1011: "Canon", 0x1104: "JVC"]

  /// A packet has 188 bytes and begins with `G`. AVCHD puts four more before each.
  static func transportPacketLength(of file: ByteView) -> Int? {
    [188, 192].first { length in
      (0..<4).allSatisfy { file.has("G", at: $0 * length + length - 188) } && file.view(0, 1024).all.contains(0)
    }
  }

  mutating func readTransportStream(_ file: ByteView) {
    container = .transportStream
    guard let length = Self.transportPacketLength(of: file) else { return }
    let start: Bytes = file.view(0, 64 << 10).all
    var streams: [Int: Bytes] = [:]
    for end in stride(from: length, through: start.count, by: length) {
      let packet = Bytes(start[end - 188..<end])
      let padding: Int = packet[3] & 0x20 == 0 ? 0 : 1 + Int(packet[4])
      streams[Int(packet[1] & 31) << 8 | Int(packet[2]), default: []] += packet.dropFirst(4 + padding)
    }
    for (_, stream) in streams.sorted(by: { $0.key < $1.key }) {
      if let notes = ByteView(stream).after("MDPM", within: .max) { return readAVCHDNotes(notes.view(0, 2048).all) }
    }
  }

  /// A count, then so many entries of a tag and four bytes. H.264 has put a 3 after every two zeros.
  private mutating func readAVCHDNotes(_ escaped: Bytes) {
    let bytes: Bytes = escaped.indices.filter { $0 < 2 || escaped[$0 - 2...$0] != [0, 0, 3] }.map { escaped[$0] }
    var entries: [UInt8: Bytes] = [:]
    for place in stride(from: 1, to: bytes.count - 4, by: 5).prefix(Int(bytes.first ?? 0)) {
      entries[bytes[place]] = Bytes(bytes[place + 1...place + 4])
    }
    if let date = entries[0x18], let time = entries[0x19] {
      // A byte for the zone, then two decimal digits to a byte.
      let pairs: [Int] = (date.dropFirst() + time).map { Int($0 >> 4) * 10 + Int($0 & 15) }
      otherTimes.append(CaptureTime(parts: [pairs[0] * 100 + pairs[1]] + pairs.dropFirst(2), from: .video))
    }
    make = entries[0xE0].flatMap { Self.avchdMakers[Int($0[0]) << 8 | Int($0[1])] }
    if make == "Sony" { noteVideoTag("model", ByteView([0xE4, 0xE5, 0xE6].flatMap { entries[$0] ?? [] }).text) }
  }
}
