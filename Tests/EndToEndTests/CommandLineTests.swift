import Foundation
import Photos
import TestSupport
import Testing

/// The real binary, with no terminal.
@Suite(.sideBySide) struct CommandLineTests {
  let sandbox: Sandbox
  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos(
      "d/10.JPG", "d/2.jpg", "d/.hidden.jpg", "d/._2.jpg", "d/@eaDir/t.jpg", "d/sub/z.jpeg", "d/notes.txt")
  }

  @Test func scansAreNaturalAndSkipWhatIsHidden() throws {
    try sandbox.shell("ln -s .. d/sub/loop")
    #expect(try sandbox.picksel("--list", "d").lines == ["d/2.jpg", "d/10.JPG"])
    #expect(
      try sandbox.picksel("--list", "-r", "./d/", "d/notes.txt", "./d/2.jpg").lines == [
        "./d/2.jpg", "./d/10.JPG", "./d/sub/z.jpeg", "d/notes.txt",
      ])
    #expect(try sandbox.picksel("--list", "--limit=1", "--reverse", "d").lines == ["d/10.JPG"])
  }

  @Test func listsComeOutAsTheyWentIn() throws {
    #expect(
      try sandbox.picksel("--list", input: Bytes("\u{FEFF}b\r\n\r\n") + [0xFF] + Bytes("\nb")).bytes == [
        0x62, 10, 0xFF, 10,
      ])
    #expect(try sandbox.picksel("--list", "--read0", "--print0", input: Bytes("a\nb\0c")).output == "a\nb\0c\0")
  }

  @Test(arguments: [
    (["--colums", "3"], "did you mean --columns?"),
    (["--view", "mosaic"], "--view takes grid, list, carousel or loupe, not 'mosaic'"),
    (["--limit", "0"], "--limit takes a whole number from 1 up"), (["--corners", "rounded:nan"], "--corners takes"),
    (["--dim"], "--dim needs a value"),
    (["--transition", "fade,"], "--transition takes"), (["--accent", "#12"], "--accent takes"),
    (["--json=1"], "takes no value"),
    (["miss\u{1B}ing"], "miss\\x1bing: no such file"), (["d"], "no terminal"),
    (["--filter", "a rating>x"], "at 'x' (character 10), expected a rating"),
    (["--filter", "album:x", "d"], "no album"), ([""], "a PATH is empty"),
    (["--bind", "x:togle"], "did you mean toggle?"), (["--bind", "hyper-x:toggle"], "no key"),
    (["--preselect", "none", "d"], "--preselect none"),
    (["--list", "--index"], "only one"), (["--resume"], "no run to resume"), (["--album", "x"], "no album"),
    (["--list", "--filter", "album:x", "d"], "no album"),
  ])
  func badInputIsOneLineAndStatusTwo(arguments: [String], message: String) throws {
    let ending = try sandbox.run([Sandbox.binary] + arguments)
    #expect(ending.status == 2, "\(ending)")
    #expect(ending.bytes.isEmpty, "\(ending)")
    #expect(ending.errors.contains(message), "\(ending)")
    #expect(ending.errors.filter(\.isNewline).count == 1, "\(ending)")
  }

  @Test func nothingToChooseFromIsStatusOne() throws {
    try sandbox.shell("mkdir -p empty/sub")
    #expect(try sandbox.picksel("--list", "empty").errors.contains("-r"))
    for ending in [
      try sandbox.picksel("--list", "empty"), try sandbox.picksel(input: []), try sandbox.picksel("--list"),
      try sandbox.picksel("--list", "--filter", "zebra", "d"),
    ] {
      #expect(ending.status == 1)
      #expect(ending.bytes.isEmpty)
    }
  }

  @Test func whatCannotBePrintedSafelyIsNotPrinted() throws {
    try sandbox.photos("d/a\nb.jpg")
    let (newline, nul) = (try sandbox.picksel("--list", "d"), try sandbox.picksel("--list", input: Bytes("a\0b\0")))
    #expect(newline.status == 2)
    #expect(newline.bytes.isEmpty)
    #expect(newline.errors.contains("--print0"))
    #expect(nul.status == 2)
    #expect(nul.bytes.isEmpty)
    #expect(nul.errors.contains("--read0"))
  }

  @Test(arguments: [
    (
      "printf '\\x89PNG....\\0\\0\\0\\rIHDR\\0\\1\\0\\0\\0\\1\\0\\0' > a.png; picksel --list --json a.png",
      "too large: 4294 megapixels"
    ),
    ("truncate -s 9G d/2.xmp; picksel --list --filter is:unrated d", "2.xmp cannot be read: file too large"),
    ("mkdir -p ~/.config/picksel; truncate -s 9G ~/.config/picksel/config; picksel", "config: file too large"),
    ("yes | tr -d '\\n' | picksel --list", "too long to be a path"), ("picksel --preselect /dev/zero", "NUL"),
    ("picksel --placeholders 10000001", "0 to 10000000"),
  ])
  func limitsRefuseUnderACapOnMemory(script: String, message: String) throws {
    let ending = try sandbox.run(["bash", "-c", "ulimit -d 150000; " + script])
    #expect((ending.output + ending.errors).contains(message), "\(ending)")
  }

  @Test func aClosedOrFullOutput() throws {
    let closed = try sandbox.run(["bash", "-c", "set -o pipefail; picksel --list --placeholders 200000 | head -1"])
    #expect(closed == Ending(status: 141, bytes: Bytes("1\n"), errors: ""))
    #expect(try sandbox.run(["bash", "-c", "picksel --list d > /dev/full"]).status == 2)
  }

  @Test func json() throws {
    var jpeg = CameraJPEG(Bitmaps.corners(), orientation: 6, taken: "2024:06:01 10:00:07", model: "Z \"6\"")
    jpeg.xmp = xmp("xmp:Rating='4' xmp:Label='Red'", "<dc:title>a\\b&#10;\u{9B}</dc:title>")
    try sandbox.write("a.jpg", jpeg.bytes)
    #expect(
      try sandbox.picksel("--list", "--json", input: Bytes("a.jpg\n") + [0xFF]).lines == [
        #"{"id":"a.jpg","files":["a.jpg"],"width":80,"height":120,"taken":"2024-06-01T10:00:07","camera":"Z \"6\"","panorama":false,"#
          + #""rating":4,"label":"Red","title":"a\\b\n\u009b","note":null,"lens":null,"aperture":2.8,"iso":200,"focal":null,"#
          + #""size":\#(jpeg.bytes.count),"taken_source":"exif","taken_zone":null,"kind":"photo","duration":null,"#
          + #""tags":[],"class":null,"live_video":null,"albums":[],"place":null,"fields":null,"error":null}"#,
        #"{"id":"�","files":["�"],"width":null,"height":null,"taken":null,"camera":null,"panorama":null,"rating":null,"#
          + #""label":null,"title":null,"note":null,"lens":null,"aperture":null,"iso":null,"focal":null,"size":null,"#
          + #""taken_source":null,"taken_zone":null,"kind":null,"duration":null,"tags":null,"class":null,"live_video":null,"albums":[],"place":null,"fields":null,"#
          + #""error":"no such file or directory","id_base64":"/w=="}"#,
      ])
    #expect(!sandbox.exists(sandbox.catalog))
  }

  @Test(arguments: [
    ([], "2.jpg 2.NEF 3.nef 10.JPG"), (["--pairs", "raw"], "2.NEF 3.nef 10.JPG"),
    (["--pairs", "jpeg"], "2.jpg 3.nef 10.JPG"),
    (["--filter", "2.nef"], "2.jpg 2.NEF"), (["--pairs", "separate", "--limit", "2"], "2.jpg 2.NEF"),
    (["--limit", "1"], "2.jpg"),
    (["--filter", "ext:nef", "--limit", "2"], "2.NEF 3.nef"),
    (["--filter", "ext:nef", "--pairs", "both"], "2.jpg 2.NEF 3.nef"),
  ])
  func pairs(arguments: [String], expected: String) throws {
    try sandbox.photos("d/2.NEF", "d/3.nef")
    #expect(
      try sandbox.run([Sandbox.binary, "--list", "d"] + arguments).lines.map { $0.dropFirst(2) }.joined(separator: " ")
        == expected)
  }

  @Test func aFilterOnRatingsThatCannotBeReadPrintsNothing() throws {
    #expect(try sandbox.picksel("--list", "--filter", "rating<3", "d").lines.count == 2)
    for (path, reason) in [("d/2.xmp", "d/2.xmp does not parse"), (sandbox.catalog, "damaged")] {
      try sandbox.write(path, String(repeating: "<broken", count: 200))
      let ending = try sandbox.picksel("--list", "--filter", "rating<3", "d")
      #expect(ending.status == 2)
      #expect(ending.bytes.isEmpty)
      #expect(ending.errors.contains(reason))
      #expect(try sandbox.picksel("--list", "--json", "d").objects()[0]["rating"] == nil)
      let terminal = try sandbox.open("d")
      let picked = try terminal.finish(" /is:unrated<Enter><Enter>")
      #expect(picked.status == 2)
      #expect(picked.bytes.isEmpty)
      #expect(try sandbox.picksel("--list", "--filter", "is:landscape", "d").lines.count == 2)
    }
  }

  @Test func sortingAndStackingWaitForTheWholeAnswer() throws {
    var maker = BurstMaker(seed: 1)
    let frames: [(seed: Int, blur: BurstMaker.Blur, second: Int)] = [
      (1, .defocus(radius: 5), 11), (2, .none, 13), (1, .none, 12), (1, .motion(length: 12, angle: 1), 10),
    ]
    for (index, frame) in frames.enumerated() {
      try sandbox.write(
        "s/\(index).jpg",
        CameraJPEG(
          maker.frame(of: Bitmaps.scene(seed: frame.seed), frame.blur), taken: "2024:06:01 10:00:\(frame.second)"
        ).bytes)
    }
    try sandbox.write("s/4.jpg", "damaged")
    #expect(try sandbox.picksel("--list", "--sort", "taken", "s").lines == [3, 0, 2, 1, 4].map { "s/\($0).jpg" })
    #expect(try sandbox.picksel("--list", "--filter", "is:best", "s").lines == ["s/1.jpg", "s/2.jpg"])
    #expect(
      try sandbox.picksel("--list", "--json", "--stack", "s").objects().map { $0["stack"] as? Int } == [
        1, nil, 1, 1, nil,
      ])
    #expect(
      try Set(sandbox.picksel("--list", "--sort", "sharpness", "--reverse", "--limit", "2", "s").lines) == [
        "s/1.jpg", "s/2.jpg",
      ])
  }

  @Test func albumsPrintAbsolutePathsFromElsewhere() throws {
    try sandbox.picksel("--list", "--reverse", "--save-album", "Best", "./d")
    #expect(try sandbox.picksel("--list", "--album", "Best").lines == ["./d/10.JPG", "./d/2.jpg"])
    #expect(
      try sandbox.shell("cd /; picksel --list --album Best").lines == [
        sandbox.path("d/10.JPG"), sandbox.path("d/2.jpg"),
      ])
    try sandbox.shell("mv d/2.jpg d/renamed.jpg; cp d/10.JPG d/copy.png")
    #expect(
      try sandbox.picksel("--list", "-r", "--filter", "!album:Best", "d").lines == ["d/copy.png", "d/sub/z.jpeg"])
    #expect(
      try sandbox.picksel("--list", "-r", "--filter", "!album:Best", "--filter", "!ext:png", "d").lines == [
        "d/sub/z.jpeg"
      ])
    #expect(
      try sandbox.shell("picksel --albums; picksel --delete-album Best; picksel --albums || echo none").lines == [
        "Best", "none",
      ])
  }

  @Test func theCacheIsFilledClearedAndNotNeeded() throws {
    func entries() throws -> Int { try sandbox.shell("find ~ -path '*/photos/*' -type f").lines.count }
    try sandbox.picksel("--list", "--json", "--no-cache", "d")
    #expect(try entries() == 0)
    #expect(try sandbox.picksel("--index", "-r", "d").errors == "picksel: indexed 3 photos\n")
    #expect(try entries() == 3)
    #expect(try sandbox.picksel("--clear-cache").status == 0)
    #expect(try entries() == 0)
    #expect(
      try sandbox.shell("HOME=/proc picksel --list --json d; env -u HOME picksel --list --json d").objects().map {
        $0["width"] as? Int
      } == [120, 120, 120, 120])
  }

  @Test func theConfigFileSetsLooksButNeverOutput() throws {
    let path = sandbox.home + "/.config/picksel/config"
    try sandbox.write(path, "\u{FEFF}# mine\r\n\r\n--view list\r\n--bind 'ctrl-a:select-all'\r\nrating-style = number")
    let terminal = try sandbox.open()
    try terminal.expect(" list")
    #expect(try terminal.finish("\u{1}<Enter>").lines.count == 20)
    try sandbox.open("--view", "grid").expect(" grid")
    try sandbox.write(path, "--view list\n--print0\n")
    #expect(try sandbox.picksel("--list", "d").errors.contains("config, line 2: --print0 belongs on the command line"))
    #expect(try sandbox.picksel("--list", "--no-config", "d").status == 0)
  }

  @Test func theCommonJobsFitOnTheFirstScreenOfHelp() throws {
    let lines = try sandbox.picksel("--help").output.components(separatedBy: "\n")
    #expect(lines.prefix(24).contains { $0.hasPrefix("All options follow") })
    #expect(lines.filter { $0.count > 79 } == [])
  }

  @Test(.enabled(if: installed("groff", "zsh", "fish"))) func theManualAndCompletionsWorkInTheirTools() throws {
    let manual = try sandbox.shell("picksel --man | groff -man -ww -Tascii -P-cbou")
    #expect(manual.errors.isEmpty)
    #expect(manual.output.contains("--border-dash"))
    #expect(manual.output.contains("select-all"))
    #expect(
      try sandbox.shell(
        "source <(picksel --completions bash); COMP_WORDS=(picksel --view l) COMP_CWORD=2; _picksel; echo ${COMPREPLY[*]}"
      ).lines == ["list loupe"])
    #expect(
      try sandbox.shell("fish -c 'picksel --completions fish | source; complete -C \"picksel --scroll pa\"'").output
        .hasPrefix("paged"))
    let zsh = try PseudoTerminal(["zsh", "-f"], in: sandbox, showsOutput: true)
    zsh.type("autoload compinit; compinit -u; source <(picksel --completions zsh); echo re''ady\r")
    try zsh.expect("ready")
    zsh.type("picksel --sidecars alw\t")
    try zsh.expect("--sidecars always")
  }
}
