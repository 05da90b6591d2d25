import Codecs
import Geometry
import Photos
import Pixels

/// A HEIC's picture as a phone stores it: opaque HEVC tiles, row after row, with nothing done to them but a turn.
package struct TileGrid {
  /// Before the turn.
  private let size: Size
  private let columns: Int
  private let tiles: [ByteView]
  private var coding: HEVCTile

  /// Nil for any other kind of picture. `places` has each item's data, and `properties` its properties.
  init?(item: Int, references: ByteView, places: [Int: ByteView], properties: [Int: [MediaBox]]) throws {
    let idWidth: Int = references.has("\0") ? 2 : 4
    let own: [MediaBox] = properties[item] ?? []
    guard let layout = places[item], !own.contains(where: { $0.type == "clap" }),
      let list = try MediaBox.all(in: references.view(4)).first(where: {
        try $0.type == "dimg" && $0.body.number(0, idWidth) == item
      })?.body
    else { return nil }
    let ids: [Int] = try (0..<list.number(idWidth, 2)).map { try list.number(idWidth + 2 + $0 * idWidth, idWidth) }
    let shared: [MediaBox] = ids.first.flatMap { properties[$0] } ?? []
    let sizeWidth: Int = try layout.number(1, 1) & 1 == 1 ? 4 : 2
    let rows: Int = try layout.number(2, 1) + 1
    columns = try layout.number(3, 1) + 1
    size = Size(width: try layout.number(4, sizeWidth), height: try layout.number(4 + sizeWidth, sizeWidth))
    tiles = ids.compactMap { places[$0] }
    guard ids.count == rows * columns, tiles.count == ids.count,
      ids.allSatisfy({ properties[$0]?.map(\.body.range) == shared.map(\.body.range) }),
      !shared.contains(where: { ["clap", "irot", "imir"].contains($0.type) }),
      let extent = shared.first(where: { $0.type == "ispe" })?.body,
      let parameters = try shared.first(where: { $0.type == "hvcC" }).flatMap({ try Self.parameters(in: $0.body) }),
      let coding = HEVCTile(
        size: Size(width: try extent.number(4, 4), height: try extent.number(8, 4)), parameters: parameters),
      (1...columns * coding.size.width).contains(size.width), (1...rows * coding.size.height).contains(size.height)
    else { return nil }
    self.coding = coding
    if let colors = (shared + own).first(where: { $0.type == "colr" && $0.body.has("nclx") })?.body {
      self.coding.colors = (try colors.number(8, 2), try colors.number(10, 1) >= 0x80)
    }
  }

  /// Returns the picture at a quarter of its size, before the turn, or nil if libheif must decode it.
  package func decodeQuarter() -> Bitmap? {
    guard size.area <= Limits.pixels else { return nil }
    var whole = Bitmap(size: size.scaled(by: 0.25))
    for (index, tile) in tiles.enumerated() {
      guard let part = coding.decodeQuarter(tile.view(0, Limits.jpegBytes).all) else { return nil }
      whole.draw(
        part, at: Point(x: index % columns * part.width, y: index / columns * part.height), clip: Rect(whole.size))
    }
    return whole
  }

  /// Nil if the tiles' units have lengths of other than four bytes.
  private static func parameters(in configuration: ByteView) throws -> Bytes? {
    var cursor = ByteCursor(view: configuration, offset: 21)
    guard try cursor.next(1) & 3 == 3, configuration.count < 4096 else { return nil }
    var units: Bytes = []
    for _ in 0..<(try cursor.next(1)) {
      cursor.offset += 1
      for _ in 0..<(try cursor.next(2)) {
        let length: Int = try cursor.next(2)
        units += bigEndian(length, 4) + configuration.view(cursor.offset, length).all
        cursor.offset += length
      }
    }
    return units
  }
}
