import Host
import Photos

/// An item as the stores know it.
package struct Subject: Sendable {
  /// The photo, then its paired RAW. Empty for a placeholder.
  package let files: [Bytes]
  package let item: Item
  /// The first file's, if they are known already.
  package let facts: PhotoFacts?

  package init(_ item: Item, of items: ItemList, facts: PhotoFacts?) {
    self.item = item
    files = items.arePlaceholders ? [] : items.files(of: item)
    self.facts = facts
  }
}

/// Merges the catalog, sidecars and embedded values, and stores changes in the first two.
package final class Annotations {
  package struct Reading: Sendable {
    package var annotation: Annotation
    package var edited: Double?
    /// Why the annotation may be wrong, or is not in a sidecar that should have it.
    package var problem: String?
  }

  /// One file's record, brought up to date but not yet saved.
  private struct Entry {
    var record: PhotoRecord
    let stored: PhotoRecord?
    /// The record at a path that the picture has left.
    var origin: PhotoRecord?
    /// As the item names it. Nil for a placeholder.
    var file: Bytes?
    var sidecars: [Sidecar] = []
    /// What sidecars have changed since they were last seen.
    var news: Annotation = Annotation()
    var problem: String?
  }

  private let catalog: Catalog
  private let mode: SidecarMode
  private let isReadOnly: Bool
  private let factsOfFile: (Bytes) -> PhotoFacts
  private let finder: SidecarFinder = SidecarFinder()

  package init(catalog: Catalog, mode: SidecarMode, isReadOnly: Bool, factsOfFile: @escaping (Bytes) -> PhotoFacts) {
    self.catalog = catalog
    self.mode = mode
    self.isReadOnly = isReadOnly
    self.factsOfFile = factsOfFile
  }

  package func refresh() { finder.refresh() }

  /// `catalogProblem` skips the catalog, which has just failed. It is set if the catalog fails now.
  package func read(_ subject: Subject, catalogProblem: inout String?) -> Reading {
    var entries: [Entry] = []
    do {
      if catalogProblem == nil { entries = try self.entries(of: subject, in: catalog.existing()) }
    } catch {
      catalogProblem = error.reason
    }
    if catalogProblem != nil { entries = (try? self.entries(of: subject, in: nil)) ?? [] }
    if !isReadOnly && entries.contains(where: Self.needsSaving) { _ = try? update(subject) { _ in } }
    var reading: Reading = reading(of: subject, from: entries)
    reading.problem = catalogProblem ?? reading.problem
    return reading
  }

  /// The catalog comes first, so that a sidecar that cannot be written loses nothing.
  package func store(_ change: Annotation, for subject: Subject) throws(StoreError) -> Reading {
    let now: Double = Clock.calendarTime
    let saved: [Entry] = try update(subject) { entry in
      (entry.record.values, entry.record.edited) = (change.over(entry.record.values), now)
    }
    guard mode == .always || (mode == .existing && saved.contains { !$0.sidecars.isEmpty }) else {
      return reading(of: subject, from: saved)
    }
    do {
      return reading(
        of: subject, from: try update(subject) { write(change, to: &$0, creates: mode == .always) })
    } catch {
      // The change is in the catalog, and the next reading will find that the sidecar agrees.
      return reading(of: subject, from: saved)
    }
  }

  /// Writes all that the catalog holds of the subject to its sidecars. False if it holds nothing.
  package func export(_ subject: Subject) throws(StoreError) -> Bool {
    let known: [Entry] = try entries(of: subject, in: catalog.existing())
    guard !subject.files.isEmpty, known.contains(where: { $0.stored != nil || $0.origin != nil }) else { return false }
    let values: Annotation = Self.merged(known)
    if let problem = try update(subject, { write(values, to: &$0, creates: true) }).compactMap(\.problem)
      .first
    {
      throw StoreError(problem)
    }
    return true
  }

  /// Reads, changes and saves under the catalog's lock, so that instances take turns at sidecars too.
  private func update(_ subject: Subject, _ change: (inout Entry) -> Void) throws(StoreError) -> [Entry] {
    try catalog.write { database throws(StoreError) in
      var entries: [Entry] = try entries(of: subject, in: database)
      for index in entries.indices {
        change(&entries[index])
        if var origin = entries[index].origin {
          origin.hasMoved = true
          try database.save(origin)
        }
        if entries[index].record != entries[index].stored { try database.save(entries[index].record) }
      }
      return entries
    }
  }

  private func write(_ change: Annotation, to entry: inout Entry, creates: Bool) {
    let isNew: Bool = entry.sidecars.isEmpty && creates
    guard let file = entry.file, !isNew || (try? FileStatus(of: file)) != nil else { return }
    for sidecar in isNew ? [Sidecar(newFor: file)] : entry.sidecars {
      do {
        let written: Annotation = try sidecar.write(isNew ? change.over(entry.record.values) : change)
        if isNew { finder.note(sidecar) }
        entry.record.seen[sidecar.naming] = written.over(entry.record.seen[sidecar.naming] ?? Annotation())
      } catch {
        entry.problem = error.reason
      }
    }
  }

  private func entries(of subject: Subject, in database: Database?) throws(StoreError) -> [Entry] {
    if subject.files.isEmpty {
      return [try entry(at: Bytes("placeholder:\(subject.item + 1)"), fingerprint: nil, in: database)]
    }
    var entries: [Entry] = []
    for (index, file) in subject.files.enumerated() {
      let facts: PhotoFacts? = database == nil ? nil : (index == 0 ? subject.facts : nil) ?? factsOfFile(file)
      var entry: Entry = try entry(
        at: facts.map { $0.canonicalPath ?? Self.identity(of: file) } ?? file, fingerprint: facts?.fingerprint,
        in: database)
      entry.file = file
      mergeSidecars(of: file, into: &entry)
      entries.append(entry)
    }
    // What another program has changed for one of a pair holds for both.
    let news: Annotation = entries.reduce(Annotation()) { $1.news.over($0) }
    for index in entries.indices where entries[index].stored != nil {
      entries[index].record.values = news.over(entries[index].record.values)
    }
    return entries
  }

  private func entry(at path: Bytes, fingerprint known: UInt64?, in database: Database?) throws(StoreError) -> Entry {
    let fingerprint: Int = Int(truncatingIfNeeded: known ?? 0)
    let here: [PhotoRecord] = try database?.records(at: path) ?? []
    let own: PhotoRecord? =
      here.first { $0.fingerprint == fingerprint } ?? here.first { $0.fingerprint == 0 || known == nil }
    var entry: Entry = Entry(record: own ?? PhotoRecord(path: path, fingerprint: fingerprint), stored: own)
    guard known != nil else { return entry }
    (entry.record.fingerprint, entry.record.hasMoved) = (fingerprint, false)
    guard own?.hasMoved != false else { return entry }
    // The old record stays, in case its folder is only unmounted.
    let left: [PhotoRecord] = (try database?.unmovedRecords(withFingerprint: fingerprint) ?? []).filter(hasLeft)
    guard let origin = left.first(where: { $0.path.fileName == path.fileName }) ?? left.first else { return entry }
    (entry.origin, entry.record.values, entry.record.edited, entry.record.seen) = (
      origin, origin.values, origin.edited, origin.seen
    )
    return entry
  }

  /// Whether the record's path is gone, or holds another picture by now.
  private func hasLeft(_ record: PhotoRecord) -> Bool {
    let facts: PhotoFacts = factsOfFile(record.path)
    return !facts.isUnread
      && (facts.canonicalPath != record.path || facts.fingerprint != UInt64(truncatingIfNeeded: record.fingerprint))
  }

  /// Three ways, field by field: a sidecar wins wherever it differs from what it said when last seen.
  private func mergeSidecars(of file: Bytes, into entry: inout Entry) {
    do { entry.sidecars = try finder.sidecars(of: file) } catch { entry.problem = error.reason }
    for sidecar in entry.sidecars {
      do {
        let says: Annotation = try sidecar.read().annotation
        let said: Annotation = entry.record.seen[sidecar.naming] ?? Annotation()
        for field in Annotation.Field.allCases where says[field] != said[field] {
          entry.record.values[field] = says[field] ?? Annotation.blank[field]
          if entry.stored != nil { entry.news[field] = entry.record.values[field] }
        }
        entry.record.seen[sidecar.naming] = says
      } catch {
        entry.problem = error.reason
      }
    }
  }

  private func reading(of subject: Subject, from entries: [Entry]) -> Reading {
    let embedded: Annotation = (subject.facts ?? subject.files.first.map(factsOfFile))?.embedded ?? Annotation()
    return Reading(
      annotation: Self.merged(entries).over(embedded), edited: entries.compactMap(\.record.edited).max(),
      problem: entries.compactMap(\.problem).first)
  }

  /// Of a pair, the one edited last wins, and otherwise the RAW. The higher rating always wins, so that deleting the
  /// rejects cannot take a good file with its partner.
  private static func merged(_ entries: [Entry]) -> Annotation {
    let byAge: [Entry] = entries.sorted { $0.record.edited ?? 0 < $1.record.edited ?? 0 }
    return Annotation(rating: entries.compactMap(\.record.values.rating).max()).over(
      byAge.reduce(Annotation()) { $1.record.values.over($0) })
  }

  /// A photo that was never edited here gets no record.
  private static func needsSaving(_ entry: Entry) -> Bool {
    entry.origin != nil || (entry.stored != nil && entry.stored != entry.record)
  }

  /// The canonical path, as far as the file or its folder exists.
  private static func identity(of file: Bytes) -> Bytes {
    Files.canonicalPath(of: file) ?? Files.canonicalPath(of: file.folderPrefix + [.dot])?.joined(with: file.fileName)
      ?? (file.first == .slash ? file : Files.workingFolder.joined(with: file))
  }
}
