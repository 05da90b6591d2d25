/// A path on another machine, written `[user@]host:path` as for scp and rsync.
package struct RemotePath: Equatable, Sendable {
  /// As it was written, with its user and any brackets.
  package let host: String
  /// A relative one starts from the home folder there.
  package let path: Bytes

  private static let colon: UInt8 = UInt8(ascii: ":")

  /// Returns nil unless a colon comes before the first slash.
  package init?(_ word: Bytes) {
    let head: ArraySlice<UInt8> = word.prefix { $0 != .slash }
    guard var end = head.firstIndex(of: Self.colon) else { return nil }
    // An IPv6 address has colons of its own.
    if head[..<end].contains(UInt8(ascii: "[")), let bracket = head.firstIndex(of: UInt8(ascii: "]")) {
      end = head[bracket...].firstIndex(of: Self.colon) ?? end
    }
    let rest: ArraySlice<UInt8> = word[(end + 1)...]
    host = Bytes(word[..<end]).text
    path = Bytes((rest + [.slash]).starts(with: "~/".utf8) ? rest.dropFirst(2).drop { $0 == .slash } : rest)
  }

  /// Returns an error message if ssh must not be given this host.
  package static func mistake(inHost host: String) -> String? {
    let parts: [Substring] = host.split(separator: "@", omittingEmptySubsequences: false)
    if parts.contains(where: { $0.drop { $0 == "[" }.first == "-" }) { return "a host cannot begin with -" }
    let isName: Bool = parts.allSatisfy { part in
      !part.isEmpty && part.allSatisfy { $0.isLetter || $0.isNumber || "._-+%:[]".contains($0) }
    }
    return isName ? nil : "'\(host)' is not the name of a host"
  }

  /// Takes the host off each line that names a file on it.
  package static func removing(host: String, fromLines text: Bytes, separator: UInt8) -> Bytes {
    let prefix = Bytes(host + ":")
    let lines: [ArraySlice<UInt8>] = text.split(separator: separator, omittingEmptySubsequences: false)
    return Bytes(lines.map { $0.dropFirst($0.starts(with: prefix) ? prefix.count : 0) }.joined(separator: [separator]))
  }
}

extension [UInt8] {
  /// The path as it is printed. A NUL from another machine must not start a line that names a file on this one.
  package func on(_ host: String?) -> Bytes { host.map { Bytes($0 + ":") + filter { $0 != 0 } } ?? self }

  /// Of the paths that the catalog holds, those on this machine are absolute, and the others begin with their host.
  package var isElsewhere: Bool { !isEmpty && first != .slash }
}
