import Arranging
import Host
import Photos

/// Turns chosen photos into the text that goes to stdout.
struct ResultPrinter {
  let choice: ClearedChoice
  let companions: [PhotoID: [Bytes]]
  /// It says whether JSON has the fields for stacks, sharpness and copies.
  let rule: ArrangementRule
  let arrangement: Arrangement
  let collection: OpenCollection
  let options: Options

  /// The files that a photo prints as, without their host.
  func files(of photo: PhotoID) -> [Bytes] {
    choice.files(of: photo, in: collection.table.list) + (companions[photo] ?? [])
  }

  /// Returns nil for JSON, and for plain IDs of which none can be refused. A long list of those is not held whole: see `emitInParts`.
  func text(warns: Bool) throws(Failure) -> Bytes? {
    if options.printsJSON {
      try fetchForJSON()
      return nil
    }
    if options.printsRows { return try rows(of: choice.photos, warns: warns) }
    if let format = options.format { return try lines(format, of: choice.photos, warns: warns) }
    let isSafe: Bool = options.settings.allowsNewlines || (companions.isEmpty && !collection.table.list.holdsNewline)
    return isSafe ? nil : try ids(of: choice.photos)
  }

  func emitInParts() throws(Failure) {
    let parts: [[PhotoID]] = choice.photos.batches(of: 1024)
    guard options.printsJSON else {
      for some in parts { try emit(ids(of: some)) }
      return
    }
    let lines = JSONLines(of: self)
    let writers = ThreadPool(limit: Environment.coreCount)
    var underWay: [Guarded<Bytes?>] = []
    for some in parts {
      let text = Guarded<Bytes?>(nil)
      writers.run {
        let made: Bytes = lines.text(of: some)
        text.announce { $0 = made }
      }
      underWay.append(text)
      if underWay.count > 2 * Environment.coreCount { try emit(underWay.removeFirst().wait { $0 }) }
    }
    for text in underWay { try emit(text.wait { $0 }) }
  }

  private func ids(of chosen: [PhotoID]) throws(Failure) -> Bytes {
    let isForEyes = Descriptor.standardOutput.isTerminal
    let allowsNewlines = options.settings.allowsNewlines
    let ending: UInt8 = options.printsNUL ? 0 : .newline
    let list = collection.table.list
    var output: Bytes = []
    output.reserveCapacity(list.count == 0 ? 0 : chosen.count * (list.byteCount / list.count + 8))
    var unprintable: Bytes?
    func append(_ file: UnsafeRawBufferPointer) {
      if !allowsNewlines && unprintable == nil && file.holdsNewline { unprintable = Bytes(file) }
      if isForEyes {
        output += list.printed(Bytes(file)).escaped.utf8
      } else if list.traits.host != nil {
        output += list.printed(Bytes(file))
      } else {
        output += file
      }
      output.append(ending)
    }
    list.forEach(among: chosen) { photo, id, partner in
      guard partner != nil || !companions.isEmpty else { return append(id) }
      for file in files(of: photo) { file.withUnsafeBytes(append) }
    }
    if let unprintable { throw Failure("the name '\(unprintable.escaped)' holds a newline; use --print0") }
    return output
  }
}
