import Geometry
import Photos

/// What the files beside a photo add to what its own says: a date, a turn, a place, a Live Photo's video.
package struct Amendments {
  private let own: FactRecord
  private var taken: CaptureTime?
  private var orientation: Orientation?
  private var dateDoubt: String?
  private var sidecarDoubt: String?
  private var location: FactValue = .absent
  private var holdings: [Holding] = []
  /// The name of the Live Photo's video, in the photo's folder.
  package var liveVideo: Bytes?

  package init(to own: FactRecord) {
    self.own = own
    taken = own.taken
  }

  package var dateSource: CaptureTime.Source? { taken?.source }

  /// If two times are trusted alike, the one that is offered later wins.
  package mutating func offer(_ time: CaptureTime?) {
    guard let time, time.source <= taken?.source ?? time.source else { return }
    // Editors copy the camera's time to a sidecar, less its fraction, or with their own computer's zone.
    if let camera = own.taken, camera.source <= .video, time.source == .sidecar, time.span.contains(camera.clock.digits)
    {
      taken = camera
    } else {
      taken = time
    }
  }

  /// The RAW of a pair lends its sidecar's date, but not its orientation, which is for other pixels.
  /// One that is older than the photo does not date it. `modified` is in nanoseconds since 1970.
  package mutating func apply(sidecar: FactRecord, modified: Int?, isOwn: Bool = true) {
    if let time = sidecar.taken, modified.map(own.isNewer(thanSidecarOf:)) != true { offer(time) }
    holdings += sidecar.holdings
    if !sidecar[.location].isAbsent { location = sidecar[.location] }
    if isOwn { orientation = sidecar.statedOrientation ?? orientation }
  }

  /// What the RAW of a pair says itself.
  package mutating func apply(partner: FactRecord) {
    if let time = partner.taken, time.source < own.taken?.source ?? .createDate { offer(time) }
  }

  /// A sidecar that cannot be read may hold a correction. The date at hand still shows, but no filter relies on it.
  package mutating func doubtSidecar(because reason: String) {
    sidecarDoubt = sidecarDoubt ?? reason
    dateDoubt = dateDoubt ?? reason
  }

  /// The same goes for any other file that would date the photo.
  package mutating func doubtDate(because reason: String) { dateDoubt = dateDoubt ?? reason }

  /// The record for the table.
  package var record: FactRecord {
    var record: FactRecord = amended
    record.add(holdings)
    return record
  }

  private var amended: FactRecord {
    var values: [(tag: UInt16, value: FactValue)] = []
    if taken != own.taken { values.append((HeaderFact.taken.tag, FactValue(taken))) }
    if let dateDoubt { values.append((FactRecord.Field.dateDoubt.rawValue, .text(dateDoubt))) }
    if let sidecarDoubt { values.append((FactRecord.Field.sidecarDoubt.rawValue, .text(sidecarDoubt))) }
    if !location.isAbsent { values.append((HeaderFact.location.tag, location)) }
    if let liveVideo {
      values.append((HeaderFact.kind.tag, .text(ItemKind.live.rawValue)))
      values.append(
        (
          FactRecord.Field.liveVideo.rawValue,
          .text(String(String.UnicodeScalarView(liveVideo.map(Unicode.Scalar.init))))
        ))
    }
    return own.replacing(values).turned(by: own.turn(by: orientation) ?? .upright)
  }
}

extension FactRecord {
  /// What the picture is turned by, once it is upright as its own file says.
  package var turn: Orientation { Orientation(exif: self[field: .turn].integer ?? 1) }

  /// Returns the record with this turn in place of the one that it has, and with the shape that results.
  package func turned(by next: Orientation) -> FactRecord {
    guard next != turn else { return self }
    var values: [(tag: UInt16, value: FactValue)] = [
      (Field.turn.rawValue, next == .upright ? .absent : .integer(next.rawValue))
    ]
    if next.swapsAxes != turn.swapsAxes, let width = self[.width].integer, let height = self[.height].integer {
      values += [(HeaderFact.width.tag, .integer(height)), (HeaderFact.height.tag, .integer(width))]
    }
    return replacing(values)
  }

  package var sidecarDoubt: String? { self[field: .sidecarDoubt].text }

  /// Why the date may be wrong, or is not known.
  package var dateDoubt: String? { self[field: .dateDoubt].text }
  /// The name of a Live Photo's video. It is held as Latin-1, which keeps every byte.
  package var liveVideo: Bytes? {
    self[field: .liveVideo].text?.unicodeScalars.map { UInt8(truncatingIfNeeded: $0.value) }
  }
}
