import Faces
import Host
import LibraryAPI
import Photos
import Scanning
import Storage

/// The folder in which the user keeps the face models.
package struct FaceModelFolder {
  let path: Bytes
  private let isNamed: Bool

  package init(_ settings: LibrarySettings) {
    path = settings.faceModelFolder ?? settings.dataFolder?.joined(with: Bytes("models")) ?? Bytes("models")
    isNamed = settings.faceModelFolder != nil
  }

  /// The lines for `--doctor`.
  package var report: [String] {
    guard let problem = problem(for: .people, index: nil) else { return ["found in \(path.text)"] }
    let more: String? = self.problem(for: .faces, index: nil) == nil ? nil : missing(for: .people).last?.origin
    return [problem.reason] + (more == FaceModel.person.origin ? ["--same-person needs one more: \(more ?? "")"] : [])
  }

  /// Returns nil if the files are all there and whole. The kind is `noFile` if the user has never set any up, and then
  /// bursts are ranked without them. Models that were meant to be there must not be passed over in silence.
  func problem(for content: Content, index: IndexFile?) -> ReadFailure? {
    let needed: [FaceModel] = FaceModel.needed(for: content)
    if let lacking = missing(for: content).first {
      let task: String = lacking == .person ? "knowing a person" : "finding faces"
      return ReadFailure(
        !isNamed && missing(for: content) == needed ? .noFile : .unreadable,
        "\(task) needs \(lacking.rawValue) in \(path.text): \(lacking.origin) into that folder, or name another with --face-models"
      )
    }
    for model in needed {
      do {
        guard try FileSum(of: model.path(in: path), index: index) != FileSum(model.sum) else { continue }
        return ReadFailure(
          .unreadable, "\(model.path(in: path).text) is cut short or another version: \(model.origin) to replace it")
      } catch { return ReadFailure(.unreadable, error.reason) }
    }
    return nil
  }

  private func missing(for content: Content) -> [FaceModel] {
    FaceModel.needed(for: content).filter { (try? Files.exists($0.path(in: path))) == false }
  }
}
