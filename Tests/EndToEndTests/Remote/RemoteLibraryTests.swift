import Foundation
import Geometry
import Photos
import Pixels
import TestSupport
import Testing

/// Browsing and marking the photos of another machine, through a real sshd.
@Suite(.sideBySide, .enabled(if: installed("ssh", "ssh-keygen", "python3"))) struct RemoteLibraryTests {
  let here: Sandbox
  let nas: Server

  init() throws {
    here = try Sandbox()
    nas = try Server(for: here)
    try nas.disk.card()
  }

  @Test func aMissingModelIsAskedForOnTheServer() throws {
    #expect(try here.finish("nas:card", "--search", "sea", "--limit", "1").errors.contains("picksel nas: --get-model"))
  }

  @Test func everyListIsTheServersOwnUnderItsName() throws {
    try nas.disk.shell("mkdir card/old; cp -p card/c.jpg card/old")
    for words in [
      ["--sort", "taken", "--reverse"], ["--filter", "rating=3", "--companions"], ["-r", "--filter", "is:extra"],
      ["--stack", "--filter", "is:best"], ["--format", "{path} {rating} {camera}"],
    ] {
      let theirs = try nas.disk.finish(["card"] + words).lines
      #expect(!theirs.isEmpty)
      #expect(try here.finish(["nas:card"] + words).lines == theirs.map { "nas:" + $0 }, "\(words)")
    }
    let json = try here.finish("nas:card", "--json").output
    #expect(json.replacing("\"nas:card", with: "\"card") == (try nas.disk.finish("card", "--json").output))
    #expect(json.contains(#""id":"nas:card/a.jpg""#))
  }

  @Test func marksAndAlbumsAreStoredBesideThePhotos() throws {
    #expect(try here.finish("nas:card/c.jpg", "--mark", "rating=5", "--save-album", "best").status == 0)
    #expect(try nas.disk.ratings("--album", "best").values.sorted() == [5])
    #expect(try here.finish("nas:", "--album", "best").lines == ["nas:card/c.jpg"])
    #expect(try here.picksel("--albums").lines.isEmpty)
    #expect(try here.picksel("--undo").status == 0)
    #expect(try nas.disk.picksel("--albums").lines.isEmpty)
  }

  @Test func theScreenShowsThePicturesAndResumes() throws {
    try nas.disk.write("red/r.jpg", CameraJPEG(Bitmaps.plain(0xE02020)).bytes)
    let terminal = try here.open("nas:red", "--view", "loupe")
    try terminal.wait("the picture") { terminal.color(atX: 40, y: 10).isNear(Bitmaps.cornerColors[0]) }
    try terminal.finish("4 Q")
    #expect(try nas.disk.ratings("red") == ["red/r.jpg": 4])
    #expect(try here.open("--resume").finish("<Enter>").lines == ["nas:red/r.jpg"])
  }

  @Test func aPictureCrossesOnceUntilItsFileChanges() throws {
    var random = SeededRandom(seed: 1)
    try nas.disk.write("one/p.jpg", CameraJPEG(Bitmaps.texture(seed: 1, 900, 600).withGrain(9, using: &random)).bytes)
    try nas.disk.settle(["one/p.jpg"])
    func cost() throws -> Int {
      let before = nas.byteCount
      let terminal = try here.open("nas:one", "--view", "loupe", kind: .kitty)
      try terminal.wait("the picture") { terminal.screen.strings.contains { $0.bytes.starts(with: "_Ga=p".utf8) } }
      try terminal.settle(quiet: 1)
      try terminal.finish("qq")
      return nas.byteCount - before
    }
    #expect(try cost() > 25_000)
    #expect(try cost() < 12_000)
    try nas.disk.write("one/p.jpg", CameraJPEG(Bitmaps.plain(0xE02020)).bytes)
    let terminal = try here.open("nas:one", "--view", "loupe")
    try terminal.wait("the new picture") { terminal.color(atX: 40, y: 10).isNear(Bitmaps.cornerColors[0]) }
  }

  @Test func aBoundCommandRunsHere() throws {
    let terminal = try here.open("nas:card/c.jpg", "--bind", "s:run-silent(echo \"$@\" > got)")
    terminal.type("s")
    try terminal.wait("the command") { (try? here.text("got")) == "nas:card/c.jpg\n" }
    #expect(!nas.disk.exists("got"))
  }

  @Test func aPathNeverMeetsTheFarShell() throws {
    let name = "it's $(touch ran) `touch ran`; é"
    try nas.disk.photos(name + "/a.jpg")
    #expect(try here.finish("nas:" + name).lines == ["nas:\(name)/a.jpg"])
    #expect(!nas.disk.exists("ran"))
  }

  @Test func onlyTheCommandLineNamesAHost() throws {
    try here.photos("nas:card/local.jpg")
    #expect(try here.finish("nas:card").lines == ["nas:card/local.jpg"])
    try here.write("t.csv", "path\nnas:card/c.jpg\n")
    #expect(try here.picksel("--list", "--filter", "width>1", input: Bytes("nas:card/c.jpg\n")).lines.isEmpty)
    #expect(try here.finish("--table", "t.csv", "--filter", "width>1").lines.isEmpty)
    #expect(nas.byteCount == 0)
    #expect(try here.finish("nas:card", "--copy-to", "nas:card").lines == ["nas:card/local.jpg"])
    #expect(nas.disk.exists("card/local.jpg"))
  }

  @Test func eachFailureToConnectNamesItsCause() throws {
    func complaint(_ words: String...) throws -> String {
      let ending = try here.finish(words)
      #expect(ending.status == 2, "\(ending)")
      #expect(ending.bytes.isEmpty, "\(ending)")
      #expect(ending.complaints.count == 1, "\(ending)")
      return ending.errors
    }
    // No name can be so long, so none is looked up.
    #expect(try complaint(String(repeating: "x", count: 70) + ":card").contains("there is no host called"))
    #expect(try complaint("--", "-oProxyCommand=x:card").contains("a host cannot begin with -"))
    #expect(try complaint("nas:gone").contains("on nas: gone"))
    #expect(try complaint("nas:card", "--remote-picksel", "/no/picksel").contains("cannot be run on nas"))
    try nas.setProfile("echo Welcome home")
    #expect(try complaint("nas:card").contains("prints 'Welcome home'"))
    try nas.setProfile("echo picksel-library 99.0 9.1 5; exit")
    #expect(try complaint("nas:card").contains("has picksel 9.1, which this version cannot speak to"))
    try nas.setProfile("")
    try nas.disk.write(nas.userKey + ".pub", "")
    #expect(try complaint("nas:card").contains("the login to nas was refused"))
  }

  @Test func theProgramMayLieAnywhereOnTheServer() throws {
    try nas.disk.shell("mkdir \"it's here\"; ln -s '\(Sandbox.binary)' \"it's here/p\"")
    try nas.setProfile("PATH=/usr/bin")
    #expect(try here.finish("nas:card/c.jpg", "--remote-picksel", "~/it's here/p").lines == ["nas:card/c.jpg"])
  }

  @Test func theFarEndSendsNoEscapeToTheTerminal() throws {
    let title = "\u{1B}]2;taken\u{7}"
    try nas.disk.photos("odd/\(title).jpg")
    try nas.disk.write("odd/\(title)2.jpg", "no picture")
    func check(_ words: String...) throws {
      let terminal = try PseudoTerminal([Sandbox.binary] + words, in: here, showsOutput: true)
      if !words.contains("--list") { try terminal.expect("0 selected") }
      try terminal.finish(words.contains("--list") ? "" : "a<Enter>")
      #expect(terminal.screen.text.contains("]2;taken"), "\(words)")
      #expect(!terminal.screen.strings.contains { $0.bytes.starts(with: "]2;taken".utf8) }, "\(words)")
    }
    try check("--list", "nas:odd", "--export", "out")
    try check("nas:odd")
    for stream in ["1", "2"] {
      try nas.setProfile("printf '\(title)\\n' >&\(stream); exit 1")
      try check("--list", "nas:odd")
    }
  }
}
