import Arranging
import Model
import Photos
import Picker
import Querying
import Tables

// Values that take more than a name or a whole number.
extension Option {
  private static let colors: KeyValuePairs<String, UInt32> = [
    "red": 0xFF3B30, "orange": 0xFF9500, "yellow": 0xFFCC00, "green": 0x34C759, "cyan": 0x32ADE6, "blue": 0x007AFF,
    "purple": 0xAF52DE, "magenta": 0xFF2DC4, "pink": 0xFF6482, "white": 0xFFFFFF, "black": 0x000000,
  ]

  static func length(_ text: String, from low: Int, to high: Int) throws(BadValue) -> Double {
    guard let number = Double(text), number >= Double(low), number <= Double(high) else {
      throw BadValue(expected: "a number from \(low) to \(high)")
    }
    return number
  }

  /// A bare number is refused, since whoever writes 500 does not mean bytes.
  static func byteCount(_ text: String) throws(BadValue) -> Int {
    guard let bytes = ByteCount.parse(text), bytes == 0 || text.last?.isLetter == true else {
      throw BadValue(expected: "a size such as 500M or 4G")
    }
    return Int(bytes)
  }

  static func corners(_ text: String) throws(BadValue) -> Corners {
    let named: [String: Corners] = [
      "square": .square, "circle": .circle, "rounded": .rounded(radius: Corners.standardRadius),
    ]
    if let corners = named[text] { return corners }
    guard text.hasPrefix("rounded:"), let radius = try? length(String(text.dropFirst(8)), from: 0, to: 10_000) else {
      throw BadValue(expected: "square, rounded, rounded:RADIUS (0 to 10000) or circle")
    }
    return radius == 0 ? .square : .rounded(radius: radius)
  }

  static func dash(_ text: String) throws(BadValue) -> SIMD2<Double>? {
    if text == "0" || text == "none" { return nil }
    let lengths: [Double?] = text.split(separator: ",", omittingEmptySubsequences: false).map {
      try? length(String($0), from: 1, to: 1000)
    }
    guard lengths.count <= 2, let on = lengths[0], let off = lengths[lengths.count - 1] else {
      throw BadValue(expected: "one or two lengths from 1 to 1000, such as 6 or 6,3, or none")
    }
    return SIMD2(on, off)
  }

  static func color(_ text: String) throws(BadValue) -> UInt32 {
    if let named = colors.first(where: { $0.key == text.lowercased() }) { return named.value }
    let digits: Substring = text.dropFirst(text.hasPrefix("#") ? 1 : 0)
    let full: String = digits.count == 3 ? String(digits.flatMap { [$0, $0] }) : String(digits)
    guard full.count == 6, full.allSatisfy(\.isHexDigit), let value = UInt32(full, radix: 16) else {
      throw BadValue(expected: listing(["#RRGGBB"] + colors.map(\.key)))
    }
    return value
  }

  static func albumName(_ bytes: Bytes) throws(BadValue) -> String {
    guard let name = String(validating: bytes, as: UTF8.self)?.trimmed.nonEmpty,
      !name.unicodeScalars.contains(where: \.isControl)
    else {
      throw BadValue(expected: "a name of printable characters")
    }
    return name
  }

  static func checkedQuery(_ text: String, for option: String) throws(Failure) -> String {
    func shortened(_ part: Substring) -> String { part.count > 70 ? part.prefix(70) + "…" : String(part) }
    do { _ = try Query(parsing: text) } catch {
      let place: String = error.offset < text.count ? "at '\(shortened(text.dropFirst(error.offset)))'" : "at the end"
      throw Failure(
        "--\(option) '\(shortened(text[...]))': \(place) (character \(error.offset + 1)), expected \(error.expected)")
    }
    return text.trimmed
  }

  static func mark(_ value: Bytes, in options: inout Options) throws(BadValue) {
    guard let equals = value.firstIndex(of: 0x3D), let text = String(validating: value[(equals + 1)...], as: UTF8.self)
    else {
      throw BadValue(expected: "FIELD=VALUE in UTF-8, such as rating=4 or tag+=beach")
    }
    switch Bytes(value[..<equals]).text.trimmed.lowercased() {
    case "rating":
      guard let rating = ["reject", "rejected", "x"].contains(text) ? Marks.rejected : Int(text),
        (Marks.rejected...Marks.mostStars).contains(rating)
      else {
        throw BadValue(expected: "a rating from 0 to 5, or -1 or rejected")
      }
      options.marks.rating = rating
    case "label":
      options.marks.label = ColorLabel.names.first { $0.lowercased() == text.trimmed.lowercased() } ?? text.trimmed
    case "title": options.marks.title = text
    case "note": options.marks.note = text
    case "class": options.marks.className = TagList([text]).words.first ?? ""
    case let name where ["tag+", "tag-", "tags+", "tags-"].contains(name):
      let tags = TagList(text: text)
      guard !tags.isEmpty else { throw BadValue(expected: "a tag after \(name)=") }
      options.tags = options.tags.followed(by: name.last == "+" ? TagChange(adding: tags) : TagChange(removing: tags))
    default: throw BadValue(expected: "rating=, label=, title=, note=, class=, tag+= or tag-=")
    }
  }

  static func template(_ value: Bytes) throws(BadValue) -> Template {
    do { return try Template(value.text) } catch { throw BadValue(expected: error.expected) }
  }

  /// Several are joined by commas. A name may hold those too.
  static func fieldTypes(_ value: Bytes) throws(BadValue) -> [(String, FieldType)] {
    var types: [(String, FieldType)] = []
    var pending: String = ""
    for part in value.text.split(separator: ",", omittingEmptySubsequences: false) {
      guard let type = FieldType.allCases.first(where: { part.hasSuffix("=" + $0.rawValue) }) else {
        pending += part + ","
        continue
      }
      let name: String = (exchange(&pending, with: "") + part.dropLast(type.rawValue.count + 1)).trimmed
      types.append((PhotoColumn.field(written: name)?.fieldName ?? name, type))
    }
    guard pending.isEmpty else { throw BadValue(expected: "NAME=text or NAME=number") }
    return types
  }

  static func classes(_ value: Bytes) throws(BadValue) -> [ClassSource] {
    guard let words = String(validating: value, as: UTF8.self).map({ TagList(text: $0).words }), !words.isEmpty else {
      throw BadValue(expected: "names in UTF-8 joined by commas, such as cat,dog, or a field such as @label")
    }
    return words.map { PhotoColumn.field(written: $0)?.fieldName.map(ClassSource.field) ?? .name($0) }
  }
}
