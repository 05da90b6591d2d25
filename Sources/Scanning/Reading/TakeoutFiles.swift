import Host
import Photos

/// The JSON files of a folder, for finding the one that Google Takeout has written for a photo.
package struct TakeoutFiles {
  package struct Candidate {
    package let name: Bytes
    /// Whether so much is cut from its name that it may be another photo's.
    package let isAmbiguous: Bool

    package func isFor(_ photo: Bytes, saying record: FactRecord) -> Bool {
      !isAmbiguous || record.photoName.map { composed($0) == composed(photo.fileName.text) } == true
    }
  }

  private let names: Set<Bytes>

  /// Takeout cuts what comes before `.json` to so many characters.
  private static let longestStem: Int = 46

  init(among entries: [Folder.Entry]) {
    names = Set(
      entries.lazy.map(\.name).filter { $0.last == UInt8(ascii: "n") && $0.suffix(5).elementsEqual(".json".utf8) })
  }

  var isEmpty: Bool { names.isEmpty }

  package func candidate(for photo: Bytes) -> Candidate? {
    guard !names.isEmpty else { return nil }
    let name: Bytes = photo.fileName
    var stem: Bytes = name.withoutExtension
    let ending = Bytes(name.dropFirst(stem.count))
    if let own = candidate(forOriginal: name, counter: []) { return own }
    // The file of `a(1).jpg` is `a.jpg(1).json`, and `a-edited.jpg` has the original's.
    var counter: Bytes = []
    if stem.last == UInt8(ascii: ")"), let start = stem.lastIndex(of: UInt8(ascii: "(")) {
      counter = Bytes(stem[start...])
      stem.removeLast(counter.count)
    }
    if stem.suffix(7).elementsEqual("-edited".utf8) { stem.removeLast(7) }
    return stem + ending == name ? nil : candidate(forOriginal: stem + ending, counter: counter)
  }

  private func candidate(forOriginal name: Bytes, counter: Bytes) -> Candidate? {
    let long: Bytes = name + ".supplemental-metadata".utf8
    let cut = Bytes(String(long.text.unicodeScalars.prefix(Self.longestStem)))
    return [long, name, cut].lazy
      .map { Candidate(name: $0 + counter + ".json".utf8, isAmbiguous: $0.count < name.count) }
      .first { names.contains($0.name) }
  }
}
