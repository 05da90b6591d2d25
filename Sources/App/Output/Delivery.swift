import Arranging
import Host
import LibraryAPI
import Model
import Photos

/// Does what the options ask with a choice, after Enter and for `--list` alike: marks it, saves it as an album, and
/// then prints it or operates on its files. The library checks the choice before each of these.
struct Delivery {
  private let choice: Choice
  /// What the choice was made from.
  private let input: ArrangementInput
  private let arrangement: Arrangement
  private let collection: OpenCollection
  private let options: Options
  /// Where a long wait shows its progress.
  private let screen: Descriptor

  init(
    of choice: Choice, from input: ArrangementInput, as arrangement: Arrangement, in collection: OpenCollection,
    options: Options, showingOn screen: Descriptor = .standardError
  ) {
    var choice: Choice = choice
    if options.operation?.kind.removesSources == false { choice.forgetSpares() }
    self.choice = choice
    self.input = input
    self.arrangement = arrangement
    self.collection = collection
    self.options = options
    self.screen = screen
  }

  /// Prints all of the result or none, unless its files are operated on. `key` is the `--expect` key that has accepted.
  func run(key: String? = nil) throws(Failure) {
    let start: Double = Clock.now
    var choice: Choice = choice
    func aged() -> Choice {
      var later: Choice = choice
      later.age = choice.age.map { $0 + Clock.now - start }
      return later
    }
    // Whatever can be refused is refused before anything has been changed.
    let cleared: ClearedChoice = try check()
    if let operation = options.operation { try refuseIfUnsafe(operation) }
    let printer = ResultPrinter(
      choice: cleared,
      companions: options.printsCompanions && options.operation == nil ? try companions(of: aged()) : [:],
      rule: input.rule, arrangement: arrangement, collection: collection, options: options)
    let showsChanges: Bool =
      (options.marksResult && (options.printsRows || options.format != nil))
      || (options.savedAlbum != nil && options.format?.showsAlbums == true)
    var output: Bytes? = options.printsJSON ? nil : try printer.text(warns: !showsChanges)

    if options.marksResult {
      choice.see(in: try mark(aged()))
      // A reject that the user's own `--mark` has lifted must not stop the operation that follows.
      choice.rejects = choice.rejects.filter { collection.table.marks(of: $0).knownFields.isRejected }
    }
    if let name = options.savedAlbum { try saveAlbum(named: name, of: aged()) }
    if showsChanges || (options.printsJSON && options.operation == nil) { output = try printer.text(warns: true) }
    // The picker has waited for its own saving already.
    if options.command != .pick { collection.finish(showingOn: screen) }
    collection.reportLeftBehind()

    if !options.expectedKeys.isEmpty { try emit(Bytes(key ?? "") + [options.printsNUL ? 0 : .newline]) }
    if let operation = options.operation {
      defer { collection.reportLeftBehind() }
      try operate(operation, on: choice, in: collection, as: options, showingOn: screen)
    } else if let output {
      try emit(output)
    } else {
      try printer.emitInParts()
    }
  }

  private func check() throws(Failure) -> ClearedChoice {
    var answer: (cleared: ClearedChoice, report: CheckReport)?
    collection.library.check(choice, for: .print) { answer = ($0, $1) }
    try collection.wait { answer != nil }
    collection.reportLeftBehind()
    guard let answer else { throw .unexpectedReply }
    if let first = answer.report.objections.first { throw refusal(first.reason) }
    answer.report.remark.map(report)
    return answer.cleared
  }

  private func refusal(_ reason: String) -> Failure {
    Failure(
      "\(reason); nothing was printed"
        + (options.command == .pick ? ", and --resume brings back the photos that passed" : ""))
  }

  private func refuseIfUnsafe(_ operation: FileOperation) throws(Failure) {
    if let reason = choice.refusal(of: operation) { throw Failure(reason) }
    if !options.settings.allowsNewlines
      && ((operation.folder + operation.fileName + (operation.backupFolder ?? [])).contains(.newline)
        || operation.layout?.holdsNewline == true)
    {
      throw Failure("the new names would hold a newline; use --print0")
    }
  }

  private func companions(of choice: Choice) throws(Failure) -> [PhotoID: [Bytes]] {
    guard case .companions(let found) = try collection.ask(.act(.findCompanions, on: choice)) else {
      throw .unexpectedReply
    }
    if let doubt = found.doubt { throw Failure("cannot be sure which files belong to the photos: \(doubt)") }
    return found.companions
  }

  /// Gives the photos what `--mark` says, and waits until that is stored. Returns what was seen of them with these
  /// marks added, and with none that another program has given since.
  private func mark(_ choice: Choice) throws(Failure) -> PhotoTable {
    let present: [PhotoID] = try presentPhotos()
    guard !options.settings.isDryRun else {
      report("would mark \(counted(present.count, "photo"))")
      return input.table
    }
    let changes: [MarksChange] = options.changes(to: present, in: collection.table)
    let knownProblems: Int = collection.sidecarProblems.count
    var reply: LibraryReply?
    collection.change(changes, of: choice) { reply = $0 }
    try collection.wait { reply != nil }
    if let reason = reply?.refusal { throw Failure("\(reason); nothing was marked") }
    let isDone: Bool = collection.finish(showingOn: screen).isDone
    report(
      some: collection.sidecarProblems.dropFirst(knownProblems).map {
        "saved in the catalog, but not in the sidecar: " + $0
      })
    guard isDone && collection.photos.unsavedCount == 0 else {
      let cause: String = collection.trouble ?? "the disk or the server does not answer"
      throw Failure("\(counted(collection.photos.unsavedCount, "photo")) could not be marked: \(cause)")
    }
    collection.mentionSidecars(options)
    var seen = PhotoCollection(table: input.table)
    for change in changes { seen.apply(change) }
    // What a pair shows once one of its files has been marked is for the library to say.
    if !choice.narrowedByType.isEmpty {
      try collection.ask(.reread(choice.narrowedByType.sorted(), partingBrokenPairs: false))
    }
    for pair in choice.narrowedByType {
      var row = PhotoRow(blank: pair)
      row.marks = collection.table.marks(of: pair)
      seen.table.replace(row)
    }
    return seen.table
  }

  /// The chosen photos that have a file to mark.
  private func presentPhotos() throws(Failure) -> [PhotoID] {
    var present: [PhotoID] = choice.photos
    if collection.table.list.traits.hasFiles {
      try collection.fetch(.file, of: present)
      present.removeAll { collection.table.version(of: $0) == nil }
    }
    let table: PhotoTable = collection.table
    // An operation says what is missing itself, and may have taken it away in an earlier run.
    if options.operation == nil, present.count < choice.photos.count,
      let missing = choice.photos.first(where: { table.version(of: $0) == nil })
    {
      let reason: String = table.cell(.size, of: missing).failure?.reason ?? ""
      throw Failure("\(table.list.id(of: missing).escaped): \(reason); nothing was marked")
    }
    if let field = options.classField,
      case let lacking = present.filter({ table.className(inField: field, of: $0) == nil }),
      let first = lacking.first
    {
      report(
        "@\(field) has no class for \(counted(lacking.count, "row")), such as \(table.list.id(of: first).escaped); "
          + "those keep the class that they had")
    }
    return present
  }

  private func saveAlbum(named name: String, of choice: Choice) throws(Failure) {
    var reply: LibraryReply?
    collection.send(.act(.saveAlbum(name), on: choice)) { reply = $0 }
    collection.finish(showingOn: screen)
    guard let reason = reply == nil ? "the disk or the server does not answer" : reply?.refusal else { return }
    // A selection made by hand is still worth printing.
    guard options.command == .pick else { throw Failure("cannot save the album: \(reason)") }
    report("the album was not saved: \(reason)")
  }
}
