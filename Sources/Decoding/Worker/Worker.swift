import Codecs
import Geometry
import Host
import Metadata
import Photos
import Pixels
import Wire

/// Does jobs, in a process of its own, so that a decoder that crashes, hangs or prints costs one photo.
package struct Worker {
  private let cache: ThumbnailCache?
  private let send: (Reply) -> Void
  private let comparer: Comparing = Comparing()
  private let embedder: Embedder = Embedder()
  private let contentFinder: ContentFinder = ContentFinder()

  /// The first argument of a worker process. The second, if there is a cache, is its limit.
  package static let flag: String = "--internal-worker"
  /// Raise it whenever a file would give another measure, or two another comparison, so that the index forgets the old.
  package static let measuresVersion: UInt64 = 7

  /// Enough pixels to show a missed focus, and few enough that cameras' large previews have them.
  private static let sharpnessBox: Size = Size(width: 1600, height: 1600)
  static let likenessBox: Size = Size(width: 64, height: 64)

  package init(cache: ThumbnailCache?, send: @escaping (Reply) -> Void) {
    self.cache = cache
    self.send = send
  }

  /// Takes jobs from standard input until it closes.
  package static func serve(cacheLimit: Int?) {
    ChildProcess.confine(memory: Limits.workerMemory)
    Heap.hoard(true)
    // Libraries that read a camera's clock as local time then give the same answer everywhere.
    Environment.set("TZ", to: "UTC")
    let socket: Descriptor = .standardInput
    let cache = cacheLimit.flatMap { limit in UserFolder.cache.path.map { ThumbnailCache(folder: $0, limit: limit) } }
    var unsent: Bytes = []
    var lastSent = 0.0
    var isBrief = false
    func flush() {
      try? socket.write(unsent)
      unsent = []
      lastSent = Clock.now
    }
    let worker = Worker(cache: cache) { reply in
      MessageStream.frame(reply, onto: &unsent)
      // Waking the reader costs more than a brief job does.
      if !isBrief { flush() }
    }
    var stream = MessageStream()
    while let bytes = try? socket.read(upTo: 16_384), !bytes.isEmpty {
      bytes.withUnsafeBytes { stream.append($0) }
      lastSent = Clock.now
      while let job: Job = try? stream.next() {
        isBrief = job.isBrief
        worker.perform(job)
        if Clock.now > lastSent + 0.002 { flush() }
      }
      flush()
      if Poll.wait(reading: [socket], timeout: 1).readable.isEmpty { Heap.trim() }
    }
  }

  package func perform(_ job: Job) {
    switch job.target {
    case .placeholder(let number):
      send(.answered(delay: 0))
      send(.ended(Placeholder(number: number).perform(job.goal, embedder: embedder) { send(.bitmap($0, part: $1)) }))
    case .file(let path):
      do { send(try perform(job, onFile: path)) } catch { send(.ended(.failed(error))) }
    }
  }

  /// Returns the last reply.
  private func perform(_ job: Job, onFile path: Bytes) throws(ReadFailure) -> Reply {
    switch job.goal {
    case .sidecar:
      let timer = StorageTimer()
      let document = try XMPDocument(sidecarAt: path)
      send(.answered(delay: timer.delay))
      return .ended(.record(FactRecord(sidecar: document)))
    case .dateFile:
      let timer = StorageTimer()
      let record = try FactRecord(dateFileAt: path)
      send(.answered(delay: timer.delay))
      return .ended(.record(record))
    case .trial:
      var request = BitmapRequest(box: Self.likenessBox, fit: .contain)
      request.skipsPreviews = true
      return try withPhoto(at: path, usingCache: false) { photo throws(CodecError) in
        try BitmapFinder(photo: photo, request: request, mayWorkHard: job.isHeavy, keepsThumbnail: false) { _, _ in }
          .run()
      }
    case .header:
      return try withPhoto(at: path, usingCache: false) { photo throws(CodecError) in .record(try photo.record()) }
    case .holdings:
      return try withPhoto(at: path, usingCache: false) { photo throws(CodecError) in .record(try photo.holdings()) }
    case .digest:
      return try withPhoto(at: path, usingCache: false) { photo throws(CodecError) in
        let stamp = photo.status.stamp
        return .digest(try photo.digest(), inode: Int(truncatingIfNeeded: stamp.inode), modified: stamp.modified)
      }
    case .bitmap(let request): return try makeBitmap(request, of: path, isHeavy: job.isHeavy)
    case .likeness:
      return try measure(path, in: Self.likenessBox, isHeavy: job.isHeavy) { bitmap, orientation in
        let stored: Bitmap = bitmap.turned(orientation.inverse)
        let turned: [UInt64] = Orientation.quarterTurns.map { stored.turned($0).perceptualHash }
        let upright: UInt64? = Orientation.quarterTurns.firstIndex(of: orientation).map { turned[$0] }
        return .likeness(Likeness(bits: upright ?? bitmap.perceptualHash, turned: SIMD4(turned)))
      }
    case .compare(let other, let kind): return .ended(try comparer.compare(path, other, by: kind, send: send))
    case .sharpness:
      _ = JPEG.hasMetDamage()
      // The edges that damage leaves in a picture would pass for detail.
      return try measure(path, in: Self.sharpnessBox, isHeavy: job.isHeavy) { bitmap, _ in
        .sharpness(JPEG.hasMetDamage() ? 0 : bitmap.sharpness)
      }
    case .export(let side, let quality, let turn):
      return try withPhoto(at: path, usingCache: false) { photo throws(CodecError) in
        job.isHeavy ? try photo.export(side: side, quality: quality, turn: turn) : nil
      }
    case .interpret(let text, let access):
      send(.answered(delay: 0))
      return .ended(embedder.interpret(text, with: access))
    case .embed(let access, let turn):
      return try withPhoto(at: path, usingCache: false) { photo throws(CodecError) in
        guard job.isHeavy else { return nil }
        return try embedder.embed(with: access) { side throws(CodecError) in
          try photo.pictureForModel(shorterSide: side, turn: turn)
        }
      }
    case .languages:
      send(.answered(delay: 0))
      return .ended(ContentFinder.languages())
    case .look(let access, let turn):
      return try withPhoto(at: path, usingCache: false) { photo throws(CodecError) in
        job.isHeavy ? try contentFinder.look(into: photo, for: access, turn: turn) { [send] in send(.advanced) } : nil
      }
    case .thumbnail: return try makeThumbnail(of: path, isHeavy: job.isHeavy)
    }
  }

  private func makeBitmap(_ request: BitmapRequest, of path: Bytes, isHeavy: Bool) throws(ReadFailure) -> Reply {
    let renderer = Renderer(request: request, cache: cache, mayWorkHard: isHeavy, send: send)
    switch request.rendering {
    case .stitched(let frames): return try renderer.preview(frames, combine: Bitmap.init(stitching:))
    case .fused(let frames): return try renderer.preview(frames, combine: Bitmap.init(fusing:))
    case .developed:
      return try withPhoto(at: path, usingCache: false) { photo throws(CodecError) in try renderer.develop(photo) }
    case .plain:
      let timer = StorageTimer()
      return try withPhoto(at: path, usingCache: true, frame: request.frame) { photo throws(CodecError) in
        var finder = BitmapFinder(photo: photo, request: request, mayWorkHard: isHeavy, keepsThumbnail: cache != nil) {
          send(.bitmap($0, part: $1))
        }
        // On slow storage, a second visit to the file would cost more than the rough picture saves.
        finder.hurries = timer.delay <= JobScheduler.slowDelay
        return try finder.run()
      }
    }
  }

  /// A measure never comes from a cached thumbnail, so that it is the same with a cache and without.
  /// A costly decode does leave one, for the photo's tile.
  private func measure(_ path: Bytes, in box: Size, isHeavy: Bool, _ take: (Bitmap, Orientation) -> JobOutcome)
    throws(ReadFailure)
    -> Reply
  {
    try withPhoto(at: path, usingCache: false) { photo throws(CodecError) in
      var last: Bitmap?
      var request = BitmapRequest(box: box, fit: .contain)
      // Small pictures are mostly exports, whose previews may be stale, and cost little to decode.
      request.skipsPreviews = try photo.open().header.storedSize.map { $0.area < BitmapFinder.lightPixels } == true
      let finder = BitmapFinder(photo: photo, request: request, mayWorkHard: isHeavy, keepsThumbnail: isHeavy) {
        bitmap, _ in last = bitmap
      }
      guard try finder.run() != nil, let last else { return nil }
      return take(last, try photo.open().header.orientation)
    }
  }

  private func makeThumbnail(of path: Bytes, isHeavy: Bool) throws(ReadFailure) -> Reply {
    // Nothing is cached of a file that was written this instant, and here caching is the point.
    let giveUp = Clock.now + 2.5
    while Clock.now < giveUp, (try? FileStatus(of: path).stamp.isSettled(at: Clock.calendarTime)) == false {
      Clock.sleep(for: 0.025)
    }
    return try withPhoto(at: path, usingCache: true) { photo throws(CodecError) in
      let side = BitmapFinder.thumbnailSide
      let request = BitmapRequest(box: Size(width: side, height: side), fit: .contain)
      let finder = BitmapFinder(photo: photo, request: request, mayWorkHard: isHeavy, keepsThumbnail: true) { _, _ in }
      guard try finder.run() != nil else { return nil }
      let room = ThumbnailCache.roomOnDisk(photo.entry.thumbnail.count + photo.entry.miniature.count + 128)
      return .thumbnail(name: photo.cacheKey.name, bytes: room)
    }
  }

  /// `work` gives nil if it needs to be run again as heavy.
  private func withPhoto(
    at path: Bytes, usingCache: Bool, frame: Int? = nil, _ work: (WorkerPhoto) throws(CodecError) -> JobOutcome?
  )
    throws(ReadFailure) -> Reply
  {
    let timer = StorageTimer()
    let photo = try WorkerPhoto(path: path, opensFirst: !usingCache, frame: frame)
    do {
      if !(usingCache && photo.load(from: cache)) { try photo.open() }
      send(.answered(delay: timer.delay))
      // Hoarding the buffers of a huge picture would add to its peak.
      if photo.isHuge { Heap.hoard(false) }
      defer { if photo.isHuge { Heap.hoard(true) } }
      guard let outcome = try work(photo) else { return .needsHeavyWork(isHuge: photo.isHuge) }
      photo.save(to: cache)
      return .ended(outcome)
    } catch {
      throw photo.failure(for: error)
    }
  }
}
