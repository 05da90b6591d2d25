/// What a file's extension promises. Scans and pairing go by it; decoding goes by content.
package enum FileKind: Sendable {
  /// A JPEG or HEIC, which cameras write beside a RAW.
  case companion
  case raw
  case picture

  package init?(of path: Bytes) {
    guard let kind = Self.byExtension[path.fileExtension] else { return nil }
    self = kind
  }

  private static let extensions: [(kind: FileKind, names: String)] = [
    (.companion, "jpg jpeg jpe jfif heic heif hif"),
    (.picture, "png apng webp gif tif tiff bmp avif jxl mpo"),
    (.raw, "3fr arw bay cap cr2 cr3 crw dcr dcs dng drf eip erf fff gpr iiq k25 kdc mdc mef mos mrw nef nrw"),
    (.raw, "orf ori pef ptx pxn raf raw rw2 rwl rwz sr2 srf srw x3f"),
  ]

  private static let byExtension: [String: FileKind] = Dictionary(
    uniqueKeysWithValues: extensions.flatMap { kind, names in names.split(separator: " ").map { (String($0), kind) } })
}

/// Which files of a RAW+JPEG pair are printed.
package enum PairMode: String, CaseIterable, Sendable {
  case both, raw, jpeg, separate
}
