import Geometry
import Graphics
import Photos
import Picker
import Querying

extension Painter {
  /// Beside the prompt: what a mistake should have been, and what the text could mean; or else the terms that there are.
  func filterHelp(for prompt: FilterPrompt) -> any View {
    let offers: [Suggestion] = (prompt.taken?.among ?? state.filterHints.suggestions)?.offers ?? []
    let terms: String =
      "word \"a\u{A0}phrase\" !not in:beach tag:anna taken:2019-06..2019-08 month:12 fuzzy:img115 near:48.86,2.29,5 "
      + "place:lisbon faces>=2 eyes:closed text:invoice "
      + "rating>=3 label:red camera:nikon lens:50mm iso>=800 size>5M ext:jpg album:NAME is:… ↑\u{A0}earlier"
    let fields: String = captionFields.map { "@\($0) " }.joined()
    return Column {
      prompt.mistake.map { Paragraph("Expected \($0.expected)", theme.warning) }
      prompt.complaint.map { Paragraph($0, theme.warning) }
      if !offers.isEmpty {
        chips(offers, taken: prompt.taken?.index).priority(1)
      } else if prompt.mistake == nil && prompt.field.text.isEmpty {
        Paragraph(fields + (state.hasClasses ? "class:NAME is:unclassed " : "") + terms, theme.muted)
      }
    }.padding(x: 1).frame(width: .max)
  }

  /// In at most two rows, which hold the one that is taken.
  private func chips(_ offers: [Suggestion], taken: Int?) -> any View {
    func count(_ offer: Suggestion) -> String {
      offer.search != nil ? "by meaning " : offer.count == 0 ? "" : "\(offer.count)\(offer.isPartial ? "+" : "") "
    }
    var rows: [[Int]] = [[]]
    var room: Int = screen.width - 6
    for (index, offer) in offers.enumerated() {
      let width: Int = offer.terms.columns + count(offer).count + 3
      if width > room + 1 && !rows[rows.count - 1].isEmpty {
        rows.append([])
        room = screen.width - 6
      }
      rows[rows.count - 1].append(index)
      room -= width
    }
    let first: Int = max(0, (rows.firstIndex { $0.contains(taken ?? 0) } ?? 0) - 1)
    return Column {
      for (place, row) in rows.dropFirst(first).prefix(2).enumerated() {
        Row(spacing: 1) {
          Text(place == 0 ? "Tab" : "   ", theme.plain.bold).priority(1)
          for index in row {
            let style: TextStyle =
              index == taken ? theme.focus : index == 0 && taken == nil ? theme.field.bold : theme.plain
            Row {
              Text(" \(offers[index].terms) ", style)
              Text(count(offers[index]), style.background == nil ? theme.muted : style).priority(1)
            }.hotspot(.suggestion(index))
          }
        }
      }
    }
  }
}
