import Foundation
import TestSupport
import Testing

/// Each step of a chain starts from the photo that the chain began on, wherever the focus has gone.
@Suite(.sideBySide) struct ChainTests {
  let sandbox: Sandbox
  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("s/a.jpg", "s/b.jpg", "s/c.jpg")
  }

  @Test func aChainKeepsItsPhotoThroughAReload() throws {
    let chains =
      #"r:reload(ls s/[bc].jpg)+run-silent(echo "$@" >> log),m:run-silent(rm "$@")+reload(ls s/*.jpg)+reject"#
    let terminal = try sandbox.open("s", "--bind", chains)
    terminal.type("rm")
    try terminal.expect("b.jpg has gone")
    try terminal.finish("Q")
    #expect(try sandbox.text("log") == "s/a.jpg\n")
    #expect(try sandbox.list("is:rejected", "s").lines.isEmpty)
  }

  @Test(arguments: ["r", "ar"]) func aChainEndsIfItsPhotoNoLongerPassesAfterAReload(keys: String) throws {
    for name in ["a", "b"] { try sandbox.write("s/\(name).xmp", xmp("xmp:Rating='-1'")) }
    let chain = #"r:reload(ls s/*.jpg)+run-silent(echo "$@" >> log)"#
    let terminal = try sandbox.open("s", "--filter", "is:rejected", "--bind", chain)
    try terminal.expect("1/2 ")
    try sandbox.write("s/a.xmp", xmp("xmp:Rating='5'"))
    terminal.type(keys)
    try terminal.expect("a.jpg no longer passes the filter, so")
    #expect(!sandbox.exists("log"))
  }

  @Test(arguments: [#"run-silent(rm "$@")+right"#, "tag(x)+right", "toggle+right"])
  func aChainThatMovesOnSkipsNoPhoto(chain: String) throws {
    let terminal = try sandbox.open("s", "--bind", "d:\(chain),enter:accept-focused")
    #expect(try terminal.finish("d<Enter>").lines == ["s/b.jpg"])
  }

  @Test(arguments: [
    ("class(cat)+toggle-next", "d", "a"), ("class(cat)+extend-right", "d", "ab"),
    ("class(cat)+select-range", " d", "a"),
  ])
  func aChainSelectsItsOwnPhoto(chain: String, keys: String, selected: String) throws {
    let terminal = try sandbox.open("s", "--classes", "cat", "--bind", "d:\(chain)")
    #expect(try terminal.finish(keys + "<Enter>").lines == selected.map { "s/\($0).jpg" })
  }

  @Test func aChainSelectsItsPhotoThoughAMarkHasHiddenIt() throws {
    let terminal = try sandbox.open("s", "--filter", "!is:rejected", "--bind", "d:reject+toggle-next")
    try terminal.expect("1/3 ")
    #expect(try terminal.finish("dd<Enter>").lines == ["s/a.jpg", "s/b.jpg"])
  }

  @Test(arguments: ["toggle-next", "extend-right", "right+reject", "select-range"])
  func aChainEndsWithItsPhoto(rest: String) throws {
    let terminal = try sandbox.open("s", "--bind", #"d:run-silent(rm "$@")+"# + rest)
    terminal.type("<End>d")
    try terminal.expect("c.jpg has gone", "0 selected")
    try terminal.finish("Q")
    #expect(try sandbox.list("is:rejected", "s").lines.isEmpty)
  }

  @Test(arguments: [
    (#"run-silent(rm "$@")+left"#, "<End>d", "e"), (#"run-silent(rm "$@")+left"#, "lld", "b"),
    ("class(cat)+left", "<End>dd", "d"), ("class(cat)+down", "d", "d"), ("class(cat)+loupe+page-down", "d", "b"),
    ("compare+class(cat)+drop", "dl", "b"),
  ])
  func aMoveStartsFromTheChainsPhoto(chain: String, keys: String, focus: String) throws {
    try sandbox.photos("s/d.jpg", "s/e.jpg", "s/f.jpg")
    let terminal = try sandbox.open("s", "--classes", "cat", "--bind", "d:\(chain),enter:accept-focused")
    try terminal.expect("1/6 ")
    #expect(try terminal.finish(keys + "<Enter>").lines == ["s/\(focus).jpg"])
  }
}
