import Host
import Photos

/// A line that shows how long work has to go. It draws only on a terminal, and only once the work has taken a moment.
struct ProgressBar {
  private let task: String
  private let screen: Descriptor
  private let hint: String
  private let start: Double = Clock.now
  private var done: Int = 0
  private var total: Int = 0
  /// What was done before the bar began, which says nothing of the pace.
  private var doneAtFirst: Int?
  private var lastDrawn: Double?

  init(_ task: String, on screen: Descriptor, hint: String = "") {
    self.task = task
    self.screen = screen
    self.hint = hint
  }

  mutating func count(_ done: Int, of total: Int) {
    self.done = done
    self.total = total
    doneAtFirst = doneAtFirst ?? done
  }

  mutating func draw() {
    let now = Clock.now
    guard total > 0, now > start + 0.3, now > (lastDrawn ?? 0) + 0.1, screen.isTerminal else { return }
    lastDrawn = now
    let filled = 20 * min(done, total) / total
    var line =
      "\(task) [\(String(repeating: "#", count: filled))\(String(repeating: "-", count: 20 - filled))] \(done)/\(total)"
    if let doneAtFirst, done > doneAtFirst {
      let left = Int((now - start) / Double(done - doneAtFirst) * Double(max(0, total - done)) + 0.5)
      line += "  \(left / 60):\(String(left % 60, digits: 2)) left"
    }
    try? screen.write(Bytes("\r\(line)  \(hint)\u{1B}[K"), patience: 0)
  }

  func erase() {
    if lastDrawn != nil { try? screen.write(Bytes("\r\u{1B}[K"), patience: 0) }
  }
}
