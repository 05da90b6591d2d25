import Geometry
import Photos

/// An XMP packet or sidecar.
package struct XMPDocument {
  /// The document in UTF-8, or in the 8-bit encoding that the file declares.
  let bytes: Bytes
  let encoding: TextEncoding
  let rdf: XMLElement
  /// It stands for a file of no bytes.
  private(set) var isEmptyFile: Bool = false

  enum Namespace {
    static let rdf: String = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
    static let exif: String = "http://ns.adobe.com/exif/1.0/"
    static let tiff: String = "http://ns.adobe.com/tiff/1.0/"
    static let camera: String = "http://ns.google.com/photos/1.0/camera/"
    static let containerItem: String = "http://ns.google.com/photos/1.0/container/item/"
    static let panorama: String = "http://ns.google.com/photos/1.0/panorama/"
  }

  /// The largest that is read.
  package static let mostBytes: Int = 16 << 20

  package init(_ file: Bytes) throws(XMPError) {
    encoding = TextEncoding(ofFile: file)
    bytes = encoding.decode(file)
    let root: XMLElement = try XMLTreeBuilder.parse(bytes, encoding: encoding == .utf8 ? nil : "UTF-8")
    guard let rdf = ([root] + root.children).first(where: { $0.name.matches(Namespace.rdf, "RDF") }) else {
      throw XMPError(reason: "it is not XMP")
    }
    self.rdf = rdf
    self.root = root
  }

  /// Returns a document that says nothing yet.
  package static func empty() throws(XMPError) -> XMPDocument {
    var document = try XMPDocument(emptyFile)
    document.isEmptyFile = true
    return document
  }

  /// Keeps the ancestors of `rdf` alive, for their namespace declarations.
  private let root: XMLElement

  var shotTime: Timestamp? { value(Namespace.exif, "DateTimeOriginal").flatMap(Timestamp.init) }

  /// The most trusted of its times. `originalFrom` is what `exif:DateTimeOriginal` counts as.
  package func taken(originalFrom source: CaptureTime.Source) -> CaptureTime? {
    value(Namespace.exif, "DateTimeOriginal").flatMap { CaptureTime($0, from: source) }
      ?? value(of: .dateCreated).flatMap { CaptureTime($0, from: .dateCreated) }
      ?? value(of: .createDate).flatMap { CaptureTime($0, from: .createDate) }
  }

  /// Nil unless it is valid, since it replaces the file's own.
  package var orientation: Orientation? {
    value(of: .orientation).flatMap { Int($0.trimmed) }.flatMap(Orientation.init(rawValue:))
  }

  var userComment: String? { value(Namespace.exif, "UserComment")?.trimmed }

  /// Degrees north and east, from the likes of `48,51.5N` and `2,21,8E`.
  package var location: SIMD2<Double>? {
    func degrees(_ name: String, letters: String, most: Double) -> Double? {
      guard let text = value(Namespace.exif, name)?.trimmed.uppercased(), let letter = text.last else { return nil }
      let parts: [Double?] = text.dropLast(letter.isLetter ? 1 : 0).split(separator: ",").map {
        Double(String($0).trimmed)
      }
      guard (1...3).contains(parts.count), !parts.contains(nil), !letter.isLetter || letters.contains(letter) else {
        return nil
      }
      let total: Double = zip(parts.compactMap { $0 }, [1, 60, 3600]).reduce(0) { $0 + abs($1.0) / $1.1 }
      return total <= most ? (letter == letters.last || text.first == "-" ? -total : total) : nil
    }
    guard let north = degrees("GPSLatitude", letters: "NS", most: 90),
      let east = degrees("GPSLongitude", letters: "EW", most: 180)
    else { return nil }
    return SIMD2(north, east)
  }

  /// How many of a motion photo's last bytes are its video, or 0 if that is not said.
  var motionLength: Int? {
    guard ["MotionPhoto", "MicroVideo"].contains(where: { value(Namespace.camera, $0)?.trimmed == "1" }) else {
      return nil
    }
    // The video is the last item of the directory.
    func lastLength(in element: XMLElement) -> String? {
      element.attributes.first { $0.name.matches(Namespace.containerItem, "Length") }?.value
        ?? (element.name.matches(Namespace.containerItem, "Length") ? element.textBytes.text : nil)
        ?? element.children.compactMap(lastLength).last
    }
    return (lastLength(in: rdf) ?? value(Namespace.camera, "MicroVideoOffset")).flatMap { Int($0.trimmed) } ?? 0
  }

  var hasPanoramaTags: Bool {
    ["ProjectionType", "FullPanoWidthPixels"].contains { value(Namespace.panorama, $0) != nil }
  }

  /// The blocks that describe the photo itself. Deeper ones describe presets and ingredients.
  var descriptions: [XMLElement] { rdf.children.filter { $0.name.matches(Namespace.rdf, "Description") } }

  /// The entry of a language list that is meant for everyone.
  static func defaultEntry(of property: XMLElement) -> XMLElement? {
    property.children.first?.children.first { $0.attributes.contains { $0.value.lowercased() == "x-default" } }
  }

  /// Returns the property's value. From a list it takes the entry that is meant for everyone, or else the first.
  func value(of property: XMPProperty) -> String? { value(property.namespace, property.name) }

  func entries(of property: XMPProperty) -> [String] {
    let element = descriptions.lazy.flatMap(\.children).first { $0.name.matches(property.namespace, property.name) }
    return element?.children.first?.children.map(\.textBytes.text.trimmed) ?? []
  }

  func value(_ namespace: String, _ name: String) -> String? {
    for block in descriptions {
      if let attribute = block.attributes.first(where: { $0.name.matches(namespace, name) }) { return attribute.value }
      if let property = block.children.first(where: { $0.name.matches(namespace, name) }) {
        guard let list = property.children.first else { return property.textBytes.text }
        return (Self.defaultEntry(of: property) ?? list.children.first)?.textBytes.text ?? ""
      }
    }
    return nil
  }
}
