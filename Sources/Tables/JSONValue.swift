import Photos

/// A small JSON document that has been read whole.
package enum JSONValue {
  case string(String)
  /// A number, `true`, `false` or `null`, as it is written.
  case literal(String)
  case list([JSONValue])
  case object([String: JSONValue])

  /// Nil unless the bytes are one object.
  package init?(object bytes: UnsafeRawBufferPointer) {
    var scanner = JSONScanner(bytes)
    var members: [String: JSONValue] = [:]
    do {
      try scanner.forEachMember { key, value in
        members[key.text] = JSONValue(value)
        return true
      }
      try scanner.expectEnd()
    } catch {
      return nil
    }
    self = .object(members)
  }

  /// Nil unless the bytes are one value of any kind.
  package init?(document bytes: UnsafeRawBufferPointer) {
    var scanner = JSONScanner(bytes)
    guard let cell = try? scanner.value(), (try? scanner.expectEnd()) != nil else { return nil }
    self.init(cell)
  }

  private init(_ cell: FieldCell) {
    switch cell.form {
    case .object: self = JSONValue(object: cell.bytes) ?? .object([:])
    case .list:
      var elements: [JSONValue] = []
      cell.forEachElement { elements.append(JSONValue($0)) }
      self = .list(elements)
    case .literal: self = .literal(cell.text)
    case .string, .bare, .quoted: self = .string(cell.text)
    }
  }

  package subscript(name: String) -> JSONValue? { members[name] }
  package var members: [String: JSONValue] { if case .object(let members) = self { members } else { [:] } }
  package var string: String? { if case .string(let text) = self { text } else { nil } }
  package var integer: Int? { if case .literal(let text) = self { Int(text) } else { nil } }
  package var real: Double? { if case .literal(let text) = self { Double(text) } else { nil } }

  /// Nil unless it is a list of nothing else.
  package var integers: [Int]? {
    guard case .list(let elements) = self, case let numbers = elements.compactMap(\.integer) else { return nil }
    return numbers.count == elements.count ? numbers : nil
  }
}
