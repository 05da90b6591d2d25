import CCodecs
import Geometry
import Pixels

/// Reads the words in pictures with Tesseract. A process has only one engine, so it must have only one of these.
package struct TextReader {
  /// A page of A4 at 300 dots an inch has nearly so many. More only take longer.
  package static let mostPixels: Int = 9_000_000
  /// Each language takes its own time and about 30 MB.
  private static let mostLanguages: Int = 8
  /// Signs are sought in a picture with this longer side, in which their letters are about as large as a page's.
  private static let sideForSigns: Double = 1200

  /// Returns the installed languages, joined by plus signs.
  package static func languages() throws(CodecError) -> String {
    guard picksel_load_tesseract() else { throw missing("Tesseract: install libtesseract5 and tesseract-ocr-eng") }
    // These two are models for the turn of a page and for equations.
    let names: [String] = names(in: picksel_text_languages()).filter { $0 != "osd" && $0 != "equ" }
    guard !names.isEmpty else { throw missing("a language for Tesseract: install tesseract-ocr-eng, or another") }
    guard names.count <= mostLanguages else {
      throw missing(
        "at most \(mostLanguages) of Tesseract's languages, and \(names.count) are installed: "
          + "set TESSDATA_PREFIX to a folder with only those that you need")
    }
    return names.sorted().joined(separator: "+")
  }

  /// Tesseract itself passes over a language that is damaged, and would then misread its words.
  package init(languages: String) throws(CodecError) {
    let loaded: [String] = picksel_load_tesseract() ? picksel_start_reading_text(languages).map(Self.names) ?? [] : []
    if let lacking = languages.split(separator: "+").first(where: { !loaded.contains(String($0)) }) {
      throw CodecError("Tesseract cannot load the language \(lacking); install its package again")
    }
  }

  /// Returns the words with a space between each two, or nil if Tesseract fails. It calls `advance` as it gets on.
  package func text(in picture: Bitmap, advance: @escaping () -> Void) -> String? {
    guard var words = words(in: picture, isSparse: false, advance: advance) else { return nil }
    // The search for columns and paragraphs passes over a few words in a scene.
    if words.count < 20 {
      let scale: Double = min(1, Self.sideForSigns / Double(max(picture.width, picture.height)))
      let small: Bitmap = picture.resized(to: picture.size.scaled(by: scale))
      guard let more = self.words(in: small.lettering, isSparse: true, advance: advance) else { return nil }
      // Where print has been read already, a second reading only adds mistakes.
      for var word in more {
        word.box.y %= small.height
        word.box = Box(word.box).scaled(by: Extent(width: 1 / scale, height: 1 / scale)).rounded
        if !words.contains(where: { 3 * $0.box.intersection(word.box).size.area > word.box.size.area }) {
          words.append(word)
        }
      }
    }
    return words.map(\.text).joined(separator: " ")
  }

  /// Returns the words of each line that Tesseract is fairly sure of in part. It also sees letters in leaves and bricks.
  package static func believableWords(inTable table: String) -> [(text: String, box: Rect)] {
    // A row has twelve cells: its level, five that say which word it is, its box, its confidence and its text.
    let rows: [[Substring]] = table.split(separator: "\n").map { $0.split(separator: "\t") }.filter { $0.count == 12 }
    let believed = Set(
      rows.filter { row in
        // A character of three bytes counts twice, since two of them make a word in Chinese, Japanese or Korean.
        let length: Int = row[11].filter { $0.isLetter || $0.isNumber }.reduce(0) { $0 + ($1.utf8.count >= 3 ? 2 : 1) }
        return Double(row[10]) ?? 0 >= 70 && length >= 3
      }.map { $0[1...4] })
    return rows.filter { believed.contains($0[1...4]) }.map { row in
      let numbers: [Int] = row[6...9].map { Int(UInt16($0) ?? 0) }
      return (String(row[11]), Rect(x: numbers[0], y: numbers[1], width: numbers[2], height: numbers[3]))
    }
  }

  private static func names(in list: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>) -> [String] {
    sequence(first: list) { $0.successor() }.prefix { $0.pointee != nil }.compactMap {
      $0.pointee.map { String(cString: $0) }
    }
  }

  private func words(in picture: Bitmap, isSparse: Bool, advance: @escaping () -> Void) -> [(text: String, box: Rect)]?
  {
    // Tesseract reads in grey, but would first find a threshold for each colour.
    let greys: [UInt8] = picture.pixels.map { pixel in
      let sum: Pixel = 77 &* (pixel & 255) &+ 150 &* (pixel >> 8 & 255) &+ 29 &* (pixel >> 16 & 255)
      return UInt8(truncatingIfNeeded: sum >> 8)
    }
    var advance: () -> Void = advance
    let table: UnsafePointer<CChar>? = withUnsafeMutablePointer(to: &advance) { context in
      picksel_read_text(
        greys, Int32(picture.width), Int32(picture.height), isSparse,
        { context, _ in
          context.assumingMemoryBound(to: (() -> Void).self).pointee()
          return false
        }, context)
    }
    return table.map { Self.believableWords(inTable: String(cString: $0)) }
  }

  private static func missing(_ what: String) -> CodecError {
    CodecError("reading text needs " + what, needsInstalling: true)
  }
}
