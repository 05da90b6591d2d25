import Geometry
import Photos

// Google's GPano properties.
extension XMPDocument {
  var sphere: Sphere? {
    guard value(Namespace.panorama, "ProjectionType")?.trimmed.lowercased() == "equirectangular" else { return nil }
    var sphere = Sphere(coverage: coverage)
    sphere.pitch = angle("PosePitch") ?? 0
    sphere.roll = angle("PoseRoll") ?? 0
    // Both headings are compass bearings, and the pose gives that of the sphere's middle.
    if let heading = angle("InitialViewHeading") {
      let turns: Double = 0.5 + (heading - (angle("PoseHeading") ?? 0)) / (2 * .pi)
      sphere.firstAim.x = ((turns - turns.rounded(.down) - sphere.coverage.x) / sphere.coverage.width).clamped(0, 1)
    }
    if let pitch = angle("InitialViewPitch") {
      sphere.firstAim.y = ((0.5 - pitch / .pi - sphere.coverage.y) / sphere.coverage.height).clamped(0, 1)
    }
    if let width = angle("InitialHorizontalFOV"), width > 0 { sphere.firstFieldOfView = width }
    return sphere
  }

  /// Resizing leaves the pixel counts stale, so only their ratios are used.
  private var coverage: Box {
    func pixels(_ name: String) -> Double? { panoramaNumber(name + "Pixels") }
    guard let fullWidth = pixels("FullPanoWidth"), fullWidth >= 1 else { return .unit }
    let fullHeight: Double = max(1, pixels("FullPanoHeight") ?? fullWidth / 2)
    let width: Double = ((pixels("CroppedAreaImageWidth") ?? fullWidth) / fullWidth).clamped(0.01, 1)
    let height: Double = ((pixels("CroppedAreaImageHeight") ?? fullHeight) / fullHeight).clamped(0.01, 1)
    return Box(
      x: ((pixels("CroppedAreaLeft") ?? 0) / fullWidth).clamped(0, 1 - width),
      y: ((pixels("CroppedAreaTop") ?? 0) / fullHeight).clamped(0, 1 - height), width: width, height: height)
  }

  private func angle(_ name: String) -> Double? {
    panoramaNumber(name + "Degrees").map { $0.truncatingRemainder(dividingBy: 360) * .pi / 180 }
  }

  private func panoramaNumber(_ name: String) -> Double? {
    value(Namespace.panorama, name).flatMap { Double($0.trimmed) }.flatMap { abs($0) < 1e9 ? $0 : nil }
  }
}
