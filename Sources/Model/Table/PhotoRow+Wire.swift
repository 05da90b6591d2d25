import Geometry
import Photos
import Wire

// A library's rows cross a link by the thousand, so their usual parts are packed by hand. The rest is `Codable`.
extension PhotoRow: WireCoded {
  private struct Rarities: Codable {
    var file: TableCell<FileFacts>?
    var header: TableCell<FactRecord>?
    var marks: MarksCell?
    var likeness: TableCell<Likeness>?
    var raw: TableCell<PhotoIdentity>?
    var sharpness: TableCell<Double>?
    var contents: Contents?

    var isEmpty: Bool {
      file == nil && header == nil && marks == nil && likeness == nil && raw == nil && sharpness == nil
        && contents == nil
    }
  }

  package func write(to bytes: inout Bytes) {
    let hasPlainMarks: Bool =
      marks.rest.known != nil && marks.details == MarksCell.Details(edited: marks.edited.known ?? nil)
    let rare = Rarities(
      file: file.failure == nil ? nil : file, header: header.failure == nil ? nil : header,
      marks: hasPlainMarks || marks.saysTheSame(as: .pending) ? nil : marks,
      likeness: likeness.isPending ? nil : likeness,
      raw: raw.isPending ? nil : raw, sharpness: sharpness.isPending ? nil : sharpness, contents: contents)
    bytes.put(photo, file.known, header.known, hasPlainMarks ? marks.saidFields : nil)
    bytes.put(marks.edited.known ?? nil, rare.isEmpty ? nil : try? CodedValue(encoding: rare))
  }

  package init(from reader: inout WireReader) throws(Malformed) {
    self.init(blank: try reader.next())
    file = try FileFacts?(from: &reader).map(TableCell.known) ?? .pending
    header = try FactRecord?(from: &reader).map(TableCell.known) ?? .pending
    let said: Marks? = try reader.next()
    let edited: Double? = try reader.next()
    marks = said.map { MarksCell($0, details: MarksCell.Details(edited: edited)) } ?? .pending
    guard let coded = try CodedValue?(from: &reader) else { return }
    guard let rare = try? coded.decode(Rarities.self) else { throw Malformed() }
    file = rare.file ?? file
    header = rare.header ?? header
    marks = rare.marks ?? marks
    likeness = rare.likeness ?? .pending
    raw = rare.raw ?? .pending
    sharpness = rare.sharpness ?? .pending
    contents = rare.contents
  }

  /// Whether what has come from another machine fits a list of so many photos, and has numbers that can be added up.
  package func isSound(among count: Int) -> Bool {
    let identities: [FileIdentity?] = [file.known?.identity, raw.known?.file]
    return (0..<count).contains(photo) && marks.isSound && (0...1e6).contains(sharpness.known ?? 0)
      && identities.allSatisfy { (0..<1 << 44).contains($0?.size ?? 0) }
  }
}

extension MarksCell {
  package var isSound: Bool {
    let details: Details = details
    return saidFields.isSound
      && (details.ofEachFile + [details.otherwise, details.marksOfOriginal]).allSatisfy(\.isSound)
      && [0, 2].contains(details.ofEachFile.count) && (0...1e11).contains((edited.known ?? nil) ?? 0)
  }
}

extension FileFacts: WireValue {
  package func write(to bytes: inout Bytes) {
    bytes.put(
      identity.inode, identity.born, identity.size, identity.modified, Int(identity.links), Int(identity.handle))
    bytes.put(changed, isVerified)
    switch place {
    case .inFolder(let folder): bytes.put(true, folder)
    case .at(let path): bytes.put(false, path)
    }
  }

  package init(from reader: inout WireReader) throws(Malformed) {
    let identity = FileIdentity(
      inode: try reader.next(), born: try reader.next(), size: try reader.next(), modified: try reader.next(),
      links: Int32(truncatingIfNeeded: try Int(from: &reader)),
      handle: Int32(truncatingIfNeeded: try Int(from: &reader)))
    let changed: Int = try reader.next()
    let isVerified: Bool = try reader.next()
    let place: Place = try Bool(from: &reader) ? .inFolder(try reader.next()) : .at(try reader.next())
    self.init(identity, changed: changed, place: place, isVerified: isVerified)
  }
}

extension Marks: WireValue {
  package func write(to bytes: inout Bytes) {
    bytes.put(rating, label, title, note, tags?.text, className, turn?.rawValue)
  }

  package init(from reader: inout WireReader) throws(Malformed) {
    self.init(
      rating: try reader.next(), label: try reader.next(), title: try reader.next(), note: try reader.next(),
      tags: try String?(from: &reader).map(TagList.init(text:)), className: try reader.next(),
      turn: try Int?(from: &reader).map(Orientation.init(exif:)))
  }
}
