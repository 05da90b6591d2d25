import Host
import PhotoCollection
import Photos

/// Answers requests about albums, in order, without holding up any rating.
final class AlbumStore: Sendable {
  private let inOrder: ThreadPool = ThreadPool(limit: 1)
  private let fingerprinting: ThreadPool = ThreadPool(limit: 4, yieldsToKeys: true)
  private let catalog: SharedCatalog
  private let source: any PhotoSource
  private let registry: PhotoRegistry
  private let unsaved: UnsavedWork
  private let post: PostEvent
  private let photosAdded: @Sendable () -> Void

  init(
    catalog: SharedCatalog, source: any PhotoSource, registry: PhotoRegistry, unsaved: UnsavedWork,
    post: @escaping PostEvent, photosAdded: @escaping @Sendable () -> Void
  ) {
    self.catalog = catalog
    self.source = source
    self.registry = registry
    self.unsaved = unsaved
    self.post = post
    self.photosAdded = photosAdded
  }

  func handle(_ request: AlbumRequest) {
    unsaved.begin()
    inOrder.run { [self] in
      do throws(StoreError) { try perform(request) } catch { post(.albumRefused(error.reason)) }
      unsaved.end()
    }
  }

  private func perform(_ request: AlbumRequest) throws(StoreError) {
    switch request {
    case .list: post(.albums(try catalog.use { catalog throws(StoreError) in try catalog.albums() }))
    case .save(let name, let photos): try save(photos, as: name)
    case .open(let name, let limit): try open(name, limit: limit)
    case .members(let name): post(.albumMembers(name: name, members(of: name)))
    case .rename(let name, let newName):
      try catalog.use { catalog throws(StoreError) in try catalog.renameAlbum(name, to: newName) }
    case .delete(let name): try catalog.use { catalog throws(StoreError) in try catalog.deleteAlbum(name) }
    }
  }

  /// The album is on disk at once. The fingerprints that let it follow a rename come after, as the files are read.
  private func save(_ photos: [PhotoID], as name: String) throws(StoreError) {
    let list = StoredList(photos, of: registry.list)
    try catalog.use { catalog throws(StoreError) in try catalog.saveAlbum(named: name, list) }
    guard list.placeholders == 0 else { return post(.albumSaved(name: name)) }
    unsaved.begin(photos.count + 1)
    fingerprinting.run { [self] in
      var fingerprints = [UInt64](repeating: 0, count: photos.count)
      source.inspect(registry.requests(for: photos, [.file, .header]), urgency: .ahead) { inspections in
        for inspection in inspections { fingerprints[inspection.index] = inspection.file.fingerprint ?? 0 }
        unsaved.end(inspections.count)
      }
      do throws(StoreError) {
        try catalog.use { catalog throws(StoreError) in try catalog.setFingerprints(fingerprints, ofAlbumHolding: list)
        }
        post(.albumSaved(name: name))
      } catch {
        post(.albumRefused("\(name) will not follow renamed photos: \(error.reason)"))
      }
      unsaved.end()
    }
  }

  private func open(_ name: String, limit: Int?) throws(StoreError) {
    let stored = try catalog.use { catalog throws(StoreError) in try catalog.album(named: name) }
    let list = registry.list
    guard (stored.placeholders > 0) == list.arePlaceholders else {
      throw StoreError("\(name) is of other photos: open it with --album")
    }
    let batch = stored.spelled(as: list) { registry.photo(withID: $0) != nil }
    if let limit, batch.paths.count > limit {
      throw StoreError("\(name) is too large: at most \(limit) can be selected")
    }
    if !list.arePlaceholders {
      registry.add(batch)
      photosAdded()
    }
    post(.albumOpened(name: name, batch.paths.compactMap(registry.photo(withID:))))
  }

  private func members(of name: String) -> TableCell<AlbumMembers> {
    do {
      let (list, fingerprints) = try catalog.use { catalog throws(StoreError) in
        (try catalog.album(named: name), try catalog.fingerprints(ofAlbum: name))
      }
      return .known(try list.members(fingerprints: fingerprints))
    } catch {
      return .failed(ReadFailure(.unreadable, error.reason))
    }
  }
}
