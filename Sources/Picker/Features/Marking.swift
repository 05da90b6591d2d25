import Photos

/// Changes on their way to the catalog.
package struct Saving: Sendable {
  /// For each item, the fields changed and how many saves are unconfirmed.
  var pending: [Item: (change: Annotation, count: Int)] = [:]
  package var hasJustSaved: Bool = false
  /// What is not being saved, and why.
  package var trouble: String?

  package var isPending: Bool { !pending.isEmpty }
  package var unsaved: [(item: Item, change: Annotation)] {
    pending.map { ($0.key, $0.value.change) }.sorted { $0.0 < $1.0 }
  }
}

extension PickerState {
  mutating func rate(_ stars: Int) { mark { _ in Annotation(rating: stars) } }

  mutating func toggleRejection() { mark { Annotation(rating: $0.isRejected ? 0 : Annotation.rejected) } }

  mutating func toggleLabel(_ label: ColorLabel) {
    mark { Annotation(label: $0.label == label.rawValue ? "" : label.rawValue) }
  }

  /// Changes an item and records the way back. False when edits are turned off.
  @discardableResult
  mutating func annotate(_ item: Item, _ change: Annotation) -> Bool {
    guard allowsEdits() else { return false }
    // Until the stored value is known, an equal-looking change may still be one.
    let real: Annotation = knowledge.annotations[item].map(change.differing(from:)) ?? change
    if !real.fields.isEmpty { history.record(.annotation(item, store(real, for: item))) }
    return true
  }

  mutating func allowsEdits() -> Bool {
    if settings.isReadOnly { warn("Read-only: ratings and edits are turned off") }
    return !settings.isReadOnly
  }

  /// Shows the change at once, sends it to be saved, and returns the fields as they were.
  mutating func store(_ change: Annotation, for item: Item) -> Annotation {
    let before: Annotation = knowledge.annotation(of: item)
    let pending: (change: Annotation, count: Int) = saving.pending[item] ?? (Annotation(), 0)
    saving.pending[item] = (change.over(pending.change), pending.count + 1)
    knowledge.annotations[item] = change.over(before)
    effects.append(.annotate(item, change))
    if arrangement.query.needsAnnotations || settings.sort.needsAnnotations || isStacking { rearrange() }
    return before.over(.blank).keeping(change.fields)
  }

  mutating func learn(_ annotation: Annotation, of item: Item, edited: Double?, confirmsSave: Bool) {
    if confirmsSave {
      saving.pending[item]?.count -= 1
      if saving.pending[item]?.count == 0 { saving.pending[item] = nil }
      saving.hasJustSaved = true
    }
    knowledge.annotations[item] = saving.pending[item]?.change.over(annotation) ?? annotation
    knowledge.editTimes[item] = edited
    noteLearning()
  }

  private mutating func mark(_ change: (Annotation) -> Annotation) {
    guard let item = focusedItem else { return }
    advancing { $0.annotate(item, change($0.knowledge.annotation(of: item))) && $0.settings.advances }
  }
}
