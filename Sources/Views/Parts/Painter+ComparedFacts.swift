import Geometry
import Graphics
import Photos
import Picker

extension Painter {
  /// Under a compared photo: its path, pixels and bytes. What the others share is faint, and what differs is bright.
  func comparedFacts(of photo: PhotoID, beside others: [PhotoID], width: Int) -> any View {
    func text(_ text: String?, differs: Bool) -> (any View)? {
      text.map { Text($0, differs ? theme.heading : theme.faint) }
    }
    func bytes(_ photo: PhotoID) -> Int? { state.photos.cell(.size, of: photo).known?.integer }
    func parts(_ photo: PhotoID) -> [Substring] { state.photos.list.id(of: photo).text.split(separator: "/") }
    let size: Size? = state.photos.size(of: photo).known
    let own: Int? = bytes(photo)
    let path: [Substring] = shortened(path: state.photos.list.id(of: photo), to: width).split(
      separator: "/", omittingEmptySubsequences: false)
    let theirs: [[Substring]] = others.map(parts)
    return Column {
      if state.comparedFactRows > 1 {
        Row {
          for (index, part) in path.enumerated() {
            text(index > 0 ? "/" : nil, differs: false)
            text(String(part), differs: part != "…" && theirs.contains { !$0.contains(part) })
          }
        }
      }
      Row(spacing: 2) {
        text(
          size.map { "\($0.width) × \($0.height)" },
          differs: others.contains { state.photos.size(of: $0).known != size })
        text(
          own.map { ByteCount.describe($0, beside: others.compactMap(bytes)) },
          differs: others.contains { bytes($0) != own })
      }
    }
  }
}
