import Geometry
import Photos

/// What belongs to a picture wherever it goes: who made it, on what terms, and how a viewer wraps it round a sphere.
package struct PictureFacts: Sendable {
  /// The values of XMP properties, by their names.
  package var values: [String: [String]] = [:]

  private static let credits: [XMPProperty] = [.creator, .rights, .credit, .usageTerms, .webStatement, .isMarked]
  /// These GPano properties count pixels of the picture, across it or down it.
  private static let lengths: [(name: String, isAcross: Bool)] = [
    ("FullPanoWidthPixels", true), ("CroppedAreaImageWidthPixels", true), ("CroppedAreaLeftPixels", true),
    ("FullPanoHeightPixels", false), ("CroppedAreaImageHeightPixels", false), ("CroppedAreaTopPixels", false),
  ]
  private static let panorama: [XMPProperty] =
    (lengths.map(\.name) + [
      "ProjectionType", "UsePanoramaViewer", "PoseHeadingDegrees", "PosePitchDegrees", "PoseRollDegrees",
      "InitialViewHeadingDegrees", "InitialViewPitchDegrees", "InitialViewRollDegrees", "InitialHorizontalFOVDegrees",
      "InitialVerticalFOVDegrees", "InitialCameraDolly",
    ]).map { XMPProperty(namespace: XMPDocument.Namespace.panorama, prefix: "GPano", name: $0) }

  package init() {}

  /// XMP wins over IPTC and PNG's texts, and those over EXIF.
  package init(of header: Header) {
    values[XMPProperty.creator.name] = header.creators.isEmpty ? header.exif.text(0x13B).map { [$0] } : header.creators
    values[XMPProperty.rights.name] = (header.rights ?? header.exif.text(0x8298)).map { [$0] }
    for document in header.xmp { take(from: document) }
  }

  var creator: String? { values[XMPProperty.creator.name]?.joined(separator: "; ") }
  var rights: String? { values[XMPProperty.rights.name]?.first }

  /// Makes it a part of a level sphere, which is `circle` pixels around.
  package mutating func place(at part: Rect, onSphereOf circle: Int) {
    for property in Self.panorama { values[property.name] = nil }
    let numbers: [Int] = [circle, part.width, part.x, circle / 2, part.height, part.y]
    for (length, number) in zip(Self.lengths, numbers) { values[length.name] = [String(number)] }
    values["ProjectionType"] = ["equirectangular"]
    values["UsePanoramaViewer"] = ["True"]
  }

  /// What the document says replaces what was known.
  package mutating func take(from document: XMPDocument) {
    for property in Self.credits + Self.panorama {
      let listed: [String] = property.layout.holdsSeveral ? document.entries(of: property) : []
      let texts: [String] = listed.isEmpty ? [document.value(of: property)?.trimmed ?? ""] : listed
      if texts.contains(where: { !$0.isEmpty }) { values[property.name] = texts.filter { !$0.isEmpty } }
    }
  }

  /// Returns the document with these facts in it, for the picture at this size. A picture that has been turned is no
  /// longer a projection of a sphere.
  func added(to document: XMPDocument, size: Size, isTurned: Bool) throws(XMPError) -> XMPDocument {
    var document: XMPDocument = document
    let scaled: [String: [String]] = values.merging(lengths(at: size)) { $1 }
    for property in Self.credits + (isTurned ? [] : Self.panorama) {
      if let texts = scaled[property.name] { document = try document.setting(property, to: texts) }
    }
    return document
  }

  /// Viewers refuse a sphere whose stated size is not the picture's own.
  private func lengths(at size: Size) -> [String: [String]] {
    func pixels(_ name: String) -> Double? {
      values[name]?.first.flatMap(Double.init).flatMap { abs($0) < 1e9 ? $0 : nil }
    }
    var scaled: [String: [String]] = [:]
    for (name, isAcross) in Self.lengths {
      let side: String = isAcross ? "WidthPixels" : "HeightPixels"
      guard let old = pixels(name), let shown = pixels("CroppedAreaImage" + side) ?? pixels("FullPano" + side),
        shown >= 1
      else { continue }
      scaled[name] = [String(Int((old * Double(isAcross ? size.width : size.height) / shown).rounded()))]
    }
    return scaled
  }
}
