import Codecs
import Geometry
import Photos

extension Header {
  mutating func readJPEGXL(_ file: ByteView) throws {
    var stream: ByteView? = file.has("\u{FF}\n") ? file : nil
    var expansions: Int = 0
    for box in stream == nil ? MediaBox.all(in: file) : [] {
      var type: String = box.type
      var body: ByteView = box.body
      if type == "brob", body.has("Exif") || body.has("xml "), expansions < 4 {
        type = try body.tag(0)
        body = ByteView(Compression.brotli.expand(try body.view(4).contents()))
        expansions += 1
      }
      switch type {
      case "Exif": readEXIF(body.view(4 + ((try? body.number(0, 4)) ?? 0)))
      case "xml ": readXMP(try body.contents())
      case "jxlc", "jxlp":
        payload = body.view(type == "jxlp" ? 4 : 0)
        stream = stream ?? payload
      default: break
      }
    }
    // The stream's own orientation is the one that counts, and libjxl applies it.
    orientation = .upright
    previews = []
    profile = nil
    guard let stream else { return }
    var bits = BitReader(bytes: stream.view(2, 16).all)
    let isSmall: Bool = bits.next(1) == 1
    func side(_ bits: inout BitReader) -> Int {
      isSmall ? 8 * (bits.next(5) + 1) : bits.next([9, 13, 18, 30][bits.next(2)]) + 1
    }
    let height: Int = side(&bits)
    let ratio: (Int, Int) = [(0, 1), (1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1)][bits.next(3)]
    let size: Size = Self.size(ratio.0 == 0 ? side(&bits) : height * ratio.0 / ratio.1, height)
    let hasOrientation: Bool = bits.next(1) == 0 && bits.next(1) == 1
    if hasOrientation { builtInTurn = Orientation(exif: bits.next(3) + 1) }
    storedSize = builtInTurn.turning(size)
  }
}

/// Low bits first, and zeros after the end.
private struct BitReader {
  let bytes: Bytes
  var position: Int = 0

  mutating func next(_ count: Int) -> Int {
    defer { position += count }
    return (0..<count).reduce(0) { value, index in
      let bit: Int = position + index
      return bit / 8 < bytes.count ? value | Int(bytes[bit / 8] >> (bit % 8) & 1) << index : value
    }
  }
}
