import Glibc

/// The C library's mathematics. Modules that do no input or output import such pure parts of Host by name.
package enum Math {
  @inlinable package static func sin(_ x: Double) -> Double { Glibc.sin(x) }
  @inlinable package static func sin(_ x: Float) -> Float { Glibc.sinf(x) }
  @inlinable package static func cos(_ x: Double) -> Double { Glibc.cos(x) }
  @inlinable package static func cos(_ x: Float) -> Float { Glibc.cosf(x) }
  @inlinable package static func tan(_ x: Double) -> Double { Glibc.tan(x) }
  @inlinable package static func asin(_ x: Double) -> Double { Glibc.asin(x) }
  @inlinable package static func exp(_ x: Double) -> Double { Glibc.exp(x) }
  @inlinable package static func log(_ x: Double) -> Double { Glibc.log(x) }
  @inlinable package static func exp(_ x: Float) -> Float { Glibc.expf(x) }
  @inlinable package static func atan2(_ y: Float, _ x: Float) -> Float { Glibc.atan2f(y, x) }
  @inlinable package static func pow(_ x: Double, _ y: Double) -> Double { Glibc.pow(x, y) }
  @inlinable package static func pow(_ x: Float, _ y: Float) -> Float { Glibc.powf(x, y) }

  /// Formats a number as `printf` does. The format takes the precision, and then the number.
  package static func text(of number: Double, format: String, precision: Int) -> String {
    var text = [CChar](repeating: 0, count: 400)
    _ = withVaList([Int32(precision), number]) { vsnprintf(&text, text.count, format, $0) }
    return String(decoding: [UInt8](cString: text), as: UTF8.self)
  }
}
