import Host
import Photos
import Scanning

/// Finds what has been put beside photos since an operation took them somewhere, such as an editor's settings.
final class LaterCompanions {
  private var folders: [Bytes: CompanionNames?] = [:]

  /// Each with the path that it would have beside the photo's source. Those that another photo shares are left out.
  func companions(of photo: Transfer, in group: StoredGroup, since time: Double) -> [(path: Bytes, place: Bytes)] {
    guard photo.makesTarget else { return [] }
    let folder: Bytes = photo.target.folderPrefix
    let stem: Bytes = photo.target.fileName.withoutExtension
    return names(beside: photo.target, besides: Set(group.transfers.map(\.target)), since: time).map { name in
      let place: Bytes =
        photo.source.folderPrefix
        + (name.fileName.starts(with: stem)
          ? Cargo.renamed(name, from: stem, to: photo.source.fileName.withoutExtension) : name)
      return (folder + name, place)
    }
  }

  /// Their paths from the photo's folder. `own` has the files that are known already.
  func names(beside photo: Bytes, besides own: Set<Bytes>, since time: Double) -> [Bytes] {
    let folder: Bytes = photo.folderPrefix
    let listed: CompanionNames? = folders[folder] ?? (try? CompanionNames(folder: folder))
    folders[folder] = listed
    guard let names = listed else { return [] }
    return names.companions(of: photo.fileName).filter { name in
      !own.contains(folder + name) && names.users(of: name).allSatisfy { own.contains(folder + $0) }
        && (try? FileStatus(of: folder + name)).map { seconds($0.stamp.changed) >= time } == true
    }
  }
}
