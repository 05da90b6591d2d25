import Geometry
import Photos
import Tables

/// All that is known of the photos, and all that is not. A copy is a cheap snapshot that another thread can read.
package struct PhotoTable: Sendable {
  package private(set) var list: PhotoList
  package private(set) var isListComplete: Bool = false
  package var unlisted: Unlisted = Unlisted()
  /// Whether the files are being looked at again, so that any cell may be out of date.
  package private(set) var isRefreshing: Bool = false
  /// Whether some rows are only as the index remembers them.
  package private(set) var isVerifying: Bool = false
  /// Rises with every change.
  package private(set) var revision: Int = 0
  /// Rises when a photo is added, or a file may be another version.
  package private(set) var filesRevision: Int = 0
  /// The sets that the last search found, which may have been of an earlier `filesRevision`.
  package private(set) var copySets: CopySets?
  private var copiesRevision: Int?
  package private(set) var copyProgress: Progress?
  /// The answers to the stacks' questions about pairs of frames.
  package private(set) var comparedFrames: [SIMD3<UInt64>: Int] = [:]
  package private(set) var stackChoices: TableCell<[FrameKey: StackChoice]> = .known([:])
  /// The folders that files have been copied to, of those that the catalog has been asked about.
  package private(set) var copyAnswers: [CopiedFile: TableCell<[Bytes]>] = [:]
  /// How many of the photos that are present and have been read are rejected, and how many have stars.
  package private(set) var judgedCounts: (rejected: Int, starred: Int) = (0, 0)
  /// The search that gives the scores.
  package var searchTarget: SearchTarget?
  /// The seconds that pass for each photo that the model looks at.
  package private(set) var searchPace: Double?
  /// What `--table` has read.
  package private(set) var rows: TableRows?
  /// How many of the photos that are present and have been read have each class, by its folded name.
  package private(set) var classCounts: [Bytes: Int] = [:]
  /// The photos that have left the list.
  package private(set) var absent: Set<PhotoID> = []
  package private(set) var files: PagedArray<TableCell<FileFacts>> = PagedArray(unwritten: .pending)
  package private(set) var headers: PagedArray<TableCell<FactRecord>> = PagedArray(unwritten: .pending)
  package private(set) var likenesses: PagedArray<TableCell<Likeness>> = PagedArray(unwritten: .pending)
  private(set) var sharpnesses: PagedArray<TableCell<Double>> = PagedArray(unwritten: .pending)
  package private(set) var vectors: PagedArray<TableCell<PictureVector>> = PagedArray(unwritten: .pending)
  private(set) var contents: PagedArray<Contents?> = PagedArray(unwritten: nil)
  private(set) var contentFailures: PagedArray<[Content: ReadFailure]?> = PagedArray(unwritten: nil)
  package private(set) var readers: Readers = Readers()
  package private(set) var gazetteer: TableCell<Gazetteer> = .pending
  private(set) var raws: PagedArray<TableCell<PhotoIdentity>> = PagedArray(unwritten: .pending)
  private var marksCells: PagedArray<MarksCell> = PagedArray(unwritten: .pending)
  private var decodeFailures: PagedArray<String?> = PagedArray(unwritten: nil)
  private(set) var albums: [String: TableCell<AlbumMembers>] = [:]
  /// The albums that may hold the photos that are shown or printed.
  package private(set) var foundAlbums: FoundAlbums = .pending
  package private(set) var albumSieve: AlbumSieve = AlbumSieve([])
  /// Rises with each answer of the catalog's that may change any photo's verdict.
  package private(set) var catalogRevision: Int = 0
  /// For each source, by its bit, how many photos have it known or failed.
  private var settledCounts: SIMD8<Int> = .zero

  package init(list: PhotoList = PhotoList(), rows: TableRows? = nil) {
    self.list = list
    self.rows = rows
  }

  package var count: Int { list.count }

  package func marks(of photo: PhotoID) -> MarksCell { marksCells[photo] }

  /// The tags of the photos that have been read, with how many have each list.
  package var tagLists: [TagList: Int] {
    (0..<count).reduce(into: [:]) { counts, photo in
      if let tags = marksCells[photo].saidFields.tags { counts[tags, default: 0] += 1 }
    }
  }

  package func hasCurrentCopies(_ kind: CopyKind) -> Bool {
    copySets?.kind == kind && copiesRevision == filesRevision
  }

  /// Why the photo cannot be shown, as far as is known.
  package func problem(of photo: PhotoID) -> String? {
    decodeFailures[photo] ?? headers[photo].failure?.reason ?? headers[photo].known?.problem
  }

  /// What is wrong with the photo, even if part of it can be shown.
  package func damage(of photo: PhotoID) -> String? {
    problem(of: photo) ?? (isCutShort(photo) ? "the file is damaged: it is cut short" : nil)
  }

  package func isCutShort(_ photo: PhotoID) -> Bool { headers[photo].known?.isCutShort == true }

  /// Returns the sources that are still to come for the photo. A photo that has not been verified has all to come.
  package func pending(_ sources: Sources, of photo: PhotoID) -> Sources {
    if files[photo].known?.isVerified == false { return sources.ofRows }
    var pending: Sources = sources.ofRows
    if !files[photo].isPending { pending.remove(.file) }
    if pending.contains(.header) && !headers[photo].isPending { pending.remove(.header) }
    if pending.contains(.marks) && !marksCells[photo].rest.isPending { pending.remove(.marks) }
    if pending.contains(.likeness) && !likenesses[photo].isPending { pending.remove(.likeness) }
    if pending.contains(.sharpness) && !sharpnesses[photo].isPending { pending.remove(.sharpness) }
    return pending
  }

  package func row(of photo: PhotoID) -> PhotoRow {
    var row = PhotoRow(blank: photo)
    row.raw = raws[photo]
    row.file = files[photo]
    row.header = headers[photo]
    row.marks = marksCells[photo]
    row.likeness = likenesses[photo]
    row.sharpness = sharpnesses[photo]
    row.contents = contents[photo]
    return row
  }

  /// For how many photos the furthest behind of these sources is known or has failed.
  package func settledCount(of sources: Sources) -> Int {
    (0..<8).reduce(count) { sources.rawValue >> $1 & 1 == 1 ? min($0, settledCounts[$1]) : $0 }
  }

  /// The photos that are new, or whose cells from these sources may have changed, since an earlier snapshot.
  package func photos(changedSince earlier: PhotoTable?, in sources: Sources) -> [Range<PhotoID>] {
    guard earlier?.rows?.revision == rows?.revision else { return [0..<count] }
    return ([(earlier?.count ?? 0)..<count] + photos(writtenSince: earlier, in: sources)).merged(below: count)
  }

  /// Returns the changed photos, less the new ones of which all is still pending.
  package func photos(writtenSince earlier: PhotoTable?, in sources: Sources) -> [Range<PhotoID>] {
    var changed: [Range<PhotoID>] = []
    if sources.contains(.places) && gazetteer != earlier?.gazetteer { return [0..<count] }
    if !sources.isDisjoint(with: [.faces, .text]) {
      guard readers == earlier?.readers else { return [0..<count] }
      changed += contents.photos(changedSince: earlier?.contents)
      changed += contentFailures.photos(changedSince: earlier?.contentFailures)
    }
    if sources.contains(.file) { changed += files.photos(changedSince: earlier?.files) }
    if sources.contains(.header) { changed += headers.photos(changedSince: earlier?.headers) }
    if sources.contains(.marks) { changed += marksCells.photos(changedSince: earlier?.marksCells) }
    if sources.contains(.likeness) { changed += likenesses.photos(changedSince: earlier?.likenesses) }
    if sources.contains(.sharpness) { changed += sharpnesses.photos(changedSince: earlier?.sharpnesses) }
    return changed.merged(below: count)
  }
}

// Changes. Marks change only through `PhotoCollection`, which keeps the user's own on top.
extension PhotoTable {
  package mutating func append(_ block: PhotoBlock) {
    list.append(block)
    if let piece = block.rows { TableRows.append(piece, at: block.first, to: &rows) }
    filesRevision += 1
    revision += 1
  }

  /// Replaces all rows with those of a table that was loaded later, which are these photos' in turn.
  package mutating func replaceRows(with later: TableRows, of photos: [Int32]) {
    var later: TableRows = later
    later.assign(to: photos, replacing: rows)
    rows = later
    revision += 1
  }

  package mutating func part(_ pairs: [PhotoID]) {
    list.part(pairs)
    filesRevision += 1
    revision += 1
  }

  package mutating func completeList(_ isComplete: Bool = true) {
    isListComplete = isComplete
    revision += 1
  }

  package mutating func setRefreshing(_ isOn: Bool) {
    isRefreshing = isOn
    filesRevision += 1
    revision += 1
  }

  package mutating func setVerifying(_ isOn: Bool) {
    isVerifying = isOn
    revision += 1
  }

  /// `filesRevision` is that of the table which was searched.
  package mutating func setCopies(_ sets: CopySets, filesRevision: Int) {
    copySets = sets
    copiesRevision = filesRevision
    setCopyProgress(nil)
  }

  package mutating func addComparedFrames(_ answers: [SIMD3<UInt64>: Int]) {
    comparedFrames.merge(answers) { $1 }
    setCopyProgress(nil)
  }

  package mutating func setStackChoices(_ choices: TableCell<[FrameKey: StackChoice]>) {
    stackChoices = choices
    revision += 1
  }

  package mutating func addCopyAnswers(_ answers: [TableCell<[Bytes]>], for files: [CopiedFile]) {
    copyAnswers.merge(zip(files, answers)) { $1 }
    catalogRevision += 1
    revision += 1
  }

  package mutating func setCopyProgress(_ progress: Progress?) {
    copyProgress = progress
    revision += 1
  }

  /// The vector of a photo that has changed since is dropped.
  package mutating func setVectors(_ found: [FoundVector], pace: Double?) {
    for one in found where isCurrent(one.subject) { vectors[one.subject.photo] = one.vector }
    searchPace = pace ?? searchPace
    revision += 1
  }

  /// What was seen in a photo that has changed since is dropped.
  package mutating func addContents(_ found: FoundContents) {
    let photo: PhotoID = found.subject.photo
    revision += 1
    guard isCurrent(found.subject) else { return }
    if let seen = found.contents.known { contents[photo] = seen.over(contents[photo]) }
    if let failure = found.contents.failure {
      contentFailures[photo] = (contentFailures[photo] ?? [:]).merging([found.content: failure]) { $1 }
    }
  }

  package mutating func setReader(_ stamp: TableCell<UInt64>, for content: Content) {
    readers[content] = stamp
    revision += 1
  }

  package mutating func setGazetteer(_ found: TableCell<Gazetteer>) {
    gazetteer = found
    revision += 1
  }

  package mutating func setDecodeFailure(_ reason: String?, of photo: PhotoID) { decodeFailures[photo] = reason }

  package mutating func setMembers(_ members: TableCell<AlbumMembers>, ofAlbum name: String) {
    albums[name] = members
    catalogRevision += 1
    revision += 1
  }

  package mutating func setFoundAlbums(_ found: FoundAlbums) {
    foundAlbums = found
    albumSieve = AlbumSieve(Array((found.known ?? [:]).values))
    revision += 1
  }

  /// After an album has been saved, renamed or deleted.
  package mutating func forgetAlbums() {
    albums = [:]
    catalogRevision += 1
    revision += 1
  }

  /// Takes the row as it is, whatever marks the user has given since it was read.
  package mutating func replace(_ row: PhotoRow) {
    setFacts(from: row)
    if !row.marks.rest.isPending { setMarks(row.marks, of: row.photo) }
  }

  mutating func setFacts(from row: PhotoRow) {
    let searched: SearchSubject? = vectors[row.photo].isPending ? nil : searchSubject(row.photo)
    defer { if let searched, !isCurrent(searched) { vectors[row.photo] = .pending } }
    // What the index remembers never replaces what the file has been seen to be.
    if row.file.known?.isVerified != false || files[row.photo].isPending {
      if !row.file.isPending, files[row.photo].known?.version(at: []) != row.file.known?.version(at: []) {
        filesRevision += 1
        if contents[row.photo] != nil { contents[row.photo] = nil }
        if contentFailures[row.photo] != nil { contentFailures[row.photo] = nil }
      }
      // What this run has seen is newer than what the index had.
      if let stored = row.contents { contents[row.photo] = contents[row.photo]?.over(stored) ?? stored }
      Self.store(row.file, from: .file, in: &files, at: row.photo, counts: &settledCounts)
      Self.store(turned(row.header, of: row.photo), from: .header, in: &headers, at: row.photo, counts: &settledCounts)
    }
    if !row.raw.isPending { raws[row.photo] = row.raw }
    Self.store(row.likeness, from: .likeness, in: &likenesses, at: row.photo, counts: &settledCounts)
    Self.store(row.sharpness, from: .sharpness, in: &sharpnesses, at: row.photo, counts: &settledCounts)
    revision += 1
  }

  mutating func setMarks(_ marks: MarksCell, of photo: PhotoID) {
    let bit = Sources.marks.rawValue.trailingZeroBitCount
    if !marksCells[photo].rest.isPending { settledCounts[bit] -= 1 }
    if !marks.rest.isPending { settledCounts[bit] += 1 }
    countMarks(of: photo, by: -1)
    if !marksCells[photo].saysTheSame(as: marks) { marksCells[photo] = marks }
    countMarks(of: photo, by: 1)
    if let turn = marks.turn, let header = headers[photo].known, turn != header.turn {
      headers[photo] = .known(header.turned(by: turn))
      vectors[photo] = .pending
    }
    revision += 1
  }

  /// A photo's shape follows its marks, which know of more turns than its sidecars do.
  private func turned(_ header: TableCell<FactRecord>, of photo: PhotoID) -> TableCell<FactRecord> {
    marksCells[photo].turn.map { turn in header.map { $0.turned(by: turn) } } ?? header
  }

  package var present: [PhotoID] { (0..<count).filter { !absent.contains($0) } }

  package mutating func setAbsent(_ photos: Set<PhotoID>) {
    let changed: Set<PhotoID> = absent.symmetricDifference(photos)
    for photo in changed { countMarks(of: photo, by: -1) }
    absent = photos
    // Copies are sought among the others.
    if !changed.isEmpty { filesRevision += 1 }
    for photo in changed { countMarks(of: photo, by: 1) }
  }

  private mutating func countMarks(of photo: PhotoID, by step: Int) {
    guard absent.isEmpty || !absent.contains(photo) else { return }
    let marks: MarksCell = marksCells[photo]
    if let key = marks.classKey { classCounts[key, default: 0] += step }
    let rating: Int = marks.rating.known ?? 0
    if rating < 0 { judgedCounts.rejected += step }
    if rating > 0 { judgedCounts.starred += step }
  }

  /// An equal value is not written, since that would copy a page that a snapshot shares.
  private static func store<Value: Equatable>(
    _ cell: TableCell<Value>, from source: Sources, in cells: inout PagedArray<TableCell<Value>>, at photo: PhotoID,
    counts: inout SIMD8<Int>
  ) {
    // Comparing two cells is slow, and most are stored only once.
    guard !cell.isPending, cells[photo].isPending || cell != cells[photo] else { return }
    if cells[photo].isPending { counts[source.rawValue.trailingZeroBitCount] += 1 }
    cells[photo] = cell
  }
}
