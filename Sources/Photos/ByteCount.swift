/// Sizes of files as people write them.
package enum ByteCount {
  /// Reads `5M`, `1.5 GB` or `800k`, in powers of 1000, and `5MiB` in powers of 1024. A bare number is bytes.
  package static func parse(_ text: String) -> Double? {
    let digits = text.prefix { $0.isASCII && ($0.isNumber || $0 == ".") }
    var unit = String(text.dropFirst(digits.count)).trimmed.lowercased()
    if unit.hasSuffix("b") { unit.removeLast() }
    let isBinary = unit.count == 2 && unit.hasSuffix("i")
    if isBinary { unit.removeLast() }
    guard let number = Double(digits), let power = ["", "k", "m", "g", "t"].firstIndex(of: unit) else { return nil }
    let bytes = (0..<power).reduce(number) { total, _ in total * (isBinary ? 1024 : 1000) }
    return bytes < 1e18 ? bytes.rounded() : nil
  }

  /// `16 KB`, `8.1 MB`
  package static func describe(_ count: Int) -> String {
    if count >= 1_000_000_000 { return "\(String(Double(count) / 1e9, places: 1)) GB" }
    return count < 1_000_000 ? "\((count + 999) / 1000) KB" : "\(String(Double(count) / 1e6, places: 1)) MB"
  }

  /// Describes one of several sizes. All get the same unit, and as many places as it takes to tell them apart.
  package static func describe(_ count: Int, beside others: [Int]) -> String {
    let all = Set(others + [count])
    let units: [(size: Double, name: String)] = [(1e9, "GB"), (1e6, "MB"), (1e3, "KB")]
    for (size, name) in units where Double(all.max() ?? 0) >= size {
      for places in name == "KB" ? 0...1 : 1...2 {
        let scale: Double = [1, 10, 100][places]
        let rounded = Set(all.map { (Double($0) / size * scale).rounded() })
        guard rounded.count == all.count, !rounded.contains(0) else { continue }
        return "\(String((Double(count) / size * scale).rounded() / scale, places: places)) \(name)"
      }
    }
    return "\(count) bytes"
  }
}
