import Host

package typealias CallID = Int

/// A request with the number that its reply will carry.
package struct Call: Codable, Sendable {
  package let id: CallID
  package let request: LibraryRequest

  package init(id: CallID, request: LibraryRequest) {
    self.id = id
    self.request = request
  }
}

/// The way to everything on disk, whether the library runs in this process or in another. No method waits for storage.
package protocol LibraryConnection: AnyObject {
  /// Readable while there are events to take.
  var descriptor: Descriptor { get }
  func send(_ call: Call)
  /// Returns the oldest events. Their number is bounded, so that keys are heard between them.
  func dequeueEvents() -> [LibraryEvent]
}

/// A connection that any thread may send on.
package protocol SharedConnection: LibraryConnection, Sendable {
  /// Adds an event to those that the library has sent.
  func post(_ event: LibraryEvent)
}

/// Sends an event to the library's caller. Any thread may call it.
package typealias PostEvent = @Sendable (LibraryEvent) -> Void
