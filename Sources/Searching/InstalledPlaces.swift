import Host
import Model
import Photos

/// Reads the gazetteer from the system's packages.
package enum InstalledPlaces {
  private static let folder: String = "/usr/share/libtimezonemap/ui/"
  private static let remedy: String = "install libtimezonemap-data"

  /// The line for `--doctor`.
  package static var report: String {
    load().known == nil ? "missing; \(remedy) (place:)" : "found (GeoNames' towns, under CC BY 4.0)"
  }

  package static func load() -> TableCell<Gazetteer> {
    let tables: [Bytes] = ["cities15000.txt", "admin1Codes.txt", "countryInfo.txt"].compactMap { read(folder + $0) }
    guard tables.count == 3, Environment.text("PICKSEL_WITHOUT")?.contains("geonames") != true else {
      return .failed(ReadFailure(.unreadable, "naming places needs GeoNames' list of towns: \(remedy)"))
    }
    // GeoNames' areas have only English names. The package iso-codes has the local ones, as its programs' translations.
    let regions: [String: [String]] = Dictionary(
      grouping: Translations(of: "iso_3166-2", in: "en").all, by: \.translated
    )
    .mapValues { $0.map(\.original) }
    var countries: [String: Translations] = [:]
    let names = GeoNames(towns: tables[0], regions: tables[1], countries: tables[2]) { name, languages in
      guard !languages.isEmpty else { return regions[name] ?? [] }
      return languages.prefix(4).compactMap { tag in
        // Chinese is translated only country by country, as in `zh_CN`.
        let language = String(tag.hasPrefix("zh") ? tag.map { $0 == "-" ? "_" : $0 } : Array(tag.prefix { $0 != "-" }))
        countries[language] = countries[language] ?? Translations(of: "iso_3166-1", in: language)
        return countries[language]?.translation(of: name)
      }
    }
    return .known(Gazetteer(names))
  }

  fileprivate static func read(_ path: String) -> Bytes? { try? Files.read(Bytes(path), limit: 64 << 20) }
}

/// One of gettext's `.mo` files. The C library would read it only for a locale that has been generated.
private struct Translations {
  private let file: Bytes

  init(of domain: String, in language: String) {
    file = InstalledPlaces.read("/usr/share/locale/\(language)/LC_MESSAGES/\(domain).mo") ?? []
  }

  var all: [(original: String, translated: String)] {
    (0..<count).map { (Bytes(text($0, inTableAt: 12)).text, Bytes(text($0, inTableAt: 16)).text) }
  }

  func translation(of original: String) -> String? {
    (0..<count).first { text($0, inTableAt: 12).elementsEqual(original.utf8) }.map {
      Bytes(text($0, inTableAt: 16)).text
    }
  }

  private var count: Int { min(number(at: 8), file.count / 16) }

  /// The head says where the two tables begin, and each of their rows has a text's length and its place.
  private func text(_ index: Int, inTableAt head: Int) -> ArraySlice<UInt8> {
    let row: Int = number(at: head) + 8 * index
    return file.dropFirst(number(at: row + 4)).prefix(number(at: row))
  }

  private func number(at place: Int) -> Int {
    place + 4 > file.count ? 0 : Int(file.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: place, as: UInt32.self) })
  }
}
