import Photos

/// A field of a message in Protocol Buffers' wire format.
struct ProtocolField {
  let number: Int
  /// The bits of a field that holds a number.
  var value: UInt64 = 0
  /// The content of a field that holds bytes or a message.
  var bytes: ArraySlice<UInt8> = []

  /// Nil if the message is cut short or malformed.
  static func all(in message: ArraySlice<UInt8>) -> [ProtocolField]? {
    var rest: ArraySlice<UInt8> = message
    func number() -> UInt64? {
      var value: UInt64 = 0
      for shift in stride(from: 0, to: 64, by: 7) {
        guard let byte = rest.popFirst() else { break }
        value |= UInt64(byte & 0x7F) << shift
        if byte < 0x80 { return value }
      }
      return nil
    }
    var fields: [ProtocolField] = []
    while !rest.isEmpty {
      guard let key = number(), key >= 8 else { return nil }
      var field = ProtocolField(number: Int(key >> 3))
      if key & 7 == 0 {
        guard let value = number() else { return nil }
        field.value = value
      } else {
        guard let length = key & 7 == 2 ? number() : key & 7 == 1 ? 8 : key & 7 == 5 ? 4 : nil, length <= rest.count
        else { return nil }
        field.bytes = rest.prefix(Int(length))
        if key & 7 != 2 { field.value = field.bytes.reversed().reduce(0) { $0 << 8 | UInt64($1) } }
        rest = rest.dropFirst(Int(length))
      }
      fields.append(field)
    }
    return fields
  }
}

extension [ProtocolField] {
  /// Returns the field of this number. If it is repeated, the last counts.
  subscript(number number: Int) -> ProtocolField? { last { $0.number == number } }
}
