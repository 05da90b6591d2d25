import Codecs
import Geometry
import Photos

// PNG, WebP, GIF and BMP.
extension Header {
  mutating func readPNG(_ file: ByteView) throws {
    storedSize = Self.size(try file.number(16, 4), try file.number(20, 4))
    if try file.number(24, 1) > 8 { holdings.append(Holding(.deepColor)) }
    var chunk: ByteView = file.view(8)
    var dataChunks: Int = 0
    var texts: Int = 0
    for _ in 0..<4096 {
      let body: ByteView = chunk.view(8, try chunk.number(0, 4))
      let type: String = try chunk.tag(4)
      switch type {
      case "eXIf": readEXIF(body)
      case "acTL": hasMorePictures = true
      case "iCCP": hold(profile: Compression.zlib.expand(try body.afterText.view(1).contents()))
      case "cICP": profile = .coded(primaries: try body.number(0, 1), transfer: try body.number(1, 1))
      case "iTXt", "zTXt", "tEXt":
        texts += 1
        if texts < 64 { try? readPNGText(body, type: type) }
      case "IDAT":
        payload = payload ?? body
        dataChunks += 1
      case "IEND": return
      default: break
      }
      chunk = chunk.view(12 + body.count)
      // Walking a long run of data chunks would read the whole file, so look for the chunks after it from the end.
      if dataChunks == 8 {
        dataChunks += 1
        guard let trailer = Self.firstMetadataChunk(in: chunk.view(max(0, chunk.count - (128 << 10)))) else { return }
        chunk = trailer
      }
    }
  }

  private static func firstMetadataChunk(in tail: ByteView) -> ByteView? {
    let bytes: Bytes = tail.all
    let types: [Bytes] = ["eXIf", "iTXt", "zTXt", "tEXt"].map(Bytes.init)
    // A chunk's length comes before its type, and begins with a zero.
    return bytes.indices.dropFirst(4).first { index in
      bytes[index - 4] == 0 && types.contains { bytes[index...].starts(with: $0) }
    }.map { tail.view($0 - 4) }
  }

  private mutating func readPNGText(_ body: ByteView, type: String) throws {
    let keyword: String = body.text
    if keyword == "Software", body.afterText.text.lowercased().hasSuffix("-screenshot") { saysScreenshot = true }
    let rest: ByteView = body.afterText
    let stored: Bytes = try (type == "iTXt" ? rest.view(2).afterText.afterText : rest.view(type == "zTXt" ? 1 : 0))
      .contents()
    let text: Bytes = type == "zTXt" || (type == "iTXt" && rest.has("\u{1}")) ? Compression.zlib.expand(stored) : stored
    if keyword == "Creation Time" {
      return otherTimes.append(CaptureTime(spelled: Bytes(text.prefix(100)).text, from: .png))
    }
    if keyword == "XML:com.adobe.xmp" { return readXMP(text) }
    guard keyword.hasPrefix("Raw profile type") else { return hold(pngText: text, keyword: keyword) }
    // ImageMagick's form: a name, a length, then lines of hexadecimal.
    let digits: Bytes = text.split(separator: .newline).dropFirst(2).joined().map { $0.isDigit ? $0 & 15 : $0 & 7 &+ 9 }
    let bytes: Bytes = stride(from: 1, to: digits.count, by: 2).map { digits[$0 - 1] << 4 | digits[$0] }
    if keyword.hasSuffix("iptc") {
      try readIPTC(Self.photoshopResources(ByteView(bytes)).first { $0.id == 0x404 }?.body ?? ByteView(bytes))
    }
    if keyword.hasSuffix("xmp") { readXMP(bytes) }
    if keyword.hasSuffix("exif") || keyword.hasSuffix("APP1") { readEXIF(ByteView(bytes)) }
  }

  mutating func readWebP(_ file: ByteView) throws {
    var chunk: ByteView = file.endian(big: false).view(12)
    for _ in 0..<4096 {
      let body: ByteView = chunk.view(8, try chunk.number(4, 4))
      switch try chunk.tag(0) {
      case "VP8X": storedSize = Self.size(try body.number(4, 3) + 1, try body.number(7, 3) + 1)
      case "VP8 ":
        storedSize = try storedSize ?? Self.size(body.number(6, 2) & 0x3FFF, body.number(8, 2) & 0x3FFF)
        payload = body
      case "VP8L":
        let bits: Int = try body.number(1, 4)
        storedSize = storedSize ?? Self.size(bits & 0x3FFF + 1, bits >> 14 & 0x3FFF + 1)
        payload = body
      case "ANMF":
        payload = payload ?? body
        hasMorePictures = true
      case "EXIF": readEXIF(body)
      case "ICCP": hold(profile: try body.contents())
      case "XMP ": readXMP(try body.contents())
      default: break
      }
      chunk = chunk.view(8 + body.count + body.count % 2)
    }
  }

  mutating func readGIF(_ file: ByteView) throws {
    let little: ByteView = file.endian(big: false)
    storedSize = Self.size(try little.number(6, 2), try little.number(8, 2))
    let flags: Int = try little.number(10, 1)
    var block: ByteView = little.view(13 + (flags & 0x80 == 0 ? 0 : 6 << (flags & 7)))
    for _ in 0..<64 where block.has("!") {
      // XMP lies unframed in its block, followed by bytes that bring a reader back in step.
      if block.has("\u{0B}XMP DataXMP", at: 2) { readXMP(Bytes(block.view(14, 1 << 18).all.prefix { $0 != 1 })) }
      block = block.view(2)
      for _ in 0..<65536 where !block.has("\0") { block = block.view(1 + (try block.number(0, 1))) }
      block = block.view(1)
    }
    payload = block
  }

  mutating func readBMP(_ file: ByteView) throws {
    let little: ByteView = file.endian(big: false)
    if try little.number(14, 4) == 12 {
      storedSize = Self.size(try little.number(18, 2), try little.number(20, 2))
      return
    }
    // A negative height means that the top row comes first.
    storedSize = Self.size(try little.number(18, 4), abs(Int(Int32(truncatingIfNeeded: try little.number(22, 4)))))
  }
}
