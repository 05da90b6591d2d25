extension PhotoColumn {
  /// Every column, in the order of `--json` and the details panel.
  package static let all: [PhotoColumn] = [
    .given,
    .fileName,
    .width,
    .height,
    .taken,
    .camera,
    .panorama,
    .rating,
    .label,
    .title,
    .note,
    .lens,
    .shutter,
    .aperture,
    .iso,
    .focal,
    .size,
    .location,
    .sphere,
    .modified,
    .edited,
    .sharpness,
  ]
}
