import Geometry
import Photos
import Pixels

/// Bitmaps in memory, the least recently wanted going first.
package struct BitmapStore {
  private struct Entry {
    let request: BitmapRequest
    let content: SharedBitmap
    let part: Box
    var isFinal: Bool = false
    var isFromPreview: Bool = false
    var lastWanted: Int
  }

  private var entries: [PhotoID: [Entry]] = [:]
  private var bytes: Int = 0
  private var round: Int = 0

  private static let mostPhotos: Int = 2000

  package init() {}

  /// The bitmap asked for, or the nearest thing to it, with the part of the photo that it shows.
  package func best(for photo: PhotoID, _ request: BitmapRequest) -> (content: SharedBitmap, part: Box)? {
    let all: [Entry] =
      entries[photo]?.filter { $0.request.hasSameSource(as: request) } ?? []
    let similar: [Entry] = all.filter { ($0.request.region == .unit) == (request.region == .unit) }
    let entry: Entry? =
      all.first { $0.request == request && $0.isFinal }
      ?? (request.region == .unit ? similar.max { Self.worth($0, request) < Self.worth($1, request) } : similar.last)
    return entry.map { ($0.content, $0.part) }
  }

  package func isFinal(_ photo: PhotoID, _ request: BitmapRequest) -> Bool {
    entries[photo]?.contains { $0.request == request && $0.isFinal } == true
  }

  /// Notes what is wanted now, and returns what is not here yet.
  package mutating func missing(from wanted: [WantedBitmap]) -> [WantedBitmap] {
    round += 1
    return wanted.filter { want in
      guard let index = entries[want.photo]?.firstIndex(where: { $0.request == want.request }) else { return true }
      entries[want.photo]?[index].lastWanted = round
      return entries[want.photo]?[index].isFinal != true
    }
  }

  package mutating func add(_ bitmap: Bitmap, part: Box, for photo: PhotoID, _ request: BitmapRequest) {
    remove(from: photo) { $0.request == request }
    entries[photo, default: []].append(
      Entry(request: request, content: SharedBitmap(bitmap, subject: photo), part: part, lastWanted: round))
    bytes += bitmap.byteCount
    guard bytes > Limits.bitmapBytes || entries.count > Self.mostPhotos else { return }
    let ages: [(photo: PhotoID, entry: Entry)] = entries.flatMap { photo, list in list.map { (photo, $0) } }
    for (photo, entry) in ages.sorted(by: { $0.entry.lastWanted < $1.entry.lastWanted }) where entry.lastWanted < round
    {
      if bytes <= Limits.bitmapBytes * 3 / 4 && entries.count <= Self.mostPhotos * 3 / 4 { break }
      remove(from: photo) { $0.request == entry.request }
    }
  }

  package func isFromPreview(_ want: WantedBitmap) -> Bool {
    entries[want.photo]?.contains { $0.request == want.request && $0.isFromPreview } == true
  }

  package mutating func markFinal(_ photo: PhotoID, _ request: BitmapRequest, isFromPreview: Bool = false) {
    guard let index = entries[photo]?.firstIndex(where: { $0.request == request }) else { return }
    entries[photo]?[index].isFinal = true
    entries[photo]?[index].isFromPreview = isFromPreview
  }

  package mutating func forget(_ photo: PhotoID) { remove(from: photo) { _ in true } }

  private mutating func remove(from photo: PhotoID, where isGoing: (Entry) -> Bool) {
    bytes -= (entries[photo] ?? []).filter(isGoing).reduce(0) { $0 + $1.content.bitmap.byteCount }
    entries[photo]?.removeAll(where: isGoing)
    if entries[photo]?.isEmpty == true { entries[photo] = nil }
  }

  /// Covering what is asked matters most, then sharpness.
  private static func worth(_ entry: Entry, _ request: BitmapRequest) -> Double {
    (entry.request == request || entry.part == .unit ? 1e9 : 0) + Double(entry.content.bitmap.width) / entry.part.width
  }
}
