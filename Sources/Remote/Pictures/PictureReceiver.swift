import Host
import LibraryAPI
import Photos

/// At the near end: turns the pictures that come into bitmaps, and keeps the final ones.
final class PictureReceiver: Sendable {
  private struct State {
    /// Those that have not been fulfilled.
    var wishes: [RemoteWish] = []
    var latest: [WantedBitmap: PackedPicture] = [:]
  }

  let cache: PictureCache?
  private let state: Guarded<State> = Guarded(State())

  init(cache: PictureCache?) { self.cache = cache }

  /// What to ask of a far end that has been started anew.
  var unfulfilled: [RemoteWish] {
    state.withLock { $0.wishes.map { RemoteWish(wish: $0.wish.marked(asNew: true), path: $0.path) } }
  }

  func replaceWishes(with wishes: [RemoteWish]) {
    let continued = Set(wishes.filter { !$0.wish.isNew }.map(\.wish.want))
    state.withLock { state in
      state.wishes = wishes
      state.latest = state.latest.filter { continued.contains($0.key) }
    }
  }

  /// Adds what the cache has of each. It reads the disk.
  func described(_ wishes: [RemoteWish]) -> [RemoteWish] {
    wishes.map { remote in
      let request: BitmapRequest = remote.wish.want.request
      guard remote.wish.isNew, !request.skipsPreviews, let entry = cache?.entry(of: remote.path, for: request) else {
        return remote
      }
      return RemoteWish(
        wish: remote.wish, path: remote.path,
        kept: RemoteWish.Kept(stamp: entry.stamp, isFromPreview: entry.isFromPreview))
    }
  }

  func take(_ picture: PackedPicture, for want: WantedBitmap) -> DecodingNews {
    state.withLock { state in if state.wishes.contains(where: { $0.wish.want == want }) { state.latest[want] = picture }
    }
    return picture.news
  }

  func finish(_ want: WantedBitmap, isFromPreview: Bool, stamp: UInt64?) {
    let (path, latest) = fulfil(want)
    guard let cache, let path, let stamp else { return }
    // A check that has sent nothing has found the kept preview true.
    let confirmed: PictureCache.Entry? = want.request.skipsPreviews ? cache.entry(of: path, for: want.request) : nil
    guard let picture = latest ?? (confirmed?.stamp == stamp ? confirmed?.picture : nil) else { return }
    cache.store(
      PictureCache.Entry(stamp: stamp, isFromPreview: isFromPreview, picture: picture), of: path, for: want.request)
  }

  /// If it is no longer wished for, or has left the cache meanwhile, there is nothing to tell.
  func recall(_ want: WantedBitmap) -> [DecodingNews] {
    guard let path = fulfil(want).path else { return [] }
    guard let entry = cache?.entry(of: path, for: want.request) else { return [.finished(isFromPreview: false)] }
    return [entry.picture.news, .finished(isFromPreview: entry.isFromPreview)]
  }

  @discardableResult
  func fulfil(_ want: WantedBitmap) -> (path: Bytes?, latest: PackedPicture?) {
    state.withLock { state in
      let index: Int? = state.wishes.firstIndex { $0.wish.want == want }
      return (index.map { state.wishes.remove(at: $0).path }, state.latest.removeValue(forKey: want))
    }
  }
}
