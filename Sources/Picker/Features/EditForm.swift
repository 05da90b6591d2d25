import Geometry
import Input
import Photos

/// A photo's title, note, label and rating, being edited.
package struct EditForm: Sendable {
  package enum Part: Int, CaseIterable, Sendable {
    case title, note, label, rating, save, cancel, clear
  }

  package let item: Item
  package var title: TextField
  package var note: TextField
  package var label: String
  package var rating: Int
  package var part: Part = .title
  /// No label, the usual colours, and whatever other text the photo came with.
  package let labels: [String]
  fileprivate let original: Annotation

  init(item: Item, annotation: Annotation) {
    self.item = item
    original = annotation
    title = TextField(annotation.title ?? "")
    note = TextField(annotation.note ?? "", isMultiline: true)
    label = annotation.label ?? ""
    rating = annotation.rating ?? 0
    let usual: [String] = [""] + ColorLabel.allCases.map(\.rawValue)
    labels = usual.contains(label) ? usual : usual + [label]
  }

  mutating func insert(_ text: String) {
    if part == .title { title = title.inserting(text) }
    if part == .note { note = note.inserting(text) }
  }

  fileprivate mutating func movePart(by step: Int) {
    part = Part.allCases[(part.rawValue + step + Part.allCases.count) % Part.allCases.count]
  }

  fileprivate mutating func edit(with key: Key) {
    let sideways: Int = key == .arrow(.left) ? -1 : key == .arrow(.right) ? 1 : 0
    switch (part, key) {
    case (_, .tab): movePart(by: 1)
    case (_, .backTab): movePart(by: -1)
    case (.note, _) where note.handling(key) != note: note = note.handling(key)
    case (_, .arrow(.down)): part = Part(rawValue: min(part.rawValue + 1, Part.save.rawValue)) ?? part
    case (_, .arrow(.up)): part = Part(rawValue: (part.rawValue - 1).clamped(0, Part.rating.rawValue)) ?? part
    case (.title, _): title = title.handling(key)
    case (.label, _): label = labels[((labels.firstIndex(of: label) ?? 0) + sideways).clamped(0, labels.count - 1)]
    case (.rating, "x"): rating = Annotation.rejected
    case (.rating, .character(let digit)) where ("0"..."5").contains(digit): rating = Int(digit.value) - 0x30
    case (.rating, _): rating = (rating + sideways).clamped(Annotation.rejected, Annotation.mostStars)
    case (.note, _): break
    default: part = Part(rawValue: max(Part.save.rawValue, part.rawValue + sideways)) ?? part
    }
  }
}

extension PickerState {
  mutating func openEditForm() {
    guard let item = focusedItem, allowsEdits() else { return }
    sheet = .edit(EditForm(item: item, annotation: knowledge.annotation(of: item)))
  }

  mutating func pressInEditForm(_ key: Key, _ old: EditForm) {
    var form: EditForm = old
    let isButton: Bool = form.part.rawValue >= EditForm.Part.save.rawValue
    switch key {
    case .escape: sheet = nil
    case .control("s"): activate(.save, in: form)
    case .enter where form.part != .note, .space where isButton: activate(isButton ? form.part : .save, in: form)
    default:
      form.edit(with: key)
      sheet = .edit(form)
    }
  }

  mutating func click(_ part: EditForm.Part, value: Int?, in old: EditForm) {
    guard part.rawValue < EditForm.Part.save.rawValue else { return activate(part, in: old) }
    var form: EditForm = old
    form.part = part
    if let value, part == .label, form.labels.indices.contains(value) { form.label = form.labels[value] }
    if let value, part == .rating { form.rating = form.rating == value ? 0 : value }
    sheet = .edit(form)
  }

  /// Only what was changed in the form is stored, so that a value that arrived meanwhile is kept.
  private mutating func activate(_ button: EditForm.Part, in form: EditForm) {
    sheet = nil
    let edited: Annotation = Annotation(
      rating: form.rating, label: form.label, title: form.title.text, note: form.note.text)
    if button == .save { annotate(form.item, edited.differing(from: form.original)) }
    if button == .clear {
      annotate(form.item, .blank)
      say("Cleared: \(settings.keymap.name(of: .undo)) brings it back")
    }
  }
}
