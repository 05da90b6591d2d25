import Host
import LibraryAPI
import Model
import Photos
import Picker

/// Tells which photos' files have gone, come back or given way to others, as the library reads them again.
struct FileWatch {
  private let collection: OpenCollection
  /// Photos that were missing before any command ran. They have not been moved away, and their tiles go on saying so.
  private var missingAtFirst: Set<PhotoID>?
  /// What was at the paths of those that have gone.
  private var lastSeen: [PhotoID: [PhotoIdentity?]] = [:]
  /// The running command's photos, how they were at its start, and when that was, in nanoseconds since 1970.
  private var command: (photos: Set<PhotoID>, table: PhotoTable, time: Int)?

  init(collection: OpenCollection) { self.collection = collection }

  mutating func startCommand(on photos: [PhotoID]) {
    // Files are stamped by a clock that ticks only a few hundred times a second.
    command = (Set(photos), collection.table, Int((Clock.calendarTime - 0.01) * 1e9))
  }

  /// Returns the photos whose files were there in `shown` and are not now, among those that a command is about to get.
  mutating func gone(among photos: [PhotoID], since shown: PhotoTable) -> [PhotoID] {
    let table: PhotoTable = collection.table
    let gone: [PhotoID] = photos.filter { shown.version(of: $0) != nil && table.isMissing($0) }
    start(ignoring: gone)
    return gone
  }

  /// From now on, a file that is found missing has left the list.
  mutating func start(ignoring gone: [PhotoID] = []) {
    let table: PhotoTable = collection.table
    missingAtFirst = missingAtFirst ?? Set((0..<table.count).lazy.filter(table.isMissing)).subtracting(gone)
  }

  /// Returns the command's photos that it has replaced. An editor writes into the file or writes a new one, so only an
  /// older file has been moved there.
  mutating func endCommand() -> [PhotoID] {
    guard let (photos, before, time) = command.take() else { return [] }
    return photos.sorted().filter { photo in
      collection.table.replacements(of: photo, since: seen(photo, in: before)).contains {
        !$0.seen.isSameFile(as: $0.now) && $0.now.modified < time
      }
    }
  }

  /// Returns the photos that these events show to be other files than in `state`, except a running command's own.
  mutating func replaced(by events: [LibraryEvent], changed: Set<PhotoID>, since state: PickerState) -> [PhotoID] {
    let focus: PhotoID? = state.focusedPhoto
    var replaced: [PhotoID] = []
    for case .rows(let rows, _) in events {
      for photo in rows.lazy.map(\.photo)
      where photo < state.photos.count && (photo == focus || state.selection.contains(photo) || changed.contains(photo))
      {
        let before: [PhotoIdentity?] = seen(photo, in: state.photos)
        lastSeen[photo] = collection.table.isMissing(photo) ? before : nil
        if command?.photos.contains(photo) != true && !collection.table.replacements(of: photo, since: before).isEmpty {
          replaced.append(photo)
        }
      }
    }
    return replaced
  }

  /// Nothing counts as gone until the watch has been started.
  func goneAndBack(among photos: [PhotoID], in state: PickerState) -> (gone: [PhotoID], back: [PhotoID]) {
    guard let missingAtFirst else { return ([], []) }
    let vanished: Set<PhotoID> = state.settings.rule.presence.vanished
    let table: PhotoTable = collection.table
    func isMissing(_ photo: PhotoID) -> Bool {
      table.isMissing(photo) || (state.settings.printedPairs == .raw && table.isRawMissing(photo))
    }
    return (
      photos.filter { isMissing($0) && !missingAtFirst.contains($0) && !vanished.contains($0) },
      photos.filter { vanished.contains($0) && table.version(of: $0) != nil && !isMissing($0) }
    )
  }

  private func seen(_ photo: PhotoID, in table: PhotoTable) -> [PhotoIdentity?] {
    (table.isMissing(photo) ? lastSeen[photo] : nil) ?? table.identities(of: photo)
  }
}
