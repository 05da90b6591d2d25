/// One thing about one photo. This is the only way to say "not known", and nothing turns it into a default.
@usableFromInline
package enum TableCell<Value: Sendable>: Sendable {
  case pending
  case known(Value)
  case failed(ReadFailure)

  /// Nil unless it is known.
  @inlinable package var known: Value? {
    guard case .known(let value) = self else { return nil }
    return value
  }

  @inlinable package var failure: ReadFailure? {
    guard case .failed(let failure) = self else { return nil }
    return failure
  }

  @inlinable package var isPending: Bool {
    guard case .pending = self else { return false }
    return true
  }

  @inlinable package func map<Other>(_ transform: (Value) -> Other) -> TableCell<Other> {
    flatMap { .known(transform($0)) }
  }

  @inlinable package func flatMap<Other>(_ transform: (Value) -> TableCell<Other>) -> TableCell<Other> {
    switch self {
    case .pending: .pending
    case .known(let value): transform(value)
    case .failed(let failure): .failed(failure)
    }
  }
}

extension TableCell: Equatable where Value: Equatable {}

/// Why something is not known. It is a class so that a cell stays small.
@usableFromInline
package final class ReadFailure: Error, Equatable, Codable, Sendable {
  package enum Kind: Int, Codable, Sendable {
    /// A folder, a missing file, or one of another sort: there is nothing to know.
    case notAPhoto
    /// A photo that was read, but does not make sense.
    case damaged
    /// Storage did not give it up, so it may say anything.
    case unreadable
    /// The photo is made up, and has no file to ask.
    case noFile
  }

  package let kind: Kind
  package let reason: String

  package init(_ kind: Kind, _ reason: String) {
    self.kind = kind
    self.reason = reason
  }

  @usableFromInline
  package static func == (left: ReadFailure, right: ReadFailure) -> Bool {
    left.kind == right.kind && left.reason == right.reason
  }
}

extension TableCell: Codable where Value: Codable {}
