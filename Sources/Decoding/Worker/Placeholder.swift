import Geometry
import Metadata
import Photos
import Pixels

/// A made-up photo. They are taken over a few days from June 2024 on, and every fourth is a panorama.
package struct Placeholder {
  /// Counted from 1.
  let number: Int

  package init(number: Int) { self.number = number }

  package var record: FactRecord {
    var header = Header(format: .jpeg)
    header.storedSize = size
    let day = (number - 1) / 6
    let months = day / 28 + 5
    let date = (2024 + months / 12 % 7000) * 10000 + (months % 12 + 1) * 100 + day % 28 + 1
    let time = (6 + (number - 1) % 6 * 2) * 10000 + number * 17 % 60 * 100
    header.shotTime = Timestamp(digits: date * 1_000_000 + time)
    return FactRecord(header, fingerprint: nil)
  }

  private var size: Size { number % 4 == 0 ? Size(width: 12000, height: 3000) : Size(width: 6000, height: 4000) }

  func perform(_ goal: Job.Goal, embedder: Embedder, deliver: (Bitmap, Box) -> Void) -> JobOutcome {
    let scene = Landscape(number: number)
    func whole(in box: Size) -> Bitmap {
      scene.draw(size: BitmapRequest(box: box, fit: .contain).outputSize(for: size), aspect: Extent(size).aspect)
    }
    switch goal {
    case .bitmap(let request) where request.fit == .fill:
      // Composed for the tile's own shape, so that no crop cuts off the number.
      deliver(scene.draw(size: request.box, aspect: Extent(request.box).aspect), request.part(of: size))
      return .finished
    case .bitmap(let request):
      let bitmap = scene.draw(size: request.outputSize(for: size), aspect: Extent(size).aspect, part: request.region)
      deliver(bitmap, request.region)
      return .finished
    case .header: return .record(record)
    case .likeness: return .likeness(Likeness(bits: whole(in: Worker.likenessBox).perceptualHash))
    case .sharpness: return .sharpness(whole(in: Size(width: 400, height: 400)).sharpness)
    case .embed(let access, _):
      return (try? embedder.embed(with: access) { (whole(in: Size(width: $0, height: $0)), nil) }) ?? .finished
    // They are landscapes, with no people and no words.
    case .look: return .seen([], stamp: nil)
    case .languages, .holdings, .sidecar, .dateFile, .trial, .thumbnail, .digest, .compare, .export, .interpret:
      return .finished
    }
  }
}
