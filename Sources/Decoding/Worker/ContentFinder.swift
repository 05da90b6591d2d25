import Codecs
import Faces
import Geometry
import Host
import Photos
import Pixels

/// Finds faces and words in a worker. It loads each model when that is first needed.
final class ContentFinder {
  private var faceFinders: [Content: FaceFinder] = [:]
  private var textReader: TextReader?

  static func languages() -> JobOutcome {
    do { return .seen(Bytes(try TextReader.languages()), stamp: nil) } catch { return .modelFailed(error.reason) }
  }

  /// It calls `advance` now and then during a long piece of work.
  func look(into photo: WorkerPhoto, for access: ContentAccess, turn: Orientation, advance: @escaping () -> Void)
    throws(CodecError) -> JobOutcome
  {
    if access.yields { ChildProcess.giveWayToAll() }
    do throws(CodecError) {
      _ = JPEG.hasMetDamage()
      let outcome: JobOutcome =
        access.content == .text
        ? try text(in: photo, access, turn: turn, advance: advance) : try faces(in: photo, access, turn: turn)
      // These two decoders fill in what is missing, and what is sought may have been there. A GIF ends in a semicolon.
      let (file, header) = try photo.open()
      let tail: Bytes =
        header.format == .gif ? (try? file.descriptor.read(at: max(0, file.count - 4096), count: 4096)) ?? [] : []
      let isCutGIF: Bool = !tail.isEmpty && tail.last { $0 > 0x20 } != 0x3B
      guard !JPEG.hasMetDamage(), !isCutGIF else { throw CodecError("the picture is damaged or cut short") }
      return outcome
    } catch {
      // The photo may be sound, and may hold what is sought.
      if error.needsInstalling { return .failed(ReadFailure(.unreadable, error.reason)) }
      throw error
    }
  }

  private func faces(in photo: WorkerPhoto, _ access: ContentAccess, turn: Orientation) throws(CodecError) -> JobOutcome
  {
    let finder: FaceFinder
    do {
      finder =
        if let known = faceFinders[access.content] { known } else {
          try FaceFinder(for: access.content, modelsIn: access.models)
        }
    } catch { return .modelFailed(error.reason) }
    faceFinders[access.content] = finder
    var (picture, stamp) = try photo.pictureForModel(shorterSide: FaceFinder.shorterSide, turn: turn)
    let size: Size = try photo.open().header.size ?? picture.size
    let faces: [Face] = try finder.faces(in: picture) { () throws(CodecError) in
      guard size.area > 2 * picture.size.area else { return nil }
      let side: Int = min(FaceFinder.closerSide, Self.shorterSide(of: size, within: 16_000_000))
      let closer: (bitmap: Bitmap, stamp: UInt64?) = try photo.pictureForModel(shorterSide: side, turn: turn)
      stamp = closer.stamp
      return closer.bitmap
    }
    return .seen(Face.encode(faces), stamp: stamp)
  }

  private func text(in photo: WorkerPhoto, _ access: ContentAccess, turn: Orientation, advance: @escaping () -> Void)
    throws(CodecError) -> JobOutcome
  {
    do { if textReader == nil { textReader = try TextReader(languages: access.models.text) } } catch {
      return .modelFailed(error.reason)
    }
    let size: Size = try photo.open().header.size ?? Size(width: 3, height: 2)
    let side: Int = Self.shorterSide(of: size, within: TextReader.mostPixels)
    let (picture, stamp) = try photo.pictureForModel(shorterSide: side, turn: turn)
    var due: Double = Clock.now + 1
    let advanceNowAndThen: () -> Void = {
      guard Clock.now > due else { return }
      due = Clock.now + 1
      advance()
    }
    var text: String? = textReader?.text(in: picture, advance: advanceNowAndThen)
    // White letters on nothing show only over the checkerboard. Cameras' formats are opaque, and slow to decode twice.
    if let first = text, ![.jpeg, .raw, .heif].contains(try photo.open().header.format),
      case (let checkered, _) = try photo.pictureForModel(shorterSide: side, turn: turn, isOverWhite: false),
      checkered != picture
    {
      let words: [Substring] = first.split(separator: " ")
      text = textReader?.text(in: checkered, advance: advanceNowAndThen).map { second in
        (words + second.split(separator: " ").filter { !words.contains($0) }).joined(separator: " ")
      }
    }
    return text.map { .seen(Bytes($0), stamp: stamp) }
      ?? .failed(ReadFailure(.unreadable, "Tesseract has failed on it"))
  }

  /// The shorter side at which a picture of this shape has so many pixels.
  private static func shorterSide(of size: Size, within pixels: Int) -> Int {
    max(
      1,
      Int(
        (Double(pixels) * Double(min(size.width, size.height)) / Double(max(1, size.width, size.height))).squareRoot()))
  }
}
