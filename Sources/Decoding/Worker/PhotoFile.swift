import Host
import Metadata
import Photos

/// An open photo. Small reads share blocks, because on a network mount every read is a round trip.
package final class PhotoFile: ByteSource {
  let descriptor: Descriptor
  let status: FileStatus
  package let count: Int
  package private(set) var head: Bytes = []
  private var blocks: [Range<Int>: Bytes] = [:]
  /// The first read that failed.
  package private(set) var failure: SystemError?

  /// Enough for the largest EXIF block and the small segments around it.
  private static let blockLength: Int = 68 << 10

  package init(path: Bytes) throws(SystemError) {
    let descriptor = try Descriptor(openingAtOnce: path)
    do { status = try descriptor.status() } catch {
      descriptor.close()
      throw error
    }
    self.descriptor = descriptor
    count = status.kind == .file ? status.size : 0
    do { head = try descriptor.read(at: 0, count: min(count, Self.blockLength)) } catch { failure = error }
  }

  deinit { descriptor.close() }

  /// A name for this very file that libraries cannot misread as holding options.
  var libraryPath: String { "/proc/self/fd/\(descriptor.number)" }

  package func bytes(in range: Range<Int>) -> Bytes {
    if range.upperBound <= head.count { return Bytes(head[range]) }
    if range.isEmpty { return [] }
    for (place, block) in blocks where place.lowerBound <= range.lowerBound && range.upperBound <= place.upperBound {
      return Bytes(block[range.lowerBound - place.lowerBound..<range.upperBound - place.lowerBound])
    }
    let length: Int = range.count == 4096 ? range.count : max(range.count, Self.blockLength)
    do {
      let block: Bytes = try descriptor.read(at: range.lowerBound, count: min(length, count - range.lowerBound))
      if block.count > Self.blockLength { return block }
      if blocks.count > 16 { blocks = [:] }
      blocks[range.lowerBound..<range.lowerBound + block.count] = block
      return Bytes(block.prefix(range.count))
    } catch {
      failure = failure ?? error
      return []
    }
  }
}
