import Host
import Metadata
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

  /// A missing or empty file says nothing.
  func read() throws(StoreError) -> XMPDocument {
    var bytes: Bytes = []
    do { bytes = try Files.read(path, limit: XMPDocument.mostBytes) } catch {
      if !error.isMissingFile { throw failure("cannot be read: \(error)") }
    }
    do { return try XMPDocument(bytes.isEmpty ? XMPDocument.emptyFile : bytes) } catch {
      throw failure("does not parse: \(error.reason)")
    }
  }

  /// Returns what it now says of those fields. One that does not parse is left alone.
  func write(_ change: Annotation) throws(StoreError) -> Annotation {
    let document: XMPDocument = try read()
    let current: Annotation = document.annotation
    let needed: Annotation = change.keeping(change.fields.filter { change[$0] != current[$0] })
    guard !needed.fields.isEmpty else { return change }
    let bytes: Bytes
    let result: Annotation
    do {
      bytes = try document.setting(needed)
      result = try XMPDocument(bytes).annotation
    } catch { throw failure("cannot be edited: \(error.reason)") }
    do { try Files.replace(path, with: bytes, isDurable: true) } catch { throw failure("cannot be written: \(error)") }
    return result.keeping(change.fields)
  }

  private func failure(_ text: String) -> StoreError { StoreError("\(path.fileName.escaped) \(text)") }
}

/// Finds sidecars from folder listings, which on a network mount is far quicker than trying each name.
final class SidecarFinder {
  private struct Listing {
    var sidecarsByStem: [Bytes: [Bytes]] = [:]
    /// For each stem, the picture that `IMG.xmp` belongs to.
    var owners: [Bytes: Bytes] = [:]
    /// When it must be read again.
    var expiry: Double = 0
  }

  private var listings: [Bytes: Listing] = [:]

  /// Forgets the listings, after something may have changed them.
  func refresh() { listings = [:] }

  /// Adds a sidecar that has just been made, which spares listing its folder again.
  func note(_ sidecar: Sidecar) {
    let name: Bytes = sidecar.path.fileName
    listings[sidecar.path.folderPrefix]?.sidecarsByStem[Self.key(name.withoutExtension), default: []].append(name)
  }

  /// The more specific name comes last. `IMG.xmp` belongs to one picture: a RAW, else a JPEG or HEIC, else the first.
  func sidecars(of photo: Bytes) throws(StoreError) -> [Sidecar] {
    let name: Bytes = photo.fileName
    let listing: Listing = try listing(of: photo.folderPrefix)
    let ownsStem: Bool =
      name.withoutExtension != name && listing.owners[name.withoutExtension] ?? name == name
    let stems: [(Bytes, Sidecar.Naming)] =
      (ownsStem ? [(name.withoutExtension, .replacingExtension)] : []) + [(name, .keepingExtension)]
    return stems.compactMap { stem, naming in
      // Where case variants exist side by side, the lower-case one is taken.
      listing.sidecarsByStem[Self.key(stem)]?.filter { $0.withoutExtension.withoutExtension == stem.withoutExtension }
        .max { $0.lexicographicallyPrecedes($1) }.map { Sidecar(path: photo.folderPrefix + $0, naming: naming) }
    }
  }

  private func listing(of folder: Bytes) throws(StoreError) -> Listing {
    let start: Double = Clock.now
    if let known = listings[folder], start < known.expiry { return known }
    var entries: [Folder.Entry] = []
    do { entries = try Folder.entries(of: folder.isEmpty ? [.dot] : folder) } catch {
      if !error.isMissingFile { throw StoreError("sidecars in \(folder.escaped) cannot be listed: \(error)") }
    }
    var listing: Listing = Listing()
    for name in entries.map(\.name) {
      if name.fileExtension == "xmp" {
        listing.sidecarsByStem[Self.key(name.withoutExtension), default: []].append(name)
      }
      guard FileKind(of: name) != nil else { continue }
      let rival: Bytes = listing.owners[name.withoutExtension] ?? name
      listing.owners[name.withoutExtension] =
        Self.claim(of: rival).lexicographicallyPrecedes(Self.claim(of: name)) ? rival : name
    }
    // A huge folder is listed less often, so that listing never takes more than a small share of the time.
    listing.expiry = Clock.now + 1 + 50 * (Clock.now - start)
    if listings.count > 256 { refresh() }
    listings[folder] = listing
    return listing
  }

  /// Sorts first for the picture with the best claim to `IMG.xmp`.
  private static func claim(of name: Bytes) -> Bytes {
    let kind: FileKind? = FileKind(of: name)
    return [kind == .raw ? 0 : kind == .companion ? 1 : 2] + name
  }

  private static func key(_ stem: Bytes) -> Bytes { stem.map(\.lowercased) }
}
