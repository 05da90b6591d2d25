import Photos
import Picker
import Querying

extension Painter {
  func pickListForm(_ form: PickListForm) -> any View {
    let count: Int = form.picks.names.count
    return Column(spacing: screen.height >= 12 ? 1 : 0) {
      FieldView(
        field: form.field, style: theme.field, cursorStyle: theme.focus,
        hint: ("DSC_0012, 0045, 0102.jpg", theme.fieldHint))
      Text(count == 0 ? "Paste or type names or numbers. RAWs are included." : counted(count, "name"), theme.muted)
    }.frame(width: Self.sheetWidth)
  }
}
