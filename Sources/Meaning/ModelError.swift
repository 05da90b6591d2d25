/// Why a model cannot be used.
package struct ModelError: Error, Equatable {
  package let reason: String

  package init(_ reason: String) { self.reason = reason }
}
