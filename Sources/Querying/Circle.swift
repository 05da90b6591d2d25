import Photos

import enum Host.Math

/// The places within some distance of one.
package struct Circle: Equatable, Codable, Sendable {
  private let north: Double
  private let east: Double
  private let kilometres: Double

  private static let earthRadius: Double = 6371.0088

  /// Reads a latitude, a longitude and a distance. `end` is where the term ends.
  init(_ values: [QueryText], end: Int) throws(QueryError) {
    let example: String = ", as in near:48.858,2.294,5"
    let expected: [String] = [
      "a latitude from -90 to 90", "a longitude from -180 to 180", "a distance in kilometres",
    ]
    guard values.count <= 3 else {
      throw QueryError(offset: values[3].offset - 1, expected: "three values, with a point in a decimal" + example)
    }
    func read(_ index: Int, _ parse: (String) -> Double?) throws(QueryError) -> Double {
      guard index < values.count else {
        throw QueryError(offset: end, expected: "a comma and " + expected[index] + example)
      }
      return try values[index].read(expecting: expected[index] + example, parse)
    }
    north = try read(0) { Self.degrees($0, letters: "ns", most: 90) }
    east = try read(1) { Self.degrees($0, letters: "ew", most: 180) }
    kilometres = try read(2) { text in
      let distance: Double? =
        decimal(text, units: ["km"]) ?? decimal(text, units: ["m"]).map { $0 / 1000 }
        ?? decimal(text, units: ["mi"]).map { $0 * 1.609344 }
      return distance.flatMap { $0 > 0 ? $0 : nil }
    }
  }

  /// Along a great circle.
  func contains(_ place: FactValue) -> Bool {
    guard case .reals(let degrees) = place, degrees.count == 2 else { return false }
    let radians: Double = .pi / 180
    guard abs(degrees[0] - north) * radians * Self.earthRadius <= kilometres else { return false }
    let up: Double = Math.sin((degrees[0] - north) * radians / 2)
    let across: Double = Math.sin((degrees[1] - east) * radians / 2)
    let haversine: Double = up * up + Math.cos(north * radians) * Math.cos(degrees[0] * radians) * across * across
    return 2 * Self.earthRadius * Math.asin(min(1, haversine).squareRoot()) <= kilometres
  }

  /// `-33.86`, or `33.86°S` as the details panel has it.
  private static func degrees(_ text: String, letters: String, most: Double) -> Double? {
    var rest: Substring = text.lowercased()[...]
    let letter: Character? = rest.last.map(letters.contains) == true ? rest.popLast() : nil
    let sign: Character? = letter == nil && rest.first.map("+-−".contains) == true ? rest.popFirst() : nil
    guard let size = decimal(String(rest), units: ["°"]), size <= most else { return nil }
    return letter == letters.last || (sign != nil && sign != "+") ? -size : size
  }
}
