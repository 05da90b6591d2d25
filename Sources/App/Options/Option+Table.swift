import Arranging
import Graphics
import Host
import Model
import Photos
import Picker
import Querying
import Scrolling
import Tables

extension Option {
  /// Options that shape input or output are not configurable, so that no config file can change what a script gets.
  package static let groups: [(title: String, isConfigurable: Bool, options: [Option])] = [
    ("Input", false, input), ("Tables and labelling", false, tables), ("Output", false, output),
    ("Finishing", false, finishing),
    ("Filter and sort", false, finding), ("Search by meaning", false, meaning), ("Faces and words", false, contents),
    ("Look", true, look),
    ("Scrolling", true, scrolling), ("Terminal and keys", true, terminal), ("Ratings and cache", true, keeping),
    ("Instead of picking", false, commands),
  ]

  package static let all: [Option] = groups.flatMap(\.options)

  private static let input: [Option] = [
    Option("recursive", letter: "r", "descend into subfolders") { $0.isRecursive = true },
    Option(
      "include", "what a scan lists besides photos",
      choose: { (options, more: Inclusion) in options.including = options.including ?? more == more ? more : .all }),
    Option("read0", "paths on stdin and in --preselect end in NUL") { $0.readsNUL = true },
    Option("placeholders", 0...10_000_000, "show N placeholder photos and ignore stdin") { $0.placeholders = $1 },
    Option("preselect", .file, "start with these IDs selected") { $0.preselect = $1 },
    Option("start", .text("ID"), "start with the focus here") { $0.start = $1 },
    Option("resume", "reopen the last run, or the last on these PATHs") { $0.resumes = true },
    Option("album", .text("NAME"), "open an album") { $0.settings.album = try albumName($1) },
    Option("no-config", "ignore the config file") { $0.usesConfig = false },
  ]

  private static let tables: [Option] = [
    Option("table", .file, "read paths and fields from CSV, TSV or JSON Lines; - is stdin") { options, path in
      guard !path.isEmpty else { throw BadValue(expected: "a file, or - for stdin") }
      guard options.tablePath == nil else { throw Failure("only one --table can be given") }
      options.tablePath = path
    },
    Option("path-field", .text("NAME"), "the field that holds the paths") {
      $0.tableDetails.pathField = PhotoColumn.field(written: $1.text)?.fieldName ?? $1.text
    },
    Option("root", .folder, "where its relative paths are tried first") { $0.tableDetails.root = $1 },
    Option(
      "decimal", "its decimal sign, where the numbers do not tell",
      choose: { (options, sign: DecimalSign) in
        options.tableDetails.decimalSign = sign
      }),
    Option("field-type", .text("NAME=TYPE"), "take a field for text or for numbers: label=text, price=number") {
      $0.tableDetails.fieldTypes.merge(try fieldTypes($1)) { _, later in later }
    },
    Option("classes", .text("NAMES"), "put classes on the digits: cat,dog or @FIELD for a field's values") {
      $0.settings.classes += try classes($1)
    },
  ]

  private static let output: [Option] = [
    Option("print0", "end each ID with NUL") { $0.printsNUL = true },
    Option("json", "print JSON Lines with each photo's facts") { $0.printsJSON = true },
    Option("format", .text("TEMPLATE"), "print a line such as '{id}\\t{rating}' for each file") {
      $0.format = try template($1)
    },
    Option("rows", "print the table's rows, with class, rating and tags added") { $0.printsRows = true },
    Option("expect", .text("KEYS"), "these keys accept too, and the first line names the one used") {
      $0.expectedKeys += try keys(named: $1.text, for: "expect")
    },
    Option("select-1", letter: "1", "if only one photo passes, print it with no screen") { $0.selectsOne = true },
    Option("order", "the order printed", choose: { $0.order = $1 }),
    Option("limit", 1...Int.max, "select, or list, at most N") { $0.settings.limit = $1 },
    Option(
      "pairs", "what a RAW+JPEG pair prints", choose: { (options, mode: PairMode) in options.settings.pairs = mode }),
    Option("companions", "also print sidecars, Live Photo videos and the like") { $0.printsCompanions = true },
    Option("save-album", .text("NAME"), "also store the result as an album") { $0.savedAlbum = try albumName($1) },
  ]

  private static let finishing: [Option] = [
    Option(
      "mark", .text("FIELD=VALUE"),
      "give the result a rating=, label=, title=, note= or class=; tag+= and tag-= add and remove"
    ) {
      try mark($1, in: &$0)
    },
    Option("copy-to", .folder, "copy the result there, with companions and marks; give it twice for a backup") {
      try $0.operate(.copy, into: $1)
    },
    Option("move-to", .folder, "move it there") { try $0.operate(.move, into: $1) },
    Option("trash", "move it to the trash") { try $0.operate(.trash, into: nil) },
    Option("export", .folder, "make upright sRGB JPEGs of it there") { try $0.operate(.export, into: $1) },
    Option("stitch", .file, "stitch it into this panorama, a JPEG") { try $0.operate(.stitch, into: $1) },
    Option("name", .text("TEMPLATE"), "lay out the folder, as in '{taken:%Y/%m}/{name}'") { options, value in
      do throws(TemplateMistake) { options.operationDetails.layout = try NameTemplate(value.text) } catch {
        throw BadValue(expected: error.expected)
      }
    },
    Option("size", FileOperation.sizes, called: "PIXELS", "an export's longer side, at most") {
      $0.operationDetails.size = $1
      $0.exportOptions.append("--size")
    },
    Option("quality", FileOperation.qualities, "an export's JPEG quality (85)") {
      $0.operationDetails.quality = $1
      $0.exportOptions.append("--quality")
    },
    Option("keep-location", "have an export say where it was taken") {
      $0.operationDetails.keepsLocation = true
      $0.exportOptions.append("--keep-location")
    },
    Option("dry-run", "print what these would do, and do nothing") { $0.settings.isDryRun = true },
  ]

  private static let sortNames: [String] = PhotoColumn.all(for: .sort).map(\.name)
  private static let groupNames: [String] = ["auto"] + Grouping.named.map(\.key)

  private static let finding: [Option] = [
    Option("filter", .text("QUERY"), "show only what matches, such as 'rating>=4 taken:2024-06'") { options, value in
      guard !value.text.trimmed.isEmpty else {
        throw Failure("--filter is empty, and would match every photo; leave it out if that is what you mean")
      }
      guard let both = Query.conjunction(options.settings.queryText, try checkedQuery(value.text, for: "filter")) else {
        throw Failure("--filter '\(value.text)' would read differently after the filter before it; write them as one")
      }
      options.settings.queryText = both
    },
    Option("query", letter: "q", .text("QUERY"), "start with this typed at /, and keep --filter from being edited") {
      $0.typedQuery = try checkedQuery($1.text, for: "query")
    },
    Option("sort", .choice(sortNames), "order by @FIELD, or by") { options, value in
      guard let column = PhotoColumn.named(value.text, for: .sort) ?? .field(written: value.text) else {
        throw BadValue(expected: listing(sortNames + ["a table's @FIELD"]))
      }
      options.settings.rule.sort = column
    },
    Option("reverse", "reverse the order") { $0.settings.rule.isReversed = true },
    Option("clock", .text("CAMERA=SHIFT"), "shift one camera's times for sorting and stacking, as in 'Z 6=+1:02:00'") {
      guard let shift = ClockShift($1.text) else {
        throw BadValue(expected: "a camera, then a sign and hours, minutes and seconds, such as 'Z 6=+1:02:00'")
      }
      $0.settings.rule.clockShifts.append(shift)
    },
    Option("group", .choice(groupNames), "have the headings divide by @FIELD, or by") { options, value in
      let field: Grouping? = PhotoColumn.field(written: value.text)?.fieldName.map(Grouping.field)
      options.settings.rule.grouping = field ?? Grouping.named.first { $0.key == value.text }?.value
      guard options.settings.rule.grouping != nil || value.text == "auto" else {
        throw BadValue(expected: listing(groupNames + ["a table's @FIELD"]))
      }
    },
    Option(
      "duplicates", "show the copies, each set with its original",
      choose: { (options, kind: CopyKind) in
        options.settings.rule.copyKind = kind
      }),
    Option("carry-marks", "with --list: first give each original its copies' marks and albums") {
      $0.carriesMarks = true
    },
    Option("stack", "fold bursts, brackets, focus stacks and sweeps into stacks") {
      $0.settings.rule.wantsStacks = true
    },
  ]

  private static let meaning: [Option] = [
    Option("search", .text("TEXT"), "rank by what the photos show, as in 'dog on a beach'") { options, value in
      guard let text = value.text.trimmed.nonEmpty else { throw BadValue(expected: "some words") }
      guard options.settings.search == nil else { throw oneSearch }
      options.settings.search = .text(text)
    },
    Option("like", .file, "rank by likeness to this photo; repeat it for several") { options, path in
      guard !path.isEmpty else { throw BadValue(expected: "a photo") }
      guard case .like(let others) = options.settings.search ?? .like([]) else { throw oneSearch }
      options.settings.search = .like(others + [path])
    },
    Option("model", .folder, "use the SigLIP model in this folder") { options, path in
      guard !path.isEmpty else { throw BadValue(expected: "a folder") }
      options.modelFolder = path
    },
    Option("meaning", "have --index prepare for these too") { $0.indexesMeaning = true },
  ]

  private static let contents: [Option] = [
    Option("same-person", .file, "rank by likeness to the largest face in this photo") { options, path in
      guard !path.isEmpty else { throw BadValue(expected: "a photo") }
      guard options.settings.search == nil else { throw oneSearch }
      options.settings.search = .person(path)
    },
    Option("faces", "have --index find faces too, or --json print them") { $0.contents.insert(.faces) },
    Option("text", "have --index read words too, or --json print them") { $0.contents.insert(.text) },
  ]

  private static let oneSearch: Failure = Failure(
    "only one --search or --same-person can be given, and not with --like")

  private static let look: [Option] = [
    Option("view", "the first view", choose: { $0.settings.view = $1 }),
    Option("layout", "equal tiles, or rows of whole photos", choose: { $0.settings.layout = $1 }),
    Option("columns", 1...100, "tiles or cards across") { $0.settings.columns = $1 },
    Option("fit", "how a picture meets its tile", choose: { $0.settings.fit = $1 }),
    Option("corners", .choice(["square", "rounded", "circle"]), "the tiles' shape (or rounded:RADIUS)") {
      $0.settings.corners = try corners($1.text)
    },
    Option("border", "where the selection's border lies", choose: { $0.settings.border = $1 }),
    Option("border-width", .text("PIXELS"), "its width (2)") {
      $0.settings.borderWidth = try length($1.text, from: 0, to: 64)
    },
    Option("border-dash", .text("ON[,OFF]"), "its dashes and gaps, in pixels") {
      $0.settings.borderDash = try dash($1.text)
    },
    Option("accent", .text("COLOR"), "its colour: a name or #RRGGBB (red)") { $0.settings.accent = try color($1.text) },
    Option("dim", .text("PERCENT"), "how much a selected photo darkens (15)") {
      $0.settings.dim = try length($1.last == 0x25 ? Bytes($1.dropLast()).text : $1.text, from: 0, to: 100) / 100
    },
    Option("caption", .text("TEMPLATE"), "what stands under a tile, as in '{name} {@score:.2}'") {
      $0.settings.caption = try template($1)
    },
    Option("header", .text("TEXT"), "lines to show above the photos") {
      $0.settings.headerLines = $1.text.split(whereSeparator: \.isNewline).map(String.init)
    },
    Option("rating-style", "how ratings show", choose: { $0.settings.ratingStyle = $1 }),
  ]

  private static let scrolling: [Option] = [
    Option("scroll", "where scrolling rests", choose: { $0.settings.scroll = $1 }),
    Option("transition", .choice(Transition.names), "effects, joined by commas") { options, value in
      options.settings.transitions.kinds = try value.text.split(separator: ",", omittingEmptySubsequences: false).map {
        try Transition(named: String($0).trimmed)
      }
    },
    Option("transition-leading", "timing at the first edge", choose: { $0.settings.transitions.leading = $1 }),
    Option("transition-trailing", "timing at the last edge", choose: { $0.settings.transitions.trailing = $1 }),
    Option("margin", 0...1000, "cells of margin at each end") { $0.settings.margin = $1 },
    Option("spacing", 0...1000, "cells between items") { $0.settings.spacing = $1 },
    Option("indicator", "when the scroll bar shows", choose: { $0.settings.indicator = $1 }),
    Option("no-animation", "every move lands at once") { $0.settings.isAnimated = false },
  ]

  private static let terminal: [Option] = [
    Option("renderer", "what writes to the terminal", orAuto: { $0.terminal.renderer = $1 }),
    Option("graphics", "how pictures are drawn", orAuto: { $0.terminal.graphics = $1 }),
    Option("colors", "colour depth", orAuto: { $0.terminal.colors = $1 }),
    Option("no-mouse", "leave the mouse to the terminal") { $0.terminal.usesMouse = false },
    Option(
      "bind", .text("KEY:ACTION"),
      "bind keys or events to actions, as in 'd:run-silent(mv -n \"$@\" old/),tab:toggle+right'"
    ) {
      var parser = BindingParser($1)
      try parser.bind(in: &$0.settings.keymap)
    },
  ]

  private static let keeping: [Option] = [
    Option("advance", "step on after each rating or label") { $0.settings.advances = true },
    Option("sidecars", "when XMP sidecars are written", choose: { $0.sidecars = $1 }),
    Option("sidecar-names", "whose names a RAW's new sidecars get", choose: { $0.sidecarNames = $1 }),
    Option("read-only", "turn off ratings and edits, and store nothing but the cache") {
      $0.settings.isReadOnly = true
    },
    Option("cache-size", .text("SIZE"), "the thumbnails' share of the cache (1G)") {
      $0.cacheSize = try byteCount($1.text)
    },
    Option("face-models", .folder, "where the face models are (models, beside the catalog)") { options, path in
      guard !path.isEmpty else { throw BadValue(expected: "a folder") }
      options.faceModelFolder = path
    },
    Option("remote-picksel", .text("PATH"), "where picksel is on the machine of a HOST:PATH") { options, path in
      guard !path.isEmpty else { throw BadValue(expected: "the path of a program") }
      options.remoteProgram = path
    },
    Option("no-cache", "neither read nor write the index and the thumbnails") { $0.usesCache = false },
  ]

  private static let commands: [Option] = [
    Option("list", "print every item that passes the filter") { try $0.choose(.list) },
    Option("index", "fill the cache for the items") { try $0.choose(.index) },
    Option("get-model", "download the model for --search (813 MB)") { try $0.choose(.getModel) },
    Option("write-sidecars", "export the catalog's values for the items") { try $0.choose(.writeSidecars) },
    Option("history", "print every change to the items' marks") { try $0.choose(.history) },
    Option("restore", .text("TIME"), "put the items' marks back as they were at a time, or an age such as 2h") {
      guard let time = LocalTime.parse($1.text, now: Clock.calendarTime) else {
        throw BadValue(
          expected: "a time such as 2024-06-01, 2024-06-01T10:00:07 or @1717236007, or an age such as 30m, 2h or 3d")
      }
      try $0.choose(.restore(time: time))
    },
    Option("undo", "reverse the last copy, move, export, trashing or saved album") { try $0.choose(.undo) },
    Option("skip-undo", "leave that one as it is, so that --undo reaches the one before") { try $0.choose(.skipUndo) },
    Option("albums", "print the albums' names, newest first") { try $0.choose(.albums) },
    Option("delete-album", .text("NAME"), "delete an album, but not its photos") {
      try $0.choose(.deleteAlbum(albumName($1)))
    },
    Option("clear-cache", "empty the cache") { try $0.choose(.clearCache) },
    Option("doctor", "say what was found of the terminal and the codecs") { try $0.choose(.doctor) },
    Option("completions", "print completions for", choose: { try $0.choose(.completions($1)) }),
    Option(
      "shell", "print a widget, on Alt-I, that puts picked paths on the command line of",
      choose: { try $0.choose(.widget($1)) }),
    Option("man", "print the manual page") { try $0.choose(.manual) },
    Option("help", letter: "h", "print every option; -h prints the common ones") { $0.command = .help },
    Option("version", "print the version") { $0.command = .version },
  ]
}

extension Options {
  fileprivate mutating func operate(_ kind: FileOperation.Kind, into folder: Bytes?) throws {
    guard folder?.isEmpty != true else { throw Option.BadValue(expected: kind == .stitch ? "a file" : "a folder") }
    if let mistake = folder.flatMap(FileOperation.mistake(inFolder:)) { throw Failure(mistake) }
    if kind == .copy && settings.operationKind == .copy {
      guard operationDetails.backupFolder == nil else { throw Failure("--copy-to can be given at most twice") }
      operationDetails.backupFolder = folder
      return
    }
    guard settings.operationKind == nil else {
      throw Failure("only one of --copy-to, --move-to, --trash, --export and --stitch can be given")
    }
    settings.operationKind = kind
    operationDetails.folder = folder ?? []
    if kind == .stitch, let mistake = operationDetails.setPanorama(to: folder ?? []) {
      throw Failure("--stitch: " + mistake)
    }
  }

  fileprivate mutating func choose(_ next: Command) throws(Failure) {
    if [.help, .briefHelp, .version].contains(command) { return }
    guard command == .pick || command == next else {
      throw Failure("only one of --list, --index and the like can be given")
    }
    command = next
  }
}
