import Geometry
import Graphics
import Model
import Photos
import Picker

extension Painter {
  static let sheetWidth: Int = 58

  func finishForm(_ form: FinishForm) -> any View {
    func row(_ label: String, _ part: FinishForm.Part, _ value: any View) -> any View {
      // All are as wide as the longest, so that nothing shifts when the action changes.
      let padding = String(repeating: " ", count: "Location".count - label.count)
      return labelled((form.part == part ? "› " : "  ") + label + padding, value, isActive: form.part == part)
    }
    func field(_ label: String, _ part: FinishForm.Part, hint: String) -> any View {
      let view = FieldView(
        field: form.field(part), style: theme.field, cursorStyle: form.part == part ? theme.focus : nil,
        hint: (hint, theme.fieldHint))
      return row(label, part, view.hotspot(.finishForm(part, value: nil)))
    }
    let kinds: any View = Row(spacing: 1) {
      for (index, kind) in FileOperation.Kind.allCases.enumerated() {
        let style: TextStyle = kind != form.kind ? theme.muted : form.part == .kind ? theme.focus : theme.field.bold
        Text(" \(kind.title) ", style).hotspot(.finishForm(.kind, value: index))
      }
    }
    let location: any View = Text(
      form.keepsLocation ? "[x] kept" : "[ ] left out", form.part == .location ? theme.focus : theme.plain)
    return Column(spacing: screen.height >= 22 ? 1 : 0) {
      row("Action", .kind, kinds)
      if form.kind == .stitch {
        field("File", .file, hint: "like panorama.jpg")
      } else if form.kind != .trash {
        field("Folder", .folder, hint: "made if it does not exist")
        field("Names", .layout, hint: "as they are, or like {taken:%Y/%m}/{name}")
      }
      if form.kind == .copy { field("Backup", .backup, hint: "none, or a folder for a second copy") }
      if form.kind.makesJPEGs {
        field("Size", .size, hint: "full, or the longer side, like 2048")
        field("Quality", .quality, hint: String(FileOperation(.export).quality))
        row("Location", .location, location.hotspot(.finishForm(.location, value: nil)))
      }
      Paragraph(form.mistake ?? form.kind.explanation, form.mistake == nil ? theme.muted : theme.warning)
    }.frame(width: Self.sheetWidth)
  }

  func operationSheet(_ sheet: OperationSheet) -> any View {
    Column(spacing: screen.height >= 14 ? 1 : 0) {
      switch sheet.stage {
      case .counting: Text("Counting the files…", theme.muted)
      case .asking(let count, let cautions): question(of: sheet, about: count, cautions: cautions)
      case .running(let progress): progressView(progress)
      case .ended(let report): ending(report)
      }
    }.frame(width: Self.sheetWidth)
  }

  private func question(of sheet: OperationSheet, about count: CompanionReport, cautions: [String]) -> any View {
    let name: String = sheet.choice.map(state.name(of:)) ?? ""
    let place: String = sheet.operation?.kind == .trash ? "the trash" : sheet.operation?.folder.text ?? ""
    return Column(spacing: screen.height >= 14 ? 1 : 0) {
      Column {
        Paragraph("Move \(name) to \(place)?", theme.plain.bold)
        Text("\(counted(count.fileCount, "file")), \(ByteCount.describe(count.byteCount))", theme.muted)
        for caution in cautions { Paragraph(caution, theme.warning) }
      }
      Row(spacing: 2) {
        button("y  \(sheet.title)", hotspot: .key("y"))
        button("n  Cancel", hotspot: .key("n"))
      }.priority(1)
    }
  }

  private func progressView(_ progress: OperationProgress?) -> any View {
    Column {
      Row {
        Text(
          progress.map { $0.total == 0 ? $0.task.capitalizedStart + "…" : "\($0.done) of \($0.total)" } ?? "Starting…",
          theme.plain)
        Spacer()
        progress?.secondsLeft.map { Text(timeLeft($0), theme.muted) }
      }
      progressBar(progress?.fraction ?? 0)
    }
  }

  private func ending(_ report: OperationReport) -> any View {
    let lines: [String] = report.problems + report.notices
    let room: Int = max(1, (screen.height - 10) / 3)
    return Column(spacing: screen.height >= 14 ? 1 : 0) {
      Column {
        for (index, line) in lines.prefix(room).enumerated() {
          Paragraph(line, index < report.problems.count ? theme.warning : theme.plain)
        }
        if lines.count > room { Text("and \(lines.count - room) more like that", theme.muted) }
      }
      button("Close", isFocused: true, hotspot: .key(.enter)).priority(1)
    }
  }
}

extension FileOperation.Kind {
  fileprivate var title: String { rawValue.capitalizedStart }

  fileprivate var explanation: String {
    switch self {
    case .copy, .move: "With RAWs, sidecars and marks. Nothing is overwritten."
    case .export: "Upright sRGB JPEGs, with date, stars, title and tags."
    case .stitch: "One panorama of these frames, which must overlap."
    case .trash: "With RAWs and sidecars. A file manager can restore them."
    }
  }
}

extension OperationSheet {
  var title: String { operation?.kind.title ?? "Undo" }
}
