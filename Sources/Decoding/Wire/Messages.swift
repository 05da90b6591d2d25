import Geometry
import Photos
import Pixels

/// One piece of work for a worker.
package struct Job: Hashable, Sendable, WireValue {
  package enum Goal: Hashable, Sendable {
    case picture(PictureRequest)
    case measure(Measure)
    /// Put a thumbnail in the cache.
    case index
  }

  package var item: Item
  /// Nil for a placeholder.
  package var path: Bytes?
  package var goal: Goal
  /// Whether it may decode the whole picture. Otherwise it gives what previews can, and asks to be run again.
  package var isHeavy: Bool

  package init(item: Item, path: Bytes?, goal: Goal, isHeavy: Bool) {
    self.item = item
    self.path = path
    self.goal = goal
    self.isHeavy = isHeavy
  }

  package func write(to bytes: inout Bytes) {
    bytes.put(item, path, isHeavy)
    switch goal {
    case .picture(let request): bytes.put(-1, request.box, request.fit == .fill, request.region)
    case .index: bytes.put(-2)
    case .measure(let measure): bytes.put(measure.rawValue)
    }
  }

  package init(from reader: inout WireReader) throws(Malformed) {
    (item, path, isHeavy) = (try reader.next(), try reader.next(), try reader.next())
    let kind: Int = try reader.next()
    if kind == -1 {
      goal = .picture(
        PictureRequest(box: try reader.next(), fit: try reader.next() ? .fill : .contain, region: try reader.next()))
    } else {
      goal = Measure(rawValue: kind).map(Goal.measure) ?? .index
    }
  }
}

/// What a worker says. A job ends with `finished`, `needsHeavyWork` or `failed`.
package enum Reply: Sendable, WireValue {
  /// `delay` is how long the storage took over its slowest answer.
  case facts(PhotoFacts, delay: Double)
  /// `part` is what the bitmap shows of the photo, as fractions.
  case picture(Bitmap, part: Box)
  case likeness(Likeness)
  case sharpness(Double)
  case finished
  case needsHeavyWork
  case failed(String)

  var endsJob: Bool {
    switch self {
    case .finished, .needsHeavyWork, .failed: true
    default: false
    }
  }

  package func write(to bytes: inout Bytes) {
    switch self {
    case .facts(let facts, let delay): bytes.put(0, facts, delay)
    case .picture(let bitmap, let part): bytes.put(1, bitmap, part)
    case .likeness(let likeness): bytes.put(2, likeness.bits)
    case .sharpness(let sharpness): bytes.put(3, sharpness)
    case .finished: bytes.put(4)
    case .needsHeavyWork: bytes.put(5)
    case .failed(let reason): bytes.put(6, reason)
    }
  }

  package init(from reader: inout WireReader) throws(Malformed) {
    switch try Int(from: &reader) {
    case 0: self = .facts(try reader.next(), delay: try reader.next())
    case 1: self = .picture(try reader.next(), part: try reader.next())
    case 2: self = .likeness(Likeness(bits: try reader.next()))
    case 3: self = .sharpness(try reader.next())
    case 4: self = .finished
    case 5: self = .needsHeavyWork
    case 6: self = .failed(try reader.next())
    default: throw Malformed()
    }
  }
}

/// Messages on a stream, each led by its length.
package struct MessageStream {
  private var buffer: Bytes = []

  private static let longest: Int = 1 << 29

  package init() {}

  package static func frame(_ message: some WireValue) -> Bytes {
    var bytes: Bytes = Bytes(repeating: 0, count: 8)
    message.write(to: &bytes)
    withUnsafeBytes(of: (bytes.count - 8).littleEndian) { bytes.replaceSubrange(0..<8, with: $0) }
    return bytes
  }

  package mutating func append(_ bytes: UnsafeRawBufferPointer) { buffer += bytes }

  /// Nil until the whole of one has arrived.
  package mutating func next<Message: WireValue>() throws(Malformed) -> Message? {
    var header: WireReader = WireReader(Bytes(buffer.prefix(8))[...])
    guard let length: Int = try? header.next() as Int else { return nil }
    guard (0...Self.longest).contains(length) else { throw Malformed() }
    guard buffer.count >= 8 + length else {
      buffer.reserveCapacity(min(length + 1024, 32 << 20))
      return nil
    }
    var reader: WireReader = WireReader(buffer[8..<8 + length])
    buffer = Bytes(buffer[(8 + length)...])
    return try Message(from: &reader)
  }
}
