import Model
import Photos

/// The steps of an operation that involves another machine. Each comment names the reply.
package enum CrossingRequest: Codable, Sendable {
  // To the library that has the photos, which has answered `Act.operate` with the first shipment.

  /// Replies `shipment` with the next.
  case packMore
  /// Replies `bytes` with a part of the last shipment's parcel of this number.
  case read(parcel: Int, offset: Int, count: Int)
  /// These photos of the last shipment have arrived. A move now trashes them. Replies `operated`.
  case release([PhotoID], targets: [Bytes: Bytes], folder: Bytes)
  /// Replies `done`.
  case forgetCopies([Bytes])

  // To the library at the destination.

  /// Replies `lacking`.
  case expect(Shipment, FileOperation)
  /// Adds to a hidden file in the folder, which outlasts a cut. Replies `done`.
  case store(Bytes, offset: Int, part: UInt64, folder: Bytes)
  /// Gives the parcels their names, once they read back right. Replies `landed`.
  case land(Shipment, FileOperation)
  /// Replies `originals` with the files that those which came under this ticket were made from.
  case listOriginals(ticket: Int)

  // To either.

  /// Makes a hidden file in each folder, in place of the last ones. Replies `paths` with their names, or empty ones.
  case plantProbes([Bytes])
  /// Replies `paths` with those that are there.
  case findFiles([OriginalFile])
  /// Replies `operated`. What came from another machine goes only if its original is among these.
  case undo(ticket: Int, originals: Set<Bytes>)

  // To this machine's library, whose `--undo` must find the operation.

  /// Replies `journey` with it as it is on record. One that was cut short goes on under its ticket.
  case record(Journey)
  /// These two reply `done`.
  case complete(journey: Int)
  case forget(journey: Int)
}

/// An operation, or a change to an album, that involved another machine.
package struct Journey: Codable, Sendable {
  /// Nil for an album.
  package let kind: FileOperation.Kind?
  /// The hosts. Nil is this machine.
  package let source: String?
  package let destination: String?
  /// The destination as it was typed.
  package let folder: Bytes
  /// What `--remote-picksel` said.
  package let program: Bytes?
  /// The source's library knows its part by this even number, and the destination's by the next.
  package var ticket: Int = 2 * Int.random(in: 1..<1 << 61)
  /// Its entry in this machine's catalog, and when that was made.
  package var id: Int = 0
  package var started: Double = 0

  package init(
    _ kind: FileOperation.Kind?, from source: String?, to destination: String?, folder: Bytes, program: Bytes?
  ) {
    self.kind = kind
    self.source = source
    self.destination = destination
    self.folder = folder
    self.program = program
  }
}

package struct OriginalFile: Codable, Sendable {
  package let path: Bytes
  /// Half of its `WholeHash`, if the copy has the same bytes. Otherwise any file at the path will do.
  package let hash: UInt64?

  package init(path: Bytes, hash: UInt64? = nil) {
    self.path = path
    self.hash = hash
  }
}

/// Some photos that are ready to go to another machine, described without their bytes.
package struct Shipment: Codable, Sendable {
  package struct Item: Codable, Sendable {
    package let photo: PhotoID
    /// Its place in the destination, less any extension.
    package let place: Bytes
    /// The photo's own come first.
    package let parcels: [Parcel]
    package let keepsDate: Bool
    /// The frames of a panorama.
    package let frames: [Bytes]

    package init(photo: PhotoID, place: Bytes, parcels: [Parcel], keepsDate: Bool, frames: [Bytes]) {
      self.photo = photo
      self.place = place
      self.parcels = parcels
      self.keepsDate = keepsDate
      self.frames = frames
    }
  }

  /// The items of a group arrive together or not at all.
  package var groups: [[Item]] = []
  /// What the destination calls the machine that it comes from.
  package var origin: String = ""
  /// What was left out in packing, and why.
  package var report: OperationReport = OperationReport(nil)
  package var isLast: Bool = false

  package init() {}

  /// They are numbered in this order.
  package var parcels: [Parcel] { groups.joined().flatMap(\.parcels) }
}

/// One file of a shipment.
package struct Parcel: Codable, Sendable {
  /// What the catalog knows of a photo.
  package struct Record: Codable, Sendable {
    package let values: Marks
    package let embedded: Marks
    package let otherwise: Marks
    package let edited: Double?
    package let fingerprint: Int
    package let isInDoubt: Bool
    package let isInCatalog: Bool

    package init(
      values: Marks, embedded: Marks, otherwise: Marks, edited: Double?, fingerprint: Int, isInDoubt: Bool,
      isInCatalog: Bool
    ) {
      self.values = values
      self.embedded = embedded
      self.otherwise = otherwise
      self.edited = edited
      self.fingerprint = fingerprint
      self.isInDoubt = isInDoubt
      self.isInCatalog = isInCatalog
    }
  }

  package var role: String = ""
  /// Its absolute path where it comes from, and the same as the user would spell it.
  package var source: Bytes = []
  package var given: Bytes = []
  /// Its path from the photo's folder at the destination.
  package var name: Bytes = []
  /// The sources of the files that rely on it.
  package var users: [Bytes] = []
  package var size: Int = 0
  /// In nanoseconds since 1970. It is 0 for what has just been made.
  package var modified: Int = 0
  package var mode: UInt32 = 0
  package var hash: SIMD2<UInt64> = .zero
  /// A hash of a few parts, which tells most files apart at little cost.
  package var sample: UInt64?
  package var record: Record?

  package init() {}

  /// Names the hidden file that its bytes are gathered in. It is the same when the command is run again.
  package var part: UInt64 { source.stableHash(seed: hash.x) }
}
