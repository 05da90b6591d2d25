import Arranging
import Graphics
import Model
import Photos
import Tables

// What `--json` prints.
extension ResultPrinter {
  /// Looking into a photo is slow, and the output must not depend on what the index happens to hold.
  fileprivate var contentColumns: [PhotoColumn] {
    let asked: Sources = rule.sources.union(options.contents).union(rule.search?.seeksPerson == true ? .faces : [])
    return [.faces, .eyes, .text].filter { asked.isSuperset(of: $0.sources.subtracting(.shape)) }
  }

  /// Has all found that the lines will say, after which nothing can go wrong with them.
  func fetchForJSON() throws(Failure) {
    let photos: [PhotoID] = choice.photos.sorted()
    try collection.fetch(
      Sources([.description, .places] + contentColumns.map(\.sources)), of: photos,
      urgency: options.command == .pick ? .caption : .background)
    try collection.decodeAgainIfFailed(photos)
    try collection.waitForAlbums(holding: photos)
  }
}

/// All that the lines are made from, as values that any thread can read.
struct JSONLines: Sendable {
  private let table: PhotoTable
  private let choice: ClearedChoice
  private let companions: [PhotoID: [Bytes]]
  private let rule: ArrangementRule
  private let arrangement: Arrangement
  private let contentColumns: [PhotoColumn]

  init(of printer: ResultPrinter) {
    table = printer.collection.table
    choice = printer.choice
    companions = printer.companions
    rule = printer.rule
    arrangement = printer.arrangement
    contentColumns = printer.contentColumns
  }

  func text(of chosen: [PhotoID]) -> Bytes {
    let stacks: Stacks = arrangement.stacks
    let columns: [PhotoColumn] = PhotoColumn.all(for: .json) + contentColumns
    var output = JSONWriter(capacity: 800 * chosen.count)
    for photo in chosen {
      let id: Bytes = table.list.printed(choice.id(of: photo, in: table.list))
      output.add("id", .string(id.text))
      let files: [Bytes] = choice.files(of: photo, in: table.list) + (companions[photo] ?? [])
      output.add("files", .array(files.map { .string(table.list.printed($0).text) }))
      for column in columns { output.add(column.name, JSON(table.cell(column, of: photo).known, as: column.kind)) }
      let video: Bytes? = table.liveVideo(of: photo).known.flatMap { $0 }
      output.add("live_video", .string(video.map { table.list.printed($0).text }))
      let albums: TableCell<[String]> = table.albums(holding: photo)
      output.add("albums", albums.known.map { .array($0.map(JSON.string)) } ?? .string(nil))
      // Without the gazetteer, null would say that the photo has no place.
      let place: TableCell<FactValue> = table.cell(.place, of: photo)
      if place.failure == nil || place.failure != table.gazetteer.failure {
        output.add("place", .string(place.known?.text))
      }
      output.add("fields", table.rows?.json(of: photo) ?? .string(nil))
      let unseen: ReadFailure? = contentColumns.compactMap { table.cell($0, of: photo).failure }.first
      output.add("error", .string(table.error(of: photo, in: albums) ?? unseen?.reason))
      if String(validating: id, as: UTF8.self) == nil { output.add("id_base64", .string(base64(id).text)) }
      if table.searchTarget != nil {
        let score: Double? = table.cell(.score, of: photo).known?.number
        output.add("score", .verbatim(score.map { String($0, places: 4) } ?? "null"))
      }
      if rule.isStacking {
        output.add("stack", .integer(stacks.index(of: photo).map { $0 + 1 }))
        output.add("series", .string(stacks.kind(of: photo)?.rawValue))
      }
      if rule.isStacking || rule.sort == .sharpness {
        // The index may have a sharpness that this run did not ask for, and the output must not depend on that.
        let isAsked = rule.sort == .sharpness || stacks.index(of: photo) != nil
        output.add("sharpness", .real(isAsked ? table.sharpness(of: photo).known : nil))
      }
      if let copies = arrangement.copies {
        let original: Original? = copies.original(of: photo)
        output.add("duplicate_group", .integer(copies.index(of: photo).map { $0 + 1 }))
        output.add("original", .string(original.map { table.list.printed(table.list.id(of: $0.photo)).text }))
        output.add("original_reason", .string(original?.reason.rawValue))
        output.add("extra", .boolean(copies.isExtra(photo)))
        output.add("holds", .array(copies.holdings(of: photo).map { .string($0.words) }))
      }
      output.endLine()
    }
    return output.bytes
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
