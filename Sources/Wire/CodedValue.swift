import Photos

/// Any `Codable` value as a tree of named parts, which can be written to a stream.
///
/// The library's calls travel this way, so that their types need no code for it. The workers' many small messages are
/// `WireValue`s of their own, which is quicker.
package final class CodedValue: WireValue {
  /// Empty unless the value is a `CodedLeaf`.
  private var bytes: Bytes = []
  private var isNil: Bool = false
  private var parts: [(name: String, value: CodedValue)] = []

  private static let deepest: Int = 400

  fileprivate init() {}

  package convenience init(encoding value: some Encodable) throws {
    self.init()
    try encode(value)
  }

  package convenience init(from reader: inout WireReader) throws(Malformed) { try self.init(from: &reader, depth: 0) }

  private init(from reader: inout WireReader, depth: Int) throws(Malformed) {
    bytes = try reader.next()
    isNil = try reader.next()
    let count: Int = try reader.next()
    guard count >= 0, depth < Self.deepest else { throw Malformed() }
    for _ in 0..<count { parts.append((try reader.next(), try CodedValue(from: &reader, depth: depth + 1))) }
  }

  package func write(to output: inout Bytes) {
    output.put(bytes, isNil, parts.count)
    for (name, value) in parts { output.put(name, value) }
  }

  package func encode<Value: Encodable>(_ value: Value) throws {
    guard Value.self is any CodedLeaf.Type, let leaf = value as? any CodedLeaf else {
      return try value.encode(to: self)
    }
    bytes = leaf.packed
  }

  package func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
    guard let leaf = type as? any CodedLeaf.Type, let value = try leaf.init(packed: bytes) as? Value else {
      return try Value(from: self)
    }
    return value
  }

  fileprivate func addPart(named name: String) -> CodedValue {
    parts.append((name, CodedValue()))
    return parts[parts.count - 1].value
  }
}

extension CodedValue: Encoder, Decoder, SingleValueEncodingContainer, SingleValueDecodingContainer {
  package var codingPath: [any CodingKey] { [] }
  package var userInfo: [CodingUserInfoKey: Any] { [:] }

  package func container<Key>(keyedBy: Key.Type) -> KeyedEncodingContainer<Key> { .init(Named(whole: self)) }
  package func container<Key>(keyedBy: Key.Type) -> KeyedDecodingContainer<Key> { .init(Named(whole: self)) }
  package func unkeyedContainer() -> any UnkeyedEncodingContainer { Listed(whole: self) }
  package func unkeyedContainer() -> any UnkeyedDecodingContainer { ListReader(whole: self) }
  package func singleValueContainer() -> any SingleValueEncodingContainer { self }
  package func singleValueContainer() -> any SingleValueDecodingContainer { self }
  package func encodeNil() { isNil = true }
  package func decodeNil() -> Bool { isNil }

  private struct Named<Key: CodingKey>: KeyedEncodingContainerProtocol, KeyedDecodingContainerProtocol {
    let whole: CodedValue
    var codingPath: [any CodingKey] { [] }
    var allKeys: [Key] { whole.parts.compactMap { Key(stringValue: $0.name) } }

    func encode(_ value: some Encodable, forKey key: Key) throws { try add(key).encode(value) }
    func encodeNil(forKey key: Key) { add(key).encodeNil() }
    func nestedContainer<Inner>(keyedBy type: Inner.Type, forKey key: Key) -> KeyedEncodingContainer<Inner> {
      add(key).container(keyedBy: type)
    }
    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer { add(key).unkeyedContainer() }
    func superEncoder() -> any Encoder { whole }
    func superEncoder(forKey key: Key) -> any Encoder { add(key) }

    func contains(_ key: Key) -> Bool { (try? part(key)) != nil }
    func decode<Value: Decodable>(_ type: Value.Type, forKey key: Key) throws -> Value { try part(key).decode(type) }
    func decodeNil(forKey key: Key) throws -> Bool { try part(key).isNil }
    func nestedContainer<Inner>(keyedBy type: Inner.Type, forKey key: Key) throws -> KeyedDecodingContainer<Inner> {
      try part(key).container(keyedBy: type)
    }
    func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
      try part(key).unkeyedContainer()
    }
    func superDecoder() -> any Decoder { whole }
    func superDecoder(forKey key: Key) throws -> any Decoder { try part(key) }

    private func add(_ key: Key) -> CodedValue { whole.addPart(named: key.stringValue) }

    private func part(_ key: Key) throws -> CodedValue {
      guard let found = whole.parts.first(where: { $0.name == key.stringValue }) else { throw Malformed() }
      return found.value
    }
  }

  private struct Listed: UnkeyedEncodingContainer {
    let whole: CodedValue
    var codingPath: [any CodingKey] { [] }
    var count: Int { whole.parts.count }
    private var next: CodedValue { whole.addPart(named: "") }

    func encode(_ value: some Encodable) throws { try next.encode(value) }
    func encodeNil() { next.encodeNil() }
    func nestedContainer<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> { next.container(keyedBy: type) }
    func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { next.unkeyedContainer() }
    func superEncoder() -> any Encoder { next }
  }

  private struct ListReader: UnkeyedDecodingContainer {
    let whole: CodedValue
    var currentIndex: Int = 0
    var codingPath: [any CodingKey] { [] }
    var count: Int? { whole.parts.count }
    var isAtEnd: Bool { currentIndex == whole.parts.count }

    mutating func decode<Value: Decodable>(_ type: Value.Type) throws -> Value { try next().decode(type) }
    mutating func decodeNil() throws -> Bool { try !isAtEnd && whole.parts[currentIndex].value.isNil && next().isNil }
    mutating func nestedContainer<Key>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
      try next().container(keyedBy: type)
    }
    mutating func nestedUnkeyedContainer() throws -> any UnkeyedDecodingContainer { try next().unkeyedContainer() }
    mutating func superDecoder() throws -> any Decoder { try next() }

    private mutating func next() throws -> CodedValue {
      guard !isAtEnd else { throw Malformed() }
      currentIndex += 1
      return whole.parts[currentIndex - 1].value
    }
  }
}
