import Photos
import Tables

/// The JSON file that Google Takeout puts beside a photo.
package struct Takeout {
  /// The photo's whole name, which the file's own may be cut short of.
  package let title: String?
  /// Nil in any other JSON.
  package let taken: CaptureTime?

  /// Takeout's are under a kilobyte, so a file past this is something else.
  package static let mostBytes: Int = 1 << 20

  /// Nil if the file does not parse.
  package init?(_ file: Bytes) {
    guard let document = TextEncoding.text(ofFile: file).withUnsafeBytes(JSONValue.init(document:)) else { return nil }
    title = document["title"]?.string
    let written: JSONValue? = document["photoTakenTime"]?["timestamp"]
    guard let stamp = written?.string ?? written?.integer.map(String.init) else {
      taken = nil
      return
    }
    guard let seconds = Int(stamp.trimmed), let clock = Timestamp(secondsSince1970: seconds) else { return nil }
    // Old prints are dated before 1970, and 0 stands for no date.
    taken = seconds == 0 ? nil : CaptureTime(clock, from: .takeout, zone: .utc)
  }
}
