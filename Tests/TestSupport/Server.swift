import Foundation
import Host
import Photos

/// Another machine called `nas`: a sandbox behind a real sshd on loopback, with keys of its own.
package final class Server {
  /// Its working folder is the home folder of whoever logs in, as far as relative paths go.
  package let disk: Sandbox
  private let relay: Child
  private var controls: String { disk.root + "/ssh" }

  /// The relay adds `roundTrip` seconds, and passes `rate` bytes a second each way if that is not 0.
  package init(for client: Sandbox, roundTrip: Double = 0.004, rate: Double = 0) throws {
    let disk = try Sandbox()
    self.disk = disk
    let controls = disk.root + "/ssh"
    try disk.write(
      controls + "/sshd_config",
      """
      HostKey \(controls)/host
      AuthorizedKeysFile \(controls)/user.pub
      StrictModes no
      UsePAM no
      PasswordAuthentication no
      KbdInteractiveAuthentication no
      PermitUserRC no
      SetEnv HOME=\(disk.home) LANG=C.UTF-8
      Subsystem sftp /usr/lib/openssh/sftp-server
      ForceCommand exec sh \(controls)/login
      """)
    try disk.write(
      controls + "/login",
      """
      cd \(disk.folder)
      PATH='\(disk.environment["PATH"] ?? "")'
      . \(controls)/profile
      eval "$WRAPPER $SSH_ORIGINAL_COMMAND"
      """)
    // Run by root, sshd needs the folder that its service would have made.
    try disk.shell(
      """
      [ $UID != 0 ] || mkdir -p /run/sshd
      cd \(controls) && touch profile && for key in host user; do ssh-keygen -qt ed25519 -N '' -f $key; done
      """)
    relay = try Child(
      ["python3", Sandbox.project + "/Tests/Fixtures/relay.py", controls, "\(roundTrip / 2)", "\(rate)"], in: disk)
    try waitUntil("the relay listens") { (try? disk.text(controls + "/port"))?.hasSuffix("\n") == true }
    try disk.write(controls + "/known", "nas " + disk.text(controls + "/host.pub"))
    try disk.write(
      controls + "/config",
      """
      Host nas
      HostName 127.0.0.1
      Port \(try disk.text(controls + "/port"))
      HostKeyAlias nas
      UserKnownHostsFile \(controls)/known
      IdentityFile \(controls)/user
      IdentitiesOnly yes
      KexAlgorithms curve25519-sha256
      """)
    admit(client)
  }

  /// The command that reaches it.
  package var ssh: String { "ssh -F \(controls)/config" }
  package var userKey: String { controls + "/user" }

  /// How many bytes have crossed, both ways together and with ssh's own.
  package var byteCount: Int { Int(((try? disk.text(controls + "/bytes")) ?? "").filter(\.isNumber)) ?? 0 }

  package func admit(_ client: Sandbox) { client.environment["PICKSEL_SSH"] = ssh }

  /// What its shell runs first at each login.
  package func setProfile(_ script: String) throws { try disk.write(controls + "/profile", script) }

  package func cut() { relay.signal(SIGUSR1) }

  /// Cuts the link, and takes no connection until it is up again.
  package func setDown(_ isDown: Bool) throws {
    try set("down", isDown)
    if isDown { cut() }
  }

  /// Nothing passes, and neither end is told.
  package func setFrozen(_ isFrozen: Bool) throws { try set("frozen", isFrozen) }

  /// Cuts the link after so many messages of the work's session. Returns false if there were fewer.
  package func cutting(after count: Int, during work: () throws -> Void) throws -> Bool {
    try set("was-cut", false)
    try tapped("cut \(count) \(relay.identifier) \(controls)/was-cut", work)
    return disk.exists(controls + "/was-cut")
  }

  /// Has the far end say one thing where it means another of the same length.
  package func lying<Value>(_ lie: String, for truth: String, during work: () throws -> Value) throws -> Value {
    let words = [truth, lie].map { $0.utf8.map { String(format: "%02x", $0) }.joined() }
    return try tapped("swap " + words.joined(separator: " "), work)
  }

  private func tapped<Value>(_ order: String, _ work: () throws -> Value) throws -> Value {
    try setProfile("WRAPPER=\"python3 -S '\(Sandbox.project)/Tests/Fixtures/tap.py' \(order) --\"")
    defer { try? setProfile("") }
    return try work()
  }

  private func set(_ control: String, _ isOn: Bool) throws {
    if isOn { try disk.write(controls + "/" + control, "") } else { unlink(controls + "/" + control) }
  }
}
