import Geometry
import Photos

// PSD, JPEG 2000, EXR, PNM, TGA and SVG.
extension Header {
  mutating func readPSD(_ file: ByteView) throws {
    storedSize = Self.size(try file.number(18, 4), try file.number(14, 4))
    alphaBand = nil
    // libvips loses its black ink, and would show it nearly black all over.
    if try file.number(24, 2) == 4 { problem = "a PSD in CMYK cannot be shown" }
    let rest: ByteView = file.view(30 + (try file.number(26, 4)))
    let resources: ByteView = rest.view(4, try rest.number(0, 4))
    for (id, body) in Self.photoshopResources(resources) {
      if id == 0x404 { try? readIPTC(body) }
      if id == 0x422 { readEXIF(body) }
      if id == 0x424 { readXMP((try? body.contents()) ?? []) }
    }
    orientation = .upright
    previews = []
    let width: Int = file.has("\u{2}", at: 5) ? 8 : 4
    let layers: ByteView = rest.view(4 + resources.count)
    let length: Int = try layers.number(0, width)
    payload = layers.view(width + length)
    // A negative count of layers says that the first extra channel is transparency, and not a saved selection.
    if length > 0, try layers.number(width, width) > 0, try layers.number(2 * width, 1) >= 0x80 { alphaBand = 0 }
  }

  mutating func readJPEG2000(_ file: ByteView) throws {
    alphaBand = nil
    var stream: ByteView = file
    for box in file.has("jP  ", at: 4) ? MediaBox.all(in: file) : [] {
      if box.type == "jp2c" { stream = box.body }
      if box.isXMP { readXMP((try? box.body.view(16).contents()) ?? []) }
      if box.type == "uuid", box.body.has("JpgTiffExif->JP2") { readEXIF(box.body.view(16)) }
      guard box.type == "jp2h", let channels = MediaBox.first("cdef", in: box.body) else { continue }
      let types: [Int] = (0..<min(16, try channels.number(0, 2))).compactMap { try? channels.number(4 + 6 * $0, 2) }
      alphaBand = types.filter { $0 != 0 }.firstIndex { $0 == 1 || $0 == 2 }
    }
    previews = []
    payload = stream
    guard stream.has("\u{FF}\u{4F}") else { return }
    storedSize = Self.size(
      try stream.number(8, 4) - stream.number(16, 4), try stream.number(12, 4) - stream.number(20, 4))
  }

  mutating func readEXR(_ file: ByteView) throws {
    var attribute: ByteView = file.endian(big: false).view(8)
    for _ in 0..<1024 where !attribute.has("\0") {
      let value: ByteView = attribute.afterText.afterText
      if attribute.has("dataWindow\0") {
        let edges: [Int] = try [4, 8, 12, 16].map { Int(Int32(truncatingIfNeeded: try value.number($0, 4))) }
        storedSize = Self.size(edges[2] - edges[0] + 1, edges[3] - edges[1] + 1)
      }
      attribute = value.view(4 + (try value.number(0, 4)))
    }
    payload = attribute
  }

  mutating func readTGA(_ file: ByteView) throws {
    let little: ByteView = file.endian(big: false)
    guard try little.number(1, 1) < 2, [1, 2, 3, 9, 10, 11].contains(try little.number(2, 1)) else { return }
    storedSize = Self.size(try little.number(12, 2), try little.number(14, 2))
    let layout: Int = try little.number(17, 1)
    if layout & 15 == 0 { alphaBand = nil }
    orientation = [.flipped, .upsideDown, .upright, .mirrored][layout >> 4 & 3]
  }

  /// Nil unless it begins as a PNM does.
  static func sizeOfPNM(_ file: ByteView) -> Size? {
    guard file.has("P") else { return nil }
    let lines = file.view(0, 4096).all.split { $0 == .newline || $0 == 0x0D }
    let words = lines.flatMap { $0.prefix { $0 != UInt8(ascii: "#") }.split { $0 == 0x20 || $0 == 0x09 } }
    guard let magic = words.first, magic.count == 2, "1234567".utf8.contains(magic[magic.endIndex - 1]) else {
      return nil
    }
    func number(after key: String, else place: Int) -> Int? {
      let index: Int? = file.has("P7") ? words.firstIndex { $0.elementsEqual(key.utf8) }.map { $0 + 1 } : place
      return index.flatMap { words.dropFirst($0).first }.flatMap { Int(Bytes($0).text) }
    }
    guard let width = number(after: "WIDTH", else: 1), let height = number(after: "HEIGHT", else: 2) else { return nil }
    return size(width, height)
  }

  /// Whether it is XML whose first element is `svg`.
  static func isSVG(_ file: ByteView) -> Bool {
    var rest = TextEncoding.text(ofFile: file.view(0, 64 << 10).all).drop { $0 <= 0x20 }
    while rest.first == UInt8(ascii: "<") {
      guard rest.starts(with: "<?".utf8) || rest.starts(with: "<!".utf8) else {
        let name = rest.dropFirst().prefix { $0 > 0x20 && !"/>".utf8.contains($0) }
        return name.split(separator: UInt8(ascii: ":")).last?.elementsEqual("svg".utf8) == true
      }
      if rest.starts(with: "<!--".utf8) {
        rest = rest[(rest.indices.first { rest[$0...].starts(with: "-->".utf8) } ?? rest.endIndex)...]
      }
      rest = rest.dropFirst().drop { $0 != UInt8(ascii: "<") }
    }
    return false
  }
}
