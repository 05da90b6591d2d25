import Arranging
import Input
import LibraryAPI
import Model
import Photos
import Picker
import Tables
import Terminal

/// Everything that the command line and the config file ask for.
package struct Options: Sendable {
  package enum Command: Equatable, Sendable {
    case pick, list, index, writeSidecars, history, albums, clearCache, doctor, help, briefHelp, version, manual
    case undo, skipUndo, getModel
    case deleteAlbum(String)
    /// In milliseconds since 1970.
    case restore(time: Int)
    case completions(Shell)
    case widget(Shell)
  }

  package enum Shell: String, CaseIterable, Sendable {
    case bash, zsh, fish
  }

  package enum Order: String, CaseIterable, Sendable {
    case picked, shown
  }

  package var command: Command = .pick
  /// Without their host.
  package var paths: [Bytes] = []
  /// The machine that has the photos, if that is another.
  package var host: String?
  /// Where picksel is on other machines.
  var remoteProgram: Bytes?
  package var settings: Settings = Settings()
  package var terminal: DrawingPreferences = DrawingPreferences()
  package var isRecursive: Bool = false
  package var including: Inclusion?
  package var readsNUL: Bool = false
  package var placeholders: Int?
  /// `-` is stdin.
  package var tablePath: Bytes?
  /// All but its path.
  var tableDetails: TableOrigin = TableOrigin()
  /// What `--query` types after the filter.
  var typedQuery: String?
  var selectsOne: Bool = false
  /// Each with its name as it was written.
  var expectedKeys: [(key: Key, name: String)] = []
  var format: Template?
  var printsRows: Bool = false
  package var printsNUL: Bool = false
  package var printsJSON: Bool = false
  package var printsCompanions: Bool = false
  /// What `--mark` gives to the result.
  package var marks: Marks = Marks()
  package var tags: TagChange = TagChange()
  /// All but the kind, which `operation` adds.
  var operationDetails: FileOperation = FileOperation(.copy)
  /// The options that were given and are only for an export.
  var exportOptions: [String] = []
  package var order: Order = .picked
  package var preselect: Bytes?
  package var start: Bytes?
  package var resumes: Bool = false
  package var album: String? { settings.album }
  package var savedAlbum: String?
  package var sidecars: SidecarMode = .existing
  package var sidecarNames: SidecarNames = .both
  package var usesCache: Bool = true
  /// The thumbnails' share, in bytes.
  package var cacheSize: Int = Limits.cacheBytes
  var modelFolder: Bytes?
  var indexesMeaning: Bool = false
  var faceModelFolder: Bytes?
  /// What `--faces` and `--text` ask for.
  var contents: Sources = []
  var carriesMarks: Bool = false
  package var usesConfig: Bool = true

  package static let version: String = "2.0.0"

  package init() {}

  var marksResult: Bool { !marks.saysNothing || !tags.isEmpty }

  /// Whether a Live Photo's video goes unmentioned in the output.
  var printsPhotosAlone: Bool { !printsJSON && !printsRows && !printsCompanions && operation == nil && !marksResult }

  /// What is done with the result's files.
  var operation: FileOperation? {
    settings.operationKind.map { kind in
      var operation: FileOperation = operationDetails
      operation.kind = kind
      operation.isDryRun = settings.isDryRun
      return operation
    }
  }
}

extension Options {
  /// The field that `--mark class=@label` names.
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
