import Photos

/// How much of what passes the filter has been searched.
package struct Coverage: Sendable {
  package internal(set) var total: Int = 0
  /// How many photos have a score, or could not be looked at.
  package internal(set) var done: Int = 0
  package internal(set) var failed: [PhotoID] = []
  /// Photos that have no score yet but whose headers are read, in list order.
  var wanted: [Int32] = []
}
