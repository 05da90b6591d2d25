import Host
import LibraryAPI
import Model
import Photos
import Remote

/// Fills the index and the thumbnails ahead of time, and says what the next run will find there.
func index(_ options: Options, in library: LibraryClient) throws(Failure) {
  guard case .texts(let folder) = try library.ask(.prepareCache) else { throw .unexpectedReply }
  let opening = try Opening(options, in: library)
  let answer: ListAnswer
  do { answer = try ListAnswer(opening, options) } catch {
    // What the cache holds of photos that are gone must go, even if none is left.
    if opening.collection.table.isListComplete { _ = try? library.ask(.fillCache([])) }
    throw error
  }
  var bar = ProgressBar("indexing", on: .standardError)
  let reply: LibraryReply = try answer.collection.ask(.fillCache(answer.photos)) { event in
    if case .progress(let done, let total) = event { bar.count(done, of: total) }
    bar.draw()
  }
  bar.erase()
  guard case .cacheFilled(let kept) = reply else { throw .unexpectedReply }
  if kept.inIndex == 0 && kept.readable > 0 { throw Failure("cannot write the index in \(folder.joined())") }
  var line = "indexed \(counted(kept.inIndex, "photo"))"
  let unread = answer.collection.table.list.traits.hasFiles ? answer.photos.count - kept.readable : 0
  if unread > 0 { line += "; \(unread) could not be read" }
  if kept.inIndex < kept.readable {
    line += "; \(kept.readable - kept.inIndex) were read but could not be stored in the index"
  }
  if kept.withThumbnails < kept.readable { line += "; the cache has thumbnails of only \(kept.withThumbnails)" }
  // The cache is trimmed a little short of its limit, which a tenth more allows for.
  let megabytes = kept.thumbnailBytes / 10 * 11 / 1_000_000 + 1
  if kept.withThumbnails < kept.readable && megabytes * 1_000_000 > options.cacheSize {
    line += ", and --cache-size \(megabytes)M would hold all"
  }
  if let coverage = answer.arrangement.coverage {
    line += "; \(coverage.total - coverage.failed.count) can be searched by meaning"
  }
  let table: PhotoTable = answer.collection.table
  for content in options.contents.contents {
    let count: Int = answer.photos.count { table.seen(content, in: $0).known?.isEmpty == false }
    line += "; \(count) \(count == 1 ? "shows" : "show") \(content == .text ? "words" : "faces")"
  }
  report(line)
}

/// With a host, it clears that machine's cache.
func clearCache(_ options: Options, in library: LibraryClient) throws(Failure) {
  guard case .count(var freed) = try library.ask(.clearCache) else { throw .unexpectedReply }
  if options.host == nil, let folder = UserFolder.cache.path { freed += PictureCache(in: folder, host: "").trim(to: 0) }
  report("freed \(String(Double(freed) / 1e6, places: 1)) MB")
}
