import Geometry
import Graphics
import Model
import Photos
import Picker
import Pixels
import Tables

extension Painter {
  func paintDetails() {
    guard state.detailsWidth > 0 else { return }
    let area = Rect(
      x: state.content.maxX, y: state.content.y, width: state.detailsWidth, height: state.content.height)
    let body: any View = state.focusedPhoto.map { detailsBody(of: $0) } ?? Spacer()
    canvas.place(
      body.padding(x: 2, top: 1).frame(width: .max, height: .max).background(theme.bar).hotspot(.inert), in: area)
  }

  /// A label and its value, on a guide that lines the values up.
  func labelled(_ label: String, _ value: any View, isActive: Bool = false) -> any View {
    Row(spacing: 2) {
      Text(label, isActive ? theme.plain.bold : theme.muted)
      value.guided
    }
  }

  private func detailsBody(of photo: PhotoID) -> any View {
    let marks = knownMarks(of: photo)
    let request = BitmapRequest(box: Size(width: 160, height: 160), fit: .contain)
    visible.append(WantedBitmap(photo, request))
    let content = surroundings.bitmap(photo, request)?.content
    var rows: [(String, String?)] = [
      ("Class", marks.className?.nonEmpty), ("Title", marks.title?.nonEmpty), ("Size", sizes(of: photo)),
    ]
    for heading in ["Kind", "Date", "Dated by", "Camera", "Serial"] + PhotoColumn.all.compactMap(\.detail?.heading)
    where !rows.contains(where: { $0.0 == heading }) {
      rows.append((heading, describe(heading: heading, of: photo).map(Self.keepingUnitsTogether)))
    }
    let problem =
      state.photos.damage(of: photo) ?? state.photos.marks(of: photo).rest.failure?.reason
      ?? state.photos.dateDoubt(of: photo)
    rows += [
      ("RAW", state.photos.list.partner(of: photo)?.fileName.text),
      ("Video", state.photos.liveVideo(of: photo).known??.fileName.text), ("Label", marks.label?.nonEmpty),
      ("Note", marks.note?.nonEmpty), ("Copies", copies(of: photo)),
      ("Holds", state.arrangement.copies?.holdings(of: photo).map(\.words).joined(separator: ", ").nonEmpty),
      ("Problem", problem),
    ]
    return Column(spacing: 1) {
      Text(state.photos.list.name(of: photo), theme.plain.bold, keepsEnd: true)
      Column {
        for row in fields(of: photo) { row }
        if state.photos.list.traits.hasFiles {
          labelled("Folder", WrappedPath(path: folderName(state.photos.list.id(of: photo).folderPrefix)))
        }
        for (label, value) in rows { value.map { labelled(label, Paragraph($0)) } }
        labelled("Rating", marksView(for: photo, isFocused: false, offersStars: true).frame(width: .max, height: 1))
      }
      content.map { histogram(of: $0.bitmap) }
    }
  }

  private func fields(of photo: PhotoID) -> [any View] {
    guard let schema = state.photos.rows?.schema else { return [] }
    let fields = schema.names.indices.lazy.filter { $0 != schema.pathField && !schema.objects.contains($0) }
    let names: [String] = fields.prefix(screen.height).map { schema.names[$0] }
    let rows: [any View] = names.map { name in
      let text: String? = state.photos.text(ofField: name, of: photo).map { String($0.prefix(200)) }
      let label: String = name.count > 12 ? name.prefix(5) + "…" + name.suffix(6) : name
      return labelled(label, Paragraph(text ?? "–", text == nil ? theme.faint : theme.plain))
    }
    return rows.isEmpty ? [] : rows + [Text(" ")]
  }

  private func copies(of photo: PhotoID) -> String? {
    guard let copies = state.arrangement.copies, let original = copies.original(of: photo) else { return nil }
    let which: String = original.photo == photo ? "this" : state.photos.list.id(of: original.photo).text
    return "\(copies.members(with: photo).count); the original is \(which) (\(original.reason.rawValue))"
  }

  /// A line may break between two values, but not between a number and its unit.
  private static func keepingUnitsTogether(_ values: String) -> String {
    let parts: [Substring] = values.split(separator: "·")
    guard parts.count > 1 else { return values }
    return parts.map { String(String($0).trimmed.map { $0 == " " ? "\u{A0}" : $0 }) }.joined(separator: " · ")
  }
}
