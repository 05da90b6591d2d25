import Photos

extension Header {
  /// The most trusted of the times that the file and its name give.
  package var taken: CaptureTime? {
    let original: CaptureTime? = exifTime(0x9003, fraction: 0x9291, zone: 0x9011, from: .exif)
    if original?.precision == .second { return original }
    let plain: CaptureTime? = original == nil ? shotTime.map { CaptureTime($0, from: .exif) } : nil
    let digitized: CaptureTime? = exifTime(0x9004, fraction: 0x9292, zone: 0x9012, from: .digitized)
    let best: CaptureTime? = ([original] + otherTimes + [plain, digitized]).compactMap { $0 }.min {
      $0.source < $1.source
    }
    if let best, best.source < .name { return best }
    return CaptureTime(inName: name) ?? best
  }

  private func exifTime(_ tag: Int, fraction: Int, zone: Int, from source: CaptureTime.Source) -> CaptureTime? {
    guard let time = exif.text(tag).flatMap({ CaptureTime($0, from: source) }) else { return nil }
    let digits = Bytes(exif.text(fraction) ?? "").prefix(while: \.isDigit)
    return CaptureTime(
      time.clock, from: source, precision: time.precision,
      microseconds: digits.isEmpty ? Int(time.microseconds) : (digits + "000000".utf8).prefix(6).decimal,
      zone: exif.text(zone).map(CaptureTime.Zone.init) ?? time.zone)
  }
}
