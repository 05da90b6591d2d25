import Catalog
import Host
import LibraryAPI
import Model
import Photos
import Storage

// A journey's entry has, in place of a folder, its kind, its two hosts, its folder and its program, with NULs between.
extension Database {
  /// The entry with this ID, or else the one that `--undo` takes next, if that is a journey.
  package func journey(withID id: Int?) throws(StoreError) -> Journey? {
    guard let entry = try undoEntry(withID: id), case .journey = entry.subject, let ticket = entry.ticket else {
      return nil
    }
    let fields: [Bytes] = entry.target.split(separator: 0, omittingEmptySubsequences: false).map(Bytes.init)
    guard fields.count == 5 else { throw StoreError("the record of the last operation is damaged") }
    var journey = Journey(
      FileOperation.Kind(rawValue: fields[0].text), from: fields[1].text.nonEmpty, to: fields[2].text.nonEmpty,
      folder: fields[3], program: fields[4].isEmpty ? nil : fields[4])
    journey.ticket = ticket
    journey.id = entry.id
    journey.started = entry.started
    return journey
  }

  /// The last one goes on if it was the same and was cut short, so that one undoing reverses both.
  func begin(_ journey: Journey) throws(StoreError) -> Journey? {
    let names: [String?] = [journey.kind?.rawValue, journey.source, journey.destination]
    let target = Bytes(
      (names.map { Bytes($0 ?? "") } + [journey.folder, journey.program ?? []]).joined(separator: [0]))
    let unfinished: [UndoEntry] = try undoEntries(
      "WHERE id = ? AND kind = 'remote' AND NOT is_complete AND folder = ? AND started > ?",
      [undoEntry(withID: nil)?.id, target, Clock.calendarTime - 86_400])
    if let entry = unfinished.first, journey.kind != nil { return try self.journey(withID: entry.id) }
    return try self.journey(
      withID: addUndoEntry(.journey, target: target, at: Clock.calendarTime, ticket: journey.ticket).id)
  }

  /// This machine's part of a journey.
  func part(withTicket ticket: Int) throws(StoreError) -> UndoEntry? {
    try undoEntries("WHERE ticket = ? AND kind != 'remote' ORDER BY id DESC", [ticket]).first
  }

  /// The files on another machine that the files of this part were made from.
  func originals(ofTicket ticket: Int) throws(StoreError) -> [OriginalFile] {
    guard let entry = try part(withTicket: ticket), case .files(let kind) = entry.subject else { return [] }
    return try groups(of: entry.id).flatMap(\.transfers).filter { $0.source.isElsewhere && $0.role != .newSidecar }.map
    {
      // A sidecar may have been given the catalog's marks on its way.
      OriginalFile(path: $0.source, hash: kind.makesJPEGs || $0.source.fileExtension == "xmp" ? nil : $0.hash)
    }
  }
}
