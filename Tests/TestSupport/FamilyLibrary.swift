import Geometry
import Metadata
import Model
import Photos
import Picker

/// Nested years and months, as rows that have been read.
package enum FamilyLibrary {
  private static let photos: [(id: String, taken: String?, camera: String?, tags: [String], place: SIMD2<Double>?)] = [
    ("2018/12/IMG_0001.jpg", "2018:12:24 18:00:00", "NIKON Z 6", ["Anna", "tree"], SIMD2(48.8584, 2.2945)),
    ("2019/06 Beach holiday/IMG_0001.jpg", "2019:06:01 10:00:00", "NIKON Z 6", ["Beach"], SIMD2(-33.8915, 151.2767)),
    ("2019/06 Beach holiday/IMG_0115.jpg", "2019:06:30 23:59:59", "Apple iPhone 8", [], nil),
    ("2019/08/IMG_1105.jpg", "2019:08:31 12:00:00", "NIKON Z 6", ["beach hut"], SIMD2(0, 179.99)),
    ("2019/09/IMG_0200.jpg", "2019:09:01 00:00:00", "Apple iPhone 8", ["anna"], SIMD2(48.8606, 2.3376)),
    ("2020/Café/beach.jpg", "2020:01:05 09:00:00", nil, [], nil),
    ("scan.jpg", nil, nil, [], nil),
  ]

  package static let ids = photos.map(\.id)

  package static let rows: [PhotoRow] = photos.enumerated().map { photo, facts in
    var header = Header(format: .jpeg)
    header.storedSize = Size(width: 6000, height: 4000)
    header.shotTime = facts.taken.flatMap(Timestamp.init)
    header.camera = facts.camera
    header.keywords = facts.tags
    header.location = facts.place
    var row = PhotoRow(photo, bytes: 1_000_000 * (photo + 1), marks: Marks(rating: photo % 6).over(header.marks))
    row.header = .known(FactRecord(header, fingerprint: UInt64(photo)))
    return row
  }

  package static let table = PhotoTable(ids: ids, rows: rows)

  package static func rig(size: Size = Size(width: 100, height: 30), _ configure: (inout Settings) -> Void = { _ in })
    -> Rig
  {
    let rig = Rig(names: ids, isRead: false, size: size, configure)
    rig.learn(rows)
    rig.wait()
    return rig
  }
}
