import Arranging
import Geometry
import Graphics
import Photos
import Picker
import Tables

// What `--caption` and a table's fields add to a photo's name.
extension Painter {
  /// The fields that show with no `--caption`: the one that is sorted by, and the table's first.
  var captionFields: [String] {
    guard state.settings.caption == nil, let schema = state.photos.rows?.schema else { return [] }
    let sorted: [Int] = [state.rule.sort.fieldName.flatMap(schema.field(named:))].compactMap { $0 }.filter {
      $0 != schema.pathField
    }
    return (sorted + schema.tellingFields.filter { !sorted.contains($0) }).prefix(3).map { schema.names[$0] }
  }

  /// Returns as many of the fields' values as fit, and at least one.
  func fieldValues(of photo: PhotoID, room: Int) -> String? {
    guard room > 0 else { return nil }
    var values: [String] = captionFields.map { briefValue(ofField: $0, of: photo) }
    while values.count > 1 && values.joined(separator: " ").columns > room { values.removeLast() }
    return values.joined(separator: " ").nonEmpty
  }

  /// Each with its name, where there is more room.
  func namedFieldValues(of photo: PhotoID, style: TextStyle) -> (any View)? {
    if let template = state.settings.caption { return filled(template, for: photo, style: style) }
    let names: [String] = captionFields
    guard !names.isEmpty else { return nil }
    return Row(spacing: 2) {
      for name in names {
        Row(spacing: 1) {
          Text(name, theme.faint).priority(-1)
          Text(briefValue(ofField: name, of: photo), style)
        }
      }
    }
  }

  /// Paths give way first, since the rest is what the caption was asked for.
  func filled(_ template: Template, for photo: PhotoID, style: TextStyle) -> any View {
    let pieces: [Template.Piece] = template.pieces(
      of: photo, file: state.photos.list.id(of: photo), in: state.photos, by: state.arrangement, under: state.rule)
    return Row {
      for piece in pieces {
        switch piece {
        case .literal(let text): Text(String(text.map { $0.isWhitespace ? " " : $0 }), style)
        case .path(let path): Text(path.text, style, keepsEnd: true).priority(-1)
        case .value(let cell): Text(cell.known.map { String($0.prefix(400)) } ?? (cell.isPending ? "…" : "?"), style)
        }
      }
    }
  }

  /// A long number is rounded to three digits, unless it may be an ID.
  private func briefValue(ofField name: String, of photo: PhotoID) -> String {
    guard let text = state.photos.text(ofField: name, of: photo) else { return "–" }
    if text.count > 6, let number = state.photos.cell(.field(name), of: photo).known?.number,
      number != number.rounded() || text.lowercased().contains("e+")
    {
      guard (0.001..<1e9).contains(abs(number)) else { return String(number, significant: 3) }
      let places: Int = [100, 10, 1, 0.1, 0.01].firstIndex { abs(number) >= $0 } ?? 5
      return String(number, fixed: max(1, places))
    }
    return text.count > 18 ? text.prefix(17) + "…" : text
  }
}
