import LibraryAPI
import Photos

/// One row of the table behind parsing, help, the manual page and completions.
package struct Option: Sendable {
  /// A value that will not do, with what would.
  struct BadValue: Error {
    let expected: String
  }

  package enum Argument: Sendable {
    case none
    case text(String)
    case file, folder
    case choice([String])
  }

  package let name: String
  package let letter: Character?
  package let argument: Argument
  package let summary: String
  let apply: @Sendable (inout Options, Bytes) throws -> Void

  init(
    _ name: String, letter: Character? = nil, _ summary: String, set: @escaping @Sendable (inout Options) throws -> Void
  ) {
    self.init(name, letter: letter, .none, summary) { options, _ in try set(&options) }
  }

  init(
    _ name: String, letter: Character? = nil, _ argument: Argument, _ summary: String,
    set: @escaping @Sendable (inout Options, Bytes) throws -> Void
  ) {
    self.name = name
    self.letter = letter
    self.argument = argument
    self.summary = summary
    apply = set
  }

  /// One of an enum's cases.
  init<Choice: CaseIterable & RawRepresentable<String> & Sendable>(
    _ name: String, _ summary: String, choose: @escaping @Sendable (inout Options, Choice) throws -> Void
  ) {
    self.init(name, .choice(Choice.names), summary) { try choose(&$0, Choice(named: $1.text)) }
  }

  /// One of an enum's cases, or nil for `auto`.
  init<Choice: CaseIterable & RawRepresentable<String> & Sendable>(
    _ name: String, _ summary: String, orAuto choose: @escaping @Sendable (inout Options, Choice?) -> Void
  ) {
    let names: [String] = ["auto"] + Choice.names
    self.init(name, .choice(names), summary) { options, value in
      guard names.contains(value.text) else { throw BadValue(expected: Self.listing(names)) }
      choose(&options, Choice(rawValue: value.text))
    }
  }

  init(
    _ name: String, _ range: ClosedRange<Int>, called: String = "N", _ summary: String,
    set: @escaping @Sendable (inout Options, Int) -> Void
  ) {
    self.init(name, .text(called), summary) { options, value in
      guard let number = Int(value.text), range.contains(number) else {
        throw BadValue(
          expected: "a whole number from \(range.lowerBound)"
            + (range.upperBound == .max ? " up" : " to \(range.upperBound)"))
      }
      set(&options, number)
    }
  }

  package var choices: [String] { if case .choice(let names) = argument { names } else { [] } }

  /// What stands for the value in help, or nil if it takes none.
  package var placeholder: String? {
    switch argument {
    case .none: nil
    case .text(let name): name
    case .file: "FILE"
    case .folder: "DIR"
    case .choice: "NAME"
    }
  }

  /// The summary, with the choices.
  package var explanation: String { choices.isEmpty ? summary : "\(summary): \(choices.joined(separator: ", "))" }

  static func listing(_ names: [String]) -> String {
    names.dropLast().joined(separator: ", ") + " or " + (names.last ?? "")
  }
}

extension CaseIterable where Self: RawRepresentable<String> {
  static var names: [String] { allCases.map(\.rawValue) }

  init(named name: String) throws(Option.BadValue) {
    guard let value = Self(rawValue: name) else { throw Option.BadValue(expected: Option.listing(Self.names)) }
    self = value
  }
}
