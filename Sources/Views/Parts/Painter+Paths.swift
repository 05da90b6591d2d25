import Geometry
import Graphics
import Model
import Photos
import Picker

/// The photos near the screen that share a name, and so need some of their paths to be told apart.
struct Namesakes {
  private var byName: [UInt64: [PhotoID]] = [:]

  /// Far enough that a caption does not change as its namesake scrolls into view.
  private static let reach: Int = 60

  init() {}

  init(_ photos: [PhotoID], in list: PhotoList) {
    for photo in !list.traits.hasFiles ? [] : photos {
      byName[Self.name(of: photo, in: list), default: []].append(photo)
    }
  }

  init(around positions: Range<Int>, in state: PickerState) {
    let near: Range<Int> = positions.lowerBound - Self.reach..<positions.upperBound + Self.reach
    let photos: [PhotoID] = near.compactMap(state.arrangement.photo(at:))
    // An extra must be told from its original, even where the filter hides that.
    let originals: [PhotoID] = photos.compactMap { state.arrangement.copies?.original(of: $0)?.photo }
    self.init(photos + Set(originals).subtracting(photos).sorted(), in: state.photos.list)
  }

  func others(like photo: PhotoID, in list: PhotoList) -> [PhotoID] {
    byName[Self.name(of: photo, in: list)]?.filter { $0 != photo } ?? []
  }

  /// The fewest last folders that tell it from the others. Those that all of them share become an ellipsis.
  static func tellingFolder(of id: Bytes, among others: [Bytes]) -> String? {
    let parts: [ArraySlice<UInt8>] = id.split(separator: .slash)
    let shared: [Int] = others.map { other in
      zip(parts.reversed(), other.split(separator: .slash).reversed()).prefix { $0 == $1 }.count { _ in true }
    }
    let kept: [String] = parts.suffix((shared.max() ?? 0) + 1).map { Bytes($0).text }
    let common: Int = min(kept.count - 1, shared.min() ?? 0)
    return (common > 2 ? kept.dropLast(common) + ["…"] : kept.dropLast()).joined(separator: "/").nonEmpty
  }

  private static func name(of photo: PhotoID, in list: PhotoList) -> UInt64 {
    list.withID(of: photo) { stableHash($0.fileName) }
  }
}

extension Painter {
  /// Takes a path that ends in a slash, or is empty.
  func folderName(_ prefix: Bytes) -> String {
    prefix.isEmpty ? "." : prefix.count == 1 ? "/" : Bytes(prefix.dropLast()).text
  }

  /// It loses its first folders.
  func shortened(path: Bytes, to width: Int) -> String {
    var parts: ArraySlice<Substring> = path.text.split(separator: "/", omittingEmptySubsequences: false)[...]
    var text: String = path.text
    while text.columns > width && parts.count > (path.last == .slash ? 2 : 1) {
      parts.removeFirst()
      text = "…/" + parts.joined(separator: "/")
    }
    return text
  }
}

/// A path that breaks after its slashes, and elsewhere only if it must.
struct WrappedPath: View {
  let path: String

  func size(within proposal: Size) -> Size { lines(width: proposal.width).size(within: proposal) }
  func draw(in rect: Rect, on canvas: inout Canvas) { canvas.place(lines(width: rect.width), in: rect) }

  private func lines(width: Int) -> Column {
    var lines: [String] = [""]
    for character in path.suffix(400) {
      let line: String = lines[lines.count - 1]
      if (line + String(character)).columns > width {
        let kept: String.Index = line.dropFirst().lastIndex(of: "/").map(line.index(after:)) ?? line.endIndex
        lines[lines.count - 1] = String(line[..<kept])
        lines.append(String(line[kept...]))
      }
      lines[lines.count - 1].append(character)
    }
    return Column { for line in lines { Text(line) } }
  }
}
