import Geometry
import Input
import Model
import Photos

/// The tags that some photos all have, as a line of text. Those that only some have stay, unless they are named.
package struct TagForm: SheetState {
  package typealias Counted = (word: String, count: Int)

  package let photos: [PhotoID]
  package private(set) var field: TextField
  /// The tags that only some of the photos have.
  package let partial: [Counted]
  /// The completion that Tab takes.
  package private(set) var row: Int = 0
  private let common: TagList
  /// The commonest first.
  private var known: [Counted] = []
  private var stored: [TagList: Int] = [:]
  /// How many photos had been read when `known` was made.
  private var readCount: Int?

  package static let mostCompletions: Int = 5

  init(photos: [PhotoID], tags: [TagList]) {
    self.photos = photos
    let counts: [Counted] = Self.counts(in: tags.reduce(into: [:]) { $0[$1, default: 0] += 1 })
    partial = counts.filter { $0.count < photos.count }
    common = (tags.first ?? .empty).subtracting(TagList(partial.map(\.word)))
    field = TextField(common.isEmpty ? "" : common.text + ", ")
  }

  /// Known tags for the word before the cursor: those that begin with it, then those that hold it.
  package var completions: [Counted] {
    let word: String = typed.word
    let isRemoval: Bool = word.first == "-" && !partial.isEmpty
    let letters: Bytes = folded(word.dropFirst(isRemoval ? 1 : 0).utf8)
    let present = Set(TagList(text: String(typed.before) + "," + typed.after).words.map { folded($0.utf8) })
    var found: [[Counted]] = [[], []]
    for tag in isRemoval ? partial : known where found[0].count < Self.mostCompletions {
      let key: Bytes = folded(tag.word.utf8)
      guard let start = key.indices.first(where: { key[$0...].starts(with: letters) }), !present.contains(key) else {
        continue
      }
      found[min(1, start)].append((isRemoval ? "-" + tag.word : tag.word, tag.count))
    }
    return Array(found.joined().prefix(Self.mostCompletions))
  }

  mutating func offer(from table: PhotoTable, alsoFrom lists: [TagList: Int]?) {
    guard lists != nil || readCount != table.settledCount(of: .marks) else { return }
    stored = lists ?? stored
    readCount = table.settledCount(of: .marks)
    known = Self.counts(in: table.tagLists.merging(stored, uniquingKeysWith: max))
  }

  mutating func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent {
    switch input {
    case .key(.escape): return .close
    case .key(.enter), .key(.control("s")): return .mark(photos, Marks(), tags: change)
    case .key(.tab): complete(with: row)
    case .click(.suggestion(let index)): complete(with: index)
    case .key(.arrow(.down)): row = (row + 1).clamped(0, completions.count - 1)
    case .key(.arrow(.up)): row = max(0, row - 1)
    case .key(let key): edit(to: field.handling(key))
    case .paste(let text): edit(to: field.inserting(text.split(whereSeparator: \.isNewline).joined(separator: ", ")))
    case .click, .wheel, .albums: break
    }
    return .stay
  }

  /// A minus takes a tag from those of the photos that have it.
  private var change: TagChange {
    let words: [String] = TagList(text: field.text).words
    let some = TagList(partial.map(\.word))
    let removals: [String] = words.filter { $0.first == "-" && some.contains(String($0.dropFirst())) }
    return TagChange(from: common, to: TagList(words.filter { !removals.contains($0) }))
      .followed(by: TagChange(removing: TagList(removals.map { String($0.dropFirst()) })))
  }

  private var typed: (before: Substring, word: String, after: String) {
    let last = TagList.parts(of: String(field.characters[..<field.cursor])).last
    return (last?.before ?? "", last?.word.trimmed ?? "", String(field.characters[field.cursor...]))
  }

  private mutating func complete(with index: Int) {
    guard let tag = completions.dropFirst(index).first else { return }
    let head: String = typed.before + (typed.before.isEmpty ? "" : " ") + TagList.quoted(tag.word) + ", "
    let rest: String = String(typed.after.drop { $0 != "," }.dropFirst()).trimmed
    edit(to: TextField(rest).handling(.home).inserting(head))
  }

  private mutating func edit(to edited: TextField) {
    field = edited
    row = 0
  }

  /// The commonest first. Spellings that differ in letter case are one tag.
  private static func counts(in lists: [TagList: Int]) -> [Counted] {
    var counts: [Bytes: Counted] = [:]
    for (list, count) in lists {
      for word in list.words {
        let earlier: Counted = counts[folded(word.utf8)] ?? (word, 0)
        counts[folded(word.utf8)] = (min(word, earlier.word), earlier.count + count)
      }
    }
    return counts.values.sorted { ($1.count, $0.word) < ($0.count, $1.word) }
  }
}
