import Decoding
import Host
import Library
import Meaning
import PhotoCollection
import Photos

/// Fills the index and the thumbnails ahead of time, and says what the next run will find there.
func index(_ options: Options) throws(Failure) {
  guard let folder = UserFolder.cache.path else { throw Failure("there is no home folder for the cache") }
  do {
    let trial: Bytes = folder.joined(with: Bytes("CACHEDIR.TAG"))
    try Folder.create(folder)
    // The standard tag, which has backup programs skip the folder.
    try Files.replace(trial, with: Bytes("Signature: 8a477f597d28d172789f06886806bc55\n"), isDurable: false)
  } catch {
    throw Failure("cannot write the cache in \(folder.escaped): \(error)")
  }
  let answer = try ListAnswer(options)
  answer.collection.library.send(.fillCache(answer.photos))
  var bar = ProgressBar("indexing", on: .standardError)
  var found: CacheReport?
  try answer.collection.wait {
    found != nil
  } handle: { event in
    if case .cacheFilled(let report) = event { found = report }
    if case .progress(let done, let total) = event { bar.count(done, of: total) }
    bar.draw()
  }
  bar.erase()
  guard let kept = found else { return }
  if kept.inIndex == 0 && kept.readable > 0 { throw Failure("cannot write the index in \(folder.escaped)") }
  var line = "indexed \(counted(kept.inIndex, "photo"))"
  let unread = answer.collection.table.list.arePlaceholders ? 0 : answer.photos.count - kept.readable
  if unread > 0 { line += "; \(unread) could not be read" }
  if kept.inIndex < kept.readable { line += "; \(kept.readable - kept.inIndex) were read but could not be kept" }
  if kept.withThumbnails < kept.readable { line += "; the cache has thumbnails of only \(kept.withThumbnails)" }
  // The cache is trimmed a little short of its limit, which a tenth more allows for.
  let megabytes = kept.thumbnailBytes / 10 * 11 / 1_000_000 + 1
  if kept.withThumbnails < kept.readable && megabytes * 1_000_000 > options.cacheSize {
    line += ", and --cache-size \(megabytes)M would hold all"
  }
  if let coverage = answer.arrangement.coverage {
    line += "; \(coverage.total - coverage.failed.count) can be searched by meaning"
  }
  report(line)
}

func clearCache() throws(Failure) {
  guard let folder = UserFolder.cache.path else { return }
  do {
    let freed =
      try ThumbnailCache(folder: folder).clear() + IndexFile(folder: folder).remove() + VectorFile.removeAll(in: folder)
    Files.remove(Engine.record(in: folder))
    report("freed \(String(Double(freed) / 1e6, places: 1)) MB")
  } catch {
    throw Failure("cannot clear \(folder.escaped): \(error)")
  }
}
