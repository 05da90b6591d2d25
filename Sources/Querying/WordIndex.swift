import CSystem
import Model
import Photos

/// Every photo's name, title and note, folded, so that looking for a word is one pass over memory.
struct WordIndex {
  private var names: Bytes = []
  /// Where each photo's names end.
  private var ends: [Int] = []
  /// Titles and notes, of the photos that have any.
  private var texts: [PhotoID: Bytes] = [:]
  /// For each photo, the verdict when the word is in nothing that is known of it.
  private var misses: [Verdict] = []
  private var indexed: PhotoTable?

  package mutating func catchUp(with table: PhotoTable) {
    table.list.forEach(in: ends.count..<table.count) { _, id, partner in
      addName(id.fileName)
      if let partner {
        names.append(.slash)
        partner.withUnsafeBytes { addName($0.fileName) }
      }
      names.append(0)
      ends.append(names.count)
    }
    misses += repeatElement(.pending, count: table.count - misses.count)
    for photo in table.photos(changedSince: indexed, in: .marks).joined() {
      let marks = table.marks(of: photo)
      misses[photo] = Verdict(marks.rest) { false }
      if marks.hasText {
        let said = marks.saidFields
        texts[photo] = Bytes([said.title, said.note].compactMap { $0 }.map { folded($0.utf8) }.joined(separator: [0]))
      } else if !texts.isEmpty {
        texts[photo] = nil
      }
    }
    indexed = table
  }

  /// Whether each of these photos has the folded word in its name, title or note.
  package func verdicts(on word: Bytes, for photos: Range<PhotoID>) -> [Verdict] {
    var verdicts = Array(misses[photos])
    guard !word.contains(0), !photos.isEmpty else { return verdicts }
    if !word.contains(.slash) { findNames(holding: word, among: photos) { verdicts[$0 - photos.lowerBound] = .yes } }
    let titled = photos.count < texts.count ? Array(photos) : texts.keys.filter(photos.contains)
    for photo in titled where texts[photo]?.holds(word) == true { verdicts[photo - photos.lowerBound] = .yes }
    return verdicts
  }

  private func findNames(holding word: Bytes, among photos: Range<PhotoID>, _ found: (PhotoID) -> Void) {
    names.withUnsafeBytes { names in
      guard let base = names.baseAddress else { return }
      var photo = photos.lowerBound
      var start = photo == 0 ? 0 : ends[photo - 1]
      let end = ends[photos.upperBound - 1]
      while let hit = picksel_find(base + start, end - start, word, word.count) {
        // Hits are often far apart, and strides cross the gap sooner.
        while photo + 64 < ends.count, ends[photo + 64] <= hit - base { photo += 64 }
        while ends[photo] <= hit - base { photo += 1 }
        found(photo)
        start = ends[photo]
      }
    }
  }

  private mutating func addName(_ name: UnsafeRawBufferPointer) {
    guard name.reduce(0, |) < 0x80 else {
      names += folded(name)
      return
    }
    let start = names.count
    names += name
    names.withUnsafeMutableBufferPointer { for index in start..<$0.count { $0[index] = $0[index].lowercased } }
  }
}
