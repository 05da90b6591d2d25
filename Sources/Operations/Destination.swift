import Catalog
import Decoding
import Host
import Model
import Photos
import Scanning

/// Finds each group of items names in the folder that they go to, such that nothing there is overwritten or misread.
final class Destination {
  struct Placement {
    /// The cargoes, with their targets filled in.
    var cargoes: [Cargo]
    var isRenamed: Bool = false
  }

  /// How the marks of an identical photo that is there compare with ours.
  private enum Twin: Equatable {
    case hasMarks, lacksMarks
    /// It has no marks but those that it got from this photo, which has been marked since.
    case earlierCopy(hasSidecar: Bool)
    /// It must stay apart.
    case judgedOtherwise
  }

  /// Canonical, and ending in a slash.
  let root: Bytes
  /// As it was typed.
  private let folder: Bytes
  private let operation: FileOperation
  private let store: MarksStore
  private let advance: (Int) -> Bool
  private let entries: EntryCheck = EntryCheck()
  /// What will be at each path that has been given out and not yet written, by the folded path.
  private var claims: [Bytes: Transfer] = [:]
  /// For each folder, the names that are there or claimed, by the stems of the shots that they may belong to.
  private var names: [Bytes: [Bytes: [Bytes]]] = [:]
  /// By the path that has no number.
  private var series: [Bytes: NameSeries] = [:]

  /// `advance` is called as files are compared, and returns false to stop.
  init(_ folder: Bytes, for operation: FileOperation, store: MarksStore, advance: @escaping (Int) -> Bool)
    throws(TransferError)
  {
    root = folder.resolved.joined(with: [])
    self.folder = folder
    self.operation = operation
    self.store = store
    self.advance = advance
    let nearest: Bytes =
      root.ancestors.map { Bytes($0.dropLast($0.count > 1 ? 1 : 0)) }.first { (try? Files.exists($0)) != false } ?? root
    guard try attempt(on: nearest, { () throws(SystemError) in try FileStatus(of: nearest) }).kind == .folder else {
      throw TransferError("\(nearest.escaped) is not a folder")
    }
  }

  /// Returns the target's path as the user would spell it.
  func given(_ target: Bytes) -> Bytes { folder.joined(with: Bytes(target.dropFirst(root.count))) }

  /// Nil if the answer depends on a file that has yet to be written. A dry run goes by that file's source.
  func place(_ cargoes: [Cargo]) throws(TransferError) -> Placement? {

    let plain: [Cargo] = named(cargoes, number: 1)
    for transfer in plain.flatMap(\.transfers) {
      if transfer.arriving != nil { try checkForeignName(of: transfer) }
      try list(transfer.target.folderPrefix)
    }
    if let unmoved = ifInPlace(plain) { return Placement(cargoes: unmoved) }
    guard !isUndecided(plain) else { return nil }
    if let placed = try claim(plain) { return Placement(cargoes: placed) }
    let name: Bytes = plain[0].transfers[0].target
    let sample: UInt64? = NameSeries.sample(of: plain[0].transfers[0])
    var known: ArraySlice<Int> = (series[name]?.numbers(for: sample) ?? [])[...]
    while true {
      let isNew: Bool = known.isEmpty
      let number: Int = known.popFirst() ?? series[name, default: NameSeries()].next
      let numbered: [Cargo] = named(cargoes, number: number)
      if isNew {
        let occupant: UInt64? = NameSeries.sample(ofFileAt: numbered[0].transfers[0].target)
        series[name, default: NameSeries()].note(occupant, at: number)
        if occupant != nil && occupant != sample { continue }
      }
      guard !isUndecided(numbered) else { return nil }
      guard let placed = try claim(numbered) else { continue }
      if placed[0].transfers[0].makesTarget { series[name]?.note(sample, at: number) }
      return Placement(cargoes: placed, isRenamed: true)
    }
  }

  /// Another machine has chosen this name. It must not lead out of the folder, or be one of the hidden files that
  /// programs take their settings from.
  private func checkForeignName(of transfer: Transfer) throws(TransferError) {
    let inside = Bytes(transfer.target.dropFirst(root.count))
    let steps: [ArraySlice<UInt8>] = inside.split(separator: .slash, omittingEmptySubsequences: false)
    let mayBeHidden: Bool = FileKind(of: inside) != nil || inside.fileExtension == "xmp"
    guard !inside.contains(0), steps.dropLast(mayBeHidden ? 1 : 0).allSatisfy({ $0.first ?? .dot != .dot }) else {
      throw TransferError("\(transfer.source.escaped) was refused, since it would be called \(inside.escaped)")
    }
  }

  private func isUndecided(_ cargoes: [Cargo]) -> Bool {
    !operation.isDryRun && cargoes.contains { $0.transfers.contains { claims[folded($0.target)] != nil } }
  }

  /// Returns nil if the cargoes need another name.
  private func claim(_ cargoes: [Cargo]) throws(TransferError) -> [Cargo]? {
    var placed: [Cargo] = cargoes
    guard try fit(&placed) else { return nil }
    for transfer in placed.flatMap(\.transfers) where transfer.makesTarget {
      var claim: Transfer = transfer
      claim.content = nil
      claims[folded(transfer.target)] = claim
      note(transfer.target.fileName, in: transfer.target.folderPrefix)
    }
    return placed
  }

  /// Call this once all the names that were given out have been written, or have failed.
  func forgetClaims() { if !operation.isDryRun { claims = [:] } }

  private func named(_ cargoes: [Cargo], number: Int) -> [Cargo] {
    var sources: [Bytes: Bytes] = [:]
    return cargoes.map { cargo in
      let folder: Bytes = (root + cargo.place).folderPrefix
      // Two of a group may be given one name, as a JPEG and a PNG are when both are exported.
      var own: Int = number
      var targets: [Bytes]
      repeat {
        targets = cargo.names(withStem: cargo.place.fileName + Bytes(own > 1 ? "-\(own)" : "")).map { folder + $0 }
        own += 1
      } while zip(targets, cargo.transfers).contains { sources[folded($0)] ?? $1.source != $1.source }
      var placed: Cargo = cargo
      for (index, target) in targets.enumerated() {
        placed.transfers[index].target = target
        sources[folded(target)] = cargo.transfers[index].source
      }
      return placed
    }
  }

  /// Photos that are their own targets need nothing done.
  private func ifInPlace(_ cargoes: [Cargo]) -> [Cargo]? {
    let areInPlace: Bool = cargoes.allSatisfy { cargo in
      let photo: Transfer = cargo.transfers[0]
      return photo.content == nil && photo.arriving == nil && (try? FileStatus(ofEntry: photo.target).kind) == .file
        && entries.isSameEntry(photo.target, photo.source, mayWrite: !operation.isDryRun && operation.kind == .move)
        && !cargo.item.files[0].isLink
    }
    guard areInPlace else { return nil }
    return cargoes.map { cargo in
      var unmoved = Cargo(cargo.item, place: cargo.place)
      for index in unmoved.transfers.indices {
        unmoved.transfers[index].target = cargo.transfers[0].target.folderPrefix + unmoved.transfers[index].target
        unmoved.transfers[index].makesTarget = false
        unmoved.transfers[index].isInPlace = true
      }
      return unmoved
    }
  }

  /// Returns false if the cargoes need another name.
  private func fit(_ cargoes: inout [Cargo]) throws(TransferError) -> Bool {
    let targets = Set(cargoes.flatMap { $0.transfers.map(\.target) })
    for place in cargoes.indices {
      var kept: [Transfer] = []
      var hasItsMarks: Bool = false
      for var transfer in cargoes[place].transfers
      where transfer.role != .newSidecar || !hasItsMarks || cargoes[place].keepsDate {
        let exists: Bool = try attempt(on: transfer.target) { () throws(SystemError) in
          try Files.exists(transfer.target)
        }
        let isFree: Bool = !exists && claims[folded(transfer.target)] == nil
        guard try isFree ? !wouldMixUp(transfer, among: targets) : isThere(transfer) else { return false }
        transfer.makesTarget = isFree
        if transfer.role == .photo {
          let twin: Twin = isFree ? .lacksMarks : twin(at: transfer, of: cargoes[place])
          guard twin != .judgedOtherwise else { return false }
          if case .earlierCopy = twin { transfer.replacesMarks = true }
          let needsNoSidecar: Bool = twin == .hasMarks || twin == .earlierCopy(hasSidecar: true)
          hasItsMarks = needsNoSidecar && (kept.isEmpty || hasItsMarks)
        }
        transfer.isInPlace =
          !isFree && operation.kind == .move && transfer.arriving == nil
          && entries.isSameEntry(transfer.target, transfer.source, mayWrite: !operation.isDryRun)
        kept.append(transfer)
      }
      cargoes[place].transfers = kept
    }
    return true
  }

  /// Whether what has its name is identical. A link is not, since it may lead to the very file that is to go.
  func isThere(_ transfer: Transfer) throws(TransferError) -> Bool {
    let claim: Transfer? = claims[folded(transfer.target)]
    if let claim, claim.hash != nil || transfer.hash != nil { return claim.hash == transfer.hash }
    let occupant: Bytes = claim?.source ?? transfer.target
    return try attempt(on: occupant) { () throws(SystemError) in
      let status: FileStatus = try claim == nil ? FileStatus(ofEntry: occupant) : FileStatus(of: occupant)
      guard status.kind == .file, status.size == transfer.content?.count ?? transfer.file.size else { return false }
      if let arriving = transfer.arriving {
        return try WholeHash.of(fileAt: occupant, advance: advance) == arriving.hash
      }
      guard let content = transfer.content else {
        return try Files.areIdentical(transfer.source, occupant, advance: advance)
      }
      return try Files.read(occupant, limit: content.count) == content
    }
  }

  private func twin(at transfer: Transfer, of cargo: Cargo) -> Twin {
    guard let file = cargo.marks(of: transfer) else { return .hasMarks }
    let ours: Marks = file.values.over(file.record.embedded).differing(from: .blank)
    // A copy with no marks has nothing to bring, unless they were cleared after an earlier copying.
    let marksMatter: Bool = !ours.saysNothing || operation.kind == .move
    guard marksMatter || file.isInCatalog else { return .hasMarks }
    let request = PhotoRequest(
      photo: 0, id: claims[folded(transfer.target)]?.source ?? transfer.target, sources: .description)
    guard let there = try? store.load([request], urgency: .immediate).first?.files.first, there.problem == nil else {
      if marksMatter && !file.isInDoubt { return .judgedOtherwise }
      return ours.saysNothing ? .hasMarks : .lacksMarks
    }
    let theirs: Marks = there.record.shown.differing(from: .blank)
    let isUnmarked: Bool = theirs.saysNothing && there.sidecars.isEmpty
    let isMarkedLater: Bool = file.record.edited ?? 0 > there.record.edited ?? 0
    let wouldCondemn: Bool = !ours.ofSpare.differing(from: theirs.ofSpare).saysNothing
    if ours != theirs && !wouldCondemn && !file.isInDoubt
      && (isUnmarked || (isMarkedLater && store.hasOnlyMarks(there, copiedFrom: file.record.path)))
    {
      return .earlierCopy(hasSidecar: !there.sidecars.isEmpty)
    }
    guard marksMatter else { return .hasMarks }
    // Otherwise a keeper and its spare would become one file that is marked for removal.
    guard ours.ofSpare == theirs.ofSpare else { return .judgedOtherwise }
    var lacking: Marks = ours.differing(from: theirs)
    if lacking.tags?.subtracting(theirs.tags ?? .empty).isEmpty == true { lacking.tags = nil }
    if lacking.fields.contains(where: { $0 != .tags && theirs[$0] != nil }) { return .judgedOtherwise }
    return lacking.saysNothing ? .hasMarks : .lacksMarks
  }

  /// Whether a photo would be given a stranger's sidecar there, or a stranger this sidecar.
  private func wouldMixUp(_ transfer: Transfer, among targets: Set<Bytes>) -> Bool {
    let folder: Bytes = transfer.target.folderPrefix
    let name: Bytes = transfer.target.fileName
    func related(to some: Set<Bytes>) -> Set<Bytes> {
      Set(Set(some.flatMap(CompanionIndex.stems(ofShotsWith:))).flatMap { names[folder]?[$0] ?? [] })
    }
    // The second step finds the photo that a seeming version of ours really belongs to.
    let relatives: Set<Bytes> = related(to: related(to: [name]))
    let strangers: [Bytes] = relatives.filter { !targets.contains(folder + $0) }
    guard !strangers.isEmpty else { return false }
    let all: [Bytes] = strangers + targets.filter { $0.folderPrefix == folder }.map(\.fileName)
    let owner: Bytes? = all.filter { FileKind(of: $0) != nil && $0.withoutExtension == name.withoutExtension }
      .min { FolderListing.claim(of: $0).lexicographicallyPrecedes(FolderListing.claim(of: $1)) }
    guard transfer.role == .photo else {
      let index = CompanionIndex(of: all)
      let users: [Bytes] = all.filter { FileKind(of: $0) != nil && index.companions(of: $0).contains(name) }
      let isOnlyStrangers: Bool = !users.isEmpty && users.allSatisfy(strangers.contains)
      return isOnlyStrangers || (name.fileExtension == "xmp" && owner.map(strangers.contains) == true)
    }
    // A stranger that passed for its companion would go to the trash with it. One that another photo there shares would not.
    let index = CompanionIndex(of: strangers + [name])
    let shared = Set(strangers.filter { FileKind(of: $0) != nil }.flatMap(index.companions(of:)))
    if index.companions(of: name).contains(where: { FileKind(of: $0) != nil || !shared.contains($0) }) { return true }
    return strangers.contains { stranger in
      CompanionIndex.isNamed(stranger, after: name, among: relatives)
        || (owner == name && CompanionNames.isSidecar(stranger, sharingStemOf: name))
    }
  }

  private func list(_ folder: Bytes) throws(TransferError) {
    guard names[folder] == nil else { return }
    guard folder.resolved.joined(with: []).starts(with: root) else {
      throw TransferError("\(given(folder).escaped) is a link that leads out of \(self.folder.escaped)")
    }
    let found: [Bytes] = try attempt(on: folder) { () throws(SystemError) in
      let entries: [Folder.Entry] = try Files.exists(folder) ? Folder.entries(of: folder) : []
      return try entries.map(\.name) + CompanionNames.paths(near: folder, whichHolds: entries)
    }
    for name in found where Files.isDraftName(name) && !operation.isDryRun {
      Files.removeIfAbandoned(draft: folder + name)
    }
    names[folder] = [:]
    for name in found { note(name, in: folder) }
  }

  private func note(_ name: Bytes, in folder: Bytes) {
    for stem in CompanionIndex.stems(ofShotsWith: name) { names[folder]?[stem, default: []].append(name) }
  }
}
