import Decoding
import Host
import Photos

/// Fills the cache ahead of time, with a progress bar where stderr is a terminal.
func index(_ options: Options) throws(Failure) {
  guard let folder = UserFolder.cache.path else { throw Failure("there is no home folder for the cache") }
  do {
    let trial: Bytes = folder.joined(with: Bytes("CACHEDIR.TAG"))
    try Folder.create(folder)
    // The standard tag, which has backup programs skip the folder.
    try Files.replace(trial, with: Bytes("Signature: 8a477f597d28d172789f06886806bc55\n"), isDurable: false)
  } catch {
    throw Failure("cannot write the cache in \(folder.escaped): \(error)")
  }
  let (engine, items): (Engine, [Item]) = try Engine.passingItems(options)
  var bar: ProgressBar = ProgressBar(total: items.count, start: Clock.now)
  var failures: Int = 0
  engine.onIndexed = { _, failure in
    failures += failure == nil ? 0 : 1
    bar.advance(at: Clock.now)
  }
  engine.survey.urgent = items.map { ($0, .index) }[...]
  try engine.run { !engine.isMeasuring }
  bar.erase()
  report(
    "indexed \(counted(items.count - failures, "photo"))" + (failures > 0 ? "; \(failures) could not be read" : ""))
}

func clearCache() throws(Failure) {
  guard let folder = UserFolder.cache.path else { return }
  do { report("freed \(String(Double(try DiskCache(folder: folder).clear()) / 1e6, places: 1)) MB") } catch {
    throw Failure("cannot clear \(folder.escaped): \(error)")
  }
}

private struct ProgressBar {
  let total: Int
  let start: Double
  var done: Int = 0
  var lastDrawn: Double = 0

  mutating func advance(at now: Double) {
    done += 1
    guard now > lastDrawn + 0.1 else { return }
    lastDrawn = now
    let filled: Int = 30 * done / total
    let left: Int = Int((now - start) / Double(done) * Double(total - done) + 0.5)
    let bar: String = String(repeating: "#", count: filled) + String(repeating: "-", count: 30 - filled)
    draw("[\(bar)] \(done)/\(total)  \(left / 60):\(String(left % 60, digits: 2)) left")
  }

  func erase() { draw("") }

  private func draw(_ text: String) {
    if Descriptor.standardError.isTerminal { try? Descriptor.standardError.write(Bytes("\r\(text)\u{1B}[K")) }
  }
}
