import Geometry
import Graphics
import Model
import Photos
import Picker
import Pixels

// The close-ups of a photo's faces, under it in the loupe and the comparison.
extension Painter {
  /// A face whose sharpness is below this is called soft, where there is no other frame to set it against. Of 95
  /// sharp portraits none was, and nearly all were once they had been blurred by two pixels.
  private static let softFace: Double = 10

  /// `frames` are the photos whose faces this one's are set against.
  func paintCloseUps(of photo: PhotoID, among frames: [PhotoID], in band: Rect) {
    guard !band.isEmpty else { return }
    canvas.clip = band
    let cell: TableCell<[Face]> = state.photos.faces(of: photo)
    guard let faces = cell.known, !faces.isEmpty, let size = state.photos.size(of: photo).known else {
      let remark: String = cell.isPending ? "\(spin()) finding faces" : cell.failure?.reason ?? "no faces"
      canvas.place(Text(remark, theme.faint), in: band, .center)
      return
    }
    // A row of air parts them from the photo, where there is room for one.
    let height: Int = band.height - (band.height > 6 ? 2 : 1)
    let width: Int = Int((Double(height) / state.display.cell.aspect).rounded())
    let pitch: Int = max(width, 12) + 1
    let shown: [Int] = facesThatFit(faces, of: photo, count: max(1, (band.width + 1) / pitch))
    let crops: [Box] = shown.map { Self.crop(around: faces[$0], in: size) }
    let tile = Box(x: 0, y: Double(band.maxY - 1 - height), width: Double(width), height: Double(height))
    let request: BitmapRequest = request(covering: crops, of: size, eachFilling: tile)
    visible.append(WantedBitmap(photo, request))
    let left: Int = band.x + max(0, band.width + 1 - shown.count * pitch) / 2
    for (place, (index, crop)) in zip(shown, crops).enumerated() {
      let slot = Rect(x: left + place * pitch, y: band.y, width: pitch - 1, height: band.height)
      paint(
        crop, of: photo, from: request, in: tile.offset(x: Double(slot.x + (slot.width - width) / 2), y: 0), clip: band)
      canvas.place(
        caption(of: faces[index], in: photo, among: frames, isFollowed: state.followedFace(in: photo)?.index == index),
        in: slot, .bottom)
      canvas.hotspots.append((slot, .face(photo, index)))
    }
    if shown.count < faces.count {
      canvas.place(Text("+\(faces.count - shown.count)", theme.muted), in: band, .trailing)
    }
  }

  /// If not all fit, the followed face comes first, then the main ones with closed eyes, and then the largest.
  private func facesThatFit(_ faces: [Face], of photo: PhotoID, count: Int) -> [Int] {
    let followed: Int? = state.followedFace(in: photo)?.index
    func rank(_ index: Int) -> (Int, Int) {
      (index == followed ? 0 : faces[index].isMain && faces[index].eyes == .closed ? 1 : 2, index)
    }
    return faces.fromLeftToRight.filter(Set(faces.indices.sorted { rank($0) < rank($1) }.prefix(count)).contains)
  }

  /// A square that stays inside the photo, as fractions of it.
  private static func crop(around face: Face, in size: Size) -> Box {
    let whole = Extent(size)
    let box: Box = face.box.scaled(by: whole)
    let side: Double = min(whole.width, whole.height, max(8, 1.15 * max(box.width, box.height)))
    return Box(
      x: (box.midX - side / 2).clamped(0, whole.width - side) / whole.width,
      y: (box.midY - 0.55 * side).clamped(0, whole.height - side) / whole.height, width: side / whole.width,
      height: side / whole.height)
  }

  /// All the close-ups are cut from one bitmap, so that a group's photo is decoded once.
  private func request(covering crops: [Box], of size: Size, eachFilling tile: Box) -> BitmapRequest {
    let (x, y) = (crops.map(\.x).min() ?? 0, crops.map(\.y).min() ?? 0)
    let region = Box(x: x, y: y, width: (crops.map(\.maxX).max() ?? 1) - x, height: (crops.map(\.maxY).max() ?? 1) - y)
    let side: Double = Double(pixels(for: tile).height) / (crops.map(\.height).min() ?? 1) / Double(size.height)
    let wanted: Size = region.scaled(by: Extent(size)).enclosing.size.scaled(by: min(1, side))
    return BitmapRequest(
      box: Size(width: min(3000, wanted.width), height: min(3000, wanted.height)), fit: .contain, region: region)
  }

  /// Until its own bitmap has come, it is cut from any that covers it.
  private func paint(_ crop: Box, of photo: PhotoID, from request: BitmapRequest, in tile: Box, clip: Rect) {
    let whole = BitmapRequest(box: pixels(for: Box(state.stage)), fit: .contain)
    let sources: [(content: SharedBitmap, part: Box)] = [request, whole].compactMap { surroundings.bitmap(photo, $0) }
    guard
      let (content, part) = sources.first(where: {
        $0.part.grown(by: 1e-6).intersection(crop).extent.covers(crop.extent)
      })
    else { return }
    var picture = Picture(content, in: tile, clip: clip)
    picture.part = crop.offset(x: -part.x, y: -part.y).scaled(
      by: Extent(width: 1 / part.width, height: 1 / part.height)
    )
    .intersection(.unit)
    canvas.frame.pictures.append(picture)
  }

  /// Its eyes, and its sharpness against the same face at its best in the other frames.
  private func caption(of face: Face, in photo: PhotoID, among frames: [PhotoID], isFollowed: Bool) -> any View {
    let rivals: [Double] = frames.filter { $0 != photo }.compactMap { frame in
      state.photos.faces(of: frame).known?.nearest(to: face.centre)?.face.sharpness
    }
    let best: Double = max(rivals.max() ?? 0, face.sharpness, 0.01)
    let isSoft: Bool = rivals.isEmpty ? face.sharpness < Self.softFace : face.sharpness < 0.8 * best
    let sharpness: String = rivals.isEmpty ? (isSoft ? "soft" : "sharp") : "\(Int(100 * face.sharpness / best))%"
    let usual: TextStyle = isFollowed ? theme.focus : face.isMain ? theme.plain : theme.faint
    func style(isFault: Bool) -> TextStyle {
      isFault && face.isMain ? (isFollowed ? theme.mistake : theme.warning) : usual
    }
    return Row {
      Text(face.eyes == .unclear ? "?" : face.eyes.rawValue, style(isFault: face.eyes == .closed))
      Text(" ", usual)
      Text(sharpness, style(isFault: isSoft))
    }
  }
}

extension Extent {
  fileprivate func covers(_ other: Extent) -> Bool { width >= 0.999 * other.width && height >= 0.999 * other.height }
}
