/// A list in a cell of text: `['cat', 'dog']`, `["cat","dog"]`, `[1, 2]`, or NumPy's `['cat' 'dog']` and `[1 2]`.
enum WrittenList {
  static func forEachElement(in text: UnsafeRawBufferPointer, _ body: (FieldCell) -> Void) {
    var rest: Slice<UnsafeRawBufferPointer> = text.drop { $0 <= .space }.dropFirst()
    let hasCommas: Bool = text.contains(.comma)
    while true {
      rest = rest.drop { $0 <= .space || $0 == .comma }
      guard let first = rest.first, first != UInt8(ascii: "]") else { return }
      let isQuoted: Bool = first == .quote || first == UInt8(ascii: "'")
      let element: Slice<UnsafeRawBufferPointer> =
        isQuoted
        ? rest.dropFirst().prefix { $0 != first }
        : rest.prefix { $0 != UInt8(ascii: "]") && (hasCommas ? $0 != .comma : $0 > .space) }
      body(
        FieldCell(form: .string, bytes: UnsafeRawBufferPointer(rebasing: element), style: NumberStyle(decimal: .point)))
      rest = rest[element.endIndex...].dropFirst(isQuoted ? 1 : 0)
    }
  }
}
