import Model
import Photos
import Picker

extension Painter {
  /// Beside the prompt.
  var searchHelp: any View {
    let text: String =
      state.search.missingBytes.map {
        "This needs a model of \(ByteCount.describe($0)), which Enter offers to download"
      }
      ?? "Say in English what the photo shows, such as: dog on a beach"
    return Paragraph(text, theme.muted).padding(x: 1).frame(width: .max)
  }

  func modelOffer(_ offer: ModelOffer) -> any View {
    Column(spacing: screen.height >= 14 ? 1 : 0) {
      switch offer.stage {
      case .asking(let failure):
        Paragraph("Download the model, \(ByteCount.describe(offer.bytes))?", theme.plain.bold)
        Paragraph(
          failure?.capitalizedStart
            ?? "It is fetched once, as picksel --get-model does, and runs on this machine. No photo or search is sent.",
          failure == nil ? theme.muted : theme.warning)
        Row(spacing: 2) {
          button(failure == nil ? "y  Download" : "y  Try again", hotspot: .key("y"))
          button("n  Not now", hotspot: .key("n"))
        }.priority(1)
      case .downloading(let progress):
        Column {
          Text(progress.map(describe(download:)) ?? "Starting…", theme.plain)
          progressBar(progress.map { Double($0.done) / Double(max(1, $0.total)) } ?? 0)
        }
        button("Esc  Stop", hotspot: .key(.escape)).priority(1)
      }
    }.frame(width: Self.sheetWidth)
  }

  /// What the header says while there is a search and not all of the photos are in it.
  var searchCoverage: String? {
    guard state.rule.usesVectors || state.rule.search != nil, let coverage = state.arrangement.coverage else {
      return nil
    }
    guard coverage.done < coverage.total else {
      return coverage.failed.isEmpty || !state.rule.usesVectors || state.arrangement.completeness.isWaiting
        ? nil : "\(coverage.failed.count) not searched"
    }
    let left: String? = (state.rule.usesVectors ? state.photos.searchPace : nil).map {
      timeLeft($0 * Double(coverage.total - coverage.done))
    }
    return "\(state.rule.search == nil ? "indexed" : "searched") \(coverage.done) of \(coverage.total)"
      + (screen.width >= 70 ? left.map { ", " + $0 } ?? "" : "")
  }

  private func describe(download: Progress) -> String {
    download.done == download.total
      ? "Checking…" : "\(ByteCount.describe(download.done)) of \(ByteCount.describe(download.total))"
  }
}
