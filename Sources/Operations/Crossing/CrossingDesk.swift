import Catalog
import Checking
import Decoding
import Host
import LibraryAPI
import Model
import Photos
import Storage

/// Answers the calls of an operation that involves another machine. Each blocks, and they must come one at a time.
package final class CrossingDesk: @unchecked Sendable {
  private let parts: FileOperations
  private var sender: Sender?
  private var probes: [NewFile?] = []

  package init(_ parts: FileOperations) { self.parts = parts }

  package func beginSending(_ operation: FileOperation, checkedBy check: ChoiceCheck) -> LibraryReply {
    let begun = Sender(operation, check: check, parts: parts)
    sender = begun
    return .shipment(begun.pack())
  }

  /// Returns nil if it is stopped while it waits for another run.
  package func answer(_ request: CrossingRequest) -> LibraryReply? {
    do { return try reply(to: request) } catch {
      return .refused((error as? TransferError)?.reason ?? (error as? StoreError)?.reason ?? "\(error)")
    }
  }

  private func reply(to request: CrossingRequest) throws -> LibraryReply? {
    let catalog: SharedCatalog = parts.store.catalog
    switch request {
    case .packMore: return .shipment(try begunSender().pack())
    case .read(let parcel, let offset, let count):
      return .bytes(try begunSender().read(parcel: parcel, offset: offset, count: count))
    case .release(let photos, let targets, let folder):
      return try begunSender().release(Set(photos), targets: targets, in: folder).map(LibraryReply.operated)
    case .forgetCopies(let targets): try catalog.forgetCopies(at: targets)
    case .expect(let shipment, let operation):
      return .lacking(try Receiver(shipment: shipment, operation: operation, parts: parts).lacking())
    case .store(let bytes, let offset, let part, let folder):
      try Receiver.store(bytes, at: offset, inPart: part, of: folder)
    case .land(let shipment, let operation):
      return Receiver(shipment: shipment, operation: operation, parts: parts).land().map { .landed($0, targets: $1) }
    case .listOriginals(let ticket):
      return .originals(
        try catalog.read { database throws(StoreError) in try database.originals(ofTicket: ticket) } ?? [])
    case .plantProbes(let folders):
      probes = folders.map { try? NewFile(in: $0) }
      return .paths(probes.map { $0?.path.fileName ?? [] })
    case .findFiles(let files): return .paths(files.filter(Self.isThere).map(\.path))
    case .undo(let ticket, let originals):
      let entry: UndoEntry?? = try catalog.read { database throws(StoreError) in try database.part(withTicket: ticket) }
      guard let id = entry??.id else { return .operated(OperationReport(nil, isUndoing: true)) }
      return parts.undo(id, skips: false, originals: originals).map(LibraryReply.operated)
    case .record(let journey):
      return try catalog.write { database throws(StoreError) in try database.begin(journey) }.map(LibraryReply.journey)
    case .complete(let id): try catalog.write { database throws(StoreError) in try database.completeOperation(id) }
    case .forget(let id):
      // A part that was done on this machine must not come up by itself afterwards.
      try catalog.write { database throws(StoreError) in
        try database.run(
          "DELETE FROM operations WHERE ticket / 2 = (SELECT ticket / 2 FROM operations WHERE id = ?)", [id])
      }
    }
    return .done
  }

  private func begunSender() throws(TransferError) -> Sender {
    guard let sender else { throw TransferError("the link has dropped meanwhile") }
    return sender
  }

  private static func isThere(_ file: OriginalFile) -> Bool {
    guard let hash = file.hash else { return (try? FileStatus(of: file.path).kind) == .file }
    return (try? WholeHash.of(fileAt: file.path) { _ in true })?.x == hash
  }
}
