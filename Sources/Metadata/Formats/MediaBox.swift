/// A box of the ISO base media format, on which HEIF, AVIF, CR3 and JPEG XL are built.
struct MediaBox {
  let type: String
  let body: ByteView

  static func all(in view: ByteView) -> [MediaBox] {
    var boxes: [MediaBox] = []
    var rest: ByteView = view
    while boxes.count < 8192, let short = try? rest.number(0, 4), let type = try? rest.tag(4) {
      let start: Int = short == 1 ? 16 : 8
      guard let length = short == 1 ? try? rest.number(8, 8) : short == 0 ? rest.count : short, length >= start
      else { break }
      boxes.append(MediaBox(type: type, body: rest.view(start, length - start)))
      rest = rest.view(length)
    }
    return boxes
  }

  static func first(_ type: String, in view: ByteView) -> ByteView? { all(in: view).first { $0.type == type }?.body }
}

/// Reads numbers one after another.
struct ByteCursor {
  let view: ByteView
  var offset: Int = 0

  mutating func next(_ width: Int) throws -> Int {
    defer { offset += width }
    return try view.number(offset, width)
  }
}
