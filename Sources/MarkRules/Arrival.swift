import Model
import Photos

/// A photo that picksel itself has put at a new path, so that there is no need to weigh evidence of whose marks it gets.
package struct Arrival {
  package let path: Bytes
  /// The file's record as it was at the old path.
  package let record: PhotoRecord
  package let values: Marks
  /// Whether the old path is given up, so that its place in albums passes on too.
  package let isMove: Bool
  /// Whether an identical file was there already, whose own marks stay.
  package var wasThere: Bool = false
  /// Whether those are only what an earlier copying gave it, and so give way.
  package var replacesMarks: Bool = false

  package init(
    path: Bytes, record: PhotoRecord, values: Marks, isMove: Bool, wasThere: Bool = false, replacesMarks: Bool = false
  ) {
    self.path = path
    self.record = record
    self.values = values
    self.isMove = isMove
    self.wasThere = wasThere
    self.replacesMarks = replacesMarks
  }
}

extension FileMarks {
  /// Gives the file the marks that picksel has brought along with it.
  package mutating func receive(_ arrival: Arrival) {
    needsRecord = true
    if record.lineage == nil && arrival.record.lineage != nil {
      if arrival.isMove { record.lineage = arrival.record.lineage }
      record.hasInheritedAlbums = !arrival.isMove || arrival.wasThere || arrival.record.hasInheritedAlbums
    }
    if arrival.record.id != record.id { noteAncestor(arrival.record) }
    guard !arrival.wasThere else { return join(arrival) }
    // Whatever was made of the sidecars that came with it, it has just what it had.
    record.values = arrival.values
    record.edited = arrival.record.edited
    record.otherwise = arrival.record.otherwise
    journal.removeAll { $0.field != nil || $0.source == JournalEntry.Source.leftBehind.rawValue }
    notices = []
    if arrival.record.path.isElsewhere {
      journal.append(JournalEntry(.copy, from: arrival.record.path, to: record.path))
    }
  }

  private mutating func join(_ arrival: Arrival) {
    guard arrival.replacesMarks else {
      var values: Marks = arrival.values.differing(from: .blank)
      values.tags = values.tags.map((record.shown.tags ?? .empty).union)
      record.edited = record.edited ?? arrival.record.edited
      return change(values.fields, to: values, by: .copy)
    }
    let values: Marks = arrival.values.differing(from: record.shown)
    record.edited = arrival.record.edited ?? record.edited
    change(values.fields, to: values, by: .copy)
    journal.append(JournalEntry(.copy, from: arrival.record.path, to: record.path))
  }
}
