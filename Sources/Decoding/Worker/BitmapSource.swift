import Codecs
import Geometry
import Metadata
import Photos
import Pixels

/// One way to get a photo's pixels: the picture itself, or a smaller copy inside its file.
struct BitmapSource {
  /// Upright.
  private(set) var size: Size
  /// Whether an eighth of its size costs far less than any more.
  private(set) var hasQuickEighth: Bool = false
  private var orientation: Orientation
  let profile: ColorProfile?
  /// Reads a part of the stored picture at a stored size.
  private let read: (Box, Size) throws(CodecError) -> Bitmap

  /// The longer side at which an SVG is drawn, whatever size it gives itself.
  private static let drawingSide: Int = 2048

  /// A part of the upright picture, in sRGB and opaque.
  func render(_ part: Box, at target: Size, overWhite: Bool = false) throws(CodecError) -> Bitmap {
    var bitmap: Bitmap = try read(orientation.storedPart(part), orientation.turning(target)).turned(orientation)
    profile?.convert(&bitmap)
    if overWhite { bitmap.flattenOverWhite() } else { bitmap.flattenOverCheckerboard() }
    return bitmap
  }

  func turned(_ turn: Orientation) -> BitmapSource {
    var turned: BitmapSource = self
    turned.size = turn.turning(size)
    turned.orientation = orientation.followed(by: turn)
    return turned
  }

  init(
    stored: Size, orientation: Orientation, profile: ColorProfile?,
    read: @escaping (Box, Size) throws(CodecError) -> Bitmap
  ) {
    size = orientation.turning(stored)
    self.orientation = orientation
    self.profile = profile
    self.read = read
  }

  init(_ reader: RowReader, orientation: Orientation, profile: ColorProfile?) throws(CodecError) {
    try Self.checkLimit(reader.size)
    self.init(
      stored: reader.size, orientation: orientation,
      profile: profile?.isHighRange == true ? profile : reader.profile ?? profile
    ) {
      part, target throws(CodecError) in try reader.read(part, at: target)
    }
  }

  /// `content` is the part of the JPEG that holds the picture, inside any letterbox bars.
  init(jpeg: ByteView, layout: JPEGLayout, content: Box = .unit, orientation: Orientation, profile: ColorProfile?) {
    size = orientation.turning(content.scaled(by: Extent(layout.size)).rounded.size)
    self.orientation = orientation
    hasQuickEighth = true
    self.profile = layout.components == (profile?.isGrey == true ? 1 : 3) ? profile : nil
    read = { wanted, target throws(CodecError) in
      try Self.checkLimit(layout.size)
      var part: Box = wanted.scaled(by: content.extent)
      part.x = part.x + content.x
      part.y = part.y + content.y
      let needsAveragesOnly: Bool =
        layout.isProgressive && JPEG.eighths(stored: layout.size, part: part, target: target) == 1
      let bytes: Bytes = needsAveragesOnly ? Self.firstScans(of: jpeg, layout) : jpeg.view(0, Limits.jpegBytes).all
      return try JPEG.decode(bytes, stored: layout.size, part: part, to: target, inks: profile?.inks ?? [])
    }
  }

  /// A JPEG from the cache.
  init?(cached bytes: Bytes) {
    let jpeg = ByteView(bytes)
    guard let layout = JPEGLayout(jpeg) else { return nil }
    self.init(jpeg: jpeg, layout: layout, orientation: .upright, profile: nil)
  }

  /// An embedded JPEG, if it can be trusted to show the same picture.
  init?(preview: ByteView, of header: Header) {
    guard let layout = JPEGLayout(preview) else { return nil }
    let own: Double = Extent(layout.size).aspect
    let wanted: Double = header.storedSize.map { Extent($0).aspect } ?? own
    var content: Box = .unit
    // One pixel of rounding is allowed for, on the shorter side.
    if abs(own / wanted - 1) > 0.01 + 1 / Double(min(layout.size.width, layout.size.height)) {
      let inside = Box.unit.fitting(aspect: wanted / own)
      if Self.hasBars(preview, layout, around: inside) {
        // The outermost pixels have bled into the bars.
        content = inside.resized(to: Extent(width: inside.width * 0.985, height: inside.height * 0.985))
      } else if header.format != .raw {
        return nil
      }
    }
    self.init(jpeg: preview, layout: layout, content: content, orientation: header.orientation, profile: header.profile)
  }

  /// The picture itself.
  init(main file: PhotoFile, header: Header) throws(CodecError) {
    let path: String = file.libraryPath
    let reader: RowReader
    var orientation: Orientation = header.orientation
    switch header.format {
    case .jpeg:
      guard let layout = JPEGLayout(ByteView(file)) else { throw CodecError("cannot decode: damaged or lossless JPEG") }
      self.init(jpeg: ByteView(file), layout: layout, orientation: orientation, profile: header.profile)
      return
    case .png: reader = try RowReader(png: file.descriptor.number)
    case .heif: reader = try .heif(file, header, thumbnail: false)
    case .webp: reader = try RowReader(vips: path, with: .webp)
    case .gif: reader = try RowReader(vips: path, with: .gif)
    case .jpegXL: reader = try RowReader(vips: path, with: .jpegXL)
    case .bmp: reader = try RowReader(bmp: ByteView(file).view(0, Limits.jpegBytes).all)
    case .psd:
      if let problem = header.problem { throw CodecError(problem) }
      reader = try RowReader(vips: "psd:\(path)[0]", with: .magick, alpha: header.alphaBand)
    case .tga: reader = try RowReader(tga: ByteView(file).view(0, Limits.jpegBytes).all, alpha: header.alphaBand)
    case .pam: reader = try RowReader(vips: "pam:" + path, with: .magick)
    case .pnm: reader = try RowReader(vips: path, with: .pnm)
    case .exr: reader = try RowReader(vips: path, with: .exr)
    case .jpeg2000: reader = try RowReader(vips: path, with: .jpeg2000, alpha: header.alphaBand)
    case .svg: reader = try RowReader(svg: ByteView(file).view(0, Limits.svgBytes).all, side: Self.drawingSide)
    case .video:
      try self.init(clip: 0..<file.count, in: file, header: header, frame: nil)
      return
    case .tiff:
      // libvips refuses old-style JPEG compression, which libtiff itself reads.
      do { reader = try RowReader(vips: path, with: .tiff, alpha: header.alphaBand) } catch {
        guard let other = try? RowReader(tiff: path) else { throw error }
        reader = other
      }
    case .raw:
      do { reader = try RowReader(developing: path) } catch {
        guard let coding = header.rareCoding, !error.needsInstalling else { throw error }
        throw CodecError("its sensor data is in \(coding), which the installed LibRaw cannot decode")
      }
      orientation = .upright
    }
    try self.init(reader, orientation: orientation, profile: header.format == .raw ? nil : header.profile)
  }

  /// A phone's HEIC at a quarter of its size. Nil for any other picture.
  init?(quarterOf header: Header) throws(CodecError) {
    guard let grid = header.tileGrid else { return nil }
    // What can be shown must not depend on the size at which it is asked for.
    try header.decoder?.require()
    guard let quarter = grid.decodeQuarter() else { return nil }
    self.init(stored: quarter.size, orientation: header.builtInTurn, profile: header.profile) { part, target in
      quarter.resized(to: target, part: part)
    }
  }

  /// None if libvips cannot decode them.
  static func jpegXLPreviews(of header: Header) -> [BitmapSource] {
    header.jpegXLPreviews.filter { !$0.size.isEmpty && (try? Decoder.jpegXL.require()) != nil }.map { data, size in
      BitmapSource(stored: size, orientation: header.orientation, profile: nil) { part, target throws(CodecError) in
        let reader = try RowReader(jpegXL: data.view(0, Limits.jpegBytes).all)
        return try BitmapSource(reader, orientation: .upright, profile: nil).render(part, at: target)
      }
    }
  }

  static func checkLimit(_ size: Size) throws(CodecError) {
    guard size.area > Limits.pixels else { return }
    throw CodecError("too large: \(size.area / 1_000_000) megapixels, limit \(Limits.pixels / 1_000_000)")
  }

  private static func firstScans(of jpeg: ByteView, _ layout: JPEGLayout) -> Bytes {
    var bytes: Bytes = []
    while bytes.count < Limits.jpegBytes {
      let more: Bytes = jpeg.view(bytes.count, max(bytes.count, 1 << 19)).all
      bytes += more
      if let end = JPEGLayout.endOfFirstScans(in: bytes, components: layout.components) { return Bytes(bytes[..<end]) }
      if more.isEmpty { break }
    }
    return bytes
  }

  /// Whether the JPEG is nearly black outside `inside`.
  private static func hasBars(_ jpeg: ByteView, _ layout: JPEGLayout, around inside: Box) -> Bool {
    let bar: Box =
      inside.y > inside.x
      ? Box(x: 0, y: 0, width: 1, height: inside.y / 2) : Box(x: 0, y: 0, width: inside.x / 2, height: 1)
    let sample: Size = Box(Rect(layout.size)).scaled(by: bar.extent).enclosing.size
    guard layout.size.area < 1 << 22, !sample.isEmpty,
      let bitmap = try? JPEG.decode(jpeg.all, stored: layout.size, part: bar, to: sample)
    else { return false }
    return bitmap.meanBrightness < 24
  }
}
