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
    let listed = sequence(first: picksel_text_languages()) { $0.successor() }.prefix { $0.pointee != nil }
    // These two are models for the turn of a page and for equations.
    let names: [String] = listed.compactMap { $0.pointee.map { String(cString: $0) } }.filter {
      $0 != "osd" && $0 != "equ"
    }
    guard !names.isEmpty else { throw missing("a language for Tesseract: install tesseract-ocr-eng, or another") }
    guard names.count <= mostLanguages else {
      throw missing(
        "at most \(mostLanguages) of Tesseract's languages, and \(names.count) are installed: "
          + "set TESSDATA_PREFIX to a folder with only those that you need")
    }
    return names.sorted().joined(separator: "+")
  }

  package init(languages: String) throws(CodecError) {
    guard picksel_load_tesseract(), picksel_start_reading_text(languages) else {
      throw CodecError("Tesseract cannot load the languages \(languages)")
    }
  }

  /// Returns the words with a space between each two, or nil if Tesseract fails. It calls `advance` as it gets on.
  package func text(in picture: Bitmap, advance: @escaping () -> Void) -> String? {
    guard var words = words(in: picture, isSparse: false, advance: advance) else { return nil }
    // The search for columns and paragraphs passes over a few words in a scene.
    if words.count < 20 {
      let scale: Double = min(1, Self.sideForSigns / Double(max(picture.width, picture.height)))
      guard
        let more = self.words(
          in: picture.resized(to: picture.size.scaled(by: scale)).lettering, isSparse: true, advance: advance)
      else { return nil }
      if !more.allSatisfy(words.contains) { words = words.allSatisfy(more.contains) ? more : words + more }
    }
    return words.joined(separator: " ")
  }

  /// Returns the words of each line that Tesseract is fairly sure of in part. It also sees letters in leaves and bricks.
  package static func believableWords(inTable table: String) -> [String] {
    // A row has twelve cells: its level, five that say which word it is, its box, its confidence and its text.
    let rows: [[Substring]] = table.split(separator: "\n").map { $0.split(separator: "\t") }.filter { $0.count == 12 }
    let believed = Set(
      rows.filter { row in
        // A character of three bytes counts twice, since two of them make a word in Chinese, Japanese or Korean.
        let length: Int = row[11].filter { $0.isLetter || $0.isNumber }.reduce(0) { $0 + ($1.utf8.count >= 3 ? 2 : 1) }
        return Double(row[10]) ?? 0 >= 70 && length >= 3
      }.map { $0[1...4] })
    return rows.filter { believed.contains($0[1...4]) }.map { String($0[11]) }
  }

  private func words(in picture: Bitmap, isSparse: Bool, advance: @escaping () -> Void) -> [String]? {
    var advance: () -> Void = advance
    let table: UnsafePointer<CChar>? = withUnsafeMutablePointer(to: &advance) { context in
      picksel_read_text(
        picture.pixels, Int32(picture.width), Int32(picture.height), isSparse,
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
