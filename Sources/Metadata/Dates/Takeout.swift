import CSQLite
import Photos

/// The JSON file that Google Takeout puts beside a photo.
package struct Takeout {
  /// The photo's whole name, which the file's own may be cut short of.
  package let title: String?
  /// Nil in any other JSON.
  package let taken: CaptureTime?

  /// Takeout's are under a kilobyte, so a file past this is something else.
  package static let mostBytes: Int = 1 << 20

  /// Nil if it does not parse. SQLite is the JSON reader that we have.
  package init?(_ file: Bytes) {
    let text: Bytes = TextEncoding.text(ofFile: file)
    var database: OpaquePointer?
    var statement: OpaquePointer?
    defer {
      sqlite3_finalize(statement)
      sqlite3_close(database)
    }
    let sql: String = "SELECT json_extract(?1, '$.title'), json_extract(?1, '$.photoTakenTime.timestamp')"
    guard sqlite3_open(":memory:", &database) == SQLITE_OK,
      sqlite3_prepare_v2(database, sql, -1, &statement, nil) == SQLITE_OK
    else { return nil }
    let values: [String?]? = text.text.withCString { json in
      guard sqlite3_bind_text(statement, 1, json, -1, nil) == SQLITE_OK, sqlite3_step(statement) == SQLITE_ROW else {
        return nil
      }
      return [0, 1].map { sqlite3_column_text(statement, $0).map { String(cString: $0) } }
    }
    guard let values else { return nil }
    title = values[0]
    guard let stamp = values[1] else {
      taken = nil
      return
    }
    guard let seconds = Int(stamp.trimmed), let clock = Timestamp(secondsSince1970: seconds) else { return nil }
    // Old prints are dated before 1970, and 0 stands for no date.
    taken = seconds == 0 ? nil : CaptureTime(clock, from: .takeout, zone: .utc)
  }
}
