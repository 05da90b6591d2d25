import Decoding
import Host
import LibraryAPI
import MarkRules
import Metadata
import Model
import Photos

/// An item that is ready to go: the files that will arrive, and the marks that go with them.
struct Cargo {
  /// What the catalog knows of one of its photo's files, and the values that the file should arrive with.
  struct CarriedMarks {
    let record: PhotoRecord
    let values: Marks
    let isInDoubt: Bool
    let isInCatalog: Bool
  }

  let item: SourceItem
  /// The photo's own come first. Each target is only a path from the photo's folder so far.
  var transfers: [Transfer]
  /// The item's place in the destination, less any extension.
  var place: Bytes
  /// By the files' paths. An export has none, since it holds its marks itself.
  var marks: [Bytes: CarriedMarks] = [:]
  /// Whether a sidecar holds a date that would otherwise go with the old name.
  var keepsDate: Bool = false
  /// The marks of a pair of which only this file is to leave.
  var partedPair: MergedMarks?
  /// What a panorama has been made of.
  var frames: [SourceItem] = []
  /// The photo's files, as the record of copies knows them.
  var sources: [CopiedFile] = []

  /// What that record should hold once the cargo has arrived.
  var copies: [(key: UInt64, target: Bytes)] {
    transfers.filter { $0.role != .newSidecar && !$0.isInPlace }.flatMap { transfer in
      let keys: [UInt64] =
        transfer.role == .photo
        ? sources.filter { $0.path == transfer.source }.map(\.key)
        : sources.map { $0.key(ofCompanion: transfer.source, size: transfer.file.size) }
      return keys.map { ($0, transfer.target) }
    }
  }

  /// What the names of its files begin with.
  var stem: Bytes { item.files[0].path.fileName.pairStem }

  init(_ item: SourceItem, place: Bytes?) {
    self.item = item
    self.place = place ?? item.files[0].path.fileName.pairStem
    transfers = item.files.map {
      Transfer($0.isPhoto ? .photo : .companion, from: $0.path, $0.status, to: $0.name)
    }
  }

  func marks(of transfer: Transfer) -> CarriedMarks? { transfer.role == .photo ? marks[transfer.source] : nil }

  /// Has the sidecars that arrive say what only the catalog says now, unless `names` is nil. The sources stay as they are.
  mutating func bringAlong(_ merged: MergedMarks, writingSidecarsAs names: SidecarNames?) throws(TransferError) {
    // One that leaves its partner behind takes what the pair showed.
    let isParted: Bool = item.files.count(where: \.isPhoto) < merged.files.count
    for photo in transfers where photo.role == .photo {
      guard let file = merged.files.first(where: { $0.file.path?.fileName == photo.source.fileName }) else { continue }
      let values: Marks =
        isParted ? merged.shown.differing(from: file.record.shown).over(file.record.values) : file.record.values
      marks[photo.source] = CarriedMarks(
        record: file.record, values: values, isInDoubt: file.problem != nil, isInCatalog: file.isInCatalog)
      guard let names, file.problem == nil else { continue }
      var sidecars: [(index: Int, sidecar: Sidecar)] = []
      var said = Marks()
      for inspected in file.sidecars {
        let path: Bytes = photo.source.folderPrefix + inspected.sidecar.path.fileName
        guard inspected.base.folderPrefix == path.folderPrefix, let content = inspected.says.known,
          let index = transfers.firstIndex(where: { $0.source == path })
        else { continue }
        transfers[index].keptTime = inspected.timeToKeep(beside: file.file)
        sidecars.append((index, Sidecar(path: path, naming: inspected.sidecar.naming)))
        said = content.decisions(over: said, embedded: file.record.embedded.rating).over(said)
      }
      let embedded: Marks = file.record.embedded.over(.blank)
      let unsaid: Marks = values.over(embedded).differing(from: said.over(embedded))
      guard !unsaid.saysNothing else { continue }
      if sidecars.isEmpty { sidecars = addSidecars(of: photo, names: names) }
      for (index, sidecar) in sidecars { try write(unsaid, to: sidecar, at: index, for: file.file) }
    }
  }

  /// Has a sidecar keep a date that only the photo's name gives, if its new name does not. Returns false if the
  /// date is lost, because `names` is nil.
  mutating func keepDateOfName(_ taken: CaptureTime, writingSidecarsAs names: SidecarNames?) throws(TransferError)
    -> Bool
  {
    let photo: Transfer = transfers[0]
    guard [.name, .video].contains(taken.source), CaptureTime(inName: photo.source.fileName)?.clock == taken.clock,
      CaptureTime(inName: place.fileName)?.clock != taken.clock
    else { return true }
    guard let names else { return false }
    let own: [Bytes] = [photo.source, photo.source.withoutExtension].map { $0 + Bytes(".xmp") }
    let index: Int =
      own.lazy.compactMap { [transfers] path in transfers.firstIndex { folded($0.source) == folded(path) } }.first
      ?? addSidecars(of: photo, names: names)[0].index
    let sidecar: Transfer = transfers[index]
    let document: XMPDocument? =
      if let content = sidecar.content { try? XMPDocument(content) } else {
        try? XMPDocument(sidecarAt: sidecar.source)
      }
    guard let content = try? document?.setting(taken: taken) else {
      throw TransferError("\(sidecar.source.escaped) cannot be given the date that the photo's name holds")
    }
    transfers[index].content = content
    keepsDate = true
    return true

  }

  private mutating func addSidecars(of photo: Transfer, names: SidecarNames) -> [(index: Int, sidecar: Sidecar)] {
    names.namings(for: photo.source).map { naming in
      let path: Bytes = naming.base(for: photo.source) + Bytes(".xmp")
      transfers.append(
        Transfer(
          role: .newSidecar, source: path, target: path.fileName, file: photo.file, device: photo.device,
          access: photo.access))
      return (transfers.count - 1, Sidecar(path: path, naming: naming))
    }
  }

  private mutating func write(_ values: Marks, to sidecar: Sidecar, at index: Int, for photo: InspectedFile)
    throws(TransferError)
  {
    let document: XMPDocument? =
      transfers[index].role == .newSidecar ? try? .empty() : try? XMPDocument(sidecarAt: sidecar.path)
    guard let document else { throw TransferError("\(sidecar.path.escaped) cannot be read") }
    do { transfers[index].content = try sidecar.editing(document, to: values, for: photo)?.bytes } catch {
      throw TransferError(error.reason)
    }
  }

  /// Returns the names that the item's files have when the photo is called `newStem`.
  func names(withStem newStem: Bytes) -> [Bytes] {
    guard newStem != stem else { return transfers.map(\.target) }
    var names: [Bytes] = []
    for transfer in transfers {
      let old: Bytes = transfer.target
      var name: Bytes = Self.renamed(old, from: stem, to: newStem)
      // Takeout cuts long names short, and numbers them in its own way. The plain form is found whatever the length.
      if transfer.role == .companion && old.fileExtension == "json" {
        let user: Bytes? = item.files.first { $0.path == transfer.source }?.users.first { user in
          transfers.contains { $0.source == user }
        }
        let index: Int = transfers.prefix(names.count).firstIndex { $0.source == user } ?? 0
        let isWhole: Bool = old == transfers[index].target + Bytes(".supplemental-metadata.json")
        if !isWhole { name = names[index] + Bytes(".json") }
      }
      names.append(names.contains(name) ? old.folderPrefix + newStem + [.dot] + old.fileName : name)
    }
    return names
  }

  /// Returns the path that a file of a shot has when the shot's stem changes.
  static func renamed(_ path: Bytes, from stem: Bytes, to newStem: Bytes) -> Bytes {
    let name: Bytes = path.fileName
    guard !name.starts(with: stem) else { return path.folderPrefix + newStem + Bytes(name.dropFirst(stem.count)) }
    // A proxy's own name ties it to its clip, and goes on doing so if both gain the same number.
    let keepsName: Bool = FileKind(of: name) != nil && newStem.starts(with: stem)
    let start: Bytes = keepsName ? name.withoutExtension + newStem.dropFirst(stem.count) : newStem
    return path.folderPrefix + start + Bytes(name.dropFirst(name.withoutExtension.count))
  }
}
