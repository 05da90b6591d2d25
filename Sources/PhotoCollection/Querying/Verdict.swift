/// Whether a photo passes a test: yes, no, or not known for one of three reasons. Only yes is shown or printed.
/// The cases are in such an order that "and" is the lesser of two.
package enum Verdict: UInt8, Sendable {
  case no
  /// It is no photo, or too damaged to say. There is nothing to wait for.
  case leftOut
  case pending
  /// It could not be read, so an answer without it is in doubt.
  case unreadable
  case yes

  init(_ holds: Bool) { self = holds ? .yes : .no }

  init<Value>(_ cell: TableCell<Value>, _ holds: (Value) -> Bool) {
    switch cell {
    case .pending: self = .pending
    case .known(let value): self.init(holds(value))
    case .failed(let failure): self = failure.kind == .unreadable ? .unreadable : .leftOut
    }
  }

  /// The negation of not known is not known.
  var negated: Verdict { self == .yes ? .no : self == .no ? .yes : self }

  func and(_ other: Verdict) -> Verdict { rawValue < other.rawValue ? self : other }
}
