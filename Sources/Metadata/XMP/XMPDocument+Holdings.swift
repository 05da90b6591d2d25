import Photos

extension XMPDocument {
  /// What it says beyond marks, dates, a position and what any program writes by itself.
  var holdings: [Holding] {
    var found: [Holding] = []
    for block in descriptions {
      found += block.attributes.compactMap { Holding(Self.kind(of: $0.name), of: $0.name, text: $0.value) }
      found += block.children.compactMap { property in
        // darktable keeps the steps that have been undone, and says apart how many apply.
        let applied: String? = value(property.name.namespace, property.name.local + "_end")
        let text: String = text(of: property)
        return Holding(
          Self.kind(of: property.name), of: property.name, text: text.trimmed.isEmpty ? "" : text + (applied ?? ""))
      }
    }
    for property in [XMPProperty.title, .description] {
      let shown: String? = value(of: property)?.trimmed
      found += entries(of: property).filter { $0 != shown }.compactMap { Holding(.comment, text: $0) }
    }
    found += Holding.dates(in: value(of: .dateCreated).map { String($0.prefix(19).prefix { $0 != "+" }) })
    for (property, separator) in XMPProperty.nestedTags {
      let keywords = TagList(keywords ?? [])
      found += entries(of: property).filter { $0.contains(separator) || !keywords.contains($0) }
        .compactMap { Holding(.tags, text: $0.split(separator: separator).joined(separator: "/")) }
    }
    return found
  }

  /// A structure is taken as it is written, so one that another program has laid out anew counts as another.
  private func text(of property: XMLElement) -> String {
    guard let list = property.children.first else {
      return property.attributes.map(\.value).joined() + property.textBytes.text
    }
    let isPlainList: Bool =
      ["Alt", "Bag", "Seq"].contains(list.name.local)
      && list.children.allSatisfy { $0.children.isEmpty && $0.attributes.allSatisfy { $0.name.local == "lang" } }
    guard !isPlainList else { return list.children.map(\.textBytes.text).joined(separator: ", ") }
    return Bytes(bytes[(property.startTag.lowerBound..<property.endTag.upperBound).clamped(to: bytes.indices)]).text
  }

  /// Nil for a property that is no loss, or that the table holds in another way.
  private static func kind(of name: XMLName) -> Holding.Kind? {
    let space: String = name.namespace
    guard !routineNames.contains(name.local), !routineSpaces.contains(where: space.hasPrefix) else { return nil }
    // darktable writes all of its other properties on import.
    if space == XMPProperty.darktableVersion.namespace { return name.local.hasSuffix("history") ? .edits : nil }
    if Self.mirrorSpaces.contains(where: space.hasPrefix) { return kindsByName[name.local] }
    return kindsByName[name.local] ?? kindsBySpace.first { space.hasPrefix($0.key) }?.value ?? .otherData
  }

  private static let routineNames: Set<String> = [
    "Rating", "RatingPercent", "Label", "title", "description", "subject", "hierarchicalSubject", "TagsList",
    "PickLabel",
    "ColorLabel", "LabelColor", "good", "pick", "CreateDate", "ModifyDate", "MetadataDate", "DateCreated",
    "CreatorTool",
    "format", "ColorMode", "ICCProfile", "SidecarForExtension", "LegacyIPTCDigest", "EmbeddedXMPDigest", "RawFileName",
    "Thumbnails", "lang",
  ]
  private static let routineSpaces: [String] = [
    Namespace.rdf, XMPProperty.className.namespace, "http://ns.adobe.com/xap/1.0/mm/",
    "http://www.gimp.org/xmp/", "http://ns.adobe.com/xmp/note/",
  ]
  /// These repeat the EXIF.
  private static let mirrorSpaces: [String] = [Namespace.exif, Namespace.tiff, "http://cipa.jp/exif/"]
  private static let kindsByName: [String: Holding.Kind] = [
    "rights": .copyright, "Copyright": .copyright, "creator": .creator, "Artist": .creator, "UserComment": .comment,
    "ImageDescription": .comment, "Regions": .faces, "RegionInfo": .faces, "PersonInImage": .faces, "Lens": .camera,
    "LensModel": .camera,
  ]
  private static let kindsBySpace: KeyValuePairs<String, Holding.Kind> = [
    XMPProperty.rawFileName.namespace: .edits, "http://ns.adobe.com/xap/1.0/rights/": .copyright,
    "http://ns.adobe.com/hdr-gain-map/": .gainMap, "http://ns.apple.com/HDRGainMap/": .gainMap,
    "http://ns.google.com/photos/1.0/depthmap/": .depthMap, "http://ns.google.com/photos/dd/": .depthMap,
    "http://ns.apple.com/depthData/": .depthMap,
  ]
}

extension Holding {
  /// A person's words, and a lens's name, are the same in EXIF, IPTC and XMP. Any other value means something only with its name.
  fileprivate init?(_ kind: Kind?, of name: XMLName, text: String) {
    guard let kind, !text.trimmed.isEmpty else { return nil }
    self.init(kind, text: [.copyright, .creator, .comment, .camera].contains(kind) ? text : name.local + "=" + text)
  }
}
