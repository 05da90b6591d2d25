import Foundation
import TestSupport
import Testing

@Suite(.sideBySide) struct ClassTests {
  let sandbox: Sandbox
  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("set/a.jpg", "set/b.jpg", "set/c.jpg", "set/d.jpg")
    try sandbox.write("set/t.csv", "path,label,score\na.jpg,dog,4\nb.jpg,cat,3\nc.jpg,dog,2\nd.jpg,cat,1\n")
  }

  func classes() throws -> [String] { try sandbox.finish("set", "--format", "{stem}:{class}{rating}").lines }

  @Test func oneKeyGivesOneClassAndMovesOn() throws {
    let terminal = try sandbox.open("--table", "set/t.csv", "--sort", "@score", "--classes", "@label")
    terminal.type("12g25")
    try terminal.expect("1 cat 0", "2 dog 2", "2 unclassed", "No class is on the key 5")
    try terminal.finish("Q")
    #expect(try classes() == ["a:0", "b:0", "c:dog0", "d:dog0"])
    #expect(try sandbox.list("class:DOG", "set").lines == ["set/c.jpg", "set/d.jpg"])
    #expect(try sandbox.list("is:unclassed", "set").lines == ["set/a.jpg", "set/b.jpg"])
  }

  @Test func aSelectionIsClassedAndUndoneInOneStep() throws {
    let terminal = try sandbox.open("set", "--classes", "cat,dog")
    #expect(try terminal.finish("1 l 2u<Enter>").lines == ["set/b.jpg", "set/c.jpg"])
    #expect(try classes() == ["a:cat0", "b:0", "c:0", "d:0"])
  }

  @Test func keysTypedAheadUnderAFilterEachTakeTheNextPhoto() throws {
    let terminal = try sandbox.open("set", "--classes", "cat,dog", "--filter", "is:unclassed")
    try terminal.expect("1/4")
    try terminal.finish("121Q")
    #expect(try classes() == ["a:cat0", "b:dog0", "c:cat0", "d:0"])
  }

  @Test func aClickInTheLegendGivesAClass() throws {
    let terminal = try sandbox.open("set", "--classes", "cat,dog")
    try terminal.expect("2 dog 0")
    let row = try #require((0..<terminal.screen.size.height).first { terminal.screen.line($0).contains("dog 0") })
    terminal.click(x: terminal.screen.line(row).prefix { $0 != "d" }.count, y: row)
    try terminal.expect("2 dog 1")
    try terminal.finish("Q")
    #expect(try classes() == ["a:dog0", "b:0", "c:0", "d:0"])
  }

  @Test func classesPastTenAreChosenByName() throws {
    let names = "ant,bee,bobcat,cow,dog,eel,elk,emu,fox,owl,pig,cat"
    try sandbox.open("set", "--classes", names).finish("Ccat<Enter>0Cpi<Enter>Czz<Enter>\u{17}bob<Enter>g\u{7F}Q")
    #expect(try classes() == ["a:0", "b:owl0", "c:pig0", "d:bobcat0"])
    #expect(try sandbox.history("set/a.jpg").count == 2)
  }

  @Test func theChooserMovesByPages() throws {
    let names = "ant,bee,bobcat,cow,dog,eel,elk,emu,fox,owl,pig,cat"
    try sandbox.open("set", "--classes", names).finish("C<PgDn><Enter>C<PgDn><PgDn><PgUp><Enter>Q")
    #expect(try classes() == ["a:pig0", "b:bee0", "c:0", "d:0"])
  }

  @Test func aKilledRunIsResumedFromAnotherFolderWithItsTableAndClasses() throws {
    let first = try sandbox.open("--table", "set/t.csv", "--classes", "@label,emu")
    first.type("3 l")
    try first.wait("the run to be stored") { try sandbox.list("is:selected", "--resume").lines == ["set/b.jpg"] }
    try first.wait("the class to be stored") { try sandbox.list("class:emu", "set").lines == ["set/a.jpg"] }
    first.child.signal(SIGKILL)
    try sandbox.write("set/t.csv", "path,label,score\nd.jpg,ant,1\nc.jpg,dog,2\nb.jpg,cat,30\na.jpg,dog,4\n")
    let second = try PseudoTerminal(["sh", "-c", "cd / && exec picksel --resume --rows"], in: sandbox)
    try second.expect("1 cat 0", "3 emu 1", "4 ant 0", "1 selected")
    #expect(try second.finish("<Enter>").lines == ["path,label,score,class,rating,tags", "b.jpg,cat,30,,0,"])
  }

  @Test func aFieldGivesEachRowItsOwnClass() throws {
    try sandbox.finish("set", "--mark", "class=emu")
    try sandbox.write("set/u.csv", "path,y\na.jpg,2.0\nb.jpg,'+ve\nc.jpg,\n")
    let ending = try sandbox.finish("--table", "set/u.csv", "--mark", "class=@y")
    #expect(try classes() == ["a:20", "b:+ve0", "c:emu0", "d:emu0"])
    #expect(ending.errors.contains("1 row"))
    #expect(try sandbox.finish("set", "--mark", "class=@y").errors.contains("no --table"))
    try sandbox.open("--table", "set/t.csv", "--bind", "p:class(@label)").finish("l l pQ")
    #expect(try classes() == ["a:20", "b:cat0", "c:dog0", "d:emu0"])
  }

  @Test func aClassIsCalledAsItWasBeforeAnExport() throws {
    try sandbox.write("set/u.csv", "path,y,p\na.jpg,2.0,2\nb.jpg,'+ve,'tis\n")
    try sandbox.open("--table", "set/u.csv", "--classes", "@y,@p").finish("2134Q")
    #expect(try classes().prefix(2) == ["a:20", "b:'tis0"])
    try sandbox.open("--table", "set/u.csv", "--classes", "@y,@p").finish("1Q")
    #expect(try classes().first == "a:+ve0")
  }

  @Test func classesOfAnotherRunThatAreWrittenOverAreCounted() throws {
    let terminal = try sandbox.open("set", "--classes", "cat,dog")
    try terminal.expect("4 unclassed")
    try sandbox.finish("set", "--limit", "3", "--mark", "class=cat")
    #expect(try terminal.finish("22Q").errors.contains("the marks of 2 photos"))
  }

  @Test func aSmallScoreKeepsItsExponent() throws {
    try sandbox.write("set/u.csv", "path,s\na.jpg,9.423282719048459e-19\nb.jpg,0.0006188435529131234\n")
    try sandbox.open("--table", "set/u.csv").expect("9.42e-19", "0.000619")
  }

  @Test func aClassGoesWithItsSidecar() throws {
    try sandbox.picksel("--list", "set/a.jpg", "--sidecars", "always", "--mark", "class=<é & b>")
    try sandbox.shell("rm -r ~/.local; rm -rf ~/.cache")
    #expect(try classes().first == "a:<é & b>0")
  }

  @Test func rowsShowAndCanBeChosenWhileTheTableStreams() throws {
    let terminal = try PseudoTerminal(
      ["bash", "-c", "exec picksel --table - --root set --rows < <(cat set/t.csv; sleep 20)"], in: sandbox)
    try terminal.expect("1/4…")
    #expect(try terminal.finish("l <Enter>").lines.last == "b.jpg,cat,3,,0,")
  }
}
