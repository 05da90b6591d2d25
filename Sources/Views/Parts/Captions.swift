import Geometry
import Graphics
import PhotoCollection
import Photos
import Picker
import Pixels

extension Painter {
  /// A field that is not known is nil, and is drawn as nothing.
  func knownMarks(of photo: PhotoID) -> Marks { state.photos.marks(of: photo).knownFields }

  /// A column's value as the details panel words it, if it is known and the photo has one.
  func describe(_ column: PhotoColumn, of photo: PhotoID) -> String? {
    state.photos.cell(column, of: photo).known.flatMap { column.detail?.describe($0) }
  }

  /// The columns that share this heading, on one line.
  func describe(heading: String, of photo: PhotoID) -> String? {
    let columns = PhotoColumn.all.filter { $0.detail?.heading == heading }
    return columns.compactMap { describe($0, of: photo) }.joined(separator: " · ").nonEmpty
  }

  /// `6000 × 4000 · 8.1 MB`
  func sizes(of photo: PhotoID) -> String? {
    let pixels = state.photos.size(of: photo).known.map { "\($0.width) × \($0.height)" }
    let bytes = state.photos.cell(.size, of: photo).known?.integer.map(ByteCount.describe)
    return [pixels, bytes].compactMap { $0 }.joined(separator: " · ").nonEmpty
  }

  /// The row under a picture: its name, then its marks. The focus turns it into a solid bar.
  func caption(for photo: PhotoID, isFocused: Bool, width: Int, opacity: Double = 1, showsMarks: Bool = true)
    -> any View
  {
    let marks = knownMarks(of: photo)
    let name: TextStyle =
      isFocused ? theme.focus : TextStyle(theme.shade(opacity * (marks.isRejected ? 0.4 : 0.68)))
    let quiet: TextStyle = isFocused ? TextStyle(theme.shade(0.42)) : TextStyle(theme.shade(opacity * 0.45))
    let title: String =
      state.view == .list
      ? state.photos.list.name(of: photo) : marks.title?.nonEmpty ?? state.photos.list.name(of: photo)
    let row = Row(spacing: 1) {
      Text(title, name, keepsEnd: true).priority(width < 14 ? 1 : -1)
      if state.photos.list.partner(of: photo) != nil { Text("+RAW", quiet).unsqueezed }
      if state.view == .list && fillsRow(photo) { Text(summary(of: photo), quiet).unsqueezed.priority(-2) }
      Spacer()
      stackBadge(for: photo, style: name)?.unsqueezed
      if showsMarks { marksView(for: photo, isFocused: isFocused, offersStars: isFocused && width >= 22).unsqueezed }
    }
    return isFocused ? row.frame(width: .max).background(theme.focus) : row
  }

  /// The label and the rating. Empty stars mean unrated, so a rating that is not known has none.
  func marksView(for photo: PhotoID, isFocused: Bool, offersStars: Bool) -> any View {
    let marks = knownMarks(of: photo)
    let failure = state.photos.marks(of: photo).rating.failure
    let style: RatingStyle = state.settings.ratingStyle
    return Row(spacing: 1) {
      if let label = marks.label?.nonEmpty {
        Text(
          surroundings.profile.colors == .none ? "[\(label.prefix(1))]" : "●", TextStyle(theme.color(ofLabel: label)))
      }
      if marks.isRejected {
        Text("✕", TextStyle(Color(hex: 0xFF453A), .bold))
      } else if failure?.kind == .unreadable {
        Text("★?", TextStyle(theme.star(on: isFocused ? theme.ink : theme.backdrop), .bold))
      } else if let rating = failure == nil ? marks.rating : 0,
        rating > 0 || (offersStars && style == .stars && !state.settings.isReadOnly)
      {
        RatingView(
          rating: rating, style: style, on: TextStyle(theme.star(on: isFocused ? theme.ink : theme.backdrop)),
          off: TextStyle(theme.shade(isFocused ? 0.5 : 0.4)), hotspot: { .star(photo, $0) })
      }
    }
  }

  /// A list row's details, one under another.
  func details(of photo: PhotoID) -> any View {
    let marks = knownMarks(of: photo)
    return Column {
      Text(
        marks.title?.nonEmpty ?? Bytes(state.photos.list.name(of: photo)).withoutExtension.text,
        TextStyle(theme.ink, .bold))
      describe(.camera, of: photo).map { Text($0, theme.muted) }
      describe(.taken, of: photo).map { Text($0, theme.muted) }
      sizes(of: photo).map { Text($0, theme.faint).priority(-1) }
      describe(heading: "Exposure", of: photo).map { Text($0, theme.faint).priority(-2) }
      marks.note?.nonEmpty.map { Paragraph($0, theme.muted).priority(-3) }
    }
  }

  /// How many frames a closed stack has, and how many are selected or rejected; or a member's sharpness against the sharpest.
  private func stackBadge(for photo: PhotoID, style: TextStyle) -> (any View)? {
    guard let members = state.arrangement.stack(with: photo) else { return nil }
    guard state.arrangement.isOpen(members) || state.comparison != nil else {
      let selected: Int = members.count(where: state.selection.contains)
      let rejected: Int = members.count { knownMarks(of: $0).isRejected }
      return Text(
        "▣ \(members.count)" + (selected > 0 ? " ✓\(selected)" : "") + (rejected > 0 ? " ✕\(rejected)" : ""),
        TextStyle(style.background == nil ? theme.ink : style.foreground, .bold)
      )
      .hotspot(.action(.openStack))
    }
    let best: Double = members.compactMap { state.photos.sharpness(of: $0).known }.max() ?? 0
    let share: String? = state.photos.sharpness(of: photo).known.map {
      $0 >= best ? "sharpest" : "\(Int(100 * $0 / best))%"
    }
    return Text(
      "▣ " + (share ?? "…"),
      share == "sharpest" && style.background == nil ? TextStyle(theme.color(ofLabel: "Green")) : style)
  }

  private func summary(of photo: PhotoID) -> String {
    let parts: [String?] = [
      knownMarks(of: photo).title?.nonEmpty, describe(.camera, of: photo), describe(.taken, of: photo),
      state.photos.isPanorama(photo).known == true ? "panorama" : nil,
    ]
    return parts.compactMap { $0.map { "· " + $0 } }.joined(separator: " ")
  }
}
