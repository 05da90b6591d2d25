import Geometry

/// Views side by side. One that gets no room takes no spacing either.
struct Row: View {
  private let spacing: Int
  private let children: [any View]

  init(spacing: Int = 0, @ViewList _ children: () -> [any View]) {
    self.spacing = spacing
    self.children = children()
  }

  var guide: Int? {
    guard let index = children.firstIndex(where: { $0.guide != nil }) else { return nil }
    let before: [Int] = children[..<index].map { $0.size(within: Size(width: 1000, height: 1)).width }
    return before.reduce(children[index].guide ?? 0) { $0 + $1 + ($1 > 0 ? spacing : 0) }
  }

  func size(within proposal: Size) -> Size {
    let sizes: [Size] = sizes(within: proposal).filter { $0.width > 0 }
    return Size(
      width: max(0, sizes.reduce(-spacing) { $0 + $1.width + spacing }), height: sizes.map(\.height).max() ?? 0)
  }

  func draw(in rect: Rect, on canvas: inout Canvas) {
    var x: Int = rect.x
    for (child, size) in zip(children, sizes(within: rect.size)) where size.width > 0 {
      child.draw(in: Rect(size).offset(x: x, y: rect.y), on: &canvas)
      x += size.width + spacing
    }
  }

  private func sizes(within proposal: Size) -> [Size] {
    share(proposal.width, spacing: spacing, among: children, length: \.width) {
      Size(width: $0, height: proposal.height)
    }
  }
}

/// Views one under another. Those that have guides are shifted so that their guides line up.
struct Column: View {
  private let spacing: Int
  private let alignment: Alignment
  private let children: [any View]
  private let indents: [Int]

  init(spacing: Int = 0, alignment: Alignment = .topLeading, @ViewList _ list: () -> [any View]) {
    self.spacing = spacing
    self.alignment = alignment
    children = list()
    let guides: [Int?] = children.map(\.guide)
    let deepest: Int = guides.compactMap { $0 }.max() ?? 0
    indents = guides.map { deepest - ($0 ?? deepest) }
  }

  func size(within proposal: Size) -> Size {
    let sizes: [Size] = sizes(within: proposal).filter { $0.height > 0 }
    return Size(
      width: sizes.map(\.width).max() ?? 0, height: max(0, sizes.reduce(-spacing) { $0 + $1.height + spacing }))
  }

  func draw(in rect: Rect, on canvas: inout Canvas) {
    var y: Int = rect.y
    for (child, size) in zip(indented, sizes(within: rect.size)) where size.height > 0 {
      child.draw(
        in: alignment.place(size, in: Rect(x: rect.x, y: y, width: rect.width, height: size.height)), on: &canvas)
      y += size.height + spacing
    }
  }

  private var indented: [any View] { zip(children, indents).map { $1 == 0 ? $0 : $0.padding(leading: $1) } }

  private func sizes(within proposal: Size) -> [Size] {
    share(proposal.height, spacing: spacing, among: indented, length: \.height) {
      Size(width: proposal.width, height: $0)
    }
  }
}

/// Takes what room is left in a row.
struct Spacer: View {
  var priority: Int { -100 }

  func size(within proposal: Size) -> Size { Size(width: proposal.width, height: min(1, proposal.height)) }
  func draw(in rect: Rect, on canvas: inout Canvas) {}
}

/// Offers each child, by priority, the room that those before it left.
private func share(
  _ total: Int, spacing: Int, among children: [any View], length: (Size) -> Int, proposal: (Int) -> Size
) -> [Size] {
  var sizes: [Size] = [Size](repeating: .zero, count: children.count)
  var room: Int = total
  for index in children.indices.sorted(by: { children[$0].priority > children[$1].priority }) where room > 0 {
    sizes[index] = children[index].size(within: proposal(room))
    if length(sizes[index]) > 0 { room -= length(sizes[index]) + spacing }
  }
  return sizes
}
