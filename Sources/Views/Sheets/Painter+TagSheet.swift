import Geometry
import Graphics
import Photos
import Picker

extension Painter {
  func tagForm(_ form: TagForm) -> any View {
    let completions: [TagForm.Counted] = form.completions
    let some: String = form.partial.prefix(12).map { "\($0.word) (\($0.count))" }.joined(separator: ", ")
    return Column(spacing: screen.height >= 18 ? 1 : 0) {
      FieldView(field: form.field, style: theme.field, cursorStyle: theme.focus, rows: 2).priority(1)
      // The same height with any number of them, so that the sheet holds still while a word is typed.
      Column {
        for (row, tag) in completions.enumerated() {
          let style: TextStyle = row == form.row ? theme.focus : theme.bar
          Row(spacing: 2) {
            Text(tag.word, style).priority(-1)
            Spacer()
            Text(String(tag.count), row == form.row ? style : theme.muted)
          }.padding(x: 1).background(style).hotspot(.suggestion(row))
        }
        for row in completions.count..<TagForm.mostCompletions {
          Text(row == 0 ? " Separate tags with commas" : " ", theme.faint)
        }
      }
      if !form.partial.isEmpty {
        Column {
          Text("Only some have \(some)", theme.muted)
          Text("Type one to give it to all, or -NAME to remove it", theme.faint)
        }
      }
    }.frame(width: 56)
  }
}
