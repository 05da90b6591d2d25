import Photos

import enum Host.Memory

/// GeoNames' three tables, whose cells are separated by tabs. Names stay in the towns' lines until they are wanted.
package struct GeoNames: Codable, Sendable {
  struct Town {
    let north: Double
    let east: Double
    let population: Int
    /// The two letters of its country's code.
    let country: UInt16
    fileprivate let line: Range<Int>
  }

  private let towns: Bytes
  /// Each is a list of spellings with the main one first. Regions go by codes such as `PT.14`, and countries by `PT`.
  private var areas: [String: [String]] = [:]

  /// `localNames` gets the English name of a country with the codes of its languages, or that of a region with none.
  package init(towns: Bytes, regions: Bytes, countries: Bytes, localNames: (String, [String]) -> [String]) {
    self.towns = towns
    for cells in Self.rows(of: regions) where cells.count >= 3 && !cells[1].isEmpty {
      areas[cells[0]] = [cells[1], cells[2]] + localNames(cells[1], [])
    }
    for cells in Self.rows(of: countries) where cells.count >= 16 && cells[0].first != "#" {
      let local: [String] = localNames(cells[4], cells[15].split(separator: ",").map(String.init))
      areas[cells[0]] = [cells[4], cells[1]] + local + local.map(bareLetters(of:))
    }
  }

  var areaNames: [String] { areas.values.compactMap(\.first) }

  /// Lines that make no sense are passed over.
  func readTowns() -> [Town] {
    var found: [Town] = []
    towns.withUnsafeBytes { bytes in
      guard let base = bytes.baseAddress else { return }
      func next(_ byte: UInt8, in range: Range<Int>) -> Int {
        range.lowerBound + (Memory.offset(of: byte, from: base + range.lowerBound, count: range.count) ?? range.count)
      }
      var cells: [Range<Int>] = []
      var start: Int = 0
      while start < bytes.count {
        let line: Range<Int> = start..<next(.newline, in: start..<bytes.count)
        cells.removeAll(keepingCapacity: true)
        while cells.count < 15, start < line.upperBound {
          cells.append(start..<next(0x09, in: start..<line.upperBound))
          start = cells[cells.count - 1].upperBound + 1
        }
        start = line.upperBound + 1
        func text(_ cell: Int) -> String {
          String(decoding: UnsafeRawBufferPointer(rebasing: bytes[cells[cell]]), as: UTF8.self)
        }
        guard cells.count == 15, cells[8].count == 2, let north = Double(text(4)), let east = Double(text(5)),
          abs(north) <= 90, abs(east) <= 180, let population = UInt32(text(14))
        else { continue }
        let country: UInt16 = bytes.loadUnaligned(fromByteOffset: cells[8].lowerBound, as: UInt16.self)
        found.append(Town(north: north, east: east, population: Int(population), country: country, line: line))
      }
    }
    return found
  }

  /// The names of the town, its region and its country.
  func mainNames(of town: Town) -> [String] {
    let cells: [ArraySlice<UInt8>] = cells(of: town)
    return [Self.text(cells[1])] + areas(of: cells).compactMap(\.first)
  }

  /// The same, each with all its other spellings after it.
  func spellings(of town: Town) -> [[String]] {
    let cells: [ArraySlice<UInt8>] = cells(of: town)
    return [(cells[1...2] + cells[3].split(separator: 0x2C)).map(Self.text)] + areas(of: cells)
  }

  private func cells(of town: Town) -> [ArraySlice<UInt8>] {
    towns[town.line].split(separator: 0x09, maxSplits: 11, omittingEmptySubsequences: false)
  }

  private func areas(of cells: [ArraySlice<UInt8>]) -> [[String]] {
    [Self.text(cells[8]) + "." + Self.text(cells[10]), Self.text(cells[8])].compactMap { areas[$0] }
  }

  private static func rows(of table: Bytes) -> [[String]] {
    table.split(separator: .newline).map { $0.split(separator: 0x09, omittingEmptySubsequences: false).map(text) }
  }

  private static func text(_ bytes: ArraySlice<UInt8>) -> String { String(decoding: bytes, as: UTF8.self) }
}
