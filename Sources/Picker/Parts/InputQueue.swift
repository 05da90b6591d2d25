import Input
import Photos

enum TypedInput: Sendable {
  case key(Key)
  case paste(String)
  case step(Step)

  var isStep: Bool { if case .step = self { true } else { false } }
}

/// Something that keys must wait for, so that they never act on what is not known yet.
package struct Wait: Sendable {
  /// What is waited for, which decides what Esc does.
  package enum Subject: Sendable {
    /// Esc gives up the wait and the keys behind it.
    case allPhotos, details, faces, recheck
    /// Esc also gives up the search.
    case search
    /// Esc stops the work, and the wait goes on until it has stopped.
    case command, operation
  }

  package let subject: Subject
  /// What the status line says.
  package let reason: String
  /// Work that ends with a reply has no condition, and the reply ends the wait.
  var isOver: @Sendable (PickerState) -> Bool = { _ in false }
  var then: @Sendable (inout PickerState) -> Void = { _ in }

  static func forAllPhotos(
    until isOver: @escaping @Sendable (PickerState) -> Bool,
    then: @escaping @Sendable (inout PickerState) -> Void = { _ in }
  ) -> Wait {
    Wait(subject: .allPhotos, reason: "Waiting for all photos", isOver: isOver, then: then)
  }
}

/// Keys that were typed ahead, and the steps of chains. They keep their order, and act when the wait is over.
package struct InputQueue: Sendable {
  package private(set) var wait: Wait?
  private(set) var held: ArraySlice<TypedInput> = []
  package private(set) var isStoppingCommand: Bool = false

  var isIdle: Bool { wait == nil && held.isEmpty }

  /// The end of a notice that says why the held keys will not act.
  var lossNote: String {
    let keys: Int = held.count { !$0.isStep }
    return keys > 0 ? "; dropped \(counted(keys, "key"))" : ""
  }

  /// What is held, as help would name it.
  package var heldNames: [String] {
    held.map { input in
      switch input {
      case .key(let key): key.name
      case .paste: "(pasted text)"
      case .step(let step): String(step.binding.summary.prefix(20))
      }
    }
  }

  mutating func begin(_ next: Wait) { wait = next }

  @discardableResult
  mutating func endWait() -> Wait? {
    isStoppingCommand = false
    return wait.take()
  }

  mutating func noteStoppingCommand() { isStoppingCommand = true }
  mutating func hold(_ input: TypedInput) { held.append(input) }
  mutating func dequeue() -> TypedInput? { held.popFirst() }
  mutating func dropHeld() { held = [] }
  mutating func dropRestOfChain() { held = held.drop(while: \.isStep) }
  mutating func clear() { self = InputQueue() }

  /// The steps come before any key that was typed meanwhile.
  mutating func enqueue(_ steps: [Step]) { held.insert(contentsOf: steps.map(TypedInput.step), at: held.startIndex) }

  /// Drops the held keys, and any action that was waiting. Work that is under way is still waited for.
  mutating func abandon(keepingChain: Bool) {
    let dropsAction: Bool = wait.map { ![.command, .operation, .recheck].contains($0.subject) } == true
    if dropsAction { wait = nil }
    held = keepingChain && !dropsAction ? held.prefix(while: \.isStep) : []
  }
}
