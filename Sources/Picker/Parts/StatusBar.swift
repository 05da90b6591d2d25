import LibraryAPI
import Photos

/// A line for the status bar.
package struct Notice: Equatable, Sendable {
  package let text: String
  package let isWarning: Bool

  package init(_ text: String, isWarning: Bool = false) {
    self.text = text
    self.isWarning = isWarning
  }
}

/// How the user's changes stand with the catalog.
package struct SavingStatus: Equatable, Sendable {
  /// How many photos have changes that are not on disk.
  package let unsavedCount: Int
  /// Why nothing is being saved.
  package let trouble: String?
  /// Set while the link to the photos' machine is down.
  package let link: LinkTrouble?

  package init(unsavedCount: Int = 0, trouble: String? = nil, link: LinkTrouble? = nil) {
    self.link = link
    self.unsavedCount = unsavedCount
    self.trouble = trouble
  }

  package var warning: String? {
    if let link { return link.reason + (link.needsLogin ? " Press Ctrl-L to log in." : "") }
    return trouble.map {
      "Not saving \(unsavedCount == 0 ? "ratings or selections" : counted(unsavedCount, "change")): \($0)"
    }
  }
}

/// What the last line of the screen has to tell.
package struct StatusBar: Sendable {
  package private(set) var notice: Notice?
  package private(set) var saving: SavingStatus = SavingStatus()
  /// Whether a change has been saved since the last key.
  package private(set) var hasJustSaved: Bool = false
  /// Whether the working folder holds photos, which the user may have meant to open.
  package private(set) var hasPhotosHere: Bool = false

  mutating func show(_ next: Notice?) { notice = next }
  mutating func notePhotosHere() { hasPhotosHere = true }

  mutating func noteKey() {
    notice = nil
    hasJustSaved = false
  }

  mutating func setSaving(_ next: SavingStatus) {
    if next.unsavedCount < saving.unsavedCount { hasJustSaved = true }
    saving = next
  }
}
