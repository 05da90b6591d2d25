import Foundation
import TestSupport
import Testing

/// What fzf's users reach for.
@Suite(.sideBySide) struct ScriptingTests {
  let sandbox: Sandbox
  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("s/a1.jpg", "s/a2.jpg", "s/b1.jpg")
  }

  @Test func aQueryCanBeEditedWithinTheFilter() throws {
    let terminal = try sandbox.open("s", "--filter", "a", "--query", "1", "--header", "Pick\nwell")
    try terminal.expect("1/1", "Pick", "well")
    #expect(try terminal.finish("/\u{15}<Enter>a<Enter>").lines == ["s/a1.jpg", "s/a2.jpg"])
  }

  @Test func theOnlyMatchIsPrintedWithNoScreen() throws {
    #expect(try sandbox.picksel("s", "-1", "-q", "b", "--expect", "x").output == "\ns/b1.jpg\n")
    let late = try PseudoTerminal(
      ["bash", "-c", "(echo s/a1.jpg; sleep 0.5; echo s/a2.jpg) | picksel --select-1"], in: sandbox)
    try late.expect("1/2")
    #expect(try late.finish("l <Enter>").lines == ["s/a2.jpg"])
  }

  @Test func oneMatchInDoubtOpensTheScreen() throws {
    try sandbox.write("s/a1.xmp", xmp("xmp:Rating='5'"))
    try sandbox.write("s/a2.xmp", "<broken")
    try sandbox.open("s", "--select-1", "--filter", "rating=5").expect("1 could not be checked")
  }

  @Test(arguments: [("l\u{4}", "ctrl-d\ns/a2.jpg\n"), (" l,", ",\ns/a1.jpg\n"), (" <Enter>", "\ns/a1.jpg\n")])
  func theFirstLineNamesTheKey(keys: String, output: String) throws {
    #expect(try sandbox.open("s", "--expect", "ctrl-d,,").finish(keys).output == output)
  }

  @Test func oneBindHoldsSeveralChains() throws {
    let bindings =
      #"n:toggle+right+toggle,,:run-silent(case $1 in *a*) echo "x),y:z" $# > out;; esac)+last,enter:accept-focused"#
    #expect(try sandbox.open("s", "--bind", bindings).finish("n,<Enter>").lines == ["s/b1.jpg"])
    #expect(try sandbox.text("out") == "x),y:z 2\n")
  }

  @Test(arguments: [
    ("a:up+acept", "did you mean accept?"), ("a:execute-silent(x)", "run-silent?"), ("a:up,", "KEY:ACTION"),
    ("a:run(x", "brackets"),
  ])
  func aBadBindingIsExplained(binding: String, cause: String) throws {
    #expect(try sandbox.picksel("--bind", binding).errors.contains(cause))
  }

  @Test func filesThatACommandMovesLeaveBeforeTheNextKey() throws {
    try sandbox.photos("s/$(touch x) '.jpg")
    let terminal = try sandbox.open(
      "s", "--bind", #"d:run-silent(mkdir -p gone; mv "$@" gone),z:run-silent(mv gone/a1.jpg s)"#)
    terminal.type(" dd")
    try terminal.expect("1/2", "0 selected")
    #expect(try sandbox.names(in: "gone") == ["$(touch x) '.jpg", "a1.jpg"])
    #expect(!sandbox.exists("x"))
    terminal.type("z")
    try terminal.expect("/3")
    #expect(try terminal.finish("ua<Enter>").lines == ["s/a1.jpg", "s/a2.jpg", "s/b1.jpg"])
  }

  @Test(arguments: [
    (["--advance"], "reject", "d", "s/a1.jpg"), (["--filter", "is:unrated"], "rate-5", "d", "s/a1.jpg"),
    ([], "class(x)", "d", "s/a1.jpg"), ([], "class(x)", " l d", "s/a1.jpg s/a2.jpg"),
    ([], "rate-1+right", "d", "s/a2.jpg"), ([], "class(x)+toggle+last+toggle", "d", "s/a1.jpg s/b1.jpg"),
  ]) func aChainStaysWithThePhotosThatItBeganOn(options: [String], steps: String, keys: String, given: String) throws {
    let binding = "d:\(steps)+run-silent(echo \"$@\" > out)+leave"
    let terminal = try PseudoTerminal([Sandbox.binary, "s", "--bind", binding] + options, in: sandbox)
    try terminal.expect("1/3 ")
    try terminal.finish(keys)
    #expect(try sandbox.text("out") == given + "\n")
  }

  @Test func aChainDoesNotMarkTheNextPhotoInPlaceOfOneThatHasGone() throws {
    let terminal = try sandbox.open("s", "--bind", #"d:run-silent(rm "$@")+reject"#)
    terminal.type("d")
    try terminal.expect("a1.jpg has gone")
    try terminal.finish("Q")
    #expect(try sandbox.list("is:rejected", "s").status == 1)
  }

  @Test func aFailedCommandEndsItsChain() throws {
    let terminal = try sandbox.open(
      "s", "--bind", "d:run-silent(echo full >&2; exit 3)+accept-focused,r:reload(echo s/a1.jpg; false)")
    terminal.type("d")
    try terminal.expect("status 3: full")
    terminal.type("r")
    try terminal.expect("The list is as it was", "1/3")
  }

  @Test func escapeStopsASilentCommand() throws {
    let terminal = try sandbox.open("s", "--bind", "d:run-silent(touch begun; sleep 60)+accept-focused")
    terminal.type("d")
    try terminal.expect("Running the command")
    try terminal.wait("the command") { sandbox.exists("begun") }
    terminal.type("<Esc>")
    try terminal.expect("Stopped the command")
  }

  @Test func aCommandSeesTheMarksJustGiven() throws {
    try sandbox.open("s", "--bind", #"d:rate-4+run-silent(picksel --list --format {rating} "$@" > out)+leave"#).finish(
      "d")
    #expect(try sandbox.text("out") == "4\n")
  }

  @Test func aReloadReplacesTheListAndItsOrder() throws {
    try sandbox.photos("t/c.jpg")
    let terminal = try sandbox.open("s", "--order", "shown", "--bind", "r:reload(ls -U t/c.jpg ./s/b1.jpg)")
    terminal.type("ar")
    try terminal.expect("Deselected 2")
    #expect(try terminal.finish("g <Enter>").lines == ["t/c.jpg", "s/b1.jpg"])
  }

  @Test func aReloadedTableBringsItsOwnCells() throws {
    try sandbox.write("t.csv", "path,n\ns/a1.jpg,1\ns/a2.jpg,2\n")
    try sandbox.write("u.csv", "n,path\n7,s/b1.jpg\n0,s/a2.jpg\n9,s/a1.jpg\n")
    let terminal = try sandbox.open(
      "--table", "t.csv", "--filter", "@n>0", "--sort", "@n", "--format", "{stem} {@n}", "--bind", "r:reload(cat u.csv)"
    )
    #expect(try terminal.finish("ra<Enter>").lines == ["b1 7", "a1 9"])
  }

  @Test func startWaitsForThePhotos() throws {
    let command = "(echo s/a1.jpg; sleep 0.3; echo s/b1.jpg) | picksel --bind start:select-all+accept"
    #expect(try PseudoTerminal(["sh", "-c", command], in: sandbox).finish().lines == ["s/a1.jpg", "s/b1.jpg"])
  }

  @Test func theConfigFileCannotAcceptAtStart() throws {
    try sandbox.write(sandbox.home + "/.config/picksel/config", "bind start:select-all+accept")
    #expect(try sandbox.finish("s").errors.contains("line 1: in the config file an event takes only run-silent"))
  }

  @Test(.enabled(if: installed("zsh", "fish")), arguments: ["bash --norc", "zsh -f", "fish --no-config"])
  func theWidgetPutsQuotedPathsOnTheCommandLine(shell: String) throws {
    let names = ["-n $(touch x) it's *.jpg", "é\n!b \\.jpg"]
    try sandbox.photos(names[0], names[1])
    let words = shell.split(separator: " ").map(String.init)
    let terminal = try PseudoTerminal(words + ["-i"], in: sandbox, showsOutput: true)
    terminal.type("picksel --shell \(words[0]) > widget; source ./widget; echo load'ed'<Enter>")
    try terminal.expect("loaded")
    try terminal.settle()
    terminal.type("printf '%s\\0' \u{1B}i")
    try terminal.expect("1/2")
    terminal.type("a<Enter>")
    try terminal.wait("the command line") {
      !terminal.screen.statusLine.contains("selected") && terminal.screen.text.contains("touch")
    }
    try terminal.finish("> out; exit<Enter>")
    #expect(try sandbox.text("out") == names.map { "./\($0)\0" }.joined())
    #expect(!sandbox.exists("x"))
  }
}
