import enum Host.Environment

/// What a worker will not go past. Each is set well above what cameras and phones make.
package enum Limits {
  package static let pixels: Int = 500_000_000
  /// Larger pictures are decoded one at a time, since some codecs hold a picture whole.
  package static let hugePixels: Int = 80_000_000
  /// The most of a JPEG that is read into memory.
  package static let jpegBytes: Int = 1 << 30
  package static let svgBytes: Int = 100 << 20
  package static let workerMemory: Int = 4 << 30
  /// Seconds for one job.
  package static let deadline: Double = Environment.text("PICKSEL_DEADLINE").flatMap { Double($0) } ?? 60
  /// The thumbnails' share of the cache, unless `--cache-size` sets another.
  package static let cacheBytes: Int = 1_000_000_000
  /// Decoded pixels kept in memory.
  package static let bitmapBytes: Int = 64 << 20
}
