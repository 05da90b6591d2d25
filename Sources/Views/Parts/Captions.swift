import Geometry
import Graphics
import Photos
import Picker
import Pixels

extension Painter {
  /// The row under a picture: its name, then its marks. The focus turns it into a solid bar.
  func caption(for item: Item, isFocused: Bool, width: Int, opacity: Double = 1, showsMarks: Bool = true) -> any View {
    let annotation: Annotation = state.knowledge.annotation(of: item)
    let name: TextStyle =
      isFocused ? theme.focus : TextStyle(theme.shade(opacity * (annotation.isRejected ? 0.4 : 0.68)))
    let quiet: TextStyle = isFocused ? TextStyle(theme.shade(0.42)) : TextStyle(theme.shade(opacity * 0.45))
    let title: String =
      state.view == .list ? state.items.name(of: item) : annotation.title?.nonEmpty ?? state.items.name(of: item)
    let row: Row = Row(spacing: 1) {
      Text(title, name, keepsEnd: true).priority(width < 14 ? 1 : -1)
      if state.items.partner(of: item) != nil { Text("+RAW", quiet).unsqueezed }
      if state.view == .list && fillsRow(item) { Text(summary(of: item), quiet).unsqueezed.priority(-2) }
      Spacer()
      stackBadge(for: item, style: name)?.unsqueezed
      if showsMarks { marks(for: item, isFocused: isFocused, offersStars: isFocused && width >= 22).unsqueezed }
    }
    return isFocused ? row.frame(width: .max).background(theme.focus) : row
  }

  /// The label and the rating.
  func marks(for item: Item, isFocused: Bool, offersStars: Bool) -> any View {
    let annotation: Annotation = state.knowledge.annotation(of: item)
    let rating: Int = annotation.rating ?? 0
    let style: RatingStyle = state.settings.ratingStyle
    return Row(spacing: 1) {
      if let label = annotation.label?.nonEmpty {
        Text(
          surroundings.profile.colors == .none ? "[\(label.prefix(1))]" : "●", TextStyle(theme.color(ofLabel: label)))
      }
      if annotation.isRejected {
        Text("✕", TextStyle(Color(hex: 0xFF453A), .bold))
      } else if rating > 0 || (offersStars && style == .stars && !state.settings.isReadOnly) {
        RatingView(
          rating: rating, style: style, on: TextStyle(theme.star(on: isFocused ? theme.ink : theme.backdrop)),
          off: TextStyle(theme.shade(isFocused ? 0.5 : 0.4)), hotspot: { .star(item, $0) })
      }
    }
  }

  /// A list row's details, one under another.
  func details(of item: Item) -> any View {
    let facts: PhotoFacts? = state.knowledge.facts[item]
    let annotation: Annotation = state.knowledge.annotation(of: item)
    return Column {
      Text(
        annotation.title?.nonEmpty ?? Bytes(state.items.name(of: item)).withoutExtension.text,
        TextStyle(theme.ink, .bold))
      facts?.camera.map { Text($0, theme.muted) }
      facts?.taken.map { Text($0.brief, theme.muted) }
      facts?.sizes.nonEmpty.map { Text($0, theme.faint).priority(-1) }
      facts?.exposure.map { Text($0, theme.faint).priority(-2) }
      annotation.note?.nonEmpty.map { Paragraph($0, theme.muted).priority(-3) }
    }
  }

  /// The count of a closed stack; or a member's sharpness against the sharpest.
  private func stackBadge(for item: Item, style: TextStyle) -> (any View)? {
    guard let members = state.arrangement.stack(with: item) else { return nil }
    guard state.arrangement.isOpen(members) || state.comparison != nil else {
      let hidden: Int = members.count { $0 != item && state.selection.contains($0) }
      return Text(
        "▣ \(members.count)" + (hidden > 0 ? " ✓\(hidden)" : ""),
        TextStyle(style.background == nil ? theme.ink : style.foreground, .bold)
      )
      .hotspot(.action(.openStack))
    }
    let best: Double = members.compactMap(state.knowledge.sharpness(of:)).max() ?? 0
    let share: String? = state.knowledge.sharpness(of: item).map {
      $0 >= best ? "sharpest" : "\(Int(100 * $0 / best))%"
    }
    return Text(
      "▣ " + (share ?? "…"),
      share == "sharpest" && style.background == nil ? TextStyle(theme.color(ofLabel: "Green")) : style)
  }

  private func summary(of item: Item) -> String {
    let facts: PhotoFacts? = state.knowledge.facts[item]
    let parts: [String?] = [
      state.knowledge.annotation(of: item).title?.nonEmpty, facts?.camera, facts?.taken?.brief,
      facts?.isPanorama == true ? "panorama" : nil,
    ]
    return parts.compactMap { $0.map { "· " + $0 } }.joined(separator: " ")
  }
}

extension PhotoFacts {
  /// `6000 × 4000 · 8.1 MB`
  var sizes: String {
    let bytes: String? = fileSize.map {
      $0 < 1_000_000 ? "\(($0 + 999) / 1000) KB" : "\(String(Double($0) / 1e6, places: 1)) MB"
    }
    return [size.map { "\($0.width) × \($0.height)" }, bytes].compactMap { $0 }.joined(separator: " · ")
  }
}
