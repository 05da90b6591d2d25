import CExpat
import Photos

/// Why XMP could not be read.
package struct XMPError: Error, Equatable {
  package let reason: String
}

/// A name, known by its namespace and not by its prefix.
struct XMLName {
  let namespace: String
  let local: String
  let prefix: String?

  /// Reads expat's form: namespace, name and prefix, joined by newlines.
  init(_ joined: String) {
    let parts: [String] = joined.unicodeScalars.split(separator: "\n").map { String($0) }
    namespace = parts.count > 1 ? parts[0] : ""
    local = parts.count > 1 ? parts[1] : joined
    prefix = parts.count > 2 ? parts[2] : nil
  }

  var asWritten: String { prefix.map { "\($0):\(local)" } ?? local }

  func matches(_ namespace: String, _ local: String) -> Bool { self.local == local && self.namespace == namespace }
}

/// An element, with its place in the file so that it can be edited without touching the rest.
final class XMLElement {
  let name: XMLName
  let attributes: [(name: XMLName, value: String)]
  /// The namespace of each prefix that the element declares.
  let declarations: [String: String]
  let startTag: Range<Int>
  /// Empty for an element that closes itself.
  var endTag: Range<Int> = 0..<0
  var children: [XMLElement] = []
  var textBytes: Bytes = []
  weak var parent: XMLElement?

  init(
    name: XMLName, attributes: [(name: XMLName, value: String)], declarations: [String: String], startTag: Range<Int>
  ) {
    self.name = name
    self.attributes = attributes
    self.declarations = declarations
    self.startTag = startTag
  }

  /// The namespace of each prefix in force here.
  var scope: [String: String] { declarations.merging(parent?.scope ?? [:]) { inner, _ in inner } }
}

/// Builds elements from expat's events.
final class XMLTreeBuilder {
  private var parser: XML_Parser?
  private var open: [XMLElement] = []
  private var root: XMLElement?
  private var declarations: [String: String] = [:]
  private var refusal: String?
  private var start: Int = 0

  private static let deepest: Int = 100

  /// `encoding` overrides what the file declares. Padding before and after the root is ignored.
  static func parse(_ bytes: Bytes, encoding: String?) throws(XMPError) -> XMLElement {
    let builder = XMLTreeBuilder()
    guard let parser = encoding.map({ XML_ParserCreateNS($0, 0x0A) }) ?? XML_ParserCreateNS(nil, 0x0A) else {
      throw XMPError(reason: "out of memory")
    }
    defer { XML_ParserFree(parser) }
    builder.parser = parser
    builder.start = bytes.prefix { $0 <= 0x20 || $0 >= 0x80 }.count
    builder.listen()
    _ = bytes[builder.start...].withUnsafeBytes {
      XML_Parse(parser, $0.baseAddress?.assumingMemoryBound(to: CChar.self), Int32(clamping: $0.count), 1)
    }
    if let root = builder.root, builder.refusal == nil,
      XML_GetErrorCode(parser) == XML_ERROR_NONE || bytes[builder.place.lowerBound...].allSatisfy({ $0 <= 0x20 })
    {
      return root
    }
    let message: String = XML_ErrorString(XML_GetErrorCode(parser)).map { String(cString: $0) } ?? "not XML"
    throw XMPError(reason: builder.refusal ?? "\(message) on line \(XML_GetCurrentLineNumber(parser))")
  }

  private var place: Range<Int> {
    let first: Int = start + max(0, XML_GetCurrentByteIndex(parser))
    return first..<first + Int(XML_GetCurrentByteCount(parser))
  }

  private static func from(_ data: UnsafeMutableRawPointer?) -> XMLTreeBuilder? {
    data.map { Unmanaged<XMLTreeBuilder>.fromOpaque($0).takeUnretainedValue() }
  }

  private func listen() {
    XML_SetUserData(parser, Unmanaged.passUnretained(self).toOpaque())
    XML_SetReturnNSTriplet(parser, 1)
    // Entities are declared there, so refusing it rules out both fetching and ballooning. XMP never has one.
    XML_SetStartDoctypeDeclHandler(parser) { data, _, _, _, _ in XMLTreeBuilder.from(data)?.refuse("it has a DOCTYPE") }
    XML_SetStartNamespaceDeclHandler(parser) { data, prefix, namespace in
      guard let prefix, let namespace else { return }
      XMLTreeBuilder.from(data)?.declarations[String(cString: prefix)] = String(cString: namespace)
    }
    XML_SetElementHandler(
      parser, { data, name, attributes in XMLTreeBuilder.from(data)?.begin(name, attributes) },
      { data, _ in XMLTreeBuilder.from(data)?.end() })
    XML_SetCharacterDataHandler(parser) { data, text, length in
      XMLTreeBuilder.from(data)?.open.last?.textBytes += UnsafeRawBufferPointer(start: text, count: Int(length))
    }
  }

  private func begin(_ name: UnsafePointer<CChar>?, _ list: UnsafeMutablePointer<UnsafePointer<CChar>?>?) {
    guard let name, let list, open.count < Self.deepest else { return refuse("it is nested too deeply") }
    var attributes: [(name: XMLName, value: String)] = []
    var index: Int = 0
    // Only the outer elements hold what we read. The rest is years of other programs' edits.
    while open.count < 7, let key = list[index], let value = list[index + 1] {
      attributes.append((XMLName(String(cString: key)), String(cString: value)))
      index += 2
    }
    let element = XMLElement(
      name: XMLName(String(cString: name)), attributes: attributes, declarations: declarations, startTag: place)
    declarations = [:]
    element.parent = open.last
    if open.count < 7 { open.last?.children.append(element) }
    open.append(element)
  }

  private func end() {
    guard let element = open.popLast() else { return }
    let isSelfClosing: Bool = place.lowerBound < element.startTag.upperBound || place.isEmpty
    element.endTag = isSelfClosing ? element.startTag.upperBound..<element.startTag.upperBound : place
    if open.isEmpty { root = element }
  }

  private func refuse(_ reason: String) {
    refusal = reason
    XML_StopParser(parser, 0)
  }
}
