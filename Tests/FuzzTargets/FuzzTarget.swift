import App
import Arranging
import Codecs
import Decoding
import Geometry
import Input
import Meaning
import Metadata
import Model
import Photos
import Picker
import Pixels
import Querying
import Scanning
import Tables
import Terminal
import Wire

/// Every parser of outside data. A run passes if it returns true without trapping.
package enum FuzzTarget: String, CaseIterable, Sendable {
  case headers, video, jpeg, dates, xmp, input, filter, list, config, cache, messages, index, table, template, bind,
    weights, vocabulary, link

  package func run(_ bytes: Bytes) -> Bool {
    switch self {
    // They differ in their seeds.
    case .headers, .video: return Self.readHeader(bytes)
    case .jpeg:
      guard let reader = RowReader(eighthOfJPEG: bytes) else { return true }
      return (try? reader.read(.unit, at: Size(width: 3, height: 2))) != nil
    case .dates: return Self.readDates(bytes)
    case .xmp: return Self.editXMP(bytes)
    case .input:
      var parser = InputParser()
      var traits = TerminalTraits { _ in nil }
      for byte in bytes {
        if case .reply(let reply) = parser.parse(byte) { traits.learn(from: reply) }
      }
      traits.learn(fromTmux: bytes.text)
      _ = parser.timeOut()
      var wanted = DrawingPreferences()
      wanted.graphics = .sixel
      return !DrawingChoice(traits, wanted).profile.cell.isEmpty
        && parser.parse(0x61) == .key("a")
    case .filter:
      let tags = TagList(text: bytes.text)
      guard Self.suggestsWhatParses(bytes), TagList(text: tags.text) == tags else { return false }
      do { _ = try Query(parsing: bytes.text) } catch { return (0...bytes.text.count).contains(error.offset) }
    case .list: return Self.paths(in: bytes, piece: 3) == Self.paths(in: bytes, piece: .max)
    case .config:
      var options = Options()
      try? options.read(config: bytes, name: "config")
      let isContained = options.command == .pick && options.paths.isEmpty && options.settings.limit == nil
      try? options.read(arguments: bytes.split(separator: 10).map(Bytes.init))
      return isContained
    case .table: return Self.readsBackAsWritten(bytes)
    case .template:
      guard let template = try? Template(bytes.text), let table = Self.table(Bytes("path,a\nx/a.jpg,0.5\n")) else {
        return true
      }
      let input = ArrangementInput(table: table, rule: ArrangementRule())
      _ = template.pieces(of: 0, file: bytes, in: table, by: Arrangement(plain: input), under: input.rule)
    case .bind:
      var (parser, keymap) = (BindingParser(bytes), Keymap())
      try? parser.bind(in: &keymap)
      return keymap.bindings.allSatisfy { !$0.binding.steps.isEmpty }
    case .link: LinkTarget().take(bytes)
    case .weights: return Self.runsOrRefuses(model: bytes)
    case .vocabulary:
      guard let tokenizer = try? Tokenizer(bytes) else { return true }
      return tokenizer.tokens(of: "Dog é 🐕 " + Bytes(bytes.suffix(40)).text).allSatisfy {
        $0 < tokenizer.vocabularySize
      }
    case .cache:
      var reader = WireReader(bytes[...])
      return (try? CacheEntry(from: &reader))?.size?.isEmpty != true
    case .index:
      // Past the checksum, which would stop nearly every input.
      var sealed = bytes + Bytes(repeating: 0, count: max(0, 8 - bytes.count))
      StoredEntries.seal(&sealed)
      return StoredEntries(sealed).records.allSatisfy(Self.isUsable)
    case .messages:
      var (replies, jobs) = (MessageStream(), MessageStream())
      bytes.withUnsafeBytes { replies.append($0) }
      bytes.withUnsafeBytes { jobs.append($0) }
      while (try? replies.next() as Reply?) != nil {}
      while (try? jobs.next() as Job?) != nil {}
    }
    return true
  }

  /// The bytes are the settings, a NUL and the weights' header. Every weight is a small number.
  private static func runsOrRefuses(model bytes: Bytes) -> Bool {
    _ = bytes.withUnsafeBytes { try? SafeTensors($0, owner: nil) }
    let (settings, header) = (Bytes(bytes.prefix { $0 != 0 }), Bytes(bytes.drop { $0 != 0 }.dropFirst()))
    var file: Bytes = []
    file.put(header + Bytes(repeating: 0x20, count: 8 - header.count % 8))
    file += Bytes(repeating: 0x3C, count: 1 << 15)
    let vocabulary = Bytes("\n\u{5}\n\u{1}?\u{18}\u{2}\n\u{8}\n\u{4}</s>\u{18}\u{3}\n\u{3}\n\u{1}a\u{12}\0\u{1A}\0")
    guard let tokenizer = try? Tokenizer(vocabulary) else { return false }
    return file.withUnsafeBytes { file in
      guard let model = try? Model(SafeTensors(file, owner: nil), tokenizer, ModelSettings(settings), on: .fastest)
      else { return true }
      let vectors = [
        try? model.vector(ofTokens: [2, 0]), try? model.vector(of: Bitmap(size: Size(width: 3, height: 2))),
      ]
      return vectors.allSatisfy { $0 == nil || $0?.count == model.vectorLength }
    }
  }

  private static func readHeader(_ bytes: Bytes) -> Bool {
    _ = JPEGLayout.endOfFirstScans(in: bytes, components: 3)
    guard let header = Header(of: ByteView(bytes), named: Bytes(["a.dng", "a.mov", "a.tga", "a"][bytes.count % 4]))
    else { return true }
    _ = header.previews.map(JPEGLayout.init)
    let parts = header.pictureData(in: ByteView(bytes)) + header.essentialData(in: ByteView(bytes))
    guard parts.allSatisfy({ $0.upperBound <= bytes.count }) else { return false }
    // Whatever a header says must survive the trip from the worker.
    _ = PictureFacts(of: header)
    let record = FactRecord(header, fingerprint: header.fingerprint, shot: header.shot)
    return record.marks == header.marks && record.taken == header.taken && isUsable(record)
  }

  /// The bytes are both the query and a photo's path.
  private static func suggestsWhatParses(_ bytes: Bytes) -> Bool {
    var block = PhotoBlock(first: 0)
    for id in [bytes, Bytes("2019/Beach é/a.jpg")] { id.withUnsafeBytes { block.append(contentsOf: [$0]) } }
    var table = PhotoTable()
    table.append(block)
    var rule = ArrangementRule()
    rule.query = (try? Query(parsing: bytes.text)) ?? Query()
    rule.countsFolders = true
    var input = ArrangementInput(table: table, rule: rule)
    input.draft = (bytes.text, Query())
    var arranger = Arranger()
    _ = arranger.arrange(input)
    return arranger.suggest(input)?.offers.allSatisfy { (try? Query(parsing: $0.text)) != nil } == true
  }

  private static func readDates(_ bytes: Bytes) -> Bool {
    _ = (ClockShift(bytes.text), Period(bytes.text)?.days)
    let times =
      ["a.json", "a.xml", "a.thm", "a.moi", "a.srt"].map { DateFile(bytes, named: Bytes($0))?.taken }
      + [CaptureTime(inName: bytes), CaptureTime(spelled: bytes.text, from: .png)]
    let names = bytes.split(separator: .newline).map(Bytes.init)
    let index = CompanionIndex(of: names)
    guard names.allSatisfy({ index.companions(of: $0).allSatisfy(names.contains) }) else { return false }
    return times.compactMap { $0 }.allSatisfy {
      _ = ($0.brief, $0.dayName, $0.zoneName, $0.shifted(by: -3_000_000_000))
      return CaptureTime(digits: $0.clock.digits, packedDetails: $0.packedDetails) == $0
    }
  }

  /// Any record can be filtered, sorted, stacked and described.
  private static func isUsable(_ record: FactRecord) -> Bool {
    var block = PhotoBlock(first: 0)
    Bytes("a").withUnsafeBytes { block.append(contentsOf: [$0]) }
    var row = PhotoRow(blank: 0)
    var amendments = Amendments(to: record)
    amendments.apply(sidecar: record, modified: 0)
    row.header = .known(amendments.record)
    _ = record.shot
    row.marks = MarksCell(record.sidecarContent.marks)
    row.likeness = .known(Likeness(bits: 0))
    var photos = PhotoCollection()
    photos.table.append(block)
    photos.learn([row], saveCount: 0)
    _ = (photos.table.size(of: 0), photos.table.sphere(of: 0), photos.table.taken(of: 0).known??.dayName)
    var arranger = Arranger()
    var rule = ArrangementRule()
    rule.wantsStacks = true
    return PhotoColumn.all.allSatisfy { column in
      _ = photos.table.cell(column, of: 0).known.map { column.detail?.describe($0) }
      rule.sort = column
      return arranger.arrange(ArrangementInput(table: photos.table, rule: rule)).count == 1
    }
  }

  /// An edit is either refused or reads back.
  private static func editXMP(_ bytes: Bytes) -> Bool {
    _ = (try? XMPDocument(bytes)).map(FactRecord.init(sidecar:))
    var change = Marks(rating: 3, label: "a<b", title: "é \"&\"", note: "x\ny")
    change.tags = TagList(["a, b", "<c>", "d/e", "f|g"])
    guard let edited = try? XMPDocument(bytes).setting(change) else { return true }
    return (try? XMPDocument(edited))?.marks == change
  }

  private static func table(_ bytes: Bytes, piece: Int = .max) -> PhotoTable? {
    var reader = TableReader()
    var table = PhotoTable()
    for part in stride(from: 0, to: bytes.count, by: piece).map({ Bytes(bytes[$0...].prefix(piece)) }) + [[]] {
      let batch: TableReader.Batch?
      do { batch = try reader.feed(part) } catch { return nil }
      var block = PhotoBlock(first: table.count)
      for path in batch?.paths.split(separator: 0) ?? [] { path.withUnsafeBytes { block.append(contentsOf: [$0]) } }
      block.rows = batch?.piece
      table.append(block)
    }
    table.completeList()
    return table
  }

  /// A table reads the same in any pieces, and each of its fields can be filtered, sorted, grouped and printed.
  private static func readsBackAsWritten(_ bytes: Bytes) -> Bool {
    _ = TableStart.isTable(bytes.split(separator: 10).map(Bytes.init))
    let readings: [PhotoTable?] = [table(bytes), table(bytes, piece: 7)]
    let written: [Bytes?] = readings.map { table in
      guard let table else { return nil }
      var writer = TableWriter(table.rows, adding: ["class"])
      for photo in 0..<table.count { writer.add(photo, path: [], [.text("é")]) }
      return writer.finish(forTerminal: false)
        + (0..<table.count).flatMap { table.rows?.json(of: $0).text.utf8 ?? "".utf8 }
    }
    guard let table = readings[0], let names = table.rows?.schema.names else { return written[0] == written[1] }
    return written[0] == written[1]
      && names.prefix(4).allSatisfy { name in
        var rule = ArrangementRule()
        rule.sort = .field(name)
        rule.grouping = .field(name)
        var input = ArrangementInput(table: table, rule: rule)
        input.draft = ("@" + name, Query())
        var arranger = Arranger()
        let count: Int = arranger.arrange(input).count
        _ = arranger.suggest(input)
        let terms: [String] = ["<0.5", "=@\(names[0])", ">@\(name)", ":1.1", ":2024-06", "!=x"].map { "@" + name + $0 }
        input.rule.query = (try? Query(parsing: terms.joined(separator: " OR "))) ?? Query()
        _ = (input.rule.query.complaint(about: table), table.classNames(inField: name))
        _ = arranger.arrange(input)
        return count == table.count
      }
  }

  private static func paths(in bytes: Bytes, piece: Int) -> [Bytes]? {
    var parser = ListParser(isNULSeparated: bytes.count % 4 == 0)
    let pieces = stride(from: 0, to: bytes.count, by: piece).map { Bytes(bytes[$0...].prefix(piece)) } + [[]]
    return try? pieces.flatMap { try parser.feed($0).paths }
  }
}
