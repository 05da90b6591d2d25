/// Background work that an answer waits for.
package struct Progress: Equatable, Codable, Sendable {
  package let task: String
  package let done: Int
  package let total: Int

  package init(task: String, done: Int, total: Int) {
    self.task = task
    self.done = done
    self.total = total
  }

  package var percent: Int { 100 * done / max(1, total) }
}
