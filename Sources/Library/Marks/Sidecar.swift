import Decoding
import Host
import Metadata
import PhotoCollection
import Photos

/// When sidecars are written. They are always read.
package enum SidecarMode: String, CaseIterable, Sendable {
  case existing, always, never
}

/// An XMP file beside a photo.
struct Sidecar {
  enum Naming: Int {
    /// `IMG.xmp`, as Lightroom writes.
    case replacingExtension
    /// `IMG.CR2.xmp`, as darktable and digiKam write.
    case keepingExtension
  }

  let path: Bytes
  let naming: Naming

  /// The name that other programs look for.
  init(newFor photo: Bytes) {
    naming = FileKind(of: photo) == .raw ? .replacingExtension : .keepingExtension
    path = (naming == .keepingExtension ? photo : photo.withoutExtension) + Bytes(".xmp")
  }

  init(path: Bytes, naming: Naming) {
    self.path = path
    self.naming = naming
  }

  /// Returns what it now says of those fields. One that does not parse is left alone.
  func write(_ change: Marks) throws(StoreError) -> Marks {
    let document: XMPDocument
    do { document = try XMPDocument(sidecarAt: path) } catch { throw StoreError(describe(error.reason)) }
    let needed = change.differing(from: document.marks)
    guard !needed.saysNothing else { return change }
    let bytes: Bytes
    let result: Marks
    do {
      bytes = try document.setting(needed)
      result = try XMPDocument(bytes).marks
    } catch { throw StoreError(describe("cannot be edited: \(error.reason)")) }
    do { try Files.replace(path, with: bytes, isDurable: true) } catch {
      throw StoreError(describe("cannot be written: \(error)"))
    }
    return result.keeping(change.fields)
  }

  func describe(_ problem: String) -> String { "\(path.fileName.escaped) \(problem)" }
}
