/// A photo's keywords, each once in any letter case. They keep their order, which agencies read as importance.
package struct TagList: Hashable, Codable, Sendable {
  package let words: [String]

  package static let empty: TagList = TagList([])

  package init(_ words: some Sequence<String>) {
    var seen: Set<Bytes> = []
    self.words = words.map(Self.cleaned).filter { !$0.isEmpty && seen.insert(Self.key($0)).inserted }
  }

  /// Reads what `text` writes. Any text will do: a quote that is never closed runs to the end.
  package init(text: String) {
    // Most are one plain word, and a large library has a great many.
    if text.utf8.allSatisfy({ (0x21...0x7E).contains($0) && $0 != 0x22 && $0 != 0x2C }) {
      self.init(clean: text.isEmpty ? [] : [text])
    } else {
      self.init(Self.parts(of: text).map(\.word))
    }
  }

  private init(clean words: [String]) { self.words = words }

  /// `beach, "Paris, France"`
  package var text: String { words.map(Self.quoted).joined(separator: ", ") }
  package var isEmpty: Bool { words.isEmpty }

  package func contains(_ word: String) -> Bool { words.map(Self.key).contains(Self.key(word)) }

  /// The tags with which people mark a file in order to delete it. Like a reject, they belong to that one file.
  package static let forRemoval: TagList = TagList([
    "delete", "del", "deleteme", "delete me", "todelete", "to delete", "to-delete", "to_delete", "remove", "trash",
    "discard",
    "junk", "reject", "rejected", "spare", "duplicate", "dup", "dupe", "extra", "copy", "löschen", "supprimer",
    "borrar",
    "eliminar", "elimina", "verwijderen", "удалить", "削除", "删除",
  ])

  package func union(_ other: TagList) -> TagList { other.isEmpty ? self : TagList(words + other.words) }

  package func subtracting(_ other: TagList) -> TagList {
    guard !other.isEmpty else { return self }
    let unwanted = Set(other.words.map(Self.key))
    return TagList(words.filter { !unwanted.contains(Self.key($0)) })
  }

  /// Three ways: with what another hand has added to `base`, and without what it has removed.
  package func merging(_ changed: TagList, since base: TagList) -> TagList {
    self == base ? changed : TagChange(from: base, to: changed).applied(to: self)
  }

  /// The words between the commas, each with the text before it.
  package static func parts(of text: String) -> [(word: String, before: Substring)] {
    var parts: [(word: String, before: Substring)] = [("", "")]
    var isQuoted = false
    // By scalars, since a combining mark would make one character with the comma before it.
    var rest = text.unicodeScalars[...]
    while let character = rest.popFirst() {
      let last: Int = parts.count - 1
      if character == "," && !isQuoted {
        parts.append(("", Substring(text.unicodeScalars[..<rest.startIndex])))
      } else if character == "\"" && isQuoted && rest.first == "\"" {
        parts[last].word.unicodeScalars.append(rest.removeFirst())
      } else if character == "\"" && (isQuoted || parts[last].word.unicodeScalars.allSatisfy(\.properties.isWhitespace))
      {
        isQuoted.toggle()
      } else {
        parts[last].word.unicodeScalars.append(character)
      }
    }
    return parts
  }

  package static func quoted(_ word: String) -> String {
    let scalars: String.UnicodeScalarView = word.unicodeScalars
    guard scalars.contains(",") || scalars.first == "\"" else { return word }
    return "\"" + scalars.map { $0 == "\"" ? "\"\"" : String($0) }.joined() + "\""
  }

  private static func key(_ word: String) -> Bytes { folded(word.utf8) }

  /// XML cannot hold control characters, and a word must read back from a sidecar as it was written.
  private static func cleaned(_ word: String) -> String {
    var scalars: [Unicode.Scalar] = word.unicodeScalars.map { $0.value < 0x20 ? " " : $0 }
    while scalars.last?.properties.isWhitespace == true { scalars.removeLast() }
    return String(String.UnicodeScalarView(scalars.drop(while: \.properties.isWhitespace)))
  }
}

/// Tags to add and tags to remove. It leaves all others as they are, seen or not.
package struct TagChange: Hashable, Codable, Sendable {
  package private(set) var added: TagList
  package private(set) var removed: TagList

  package init(adding added: TagList = .empty, removing removed: TagList = .empty) {
    self.added = added
    self.removed = removed
  }

  package init(from old: TagList, to new: TagList) {
    self.init(adding: new.subtracting(old), removing: old.subtracting(new))
  }

  package var isEmpty: Bool { added.isEmpty && removed.isEmpty }
  package var reversed: TagChange { TagChange(adding: removed, removing: added) }

  package func applied(to tags: TagList) -> TagList { tags.subtracting(removed).union(added) }

  package func followed(by next: TagChange) -> TagChange {
    TagChange(adding: next.applied(to: added), removing: removed.subtracting(next.added).union(next.removed))
  }
}
