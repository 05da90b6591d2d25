import Photos
import Tables
import Wire

/// What the table said of some photos at one moment.
///
/// Within one process it shares the table's pages, and so costs nothing to make. Over a pipe, only the rows of these
/// photos travel.
package struct SeenPhotos: Codable, Sendable {
  private struct Excerpt: Codable {
    let rows: [PhotoRow]
    let albums: [String: TableCell<AlbumMembers>]
    let absent: Set<PhotoID>
    let readers: Readers
    let stackChoices: TableCell<[FrameKey: StackChoice]>
    let copyAnswers: [CopiedFile: TableCell<[Bytes]>]
  }

  private enum Form {
    case snapshot(PhotoTable, photos: [PhotoID]?)
    case excerpt(Excerpt)
  }

  private let content: Form

  /// Nil stands for all the photos.
  package init(_ photos: [PhotoID]?, in table: PhotoTable) { content = .snapshot(table, photos: photos) }

  package init(from decoder: any Decoder) throws { content = .excerpt(try Excerpt(from: decoder)) }

  package func encode(to encoder: any Encoder) throws {
    switch content {
    case .excerpt(let excerpt): try excerpt.encode(to: encoder)
    case .snapshot(let table, let photos):
      let rows: [PhotoRow] = (photos ?? table.present).lazy.map(table.row(of:)).filter { !$0.sources.isEmpty }
      try Excerpt(
        rows: rows, albums: table.albums, absent: table.absent, readers: table.readers,
        stackChoices: table.stackChoices,
        copyAnswers: table.copyAnswers
      ).encode(to: encoder)
    }
  }

  /// Whether what has come from another machine fits a list of so many photos.
  package func isSound(among count: Int) -> Bool {
    guard case .excerpt(let excerpt) = content else { return true }
    return excerpt.rows.allSatisfy { $0.isSound(among: count) } && excerpt.absent.allSatisfy((0..<count).contains)
  }

  /// Returns a table that has at least these photos' rows. `empty` is the library's own list, with nothing read.
  package func table(over empty: @autoclosure () -> PhotoTable) -> PhotoTable {
    switch content {
    case .snapshot(let table, _): return table
    case .excerpt(let excerpt):
      var table: PhotoTable = empty()
      for row in excerpt.rows { table.replace(row) }
      for (name, members) in excerpt.albums { table.setMembers(members, ofAlbum: name) }
      table.setAbsent(excerpt.absent)
      for content in Content.allCases { table.setReader(excerpt.readers[content], for: content) }
      table.setStackChoices(excerpt.stackChoices)
      table.addCopyAnswers(Array(excerpt.copyAnswers.values), for: Array(excerpt.copyAnswers.keys))
      return table
    }
  }
}
