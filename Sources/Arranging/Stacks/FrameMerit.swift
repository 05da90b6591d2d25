import Model
import Photos

/// How good a frame of a burst looks beside the others. It only advises: whatever the user has said of them comes first.
package struct FrameMerit: Comparable, Sendable {
  /// Nil unless the burst is of people, and this frame shows a main face.
  package let sharpestFace: Double?
  /// How many main faces have closed eyes.
  package let blinks: Int
  /// Nil until the frame has been measured.
  package let sharpness: Double?

  /// A burst is of people if at least half of its frames have a main face. One that only crosses a scene decides nothing.
  static func areOfPeople(_ frames: [PhotoID], in table: PhotoTable) -> Bool {
    2 * frames.count { table.faces(of: $0).known?.contains(where: \.isMain) == true } >= frames.count
  }

  package static func of(_ frames: [PhotoID], in table: PhotoTable) -> [FrameMerit] {
    let isOfPeople: Bool = areOfPeople(frames, in: table)
    return frames.map { frame in
      let main: [Face] = isOfPeople ? table.faces(of: frame).known?.filter(\.isMain) ?? [] : []
      return FrameMerit(
        sharpestFace: main.map(\.sharpness).max(), blinks: main.count { $0.eyes == .closed },
        sharpness: table.sharpness(of: frame).known)
    }
  }

  package static func < (left: FrameMerit, right: FrameMerit) -> Bool { left.key < right.key }

  private var key: (Int, Int, Double, Double) {
    (sharpestFace == nil ? 0 : 1, -blinks, sharpestFace ?? 0, sharpness ?? -1)
  }
}
