import Model
import Photos

/// Everything that can be done with a `Choice`.
package enum Act: Codable, Sendable {
  /// The caller prints the photos, or gives them to a command, if the reply `checked` has no objection.
  case print, runCommand
  /// Replies `checked` once the changes are on their way. Each is for another photo, and is confirmed by `saved`.
  case mark([MarksChange])
  /// Replies `done` once the album follows its photos through renames, or `checked` with the objections.
  case saveAlbum(String)
  /// Gives each chosen original the places that these copies of it have in albums. Replies as `saveAlbum` does.
  case carryAlbums(from: [PhotoID: [PhotoID]])
  /// Replies `companions`, or `checked` with the objections.
  case findCompanions
  /// Replies `operated`. A photo that fails the check is left alone, and the others are done.
  case operate(FileOperation)

  /// Whether it may change the photos' files. Then even those that were never shown are read first.
  package var touchesFiles: Bool {
    switch self {
    case .operate, .runCommand: true
    case .print, .mark, .saveAlbum, .carryAlbums, .findCompanions: false
    }
  }

  /// Whether the photos may leave their places by it. What is printed may go to `rm`.
  package var mayRemove: Bool {
    switch self {
    case .print, .runCommand: true
    case .operate(let operation): operation.kind.removesSources
    case .mark, .saveAlbum, .carryAlbums, .findCompanions: false
    }
  }

  /// What may have happened to a photo since it was seen, without standing in the way.
  package var tolerated: Set<Objection.Kind> {
    switch self {
    // A mark follows the file that was seen, wherever that is by now.
    case .mark: [.edited, .gone, .replaced]
    case .print, .saveAlbum, .carryAlbums, .findCompanions: [.edited, .gone]
    case .runCommand: [.edited]
    case .operate(let operation): operation.kind.removesSources ? [] : [.edited]
    }
  }
}

/// Why a chosen photo must not be acted on.
package struct Objection: Codable, Sendable {
  package enum Kind: Codable, Sendable {
    case edited, gone, replaced, noLongerPasses
  }

  package let photo: PhotoID
  package let kind: Kind
  package let reason: String

  package init(photo: PhotoID, kind: Kind, reason: String) {
    self.photo = photo
    self.kind = kind
    self.reason = reason
  }
}

package struct CheckReport: Codable, Sendable {
  package var objections: [Objection] = []
  /// What has changed elsewhere, and does not stand in the way.
  package var remark: String?

  package init() {}
}
