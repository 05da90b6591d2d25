import Geometry

import enum Host.Math

/// What a justified row needs to know of one item.
package struct RowItem: Equatable, Sendable {
  package var id: Int
  /// Columns for each row of its height.
  package var aspect: Double
  package var beginsSection: Bool

  package init(id: Int, aspect: Double, beginsSection: Bool) {
    self.id = id
    self.aspect = aspect
    self.beginsSection = beginsSection
  }
}

/// Pictures of one height, side by side, with a row of captions under them.
struct JustifiedRow: Equatable, Sendable {
  let positions: Range<Int>
  /// The items as they were when the row was made.
  let items: [RowItem]
  let endsSection: Bool
  let height: Double
  /// Each item's left edge and width.
  let places: [SIMD2<Double>]
  /// The distance from the start of the first row that is laid out.
  var start: Int = 0

  var length: Int { Int(height.rounded(.up)) + 1 }
}

/// Divides items into rows that fill the width, each as near the ideal height as can be.
package struct RowBreaker: Equatable, Sendable {
  package var width: Int
  package var gap: Int
  package var idealHeight: Double
  package var mostHeight: Double
  /// Whether edges must fall between cells, which stretches a picture by up to a column and half a row.
  package var keepsToCells: Bool

  private static let leastWidth: Double = 3

  package init(width: Int, gap: Int, idealHeight: Double, mostHeight: Double, keepsToCells: Bool) {
    self.width = width
    self.gap = gap
    self.idealHeight = min(idealHeight, mostHeight)
    self.mostHeight = mostHeight
    self.keepsToCells = keepsToCells
  }

  /// The items lie in one section, from position `first`. Unless `fillsLast`, the last row may fall short.
  func rows(of items: [RowItem], from first: Int, fillsLast: Bool, endsSection: Bool) -> [JustifiedRow] {
    // The cheapest way to set the first so many items, and where its last row begins.
    var best: [(cost: Double, start: Int)] = [(0, 0)]
    for end in 1...items.count {
      var choice: (cost: Double, start: Int) = (.infinity, end - 1)
      var aspects: Double = 0
      for start in (0..<end).reversed() {
        aspects += aspect(of: items[start])
        let height: Double = room(for: end - start) / aspects
        if start < end - 1 && height < max(1.5, idealHeight / 2) { break }
        let cost: Double = best[start].cost + cost(of: height, mayFallShort: end == items.count && !fillsLast)
        if cost < choice.cost { choice = (cost, start) }
      }
      best.append(choice)
    }
    var rows: [JustifiedRow] = []
    var end: Int = items.count
    while end > 0 {
      let start: Int = best[end].start
      let isLast: Bool = end == items.count
      rows.append(
        row(
          of: Array(items[start..<end]), from: first + start, mayFallShort: isLast && !fillsLast,
          endsSection: isLast && endsSection))
      end = start
    }
    return rows.reversed()
  }

  /// A sliver gets a wider place than it fills, and a strip a taller one.
  private func aspect(of item: RowItem) -> Double {
    min(max(item.aspect, Self.leastWidth / idealHeight), Double(width) / min(2, mostHeight))
  }

  private func room(for count: Int) -> Double { Double(width - gap * (count - 1)) }

  private func fallsShort(at height: Double, isAllowed: Bool) -> Bool {
    height > (isAllowed ? min(mostHeight, 1.2 * idealHeight) : mostHeight)
  }

  private func cost(of height: Double, mayFallShort: Bool) -> Double {
    let error: Double = Math.log(height / idealHeight)
    if fallsShort(at: height, isAllowed: mayFallShort) { return mayFallShort ? 0.02 : 10 + error * error }
    let stretch: Double = keepsToCells ? Math.log(max(1, height.rounded()) / height) : 0
    return error * error + 2 * stretch * stretch
  }

  private func row(of items: [RowItem], from first: Int, mayFallShort: Bool, endsSection: Bool) -> JustifiedRow {
    let aspects: [Double] = items.map(aspect)
    var height: Double = room(for: items.count) / aspects.reduce(0, +)
    if fallsShort(at: height, isAllowed: mayFallShort) {
      height = mayFallShort ? max(1, idealHeight.rounded(.down)) : mostHeight
    }
    var edge: Double = 0
    let places: [SIMD2<Double>] = aspects.map { aspect in
      let right: Double = edge + aspect * height
      defer { edge = right + Double(gap) }
      return keepsToCells ? SIMD2(edge.rounded(), max(1, right.rounded() - edge.rounded())) : SIMD2(edge, right - edge)
    }
    return JustifiedRow(
      positions: first..<first + items.count, items: items, endsSection: endsSection,
      height: keepsToCells ? max(1, height.rounded()) : min(height, (height - 0.01).rounded(.up)), places: places)
  }
}
