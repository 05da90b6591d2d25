import Geometry
import Host
import LibraryAPI
import Photos
import Pixels

/// At the far end: has the wished bitmaps decoded, and sends them, the most needed first. It holds them back while the
/// link is full, so that those which are no longer wanted by then never cross it.
final class PictureSender: Sendable {
  private struct Order {
    var wish: BitmapWish
    let stamp: UInt64?
    /// The near end has it, from a preview. It is decoded only so that a check of that preview need send nothing.
    let isSilent: Bool
    var latest: (bitmap: Bitmap, part: Box)?
    var isUnsent: Bool = false
    var ending: DecodingNews?
  }

  private struct State {
    var orders: [WantedBitmap: Order] = [:]
    var wanted: [WantedBitmap] = []
    /// What has been sent from previews.
    var previews: [WantedBitmap: Bitmap] = [:]
  }

  private let state: Guarded<State> = Guarded(State())
  private let library: any SharedConnection
  private let channel: Channel
  /// It looks at the files, which may be slow to answer.
  private let looker: ThreadPool = ThreadPool(limit: 1)

  /// A tenth of a second at 20 Mbit/s.
  static let mostUnderWay: Int = 256 << 10
  private static let mostPreviewBytes: Int = 64 << 20

  init(library: any SharedConnection, channel: Channel) throws(SystemError) {
    self.library = library
    self.channel = channel
    try startThread { while true { self.sendNext() } }
  }

  func replaceWishes(with wishes: [RemoteWish]) {
    looker.run { [self] in
      var fresh: [WantedBitmap: Order?] = [:]
      for remote in wishes where remote.wish.isNew {
        let stamp: UInt64? = Self.stamp(of: remote.path)
        let isKept: Bool = stamp != nil && remote.kept?.stamp == stamp
        if isKept { channel.write(FarMessage.unchanged(remote.wish.want)) }
        let isNeeded: Bool = !isKept || remote.kept?.isFromPreview == true
        fresh[remote.wish.want] = .some(isNeeded ? Order(wish: remote.wish, stamp: stamp, isSilent: isKept) : nil)
      }
      state.announce { state in
        let silent: [WantedBitmap] = state.wanted.filter { state.orders[$0]?.isSilent == true && fresh[$0] == nil }
        var orders: [WantedBitmap: Order] = silent.reduce(into: [:]) { $0[$1] = state.orders[$1] }
        for wish in wishes.map(\.wish) {
          orders[wish.want] = fresh[wish.want] ?? state.orders[wish.want]
          orders[wish.want]?.wish = wish
        }
        var seen: Set<WantedBitmap> = []
        state.wanted = (wishes.map(\.wish.want) + silent).filter { orders[$0] != nil && seen.insert($0).inserted }
        state.orders = orders
        passOn(state, asNew: Set(fresh.keys))
      }
    }
  }

  func take(_ news: DecodingNews, for want: WantedBitmap) {
    state.announce { state in
      guard var order = state.orders[want] else { return }
      switch news {
      case .bitmap(let bitmap, let part):
        let isKnown: Bool =
          want.request.skipsPreviews && state.previews[want.allowingPreviews]?.looksTheSame(as: bitmap) == true
        order.latest = (bitmap, part)
        order.isUnsent = !isKnown && !order.isSilent
      // This is the end of an earlier wish for it, whose bitmap has been dropped.
      case .finished where order.latest == nil && order.wish.isNew && !want.request.skipsPreviews:
        order.wish = order.wish.marked(asNew: false)
        passOn(state, asNew: [want])
      case .finished(let isFromPreview):
        if state.previews.values.reduce(0, { $0 + $1.byteCount }) > Self.mostPreviewBytes { state.previews = [:] }
        state.previews[want.allowingPreviews] = isFromPreview ? order.latest?.bitmap : nil
        order.ending = news
      case .failed: order.ending = news
      }
      state.orders[want] = order.isSilent && order.ending != nil ? nil : order
    }
  }

  private func passOn(_ state: State, asNew new: Set<WantedBitmap>) {
    let wishes: [BitmapWish] = state.wanted.compactMap { state.orders[$0] }.filter { $0.ending == nil }.map(\.wish)
    library.send(Call(id: 0, request: .decode(wishes.map { $0.marked(asNew: new.contains($0.want)) })))
  }

  private func sendNext() {
    channel.waitUntilFewer(than: Self.mostUnderWay)
    let order: Order = state.wait { state in
      // A rough version is worth its bytes only on the screen.
      let ready: Order? = state.wanted.lazy.compactMap { [state] in state.orders[$0] }.first {
        $0.ending != nil || ($0.isUnsent && $0.wish.isVisible)
      }
      guard let ready else { return nil }
      if ready.ending == nil {
        state.orders[ready.wish.want]?.isUnsent = false
      } else {
        state.orders[ready.wish.want] = nil
      }
      return ready
    }
    let want: WantedBitmap = order.wish.want
    if order.isUnsent, let (bitmap, part) = order.latest {
      let picture = PackedPicture(bitmap, part: part)
      channel.write(FarMessage.picture(want, picture), isDense: bitmap.size.area > 200_000)
    }
    if case .finished(let isFromPreview) = order.ending {
      channel.write(FarMessage.finished(want, isFromPreview: isFromPreview, stamp: order.stamp))
    } else if let failure = order.ending {
      channel.write(FarMessage.event(.decoded(want, failure)))
    }
  }

  private static func stamp(of path: Bytes) -> UInt64? {
    guard let status = try? FileStatus(of: path), status.stamp.isSettled(at: Clock.calendarTime) else { return nil }
    return withUnsafeBytes(of: status.stamp) { Bytes($0) }.stableHash()
  }
}
