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
    do {
      return access.content == .text
        ? try text(in: photo, access, turn: turn, advance: advance) : try faces(in: photo, access, turn: turn)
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
    let (picture, stamp) = try photo.pictureForModel(
      shorterSide: Self.shorterSide(of: size, within: TextReader.mostPixels), turn: turn)
    var due: Double = Clock.now + 1
    let text: String? = textReader?.text(in: picture) {
      guard Clock.now > due else { return }
      due = Clock.now + 1
      advance()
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
