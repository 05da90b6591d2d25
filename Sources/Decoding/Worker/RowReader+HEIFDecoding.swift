import Codecs
import Host
import Metadata

extension RowReader {
  /// A HEIF's picture or its thumbnail, upright.
  static func heif(_ file: PhotoFile, _ header: Header, thumbnail: Bool) throws(CodecError) -> RowReader {
    try header.decoder?.require()
    do { return try RowReader(heif: file.libraryPath, mended: nil, thumbnail: thumbnail) } catch {
      guard !header.sharedReferences.isEmpty,
        let copy = try? MappedFile(copying: file.descriptor, length: file.count)
      else { throw error }
      defer { withExtendedLifetime(copy) {} }
      // libheif passes over a type of reference that it does not know.
      for place in header.sharedReferences { copy.bytes[place] = UInt8(ascii: "_") }
      return try RowReader(heif: file.libraryPath, mended: UnsafeRawBufferPointer(copy.bytes), thumbnail: thumbnail)
    }
  }
}
