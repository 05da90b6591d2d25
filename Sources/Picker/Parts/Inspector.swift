import Geometry
import Photos

/// Up to four photos side by side, and those waiting their turn.
package struct Comparison: Sendable {
  package fileprivate(set) var panes: [PhotoID]
  package fileprivate(set) var waiting: [PhotoID]
  package fileprivate(set) var active: Int

  package var current: PhotoID { panes[active] }
}

/// The close look at photos: the loupe, a comparison that may lie over it, and the frames of a clip.
package struct Inspector: Sendable {
  package private(set) var isLoupeOpen: Bool
  package private(set) var comparison: Comparison?
  package internal(set) var magnifier: Magnifier = Magnifier()
  package internal(set) var showsCloseUps: Bool = false
  /// When a slideshow goes on to the next photo. Nil unless one is running.
  package internal(set) var nextSlide: Double?
  /// The focused photo, and the frame of its clip that shows in place of it.
  private var shown: (photo: PhotoID?, frame: Int?) = (nil, nil)

  init(isLoupeOpen: Bool) { self.isLoupeOpen = isLoupeOpen }

  var isOpen: Bool { isLoupeOpen || comparison != nil }

  func frame(of photo: PhotoID) -> Int? { shown.photo == photo ? shown.frame : nil }

  mutating func openLoupe() {
    isLoupeOpen = true
    magnifier.reset()
  }

  mutating func close() {
    isLoupeOpen = false
    comparison = nil
  }

  /// Another photo starts in its middle and on its still. A zoomed view keeps its place, so that details can be compared.
  mutating func follow(focus photo: PhotoID?) {
    if photo != shown.photo && magnifier.zoom == nil { magnifier.recentre() }
    if photo != shown.photo || !isOpen { shown = (photo, nil) }
  }

  /// A step back from the first frame returns to the still.
  mutating func stepThroughClip(by step: Int) {
    let frame: Int = min(FrameStrip.count - 1, (shown.frame ?? -1) + step)
    shown.frame = frame < 0 ? nil : frame
  }

  mutating func compare(_ candidates: [PhotoID], atOnce count: Int, startingOn photo: PhotoID) {
    let panes = Array(candidates.prefix(count))
    comparison = Comparison(
      panes: panes, waiting: Array(candidates.dropFirst(count)), active: panes.firstIndex(of: photo) ?? 0)
    magnifier.reset()
  }

  mutating func endComparison() {
    comparison = nil
    magnifier.reset()
  }

  mutating func activate(pane: Int) {
    if let count = comparison?.panes.count { comparison?.active = pane.clamped(0, count - 1) }
  }

  /// Photos that are waiting take the places of those that go. Returns how many panes are left; the last one never goes.
  mutating func compare(only stays: (PhotoID) -> Bool) -> Int {
    guard var next = comparison else { return 0 }
    let current: PhotoID = next.current
    next.waiting = next.waiting.filter(stays)
    next.panes = next.panes.compactMap { stays($0) ? $0 : next.waiting.isEmpty ? nil : next.waiting.removeFirst() }
    next.active = next.panes.firstIndex(of: current) ?? min(next.active, next.panes.count - 1)
    if !next.panes.isEmpty { comparison = next }
    return next.panes.count
  }
}
