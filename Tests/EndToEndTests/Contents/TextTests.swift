import Codecs
import Foundation
import TestSupport
import Testing

@Suite(
  .sideBySide,
  .enabled(if: installed("convert") && FileManager.default.fileExists(atPath: "/usr/share/doc/tesseract-ocr-eng")))
struct TextTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    try write("Invoice number 4711", to: "bill.jpg")
    try sandbox.write("scene.jpg", CameraJPEG(Bitmaps.texture(seed: 1, 300, 200)).bytes)
  }

  func write(_ words: String, to name: String) throws {
    try sandbox.shell(
      "convert -size 500x120 xc:white -font DejaVu-Sans -pointsize 32 -annotate +20+70 '\(words)' \(name)")
  }

  func isIndexed(_ word: String) throws -> Bool {
    try sandbox.read(sandbox.home + "/.cache/picksel/index.sqlite").contains(Array(word.utf8))
  }

  @Test func wordsAreFoundOnPagesAndSigns() throws {
    try sandbox.shell(
      "convert scene.jpg -resize 900x600 -fill '#106030' -draw 'rectangle 300,200 560,280' -fill white "
        + "-font DejaVu-Sans-Bold -pointsize 40 -annotate +325+255 Harbour sign.jpg")
    let answers = [
      "text:INVOICE": ["./bill.jpg"], "text:\"number 4711\"": ["./bill.jpg"], "text:harbour": ["./sign.jpg"],
      "!text:invoice": ["./scene.jpg", "./sign.jpg"],
    ]
    for (filter, answer) in answers {
      #expect(try sandbox.finish(".", "--filter", filter).lines == answer, "\(filter)")
    }
  }

  @Test func onlyThePhotosThatPassTheOtherTermsAreRead() throws {
    #expect(try sandbox.finish(".", "--filter", "scene* text:invoice").status == 1)
    #expect(try !isIndexed("Invoice"))
    #expect(try sandbox.picksel("--index", "--text", ".").errors.contains("1 shows words"))
    #expect(try isIndexed("Invoice"))
  }

  @Test func theIndexAnswersUntilThePhotoChangesAndForgetsItOnceItGoes() throws {
    try sandbox.picksel("--index", "--text", ".")
    #expect(try sandbox.finish("bill.jpg", "--json").objects().first?["text"] == nil)
    #expect(
      try sandbox.finish("bill.jpg", "--json", "--text").objects().first?["text"] as? String == "Invoice number 4711")
    try write("Receipt for apples", to: "bill.jpg")
    #expect(try sandbox.finish(".", "--filter", "text:invoice").status == 1)
    #expect(try isIndexed("apples"))
    #expect(try sandbox.finish(".", "--filter", "text:apples", "--trash").lines == ["./bill.jpg"])
    #expect(try !isIndexed("apples"))
  }

  @Test func aPhotoThatCannotBeReadWholePassesNeitherWay() throws {
    let whole = try sandbox.read("bill.jpg")
    try sandbox.write("bill.jpg", Array(whole.prefix(whole.count / 3)))
    let ending = try sandbox.finish(".", "--filter", "!text:invoice")
    #expect(ending.lines == ["./scene.jpg"])
    #expect(ending.errors.contains("bill.jpg (the file is cut short)"))
  }

  @Test func damageInTheMiddleOrInAGIFPassesNeitherWay() throws {
    try sandbox.shell("convert bill.jpg whole.gif; head -c 2000 whole.gif >cut.gif; rm whole.gif")
    let whole = try sandbox.read("bill.jpg")
    try sandbox.write("bill.jpg", Array(whole.prefix(whole.count / 4)) + [0xFF, 0xD9])
    #expect(try sandbox.finish(".", "--include", "all", "--filter", "!text:4711").lines == ["./scene.jpg"])
  }

  @Test func aDamagedLanguageIsAnErrorThoughAnotherIsWhole() throws {
    try sandbox.shell(
      "mkdir languages; cp /usr/share/tesseract-ocr/*/tessdata/eng.traineddata languages; echo cut >languages/deu.traineddata"
    )
    sandbox.environment["TESSDATA_PREFIX"] = sandbox.path("languages")
    let ending = try sandbox.finish(".", "--filter", "!text:invoice")
    #expect(ending.status == 2)
    #expect(ending.errors.contains("cannot load the language deu"))
    #expect(try sandbox.picksel("--doctor").output.contains("cannot load the language deu"))
  }

  @Test func whiteLettersOnNothingAreRead() throws {
    try sandbox.shell(
      "convert -size 500x120 xc:none -fill white -font DejaVu-Sans-Bold -pointsize 48 -annotate +20+80 Harbour logo.png"
    )
    try sandbox.shell(
      "convert logo.png -fill black -font DejaVu-Sans-Bold -pointsize 48 -annotate +280+80 Cafe both.tif")
    #expect(try sandbox.finish("both.tif", "--filter", "text:harbour text:cafe").lines == ["both.tif"])
    #expect(try sandbox.finish("logo.png", "--filter", "text:harbour").lines == ["logo.png"])
  }

  @Test func theDoctorFindsTesseractQuietly() throws { #expect(try sandbox.picksel("--doctor").errors == "") }

  @Test func aMissingPackageIsNamedEvenIfTheIndexHasTheWords() throws {
    try sandbox.picksel("--index", "--text", ".")
    sandbox.environment["PICKSEL_WITHOUT"] = "libtesseract"
    let ending = try sandbox.finish(".", "--filter", "!text:invoice")
    #expect(ending.status == 2)
    #expect(ending.errors.contains("install libtesseract5"))
    sandbox.environment["PICKSEL_WITHOUT"] = nil
    sandbox.environment["TESSDATA_PREFIX"] = sandbox.folder
    #expect(try sandbox.finish(".", "--filter", "text:invoice").errors.contains("install tesseract-ocr-eng"))
  }

  @Test func theScreenFiltersByWords() throws {
    let terminal = try sandbox.open(".")
    try terminal.expect("1/2")
    #expect(try terminal.finish("/text:invoice\ra\r").lines == ["./bill.jpg"])
  }

  @Test func aLineNeedsOneSureWord() {
    let table = [(1, 90, "No."), (1, 95, "Invoice"), (2, 96, "ll"), (2, 50, "eae"), (3, 80, "東京")].map {
      "5\t1\t1\t1\t\($0)\t1\t0\t0\t9\t9\t\($1).5\t\($2)\n"
    }
    #expect(TextReader.believableWords(inTable: table.joined()).map(\.text) == ["No.", "Invoice", "東京"])
  }
}
