import Photos

/// Cuts a text into the pieces that the model knows, by a unigram SentencePiece model.
package struct Tokenizer {
  /// The kinds of piece, as `sentencepiece_model.proto` numbers them.
  private enum PieceKind: UInt64 {
    case normal = 1
    case unknown, control, userDefined, unused, byte
  }

  package let vocabularySize: Int
  /// The token that ends a text and pads it.
  let ending: Int
  private let unknown: (id: Int, score: Float)
  private var pieces: [Bytes: (id: Int, score: Float)] = [:]
  /// What spells out a character that has no piece, if the model has these.
  private var bytePieces: [UInt8: Int] = [:]
  private let longestPiece: Int
  private let normalizer: Normalizer

  private static let space: Bytes = Bytes("▁")
  /// Far more than the model reads.
  private static let longestText: Int = 8000

  package init(_ file: Bytes) throws(ModelError) {
    let foreign = ModelError("it is cut short, or is not a SentencePiece model")
    guard let fields = ProtocolField.all(in: file[...]),
      let training = fields[number: 2].flatMap({ ProtocolField.all(in: $0.bytes) }),
      let normalizing = fields[number: 3].flatMap({ ProtocolField.all(in: $0.bytes) }),
      let normalizer = Normalizer(normalizing[number: 2]?.bytes ?? [])
    else { throw foreign }
    guard training[number: 3]?.value ?? 1 == 1 else { throw ModelError("it is not a unigram model") }
    var special: (unknown: Int?, ending: Int?)
    let listed: [ProtocolField] = fields.filter { $0.number == 1 }
    pieces.reserveCapacity(listed.count)
    for (id, field) in listed.enumerated() {
      guard let parts = ProtocolField.all(in: field.bytes), let text = parts[number: 1].map({ Bytes($0.bytes) }),
        let kind = PieceKind(rawValue: parts[number: 3]?.value ?? 1),
        case let score = Float(bitPattern: UInt32(truncatingIfNeeded: parts[number: 2]?.value ?? 0)), abs(score) < 1e9
      else { throw foreign }
      switch kind {
      case .normal, .userDefined: pieces[text] = (id, score)
      case .unknown: special.unknown = id
      case .control: if text == Bytes("</s>") { special.ending = id }
      case .byte: if let byte = UInt8(Bytes(text.dropFirst(3).dropLast()).text, radix: 16) { bytePieces[byte] = id }
      case .unused: break
      }
    }
    guard let unknownID = special.unknown, let ending = special.ending,
      let lowest = pieces.values.lazy.map(\.score).min()
    else { throw foreign }
    vocabularySize = listed.count
    self.ending = ending
    unknown = (unknownID, lowest - 10)
    self.normalizer = normalizer
    longestPiece = min(64, pieces.keys.reduce(0) { max($0, $1.count) })
  }

  /// Without the ending. Case and ASCII punctuation do not count.
  package func tokens(of text: String) -> [Int] {
    var plain = String.UnicodeScalarView()
    for scalar in Self.lowercased(text).unicodeScalars {
      let isPunctuation: Bool =
        ("!"..."~").contains(scalar) && !scalar.properties.isAlphabetic && !("0"..."9").contains(scalar)
      let isSpace: Bool = scalar.properties.isWhitespace || (0x1C...0x1F).contains(scalar.value)
      if !isPunctuation { plain.append(isSpace ? " " : scalar) }
    }
    let words: [ArraySlice<UInt8>] = normalizer.normalized(Bytes(String(plain))).split(separator: 0x20)
    return bestPieces(of: Bytes(Bytes(words.lazy.flatMap { Self.space + $0 }.prefix(Self.longestText)).text))
  }

  /// Swift's own way leaves out Unicode's rule that a sigma which ends a word is `ς`.
  private static func lowercased(_ text: String) -> String {
    var scalars = Array(text.unicodeScalars)
    func isCased(_ side: some Sequence<Unicode.Scalar>) -> Bool {
      side.first { !$0.properties.isCaseIgnorable }?.properties.isCased == true
    }
    for index in scalars.indices where scalars[index] == "Σ" {
      if isCased(scalars[..<index].reversed()) && !isCased(scalars[(index + 1)...]) { scalars[index] = "ς" }
    }
    return String(String.UnicodeScalarView(scalars)).lowercased()
  }

  /// The likeliest way to cut it, by Viterbi's method.
  private func bestPieces(of text: Bytes) -> [Int] {
    var best = [(score: Float, start: Int, id: Int)?](repeating: nil, count: text.count + 1)
    best[0] = (0, 0, 0)
    func isBoundary(_ index: Int) -> Bool { index == text.count || text[index] & 0xC0 != 0x80 }
    for start in text.indices {
      guard let before = best[start]?.score else { continue }
      let ends: [Int] = (start + 1...min(text.count, start + max(4, longestPiece))).filter(isBoundary)
      for end in ends {
        guard let piece = pieces[Bytes(text[start..<end])] ?? (end == ends.first ? unknown : nil) else { continue }
        if best[end].map({ before + piece.score > $0.score }) ?? true {
          best[end] = (before + piece.score, start, piece.id)
        }
      }
    }
    var reversed: [Int] = []
    var end: Int = text.count
    while end > 0, let (_, start, id) = best[end] {
      if id == unknown.id && !bytePieces.isEmpty {
        reversed += text[start..<end].reversed().map { bytePieces[$0] ?? id }
      } else if id != unknown.id || reversed.last != id {
        reversed.append(id)
      }
      end = start
    }
    return reversed.reversed()
  }
}
