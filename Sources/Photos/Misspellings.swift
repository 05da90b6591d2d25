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

/// Whether one letter is wrong, or two have changed places. Words of two letters are all too near to tell.
package func isSlip(_ typed: String, for word: String) -> Bool {
  guard max(typed.count, word.count) >= 3, abs(typed.count - word.count) <= 1 else { return false }
  let (typed, word) = (typed.lowercased(), word.lowercased())
  return editDistance(typed, word) <= (typed.sorted() == word.sorted() ? 2 : 1)
}
