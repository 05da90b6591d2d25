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
    if let best, best.source <= .video { return best }
    if let local = localClipTime { return local }
    if let best, best.source < .name { return best }
    // Only a camera's own file was written last when it was taken. A blank date says that its clock was not set.
    let isAsShot: Bool = camera != nil && xmp.isEmpty && exif.data(0x9003) == nil
    return CaptureTime(inName: name) ?? best
      ?? (isAsShot ? exifTime(0x132, fraction: 0x9290, zone: 0x9010, from: .modifyDate) : nil)
  }

  /// A container's clock is UTC, so the maker's tags or the clip's name must tell what the local time was.
  private var localClipTime: CaptureTime? {
    guard let stated = otherTimes.compactMap({ $0 }).first(where: { $0.source == .container && $0.zone == .utc })
    else { return nil }
    if let named = CaptureTime(inName: name), named.precision == .second, named.zone == .unknown {
      // Android notes when a recording ended, and names it for when it began.
      let gaps: [Int] = [Int(duration ?? 0), 0].map { named.clock.seconds - stated.clock.seconds + $0 }
      let quarters: Int? = gaps.compactMap { (gap: Int) -> Int? in
        let quarters = Int((Double(gap) / 900).rounded())
        return Self.isZone(quarters: quarters) && abs(gap - 900 * quarters) <= 60 ? quarters : nil
      }.first
      // Where the two agree, the container may hold the local time too, so the zone is not known.
      if let quarters, clipZone == nil || clipZone == .offset(Int16(15 * quarters)) {
        return CaptureTime(
          named.clock, from: .video, zone: clipZone ?? (quarters == 0 ? .unknown : .offset(Int16(15 * quarters))))
      }
    }
    guard let clipZone else { return nil }
    let ahead: Int = if case .offset(let minutes) = clipZone { 60 * Int(minutes) } else { 0 }
    return stated.clock.adding(ahead).map { CaptureTime($0, from: .video, zone: clipZone) }
  }

  /// Zones lie whole or half hours from UTC, but for those of Nepal, Eucla and the Chatham Islands.
  private static func isZone(quarters: Int) -> Bool {
    (-48...56).contains(quarters) && (quarters.isMultiple(of: 2) || [23, 35, 51, 55].contains(quarters))
  }

  private func exifTime(_ tag: Int, fraction: Int, zone: Int, from source: CaptureTime.Source) -> CaptureTime? {
    // Some phones, Nokia's among them, write the hour after midnight as 24, under the new day's date.
    let text: String? = exif.text(tag).map {
      $0.dropFirst(10).hasPrefix(" 24:") ? $0.prefix(11) + "00" + $0.dropFirst(13) : $0
    }
    guard let time = text.flatMap({ CaptureTime($0, from: source) }) else { return nil }
    let digits = Bytes(exif.text(fraction) ?? "").prefix(while: \.isDigit)
    return CaptureTime(
      time.clock, from: source, precision: time.precision,
      microseconds: digits.isEmpty ? Int(time.microseconds) : (digits + "000000".utf8).prefix(6).decimal,
      zone: exif.text(zone).map(CaptureTime.Zone.init) ?? time.zone)
  }
}
