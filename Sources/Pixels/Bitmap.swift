import Geometry

/// A rectangle of pixels, row after row.
package struct Bitmap: Equatable, Sendable {
  package let size: Size
  package var pixels: [Pixel]

  package init(size: Size, fill: Pixel = 0) {
    self.size = size
    pixels = [Pixel](repeating: fill, count: size.area)
  }

  /// Skips clearing the memory. `write` must set every pixel.
  package init(size: Size, writing write: (UnsafeMutableBufferPointer<Pixel>) throws -> Void) rethrows {
    self.size = size
    pixels = try [Pixel](unsafeUninitializedCapacity: size.area) { buffer, count in
      try write(UnsafeMutableBufferPointer(rebasing: buffer[..<size.area]))
      count = size.area
    }
  }

  package var width: Int { size.width }
  package var height: Int { size.height }
  package var byteCount: Int { pixels.count * 4 }

  /// Convenient but slow across modules: loops over many pixels use `pixels`.
  package subscript(x: Int, y: Int) -> Pixel {
    get { pixels[y * width + x] }
    set { pixels[y * width + x] = newValue }
  }

  package func cropped(to rect: Rect) -> Bitmap {
    let part: Rect = rect.intersection(Rect(size))
    if part.size == size { return self }
    return Bitmap(size: part.size) { output in
      for row in 0..<part.height {
        let start: Int = (part.y + row) * width + part.x
        _ = output[(row * part.width)...].initialize(fromContentsOf: pixels[start..<start + part.width])
      }
    }
  }

  package func turned(_ orientation: Orientation) -> Bitmap {
    if orientation == .upright { return self }
    let upright: Size = orientation.turning(size)
    let columnStep: Int = orientation.reversesColumns ? -1 : 1
    let rowStep: Int = orientation.reversesRows ? -width : width
    let first: Int = (columnStep < 0 ? width - 1 : 0) + (rowStep < 0 ? (height - 1) * width : 0)
    let across: Int = orientation.swapsAxes ? rowStep : columnStep
    let down: Int = orientation.swapsAxes ? columnStep : rowStep
    return Bitmap(size: upright) { output in
      for y in 0..<upright.height {
        for x in 0..<upright.width { output[y * upright.width + x] = pixels[first + y * down + x * across] }
      }
    }
  }
}

/// A finished bitmap. It is compared by identity, which makes it a cheap key for what is derived from it.
package final class SharedBitmap: Hashable, Sendable {
  package let bitmap: Bitmap
  /// Equal for all the bitmaps of one photo. Nil for one that shows none.
  package let subject: Int?

  package init(_ bitmap: Bitmap, subject: Int? = nil) {
    self.bitmap = bitmap
    self.subject = subject
  }

  package static func == (left: SharedBitmap, right: SharedBitmap) -> Bool { left === right }
  package func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}
