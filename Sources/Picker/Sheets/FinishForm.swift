import Geometry
import Input
import LibraryAPI
import Model
import Photos

/// What to do with the chosen photos' files.
package struct FinishForm: SheetState {
  package enum Part: Sendable {
    case kind, folder, backup, file, layout, size, quality, location
  }

  package private(set) var kind: FileOperation.Kind = .copy
  package private(set) var part: Part = .kind
  package private(set) var keepsLocation: Bool = false
  /// Why Enter did nothing.
  package private(set) var mistake: String?
  package private(set) var choice: Choice?
  private var fields: [Part: TextField] = [:]

  package var parts: [Part] {
    switch kind {
    case .copy: [.kind, .folder, .layout, .backup]
    case .move: [.kind, .folder, .layout]
    case .export: [.kind, .folder, .layout, .size, .quality, .location]
    case .stitch: [.kind, .file, .size, .quality, .location]
    case .trash: [.kind]
    }
  }

  package func field(_ part: Part) -> TextField { fields[part] ?? TextField() }

  /// Returns the form with what was typed last time.
  func reopened(for choice: Choice?) -> FinishForm {
    var form: FinishForm = self
    form.choice = choice
    form.part = .kind
    form.mistake = nil
    return form
  }

  mutating func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent {
    mistake = nil
    switch input {
    case .key(let key): return press(key)
    case .paste(let text): if part != .kind { fields[part] = field(part).inserting(text.trimmed) }
    case .click(.finishForm(let clicked, let value)):
      part = clicked
      if let value { kind = FileOperation.Kind.allCases[value] }
      if clicked == .location { keepsLocation.toggle() }
    case .click, .wheel, .albums: break
    }
    return .stay
  }

  private mutating func press(_ key: Key) -> SheetIntent {
    let kinds: [FileOperation.Kind] = FileOperation.Kind.allCases
    let place: Int = parts.firstIndex(of: part) ?? 0
    switch (part, key) {
    case (_, .escape), (.kind, "q"): return .close
    case (_, .enter): return submit()
    case (_, .tab): part = parts[(place + 1) % parts.count]
    case (_, .backTab): part = parts[(place + parts.count - 1) % parts.count]
    case (_, .arrow(.down)): part = parts[min(place + 1, parts.count - 1)]
    case (_, .arrow(.up)): part = parts[max(place - 1, 0)]
    case (.kind, .arrow(let direction)):
      kind = kinds[((kinds.firstIndex(of: kind) ?? 0) + (direction == .left ? -1 : 1)).clamped(0, kinds.count - 1)]
    case (.kind, .character(let letter)):
      guard let chosen = kinds.first(where: { $0.rawValue.unicodeScalars.first == letter }) else { break }
      kind = chosen
      if kind == .trash { return submit() }
      part = parts[1]
    case (.location, .space), (.location, .arrow): keepsLocation.toggle()
    case (.kind, _), (.location, _): break
    default: fields[part] = field(part).handling(key)
    }
    return .stay
  }

  private mutating func submit() -> SheetIntent {
    var operation = FileOperation(kind)
    operation.keepsLocation = keepsLocation
    for checked in parts {
      let text: String = field(checked).text.trimmed
      guard let problem = Self.read(text, as: checked, into: &operation) else { continue }
      // Going on to the folder is no mistake.
      mistake = part == .kind && checked == parts[1] ? nil : problem
      part = checked
      return .stay
    }
    return choice.map { .prepareOperation(operation, $0) } ?? .close
  }

  /// Returns an error message if the text does not suit the part.
  private static func read(_ text: String, as part: Part, into operation: inout FileOperation) -> String? {
    switch part {
    case .kind, .location: break
    case .folder:
      operation.folder = Bytes(text)
      return text.isEmpty ? "Name a folder" : FileOperation.mistake(inFolder: operation.folder)
    case .file: return text.isEmpty ? "Name a file" : operation.setPanorama(to: Bytes(text))?.capitalizedStart
    case _ where text.isEmpty: break
    case .backup:
      operation.backupFolder = Bytes(text)
      return FileOperation.mistake(inFolder: Bytes(text))
    case .layout:
      do { operation.layout = try NameTemplate(text) } catch { return "Expected " + error.expected }
    case .size, .quality:
      let range: ClosedRange<Int> = part == .size ? FileOperation.sizes : FileOperation.qualities
      guard let number = Int(text), range.contains(number) else {
        return "Expected a whole number from \(range.lowerBound) to \(range.upperBound)"
      }
      if part == .size { operation.size = number } else { operation.quality = number }
    }
    return nil
  }
}
