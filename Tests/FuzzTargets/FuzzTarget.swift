import App
import Decoding
import Input
import Library
import Metadata
import Photos
import Terminal

/// Every parser of outside data. A run passes if it returns true without trapping.
package enum FuzzTarget: String, CaseIterable, Sendable {
  case headers, xmp, input, filter, list, config, cache, messages

  package func run(_ bytes: Bytes) -> Bool {
    switch self {
    case .headers: return Self.readHeader(bytes)
    case .xmp: return Self.editXMP(bytes)
    case .input:
      var parser = InputParser()
      var findings = Findings { _ in nil }
      for byte in bytes {
        if case .reply(let reply) = parser.parse(byte) { findings.learn(from: reply) }
      }
      findings.learn(fromTmux: bytes.text)
      _ = parser.timeOut()
      return !Choice(findings, graphics: .sixel, colors: nil).profile.cell.isEmpty && parser.parse(0x61) == .key("a")
    case .filter:
      do { _ = try Query(parsing: bytes.text) } catch { return (0...bytes.text.count).contains(error.offset) }
    case .list: return Self.paths(in: bytes, piece: 3) == Self.paths(in: bytes, piece: .max)
    case .config:
      var options = Options()
      try? options.read(config: bytes, name: "config")
      let isContained = options.command == .pick && options.paths.isEmpty && options.settings.limit == nil
      try? options.read(arguments: bytes.split(separator: 10).map(Bytes.init))
      return isContained
    case .cache:
      var reader = WireReader(bytes[...])
      return (try? CacheEntry(from: &reader)).map {
        $0.facts.aspect?.isFinite != false && $0.facts.taken?.dayName != ""
      } ?? true
    case .messages:
      var (replies, jobs) = (MessageStream(), MessageStream())
      bytes.withUnsafeBytes { replies.append($0) }
      bytes.withUnsafeBytes { jobs.append($0) }
      while (try? replies.next() as Reply?) != nil {}
      while (try? jobs.next() as Job?) != nil {}
    }
    return true
  }

  private static func readHeader(_ bytes: Bytes) -> Bool {
    _ = JPEGLayout.endOfFirstScans(in: bytes, components: 3)
    guard let header = Header(of: ByteView(bytes), hasRawName: bytes.count % 2 == 0) else { return true }
    _ = (header.fingerprint, header.previews.map(JPEGLayout.init), header.facts.taken?.dayName)
    // Whatever a header says must survive the trip from the worker.
    var wire: Bytes = []
    wire.put(header.facts)
    var reader = WireReader(wire[...])
    return (try? PhotoFacts(from: &reader)) == header.facts
  }

  /// An edit is either refused or reads back.
  private static func editXMP(_ bytes: Bytes) -> Bool {
    let change = Annotation(rating: 3, label: "a<b", title: "é \"&\"", note: "x\ny")
    guard let edited = try? XMPDocument(bytes).setting(change) else { return true }
    return (try? XMPDocument(edited))?.annotation == change
  }

  private static func paths(in bytes: Bytes, piece: Int) -> [Bytes]? {
    var parser = ListParser(isNULSeparated: bytes.count % 4 == 0)
    let pieces = stride(from: 0, to: bytes.count, by: piece).map { Bytes(bytes[$0...].prefix(piece)) } + [[]]
    return try? pieces.flatMap { try parser.take($0).paths }
  }
}
