import Codecs
import Host
import TestSupport

/// Thumbnails of 500 pixels from formats that cannot be decoded at a smaller size, against vipsthumbnail on every core.
func benchThumbnails() throws {
  let sandbox = try Sandbox()
  let phone = Bitmaps.texture(seed: 1, 4032, 3024)
  var heic = try TiledHEIC(phone, in: sandbox)
  for index in 0..<12 {
    heic.tiles.append(heic.tiles.removeFirst())
    try sandbox.write("heic/\(index).heic", heic.bytes)
  }
  try sandbox.write("first.png", PNG.encode(phone))
  // libvips chooses a filter for each row, as editors do.
  try sandbox.shell(
    "mkdir png; for n in 1 2 3 4 5 6; do vips wrap first.png 'png/'$n'.png[filter=all]' --x ${n}00; done")
  let cores = Environment.coreCount
  for (folder, count) in [("heic", 12), ("png", 6)] {
    let times = try sideBySide(5) {
      try sandbox.clearCache()
      let time = try seconds { try sandbox.shell("picksel --index \(folder)") }
      guard try sandbox.shell("find ~/.cache/picksel/photos -type f -size +10k").lines.count == count else {
        throw TestFailure("thumbnails are missing")
      }
      return time
    } _: {
      let each = (count + cores - 1) / cores
      return try seconds {
        try sandbox.shell("ls \(folder)/* | xargs -P \(cores) -n \(each) vipsthumbnail -s 500 -o \"$PWD/%s.jpg[Q=90]\"")
      }
    }
    let size = try sandbox.shell("du -sm \(folder) | cut -f1").lines[0]
    Report.faster(
      "\(count) of \(folder), \(size) MB in all", times.ours, than: "vipsthumbnail", times.theirs, by: 2.5)
  }
}
