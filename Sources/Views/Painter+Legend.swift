import Geometry
import Graphics
import Photos
import Picker

extension Painter {
  /// Each class with its key and its count, above the status line.
  var legend: any View {
    let unclassed: Int = state.photos.count - state.photos.absent.count - state.photos.classCounts.values.reduce(0, +)
    let others: Int = state.photos.classCounts.filter { state.classes.place(of: $0.key.text) == nil }.values.reduce(
      0, +)
    let unkeyed: Int = state.classes.names.count - state.classes.legend.joined().count
    return Column {
      for (index, names) in state.classes.legend.enumerated() {
        let isLast: Bool = index == state.classes.legend.count - 1
        // Long counts take the place of the padding.
        let isRoomy: Bool =
          keys(of: names, padding: 1).size(within: Size(width: 1000, height: 1)).width <= screen.width
          - (isLast ? 19 : 2)
        Row(spacing: 2) {
          keys(of: names, padding: isRoomy ? 1 : 0)
          if !state.classes.areKnown { Text("Reading the classes…", theme.muted) }
          Spacer()
          if isLast && unkeyed > 0 {
            hint(state.settings.keymap.name(of: .chooseClass), "\(unkeyed) more", hotspot: .action(.chooseClass))
              .priority(-1)
          }
          if isLast && others > 0 { Text("\(others) other", theme.muted).unsqueezed.priority(-3) }
          if isLast {
            Text("\(areCountsPartial ? "…" : String(unclassed)) unclassed", theme.muted).unsqueezed.priority(-2)
          }
        }.padding(x: 1).frame(width: .max, height: 1)
      }
    }.background(theme.bar)
  }

  func count(ofClass name: String) -> String {
    "\(state.photos.classCounts[folded(name.utf8)] ?? 0)\(areCountsPartial ? "+" : "")"
  }

  private var areCountsPartial: Bool {
    !state.photos.isListComplete || state.photos.settledCount(of: .marks) < state.photos.count
  }

  private func keys(of names: [String], padding: Int) -> any View {
    Row(spacing: 1) {
      for name in names {
        let style: TextStyle = theme.style(ofClassAt: state.classes.place(of: name))
        let light = TextStyle(
          style.foreground?.mixed(with: style.background ?? .black, by: 0.3), on: style.background,
          style.attributes.subtracting(.bold))
        Row(spacing: 1) {
          if let digit = state.classes.digit(of: name), name != String(digit) {
            Text(String(digit), style)
          }
          Text(name, style, keepsEnd: true).frame(width: min(name.columns, Classes.longestShown))
          Text(count(ofClass: name), light)
        }.padding(x: padding).background(style).hotspot(.giveClass(name)).unsqueezed
      }
    }
  }

  /// The photo's class, if it is known to have one. `room` is for the name.
  func classBadge(for photo: PhotoID, room: Int) -> (any View)? {
    guard let name = knownMarks(of: photo).className?.nonEmpty else { return nil }
    let style: TextStyle = theme.style(ofClassAt: state.classes.place(of: name))
    return Text(name, style, keepsEnd: true).frame(width: min(name.columns, max(1, room))).padding(x: 1).background(
      style)
  }
}
