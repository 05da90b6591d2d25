import Geometry
import Graphics
import Model
import Photos
import Picker

extension Painter {
  func albumNameForm(_ form: AlbumNameForm) -> any View {
    return Column(spacing: screen.height >= 12 ? 1 : 0) {
      labelled("Name", FieldView(field: form.field, style: theme.field, cursorStyle: theme.focus))
      Text(
        form.isTaken ? "Another album has that name" : form.renaming ?? counted(state.selection.count, "photo"),
        form.isTaken ? theme.warning : theme.muted
      ).guided
      Row(spacing: 2) {
        if form.isConfirmingReplacement {
          Text("Replace it?", theme.warning)
          hint("y", "replace", hotspot: .key("y"))
          hint("n", "keep", hotspot: .key("n"))
        } else {
          button("Save", isEnabled: form.canSave, isFocused: true, hotspot: .key(.enter))
          button("Cancel", hotspot: .key(.escape))
        }
      }.guided
    }.frame(width: 46)
  }

  func albumList(_ browser: AlbumBrowser) -> any View {
    let albums: [AlbumSummary] = browser.albums ?? []
    let room: Int = max(1, screen.height - 10)
    return Column(spacing: screen.height >= 12 ? 1 : 0) {
      if albums.isEmpty {
        Paragraph(
          browser.albums == nil
            ? "Reading…" : "No albums yet. Select photos, then press \(state.settings.keymap.name(of: .saveAlbum)).",
          theme.muted)
      }
      Column {
        for (row, album) in albums.enumerated().dropFirst(max(0, browser.row + 1 - room)).prefix(room) {
          let style: TextStyle = row == browser.row ? theme.focus : theme.bar
          Row(spacing: 2) {
            Text(album.name, style).priority(-1)
            Spacer()
            Text(counted(album.count, "photo"), row == browser.row ? style : theme.muted)
          }.padding(x: 1).background(style).hotspot(.albumRow(row))
        }
      }
      Row(spacing: 2) {
        if browser.isConfirmingDeletion {
          Text("Delete it? Its photos stay.", theme.warning)
          hint("y", "delete", hotspot: .key("y"))
          hint("n", "keep", hotspot: .key("n"))
        } else {
          if !albums.isEmpty {
            hint("Enter", "open", hotspot: .key(.enter))
            hint("r", "rename", hotspot: .key("r"))
            hint("d", "delete", hotspot: .key("d"))
          }
          hint("Esc", "close", hotspot: .key(.escape))
        }
      }
    }.frame(width: 48)
  }
}
