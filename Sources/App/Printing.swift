import Graphics
import Host
import Library
import Photos
import Picker

extension Engine {
  /// What an item prints as, by `--pairs`.
  func printedFiles(of item: Item) -> [Bytes] {
    let files: [Bytes] = state.items.files(of: item)
    switch options.pairs ?? (options.settings.limit == 1 ? .jpeg : .both) {
    case .both, .separate: return files
    case .raw: return files.suffix(1)
    case .jpeg: return [files[0]]
    }
  }

  /// Prints the result, all of it or none.
  func print(_ chosen: [Item]) throws(Failure) {
    var output: Bytes = []
    if options.printsJSON {
      try gatherFacts(of: chosen)
      for item in chosen { output += JSON.object(fields(of: item)).text.utf8 + [.newline] }
    } else {
      let isForEyes: Bool = Descriptor.standardOutput.isTerminal
      for item in chosen {
        for file in printedFiles(of: item) {
          if !options.settings.allowsNewlines && file.contains(.newline) {
            throw Failure("the name '\(file.escaped)' holds a newline; use --print0")
          }
          output += isForEyes ? Bytes(file.escaped) : file
          output.append(options.printsNUL ? 0 : .newline)
        }
      }
    }
    if let name = options.savedAlbum {
      do {
        try Catalog(folder: UserFolder.data.path).saveAlbum(
          named: name, StoredList(chosen, of: state.items), factsOfFile: options.keeping.factsOfFile)
      } catch {
        // A selection made by hand is still worth printing.
        guard options.command == .pick else { throw Failure("cannot save the album: \(error.reason)") }
        report("the album was not saved: \(error.reason)")
      }
    }
    try emit(output)
  }

  private func gatherFacts(of chosen: [Item]) throws(Failure) {
    let knowledge: Knowledge = state.knowledge
    if !readsAnnotations { read(chosen.filter { knowledge.facts[$0] != nil }.map(subject)) }
    readsAnnotations = true
    survey.urgent = chosen.filter { knowledge.facts[$0] == nil }.map { ($0, .measure(.facts)) }[...]
    try settle()
  }

  private func fields(of item: Item) -> [(String, JSON)] {
    let id: Bytes = state.items.id(of: item)
    let facts: PhotoFacts = state.knowledge.facts[item] ?? PhotoFacts()
    let isInDoubt: Bool = doubts[item] != nil || (facts.isUnread && state.knowledge.annotation(of: item).rating == nil)
    let annotation: Annotation = isInDoubt ? Annotation() : state.knowledge.annotation(of: item)
    var fields: [(String, JSON)] = [
      ("id", .string(id.text)), ("files", .array(printedFiles(of: item).map { .string($0.text) })),
      ("width", .integer(facts.size?.width)), ("height", .integer(facts.size?.height)),
      ("taken", .string(facts.taken?.iso)),
      ("camera", .string(facts.camera)), ("panorama", .boolean(facts.isPanorama)),
      ("rating", .integer(isInDoubt ? nil : annotation.rating ?? 0)), ("label", .string(annotation.label?.nonEmpty)),
      ("title", .string(annotation.title?.nonEmpty)), ("note", .string(annotation.note?.nonEmpty)),
      ("error", .string(facts.error ?? doubts[item])),
    ]
    if String(validating: id, as: UTF8.self) == nil { fields.append(("id_base64", .string(base64(id).text))) }
    if state.isStacking { fields.append(("stack", .integer(state.arrangement.stacks.index(of: item).map { $0 + 1 }))) }
    if state.isStacking || state.settings.sort == .sharpness {
      fields.append(("sharpness", .real(state.knowledge.sharpness(of: item))))
    }
    return fields
  }
}
