import Foundation
import Meaning
import Photos
import TestSupport
import Testing

/// Getting a tiny model from a mock of the hub.
@Suite(.sideBySide, .enabled(if: installed("python3", "curl"))) struct DownloadTests {
  let sandbox: Sandbox
  let hub: Child
  var stored: String { sandbox.home + "/.local/share/picksel/models/siglip-base-patch16-224" }
  var requests: [String] { get throws { try sandbox.shell("cat requests; : > requests").lines } }

  init() throws {
    let sandbox = try Sandbox()
    self.sandbox = sandbox
    try TinyModel().write(to: "hub", in: sandbox)
    try sandbox.photos("p/a.jpg", "p/b.jpg")
    for name in ["trouble", "requests"] { try sandbox.write(name, "") }
    hub = try Child(["python3", Sandbox.project + "/Tests/Fixtures/hub.py", "hub"], in: sandbox)
    try waitUntil("the hub listens") { sandbox.exists("port") }
    sandbox.environment["HF_ENDPOINT"] = "http://127.0.0.1:\(try sandbox.text("port"))/"
    let pins = "cd hub; for f in *; do echo $f:$(wc -c < $f):$(sha256sum $f | cut -c-64); done"
    sandbox.environment["PICKSEL_MODEL_PINS"] = try sandbox.shell(pins).lines.joined(separator: " ")
  }

  func download(_ trouble: String = "") throws -> Ending {
    try sandbox.write("trouble", trouble)
    return try sandbox.picksel("--get-model")
  }

  func search() throws -> Ending { try sandbox.finish("p", "--search", "dog", "--limit", "9") }

  @Test func onlyGettingTheModelUsesTheNetwork() throws {
    let refusal = try search()
    #expect(refusal.status == 2)
    #expect(refusal.output.isEmpty)
    #expect(refusal.errors.contains("--get-model"))
    #expect(refusal.errors.contains(" KB)"))
    #expect(try requests == [])
    #expect(try download().status == 0)
    #expect(try requests.count == 3)
    #expect(try search().lines.count == 2)
    #expect(try download().status == 0)
    #expect(try requests == [])
  }

  @Test func aCutDownloadGoesOnFromWhereItWas() throws {
    let failure = try download("dies")
    #expect(failure.status == 2)
    #expect(failure.errors.contains("cannot download"))
    #expect(failure.errors.contains("503"))
    #expect(try search().status == 2)
    _ = try requests
    #expect(try download("cut").status == 0)
    #expect(try requests.prefix(2) == ["model.safetensors 100000", "model.safetensors 200000"])
    try sandbox.shell("cmp hub/model.safetensors \(stored)/model.safetensors")
  }

  @Test(arguments: ["whole", "bad start"]) func itStartsOverIfItCannotGoOn(trouble: String) throws {
    _ = try download("dies")
    if trouble == "bad start" { try sandbox.write(stored + "/model.safetensors.part", "something else") }
    #expect(try download(trouble).status == 0)
    try sandbox.shell("cmp hub/model.safetensors \(stored)/model.safetensors")
  }

  @Test func aFileWithAnotherSumIsNeverUsed() throws {
    #expect(try download("wrong").errors.contains("is not the file that picksel expects"))
    #expect(try sandbox.shell("ls \(stored)").lines == [])
    _ = try download()
    #expect(try search().status == 0)
    try sandbox.shell("printf x | dd of=\(stored)/model.safetensors bs=1 seek=99999 conv=notrunc")
    #expect(try search().errors.contains("model.safetensors is cut short or altered; run picksel --get-model"))
    #expect(try download().status == 0)
    #expect(try search().status == 0)
  }

  @Test func aFullDiskAndADeadHubAreNamed() throws {
    let full = try sandbox.run(["bash", "-c", "ulimit -f 100; picksel --get-model"])
    #expect(full.status == 2)
    #expect(full.errors.contains("cannot write"))
    #expect(full.errors.contains("file too large"))
    hub.signal(SIGKILL)
    try waitUntil("the hub has gone") { !hub.isRunning }
    #expect(try download().errors.contains("cannot download http://127.0.0.1"))
  }

  @Test func curlsOwnConfigIsIgnored() throws {
    try sandbox.write(sandbox.home + "/.curlrc", "-w \"%{http_code}\"\n")
    #expect(try download().status == 0)
  }

  @Test func aBusyHubIsAskedAgain() throws { #expect(try download("busy").status == 0) }

  @Test func nothingIsFetchedOffline() throws {
    sandbox.environment["HF_HUB_OFFLINE"] = "1"
    #expect(try download().errors.contains("HF_HUB_OFFLINE is set"))
    #expect(try requests == [])
  }

  @Test func theTokenGoesToTheHubAloneAndIsInNoArgument() throws {
    sandbox.environment["HF_TOKEN"] = "hf_secret"
    let curl = try sandbox.shell("command -v curl").lines[0]
    try sandbox.writeProgram("bin/curl", "#!/bin/sh\necho \"$@\" >> arguments\nexec \(curl) \"$@\"\n")
    try sandbox.shell("echo moved > trouble; PATH=$PWD/bin:$PATH picksel --get-model")
    #expect(try Set(sandbox.shell("cat tokens").lines) == ["127.0.0.1 Bearer hf_secret", "localhost None"])
    #expect(try !sandbox.text("arguments").contains("hf_secret"))
  }

  @Test func aProxyIsUsed() throws {
    sandbox.environment["http_proxy"] = sandbox.environment["HF_ENDPOINT"]
    sandbox.environment["HF_ENDPOINT"] = "http://hub.invalid"
    #expect(try download().status == 0)
  }

  @Test func theScreenOffersItAndThenSearches() throws {
    try sandbox.write("trouble", "stalls")
    let terminal = try sandbox.open("p")
    terminal.type("\\yellow dog<Enter>")
    try terminal.expect("Download the model")
    #expect(try requests == [])
    terminal.type("y")
    try terminal.expect(" KB of 625 KB")
    try terminal.wait("all that is sent") {
      (try? sandbox.shell("wc -c < \(stored)/model.safetensors.part").lines) == ["100000"]
    }
    terminal.type("<Esc>")
    try terminal.expect("Stopped")
    try sandbox.write("trouble", "")
    terminal.type("\\dog<Enter>")
    try terminal.expect("Download the model")
    terminal.type("y")
    try terminal.expect("\\dog", "best first")
    #expect(try requests.contains("model.safetensors 100000"))
  }
}
