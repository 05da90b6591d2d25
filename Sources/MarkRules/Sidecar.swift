import Photos

/// An XMP file beside a photo.
package struct Sidecar: Sendable {
  package enum Naming: Int, Sendable {
    /// `IMG.xmp`, as Lightroom writes.
    case replacingExtension
    /// `IMG.CR2.xmp`, as darktable and digiKam write.
    case keepingExtension

    /// What comes before `.xmp`.
    package func base(for photo: Bytes) -> Bytes { self == .keepingExtension ? photo : photo.withoutExtension }
  }

  package let path: Bytes
  package let naming: Naming

  package init(path: Bytes, naming: Naming) {
    self.path = path
    self.naming = naming
  }

  package func belongs(to photo: Bytes, saying content: SidecarContent) -> Bool {
    naming == .keepingExtension || content.mayBelong(to: photo)
  }

  package func describe(_ problem: String) -> String { "\(path.escaped) \(problem)" }
}
