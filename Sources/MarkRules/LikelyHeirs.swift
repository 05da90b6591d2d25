import Photos

/// When a library that holds duplicates is copied, each record belongs to the copy at its own place in the new tree.
/// This finds that copy.
struct LikelyHeirs {
  /// The folder of a file that may inherit, a record's path or its folder, and how many steps the two paths share.
  private struct Question: Hashable {
    let near: Bytes
    let like: Bytes
    let sharedSteps: Int
    var fingerprint: Int = 0
  }

  private let evidence: any FileEvidence
  private var folders: [Question: [Bytes]] = [:]
  private var heirs: [Question: [Bytes]] = [:]

  init(evidence: any FileEvidence) { self.evidence = evidence }

  /// The files with the record's fingerprint whose paths end like its own in at least as many steps as this one does.
  mutating func paths(ofHeirsOf record: PhotoRecord, asLikelyAs path: Bytes) -> [Bytes] {
    guard record.path != path else { return [] }
    let shared: Int = record.path.stepsSharedAtEnd(with: path)
    let question = Question(
      near: path.folderPrefix, like: record.path, sharedSteps: shared, fingerprint: record.fingerprint)
    if let known = heirs[question] { return known }
    let ofFolder = Question(near: question.near, like: record.path.folderPrefix, sharedSteps: shared)
    let places: [Bytes] = folders[ofFolder] ?? findFolders(for: ofFolder)
    folders[ofFolder] = places
    let paths: [Bytes] = places.map { $0 + record.path.fileName }.filter { evidence.identity(at: $0) != nil }
    let files: [InspectedFile] = paths.isEmpty ? [] : evidence.files(at: paths)
    let found: [Bytes] = files.filter { $0.fingerprint == record.fingerprint }.map(\.catalogPath)
    heirs[question] = found
    return found
  }

  /// The folders that exist, begin as the one does, and end in at least so many of the other's last steps.
  private func findFolders(for question: Question) -> [Bytes] {
    let (folder, other) = (question.near, question.like)
    let starts: [Bytes] = folder.indices.filter { folder[$0] == .slash }.suffix(8).map { Bytes(folder[...$0]) }
    let endings: [Bytes] = other.indices.filter { other[$0] == .slash }.reversed().dropFirst(question.sharedSteps)
      .prefix(8).map { Bytes(other[($0 + 1)...]) }
    return starts.flatMap { start in endings.map { start + $0 } }.filter {
      $0 != other && evidence.identity(at: $0) != nil
    }
  }
}
