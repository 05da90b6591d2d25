import Photos

import enum Host.Math

/// Where a photo was taken, by the numbers of two of the gazetteer's towns.
package struct Place: Equatable, Sendable {
  /// The town that the place is called after.
  let town: Int
  /// The nearest one, which may be only a district of the other.
  let nearest: Int
  /// Whether the position lies outside the town.
  let isOutside: Bool

  /// The place as a column holds it.
  package var number: Int { (town << 24 | nearest) << 1 | (isOutside ? 1 : 0) }
}

extension Place {
  package init(number: Int) {
    self.init(town: number >> 25, nearest: number >> 1 & 0xFF_FFFF, isOutside: number & 1 == 1)
  }
}

/// The towns of the world, by which a position gets a name.
package final class Gazetteer: Equatable, Codable, Sendable {
  private let tables: GeoNames
  /// The towns in the order of their cells, each of which is half a degree square.
  private let towns: [GeoNames.Town]
  /// Where each cell's towns begin, row by row from the south-west.
  private let cellStarts: [Int32]

  private static let columns: Int = 720
  private static let rows: Int = 360
  private static let kilometresPerDegree: Double = 111.195
  /// In kilometres, like the two that follow. A position that is further from every town has no place.
  private static let farthest: Double = 500
  /// The most by which a city may be further off than the nearest town, and still give its name.
  private static let longestReach: Double = 10
  private static let leastTownRadius: Double = 5

  package init(_ tables: GeoNames) {
    let listed: [GeoNames.Town] = tables.readTowns()
    let cells: [Int] = listed.map { Self.row(of: $0.north) * Self.columns + Self.column(of: $0.east) % Self.columns }
    var starts = [Int32](repeating: 0, count: Self.rows * Self.columns + 1)
    for cell in cells { starts[cell] += 1 }
    for cell in starts.indices.dropFirst() { starts[cell] += starts[cell - 1] }
    var sorted: [GeoNames.Town] = listed
    for (town, cell) in zip(listed, cells) {
      starts[cell] -= 1
      sorted[Int(starts[cell])] = town
    }
    self.tables = tables
    towns = sorted
    cellStarts = starts
  }

  package convenience init(from decoder: any Decoder) throws { self.init(try GeoNames(from: decoder)) }
  package func encode(to encoder: any Encoder) throws { try tables.encode(to: encoder) }
  package static func == (left: Gazetteer, right: Gazetteer) -> Bool { left === right }

  /// The position is in degrees north and east.
  package func place(at position: SIMD2<Double>) -> Place? {
    guard abs(position.x) <= 90, abs(position.y) <= 180 else { return nil }
    let narrowing: Double = max(0.05, Math.cos(position.x * .pi / 180))
    var nearest: (town: Int, distance: Double) = (-1, .infinity)
    var radius: Double = 2 * Self.longestReach
    while true {
      forEachTown(within: radius, of: position, narrowing: narrowing) {
        if $1 < nearest.distance { nearest = ($0, $1) }
      }
      if nearest.town >= 0 || radius >= Self.farthest { break }
      radius = min(Self.farthest, 3 * radius)
    }
    guard nearest.town >= 0 else { return nil }
    // A city's districts and suburbs are listed as towns too, and the Eiffel Tower is nearer to one of those than to Paris.
    var named: (town: Int, distance: Double) = nearest
    forEachTown(within: nearest.distance + Self.longestReach, of: position, narrowing: narrowing) { town, distance in
      guard towns[town].population > towns[named.town].population, towns[town].country == towns[nearest.town].country,
        distance <= nearest.distance + reach(of: town)
      else { return }
      named = (town, distance)
    }
    let isOutside: Bool = nearest.distance > Self.leastTownRadius && named.distance > 2 * reach(of: named.town)
    return Place(town: named.town, nearest: nearest.town, isOutside: isOutside)
  }

  /// `Lisbon, Portugal`, or `near Sierre, Valais, Switzerland`.
  package func title(of place: Place) -> String {
    let names: [String] = tables.mainNames(of: towns[place.town])
    return (place.isOutside ? "near " : "")
      + names.indices.filter { $0 == 0 || names[$0] != names[$0 - 1] }.map { names[$0] }.joined(separator: ", ")
  }

  /// The place's towns, regions and country, each as a list of its spellings with the main one first.
  package func names(of place: Place) -> [[String]] {
    (place.town == place.nearest ? [place.town] : [place.town, place.nearest]).flatMap {
      tables.spellings(of: towns[$0])
    }
  }

  /// Whether anything has this folded name. It reads every name, and so takes a while.
  package func knows(_ name: Bytes) -> Bool {
    let letters: String = name.text
    return towns.contains {
      tables.spellings(of: $0).joined().contains { $0.count == letters.count && folded($0.utf8) == name }
    }
  }

  /// The main names of all regions and countries.
  package var areaNames: [String] { tables.areaNames }

  /// About the radius of a town of its size, in kilometres.
  private func reach(of town: Int) -> Double {
    min(Self.longestReach, Double(towns[town].population).squareRoot() / 100)
  }

  /// Over such distances the ground can be taken for flat. `narrowing` is how much shorter a degree of longitude is there.
  @inline(__always) private func forEachTown(
    within radius: Double, of position: SIMD2<Double>, narrowing: Double, _ visit: (Int, Double) -> Void
  ) {
    let span: Double = radius / Self.kilometresPerDegree
    let (west, east) = (Self.column(of: position.y - span / narrowing), Self.column(of: position.y + span / narrowing))
    for row in Self.row(of: position.x - span)...Self.row(of: position.x + span) {
      for column in west...east {
        let cell: Int = row * Self.columns + column % Self.columns
        for town in Int(cellStarts[cell])..<Int(cellStarts[cell + 1]) {
          let up: Double = towns[town].north - position.x
          let around: Double = abs(towns[town].east - position.y)
          let across: Double = (around > 180 ? 360 - around : around) * narrowing
          let squared: Double = up * up + across * across
          if squared <= span * span { visit(town, squared.squareRoot() * Self.kilometresPerDegree) }
        }
      }
    }
  }

  private static func row(of north: Double) -> Int { max(0, min(rows - 1, Int(2 * (north + 90)))) }
  /// It is counted from one turn further west, so that a range may cross the date line.
  private static func column(of east: Double) -> Int { Int(2 * (east + 540)) }
}
