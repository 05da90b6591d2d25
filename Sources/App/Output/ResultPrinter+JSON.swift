import Arranging
import Graphics
import Model
import Photos
import Tables

// What `--json` prints.
extension ResultPrinter {
  func jsonLines(
    of chosen: [PhotoID]
  ) throws(Failure) -> Bytes {
    // Looking into a photo is slow, and the output must not depend on what the index happens to hold.
    let asked: Sources = rule.sources.union(options.contents).union(rule.search?.seeksPerson == true ? .faces : [])
    let contentColumns: [PhotoColumn] = [.faces, .eyes, .text].filter {
      asked.isSuperset(of: $0.sources.subtracting(.shape))
    }
    try collection.fetch(Sources([.description, .places] + contentColumns.map(\.sources)), of: chosen)
    try collection.decodeAgainIfFailed(chosen)
    try collection.waitForAlbums(holding: chosen)
    let table = collection.table
    let stacks = arrangement.stacks
    let columns = PhotoColumn.all(for: .json) + contentColumns
    var output: Bytes = []
    for photo in chosen {
      let id: Bytes = table.list.printed(choice.id(of: photo, in: table.list))
      let printed: [Bytes] = files(of: photo).map(table.list.printed)
      var fields: [(String, JSON)] = [("id", .string(id.text)), ("files", .array(printed.map { .string($0.text) }))]
      fields += columns.map { ($0.name, JSON(table.cell($0, of: photo).known, as: $0.kind)) }
      fields.append(
        ("live_video", .string(table.liveVideo(of: photo).known.flatMap { $0 }.map(table.list.printed)?.text)))
      fields.append(("albums", table.albums(holding: photo).known.map { .array($0.map(JSON.string)) } ?? .string(nil)))
      // Without the gazetteer, null would say that the photo has no place.
      let place: TableCell<FactValue> = table.cell(.place, of: photo)
      if place.failure == nil || place.failure != table.gazetteer.failure {
        fields.append(("place", .string(place.known?.text)))
      }
      fields.append(("fields", table.rows?.json(of: photo) ?? .string(nil)))
      let unseen: ReadFailure? = contentColumns.lazy.compactMap { table.cell($0, of: photo).failure }.first
      fields.append(("error", .string(table.error(of: photo) ?? unseen?.reason)))
      if String(validating: id, as: UTF8.self) == nil { fields.append(("id_base64", .string(base64(id).text))) }
      if table.searchTarget != nil {
        let score: Double? = table.cell(.score, of: photo).known?.number
        fields.append(("score", .verbatim(score.map { String($0, places: 4) } ?? "null")))
      }
      if rule.isStacking {
        fields.append(("stack", .integer(stacks.index(of: photo).map { $0 + 1 })))
        fields.append(("series", .string(stacks.kind(of: photo)?.rawValue)))
      }
      if rule.isStacking || rule.sort == .sharpness {
        // The index may have a sharpness that this run did not ask for, and the output must not depend on that.
        let isAsked = rule.sort == .sharpness || stacks.index(of: photo) != nil
        fields.append(("sharpness", .real(isAsked ? table.sharpness(of: photo).known : nil)))
      }
      if let copies = arrangement.copies {
        let original: Original? = copies.original(of: photo)
        fields += [
          ("duplicate_group", .integer(copies.index(of: photo).map { $0 + 1 })),
          ("original", .string(original.map { table.list.printed(table.list.id(of: $0.photo)).text })),
          ("original_reason", .string(original?.reason.rawValue)), ("extra", .boolean(copies.isExtra(photo))),
          ("holds", .array(copies.holdings(of: photo).map { .string($0.words) })),
        ]
      }
      output += JSON.object(fields).text.utf8
      output.append(.newline)
    }
    return output
  }
}

extension JSON {
  /// `null` stands both for none and for not known. The `error` field tells them apart.
  fileprivate init(_ value: FactValue?, as kind: PhotoColumn.Kind) {
    switch (value, kind) {
    case (.absent, .texts): self = .array([])
    case (.texts(let texts), _): self = .array(texts.map(JSON.string))
    case (nil, _), (.absent, _): self = .string(nil)
    case (.time(let time), _): self = .string(time.iso)
    case (.integer(let number), .flag): self = .boolean(number != 0)
    case (.integer(let number), _): self = .integer(number)
    case (.real(let number), _): self = .real(number)
    case (.text(let text), _): self = .string(text)
    case (.reals(let numbers), _): self = .array(numbers.map(JSON.real))
    }
  }
}
