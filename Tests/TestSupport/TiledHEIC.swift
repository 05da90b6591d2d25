import Geometry
import Photos
import Pixels

/// A HEIC as phones make them: a grid of HEVC tiles, which FFmpeg encodes.
package struct TiledHEIC {
  /// Quarter turns anticlockwise.
  package var turns = 0
  /// Whether the container repeats what the tiles say of their colours.
  package var statesColors = true
  package var tiles: [Bytes] = []
  private var parameters: [Bytes] = []
  private let size: Size
  private let grid: Size
  private let matrix: Int
  private let isFullRange: Bool

  private static let side = 512

  package init(_ picture: Bitmap, isBT709: Bool = false, isFullRange: Bool = true, in sandbox: Sandbox) throws {
    let side = Self.side
    size = picture.size
    grid = Size(width: (size.width + side - 1) / side, height: (size.height + side - 1) / side)
    matrix = isBT709 ? 1 : 6
    self.isFullRange = isFullRange
    var frames: Bytes = []
    for index in 0..<grid.area {
      var tile = Bitmaps.plain(0, side, side)
      let corner = Point(x: -(index % grid.width) * side, y: -(index / grid.width) * side)
      tile.draw(picture, at: corner, clip: Rect(tile.size))
      tile.pixels.withUnsafeBytes { frames += $0 }
    }
    try sandbox.write("tiles.rgba", frames)
    let (space, range) = (isBT709 ? "bt709" : "smpte170m", isFullRange ? "pc" : "tv")
    let stream = try sandbox.shell(
      """
      ffmpeg -v error -f rawvideo -pix_fmt rgba -s \(side)x\(side) -i tiles.rgba -pix_fmt yuv420p \
        -vf scale=out_color_matrix=\(space):out_range=\(range) -colorspace \(space) -color_range \(range) \
        -c:v libx265 -preset superfast -x265-params keyint=1:qp=30:sao=1:info=0:log-level=none -f hevc -
      rm tiles.rgba
      """
    ).bytes
    for part in stream.split(separator: [0, 0, 1]) where part.count > 2 {
      let unit = Bytes(part.reversed().drop { $0 == 0 }.reversed())
      if unit[0] >> 1 < 32 { tiles.append(big(unit.count, 4) + unit) } else if tiles.isEmpty { parameters.append(unit) }
    }
  }

  package var bytes: Bytes {
    let brands = box("ftyp", Bytes("heic\0\0\0\0mif1heic"))
    let layout = [0, 0, UInt8(grid.height - 1), UInt8(grid.width - 1)] + big(size.width, 2) + big(size.height, 2)
    let items = [layout] + tiles
    let start = brands.count + meta(of: items, from: 0).count + 8
    return brands + meta(of: items, from: start) + box("mdat", Bytes(items.joined()))
  }

  /// The grid is item 1, and its tiles follow.
  private func meta(of items: [Bytes], from start: Int) -> Bytes {
    func full(_ type: String, _ parts: Bytes..., head: Int = 0) -> Bytes { box(type, big(head, 4) + parts.joined()) }
    let colors = Bytes([Bytes("nclx"), big(1, 2), big(13, 2), big(matrix, 2), [isFullRange ? 0x80 : 0]].joined())
    let sets = parameters.flatMap { unit -> Bytes in [0x80 | unit[0] >> 1, 0, 1] + big(unit.count, 2) + unit }
    let profile: Bytes = [1, 3, 0x70, 0, 0, 0, 0, 0, 0, 0, 0, 0, 90, 0xF0, 0, 0xFC, 0xFD, 0xF8, 0xF8, 0, 0, 0x0F]
    let properties: [Bytes] = [
      full("ispe", big(size.width, 4), big(size.height, 4)), box("irot", [UInt8(turns)]),
      box("hvcC", profile + [UInt8(parameters.count)] + sets), full("ispe", big(Self.side, 4), big(Self.side, 4)),
      box("colr", colors),
    ]
    var (kinds, places, associations, ids): (Bytes, Bytes, Bytes, Bytes) = ([], [], [], [])
    var offset = start
    for (index, item) in items.enumerated() {
      let id = big(index + 1, 2)
      let own: Bytes = (index == 0 ? [1, 0x82] : [0x83, 4]) + (statesColors ? [5] : [])
      kinds += full("infe", id, [0, 0], Bytes(index == 0 ? "grid\0" : "hvc1\0"), head: 2 << 24 | min(index, 1))
      places += [id, [0, 0, 0, 1], big(offset, 4), big(item.count, 4)].joined()
      associations += id + [UInt8(own.count)] + own
      if index > 0 { ids += id }
      offset += item.count
    }
    return full(
      "meta", full("hdlr", big(0, 4), Bytes("pict"), Bytes(repeating: 0, count: 13)), full("pitm", [0, 1]),
      full("iinf", big(items.count, 2), kinds), full("iref", box("dimg", [0, 1] + big(tiles.count, 2) + ids)),
      box("iprp", box("ipco", Bytes(properties.joined())) + full("ipma", big(items.count, 4), associations)),
      full("iloc", [0x44, 0], big(items.count, 2), places))
  }
}
