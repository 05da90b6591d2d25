import Host
import Model
import Photos

// The machines that the command line names.
extension Options {
  var destinationHost: String? { operation?.folders.lazy.compactMap { RemotePath($0)?.host }.first }

  /// Takes the host off the paths. A word that names a file on this machine is that file, whatever colons it has.
  mutating func separateHost() throws(Failure) {
    let remote: [RemotePath?] = paths.map { (try? Files.exists($0)) == false ? RemotePath($0) : nil }
    guard let named = remote.compactMap({ $0?.host }).first else {
      if resumes && paths.isEmpty && tablePath == nil, let last = LastHost.read() {
        host = last.host
        remoteProgram = remoteProgram ?? last.program
      }
      return try separateHostFromExamples()
    }
    if let mistake = RemotePath.mistake(inHost: named) {
      throw Failure("\(paths[remote.firstIndex { $0 != nil } ?? 0].escaped): no such file or directory, and \(mistake)")
    }
    guard remote.allSatisfy({ $0?.host == named }) else {
      throw Failure("every PATH must be on one machine, and not all are on \(named)")
    }
    guard tablePath == nil, placeholders == nil else {
      throw Failure("--table and --placeholders cannot be used with a host")
    }
    host = named
    // `nas:` is the home folder there, or only names the machine where no PATH is needed.
    let needsNone: Bool = resumes || album != nil || command == .getModel || !command.needsPhotos
    paths = remote.compactMap { $0?.path }.filter { !$0.isEmpty || !needsNone }.map {
      $0.isEmpty ? [.dot] : $0 == Bytes("-") ? Bytes("./-") : $0
    }
    guard command != .undo && command != .skipUndo else {
      throw Failure("--undo takes no host: it finds the last operation wherever it ran")
    }
    try separateHostFromExamples()
  }

  private mutating func separateHostFromExamples() throws(Failure) {
    guard let host else { return }
    func there(_ word: Bytes) throws(Failure) -> Bytes {
      guard let remote = RemotePath(word), remote.host == host else {
        throw Failure("the photo to search by must be on \(host) too, as in \(word.on(host).escaped)")
      }
      return remote.path
    }
    start = start.map { (try? there($0)) ?? $0 }
    switch settings.search {
    case .like(let examples): settings.search = .like(try examples.map(there))
    case .person(let example, _, _): settings.search = .person(try there(example))
    case .text, nil: break
    }
  }
}

/// The machine that the last run on the screen was on, for a `--resume` that names none. It is a file beside the catalog.
enum LastHost {
  private static var path: Bytes? { UserFolder.data.path?.joined(with: Bytes("last-host")) }

  static func read() -> (host: String, program: Bytes?)? {
    guard let fields = path.flatMap({ try? Files.read($0, limit: 8192) })?.split(separator: 0), let host = fields.first
    else { return nil }
    return (Bytes(host).text, fields.dropFirst().first.map(Bytes.init))
  }

  static func note(_ options: Options) {
    guard let path else { return }
    guard let host = options.host else {
      Files.remove(path)
      return
    }
    try? Folder.create(path.folderPrefix)
    try? Files.replace(path, with: Bytes(host) + [0] + (options.remoteProgram ?? []), isDurable: false)
  }
}
