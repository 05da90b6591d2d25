import Foundation
import TestSupport
import Testing

/// Runs each recipe exactly as the docs print it.
@Suite(.sideBySide) struct RecipeTests {
  let sandbox: Sandbox
  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("shoot/a.jpg", "shoot/it's b.jpg", "shoot/it's b.nef", "shoot/c.jpg")
    sandbox.environment["PATH"] = sandbox.path("bin") + ":" + (sandbox.environment["PATH"] ?? "")
  }

  func start(_ heading: String) throws -> PseudoTerminal {
    let section = try #require(
      try sandbox.text(Sandbox.project + "/docs/recipes.md").components(separatedBy: "## \(heading)\n").dropFirst()
        .first)
    let script = section.components(separatedBy: "```")[1].dropFirst("sh\n".count)
    return try PseudoTerminal(["bash", "-e", "-c", String(script)], in: sandbox)
  }

  /// Each string of keys is for one opening of the screen.
  @discardableResult
  func follow(_ heading: String, keys: String...) throws -> Ending {
    let terminal = try start(heading)
    for each in keys {
      try terminal.expect("0 selected")
      try terminal.settle()
      terminal.type(each)
      try terminal.wait("the screen to close") { !terminal.screen.statusLine.contains("0 selected") }
    }
    let ending = try terminal.finish()
    #expect(ending.status == 0, "\(ending.errors)")
    return ending
  }

  func standIn(for program: String, _ body: String) throws {
    try sandbox.writeProgram("bin/\(program)", "#!/bin/bash\n\(body)\n")
  }

  @Test func copyTheKeepers() throws {
    try follow("Copy the keepers", keys: "G <Enter>")
    #expect(try sandbox.shell("ls keep").lines == ["it's b.jpg", "it's b.nef"])
  }

  @Test func fileByRatingAndDate() throws {
    try sandbox.shot("shoot/c.jpg")
    try sandbox.open("shoot").finish("3l5q")
    try follow("File by rating and date")
    #expect(try sandbox.names(in: "best") == ["2024/06/c.jpg", "2024/06/c.jpg.xmp"])
    #expect(!sandbox.exists("shoot/c.jpg"))
  }

  @Test func cullTrashAndExport() throws {
    try follow("Cull, trash the rejects and export the rest", keys: "GxQ")
    #expect(try sandbox.names(in: sandbox.trash + "/files") == ["it's b.jpg", "it's b.nef"])
    #expect(try sandbox.list("tag:wedding", "web").lines == ["web/a.jpg", "web/c.jpg"])
  }

  @Test func clearExactDuplicates() throws {
    try sandbox.shell("mkdir shoot/backup; cp -p shoot/*.* shoot/backup; rm shoot/c.jpg")
    try follow("Clear exact duplicates")
    #expect(
      try sandbox.shell("find shoot -type f | sort").lines
        == ["a.jpg", "backup/c.jpg", "it's b.jpg", "it's b.nef"].map { "shoot/" + $0 })
  }

  @Test(.enabled(if: installed("ssh", "ssh-keygen", "python3"))) func cullOnAServer() throws {
    let nas = try Server(for: sandbox)
    try sandbox.shell("mv shoot \(nas.disk.folder)")
    try follow("Cull on a server and fetch the result", keys: "4 <Enter>")
    #expect(try sandbox.names(in: "keep") == ["a.jpg", "a.jpg.xmp"])
    #expect(try sandbox.ratings("keep") == ["keep/a.jpg": 4])
  }

  @Test func labelADataSet() throws {
    try sandbox.photos("data/1.jpg", "data/2.jpg", "data/deep/3.jpg")
    try follow("Label a data set", keys: "1l2Q")
    #expect(try sandbox.text("labels.tsv") == "data/1.jpg\tcat\ndata/deep/3.jpg\tdog\n")
  }

  @Test func relabelADataSet() throws {
    let rows = ["shoot/a.jpg,cat,dog,0.9", "shoot/c.jpg,cat,emu,0.10", "shoot/it's b.jpg,dog,dog,0.05"]
    try sandbox.write("scores.csv", "path,label,predicted,score\n" + rows.joined(separator: "\n"))
    try follow("Relabel a data set", keys: "31Q")
    #expect(try sandbox.text("changed.csv") == "path,label,predicted,score,class,rating,tags\n\(rows[1]),emu,0,\n")
  }

  @Test(.enabled(if: installed("git"))) func reviewTheImagesChangedInGit() throws {
    try sandbox.shell(
      "git init -q; git add shoot; git -c user.name=test -c user.email=test@example.org commit -qm first")
    try sandbox.shot("shoot/it's b.jpg")
    try sandbox.photos("new *.jpg", "new 2.jpg")
    try follow("Review the images changed in git", keys: "slsQ")
    #expect(try sandbox.shell("git diff --cached --name-only").lines == ["new *.jpg", "shoot/it's b.jpg"])
  }

  @Test(arguments: ["<Enter>", "q"]) func previewAWallpaperLive(key: String) throws {
    let pictures = ["a", "b $(c)"].map { "\(sandbox.home)/Pictures/\($0).jpg" }
    try sandbox.photos(pictures[0], pictures[1])
    try standIn(for: "feh", "echo \"$@\" >> set")
    try sandbox.write(sandbox.home + "/.fehbg", "feh former")
    let terminal = try start("Preview a wallpaper live")
    for (picture, next) in zip(pictures, ["l", key]) {
      try terminal.wait("the preview") { (try? sandbox.text("set"))?.hasSuffix(picture + "\n") == true }
      terminal.type(next)
    }
    try terminal.finish()
    let last = key == "q" ? "former" : "--bg-fill " + pictures[1]
    #expect(try sandbox.shell("cat set").lines == pictures.map { "--no-fehbg --bg-fill " + $0 } + [last])
  }

  @Test func pickAWallpaper() throws {
    try sandbox.photos(sandbox.home + "/Pictures/w.jpg")
    try standIn(for: "feh", "echo \"$@\"")
    #expect(try follow("Pick a wallpaper", keys: " <Enter>").lines == ["--bg-fill \(sandbox.home)/Pictures/w.jpg"])
  }

  @Test func useAsAFileChooser() throws {
    #expect(
      try follow("Use as a file chooser", keys: "G g <Enter>").lines == [
        "chose ./shoot/it's b.jpg", "chose ./shoot/a.jpg",
      ])
  }
}
