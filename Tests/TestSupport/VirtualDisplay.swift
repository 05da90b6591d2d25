/// An X server of the sandbox's own, which its programs then use.
package final class VirtualDisplay {
  package let name: String
  private let server: Child

  package init(in sandbox: Sandbox) throws {
    let server = try Child(
      ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1920x1200x24"], in: sandbox)
    try waitUntil("Xvfb is ready") { server.output.contains(10) }
    self.server = server
    name = ":" + String(decoding: server.output.prefix { $0 != 10 }, as: UTF8.self)
    sandbox.environment.merge(["DISPLAY": name, "LIBGL_ALWAYS_SOFTWARE": "1"]) { $1 }
  }

  /// Asked politely, it removes its socket.
  deinit {
    server.signal(15)
    try? waitUntil("Xvfb ends", timeout: 2) { !server.isRunning }
  }
}
