import Geometry
import Model
import Photos

/// One item of `--classes`.
package enum ClassSource: Equatable, Sendable {
  case name(String)
  /// Every value of the table's field.
  case field(String)

  package var fieldName: String? { if case .field(let name) = self { name } else { nil } }
}

/// The classes that can be given, and the digits that give them. Once a class has a digit, it keeps it.
package struct Classes: Sendable {
  package private(set) var names: [String] = []
  /// False until the table whose values they are has been read.
  package private(set) var areKnown: Bool = false
  /// The keyed classes in the rows of the legend.
  package private(set) var legend: [[String]] = []
  /// The photos whose class has been set in this run.
  private(set) var given: Set<PhotoID> = []
  private var places: [Bytes: Int] = [:]
  private var nameOfDigit: [Int: String] = [:]

  package static let longestShown: Int = 16
  /// The digits as they lie on the keyboard.
  static let digits: [Int] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 0]

  package func name(onDigit digit: Int) -> String? { nameOfDigit[digit] }
  package func digit(of name: String) -> Int? { nameOfDigit.first { $0.value == name }?.key }
  /// Returns a class's place among the names, in any letter case.
  package func place(of name: String) -> Int? { places[folded(name.utf8)] }

  /// The classes that are on digits, in the order of the names.
  package var keyed: [String] { nameOfDigit.values.sorted { place(of: $0) ?? 0 < place(of: $1) ?? 0 } }

  mutating func noteGiven(to photos: [PhotoID]) { given.formUnion(photos) }

  /// Returns a class's name as it is spelled among the names.
  func spelling(of name: String) -> String { place(of: name).map { names[$0] } ?? name }

  private static func number(called name: String) -> Int? {
    Int(name).flatMap { $0 >= 0 && String($0) == name ? $0 : nil }
  }

  /// The places of the classes do not depend on their counts, so the screen holds still.
  mutating func layOutLegend(on screen: Size) {
    legend = screen.height >= 12 ? [[]] : []
    guard !legend.isEmpty else { return }
    let mostRows: Int = screen.height < 20 ? 1 : 3
    var room: Int = screen.width - 1
    // The count of the unclassed comes last.
    let last: Int = 14 + (keyed.count < names.count ? 10 : 0)
    for name in keyed + [nil] as [String?] {
      let width: Int = name.map { min($0.count, Self.longestShown) + 8 } ?? last
      if width > room && legend.count < mostRows && !legend[legend.count - 1].isEmpty {
        legend.append([])
        room = screen.width - 1
      }
      if let name { legend[legend.count - 1].append(name) }
      room -= width
    }
  }

  /// A class that is called by a digit is on that digit.
  mutating func catchUp(with sources: [ClassSource], in table: PhotoTable) {
    guard table.isListComplete || sources.allSatisfy({ $0.fieldName == nil }) else { return }
    areKnown = true
    let written: [String] = sources.flatMap { source in
      switch source {
      case .name(let name): [name]
      case .field(let field): table.classNames(inField: field)
      }
    }
    let fresh: [String] = TagList(written).words.filter { place(of: $0) == nil }
    for name in fresh {
      places[folded(name.utf8)] = names.count
      names.append(name)
      if let digit = Self.number(called: name), digit < 10, nameOfDigit[digit] == nil { nameOfDigit[digit] = name }
    }
    // Among numbered classes, the key 0 for the class 10 would only mislead.
    let others = fresh.lazy.filter { [nameOfDigit] in !nameOfDigit.values.contains($0) }
    let areNumbered: Bool = names.allSatisfy { Self.number(called: $0) != nil } && !nameOfDigit.isEmpty
    for (digit, name) in zip(areNumbered ? [] : Self.digits.filter { nameOfDigit[$0] == nil }, others) {
      nameOfDigit[digit] = name
    }
  }
}

extension Keymap.Binding {
  /// The field that `class(@predicted)` names.
  var classField: String? {
    if case .giveClass(let name) = self { PhotoColumn.field(written: name)?.fieldName } else { nil }
  }
}
