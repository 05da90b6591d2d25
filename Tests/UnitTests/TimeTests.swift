import Arranging
import Geometry
import Metadata
import Model
import Photos
import Pixels
import TestSupport
import Testing

@Suite struct TimeTests {
  func describe(_ time: CaptureTime?) -> String? {
    time.map {
      [$0.iso, $0.microseconds == 0 ? nil : "\($0.microseconds)", $0.zoneName].compactMap { $0 }.joined(separator: " ")
    }
  }

  @Test(
    arguments: [
      ("2024:06:01 10:00:07", "2024-06-01T10:00:07"),
      ("2024-06-01T10:00:07.9-04:30", "2024-06-01T10:00:07 900000 -04:30"),
      ("2024-06-01T10:00Z", "2024-06-01T10:00:00 UTC"), ("2024-06-01", "2024-06-01"), ("1985-06", "1985-06"),
      ("1985", "1985"),
      ("1985:00:00 00:00:00", "1985"), ("2024-06-01+02:00", "2024-06-01"), ("0000:00:00 00:00:00", nil),
      ("    :  :     :  :  ", nil),
      ("2024-13-01", nil), ("2001 a space odyssey", nil),
      ("Sat, 01 Jun 2024 12:00:00 +0200", "2024-06-01T12:00:00 +02:00"),
      ("SAT JUN  1 12:00:00 2024\n", "2024-06-01T12:00:00"),
      ("Sat 01 Jun 2024 12:30:00 AM CEST", "2024-06-01T00:30:00"),
      ("01/06/2024 12:00", nil),
    ] as [(String, String?)])
  func timesReadAsTheyAreWritten(text: String, expected: String?) {
    #expect(describe(CaptureTime(spelled: text, from: .png)) == expected)
  }

  @Test(
    arguments: [
      ("IMG-20220103-WA0007.jpg", "2022-01-03"),
      ("WhatsApp Image 2022-01-03 at 10.11.12 (2).jpeg", "2022-01-03T10:11:12"),
      ("Screenshot 2022-01-03 at 9.11.12\u{202F}PM.png", "2022-01-03T21:11:12"),
      ("Screenshot_20220103-101112.png", "2022-01-03T10:11:12"),
      ("Screenshot from 2022-01-03 10-11-12.png", "2022-01-03T10:11:12"),
      ("signal-2022-01-03-101112.jpg", "2022-01-03T10:11:12"),
      ("PXL_20240601_120000123.MP.jpg", "2024-06-01T12:00:00 123000 UTC"),
      ("IMG20220103101112.jpg", "2022-01-03T10:11:12"),
      ("1987-05-04 grandmother 12.tif", "1987-05-04"), ("20010101.jpg", nil), ("frame_20120304_7.png", nil),
      ("IMG_4123.JPG", nil),
      ("2022-02-30.jpg", nil), ("20220103_991112.jpg", nil), ("123420220103_101112.jpg", nil), ("0001-02-03.png", nil),
    ] as [(String, String?)])
  func aNameGivesADateOnlyIfItIsClearlyOne(name: String, expected: String?) {
    #expect(describe(CaptureTime(inName: Bytes(name))) == expected)
  }

  func row(_ photo: PhotoID, _ time: String, camera: String = "Z") -> PhotoRow {
    var row = PhotoRow(photo, camera: camera)
    row.header = row.header.map { record in
      var amendments = Amendments(to: record)
      amendments.offer(CaptureTime(time, from: .exif))
      return amendments.record
    }
    return row
  }

  func table(_ times: [String]) -> PhotoTable {
    PhotoTable(ids: times, rows: times.enumerated().map { row($0, $1) })
  }

  @Test(arguments: [
    ["2024-06-01T12:00:00.178", "2024-06-01T12:00:00.9", "2024-06-01T12:00:01"],
    ["2024-06-01T21:00:00+02:00", "2024-06-01T15:01:00-04:00", "2024-06-01T19:02:00Z"],
    // A camera with no zone stays between the phone's photos, in Tokyo and then in New York.
    [
      "2024-06-01T09:59:00", "2024-06-01T10:00:00+09:00", "2024-06-01T10:01:00", "2024-06-01T01:02:00Z",
      "2024-06-01T10:03:00+09:00", "2024-06-01T10:04:00", "2024-06-09T09:59:00", "2024-06-09T10:00:00-04:00",
      "2024-06-09T10:01:00", "2024-06-09T10:02:00-04:00",
    ],
  ])
  func sortingGoesByFractionsAndZones(times: [String]) throws {
    #expect(try table(times.reversed()).answer(sort: .taken).allShown == times.indices.reversed())
    #expect(try table(times).answer(sort: .taken, reversed: true).allShown == times.indices.reversed())
  }

  @Test func aClipInUTCStaysUnderItsLocalDay() throws {
    let answer = try table(["2024-06-01T21:00:00-04:00", "2024-06-02T01:30:00Z", "2024-06-01T22:00:00-04:00"]).answer(
      sort: .taken)
    #expect(answer.groups(rowLength: 1).starts.map { answer.day(at: $0).name } == ["Saturday 1 June 2024"])
  }

  @Test(arguments: 0..<100) func noZoneReordersACameraAndArrivalsChangeNothing(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let times = (0..<40).map { _ in
      let clock = Timestamp(secondsSince1970: 1_717_200_000 + Int.random(in: 0..<200_000, using: &random))?.iso ?? ""
      return clock + (["", "", "", "Z", "+09:00", "-04:00", "+05:30"].randomElement(using: &random) ?? "")
    }
    let order = try table(times).answer(sort: .taken).allShown
    let zoneless = order.map { times[$0] }.filter { $0.count == 19 }
    #expect(zoneless == zoneless.sorted())
    let instants = order.compactMap { CaptureTime(times[$0], from: .exif)?.instant }
    #expect(instants == instants.sorted())
    var collection = PhotoCollection()
    collection.table.append(PhotoBlock(times))
    var (arranger, rule) = (Arranger(), ArrangementRule())
    rule.sort = .taken
    var last: [PhotoID] = []
    for photo in times.indices.shuffled(using: &random) {
      collection.learn([row(photo, times[photo])], saveCount: 0)
      last = arranger.arrange(ArrangementInput(table: collection.table, rule: rule)).allShown
    }
    #expect(last == order)
  }

  @Test(
    arguments: [
      ("taken:2022-01", [0], 1), ("!taken:2022-01", [2], 1), ("taken>=2022-01-03T12", [], 2),
      ("taken<2022-01-04T12", [0, 2], 1),
      ("taken:2022-01-03T00", [], 2), ("taken:2022", [0, 1], 0),
    ] as [(String, [PhotoID], Int)])
  func aDateAnswersOnlyAsExactlyAsItIsKnown(query: String, passing: [PhotoID], unjudged: Int) throws {
    let answer = try table(["2022-01-03", "2022", "2021-05-05T10:00:00"]).answer(query)
    #expect(answer.allShown == passing)
    #expect(answer.leftOut?.count ?? 0 == unjudged)
  }

  @Test func turnsComposeAsBitmapsDo() {
    let bitmap = Bitmaps.corners(4, 2)
    for first in Orientation.allCases {
      #expect(first.followed(by: first.inverse) == .upright)
      for next in Orientation.allCases {
        #expect(bitmap.turned(first).turned(next) == bitmap.turned(first.followed(by: next)))
      }
    }
  }
}
