import Photos

/// What photos can be ranked by.
package enum Search: Equatable, Sendable {
  case text(String)
  /// The IDs of photos, or the paths of any others.
  case like([Bytes])

  package var text: String? { if case .text(let text) = self { text } else { nil } }

  /// As the header names it.
  package var title: String {
    switch self {
    case .text(let text): "\\" + text
    case .like(let ids): "like " + (ids.count == 1 ? ids[0].fileName.text : counted(ids.count, "photo"))
    }
  }
}

/// What the library says of searches.
package enum SearchNews: Sendable {
  case modelReady
  /// With the bytes that are still to be downloaded.
  case modelMissing(bytes: Int)
  /// No search can go on.
  case modelFailed(String)
  /// With a remark, if not all of the search counts.
  case understood(SearchTarget, remark: String?)
  case refused(Search, reason: String)
  /// With the seconds that pass for each photo that the model looks at, once that is known.
  case vectors([(subject: SearchSubject, vector: TableCell<PictureVector>)], pace: Double?)
  /// The vectors serve this run, but the next must make them again.
  case notKept(reason: String)
  /// In bytes.
  case downloading(Progress)
  case downloaded(failure: String?)
}

/// How much of what passes the filter has been searched.
package struct Coverage: Sendable {
  package internal(set) var total: Int = 0
  /// Those that could not be looked at count too.
  package internal(set) var done: Int = 0
  package internal(set) var failed: [PhotoID] = []
  /// Those of the rest whose headers have been read, in the given order.
  var wanted: [Int32] = []
}
