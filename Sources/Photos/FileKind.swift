/// What a file's extension promises. Scans and pairing go by it; decoding goes by content.
package enum FileKind: Sendable {
  /// A JPEG or HEIC, which cameras write beside a RAW.
  case companion
  case raw
  case other

  package init?(of path: Bytes) {
    guard let kind = Self.byExtension[Self.packedExtension(of: path)] else { return nil }
    self = kind
  }

  private static let extensions: [(kind: FileKind, names: String)] = [
    (.companion, "jpg jpeg jpe jfif heic heif hif"),
    (.other, "png apng webp gif tif tiff bmp avif jxl mpo"),
    (.raw, "3fr arw bay cap cr2 cr3 crw dcr dcs dng drf eip erf fff gpr iiq k25 kdc mdc mef mos mrw nef nrw"),
    (.raw, "orf ori pef ptx pxn raf raw rw2 rwl rwz sr2 srf srw x3f"),
  ]

  private static let byExtension: [UInt32: FileKind] = Dictionary(
    uniqueKeysWithValues: extensions.flatMap { kind, names in
      names.split(separator: " ").map { (packedExtension(of: Bytes("a.\($0)")), kind) }
    })

  /// An extension of up to four letters as a number, or 0. A scan asks this of every name, so it makes no string.
  private static func packedExtension(of path: Bytes) -> UInt32 {
    guard let dot = path.lastIndex(of: .dot), dot > 0, path[dot - 1] != .slash, path.count - dot <= 5 else { return 0 }
    return path[(dot + 1)...].reduce(0) { $0 << 8 | UInt32($1.lowercased) }
  }
}

/// Which files of a RAW+JPEG pair are printed.
package enum PairMode: String, CaseIterable, Sendable {
  case both, raw, jpeg, separate
}
