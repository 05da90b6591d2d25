import Host
import LibraryAPI
import Photos

/// The videos and graphics that the scans have left out, until the user brings them in.
package final class UnlistedFiles: Sendable {
  private struct State {
    /// Nil until the list has ended.
    var paths: [Bytes]?
    var liveVideos: Int = 0
    var isWanted: Bool = false
  }

  private let state: Guarded<State> = Guarded(State())
  private let registry: PhotoRegistry
  private let post: PostEvent
  private let photosAdded: @Sendable () -> Void

  package init(registry: PhotoRegistry, post: @escaping PostEvent, photosAdded: @escaping @Sendable () -> Void) {
    self.registry = registry
    self.post = post
    self.photosAdded = photosAdded
  }

  package var paths: [Bytes] { state.withLock { $0.paths ?? [] } }

  /// A file that was also named is among the items already.
  package func note(_ found: [Bytes], liveVideos: Int) {
    var seen: Set<Bytes> = []
    let paths: [Bytes] = found.filter { registry.photo(withID: $0) == nil && seen.insert($0).inserted }
    let videos: Int = paths.count { FileKind(of: $0) == .video }
    state.withLock { state in
      state.paths = paths
      state.liveVideos = liveVideos
      post(.unlisted(Unlisted(videos: videos, graphics: paths.count - videos, liveVideos: liveVideos)))
    }
  }

  /// Must come before the end of the list is announced.
  package func endList() {
    state.withLock { state in
      state.paths = state.paths ?? []
      addIfWanted(&state)
    }
  }

  /// The files join the end of the list, as soon as that has come.
  package func bringIn() {
    state.withLock { state in
      state.isWanted = true
      addIfWanted(&state)
    }
  }

  private func addIfWanted(_ state: inout State) {
    guard state.isWanted, let paths = state.paths else { return }
    registry.add(PathBatch(paths))
    photosAdded()
    state = State(paths: [], liveVideos: state.liveVideos)
    post(.broughtIn)
  }
}
