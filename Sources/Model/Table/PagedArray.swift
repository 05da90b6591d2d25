import Photos

/// A value for each photo, in pages that are made when first written. A copy shares the pages, so a snapshot is cheap,
/// a later change copies one page, and two snapshots tell which pages differ.
@usableFromInline
package struct PagedArray<Element: Sendable>: Sendable {
  @usableFromInline var pages: [[Element]] = []
  /// How many times each page has been written.
  @usableFromInline var writeCounts: [Int] = []
  @usableFromInline let unwritten: Element

  @inlinable static var pageSize: Int { 256 }

  init(unwritten: Element) { self.unwritten = unwritten }

  @inlinable package subscript(photo: Int) -> Element {
    get {
      let page = photo / Self.pageSize
      return page < pages.count && writeCounts[page] > 0 ? pages[page][photo % Self.pageSize] : unwritten
    }
    set {
      let page = photo / Self.pageSize
      while pages.count <= page {
        pages.append([])
        writeCounts.append(0)
      }
      if writeCounts[page] == 0 { pages[page] = Array(repeating: unwritten, count: Self.pageSize) }
      pages[page][photo % Self.pageSize] = newValue
      writeCounts[page] += 1
    }
  }

  /// The photos on the pages that have been written since `earlier` was copied from this. Nil is before any write.
  package func photos(changedSince earlier: PagedArray?) -> [Range<PhotoID>] {
    let before = earlier?.writeCounts ?? []
    return writeCounts.indices
      .filter { writeCounts[$0] != ($0 < before.count ? before[$0] : 0) }
      .map { $0 * Self.pageSize..<($0 + 1) * Self.pageSize }
  }
}

extension [Range<PhotoID>] {
  /// Returns the same photos, short of `count`, as ascending ranges that do not touch.
  package func merged(below count: Int) -> [Range<PhotoID>] {
    var merged: [Range<PhotoID>] = []
    for range in map({ $0.clamped(to: 0..<count) }).sorted(by: { $0.lowerBound < $1.lowerBound }) where !range.isEmpty {
      if let last = merged.last, range.lowerBound <= last.upperBound {
        merged[merged.count - 1] = last.lowerBound..<Swift.max(last.upperBound, range.upperBound)
      } else {
        merged.append(range)
      }
    }
    return merged
  }
}
