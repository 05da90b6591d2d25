import Photos

extension XMPDocument {
  /// A sidecar that says nothing yet.
  package static let emptyFile: Bytes = Bytes(
    """
    <?xml version="1.0" encoding="UTF-8"?>
    <x:xmpmeta xmlns:x="adobe:ns:meta/">
     <rdf:RDF xmlns:rdf="\(Namespace.rdf)">
      <rdf:Description rdf:about=""/>
     </rdf:RDF>
    </x:xmpmeta>

    """)

  /// The file with these fields set, and every other byte as it was.
  package func setting(_ change: Marks) throws(XMPError) -> Bytes {
    var document: XMPDocument = self
    if descriptions.isEmpty {
      let prefix: String = rdf.name.prefix.map { $0 + ":" } ?? ""
      document = try applying([appending("<\(prefix)Description \(prefix)about=\"\"/>", to: rdf)])
    }
    for field in change.fields {
      document = try document.applying(document.edits(setting: field, to: change[field] ?? ""))
    }
    return encoding.encode(document.bytes)
  }

  private typealias Edit = (range: Range<Int>, text: String)

  /// Parsing the result proves that it is still well formed.
  private func applying(_ edits: [Edit]) throws(XMPError) -> XMPDocument {
    var edited: Bytes = bytes
    for edit in edits.sorted(by: { $0.range.lowerBound > $1.range.lowerBound }) {
      edited.replaceSubrange(edit.range, with: edit.text.utf8)
    }
    return try XMPDocument(encoding.encode(edited))
  }

  private func edits(setting field: Marks.Field, to value: String) -> [Edit] {
    let (namespace, _, name, isList): (String, String, String, Bool) = field.property
    let text: String = escaped(value)
    var edits: [Edit] = []
    for block in descriptions {
      for attribute in block.attributes where attribute.name.matches(namespace, name) {
        if let range = valueRange(of: attribute.name.asWritten, in: block.startTag) { edits.append((range, text)) }
      }
      for property in block.children where property.name.matches(namespace, name) {
        if let entry = Self.defaultEntry(of: property) {
          edits.append(replacingContent(of: entry, with: text))
        } else if let list = property.children.first, isList {
          let tag: String = qualified("li", beside: list)
          edits.append(appending("<\(tag) xml:lang=\"x-default\">\(text)</\(tag)>", to: list))
        } else {
          edits.append(replacingContent(of: property, with: text))
        }
      }
    }
    // A second prefix for a namespace that another block has declared confuses some readers.
    let home: XMLElement? = descriptions.first { $0.scope.values.contains(namespace) } ?? descriptions.first
    return edits.isEmpty ? home.map { [adding(field, text, to: $0)] } ?? [] : edits
  }

  private func adding(_ field: Marks.Field, _ text: String, to block: XMLElement) -> Edit {
    let (namespace, usual, name, isList): (String, String, String, Bool) = field.property
    let scope: [String: String] = block.scope
    let known: String? = scope.filter { $0.value == namespace }.keys.min()
    let prefix: String = known ?? sequence(first: usual) { $0 + "_" }.first { scope[$0] == nil } ?? usual
    let declaration: String = known == nil ? " xmlns:\(prefix)=\"\(namespace)\"" : ""
    guard isList else {
      let end: Int = block.startTag.upperBound - (block.endTag.isEmpty ? 2 : 1)
      return (end..<end, "\(declaration) \(prefix):\(name)=\"\(text)\"")
    }
    let list: String = qualified("Alt", beside: block)
    let entry: String = qualified("li", beside: block)
    let content: String = "<\(list)><\(entry) xml:lang=\"x-default\">\(text)</\(entry)></\(list)>"
    return appending("<\(prefix):\(name)\(declaration)>\(content)</\(prefix):\(name)>", to: block)
  }

  private func qualified(_ local: String, beside element: XMLElement) -> String {
    element.name.prefix.map { "\($0):\(local)" } ?? local
  }

  private func replacingContent(of element: XMLElement, with text: String) -> Edit {
    let end: Int = element.startTag.upperBound
    return element.endTag.isEmpty
      ? (end - 2..<end, ">\(text)</\(element.name.asWritten)>") : (end..<element.endTag.lowerBound, text)
  }

  private func appending(_ text: String, to element: XMLElement) -> Edit {
    let end: Int = element.endTag.lowerBound
    return element.endTag.isEmpty ? replacingContent(of: element, with: text) : (end..<end, text)
  }

  /// Where an attribute's value lies in a tag that expat has already found well formed.
  private func valueRange(of name: String, in tag: Range<Int>) -> Range<Int>? {
    var rest: ArraySlice<UInt8> = bytes[tag]
    while let open = rest.firstIndex(where: { $0 == 0x22 || $0 == 0x27 }),
      let close = rest[(open + 1)...].firstIndex(of: rest[open])
    {
      if rest[..<open].split(whereSeparator: { $0 <= 0x20 || $0 == 0x3D }).last?.elementsEqual(name.utf8) == true {
        return open + 1..<close
      }
      rest = rest[(close + 1)...]
    }
    return nil
  }

  /// Safe in an attribute or an element. In a file that declares an 8-bit encoding, only ASCII is written.
  private func escaped(_ text: String) -> String {
    let declaration: [Substring] = bytes.prefix(100).map(\.lowercased).text.split { "\"'".contains($0) }
    let isUnicode: Bool = !declaration.contains { $0.hasPrefix("iso-") || $0 == "us-ascii" }
    let named: [Unicode.Scalar: String] = ["&": "&amp;", "<": "&lt;", ">": "&gt;", "\"": "&quot;", "'": "&apos;"]
    return text.unicodeScalars.map { scalar in
      if scalar.value < 0x20 { return "\t\n\r".unicodeScalars.contains(scalar) ? "&#\(scalar.value);" : "" }
      if scalar.value | 1 == 0xFFFF { return "" }
      return named[scalar] ?? (scalar.isASCII || isUnicode ? String(scalar) : "&#\(scalar.value);")
    }.joined()
  }
}
