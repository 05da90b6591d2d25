import Codecs
import Geometry
import Photos

/// A file's format, by its content.
package enum Format: Sendable {
  case jpeg, png, webp, gif, tiff, bmp, heif, jpegXL, raw, video
  case psd, svg, jpeg2000, exr, pnm, pam, tga
}

/// What a picture or video file says of itself, short of its pixels.
package struct Header {
  package var format: Format
  /// Before orientation.
  package var storedSize: Size?
  package var orientation: Orientation = .upright
  package var profile: ColorProfile?
  /// Which of the bands after the colours is alpha, from 0. Nil if they are something else, such as infrared.
  package var alphaBand: Int? = 0
  /// The decoder that a HEIF's pictures need.
  package var decoder: Decoder?
  /// Set for a HEIC whose tiles can be decoded without libheif.
  package var tileGrid: TileGrid?
  /// The bytes to write over a HEIF, in memory, where some version of libheif refuses it as it is.
  package var mendings: [(place: Int, bytes: Bytes)] = []
  /// The part of the mended HEIF's upright picture that is to be shown.
  package var cropAfterMending: Box = .unit
  /// Embedded JPEGs of the same picture, stored the same way up.
  package var previews: [ByteView] = []
  /// A DNG's previews in JPEG XL.
  package var jpegXLPreviews: [(data: ByteView, size: Size)] = []
  /// How a HEIF's pictures or a RAW's sensor data are coded, where that is a way which libraries often lack.
  package var rareCoding: String?
  /// The original time by EXIF or its like. No weaker source may stand in, since it goes into the `shot`.
  package var shotTime: Timestamp?
  /// The times that are not in `exif`. Nil entries count for nothing.
  var otherTimes: [CaptureTime?] = []
  /// The zone that a clip's maker gives for the container's time. It is `unknown` if that time is local itself.
  var clipZone: CaptureTime.Zone?
  var name: Bytes = []
  /// What the decoder turns the picture by, unasked.
  package var builtInTurn: Orientation = .upright
  /// A video's container, unless it is of a kind that we do not read.
  package var container: VideoContainer?
  /// Whether a clip's container gives the shape of its pixels.
  var statesShape: Bool = false
  /// In seconds.
  package var duration: Double?
  /// What a Live Photo and its video share.
  package var liveID: String?
  /// A motion photo's video.
  package var motionVideo: ByteView?
  /// What a motion photo's XMP says of that: the length of the file's end that it fills, or 0 if that is not said.
  var motionLength: Int?
  /// What is wrong with the file, where the header shows it.
  package var problem: String?
  /// Whether a video's tracks could be listed, and none of them has pictures.
  package var isSoundOnly: Bool = false
  package var camera: String?
  /// Degrees north and east.
  package var location: SIMD2<Double>?
  /// Set for a GPano photo that can be looked around in.
  package var sphere: Sphere?
  /// The series that the camera was set to shoot, and the frame's number in it.
  package var declaredSeries: SeriesKind?
  package var sequenceNumber: Int?
  package var hasPanoramaTags: Bool = false
  /// The marks in the file, less the tags, which `marks` adds.
  package var embedded: Marks = Marks()
  /// The keywords from XMP and IPTC. A word may come twice.
  package var keywords: [String] = []
  /// Whether its metadata calls it a screenshot.
  var saysScreenshot: Bool = false
  /// Whether it is animated, or has several pages.
  package var hasMorePictures: Bool = false
  package var exif: EXIFTags = EXIFTags()
  /// The compressed pixels, or at least their start.
  var payload: ByteView?
  /// Every tile of a HEIF.
  var tiles: [ByteView] = []
  /// A HEIF's EXIF and XMP.
  var metadataItems: [ByteView] = []
  var make: String?
  /// The size that its EXIF gives, which many programs leave as it was when they resize the picture.
  package var exifSize: Size?
  /// What it holds that no other property here says.
  var holdings: [Holding] = []
  /// IPTC's title and caption, which XMP's may hide.
  var iptc: Marks = Marks()
  var isCutShort: Bool = false
  var xmp: [XMPDocument] = []
  /// The makers' names and the copyright, where IPTC or a PNG's texts give them.
  var creators: [String] = []
  var rights: String?

  package init(format: Format) { self.format = format }

  /// Nil if the content is no picture that we know. A damaged file gives what came before the damage.
  /// The name settles what content cannot: many RAW files are valid TIFFs, and some formats have no signature at all.
  package init?(of file: ByteView, named name: Bytes = []) {
    let promise: FileKind? = FileKind(of: name)
    guard let (format, read) = Self.reader(for: file) ?? Self.reader(for: file, byName: name) else { return nil }
    self.init(format: format == .tiff && promise == .raw ? .raw : format)
    self.name = name
    try? read(&self, file)
    if self.format == .raw { settleRawSize() }
    if format == .jpeg || format == .heif { findMotionVideo(in: file) }
    // Music and voice memos come in the same containers.
    if format == .video && promise != .video && storedSize == nil && (container != .transportStream || isSoundOnly) {
      return nil
    }
    if storedSize?.isEmpty == true { storedSize = nil }
    camera = camera ?? make
    previews.sort { $0.count < $1.count }
    payload = payload ?? file
  }

  package var marks: Marks { Marks(tags: keywords.isEmpty ? nil : TagList(keywords)).over(embedded) }

  /// Upright, in pixels.
  package var size: Size? { storedSize.map(orientation.turning) }

  /// Whether only a clip's frames can tell its shape. Pixels are square in 16:9, above HD, and in a Live Photo.
  package var mayHideShape: Bool {
    guard format == .video, !statesShape, liveID == nil, let storedSize else { return false }
    let (short, long) = (min(storedSize.width, storedSize.height), max(storedSize.width, storedSize.height))
    return container == .avi || (short <= 1088 && 16 * short != 9 * long)
  }

  package var kind: ItemKind {
    switch format {
    case .video: .video
    case .psd, .svg, .jpeg2000, .exr, .pnm, .pam, .tga: .graphic
    case .jpeg, .png, .webp, .gif, .tiff, .bmp, .heif, .jpegXL, .raw: motionVideo == nil ? .photo : .motion
    }
  }

  /// Samples of the picture data. It reads a little more of the file.
  package var fingerprint: UInt64 {
    let seed = UInt64(truncatingIfNeeded: (storedSize?.width ?? 0) &<< 32 &+ (storedSize?.height ?? 0))
    return [0, 32 << 10, 1 << 20].reduce(seed) { (payload?.view($1, 4096).all ?? []).stableHash(seed: $0) }
  }

  /// Nil unless the time is on record.
  package var shot: Shot? {
    guard let shotTime, format != .video else { return nil }
    let moment = Bytes("\(camera ?? "") \(shotTime.digits) \(exif.text(0x9291) ?? "")").stableHash()
    return Shot(moment: Int(truncatingIfNeeded: moment), isStoredWide: storedSize.map { $0.width > $0.height } == true)
  }

  /// Sides too long for any decoder are cut down, so that their product cannot overflow.
  static func size(_ width: Int, _ height: Int) -> Size {
    Size(width: width.clamped(0, 1 << 30), height: height.clamped(0, 1 << 30))
  }

  mutating func readXMP(_ bytes: Bytes) {
    guard let document = try? XMPDocument(bytes) else {
      holdings += bytes.isEmpty ? [] : [Holding(.otherData, bytes: bytes)]
      return
    }
    xmp.append(document)
    embedded = document.marks.over(embedded)
    embedded.tags = nil
    keywords = (document.keywords ?? []) + keywords
    location = location ?? document.location
    saysScreenshot = saysScreenshot || document.userComment == Self.screenshotComment
    hasPanoramaTags = hasPanoramaTags || document.hasPanoramaTags
    sphere = sphere ?? document.sphere
    shotTime = shotTime ?? document.shotTime
    otherTimes.append(document.taken(originalFrom: .exif))
    motionLength = motionLength ?? document.motionLength
    holdings += document.holdings
  }

  /// Lists a preview, unless the file is cut off before its end.
  mutating func addPreview(in view: ByteView, at offset: Int?, length: Int?) {
    guard let offset, let length, length > 128, offset > 0, previews.count < 16 else { return }
    let preview: ByteView = view.view(offset, length)
    if preview.count == length, !previews.contains(where: { $0.range == preview.range }) { previews.append(preview) }
  }

  /// A RAW's directories may describe only its thumbnail, so the largest size on record is the picture's.
  private mutating func settleRawSize() {
    let previewSize: Size? = previews.max { $0.count < $1.count }.flatMap { JPEGLayout($0)?.size }
    storedSize = [storedSize, exifSize, previewSize].compactMap { $0 }.max { $0.area < $1.area }
  }
}
