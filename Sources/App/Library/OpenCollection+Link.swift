import Host
import LibraryAPI
import Model
import Photos

/// How the user's marks stand with a library on another machine.
struct LinkState {
  /// Why marks that were sent late were not given. No history has them, so each is reported at the end.
  var droppedMarks: [String] = []
  let outbox: Outbox?
  /// Why the link is down.
  fileprivate(set) var trouble: LinkTrouble?
  /// From a drop until all that was left unconfirmed has been sent late. New changes wait their turn meanwhile.
  fileprivate(set) var holdsChanges: Bool = false
  /// The changes that the present far end has made itself, and so can take back. Nil while it is the first.
  fileprivate var knownChanges: Set<ChangeID>?
  fileprivate let listed: Double = Clock.calendarTime
  /// The outbox is written here, so that no key waits for the disk.
  fileprivate let writer: ThreadPool = ThreadPool(limit: 1)

  init(_ traits: ListTraits) { outbox = traits.host.map { Outbox(for: $0, libraryID: traits.libraryID) } }
}

extension OpenCollection {
  /// Nothing may be filtered or trashed by marks that the user has already changed.
  func sendMarksOfEarlierRuns(isReadOnly: Bool) throws(Failure) {
    let paths: [Bytes] = link.outbox?.waiting ?? []
    // Whichever is stored first counts as the newer, so the latest go first.
    let marks: [LateMarks] = try paths.map(Outbox.marks).joined().sorted { $0.given > $1.given }
    guard !marks.isEmpty else { return }
    let subject: String = "the marks of \(counted(Set(marks.map(\.path)).count, "photo"))"
    guard !isReadOnly else {
      return report("\(subject) have yet to be sent, and this run changes nothing, so it does not see them")
    }
    guard case .texts(let notices) = try library.ask(.markLate(marks)) else { throw .unexpectedReply }
    for path in paths { Files.remove(path) }
    report("sent \(subject) that had been kept on this machine")
    for notice in notices { report(attributed(notice)) }
  }

  /// Returns the changes as the present far end can take them, or nil if they must wait.
  func outgoing(_ changes: [MarksChange]) -> [MarksChange]? {
    guard !link.holdsChanges else {
      link.writer.run { [outbox = link.outbox, marks = lateMarks] in outbox?.keep(marks) }
      return nil
    }
    guard let known = link.knownChanges else { return changes }
    link.knownChanges = known.union(changes.map(\.id))
    return changes.map { change in
      guard case .revert(let id) = change.edit, !known.contains(id), let edit = photos.reversal(of: id) else {
        return change
      }
      return MarksChange(id: change.id, photo: change.photo, edit: edit)
    }
  }

  func follow(_ trouble: LinkTrouble?) {
    link.trouble = trouble
    link.holdsChanges = true
    link.knownChanges = []
    changePhotos { $0.forgetSaveCounts() }
    _ = outgoing([])
    if trouble == nil { sendLateMarks() }
  }

  /// At the end of a run: writes down what is still unconfirmed. Returns false if there is nowhere to keep it.
  func keepUnsentMarks() -> Bool {
    let isKept = Guarded<Bool?>(nil)
    link.writer.run { [outbox = link.outbox, marks = lateMarks] in
      let result: Bool = outbox?.keep(marks) == true
      isKept.announce { $0 = result }
    }
    return isKept.wait { $0 }
  }

  private func attributed(_ notice: String) -> String { "on \(table.list.traits.host ?? ""): \(notice)" }

  private var lateMarks: [LateMarks] { photos.lateMarks(listed: link.listed).map(\.marks) }

  private func sendLateMarks() {
    let late = photos.lateMarks(listed: link.listed)
    guard !late.isEmpty else {
      _ = outgoing([])
      link.holdsChanges = false
      return
    }
    library.send(.markLate(late.map(\.marks))) { [unowned self] reply in
      guard case .texts(let notices) = reply else {
        if link.trouble == nil { noteTrouble(reply.refusal) }
        return
      }
      changePhotos { for (photo, ids, _) in late { $0.settle(ids, of: photo) } }
      noteDropped(lateMarks: notices.map(attributed))
      library.send(.fetch(.description, late.map(\.photo), .caption))
      sendLateMarks()
    }
  }
}
