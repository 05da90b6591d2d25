import CCodecs
import Foundation
import Metadata
import Photos
import TestSupport

/// A JPEG at an eighth of its size, from bytes to pixels, against libjpeg-turbo. Both must give the same picture.
func benchEighth() throws {
  let sandbox = try Sandbox()
  let (bare, phone) = (try Shoot.bare.files()[0], try Shoot.phone.files()[0])
  try sandbox.shell("jpegtran -restart 1 '\(bare)' > restarts.jpg")
  for (what, path) in [("4:2:2", bare), ("4:2:0", phone), ("4:2:2 with restarts, on every core", "restarts.jpg")] {
    let times = try compare(try sandbox.read(path))
    Report.faster(what, times.ours, than: "libjpeg-turbo", times.theirs, by: 2)
  }
  guard let folder = samplePhotos else { return say("  skipped real files: PICKSEL_PHOTOS names no folder of them") }
  let files = try sandbox.list("ext:jpg width>=1000", "-r", "--pairs", "jpeg", folder).lines.map(sandbox.read)
  let baseline = files.filter { JPEGLayout(ByteView($0))?.isProgressive == false }
  let ratios = try baseline.map(compare).map { $0.theirs / $0.ours }.sorted()
  let range = [ratios[0], ratios[ratios.count - 1]].map(Report.rounded).joined(separator: " to ")
  Report.row(
    "\(ratios.count) real files that are not progressive",
    "a median of \(Report.rounded(median(ratios)))x, from \(range)",
    "at least 2x", isMet: median(ratios) >= 2)
}

private func compare(_ jpeg: Bytes) throws -> (ours: Double, theirs: Double) {
  var pictures: Set<[UInt32]> = []
  func time(_ open: (UnsafePointer<UInt8>) -> UnsafeMutablePointer<picksel_rows>?) throws -> Double {
    var pixels: [UInt32] = []
    defer { pictures.insert(pixels) }
    return try seconds {
      try jpeg.withUnsafeBufferPointer { bytes in
        guard let rows = bytes.baseAddress.flatMap(open) else { throw TestFailure("a file was not decoded") }
        let (width, height) = (Int(rows.pointee.width), Int(rows.pointee.height))
        pixels = Array(repeating: 0, count: width * height)
        for y in 0..<height {
          _ = pixels.withUnsafeMutableBufferPointer { buffer in
            buffer.baseAddress.map { rows.pointee.read(rows, Int32(y), $0 + y * width) }
          }
        }
        rows.pointee.close(rows)
      }
    }
  }
  let times = try sideBySide(9) {
    try time { picksel_open_jpeg_eighth($0, jpeg.count) }
  } _: {
    try time { picksel_open_jpeg($0, jpeg.count, 1, 0, 1, nil, 0) }
  }
  guard pictures.count == 1 else { throw TestFailure("another picture than libjpeg-turbo's") }
  return times
}
