import Host
import LibraryAPI
import Model
import Photos
import Tables

/// Gives each new path its `PhotoID`, and a repeated one none.
package final class PhotoRegistry: Sendable {
  private let ids: Guarded<IDTable>
  /// Apart from the table, so that reading it never waits while that grows.
  private let listed: Guarded<PhotoList>
  /// The deepest folder that holds the first so many photos, and some spellings of folders that lie in it.
  private let scope: Guarded<(count: Int, prefixes: Set<Bytes>, folder: Bytes?)> = Guarded((0, [], nil))
  private let post: PostEvent
  private let tableName: String?

  /// `opened` names the IDs to look out for. If they are the user's own paths, they match in any spelling.
  package init(_ opened: OpenedList, matchesAnySpelling: Bool, tableName: String?, post: @escaping PostEvent) {
    let list = PhotoList(traits: opened.traits)
    var ranks = Selection.ranks(ofPreselected: opened.preselected)
    let start = opened.start.map { [$0: 0] } ?? [:]
    let spellings = matchesAnySpelling ? (Spellings(exchange(&ranks, with: [:])), Spellings(start)) : nil
    ids = Guarded(
      IDTable(list: list, start: spellings == nil ? opened.start : nil, preselected: ranks, spellings: spellings))
    listed = Guarded(list)
    self.post = post
    self.tableName = tableName
  }

  /// The list and the rows of `--table`, with nothing read.
  package var emptyTable: PhotoTable { ids.withLock { PhotoTable(list: $0.list, rows: $0.rows) } }

  func replaceRows(with later: TableRows, of photos: [Int32]) {
    ids.withLock { ids in
      var rows: TableRows = later
      rows.assign(to: photos, replacing: ids.rows)
      ids.rows = rows
    }
  }

  package var list: PhotoList { listed.withLock { $0 } }
  package var count: Int { listed.withLock { $0.count } }

  /// The deepest folder that holds every photo so far. It is canonical, and ends in a slash.
  package var commonFolder: Bytes {
    let list: PhotoList = list
    guard list.traits.hasFiles else { return [] }
    return scope.withLock { scope in
      var last: Bytes?
      list.forEach(in: min(scope.count, list.count)..<list.count) { _, id, _ in
        let prefix = id.dropLast(id.fileName.count)
        guard last?.elementsEqual(prefix) != true else { return }
        last = Bytes(prefix)
        // Links are followed only for a folder that is not spelled as being inside an earlier one.
        guard let spelled = last, !scope.prefixes.contains(where: { !$0.isEmpty && spelled.starts(with: $0) }) else {
          return
        }
        let real: Bytes = (spelled + [.dot]).resolved.joined(with: [])
        let common: Bytes = Bytes(zip(scope.folder ?? real, real).prefix { $0 == $1 }.map(\.0)).folderPrefix
        scope.folder = common
        let inside: ArraySlice<UInt8> = real.dropFirst(common.count)
        if scope.prefixes.count < 16, spelled.suffix(inside.count) == inside {
          scope.prefixes.insert(Bytes(spelled.dropLast(inside.count)))
        }
      }
      scope.count = max(scope.count, list.count)
      return scope.folder ?? []
    }
  }

  /// Either file of a pair names the photo.
  package func photo(withID id: Bytes) -> PhotoID? { ids.withLock { $0.photo(withID: id) } }

  package func requests(for photos: [PhotoID], _ sources: Sources) -> [PhotoRequest] {
    requests(for: photos.map { ($0, sources) })
  }

  package func requests(for wanted: [(photo: PhotoID, sources: Sources)]) -> [PhotoRequest] {
    let list = list
    return wanted.map { PhotoRequest(photo: $0, id: list.id(of: $0), partner: list.partner(of: $0), sources: $1) }
  }

  /// Must come before the end of the list is announced.
  package func endList() {
    ids.withLock { ids in
      if let rows = ids.rows,
        let repeated = RepeatedRows.spelledOtherwise(in: ids.list, rows: rows, photo: ids.photo(withID:))
      {
        return refuse(repeated, in: &ids)
      }
      guard let ranks = ids.spellings?.preselected.matchesThroughLinks(in: ids.list), !ranks.isEmpty else { return }
      post(.listed(PhotoBlock(first: ids.list.count), preselected: ranks.map(\.photo), ranks: ranks.map(\.rank)))
    }
  }

  /// Starts from a list that the caller has already, and so tells it nothing. Returns false if the numbers would differ.
  package func adopt(_ known: KnownPhotos) -> Bool {
    var batch = PathBatch()
    batch.bytes = known.paths
    batch.partners = known.partners
    guard known.paths.last ?? 0 == 0 else { return false }
    return ids.withLock { ids in
      let block: PhotoBlock = ids.add(batch)
      _ = (ids.matchPreselected(in: block), ids.matchStart(in: block))
      listed.withLock { $0.append(block) }
      return ids.list.count == known.count
    }
  }

  package func add(_ batch: PathBatch) {
    ids.withLock { ids in
      guard !ids.isRefused else { return }
      var block = ids.add(batch)
      if let piece = batch.rows, let repeated = ids.attach(piece, of: batch, to: &block) {
        return refuse(repeated, in: &ids)
      }
      guard !block.photos.isEmpty else { return }
      let ranks: Selection.Ranks = ids.matchPreselected(in: block)
      let event = LibraryEvent.listed(
        block, preselected: ranks.map(\.photo), ranks: ranks.map(\.rank), start: ids.matchStart(in: block))
      // In one step, so that neither side can name a photo that the other has not heard of.
      listed.withLock { list in
        list.append(block)
        post(event)
      }
    }
    // A RAW stands alone if its JPEG was listed earlier without it.
    let raws: [Bytes] = ids.withLock { ids in batch.partners.values.filter { ids.photo(withID: $0) == nil } }
    if !raws.isEmpty { add(PathBatch(naturalOrder(of: raws).map { raws[$0] })) }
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
  package func partBrokenPairs(among photos: [PhotoID]) -> [PhotoID] {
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
