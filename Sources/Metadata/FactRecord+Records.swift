import Geometry
import Photos

// The records that workers make of each kind of file.
extension FactRecord {
  /// A photo's record. `problem` is why it will not decode, if the header shows that.
  package init(
    _ header: Header, fingerprint: UInt64?, shot: Shot? = nil, problem: String? = nil, lacksLibrary: Bool = false
  ) {
    self.init()
    add(FactValue(fingerprint.map(Int.init(truncatingIfNeeded:))), as: .fingerprint)
    add(FactValue(problem), as: .problem)
    add(header.marks, as: .marks)
    add(FactValue(shot.map { $0.moment << 1 | ($0.isStoredWide ? 1 : 0) }), as: .shot)
    for fact in HeaderFact.allCases { add(header.value(of: fact), tag: fact.tag) }
    if lacksLibrary { add(.integer(1), as: .lacksLibrary) }
    let orientation: Orientation = header.builtInTurn.followed(by: header.orientation)
    if orientation != .upright { add(.integer(orientation.rawValue), as: .orientation) }
    if let tagged = header.exif.number(0x112), tagged != orientation.rawValue {
      add(.integer(tagged), as: .taggedOrientation)
    }
    add(FactValue(header.liveID), as: .liveID)
    if header.hasMorePictures || header.format == .raw || header.format == .gif { add(.integer(1), as: .holdsMore) }
    if header.isCutShort { add(.integer(1), as: .isCutShort) }
    let branches: [String] = TagList(header.xmp.flatMap(\.branches)).words
    if !branches.isEmpty { add(.texts(branches), as: .tagBranches) }
    if header.isScan { add(.integer(1), as: .isScan) }
  }

  package init(sidecar document: XMPDocument) {
    self.init(document.content)
    add(FactValue(document.taken(originalFrom: .sidecar)), tag: HeaderFact.taken.tag)
    add(FactValue(place: document.location), tag: HeaderFact.location.tag)
    add(FactValue(document.orientation?.rawValue), as: .orientation)
    add(document.holdings)
  }

  package init(_ file: DateFile) {
    self.init()
    add(FactValue(file.taken), tag: HeaderFact.taken.tag)
    add(FactValue(file.title), as: .name)
  }
}

extension Header {
  fileprivate func value(of fact: HeaderFact) -> FactValue {
    switch fact {
    case .width: FactValue(size?.width)
    case .height: FactValue(size?.height)
    case .taken: FactValue(taken)
    case .camera: FactValue(camera)
    case .panorama: FactValue(isPanorama.map { $0 ? 1 : 0 })
    case .lens: FactValue(exif.text(0xA434))
    case .shutter: FactValue(exif.fraction(0x829A))
    case .aperture: FactValue(measured: exif.fraction(0x829D), places: exif.fraction(0x829D) ?? 1 < 1 ? 2 : 1)
    case .iso: FactValue(isoSpeed)
    case .focal: FactValue(measured: exif.fraction(0x920A), places: 1)
    case .kind: .text(kind.rawValue)
    case .duration: FactValue(measured: duration, places: 3)
    case .screenshot: isScreenshot ? .integer(1) : .absent
    case .serial: FactValue(exif.text(0xA431) ?? exif.text(0xC62F))
    case .exposureBias: FactValue(exif.fraction(0x9204))
    case .location: FactValue(place: location)
    case .sphere: sphere.map(FactValue.init) ?? .absent
    // The standard's own tag knows only of exposure brackets.
    case .declaredSeries: FactValue((declaredSeries ?? (exif.number(0xA402) == 2 ? .bracket : nil))?.rawValue)
    case .sequenceNumber: FactValue(sequenceNumber == 0 ? nil : sequenceNumber)
    }
  }

  private var isPanorama: Bool? {
    hasPanoramaTags ? true : size.map { $0.isPanoramic && format != .video && !isScreenshot }
  }

  /// The usual tag has 16 bits, so a higher speed is recorded as the recommended exposure index.
  private var isoSpeed: Int? {
    let usual: Int? = exif.number(0x8827)
    let speed: Int? = usual == 65_535 ? exif.number(0x8832) ?? usual : usual
    return speed == 0 ? nil : speed
  }
}
