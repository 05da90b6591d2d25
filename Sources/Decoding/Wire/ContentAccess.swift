import Photos
import Wire

/// What a worker is to look for in a picture, and with what.
package struct ContentAccess: Hashable, Sendable, WireValue {
  package let content: Content
  /// The folder of the face models, or Tesseract's languages.
  package let models: Bytes
  /// Whether the work must give way to all other work.
  package let yields: Bool

  package init(_ content: Content, models: Bytes, yields: Bool) {
    self.content = content
    self.models = models
    self.yields = yields
  }

  package func write(to bytes: inout Bytes) { bytes.put(Int(content.rawValue), models, yields) }

  package init(from reader: inout WireReader) throws(Malformed) {
    guard let content = UInt8(exactly: try Int(from: &reader)).flatMap(Content.init(rawValue:)) else {
      throw Malformed()
    }
    self.init(content, models: try reader.next(), yields: try reader.next())
  }
}
