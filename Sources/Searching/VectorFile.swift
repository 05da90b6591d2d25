import Decoding
import Host
import Model
import Photos
import Wire

/// One model's vectors, in the cache. Records are only added or blanked, each with a checksum, so a run that ends at any
/// moment loses at most the one that it was writing. A record is that checksum, the two keys and the vector.
package final class VectorFile: Sendable {
  private struct State {
    /// The latest record with each key.
    var places: [UInt64: Int32] = [:]
    var count: Int = 0
    var inode: UInt64 = 0
  }

  private let path: Bytes
  private let recordLength: Int
  private let state: Guarded<State> = Guarded(State())
  /// Raise it whenever a photo would give another vector.
  private static let version: Int = 1
  private static let headLength: Int = 24
  private static let recordsAtOnce: Int = 1024
  private static let longestRecord: Int = 8192
  private static let lockName: Bytes = Bytes(".lock")

  package init(cache: Bytes, model: UInt64, vectorLength: Int) {
    path = Self.folder(in: cache).joined(with: Bytes("\(String(model, radix: 16))-\(Self.version)"))
    recordLength = Self.headLength + vectorLength
  }

  /// Removes the vectors of every model, and returns the bytes freed.
  package static func removeAll(in cache: Bytes) -> Int {
    let folder: Bytes = folder(in: cache)
    defer { Folder.removeIfEmpty(folder) }
    return ((try? Folder.entries(of: folder)) ?? []).map { folder.joined(with: $0.name) }.reduce(0) { freed, path in
      let size: Int = (try? FileStatus(of: path).size) ?? 0
      return Files.remove(path) ? freed + size : freed
    }
  }

  /// Blanks the records whose first key is one of these, for every model.
  package static func remove(_ keys: Set<UInt64>, in cache: Bytes) {
    let folder: Bytes = folder(in: cache)
    for entry in keys.isEmpty ? [] : (try? Folder.entries(of: folder)) ?? [] {
      guard let file = try? Descriptor(opening: folder.joined(with: entry.name), flags: Descriptor.readAndWrite) else {
        continue
      }
      defer { file.close() }
      // Without the model, only the first record's checksum tells how long a record is.
      guard let start = try? file.read(at: 0, count: longestRecord)[...], start.count > headLength,
        let length = (headLength...start.count).first(where: { start.word(0) == start[8..<$0].stableHash() })
      else { continue }
      var blank: Bytes = []
      blank.put(Bytes(repeating: 0, count: length - 8).stableHash())
      blank += Bytes(repeating: 0, count: length - 8)
      var offset: Int = 0
      while let block = try? file.read(at: offset, count: length * recordsAtOnce), block.count >= length {
        for place in stride(from: 0, through: block.count - length, by: length)
        where keys.contains(block[place...].word(1)) {
          try? file.write(blank, at: offset + place)
        }
        offset += length * recordsAtOnce
      }
    }
  }

  /// Returns the stored vectors, including what other runs have added by now. Every failure only means a miss.
  package func vectors(for subjects: [SearchSubject]) -> [PictureVector?] {
    var vectors = [PictureVector?](repeating: nil, count: subjects.count)
    guard let file = try? Descriptor(openingAtOnce: path) else { return vectors }
    defer { file.close() }
    var found: [(index: Int, place: Int, keys: (byInode: UInt64, byPath: UInt64))] = state.withLock { state in
      catchUp(&state, with: file)
      return subjects.enumerated().compactMap { index, subject in
        let keys: (byInode: UInt64, byPath: UInt64) = subject.keys
        return (state.places[keys.byInode] ?? state.places[keys.byPath]).map { (index, Int($0), keys) }
      }
    }
    found.sort { $0.place < $1.place }
    var rest = found[...]
    while let first = rest.first?.place {
      let near = rest.prefix { $0.place < first + Self.recordsAtOnce }
      let block: Bytes = read(first...(near.last?.place ?? first), from: file)
      for (index, place, keys) in near {
        let record: ArraySlice<UInt8> = block.dropFirst((place - first) * recordLength).prefix(recordLength)
        guard record.count == recordLength, record.word(0) == record.dropFirst(8).stableHash(),
          record.word(1) == keys.byInode || record.word(2) == keys.byPath
        else { continue }
        vectors[index] = PictureVector(bytes: Bytes(record.dropFirst(Self.headLength)))
      }
      rest = rest.dropFirst(near.count)
    }
    return vectors
  }

  package func store(_ entries: [(subject: SearchSubject, vector: PictureVector)]) throws(SystemError) {
    var records: Bytes = []
    for (subject, vector) in entries {
      var body: Bytes = []
      body.put(subject.keys.byInode, subject.keys.byPath)
      body += vector.bytes
      records.put(body.stableHash())
      records += body
    }
    try Folder.create(Bytes(path.folderPrefix.dropLast()))
    // On an SMB share a lock on the file itself would keep out the descriptor that writes.
    try Files.whileLocking(path.folderPrefix + Self.lockName) { () throws(SystemError) in
      let file = try Descriptor(opening: path, flags: Descriptor.appending)
      defer { file.close() }
      // One that was cut short is filled up, so that the next lie where they should.
      let torn: Int = try file.status().size % recordLength
      try file.write(Bytes(repeating: 0, count: torn == 0 ? 0 : recordLength - torn) + records)
    }
  }

  private static func folder(in cache: Bytes) -> Bytes { cache.joined(with: Bytes("meaning")) }

  private func read(_ places: ClosedRange<Int>, from file: Descriptor) -> Bytes {
    (try? file.read(at: places.lowerBound * recordLength, count: places.count * recordLength)) ?? []
  }

  private func catchUp(_ state: inout State, with file: Descriptor) {
    guard let status = try? file.status(), status.kind == .file else { return }
    let count: Int = min(status.size / recordLength, Int(Int32.max))
    if status.stamp.inode != state.inode || count < state.count {
      state = State(inode: status.stamp.inode)
      state.places.reserveCapacity(min(2 * count, 1 << 22))
    }
    for first in stride(from: state.count, to: count, by: Self.recordsAtOnce) {
      let block: Bytes = read(first...min(count, first + Self.recordsAtOnce) - 1, from: file)
      for index in 0..<block.count / recordLength {
        let record: ArraySlice<UInt8> = block[(index * recordLength)...]
        state.places[record.word(1)] = Int32(first + index)
        state.places[record.word(2)] = Int32(first + index)
      }
    }
    state.count = count
  }
}

extension ArraySlice<UInt8> {
  fileprivate func word(_ index: Int) -> UInt64 {
    withUnsafeBytes { UInt64(littleEndian: $0.loadUnaligned(fromByteOffset: 8 * index, as: UInt64.self)) }
  }
}
