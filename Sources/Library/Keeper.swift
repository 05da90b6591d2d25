import Host
import Photos

/// Does all reading and writing of the catalog and sidecars on a thread of its own, off the input path.
package final class Keeper {
  package enum Request: Sendable {
    case read([Subject])
    case store(Subject, Annotation)
    /// Files may have changed.
    case refresh
    case listAlbums
    case saveAlbum(String, StoredList)
    case openAlbum(String)
    case albumMembers(String)
    case renameAlbum(String, to: String)
    case deleteAlbum(String)
    /// `sources` names what was opened. `resumed` is the run that this one continues.
    case beginRun(sources: Bytes, resumed: Int?)
    case saveRun(arrived: StoredList, RunProgress)
    /// Tries once more to save what could not be saved, then answers.
    case finish
  }

  package enum Answer: Sendable {
    case read(Item, Annotations.Reading)
    case stored(Item, Annotations.Reading)
    case albums([AlbumSummary])
    case album(String, StoredList)
    case albumMembers(String, AlbumMembers)
    case unfinishedSelection(count: Int)
    case done(String)
    case refused(String)
    /// What is not being saved, or nil when all is well again.
    case trouble(String?)
    case finished(unsavedChanges: Int)
  }

  package struct Configuration: Sendable {
    package var folder: Bytes?
    package var sidecars: SidecarMode
    package var isReadOnly: Bool
    package var factsOfFile: @Sendable (Bytes) -> PhotoFacts

    package init(
      folder: Bytes?, sidecars: SidecarMode, isReadOnly: Bool, factsOfFile: @escaping @Sendable (Bytes) -> PhotoFacts
    ) {
      self.folder = folder
      self.sidecars = sidecars
      self.isReadOnly = isReadOnly
      self.factsOfFile = factsOfFile
    }

    package func annotations(in catalog: Catalog) -> Annotations {
      Annotations(catalog: catalog, mode: sidecars, isReadOnly: isReadOnly, factsOfFile: factsOfFile)
    }
  }

  package let answers: Mailbox<Answer>
  private let requests: Mailbox<Request>

  package init(_ configuration: Configuration) throws(SystemError) {
    let (requests, answers): (Mailbox<Request>, Mailbox<Answer>) = (try Mailbox(), try Mailbox())
    (self.requests, self.answers) = (requests, answers)
    try startThread { KeeperThread(configuration, answer: answers.send).serve(requests) }
  }

  package func send(_ request: Request) { requests.send(request) }
}
