import Geometry
import Model
import Photos

/// What is needed of one of Hugin's project files. Each line is a letter, then fields such as `w720`.
package struct HuginProject {
  private let lines: [[Substring]]

  /// Chance seldom matches this many spots of two unrelated pictures.
  private static let fewestPoints: Int = 5

  package init(_ text: String) {
    lines = text.split(separator: "\n").map { $0.split(separator: " ") }.filter { !$0.isEmpty }
  }

  /// The frames that no chain of overlaps ties to the largest group. If none overlap, that is all of them.
  package func strays(among count: Int) -> [Int] {
    var points: [[Int]: Int] = [:]
    for line in lines where line[0] == "c" {
      guard let one = Self.field("n", in: line).flatMap({ Int($0) }),
        let two = Self.field("N", in: line).flatMap({ Int($0) }),
        (0..<count).contains(one), (0..<count).contains(two)
      else { continue }
      points[[one, two].sorted(), default: 0] += 1
    }
    var sets = DisjointSets(count: count)
    for (pair, number) in points where number >= Self.fewestPoints { sets.join(pair[0], pair[1]) }
    let groups: [[Int]] = Dictionary(grouping: 0..<count) { sets.root(of: $0) }.values.sorted {
      ($0.count, $1[0]) > ($1.count, $0[0])
    }
    return groups.dropFirst(groups[0].count > 1 ? 1 : 0).joined().sorted()
  }

  /// The pixels around the whole sphere, and the part of it that the panorama is cropped to.
  package var output: (circle: Int, part: Rect)? {
    guard let line = lines.first(where: { $0[0] == "p" }) else { return nil }
    func numbers(_ name: String) -> [Double] {
      (Self.field(name, in: line)?.split(separator: ",") ?? []).compactMap { Double($0) }.filter {
        (0..<1e8).contains($0)
      }
    }
    guard let width = numbers("w").first, let height = numbers("h").first, let degrees = numbers("v").first,
      degrees > 0.01
    else { return nil }
    let circle: Double = (width * 180 / degrees).rounded() * 2
    let crop: [Double] = numbers("S").count == 4 ? numbers("S") : [0, width, 0, height]
    let part = Box(
      x: (circle - width) / 2 + crop[0], y: (circle / 2 - height) / 2 + crop[2], width: crop[1] - crop[0],
      height: crop[3] - crop[2])
    return part.rounded.isEmpty ? nil : (Int(circle), part.rounded)
  }

  private static func field(_ name: String, in line: [Substring]) -> Substring? {
    line.dropFirst().first { $0.hasPrefix(name) }?.dropFirst()
  }
}
