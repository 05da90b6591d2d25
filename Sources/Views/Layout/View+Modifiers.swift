import Geometry
import Graphics
import Picker

/// A view that changes how another is sized or drawn.
private struct Modified: View {
  var guide: Int?
  var priority: Int
  var measure: (Size) -> Size
  var paint: (Rect, inout Canvas) -> Void

  init(_ base: any View, measure: ((Size) -> Size)? = nil, paint: ((Rect, inout Canvas) -> Void)? = nil) {
    guide = base.guide
    priority = base.priority
    self.measure = measure ?? base.size(within:)
    self.paint = paint ?? base.draw(in:on:)
  }

  func size(within proposal: Size) -> Size { measure(proposal) }
  func draw(in rect: Rect, on canvas: inout Canvas) { paint(rect, &canvas) }
}

extension View {
  func padding(x: Int = 0, y: Int = 0, leading: Int = 0, top: Int = 0) -> any View {
    func inner(_ rect: Rect) -> Rect {
      Rect(
        x: rect.x + x + leading, y: rect.y + y + top, width: rect.width - 2 * x - leading,
        height: rect.height - 2 * y - top)
    }
    var padded = Modified(
      self,
      measure: { proposal in
        let size: Size = size(within: inner(Rect(proposal)).size)
        return size.isEmpty ? .zero : Size(width: size.width + 2 * x + leading, height: size.height + 2 * y + top)
      }, paint: { rect, canvas in canvas.place(self, in: inner(rect)) })
    padded.guide = guide.map { $0 + x + leading }
    return padded
  }

  /// A fixed size, as far as there is room. `.max` takes all that is offered.
  func frame(width: Int? = nil, height: Int? = nil, _ alignment: Alignment = .topLeading) -> any View {
    Modified(
      self,
      measure: { proposal in
        let offer = Size(width: min(width ?? .max, proposal.width), height: min(height ?? .max, proposal.height))
        let own: Size = size(within: offer)
        return Size(width: width == nil ? own.width : offer.width, height: height == nil ? own.height : offer.height)
      }, paint: { rect, canvas in canvas.place(self, in: rect, alignment) })
  }

  /// Shown whole, or not at all.
  var unsqueezed: any View {
    Modified(
      self,
      measure: { proposal in
        let whole: Size = size(within: Size(width: 1000, height: proposal.height))
        return whole.width <= proposal.width ? whole : .zero
      })
  }

  func background(_ style: TextStyle) -> any View {
    Modified(
      self,
      paint: { rect, canvas in
        canvas.fill(rect, style: style)
        draw(in: rect, on: &canvas)
      })
  }

  /// Draws another view over this one, without changing its size.
  func overlay(_ other: any View, _ alignment: Alignment) -> any View {
    Modified(
      self,
      paint: { rect, canvas in
        draw(in: rect, on: &canvas)
        canvas.place(other, in: rect, alignment)
      })
  }

  /// Puts the guide at this view's leading edge.
  var guided: any View {
    var view = Modified(self)
    view.guide = 0
    return view
  }

  func priority(_ priority: Int) -> any View {
    var view = Modified(self)
    view.priority = priority
    return view
  }

  /// Nil leaves the view unclickable.
  func hotspot(_ hotspot: Hotspot?) -> any View {
    Modified(
      self,
      paint: { rect, canvas in
        if let hotspot { canvas.hotspots.append((rect.intersection(canvas.clip), hotspot)) }
        draw(in: rect, on: &canvas)
      })
  }

  /// A line with rounded corners around the view.
  func border(_ style: TextStyle) -> any View {
    let inside: any View = padding(x: 1, y: 1)
    return Modified(
      inside,
      paint: { rect, canvas in
        for (y, ends) in [(rect.y, "╭╮"), (rect.maxY - 1, "╰╯")] {
          let line: String = ends.prefix(1) + String(repeating: "─", count: max(0, rect.width - 2)) + ends.suffix(1)
          canvas.place(Text(line, style), in: Rect(x: rect.x, y: y, width: rect.width, height: 1))
        }
        for x in [rect.x, rect.maxX - 1] {
          canvas.fill(Rect(x: x, y: rect.y + 1, width: 1, height: rect.height - 2), with: "│", style: style)
        }
        inside.draw(in: rect, on: &canvas)
      })
  }
}
