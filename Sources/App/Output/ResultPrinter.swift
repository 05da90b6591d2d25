import Host
import Library
import PhotoCollection
import Photos

/// Prints the chosen photos, after Enter and for `--list` alike.
struct ResultPrinter {
  let collection: OpenCollection
  let options: Options
  /// Where a long wait shows its progress.
  var screen: Descriptor = .standardError

  /// What a photo prints as, by `--pairs`.
  func files(of photo: PhotoID, under query: Query) -> [Bytes] {
    collection.table.files(of: photo, under: query, pairs: options.settings.printedPairs)
  }

  /// All of the result or none, unless its files are operated on. The rule says whether JSON has the fields for stacks,
  /// sharpness and copies. `key` is the `--expect` key that has accepted.
  func print(_ chosen: [PhotoID], rule: ArrangementRule, arrangement: Arrangement, key: String? = nil) throws(Failure) {
    var items: [ChosenItem] { chosen.map { ChosenItem($0, files: files(of: $0, under: rule.query)) } }
    let companions: [PhotoID: [Bytes]] =
      options.printsCompanions && options.operation == nil ? try companions(of: items) : [:]
    // Where nothing can be refused, a long list need not be held whole.
    let isSafe: Bool = options.settings.allowsNewlines || (companions.isEmpty && !collection.table.list.holdsNewline)
    let isInParts: Bool = isSafe && !options.printsJSON && !options.printsRows && options.format == nil
    func text(isFinal: Bool) throws(Failure) -> Bytes {
      if options.printsRows { return try rows(of: chosen, warns: isFinal) }
      if let format = options.format {
        return try lines(format, of: chosen, with: companions, rule: rule, arrangement: arrangement, warns: isFinal)
      }
      return options.printsJSON || isInParts ? [] : try ids(of: chosen, with: companions, under: rule.query)
    }
    // What cannot be printed is refused before anything has been changed.
    let showsChanges: Bool =
      (options.marksResult && (options.printsRows || options.format != nil))
      || (options.savedAlbum != nil && options.format?.showsAlbums == true)
    var output: Bytes = try text(isFinal: !showsChanges)
    if options.marksResult { try markResult(chosen, in: collection, as: options, showingOn: screen) }
    let needsJSON: Bool = options.printsJSON && options.operation == nil
    if options.savedAlbum != nil { try finishSaving(chosen, under: rule.query) }
    if showsChanges { output = try text(isFinal: true) }
    if needsJSON { output = try jsonLines(of: chosen, with: companions, rule: rule, arrangement: arrangement) }
    if options.savedAlbum == nil { try finishSaving(chosen, under: rule.query) }
    if !options.expectedKeys.isEmpty { try emit(Bytes(key ?? "") + [options.printsNUL ? 0 : .newline]) }
    if let operation = options.operation {
      return try operate(operation, on: items, in: collection, as: options, showingOn: screen)
    }
    guard isInParts else { return try emit(output) }
    for start in stride(from: 0, to: chosen.count, by: 10_000) {
      try emit(ids(of: Array(chosen[start...].prefix(10_000)), with: companions, under: rule.query))
    }
  }

  private func finishSaving(_ chosen: [PhotoID], under query: Query) throws(Failure) {
    if let name = options.savedAlbum {
      let pairs = chosen.filter { collection.table.list.partner(of: $0) != nil }
      let parts = Dictionary(uniqueKeysWithValues: pairs.map { ($0, files(of: $0, under: query)) })
      collection.send(.save(name: name, chosen, parts: parts))
    }
    // The picker has waited for its own saving already.
    guard options.savedAlbum != nil || options.command != .pick else { return }
    let (refusals, isDone, _) = collection.finish(showingOn: screen)
    collection.reportLeftBehind()
    if options.savedAlbum != nil, let reason = refusals.first ?? (isDone ? nil : "the storage does not answer") {
      // A selection made by hand is still worth printing.
      guard options.command == .pick else { throw Failure("cannot save the album: \(reason)") }
      report("the album was not saved: \(reason)")
    }
  }

  private func companions(of items: [ChosenItem]) throws(Failure) -> [PhotoID: [Bytes]] {
    guard !collection.table.list.arePlaceholders else { return [:] }
    try collection.fetch(.description, of: items.map(\.photo))
    collection.library.send(.findCompanions(items, in: collection.table))
    var found: CompanionReport?
    try collection.wait {
      found != nil
    } handle: { event in
      if case .companions(let report) = event { found = report }
    }
    if let doubt = found?.doubt { throw Failure("the companions are in doubt: \(doubt)") }
    return found?.companions ?? [:]
  }

  private func ids(of chosen: [PhotoID], with companions: [PhotoID: [Bytes]], under query: Query) throws(Failure)
    -> Bytes
  {
    let isForEyes = Descriptor.standardOutput.isTerminal
    let allowsNewlines = options.settings.allowsNewlines
    let ending: UInt8 = options.printsNUL ? 0 : .newline
    let list = collection.table.list
    var output: Bytes = []
    output.reserveCapacity(list.count == 0 ? 0 : chosen.count * (list.byteCount / list.count + 8))
    var unprintable: Bytes?
    func append(_ file: UnsafeRawBufferPointer) {
      if !allowsNewlines && unprintable == nil && file.holdsNewline { unprintable = Bytes(file) }
      if isForEyes { output += Bytes(file).escaped.utf8 } else { output += file }
      output.append(ending)
    }
    list.forEach(among: chosen) { photo, id, partner in
      guard partner != nil || !companions.isEmpty else { return append(id) }
      for file in files(of: photo, under: query) + (companions[photo] ?? []) { file.withUnsafeBytes(append) }
    }
    if let unprintable { throw Failure("the name '\(unprintable.escaped)' holds a newline; use --print0") }
    return output
  }
}
