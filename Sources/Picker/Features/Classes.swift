import PhotoCollection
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
  private var places: [Bytes: Int] = [:]
  private var nameOfDigit: [Int: String] = [:]

  /// As they lie on the keyboard.
  static let digits: [Int] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 0]

  package func name(onDigit digit: Int) -> String? { nameOfDigit[digit] }
  package func digit(of name: String) -> Int? { nameOfDigit.first { $0.value == name }?.key }
  /// Its place among the names, in any letter case.
  package func place(of name: String) -> Int? { places[folded(name.utf8)] }

  /// Those that are on digits, in the order of the names.
  package var keyed: [String] { nameOfDigit.values.sorted { place(of: $0) ?? 0 < place(of: $1) ?? 0 } }

  /// As it is spelled among the names.
  func spelling(of name: String) -> String { place(of: name).map { names[$0] } ?? name }

  private static func number(called name: String) -> Int? {
    Int(name).flatMap { $0 >= 0 && String($0) == name ? $0 : nil }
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
  /// That of `class(@predicted)`.
  var classField: String? {
    if case .giveClass(let name) = self { PhotoColumn.field(written: name)?.fieldName } else { nil }
  }
}

extension PickerState {
  package var hasClasses: Bool { !settings.classes.isEmpty }

  /// What must be known of every photo, besides what the rule needs.
  package var shownSources: Sources {
    (settings.caption?.sources.subtracting(.description) ?? []).union(hasClasses ? .marks : []).withPrerequisites
  }

  /// The places of the classes do not depend on their counts, so the screen holds still.
  var legendRows: [[String]] {
    guard hasClasses, display.size.height >= 12 else { return [] }
    let keyed: [String] = classes.keyed
    let mostRows: Int = display.size.height < 20 ? 1 : 3
    var rows: [[String]] = [[]]
    var room: Int = display.size.width - 1
    // The count of the unclassed comes last.
    let last: Int = 14 + (keyed.count < classes.names.count ? 10 : 0)
    for name in keyed + [nil] as [String?] {
      let width: Int = name.map { min($0.count, Self.longestClassShown) + 8 } ?? last
      if width > room && rows.count < mostRows && !rows[rows.count - 1].isEmpty {
        rows.append([])
        room = display.size.width - 1
      }
      if let name { rows[rows.count - 1].append(name) }
      room -= width
    }
    return rows
  }

  package static let longestClassShown: Int = 16

  mutating func learnClassesIfDue() {
    guard !classes.areKnown, photos.isListComplete else { return }
    learnClasses()
  }

  /// The legend may need another row for them.
  mutating func learnClasses() {
    classes.catchUp(with: settings.classes, in: photos)
    relayout()
  }

  /// False if the binding is not one that gives a class.
  @discardableResult
  mutating func classify(_ step: Step, _ marked: [PhotoID]? = nil) -> Bool {
    switch step.binding {
    case .giveClass(let name):
      if let field = step.binding.classField {
        giveClasses(from: field, to: marked ?? actedOn)
      } else {
        give(classes.spelling(of: name), to: marked ?? actedOn)
      }
    case .action(.unclass): give("", to: marked ?? actedOn)
    case .classDigit where !classes.areKnown, .action(.chooseClass) where !classes.areKnown:
      typeahead.wait = .list(then: step)
    case .classDigit(let digit):
      if let name = classes.name(onDigit: digit) {
        give(name, to: marked ?? actedOn)
      } else {
        warn("No class is on \(digit)")
      }
    case .action(.chooseClass):
      let chosen: [PhotoID] = marked ?? actedOn
      if classes.names.isEmpty {
        warn("There are no classes: --classes names them")
      } else if !chosen.isEmpty && allowsEdits() {
        sheet = .classes(ClassChooser(photos: chosen, classes: classes))
      }
    default: return false
    }
    return true
  }

  /// An empty name takes the class away.
  mutating func give(_ name: String, to chosen: [PhotoID]) { give(chosen.map { _ in name }, to: chosen, saying: name) }

  private mutating func giveClasses(from field: String, to chosen: [PhotoID]) {
    let names: [String?] = chosen.map { photos.className(inField: field, of: $0).map(classes.spelling) }
    if let index = names.firstIndex(of: nil) {
      return warn("\(photos.list.name(of: chosen[index])) has no class in @\(field), so none was given")
    }
    give(names.compactMap { $0 }, to: chosen, saying: Set(names).count == 1 ? names[0] ?? "" : "as in @\(field)")
  }

  /// The photos are done with: they are no longer selected, and the focus leaves them.
  private mutating func give(_ names: [String], to chosen: [PhotoID], saying name: String) {
    guard !chosen.isEmpty, allowsEdits() else { return }
    let changes: [MarksChange] = send(zip(chosen, names).map { ($0, .set(Marks(className: $1))) })
    history.record(.marks(changes, fields: [.className], released: selection.change(removing: chosen)))
    let hidden: Int = chosen.count { !arrangement.passes($0) }
    let done = Set(chosen)
    if comparison != nil && !name.isEmpty {
      step(1)
    } else if !name.isEmpty {
      setFocus((focus..<arrangement.count).first { arrangement.photo(at: $0).map(done.contains) != true } ?? focus)
    }
    let isLast: Bool =
      !name.isEmpty && comparison == nil && arrangement.isListComplete && focusedPhoto.map(done.contains) == true
    say(
      "\(self.name(of: chosen))\(hidden > 0 ? " (\(hidden) not shown)" : ""): \(name.nonEmpty ?? "no class")"
        + (isLast ? ". That was the last" : ""))
  }
}
