import Catalog
import Decoding
import Host
import LibraryAPI
import Metadata
import Model
import Photos
import Scanning

/// A chosen photo, and those of its files that are meant.
struct ChosenItem {
  let photo: PhotoID
  let files: [Bytes]
}

/// One file that is to go, as it was found.
struct SourceFile {
  /// The file's path, with a canonical folder. A link is not followed.
  let path: Bytes
  /// The path from the photo's folder at the destination. A folder that lay beside the photo's goes inside it.
  let name: Bytes
  /// The path as the user would spell it.
  let given: Bytes
  let isPhoto: Bool
  let isLink: Bool
  /// Of what a link leads to.
  let status: FileStatus
  /// The paths of the files that rely on it.
  var users: [Bytes] = []

  /// A file on another machine.
  init(_ parcel: Parcel, from host: String) {
    path = parcel.source.on(host)
    name = parcel.name
    given = parcel.given
    isPhoto = parcel.role == Transfer.Role.photo.rawValue
    isLink = false
    status = FileStatus(elsewhereWithSize: parcel.size, modified: parcel.modified)
    users = parcel.users.map { $0.on(host) }
  }

  init(_ name: Bytes, in folder: Bytes, given: Bytes, isPhoto: Bool) throws(SystemError) {
    let isBeside: Bool = name.starts(with: "../".utf8)
    self.name = isBeside ? Bytes(name.dropFirst(3)) : name
    path = (isBeside ? Bytes(folder.dropLast()).folderPrefix : folder) + self.name
    self.given = given
    self.isPhoto = isPhoto
    let entry = try FileStatus(ofEntry: path)
    isLink = entry.kind == .link
    status = isLink ? (try? FileStatus(of: path)) ?? entry : entry
  }
}

/// A chosen photo with all of its files, its own first.
struct SourceItem {
  let photo: PhotoID
  var files: [SourceFile]

  var byteCount: Int { files.reduce(0) { $0 + $1.status.size } }

  /// A moved file is read twice, unless it is only renamed, which takes no time to speak of.
  func work(by kind: FileOperation.Kind) -> Int {
    files.count * Pace.workPerFile + (kind == .move ? 2 : kind == .trash ? 0 : 1) * byteCount
  }
}

/// Finds what goes along with the chosen photos, and which of them must go in one step.
package struct Gathering {
  /// Items that share a stem or a companion are in one group.
  private(set) var groups: [[SourceItem]] = []
  /// Items whose file is another item's too, such as a Live Photo's video that a list names.
  private(set) var repeats: [SourceItem] = []
  private(set) var failures: [(item: ChosenItem, reason: String, isMissing: Bool)] = []

  private let table: PhotoTable
  private let store: MarksStore
  private let sparesKeepers: Bool
  private var folders: [Bytes: Result<CompanionNames, SystemError>] = [:]
  private var stillsByVideo: [Bytes: [Bytes: [Bytes]]] = [:]

  /// The table must have their descriptions. `kind` is nil for printing, which may lead to `rm`.
  package init(_ choice: Choice, in table: PhotoTable, store: MarksStore, for kind: FileOperation.Kind?) {
    self.store = store
    sparesKeepers = kind == nil || kind == .trash
    self.table = table
    // The original of an extra has the same versions.
    let extras = Set(choice.copySets.flatMap(\.extras))
    var items: [SourceItem] = []
    for item in choice.photos.map({ ChosenItem(photo: $0, files: choice.files(of: $0, in: table.list)) }) {
      do {
        let gathered: SourceItem = try gather(item, withCompanions: kind?.makesJPEGs != true)
        if kind == .trash && !extras.contains(item.photo) { try spareIfAVersionIsBetter(gathered) }
        items.append(gathered)
      } catch {
        failures.append((item, "\(item.files[0].escaped): \(error.reason)", error.kind == .notAPhoto))
      }
    }
    var taken = Set(items.lazy.flatMap { $0.files.dropFirst() }.map(\.path))
    var distinct: [SourceItem] = []
    for item in items {
      if taken.insert(item.files[0].path).inserted { distinct.append(item) } else { repeats.append(item) }
    }
    // A symbolic link cannot be checked once its file is in the trash.
    if kind == .trash { distinct = distinct.filter { $0.files[0].isLink } + distinct.filter { !$0.files[0].isLink } }
    // A panorama is made of all its frames or of none.
    if kind == .stitch { groups = failures.isEmpty && !distinct.isEmpty ? [distinct] : [] } else { group(distinct) }
  }

  /// Whether nothing relies on the file but these items' own.
  static func isFree(_ file: SourceFile, toGoWith items: [SourceItem]) -> Bool {
    file.users.allSatisfy { user in items.contains { $0.files.contains { $0.path == user } } }
  }

  package var report: CompanionReport {
    var report = CompanionReport()
    let named = Set(repeats.map(\.files[0].path))
    var counted: Set<Bytes> = []
    for group in groups {
      for item in group {
        for file in item.files where Self.isFree(file, toGoWith: group) && counted.insert(file.path).inserted {
          report.fileCount += 1
          report.byteCount += file.status.size
          if !file.isPhoto && !named.contains(file.path) {
            report.companions[item.photo, default: []].append(file.given)
          }
        }
      }
    }
    report.doubt = failures.first { !$0.isMissing }?.reason
    return report
  }

  /// Returns the files that share a stem with one of the item's photos, with their paths as the user would spell them.
  func namesakes(of item: SourceItem) -> [(path: Bytes, given: Bytes)] {
    let prefix: Bytes = item.files[0].given.folderPrefix
    guard let names = try? folders[prefix]?.get() else { return [] }
    var found: [(path: Bytes, given: Bytes)] = []
    for photo in item.files where photo.isPhoto {
      for name in names.namesakes(of: photo.name) { found.append((names.folder + name, prefix + name)) }
      for name in names.companions(of: photo.name) where name.contains(.slash) {
        found.append(((names.folder + name).resolved, prefix + name))
      }
    }
    return found
  }

  /// If a RAW or a JPEG goes without the file that a scan would pair it with, returns the two, with the RAW last. A list
  /// of paths makes no pairs, so this goes by the folder.
  func pairParted(by item: SourceItem, in group: [SourceItem]) -> [Bytes]? {
    let own: Bytes = item.files[0].path
    guard let kind = FileKind(of: own), kind == .raw || kind == .companion else { return nil }
    let mate: Bytes? = namesakes(of: item).map(\.path).first {
      FileKind(of: $0) == (kind == .raw ? .companion : .raw) && $0.withoutExtension == own.withoutExtension
    }
    guard let mate, !group.contains(where: { $0.files.contains { $0.path == mate } }) else { return nil }
    return kind == .raw ? [mate, own] : [own, mate]
  }

  private mutating func gather(_ item: ChosenItem, withCompanions: Bool) throws(ReadFailure) -> SourceItem {
    let prefix: Bytes = item.files[0].folderPrefix
    let names: CompanionNames
    var files: [SourceFile] = []
    do throws(SystemError) {
      names = try self.names(in: prefix)
      for path in item.files {
        files.append(try SourceFile(path.fileName, in: names.folder, given: path, isPhoto: true))
      }
    } catch { throw ReadFailure(error) }
    guard files.allSatisfy({ $0.status.kind == .file || $0.isLink }) else {
      throw ReadFailure(.notAPhoto, "not a regular file")
    }
    guard withCompanions else { return SourceItem(photo: item.photo, files: files) }
    var media: [Bytes] = item.files.map(\.fileName)
    var found: [(name: Bytes, users: [Bytes])] = []
    if let video = try liveVideo(of: item, among: names) {
      found.append((video, users(ofVideo: video, among: names)))
      media.append(video)
    }
    let parts: [Bytes] = media.flatMap(names.companions(of:)).filter { FileKind(of: $0) != nil }
    let keepers: [Bytes] = sparesKeepers ? parts.filter { isKeeper(names.folder + $0) } : []
    media += parts.filter { !keepers.contains($0) }
    found += media.flatMap(names.companions(of:)).filter { !keepers.contains($0) }.map { ($0, names.users(of: $0)) }
    for (name, users) in found {
      do {
        var file = try SourceFile(name, in: names.folder, given: prefix + name, isPhoto: false)
        file.users = users.map { names.folder + $0 }
        if file.status.kind == .file && !files.contains(where: { $0.path == file.path }) { files.append(file) }
      } catch {
        if !error.isMissingFile { throw ReadFailure(.unreadable, "\(name.escaped): \(error)") }
      }
    }
    return SourceItem(photo: item.photo, files: files)
  }

  /// darktable rates each version of a photo by itself, and all of them need the one file. It gives one star unasked.
  private func spareIfAVersionIsBetter(_ item: SourceItem) throws(ReadFailure) {
    // A pair's stars may be those of the file that stays.
    let isWhole: Bool = item.files.count(where: \.isPhoto) == table.list.files(of: item.photo).count
    let own: Int = isWhole ? max(1, table.marks(of: item.photo).knownFields.rating ?? 0) : 1
    let stems = Set(item.files.filter { FileKind(of: $0.name) != nil }.map(\.name.withoutExtension))
    for file in item.files where file.name.fileExtension == "xmp" {
      let base: Bytes = file.name.withoutExtension
      guard FileKind(of: base) != nil, !stems.contains(base.withoutExtension) else { continue }
      guard let marks = (try? XMPDocument(sidecarAt: file.path))?.marks else {
        throw ReadFailure(.unreadable, "it stays, because its version \(file.name.escaped) cannot be read")
      }
      guard let stars = marks.rating, stars > own else { continue }
      throw ReadFailure(.unreadable, "it stays, because its version \(file.name.escaped) has \(stars) stars")
    }
  }

  /// Whether somebody has marked a second RAW or a proxy by itself, other than to reject it, or may have.
  private func isKeeper(_ path: Bytes) -> Bool {
    let request = PhotoRequest(photo: 0, id: path, sources: .description)
    guard let file = try? store.load([request], urgency: .immediate).first?.files.first else { return true }
    let marks: Marks = file.record.values.differing(from: .blank)
    return !marks.saysNothing && !marks.isRejected
  }

  private func liveVideo(of item: ChosenItem, among names: CompanionNames) throws(ReadFailure) -> Bytes? {
    let id: Bytes = table.list.id(of: item.photo)
    guard item.files.contains(id) else { return nil }
    let video: TableCell<Bytes?> = table.liveVideo(of: item.photo)
    if let failure = video.failure, failure.kind == .unreadable, !names.listing.clips.clips(namedLike: id).isEmpty {
      throw ReadFailure(.unreadable, "it may be a Live Photo, and cannot be read: \(failure.reason)")
    }
    return video.known??.fileName
  }

  private mutating func users(ofVideo video: Bytes, among names: CompanionNames) -> [Bytes] {
    let all: [Bytes: [Bytes]] =
      stillsByVideo[names.folder]
      ?? store.source.stillsByVideo(among: names.listing.clips.stills.map { names.folder + $0 })
    stillsByVideo[names.folder] = all
    return all[video] ?? []
  }

  private mutating func names(in prefix: Bytes) throws(SystemError) -> CompanionNames {
    let result: Result<CompanionNames, SystemError> =
      folders[prefix]
      ?? Result { () throws(SystemError) in
        guard let folder = Files.canonicalPath(of: prefix + [.dot]) else { throw SystemError() }
        return try CompanionNames(folder: folder.joined(with: []))
      }
    folders[prefix] = result
    return try result.get()
  }

  private mutating func group(_ items: [SourceItem]) {
    var sets = DisjointSets(count: items.count)
    var firsts: [Bytes: Int] = [:]
    for (index, item) in items.enumerated() {
      for key in [item.files[0].path.pairStem] + item.files.flatMap({ [$0.path] + $0.users }) {
        if let first = firsts[key] { sets.join(first, index) } else { firsts[key] = index }
      }
    }
    var places: [Int: Int] = [:]
    for (index, item) in items.enumerated() {
      let place: Int = places[sets.root(of: index)] ?? groups.count
      if place == groups.count { groups.append([]) }
      places[sets.root(of: index)] = place
      groups[place].append(item)
    }
  }
}
