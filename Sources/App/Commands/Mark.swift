import Host
import PhotoCollection
import Photos
import Picker

/// Gives the result what `--mark` says, and returns once that is stored.
func markResult(_ chosen: [PhotoID], in collection: OpenCollection, as options: Options, showingOn screen: Descriptor)
  throws(Failure)
{
  var present: [PhotoID] = chosen
  if !collection.table.list.arePlaceholders {
    try collection.fetch(.file, of: chosen)
    let table: PhotoTable = collection.table
    present = chosen.filter { table.version(of: $0) != nil }
    // An operation says what is missing itself, and may have taken it away in an earlier run.
    if options.operation == nil, let missing = chosen.first(where: { table.version(of: $0) == nil }) {
      let reason: String = table.cell(.size, of: missing).failure?.reason ?? ""
      throw Failure("\(table.list.id(of: missing).escaped): \(reason); nothing was marked")
    }
  }
  if let field = options.classField {
    let lacking: [PhotoID] = present.filter { collection.table.className(inField: field, of: $0) == nil }
    if let first = lacking.first {
      report(
        "@\(field) has no class for \(counted(lacking.count, "row")), such as \(collection.table.list.id(of: first).escaped); "
          + "those keep the class that they had")
    }
  }
  guard !options.settings.isDryRun else { return report("would mark \(counted(present.count, "photo"))") }
  let known: Int = collection.sidecarProblems.count
  collection.change(options.changes(to: present, in: collection.table))
  let (_, isDone, _) = collection.finish(showingOn: screen)
  report(some: collection.sidecarProblems.dropFirst(known).map { "in the catalog only: " + $0 })
  let unsaved: Int = collection.photos.unsavedCount
  guard isDone && unsaved == 0 else {
    throw Failure(
      "\(counted(unsaved, "photo")) could not be marked: \(collection.trouble ?? "the storage does not answer")")
  }
  mentionSidecars(after: collection, options)
}

extension Options {
  /// That of `--mark class=@label`.
  var classField: String? { marks.className.flatMap(PhotoColumn.field(written:))?.fieldName }

  func changes(to photos: [PhotoID], in table: PhotoTable) -> [MarksChange] {
    let field: String? = classField
    return photos.compactMap { photo in
      var own: Marks = marks
      if let field { own.className = table.className(inField: field, of: photo) }
      // The picker counts its changes up from 1.
      return own.saysNothing && tags.isEmpty
        ? nil : MarksChange(id: -1 - photo, photo: photo, edit: .set(own, tags: tags))
    }
  }
}

/// The first time that marks are left in the catalog alone, says how other programs can get to see them.
func mentionSidecars(after collection: OpenCollection, _ options: Options) {
  guard collection.hasMarksInCatalogAlone, options.operation == nil, let folder = UserFolder.data.path else { return }
  guard (try? Files.create(folder.joined(with: Bytes("told-of-sidecars")), holding: [])) != nil else { return }
  report(
    "these marks are in picksel's catalog alone; for other programs, run picksel --write-sidecars PATH, or use --sidecars always"
  )
}
