import Host
import PhotoCollection
import Photos

/// Gives each new path its `PhotoID`, and a repeated one none.
final class PhotoRegistry: Sendable {
  private let ids: Guarded<IDTable>
  /// Apart from the table, so that reading it never waits while that grows.
  private let listed: Guarded<PhotoList>
  private let post: PostEvent
  private let tableName: String?

  init(_ options: LibraryOptions, post: @escaping PostEvent) {
    let list = PhotoList(arePlaceholders: options.placeholders != nil)
    var ranks = Selection.ranks(ofPreselected: options.preselected)
    let start = options.start.map { [$0: 0] } ?? [:]
    let spellings = options.matchesAnySpelling ? (Spellings(exchange(&ranks, with: [:])), Spellings(start)) : nil
    ids = Guarded(
      IDTable(list: list, start: spellings == nil ? options.start : nil, preselected: ranks, spellings: spellings))
    listed = Guarded(list)
    self.post = post
    tableName = options.feed.table?.name
  }

  var list: PhotoList { listed.withLock { $0 } }
  var count: Int { listed.withLock { $0.count } }

  /// Either file of a pair names the photo.
  func photo(withID id: Bytes) -> PhotoID? { ids.withLock { $0.photo(withID: id) } }

  func requests(for photos: [PhotoID], _ sources: Sources) -> [PhotoRequest] {
    requests(for: photos.map { ($0, sources) })
  }

  func requests(for wanted: [(photo: PhotoID, sources: Sources)]) -> [PhotoRequest] {
    let list = list
    return wanted.map { PhotoRequest(photo: $0, id: list.id(of: $0), partner: list.partner(of: $0), sources: $1) }
  }

  /// Must come before the end of the list is announced.
  func endList() {
    ids.withLock { ids in
      if let rows = ids.rows,
        let repeated = RepeatedRows.spelledOtherwise(in: ids.list, rows: rows, photo: ids.photo(withID:))
      {
        return refuse(repeated, in: &ids)
      }
      guard let ranks = ids.spellings?.preselected.matchesThroughLinks(in: ids.list), !ranks.isEmpty else { return }
      post(.listed(PhotoBlock(first: ids.list.count), preselected: ranks, start: nil))
    }
  }

  func add(_ batch: PathBatch) {
    ids.withLock { ids in
      guard !ids.isRefused else { return }
      var block = ids.add(batch)
      if let piece = batch.rows, let repeated = ids.attach(piece, of: batch, to: &block) {
        return refuse(repeated, in: &ids)
      }
      guard !block.photos.isEmpty else { return }
      let event = LibraryEvent.listed(
        block, preselected: ids.takePreselected(in: block), start: ids.takeStart(in: block))
      // In one step, so that neither side can name a photo that the other has not heard of.
      listed.withLock { list in
        list.append(block)
        post(event)
      }
    }
  }

  /// Makes each pair's RAW a photo of its own. Returns those.
  @discardableResult
  func part(_ pairs: [PhotoID]) -> [PhotoID] {
    guard !pairs.isEmpty else { return [] }
    let raws: [Bytes] = ids.withLock { ids in
      let raws: [Bytes] = pairs.compactMap(ids.list.partner(of:))
      for raw in raws { ids.partnerOwners[raw] = nil }
      ids.list.part(pairs)
      listed.withLock { list in
        list.part(pairs)
        post(.parted(pairs))
      }
      return raws
    }
    add(PathBatch(raws))
    return raws.compactMap(photo(withID:))
  }

  /// Parts those pairs of which one file has gone, and returns their RAWs.
  func partBrokenPairs(among photos: [PhotoID]) -> [PhotoID] {
    func isMissing(_ path: Bytes) -> Bool {
      do { _ = try FileStatus(of: path) } catch { return error.isMissingFile }
      return false
    }
    let list: PhotoList = list
    return part(photos.filter { list.partner(of: $0) != nil && list.files(of: $0).count(where: isMissing) == 1 })
  }

  private func refuse(_ repeated: RepeatedRows, in ids: inout IDTable) {
    if !exchange(&ids.isRefused, with: true) { post(.listFailed("\(tableName ?? ""): \(repeated.reason)")) }
  }
}
