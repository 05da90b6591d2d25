import Photos

/// One change to one record.
package struct JournalEntry: Equatable, Codable, Sendable {
  package enum Source: String, Sendable {
    case picksel, undo, restore, sidecar, embedded
    /// Another program changed the other file of its pair.
    case pair
    case rename, copy, edit
    case leftBehind = "left behind"
  }

  /// In milliseconds since 1970. It is set when the entry is stored.
  package var time: Int = 0
  package let source: String
  /// Nil for an entry about the file, whose values are paths.
  package let field: Marks.Field?
  package let former: String
  package let value: String
  /// The file that it is about, as the user spelled it. It is set when the entry is reported.
  package var file: Bytes = []

  package init(time: Int = 0, source: String, field: Marks.Field?, former: String, value: String) {
    self.time = time
    self.source = source
    self.field = field
    self.former = former
    self.value = value
  }

  package var fieldName: String { field?.rawValue ?? "file" }
}

extension JournalEntry {
  package init(_ source: Source, _ field: Marks.Field, from former: Marks, to values: Marks) {
    self.init(source: source.rawValue, field: field, former: former[field] ?? "", value: values[field] ?? "")
  }

  package init(_ source: Source, from former: Bytes, to path: Bytes) {
    self.init(source: source.rawValue, field: nil, former: former.escaped, value: path.escaped)
  }
}
