import Decoding
import Host
import Metadata
import PhotoCollection
import Photos

/// When sidecars are written. They are always read.
package enum SidecarMode: String, CaseIterable, Sendable {
  case existing, always, never
}

/// What a RAW's new sidecars are called.
package enum SidecarNames: String, CaseIterable, Sendable {
  case both, adobe, darktable
}

/// An XMP file beside a photo.
struct Sidecar {
  enum Naming: Int {
    /// `IMG.xmp`, as Lightroom writes.
    case replacingExtension
    /// `IMG.CR2.xmp`, as darktable and digiKam write.
    case keepingExtension

    /// What comes before `.xmp`.
    func base(for photo: Bytes) -> Bytes { self == .keepingExtension ? photo : photo.withoutExtension }
  }

  let path: Bytes
  let naming: Naming

  func belongs(to photo: Bytes, saying content: SidecarContent) -> Bool {
    naming == .keepingExtension || content.mayBelong(to: photo)
  }

  /// Returns what it now says. One that does not parse is left alone. `photo` is named in a new one that needs it.
  func write(_ change: Marks, for photo: Bytes) throws(StoreError) -> SidecarContent {
    let document: XMPDocument
    do { document = try XMPDocument(sidecarAt: path) } catch { throw StoreError(describe(error.reason)) }
    let content = document.content
    // An importer's default, and a flag that hides the shared property, have to be written over too.
    let needed = change.keeping(
      change.fields.filter { content.decisions(over: Marks())[$0] != change[$0] || content.standard[$0] != change[$0] })
    guard !needed.saysNothing else { return content }
    let isAmbiguous = content.isEmptyFile && naming == .replacingExtension
    let bytes: Bytes
    let result: SidecarContent
    do {
      bytes = try document.setting(needed, photoExtension: isAmbiguous ? photo.fileExtension : nil)
      result = try XMPDocument(bytes).content
    } catch { throw StoreError(describe("cannot be edited: \(error.reason)")) }
    do { try Files.replace(path, with: bytes, isDurable: true) } catch {
      throw StoreError(describe("cannot be written: \(error)"))
    }
    return result
  }

  func describe(_ problem: String) -> String { "\(path.fileName.escaped) \(problem)" }
}
