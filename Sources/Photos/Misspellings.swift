/// The candidate that a word is probably a slip for, if any is close.
package func nearest(to word: String, among candidates: [String]) -> String? {
  func distance(_ candidate: String) -> Int {
    word.count >= 3 && candidate.hasPrefix(word) ? 1 : editDistance(word, candidate)
  }
  return candidates.min { distance($0) < distance($1) }.flatMap { distance($0) <= max(2, word.count / 3) ? $0 : nil }
}

/// How many letters must be added, dropped or changed. Only the first 40 of `word` count.
package func editDistance(_ word: String, _ other: String) -> Int {
  var above: [Int] = Array(0...other.count)
  for letter in word.prefix(40) {
    var row: [Int] = [above[0] + 1]
    for (index, rival) in other.enumerated() {
      row.append(min(row[index] + 1, above[index + 1] + 1, above[index] + (letter == rival ? 0 : 1)))
    }
    above = row
  }
  return above[other.count]
}
