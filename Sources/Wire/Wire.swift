import Geometry
import Photos
import Pixels

/// Bytes that are not what they should be.
package struct Malformed: Error {
  package init() {}
}

/// A value that can cross to another process or lie in the cache. What comes back is checked like any outside data.
package protocol WireValue {
  func write(to bytes: inout Bytes)
  init(from reader: inout WireReader) throws(Malformed)
}

package struct WireReader {
  private var rest: ArraySlice<UInt8>

  package init(_ bytes: ArraySlice<UInt8>) { rest = bytes }

  package mutating func next<Value: WireValue>() throws(Malformed) -> Value { try Value(from: &self) }

  package mutating func nextBytes(_ count: Int) throws(Malformed) -> ArraySlice<UInt8> {
    guard count >= 0, count <= rest.count else { throw Malformed() }
    defer { rest = rest.dropFirst(count) }
    return rest.prefix(count)
  }
}

extension [UInt8]: WireValue {
  package mutating func put<each Value: WireValue>(_ values: repeat each Value) {
    repeat (each values).write(to: &self)
  }

  package func write(to bytes: inout Bytes) {
    bytes.put(count)
    bytes += self
  }

  package init(from reader: inout WireReader) throws(Malformed) { self.init(try reader.nextBytes(reader.next())) }
}

extension Int: WireValue {
  package func write(to bytes: inout Bytes) { withUnsafeBytes(of: littleEndian) { bytes += $0 } }

  package init(from reader: inout WireReader) throws(Malformed) {
    self.init(littleEndian: try reader.nextBytes(8).withUnsafeBytes { $0.loadUnaligned(as: Int.self) })
  }
}

extension UInt64: WireValue {
  package func write(to bytes: inout Bytes) { bytes.put(Int(truncatingIfNeeded: self)) }
  package init(from reader: inout WireReader) throws(Malformed) {
    self.init(truncatingIfNeeded: try Int(from: &reader))
  }
}

extension Double: WireValue {
  package func write(to bytes: inout Bytes) { bytes.put(bitPattern) }

  package init(from reader: inout WireReader) throws(Malformed) {
    self.init(bitPattern: try reader.next())
    guard isFinite else { throw Malformed() }
  }
}

extension Bool: WireValue {
  package func write(to bytes: inout Bytes) { bytes.append(self ? 1 : 0) }
  package init(from reader: inout WireReader) throws(Malformed) { self = try reader.nextBytes(1).first == 1 }
}

extension String: WireValue {
  package func write(to bytes: inout Bytes) { bytes.put(Bytes(self)) }
  package init(from reader: inout WireReader) throws(Malformed) { self = try Bytes(from: &reader).text }
}

extension Optional: WireValue where Wrapped: WireValue {
  package func write(to bytes: inout Bytes) {
    bytes.put(self != nil)
    self?.write(to: &bytes)
  }

  package init(from reader: inout WireReader) throws(Malformed) {
    self = try Bool(from: &reader) ? .some(try Wrapped(from: &reader)) : .none
  }
}

extension Size: WireValue {
  package func write(to bytes: inout Bytes) { bytes.put(width, height) }

  package init(from reader: inout WireReader) throws(Malformed) {
    self.init(width: try reader.next(), height: try reader.next())
    guard !isEmpty, max(width, height) <= 1 << 30 else { throw Malformed() }
  }
}

/// Only a part of the unit square can cross.
extension Box: WireValue {
  package func write(to bytes: inout Bytes) { bytes.put(x, y, width, height) }

  package init(from reader: inout WireReader) throws(Malformed) {
    self.init(x: try reader.next(), y: try reader.next(), width: try reader.next(), height: try reader.next())
    guard min(x, y) > -0.001, min(width, height) > 1e-12, max(maxX, maxY) < 1.001 else { throw Malformed() }
  }
}

extension BitmapRequest: WireValue {
  package func write(to bytes: inout Bytes) {
    bytes.put(box, fit == .fill, region, skipsPreviews, frame, turn.rawValue, rendering)
  }

  package init(from reader: inout WireReader) throws(Malformed) {
    self.init(box: try reader.next(), fit: try reader.next() ? .fill : .contain, region: try reader.next())
    skipsPreviews = try reader.next()
    frame = try reader.next()
    turn = Orientation(exif: try reader.next())
    rendering = try reader.next()
  }
}

extension Rendering: WireValue {
  package func write(to bytes: inout Bytes) {
    let (kind, frames): (Int, [SeriesFrame]) =
      switch self {
      case .plain: (0, [])
      case .developed: (1, [])
      case .stitched(let frames): (2, frames)
      case .fused(let frames): (3, frames)
      }
    bytes.put(kind, frames.count)
    for frame in frames { bytes.put(frame.path, frame.stamp, frame.turn.rawValue) }
  }

  package init(from reader: inout WireReader) throws(Malformed) {
    let kind: Int = try reader.next()
    let count: Int = try reader.next()
    guard (0...3).contains(kind), (0...SeriesFrame.mostPreviewed).contains(count) else { throw Malformed() }
    var frames: [SeriesFrame] = []
    for _ in 0..<count {
      frames.append(
        SeriesFrame(path: try reader.next(), stamp: try reader.next(), turn: Orientation(exif: try reader.next())))
    }
    self = [.plain, .developed, .stitched(frames), .fused(frames)][kind]
  }
}

extension Bitmap: WireValue {
  package func write(to bytes: inout Bytes) {
    bytes.put(size)
    pixels.withUnsafeBytes { bytes += $0 }
  }

  package init(from reader: inout WireReader) throws(Malformed) {
    let size: Size = try reader.next()
    let bytes: ArraySlice<UInt8> = try reader.nextBytes(size.area * 4)
    self.init(size: size) { pixels in bytes.withUnsafeBytes(UnsafeMutableRawBufferPointer(pixels).copyMemory) }
  }
}

extension FactRecord: WireValue {
  package func write(to bytes: inout Bytes) {
    bytes.put(self.bytes.count)
    bytes += self.bytes
  }

  /// Copied, so that it does not keep the whole message alive.
  package init(from reader: inout WireReader) throws(Malformed) { self.init(bytes: try Bytes(from: &reader)[...]) }
}
