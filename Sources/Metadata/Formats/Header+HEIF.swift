import Codecs
import Geometry
import Photos

extension Header {
  private static let rareCodings: [String: String] = [
    "jpeg": "JPEG", "j2k1": "JPEG 2000", "vvc1": "VVC", "avc1": "H.264", "unci": "uncompressed pixels",
  ]

  /// Videos share the container, and are told apart by their brands.
  static func isHEIF(_ file: ByteView) -> Bool {
    let brands: ByteView = file.view(0, min(128, (try? file.number(0, 4)) ?? 0))
    return stride(from: 8, to: brands.count, by: 4).contains {
      ["mif1", "msf1", "heic", "heix", "avif", "avis"].contains((try? brands.tag($0)) ?? "")
    }
  }

  mutating func readHEIF(_ file: ByteView) throws {
    let outer: [MediaBox] = MediaBox.all(in: file)
    hasMorePictures = outer.contains { $0.type == "moov" }
    guard let meta = outer.first(where: { $0.type == "meta" })?.body else { return }
    let boxes: [String: ByteView] = Dictionary(MediaBox.all(in: meta.view(4)).map { ($0.type, $0.body) }) { $1 }
    guard let primaryBox = boxes["pitm"], let properties = boxes["iprp"] else { return }
    let primary: Int = try primaryBox.number(4, primaryBox.has("\0") ? 2 : 4)
    let places: [Int: ByteView] =
      (try? boxes["iloc"].map { try Self.itemPlaces($0, file: file, inline: boxes["idat"]) }) ?? [:]
    // libheif passes over a type of reference that it does not know.
    mendings = (boxes["iref"].map(Self.sharedReferences) ?? []).map { ($0, Bytes("_")) }
    var firstPicture: Int?
    var isOpaqueGrid: Bool = false
    for entry in boxes["iinf"].map({ MediaBox.all(in: $0.view($0.has("\0") ? 6 : 8)) }) ?? [] {
      let idWidth: Int = entry.body.has("\u{3}") ? 4 : 2
      guard let id = try? entry.body.number(4, idWidth), let data = places[id] else { continue }
      switch try entry.body.tag(6 + idWidth) {
      case "Exif":
        readEXIF(data.view(4 + ((try? data.number(0, 4)) ?? 0)))
        metadataItems.append(data)
      case "mime":
        readXMP((try? data.contents()) ?? [])
        if data.has("<") { metadataItems.append(data) }
      case "grid": isOpaqueGrid = isOpaqueGrid || id == primary
      case "tmap": holdings.append(Holding(.gainMap))
      case "hvc1", "av01":
        tiles.append(data)
        decoder = decoder ?? (entry.body.has("av01", at: 6 + idWidth) ? .avif : .heic)
        // Of a grid's tiles, one near the middle is the least likely to be blank.
        if firstPicture == nil || id == primary || (id <= primary / 2 && firstPicture != primary) { payload = data }
        if firstPicture == nil || id == primary { firstPicture = id }
      case let type: rareCoding = rareCoding ?? Self.rareCodings[type]
      }
    }
    // The container's own rotation is the one that counts, and libheif applies it.
    orientation = .upright
    previews = []
    let associations: [Int: [MediaBox]] = try Self.properties(properties)
    let own: [MediaBox] = associations[primary] ?? []
    for property in associations.values.joined() where property.type == "auxC" {
      let type: String = property.body.view(4).text
      if type.hasSuffix("gainmap") {
        holdings.append(Holding(.gainMap))
      } else if type.hasSuffix("alpha") || type.hasSuffix("auxid:1") {
        isOpaqueGrid = false
      } else {
        holdings.append(Holding(.depthMap, bytes: Bytes(type)))
      }
    }
    if isOpaqueGrid, let references = boxes["iref"] {
      tileGrid = try? TileGrid(item: primary, references: references, places: places, properties: associations)
    }
    let tileColors: [MediaBox] = (firstPicture.flatMap { associations[$0] } ?? []).filter { $0.type == "colr" }
    // Some writers list the size after the crop and the turn that change it.
    for property in tileColors + own.filter({ $0.type == "ispe" }) + own.filter({ $0.type != "ispe" }) {
      try apply(property)
    }
    if let whole = own.first(where: { $0.type == "ispe" }), let crop = own.first(where: { $0.type == "clap" }) {
      try mend(crop: crop.body, of: Self.size(try whole.body.number(4, 4), try whole.body.number(8, 4)))
    }
  }

  /// libheif 1.23 refuses a picture that is much larger than its crop, so it is told that nothing is cropped.
  private mutating func mend(crop: ByteView, of whole: Size) throws {
    // These are the width, the height, and how far the middle lies to the right and down, each as a ratio.
    let numbers: [Double] = try (0..<4).map {
      Double(Int32(truncatingIfNeeded: try crop.number(8 * $0, 4))) / Double(max(1, try crop.number(8 * $0 + 4, 4)))
        / Double(max(1, $0 % 2 == 0 ? whole.width : whole.height))
    }
    let (width, height) = (numbers[0].clamped(0, 1), numbers[1].clamped(0, 1))
    let part = Box(
      x: (numbers[2] + (1 - width) / 2).clamped(0, 1 - width),
      y: (numbers[3] + (1 - height) / 2).clamped(0, 1 - height),
      width: width, height: height)
    cropAfterMending = builtInTurn.inverse.storedPart(part)
    let uncropped: [Int] = [whole.width, 1, whole.height, 1, 0, 1, 0, 1]
    mendings.append((crop.range.lowerBound, uncropped.flatMap { bigEndian($0, 4) }))
  }

  private mutating func apply(_ property: MediaBox) throws {
    let body: ByteView = property.body
    switch property.type {
    case "ispe": storedSize = Self.size(try body.number(4, 4), try body.number(8, 4))
    case "pixi" where (try? body.number(5, 1)) ?? 0 > 8: holdings.append(Holding(.deepColor))
    case "clap":
      storedSize = Self.size(
        try body.number(0, 4) / max(1, body.number(4, 4)), try body.number(8, 4) / max(1, body.number(12, 4)))
    case "irot":
      let turn: Orientation = [.upright, .anticlockwise, .upsideDown, .clockwise][try body.number(0, 1) & 3]
      storedSize = storedSize.map(turn.turning)
      builtInTurn = builtInTurn.followed(by: turn)
    case "imir": builtInTurn = builtInTurn.followed(by: try body.number(0, 1) & 1 == 1 ? .mirrored : .flipped)
    case "colr" where (body.has("prof") || body.has("rICC")) && profile?.isHighRange != true:
      profile = .icc(try body.view(4).contents())
    case "colr" where body.has("nclx"):
      let coded = ColorProfile.coded(primaries: try body.number(4, 2), transfer: try body.number(6, 2))
      if profile == nil || coded.isHighRange { profile = coded }
    default: break
    }
  }

  /// Since iOS 18.2 a depth map or a block of metadata describes both the picture and its HDR version.
  private static func sharedReferences(in box: ByteView) -> [Int] {
    let idWidth: Int = box.has("\0") ? 2 : 4
    return MediaBox.all(in: box.view(4))
      .filter { ["auxl", "cdsc", "thmb"].contains($0.type) && (try? $0.body.number(idWidth, 2)) ?? 0 > 1 }
      .map { $0.body.range.lowerBound - 4 }
  }

  /// The first extent of each item.
  private static func itemPlaces(_ box: ByteView, file: ByteView, inline: ByteView?) throws -> [Int: ByteView] {
    var cursor = ByteCursor(view: box)
    let version: Int = try cursor.next(4) >> 24
    let widths: Int = try cursor.next(2)
    var places: [Int: ByteView] = [:]
    for _ in 0..<min(8192, try cursor.next(version < 2 ? 2 : 4)) {
      let id: Int = try cursor.next(version < 2 ? 2 : 4)
      let isInline: Bool = try version > 0 && cursor.next(2) & 15 == 1
      cursor.offset += 2
      let base: Int = try cursor.next(widths >> 4 & 15)
      let extents: Int = try cursor.next(2)
      let indexWidth: Int = version > 0 ? widths & 15 : 0
      var extent = ByteCursor(view: box, offset: cursor.offset + indexWidth)
      cursor.offset += extents * (indexWidth + widths >> 12 + widths >> 8 & 15)
      guard extents > 0 else { continue }
      places[id] = (isInline ? inline : file)?.view(
        base + (try extent.next(widths >> 12)), try extent.next(widths >> 8 & 15))
    }
    return places
  }

  /// Each item's properties, in the order in which they apply.
  private static func properties(_ box: ByteView) throws -> [Int: [MediaBox]] {
    guard let store = MediaBox.first("ipco", in: box), let map = MediaBox.first("ipma", in: box) else { return [:] }
    let all: [MediaBox] = MediaBox.all(in: store)
    var cursor = ByteCursor(view: map)
    let flags: Int = try cursor.next(4)
    var result: [Int: [MediaBox]] = [:]
    for _ in 0..<min(8192, try cursor.next(4)) {
      let id: Int = try cursor.next(flags >> 24 == 0 ? 2 : 4)
      for _ in 0..<(try cursor.next(1)) {
        let index: Int = flags & 1 == 1 ? try cursor.next(2) & 0x7FFF : try cursor.next(1) & 0x7F
        if all.indices.contains(index - 1) { result[id, default: []].append(all[index - 1]) }
      }
    }
    return result
  }
}
