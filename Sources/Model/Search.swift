import Photos

/// What photos can be ranked by.
package enum Search: Equatable, Codable, Sendable {
  case text(String)
  /// The IDs of photos, or the paths of any others.
  case like([Bytes])
  /// A face in the photo with this ID or path, counted from the largest. The screen knows how the photo has been turned.
  case person(Bytes, face: Int = 0, turn: Int? = nil)

  package var text: String? { if case .text(let text) = self { text } else { nil } }

  /// The search as the header names it.
  package var title: String {
    switch self {
    case .text(let text): "\\" + text
    case .person(let id, _, _): "person in " + id.fileName.text
    case .like(let ids): "like " + (ids.count == 1 ? ids[0].fileName.text : counted(ids.count, "photo"))
    }
  }
}

/// What the library says of searches.
package enum SearchNews: Codable, Sendable {
  case modelReady
  /// The model is missing, and so many bytes are still to be downloaded.
  case modelMissing(bytes: Int)
  /// No search can go on.
  case modelFailed(String)
  /// The search has been understood. There is a remark if not all of it counts.
  case understood(SearchTarget, remark: String?)
  case refused(Search, reason: String)
  /// `pace` is the seconds that the model takes for each photo, once that is known.
  case vectors([FoundVector], pace: Double?)
  /// The vectors serve this run, but the next must make them again.
  case notKept(reason: String)
  /// In bytes.
  case downloading(Progress)
  case downloaded(failure: String?)
}
