/// Why a table cannot be read.
package struct TableError: Error, Equatable, Sendable {
  package let reason: String

  package init(_ reason: String) { self.reason = reason }

  package init(line: Int, _ problem: String) { reason = "line \(line) \(problem)" }
}

/// What keeps a file that is no table from filling the memory or the stack.
package enum TableLimits {
  package static let rowBytes: Int = 4 << 20
  package static let fields: Int = 16_384
  /// Past so many, the members of JSON's objects get no fields of their own, since their names may be data.
  static let fieldsWithNested: Int = 1024
  /// Of JSON's lists and objects, the row's own among them.
  package static let depth: Int = 64
}

extension UInt8 {
  static let tab: UInt8 = 0x09
  static let carriageReturn: UInt8 = 0x0D
  static let space: UInt8 = 0x20
  static let quote: UInt8 = 0x22
  static let comma: UInt8 = 0x2C
  static let semicolon: UInt8 = 0x3B
  static let backslash: UInt8 = 0x5C

  @inline(__always) var endsLine: Bool { self == .newline || self == .carriageReturn }
  @inline(__always) var isBlank: Bool { self == .space || self == .tab }
}
