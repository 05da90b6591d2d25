import Codecs
import Geometry
import Metadata
import Photos
import Pixels

extension VideoReader {
  /// A poster is sought at these shares of the clip, in turn, since a clip often begins in the dark.
  private static let posterPlaces: [Double] = [0.1, 0.3, 0.5, 0.7, 0.9, 0.99]
  private static let darkestPoster: Double = 20

  /// `clip` is the file, or the part of a motion photo that is its video.
  static func open(_ clip: Range<Int>, in file: PhotoFile, _ header: Header) throws(CodecError) -> VideoReader {
    if header.isSoundOnly { throw noPictures }
    guard let container = header.container, header.storedSize != nil || header.problem == nil else {
      throw CodecError(header.problem ?? "the clip is damaged")
    }
    do { return try VideoReader(descriptor: file.descriptor.number, range: clip, container: container) } catch {
      throw error.needsInstalling ? error : header.problem.map { CodecError($0) } ?? error
    }
  }

  func decodeStripFrame(_ frame: Int, of header: Header) throws(CodecError) {
    guard let duration = header.duration else { throw CodecError("the clip's length is not known") }
    try decodeFrame(
      at: duration * FrameStrip.place(of: frame), tolerance: duration / Double(2 * FrameStrip.count),
      isCut: header.isCutClip)
  }

  /// The first frame tried that is not dark, or else the brightest.
  func decodePoster(of header: Header) throws(CodecError) {
    let duration: Double = header.duration ?? 0
    // The first try takes any key frame, which is the least work. The last is for a clip that is cut short.
    var tries: [(seconds: Double, tolerance: Double)] = [(duration * Self.posterPlaces[0], .infinity)]
    tries +=
      duration > 0 ? Self.posterPlaces.map { (duration * $0, duration * min(0.05, 1 - $0)) } + [(0, .infinity)] : []
    var brightest: (brightness: Double, seconds: Double, tolerance: Double)?
    var failure: CodecError?
    for (seconds, tolerance) in tries {
      do {
        try decodeFrame(at: seconds, tolerance: tolerance, isCut: header.isCutClip)
        let brightness: Double = try frame(at: Size(width: 32, height: 32)).meanBrightness
        if brightness >= Self.darkestPoster { return }
        if brightness > brightest?.brightness ?? -1 { brightest = (brightness, seconds, tolerance) }
      } catch {
        failure = error
      }
    }
    if let brightest { return try decodeFrame(at: brightest.seconds, tolerance: brightest.tolerance, isCut: false) }
    if let failure { throw failure }
  }
}

extension BitmapSource {
  /// A frame of the strip, or else the poster.
  init(clip: Range<Int>, in file: PhotoFile, header: Header, frame: Int?) throws(CodecError) {
    let reader = try VideoReader.open(clip, in: file, header)
    if let frame { try reader.decodeStripFrame(frame, of: header) } else { try reader.decodePoster(of: header) }
    guard let stored = header.storedSize else { throw CodecError("the clip's size is not known") }
    self.init(stored: stored, orientation: header.orientation, profile: reader.profile) {
      part, target throws(CodecError) in
      guard part != .unit else { return try reader.frame(at: target) }
      let scale: Double = min(1, Double(target.width) / part.width / Double(stored.width))
      return try reader.frame(at: stored.scaled(by: scale)).resized(to: target, part: part)
    }
  }
}
