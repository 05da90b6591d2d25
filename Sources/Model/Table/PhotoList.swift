import CSystem
import Geometry
import Photos
import Tables

/// The IDs of some consecutive photos, in one buffer, so that a million cost little more than their bytes.
package struct PhotoBlock: Codable, Sendable {
  private struct SharedBytes: Codable {
    let starts: [UInt32]
    let byteCount: Int
    let holdsNewline: Bool
  }

  package let first: PhotoID
  private var bytes: Bytes = []
  private var ends: [UInt32] = []
  /// Set if the bytes are a table's, which has other cells between the IDs.
  private var shared: SharedBytes?
  /// The RAW files that go with some of them.
  package var partners: [PhotoID: Bytes] = [:]
  /// One for each, if they come from a table.
  package var rows: TablePiece?

  package init(first: PhotoID, capacity: Int = 0) {
    self.first = first
    bytes.reserveCapacity(capacity)
  }

  package var photos: Range<PhotoID> { first..<first + ends.count }
  fileprivate var byteCount: Int { shared?.byteCount ?? bytes.count }
  fileprivate var holdsNewline: Bool {
    (shared?.holdsNewline ?? bytes.withUnsafeBytes(\.holdsNewline))
      || partners.values.contains { $0.contains(.newline) }
  }

  /// Whether what has come from another machine is a block of paths, and follows so many photos.
  package func isSound(after count: Int) -> Bool {
    first == count && shared == nil && rows == nil && Int(ends.last ?? 0) == bytes.count && !bytes.contains(0)
      && zip([0] + ends, ends).allSatisfy(<)
      && partners.allSatisfy { photos.contains($0) && !$1.isEmpty && !$1.contains(0) }
  }

  package mutating func append(contentsOf ids: [UnsafeRawBufferPointer]) {
    var end: Int = bytes.count
    bytes += repeatElement(0, count: ids.reduce(0) { $0 + $1.count })
    ends += bytes.withUnsafeMutableBytes { bytes in
      ids.map { id in
        UnsafeMutableRawBufferPointer(rebasing: bytes[end...]).copyMemory(from: id)
        end += id.count
        return UInt32(end)
      }
    }
  }

  /// Gives up its own copy of the IDs if each stands in its row as it is. Nothing may be appended after that.
  package mutating func shareBytes(with piece: TablePiece) {
    guard piece.count == ends.count else { return }
    var (starts, sharedEnds): ([UInt32], [UInt32]) = (ends, ends)
    let areAllFound: Bool = piece.bytes.withUnsafeBytes { rows in
      (0..<piece.count).allSatisfy { row in
        withID(of: first + row) { id in
          let range: Range<Int> = piece.range(ofRow: row)
          guard let base = rows.baseAddress,
            let found = picksel_find(base + range.lowerBound, range.count, id.baseAddress, id.count)
          else { return false }
          starts[row] = UInt32(found - base)
          sharedEnds[row] = UInt32(found - base + id.count)
          return true
        }
      }
    }
    guard areAllFound else { return }
    shared = SharedBytes(starts: starts, byteCount: byteCount, holdsNewline: holdsNewline)
    bytes = piece.bytes
    ends = sharedEnds
  }

  package func withID<Result>(of photo: PhotoID, _ body: (UnsafeRawBufferPointer) -> Result) -> Result {
    let index = photo - first
    let range = Int(shared?.starts[index] ?? (index == 0 ? 0 : ends[index - 1]))..<Int(ends[index])
    return bytes.withUnsafeBytes { body(UnsafeRawBufferPointer(rebasing: $0[range])) }
  }
}

/// What the source of a list says about all of its photos.
package struct ListTraits: Codable, Sendable {
  /// Whether the IDs are paths, so that the photos lie in folders and can be copied.
  package var hasFiles: Bool = true
  /// What stands before an ID where the photo is named on the screen.
  package var namePrefix: String = ""
  /// For a folder as the IDs spell it, the other paths by which the user has named it.
  package var otherSpellings: [Bytes: Set<Bytes>] = [:]
  /// The machine that has the files, if that is another.
  package var host: String?
  /// Tells that machine and its catalog from others, by whatever name they are reached.
  package var libraryID: UInt64 = 0
  /// The day on which the list was opened, as the digits of a `CalendarDay`. No answer changes at midnight.
  package let today: Int32

  package init(today: Int32 = 0) { self.today = today }
}

/// Every photo's ID as it is printed, which for a file is its path as it was typed.
package struct PhotoList: Sendable {
  package private(set) var count: Int = 0
  package let traits: ListTraits
  /// How many pairs have lost their RAW.
  package private(set) var partedCount: Int = 0
  private var blocks: [PhotoBlock] = []
  private var firsts: [PhotoID] = []

  package init(traits: ListTraits = ListTraits()) { self.traits = traits }

  /// The block must begin where the list ends.
  package mutating func append(_ block: PhotoBlock) {
    guard !block.photos.isEmpty else { return }
    blocks.append(block)
    blocks[blocks.count - 1].rows = nil
    firsts.append(block.first)
    count = block.photos.upperBound
  }

  /// Each is its ID alone from now on.
  package mutating func part(_ pairs: [PhotoID]) {
    for photo in pairs { blocks[blockIndex(of: photo)].partners[photo] = nil }
    partedCount += pairs.count
  }

  /// The length of all the IDs together.
  package var byteCount: Int { blocks.reduce(0) { $0 + $1.byteCount } }

  package func id(of photo: PhotoID) -> Bytes { withID(of: photo) { Bytes($0) } }
  /// One of the photos' paths, as it is printed and given to commands.
  package func printed(_ file: Bytes) -> Bytes { file.on(traits.host) }

  package func name(of photo: PhotoID) -> String { traits.namePrefix + id(of: photo).fileName.text }
  /// The RAW file paired with the photo.
  package func partner(of photo: PhotoID) -> Bytes? { blocks[blockIndex(of: photo)].partners[photo] }

  /// The ID, then its partner.
  package func files(of photo: PhotoID) -> [Bytes] {
    guard let partner = partner(of: photo) else { return [id(of: photo)] }
    return [id(of: photo), partner]
  }

  /// The JPEG of a pair for 0, and its RAW for 1. Nil if the photo is no pair.
  package func file(_ half: Int, of pair: PhotoID) -> Bytes? { partner(of: pair).map { half == 0 ? id(of: pair) : $0 } }

  package func withID<Result>(of photo: PhotoID, _ body: (UnsafeRawBufferPointer) -> Result) -> Result {
    blocks[blockIndex(of: photo)].withID(of: photo, body)
  }

  /// The photo with this ID or partner. It looks at every one.
  package func photo(withID id: Bytes) -> PhotoID? {
    first { $0.count == id.count && $0.elementsEqual(id) }
      ?? blocks.lazy.compactMap { $0.partners.first { $0.value == id }?.key }.first
  }

  /// The first photo of this name, in whatever folder.
  package func photo(named name: String) -> PhotoID? {
    guard name.hasPrefix(traits.namePrefix) else { return nil }
    let name = String(name.dropFirst(traits.namePrefix.count))
    let bytes = Bytes(name)
    let isASCII = bytes.allSatisfy { $0 < 0x80 }
    // Beyond ASCII, strings are compared, so that an accent matches however it is composed.
    return first { isASCII ? $0.fileName.elementsEqual(bytes) : String(decoding: $0.fileName, as: UTF8.self) == name }
  }

  /// All whose IDs end in this name.
  package func photos(withFileName name: Bytes) -> [PhotoID] {
    var found: [PhotoID] = []
    forEach(in: 0..<count) { photo, id, _ in if id.fileName.elementsEqual(name) { found.append(photo) } }
    return found
  }

  /// Visits the IDs and partners of a range in order, which is quicker than asking for each.
  package func forEach(in range: Range<PhotoID>, _ body: (PhotoID, UnsafeRawBufferPointer, Bytes?) -> Void) {
    guard !range.isEmpty else { return }
    for block in blocks[blockIndex(of: range.lowerBound)...] {
      guard block.first < range.upperBound else { return }
      for photo in block.photos.clamped(to: range) {
        block.withID(of: photo) { body(photo, $0, block.partners.isEmpty ? nil : block.partners[photo]) }
      }
    }
  }

  package var hasPairs: Bool { blocks.contains { !$0.partners.isEmpty } }
  package var holdsNewline: Bool { blocks.contains(where: \.holdsNewline) }

  /// Visits any photos. It is quickest when they are in runs.
  package func forEach(among photos: [PhotoID], _ body: (PhotoID, UnsafeRawBufferPointer, Bytes?) -> Void) {
    var start = 0
    for end in photos.indices where end + 1 == photos.count || photos[end + 1] != photos[end] + 1 {
      forEach(in: photos[start]..<photos[end] + 1, body)
      start = end + 1
    }
  }

  private func first(where matches: (UnsafeRawBufferPointer) -> Bool) -> PhotoID? {
    for block in blocks {
      if let photo = block.photos.first(where: { block.withID(of: $0, matches) }) { return photo }
    }
    return nil
  }

  private func blockIndex(of photo: PhotoID) -> Int {
    max(0, partitionPoint(below: firsts.count) { firsts[$0] > photo } - 1)
  }
}
