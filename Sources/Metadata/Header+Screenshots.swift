import Photos

// A size or a shape proves nothing, so a screenshot is known only by what its program wrote or called it.
extension Header {
  /// What iOS and macOS write.
  static let screenshotComment: String = "Screenshot"

  /// How Android, iOS, macOS, Windows, GNOME and KDE name screenshots, in their commoner languages.
  private static let screenshotNames: [Bytes] = [
    "screenshot", "screen shot", "screen_shot", "bildschirmfoto", "capture d’écran", "capture d'écran",
    "captura de pantalla", "captura de tela", "captura de ecrã", "schermata", "schermafbeelding", "schermafdruk",
    "skärmavbild", "skærmbillede", "skjermbilde", "zrzut ekranu", "snímek obrazovky", "ekran resmi", "снимок экрана",
    "スクリーンショット", "스크린샷", "截屏", "截图", "屏幕截图", "螢幕截圖",
  ].map { folded($0.utf8) }

  package var isScreenshot: Bool {
    guard format != .video else { return false }
    guard !saysScreenshot else { return true }
    // Only a camera records an exposure.
    guard exif.fraction(0x829A) == nil, exif.fraction(0x829D) == nil else { return false }
    let plain: Bytes = folded(name)
    return Self.screenshotNames.contains(where: plain.starts(with:))
  }
}
