import Geometry
import Photos
import Pixels

/// Decoded pictures in memory, the least recently wanted going first.
package struct PictureStore {
  private struct Entry {
    let request: PictureRequest
    let image: Image
    let part: Box
    var isFinal: Bool = false
    var lastWanted: Int
  }

  private var entries: [Item: [Entry]] = [:]
  private var bytes: Int = 0
  private var round: Int = 0

  private static let mostItems: Int = 2000

  /// The picture asked for, or the nearest thing to it, with the part of the photo that it shows.
  package func best(for item: Item, _ request: PictureRequest) -> (image: Image, part: Box)? {
    let all: [Entry] = entries[item] ?? []
    let similar: [Entry] = all.filter { ($0.request.region == .unit) == (request.region == .unit) }
    let entry: Entry? =
      all.first { $0.request == request && $0.isFinal }
      ?? (request.region == .unit ? similar.max { Self.worth($0, request) < Self.worth($1, request) } : similar.last)
    return entry.map { ($0.image, $0.part) }
  }

  func isFinal(_ item: Item, _ request: PictureRequest) -> Bool {
    entries[item]?.contains { $0.request == request && $0.isFinal } == true
  }

  /// Notes what is wanted now, and returns what is not here yet.
  mutating func missing(from wanted: [(item: Item, request: PictureRequest)]) -> [(item: Item, request: PictureRequest)]
  {
    round += 1
    return wanted.filter { item, request in
      guard let index = entries[item]?.firstIndex(where: { $0.request == request }) else { return true }
      entries[item]?[index].lastWanted = round
      return entries[item]?[index].isFinal != true
    }
  }

  mutating func add(_ bitmap: Bitmap, part: Box, for item: Item, _ request: PictureRequest) {
    remove(from: item) { $0.request == request }
    entries[item, default: []].append(Entry(request: request, image: Image(bitmap), part: part, lastWanted: round))
    bytes += bitmap.byteCount
    guard bytes > Limits.pictureBytes || entries.count > Self.mostItems else { return }
    let ages: [(item: Item, entry: Entry)] = entries.flatMap { item, list in list.map { (item, $0) } }
    for (item, entry) in ages.sorted(by: { $0.entry.lastWanted < $1.entry.lastWanted }) where entry.lastWanted < round {
      if bytes <= Limits.pictureBytes * 3 / 4 && entries.count <= Self.mostItems * 3 / 4 { break }
      remove(from: item) { $0.request == entry.request }
    }
  }

  mutating func markFinal(_ item: Item, _ request: PictureRequest) {
    if let index = entries[item]?.firstIndex(where: { $0.request == request }) { entries[item]?[index].isFinal = true }
  }

  mutating func forget(_ item: Item) { remove(from: item) { _ in true } }

  private mutating func remove(from item: Item, where isGoing: (Entry) -> Bool) {
    bytes -= (entries[item] ?? []).filter(isGoing).reduce(0) { $0 + $1.image.bitmap.byteCount }
    entries[item]?.removeAll(where: isGoing)
    if entries[item]?.isEmpty == true { entries[item] = nil }
  }

  /// Covering what is asked matters most, then sharpness.
  private static func worth(_ entry: Entry, _ request: PictureRequest) -> Double {
    (entry.request == request || entry.part == .unit ? 1e9 : 0) + Double(entry.image.bitmap.width) / entry.part.width
  }
}
