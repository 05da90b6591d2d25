import Codecs
import Geometry
import Host
import Meaning
import Photos
import Pixels

/// Runs the model, which it opens when it is first needed.
final class Embedder {
  private var opened: Model?

  /// With no words in the text, only the vector's length says anything.
  func interpret(_ text: String, with access: ModelAccess) -> JobOutcome {
    withModel(access) { model throws(ModelError) in
      let tokens: [Int] = model.tokenizer.tokens(of: text)
      var answer = ModelAnswer(
        tokens.isEmpty ? Array(repeating: 0, count: model.vectorLength) : try model.vector(ofTokens: tokens))
      answer.isBlank = tokens.isEmpty
      answer.isCut = tokens.count > model.mostTokens
      return answer
    }
  }

  /// `decode` gets the pixels that the shorter side should have, and gives the stamp of what it has read.
  func embed(with access: ModelAccess, decode: (Int) throws(CodecError) -> (Bitmap, stamp: UInt64?))
    throws(CodecError) -> JobOutcome
  {
    if access.yields { ChildProcess.giveWayToAll() }
    let side: Int
    do { side = try model(access).side } catch { return .modelFailed(error.reason) }
    // Twice what the model sees leaves the last filter, and not the decoder's, to decide the look.
    let (picture, stamp): (Bitmap, UInt64?)
    do { (picture, stamp) = try decode(2 * side) } catch {
      // The photo may be sound, and might have come first.
      if error.needsInstalling { return .failed(ReadFailure(.unreadable, error.reason)) }
      throw error
    }
    return withModel(access) { model throws(ModelError) in
      access.sharedWeights.map(model.sharePackedWeights(in:))
      var answer = ModelAnswer(try model.vector(of: picture))
      answer.stamp = stamp
      return answer
    }
  }

  private func withModel(_ access: ModelAccess, _ work: (Model) throws(ModelError) -> ModelAnswer) -> JobOutcome {
    let outcome: JobOutcome
    do { outcome = .vector(try work(model(access))) } catch { outcome = .modelFailed(error.reason) }
    // Its vector would be stored among those of another model.
    return ModelFolder(access.folder).stamp == access.stamp
      ? outcome : .modelFailed("the model in \(access.folder.text) has changed while it was in use")
  }

  private func model(_ access: ModelAccess) throws(ModelError) -> Model {
    let model: Model =
      if let opened { opened } else { try Model.open(ModelFolder(access.folder), on: .fastest) }
    opened = model
    return model
  }
}

extension WorkerPhoto {
  /// The whole picture, from its own pixels or a large preview, with what is transparent on white.
  func pictureForModel(shorterSide: Int, turn: Orientation, isOverWhite: Bool = true) throws(CodecError) -> (
    Bitmap, stamp: UInt64?
  ) {
    let (file, header) = try open()
    let size: Size = turn.turning(header.size ?? Size(width: 3 * shorterSide / 2, height: 3 * shorterSide / 2))
    let scale: Double = min(1, Double(shorterSide) / Double(min(size.width, size.height)))
    let longerSide: Int = min(16_384, Int((Double(max(size.width, size.height)) * scale).rounded(.up)))
    var request = BitmapRequest(box: Size(width: longerSide, height: longerSide), fit: .contain)
    request.turn = turn
    request.skipsPreviews = size.area < BitmapFinder.lightPixels || header.previews.isEmpty
    var last: Bitmap?
    var finder = BitmapFinder(photo: self, request: request, mayWorkHard: true, keepsThumbnail: false) { bitmap, _ in
      last = bitmap
    }
    finder.isOverWhite = isOverWhite
    _ = try finder.run()
    // A RAW that cannot be developed shows its thumbnail on the screen.
    guard let last, header.format != .raw || max(last.width, last.height) >= min(longerSide, 448) else {
      throw CodecError("only a small thumbnail of it can be read")
    }
    if let failure = file.failure { throw CodecError(failure.description) }
    let isUnchanged: Bool = (try? file.descriptor.status().stamp) == status.stamp
    return (last, isUnchanged ? status.version(at: []).stamp : nil)
  }
}
