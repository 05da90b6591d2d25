/// What one file says of itself, in the form in which it leaves a worker, lies in the index and stays in the table.
///
/// It is a run of fields: a tag of two bytes, a type of one, then eight bytes of number, or four of length and that
/// many of content. Every read is checked, so any bytes make a record.
package struct FactRecord: Equatable, Sendable {
  package private(set) var bytes: ArraySlice<UInt8>

  private enum FieldType: UInt8 {
    case integer, real, text, reals, time, texts
  }

  /// Raise this whenever a file would give another record, so that the index is built again.
  package static let version: UInt64 = 10

  package init(bytes: ArraySlice<UInt8>) { self.bytes = bytes }

  package init() {
    bytes = []
    bytes.reserveCapacity(160)
  }

  package subscript(fact: HeaderFact) -> FactValue { value(tagged: fact.tag) }

  func value(tagged wanted: UInt16) -> FactValue {
    var found = FactValue.absent
    forEachField { tag, read in
      if tag == wanted { found = read() }
      return tag != wanted
    }
    return found
  }

  /// Returns the record with these fields in place of its own.
  package func replacing(_ values: [(tag: UInt16, value: FactValue)]) -> FactRecord {
    guard !values.isEmpty else { return self }
    var record = FactRecord()
    forEachField { tag, read in
      if !values.contains(where: { $0.tag == tag }) { record.add(read(), tag: tag) }
      return true
    }
    for (tag, value) in values { record.add(value, tag: tag) }
    return record
  }

  /// Goes on while `visit` returns true.
  @inline(__always) package func forEachField(_ visit: (UInt16, () -> FactValue) -> Bool) {
    bytes.withUnsafeBytes { bytes in
      var offset = 0
      while offset + 7 <= bytes.count, let type = FieldType(rawValue: bytes[offset + 2]) {
        let isNumber = type == .integer || type == .real
        let start = offset + (isNumber ? 3 : 7)
        let end = start + (isNumber ? 8 : Int(bytes.loadUnaligned(fromByteOffset: offset + 3, as: UInt32.self)))
        guard end <= bytes.count else { return }
        let tag = bytes.loadUnaligned(fromByteOffset: offset, as: UInt16.self)
        guard visit(tag, { Self.value(of: type, in: UnsafeRawBufferPointer(rebasing: bytes[start..<end])) }) else {
          return
        }
        offset = end
      }
    }
  }

  package mutating func add(_ value: FactValue, tag: UInt16) {
    func put(_ number: some BitwiseCopyable) { withUnsafeBytes(of: number) { bytes += $0 } }
    func begin(_ type: FieldType, length: Int? = nil) {
      put(tag)
      bytes.append(type.rawValue)
      if let length { put(UInt32(length)) }
    }
    switch value {
    case .absent: break
    case .integer(let number):
      begin(.integer)
      put(number)
    case .real(let number):
      begin(.real)
      put(number)
    case .text(let text):
      begin(.text, length: text.utf8.count)
      bytes += text.utf8
    case .texts(let texts):
      let joined: Bytes = texts.flatMap { $0.utf8.filter { $0 != 0 } + [0] }
      begin(.texts, length: joined.count)
      bytes += joined
    case .reals(let numbers):
      begin(.reals, length: 8 * numbers.count)
      for number in numbers { put(number) }
    case .time(let time):
      begin(.time, length: 16)
      put(time.clock.digits)
      put(time.packedDetails)
    }
  }

  private static func value(of type: FieldType, in content: UnsafeRawBufferPointer) -> FactValue {
    switch type {
    case .integer: return .integer(content.loadUnaligned(as: Int.self))
    case .real: return FactValue(content.loadUnaligned(as: Double.self))
    case .text: return .text(String(decoding: content, as: UTF8.self))
    case .texts: return .texts(content.split(separator: 0).map { String(decoding: $0, as: UTF8.self) })
    case .reals:
      let numbers = (0..<content.count / 8).map { content.loadUnaligned(fromByteOffset: 8 * $0, as: Double.self) }
      return numbers.allSatisfy(\.isFinite) ? .reals(numbers) : .absent
    case .time:
      guard content.count == 16 else { return .absent }
      let details = content.loadUnaligned(fromByteOffset: 8, as: Int.self)
      return FactValue(CaptureTime(digits: content.loadUnaligned(as: Int.self), packedDetails: details))
    }
  }
}
