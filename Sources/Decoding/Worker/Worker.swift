import Codecs
import Geometry
import Host
import Photos
import Pixels

/// Does jobs, in a process of its own, so that a decoder that crashes, hangs or prints costs one tile.
package struct Worker {
  private let cache: DiskCache?
  private let send: (Reply) -> Void

  /// The first argument of a worker process.
  package static let flag: String = "--internal-worker"
  package static let cacheFlag: String = "cache"

  /// Enough pixels to show a missed focus, and few enough that cameras' large previews have them.
  package static let sharpnessBox: Size = Size(width: 1600, height: 1600)
  package static let likenessBox: Size = Size(width: 64, height: 64)

  package init(cache: DiskCache?, send: @escaping (Reply) -> Void) {
    self.cache = cache
    self.send = send
  }

  /// Takes jobs from standard input until it closes.
  package static func serve(usesCache: Bool) {
    ChildProcess.confine(memory: Limits.workerMemory)
    let socket: Descriptor = .standardInput
    let cache: DiskCache? = usesCache ? UserFolder.cache.path.map { DiskCache(folder: $0) } : nil
    var unsent: Bytes = []
    var isBrief: Bool = false
    let worker: Worker = Worker(cache: cache) { reply in
      // Hoarding the buffers of a huge picture would add to its peak.
      if case .facts(let facts, _) = reply { Heap.hoard(facts.size?.area ?? 0 <= Limits.hugePixels) }
      unsent = unsent.isEmpty ? MessageStream.frame(reply) : unsent + MessageStream.frame(reply)
      guard reply.endsJob || !isBrief else { return }
      try? socket.write(unsent)
      unsent = []
    }
    var stream: MessageStream = MessageStream()
    while let bytes = try? socket.read(upTo: 8192), !bytes.isEmpty {
      defer { if Poll.wait(reading: [socket], timeout: 1).readable.isEmpty { Heap.trim() } }
      bytes.withUnsafeBytes { stream.append($0) }
      while let job: Job = try? stream.next() {
        isBrief = job.goal == .measure(.facts)
        worker.perform(job)
      }
    }
  }

  package func perform(_ job: Job) {
    guard let path = job.path else { return performOnPlaceholder(job) }
    let photo: Photo
    do { photo = try Photo(path: path, cache: cache) } catch {
      send(.facts(Photo.facts(of: path, failure: error.reason), delay: 0))
      return send(.failed(error.reason))
    }
    send(.facts(photo.facts, delay: photo.delay))
    do {
      let isDone: Bool = try perform(job, on: photo)
      if isDone { photo.saveToCache() }
      send(isDone ? .finished : .needsHeavyWork)
    } catch {
      send(.failed(error.reason))
    }
  }

  private func perform(_ job: Job, on photo: Photo) throws(CodecError) -> Bool {
    var last: Bitmap = Bitmap(size: .zero)
    func find(_ box: Size) throws(CodecError) -> Bool {
      let request: PictureRequest = PictureRequest(box: box, fit: .contain)
      return try PictureFinder(photo: photo, request: request, mayWorkHard: job.isHeavy) { bitmap, _ in last = bitmap }
        .run()
    }
    switch job.goal {
    case .picture(let request):
      return try PictureFinder(photo: photo, request: request, mayWorkHard: job.isHeavy) {
        send(.picture($0, part: $1))
      }.run()
    case .index: return try find(Size(width: PictureFinder.thumbnailSide, height: PictureFinder.thumbnailSide))
    case .measure(.facts): break
    case .measure(.likeness):
      if photo.entry.likeness == nil {
        guard try find(Self.likenessBox) else { return false }
        photo.entry.likeness = last.perceptualHash
      }
      send(.likeness(Likeness(bits: photo.entry.likeness ?? 0)))
    case .measure(.sharpness):
      if photo.entry.sharpness == nil {
        guard try find(Self.sharpnessBox) else { return false }
        photo.entry.sharpness = last.sharpness
      }
      send(.sharpness(photo.entry.sharpness ?? 0))
    }
    return true
  }

  private func performOnPlaceholder(_ job: Job) {
    let facts: PhotoFacts = PhotoFacts(placeholder: job.item + 1)
    let size: Size = facts.size ?? .zero
    let scene: Landscape = Landscape(number: job.item + 1)
    func whole(in box: Size) -> Bitmap {
      scene.draw(size: PictureRequest(box: box, fit: .contain).outputSize(for: size), aspect: Extent(size).aspect)
    }
    send(.facts(facts, delay: 0))
    switch job.goal {
    case .picture(let request) where request.fit == .fill:
      // Composed for the tile's own shape, so that no crop cuts off the number.
      send(.picture(scene.draw(size: request.box, aspect: Extent(request.box).aspect), part: request.part(of: size)))
    case .picture(let request):
      let bitmap: Bitmap = scene.draw(
        size: request.outputSize(for: size), aspect: Extent(size).aspect, part: request.region)
      send(.picture(bitmap, part: request.region))
    case .measure(.likeness): send(.likeness(Likeness(bits: whole(in: Self.likenessBox).perceptualHash)))
    case .measure(.sharpness): send(.sharpness(whole(in: Size(width: 400, height: 400)).sharpness))
    case .measure(.facts), .index: break
    }
    send(.finished)
  }
}
