import Codecs
import Decoding
import Foundation
import FuzzTargets
import Photos
import Pixels
import TestSupport
import Testing
import Wire

/// Quick, seeded runs of what `make fuzz` does at length.
@Suite struct FuzzTests {
  static func seeds(for target: FuzzTarget) -> [Bytes] {
    var jpeg = CameraJPEG(Bitmaps.corners(16, 8), taken: "2024:06:01 10:00:07", model: "Z")
    jpeg.thumbnail = jpeg.picture
    jpeg.second = jpeg.picture
    jpeg.xmp = xmp("dc:subject='sea' GPano:ProjectionType='equirectangular' GPano:FullPanoWidthPixels='9'")
    let record = Placeholder(number: 4).record
    var entry: Bytes = []
    entry.put(CacheEntry())
    let starts = [
      "RIFF\0\0\0\0WEBPVP8X\n\0\0\0", "GIF89a", "\0\0\0\u{10}ftypheic\0\0\0\0\0\0\0\u{40}meta",
      "\0\0\0\u{C}JXL \r\n\r\n", "\0\0\0\u{10}ftypcrx ", "FUJIFILM", "II\u{E}\0\0\0HEAPCCDR", "\0MRM",
      "IIU\0\u{8}\0\0\0", "8BPS\0\u{1}" + String(repeating: "\0", count: 24), "\0\0\0\u{C}jP  \r\n\r\n\0\0\0\0jp2c",
      "v/1\u{1}\u{2}\0\0\0dataWindow\0box2i\0", "P6 # a\n3 2 255\n", "P7\nWIDTH 2\nHEIGHT 2\n",
      "<?xml?><!-- a --><s:svg ",
    ]
    switch target {
    case .headers:
      return [
        MakerFiles.flir, MakerFiles.reconyx[0], MakerFiles.reconyx[1], jpeg.bytes,
        OtherPrograms.jpeg(iptcTitle: Bytes("a"), caption: Bytes("b")),
        dng(Bitmaps.corners(8, 8), preview: Bitmaps.corners(8, 8)), PNG.encode(Bitmaps.corners(8, 8)),
      ] + starts.map { Bytes($0) + Bytes(repeating: 1, count: 100) }
    case .jpeg:
      let texture = Bitmaps.texture(seed: 1, 41, 23)
      let made = ["-restart 1B -sample 2x1", "-progressive", "-grayscale -optimize", "-sample 4x2 -quality 100"]
      return [true, false].map { JPEG.encode(texture, quality: 90, halvesColor: $0) }
        + made.compactMap { try? Sandbox().cjpeg(texture, $0) }
    case .video:
      func element(_ id: Int, _ body: Bytes...) -> Bytes {
        big(id, 4).drop { $0 == 0 } + big(0x4000 + body.joined().count, 2) + body.joined()
      }
      func chunk(_ type: String, _ body: Bytes) -> Bytes { Bytes(type) + little(body.count, 4) + body }
      let pictures = element(0xE0, element(0xB0, [64]), element(0xBA, [48]), element(0x54B0, [4]), element(0x54BA, [3]))
      let info = element(0x1549_A966, element(0x4489, big(0x44FA_0000, 4)), element(0x4461, big(1 << 59, 8)))
      let stream =
        chunk("strh", Bytes("vids") + Bytes(repeating: 1, count: 52)) + chunk("strf", Bytes(repeating: 1, count: 40))
      jpeg.xmp = xmp("xmlns:G='http://ns.google.com/photos/1.0/camera/' G:MicroVideo='1' G:MicroVideoOffset='9'")
      jpeg.make = "samsung"
      let table = Bytes("SEFH") + [107, 1, 0xA30 << 16, 40, 40, 24].flatMap { little($0, 4) } + Bytes("SEFT")
      return [
        Clips.movie(
          utc: 1 << 30,
          keys: ["model": "X", "creationdate": "2019-02-12T15:27:12+0800", "location.ISO6709": "+48.8+002.2/"]),
        Clips.movie(
          userData: box("CNTH", box("CNDA", jpeg.picture))
            + box("NCDT", box("NCTG", big(0x12_0002_0004, 8) + Bytes("2024")))),
        MakerFiles.samsung, MakerFiles.sony, MakerFiles.newGoPro, [0x1F, 7, 0] + Bytes(repeating: 0x62, count: 480),
        Clips.avchd, Clips.still(id: "ABCDEF"), jpeg.bytes + Clips.movie() + table,
        element(0x1A45_DFA3)
          + element(0x1853_8067, info, element(0x1654_AE6B, element(0xAE, pictures)), element(0x1F43_B675)),
        chunk(
          "RIFF",
          Bytes("AVI ") + chunk("LIST", Bytes("strl") + stream) + chunk("IDIT", Bytes("Sat Jun 1 12:00:00 2024\n"))),
      ]
    case .dates:
      return [
        #"{"title": "a.jpg", "photoTakenTime": {"timestamp": "1717243200"}}"#, "Sat, 01 Jun 2024 12:00:00 PM +0200",
        "2024-06-01T10:00:07.25-04:00", "PXL_20240601_120000123.jpg", "Screenshot 2022-01-03 at 9.11.12 PM.png",
        "Z 6=+1:02:00",
        "VID_1_2_00_3.insv\nLRV_1_2_11_3.lrv\nGX01.MP4\nGL01.LRV\na.NEF\na_01.NEF.xmp\nNKSC_PARAM/a.NEF.nksc",
      ].map(Bytes.init) + [MakerFiles.sonyXML, MakerFiles.moi, MakerFiles.droneSubtitles]
    case .xmp:
      return [
        Bytes(xmp("xmp:Rating='1'", XMPTests.alternatives)),
        Bytes(xmp(OtherPrograms.acdSeeCategories, OtherPrograms.tagLists)),
        Bytes(xmp(OtherPrograms.everyFlag, OtherPrograms.darktableLabels(2, 0))),
        TextEncoding.utf16BigEndian.encode(Bytes("\u{FEFF}" + xmp())),
      ]
    case .input:
      return [
        Bytes(
          "é\u{1B}[<0;5;6M\u{1B}[200~a\u{1B}[201~\u{1B}]11;rgb:ff/0/0\u{7}\u{1B}P>|kitty(1)\u{1B}\\\u{1B}[6;16;8t\u{1B}[?2;0;99;99S"
        )
      ]
    case .filter:
      return [
        Bytes("in:beach tag:a,b month:11..feb near:48.8N,-2.3,5km"),
        Bytes("taken:2019-06..2019-08 fuzzy:\"^2019 é.jpg$ !x\" fuzzy:a\\ b beach 2019"),
        Bytes("!\"a b\" rating>=3 taken:2024-06-01T10:00 is:best album:é ext:.jpg size>1.5M aperture<f/2.8"),
        Bytes("NOT (stars ≥ 4 OR label:red, 'x y') AND -is:best (1) !*.{jpg,png} «a» ext:tif,jp* || [ab]?"),
      ]
    case .list: return [Bytes("\u{FEFF}a\r\n\n b\nc"), TextEncoding.utf16LittleEndian.encode(Bytes("\u{FEFF}𝄞\nb"))]
    case .config:
      return [
        Bytes(
          "# x\n--view list\ncorners=rounded:4\n--bind 'ctrl-a:run(x)'\n--accent #f00\n--border-dash 3,4\n--dim 5%"),
        Bytes("--copy-to=a\n--name={taken:%Y/%b}/{title} {name}.{ext}\n--mark=tag+=a,\"b\"\n--bind=t:tag(x)"),
      ]
    case .table:
      return [
        Bytes(",path,score,\"a \"\"b\"\"\"\r\n0,a.jpg,0.5,\"x\ny\"\r\n\r\n1,b.jpg,1e-3,NA\r\n"),
        Bytes("image\n/data/local-files/?d=a%20b.jpg\n"),
        Bytes("Title\n\nfile;score\na.jpg;1,5\nb.jpg;1.200,25\n") + [0xE9] + Bytes(".jpg;3\n"),
        TextEncoding.utf16LittleEndian.encode(Bytes("\u{FEFF}image\tlabel\né.png\tdog\n")),
        Bytes(#"{"path":"a\u00e9.jpg","s":-1.5e3,"t":["x",{"y":null}]}"# + "\n" + #"{"n":NaN,"path":"b.jpg"}"#),
        Bytes("path,d,l,v\na.jpg,2024-06-01 10:00:07.5+02:00,['x' 'y'],1.1\nb.jpg,2024/6/1 1:00 PM,\"[1, 2]\",1.10\n"),
        Bytes(#"{"m":{"s":1,"k":{"d":"6/1/24"}},"image":{"path":"a.jpg"},"m.s":2}"#),
      ]
    case .template:
      return [
        Bytes(#"{name} {@a:.2}\t{{{taken:%Y-%m}}} {rating} {@"b c":.0%} {dir}/{stem}.{ext} {@a:%Y} {albums}{extra}"#)
      ]
    case .bind:
      return [
        Bytes(
          #"a:up+run-silent(echo "a)" \) '(')+accept,::tag(x),,:class(y),focus:reload(ls),alt-,:ignore,ctrl-alt-bs:up,shift-left-click:up"#
        )
      ]
    case .weights:
      let file = TinyModel(width: 2, hidden: 3).weights
      let tower = #"{"hidden_size": 2, "num_attention_heads": 2}"#
      return [
        Bytes(#"{"text_config": \#(tower), "vision_config": \#(tower)}"#) + [0]
          + file.dropFirst(8).prefix(Int(file[0]) | Int(file[1]) << 8), Bytes(file.prefix(200)),
      ]
    case .vocabulary:
      // With a table of replacements whose trie has `d` lead to `e`.
      let units = (0..<102).map { [0x64: 1 << 10 | 0x164, 0x65: 1 << 31][$0] ?? 0 }
      let table = little(408, 4) + units.flatMap { little($0, 4) } + Bytes("e\0")
      return [TinyModel.vocabulary(bytes: 2) + [0x1A, 0xA1, 3, 0x12, 0x9E, 3] + table]
    case .link: return [false, false, true].map(LinkTests.conversation)
    case .cache: return [entry]
    case .messages:
      var stream: Bytes = []
      MessageStream.frame(Reply.ended(.record(record)), onto: &stream)
      MessageStream.frame(Reply.bitmap(Bitmaps.corners(2, 2), part: .unit), onto: &stream)
      return [stream]
    case .index:
      var sidecar = SidecarContent()
      sidecar.standard = .blank
      sidecar.flags = Marks(rating: -1)
      sidecar.photoExtension = "cr2"
      return [record, FactRecord(sidecar)].map {
        Bytes(repeating: 1, count: 64) + little($0.bytes.count, 4) + little(7, 4) + $0.bytes
      }
    }
  }

  @Test(arguments: FuzzTarget.allCases) func mutatedInputNeverTraps(target: FuzzTarget) throws {
    var random = SeededRandom(seed: 1)
    let seeds = Self.seeds(for: target)
    if let corpus = ProcessInfo.processInfo.environment["PICKSEL_FUZZ_CORPUS"] {
      for (index, seed) in seeds.enumerated() { try Sandbox().write("\(corpus)/\(target)/seed-\(index)", seed) }
    }
    for round in 0..<(target == .weights ? 300 : 3000) {
      var bytes = seeds[round % seeds.count]
      for _ in 0..<round % 6 where !bytes.isEmpty {
        let index = Int.random(in: bytes.indices, using: &random)
        switch random.next() % 8 {
        case 0: bytes.removeSubrange(index...)
        case 1: bytes.remove(at: index)
        case 2: bytes.insert(contentsOf: bytes.prefix(index).suffix(9), at: index)
        default: bytes[index] = [0, 0xFF, 0x7F, UInt8(random.next() & 255)][Int(random.next() & 3)]
        }
      }
      try #require(target.run(bytes), "\(bytes)")
    }
  }
}
