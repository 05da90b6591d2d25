import Geometry
import Graphics
import Picker

extension Painter {
  /// The list has the same height with any number of matches, so that the sheet holds still while words are typed.
  func menuList(_ menu: Menu) -> any View {
    let height: Int = (screen.height - 11).clamped(1, min(17, menu.itemCount))
    return Column(spacing: screen.height >= 18 ? 1 : 0) {
      FieldView(field: menu.field, style: theme.field, cursorStyle: theme.focus).priority(1)
      Column {
        if menu.matches.isEmpty { Text(" Nothing matches. Try another word.", theme.warning) }
        for (row, item) in menu.matches.enumerated().dropFirst(max(0, menu.row + 1 - height)).prefix(height) {
          let style: TextStyle = row == menu.row ? theme.focus : theme.bar
          Row(spacing: 2) {
            Text(item.title, style).priority(-1)
            Spacer()
            Text(item.remark, row == menu.row ? style : theme.heading)
          }.padding(x: 1).background(style).hotspot(.suggestion(row))
        }
      }.frame(height: height)
    }.frame(width: 56)
  }
}
