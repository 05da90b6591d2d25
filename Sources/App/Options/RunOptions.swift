import Host
import LibraryAPI
import Photos
import Picker

/// The options that are stored with a run, since `--resume` would show other photos and keys without them.
struct RunOptions {
  private(set) var table: TableOrigin?
  let classes: [ClassSource]

  init(of run: ResumableRun, overriddenBy given: Options) throws(Failure) {
    var stored = Options()
    do { try stored.read(arguments: run.options) } catch {
      throw Failure("the run cannot be resumed: \(error.message ?? "")")
    }
    let fields: [ClassSource] = given.settings.classes.filter { $0.fieldName != nil }
    let isAsBefore: Bool = !fields.isEmpty && given.settings.classes.allSatisfy(stored.settings.classes.contains)
    classes = given.settings.classes.isEmpty || isAsBefore ? stored.settings.classes : given.settings.classes
    guard var table = given.table ?? stored.table else { return }
    guard given.table != nil || table.path != nil else {
      throw Failure("that run read its table from a pipe; give it again with --table")
    }
    func fromHere(_ path: Bytes?) -> Bytes? { run.otherFolder.map { path?.absolute(from: $0) } ?? path }
    table.path = given.table == nil ? fromHere(table.path) : table.path
    table.root = given.tableDetails.root ?? fromHere(stored.tableDetails.root)
    table.pathField = given.tableDetails.pathField ?? stored.tableDetails.pathField
    table.decimalSign = given.tableDetails.decimalSign ?? stored.tableDetails.decimalSign
    table.fieldTypes = stored.tableDetails.fieldTypes.merging(given.tableDetails.fieldTypes) { _, given in given }
    table.workingFolder = run.otherFolder ?? []
    self.table = table
  }

  /// A table that came through a pipe is stored as `-`.
  static func arguments(table: TableOrigin?, isOnDisk: Bool, classes: [ClassSource]) -> [Bytes] {
    let names: [String] = classes.map { if case .name(let name) = $0 { name } else { "@" + ($0.fieldName ?? "") } }
    let values: KeyValuePairs<String, Bytes?> = [
      "table": table.map { (isOnDisk ? $0.path : nil) ?? Bytes("-") },
      // Its paths must go on starting from the folder that it was first opened in.
      "root": table.flatMap { $0.root ?? ($0.workingFolder.isEmpty ? nil : $0.workingFolder) },
      "path-field": table?.pathField.map(Bytes.init),
      "decimal": table?.decimalSign.map { Bytes($0.rawValue) }, "classes": TagList(names).text.nonEmpty.map(Bytes.init),
    ]
    let types: [String] = table?.fieldTypes.map { "--field-type=@\"\($0)\"=\($1.rawValue)" } ?? []
    return values.compactMap { name, value in value.map { Bytes("--\(name)=") + $0 } } + types.sorted().map(Bytes.init)
  }
}

extension Options {
  var table: TableOrigin? {
    tablePath.map { path in
      var table: TableOrigin = tableDetails
      table.path = path == Bytes("-") ? nil : path
      return table
    }
  }
}
