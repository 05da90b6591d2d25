import Model
import Photos

/// Tells which paths are one file, and which files have the same picture data.
struct FileClasses {
  private(set) var all: [ComparedFile] = []
  /// Why files could not be compared, by their places in `all`.
  private(set) var failures: [Int: String] = [:]
  private let comparer: any FileComparer

  init(comparer: any FileComparer) { self.comparer = comparer }

  /// Returns its place. Until it has been classified, it is like no other.
  package mutating func add(_ version: FileVersion) -> Int {
    all.append(ComparedFile(version: version, file: all.count, data: all.count))
    return all.count - 1
  }

  /// Compares the files of each list with one another. False if that was given up.
  mutating func classify(_ lists: [[Int]]) -> Bool {
    // In the order of their stamps, so that another run asks the same questions, and a file's paths are neighbours.
    let ordered: [[Int]] = lists.map { $0.map { (all[$0].version.stamp, $0) }.sorted(by: <).map(\.1) }
    var open: [[Int]] = ordered.map { list in list.indices.filter { !repeatsFile(at: $0, in: list) }.map { list[$0] } }
    while case let round = open.filter({ $0.count > 1 }), !round.isEmpty {
      let pairs: [FilePair] = round.flatMap { list in
        list.dropFirst().map { FilePair(first: all[list[0]].version, second: all[$0].version) }
      }
      guard var answers = comparer.compare(pairs, by: .data)?.makeIterator() else { return false }
      open = []
      for list in round {
        // Only those that differ from the first in the same way can be the same as one another.
        var differing: [Int: [Int]] = [:]
        for other in list.dropFirst() {
          switch answers.next() ?? .pending {
          case .known(0): all[other].data = all[list[0]].data
          case .known(let how): differing[how, default: []].append(other)
          case .failed(let failure):
            failures[list[0]] = failure.reason
            failures[other] = failure.reason
          case .pending: return false
          }
        }
        open += differing.values
      }
    }
    for list in ordered { joinPaths(in: list) }
    return true
  }

  private func repeatsFile(at index: Int, in list: [Int]) -> Bool {
    index > 0 && all[list[index]].version.stamp == all[list[index - 1]].version.stamp
  }

  /// One file that is mounted twice may show two inodes. Taking two files for one only leaves a copy in place.
  private mutating func joinPaths(in list: [Int]) {
    for index in list.indices where repeatsFile(at: index, in: list) {
      all[list[index]].data = all[list[index - 1]].data
      failures[list[index]] = failures[list[index - 1]]
    }
    func second(_ time: Int) -> Int { time / 1_000_000_000 }
    var byInode: [SIMD3<Int>: Int] = [:]
    var byName: [[Int]: [Int]] = [:]
    for place in list {
      let version: FileVersion = all[place].version
      let inode = SIMD3(version.inode, version.size, version.modified)
      all[place].file = byInode[inode] ?? place
      byInode[inode] = all[place].file
      let name = Int(truncatingIfNeeded: version.path.withUnsafeBytes { stableHash($0.fileName) })
      byName[[name, all[place].data, second(version.modified)], default: []].append(place)
    }
    for twins in byName.values where twins.contains(where: { all[$0].file != all[twins[0]].file }) {
      let devices: [Int: UInt64?] = Dictionary(
        uniqueKeysWithValues: twins.map { ($0, comparer.device(of: all[$0].version.path)) })
      guard Set(devices.values).count > 1 else { continue }
      for (index, one) in twins.enumerated() {
        for other in twins[(index + 1)...]
        where all[one].file != all[other].file && devices[one] != devices[other]
          && comparer.mayBeOneFile(all[one].version.path, all[other].version.path)
        {
          let (kept, joined) = (all[one].file, all[other].file)
          for place in list where all[place].file == joined { all[place].file = kept }
        }
      }
    }
  }
}
