import Geometry
import Graphics
import Picker

extension Painter {
  /// The list has the same height with any number of matches, so that the sheet holds still while a name is typed.
  func classList(_ chooser: ClassChooser) -> any View {
    let height: Int = (screen.height - 11).clamped(1, min(12, state.classes.names.count))
    let first: Int = max(0, chooser.row + 1 - height)
    return Column(spacing: screen.height >= 18 ? 1 : 0) {
      FieldView(field: chooser.field, style: theme.field, cursorStyle: theme.focus).priority(1)
      Column {
        if chooser.matches.isEmpty { Text(" No class has these letters", theme.warning) }
        for (row, name) in chooser.matches.enumerated().dropFirst(first).prefix(height) {
          let style: TextStyle = row == chooser.row ? theme.focus : theme.bar
          Row(spacing: 2) {
            Text(state.classes.digit(of: name).map { String($0) } ?? " ", row == chooser.row ? style : theme.faint)
            Text(name, style).priority(-1)
            Spacer()
            Text(count(ofClass: name), row == chooser.row ? style : theme.muted)
          }.padding(x: 1).background(style).hotspot(.giveClass(name))
        }
      }.frame(height: height)
    }.frame(width: 44)
  }
}
