/// One thing that a file's header can say. `Header.value(of:)` reads it, and a `PhotoColumn` offers it to the user.
package enum HeaderFact: UInt16, CaseIterable, Sendable {
  // Lower numbers are the tags of `FactRecord.Field`.
  case width = 32
  case height, taken, camera, panorama, lens, shutter, aperture, iso, focal, kind, duration, screenshot, serial
  case location, sphere
  case exposureBias, declaredSeries, sequenceNumber

  /// Marks its value in a `FactRecord`.
  package var tag: UInt16 { rawValue }
}
