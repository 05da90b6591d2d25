import Decoding
import Host
import MarkRules
import Model
import Photos

/// The names in a folder that may be Live Photos and their videos.
package struct ClipNames {
  /// The JPEGs and HEICs. Empty if there is no MOV or MP4.
  package private(set) var stills: [Bytes] = []
  /// The clips that have no still's stem.
  private(set) var strays: [Bytes] = []
  private var clipsByStem: [Bytes: [Bytes]] = [:]
  private var stillsByStem: [Bytes: [Bytes]] = [:]

  init(among entries: [Folder.Entry]) {
    func names(where isWanted: (Bytes) -> Bool) -> [Bytes] {
      entries.filter { $0.name.first != .dot && isWanted($0.name) }.map(\.name).sorted {
        $0.lexicographicallyPrecedes($1)
      }
    }
    let clips: [Bytes] = names(where: Self.isClip)
    guard !clips.isEmpty else { return }
    stills = names { FileKind(of: $0) == .companion }
    stillsByStem = Dictionary(grouping: stills, by: \.withoutExtension)
    clipsByStem = Dictionary(grouping: clips, by: Self.stem)
    strays = clips.filter { stillsByStem[Self.stem(ofClip: $0)] == nil }
  }

  static func isClip(_ path: Bytes) -> Bool {
    // Every name of every folder is asked about, and its last letter rules out nearly all.
    [UInt8(ascii: "v"), UInt8(ascii: "4")].contains(path.last?.lowercased)
      && ["mov", "mp4"].contains(path.fileExtension)
  }

  package func clips(namedLike still: Bytes) -> [Bytes] {
    stills.isEmpty || FileKind(of: still) != .companion ? [] : clipsByStem[still.fileName.withoutExtension] ?? []
  }

  package func stills(namedLike clip: Bytes) -> [Bytes] { stillsByStem[Self.stem(ofClip: clip.fileName)] ?? [] }

  func mayBeLive(_ photo: @autoclosure () -> Bytes, _ record: FactRecord) -> Bool {
    // A video has the identifier too, and must not find itself by it.
    !stills.isEmpty && record.kind.isPhoto
      && (!clips(namedLike: photo()).isEmpty || (!strays.isEmpty && record.liveID != nil))
  }

  /// Downloads from iCloud add the codec.
  private static func stem(ofClip name: Bytes) -> Bytes {
    let stem: Bytes = name.withoutExtension
    return stem.suffix(5).elementsEqual("_HEVC".utf8) ? Bytes(stem.dropLast(5)) : stem
  }
}

extension PhotoSource {
  /// For each photo, the name of its video if it is a Live Photo. Each must have its folder's listing.
  func liveVideos(of photos: [Inspection], urgency: Urgency) -> [Bytes?] {
    var clips: [Bytes: InspectedFile] = [:]
    func read(_ paths: Set<Bytes>) {
      let ordered = Array(paths)
      guard !ordered.isEmpty else { return }
      clips.merge(zip(ordered, inspectAll(paths: ordered, .header, urgency: urgency))) { $1 }
    }
    func paths(_ names: [Bytes]?, beside photo: Inspection) -> [Bytes] {
      (names ?? []).map { photo.request.id.folderPrefix + $0 }
    }
    let namesakes: [[Bytes]] = photos.map { paths($0.listing?.clips.clips(namedLike: $0.request.id), beside: $0) }
    read(Set(namesakes.joined()))
    var found: [Bytes?] = zip(photos, namesakes).map { photo, paths in
      paths.first { clips[$0]?.isLiveVideo(ofNamesake: photo.file) == true }
    }
    // A renamed video still has the photo's identifier.
    let lacking: [Int] = photos.indices.filter { found[$0] == nil && photos[$0].file.header.known?.liveID != nil }
    let folders = Dictionary(grouping: lacking) { photos[$0].request.id.folderPrefix }
    for indices in folders.values {
      let strays: [Bytes] = paths(photos[indices[0]].listing?.clips.strays, beside: photos[indices[0]])
      read(Set(strays))
      let byID = Dictionary(strays.map { (clips[$0]?.header.known?.liveID, $0) }) { first, _ in first }
      for index in indices { found[index] = byID[photos[index].file.header.known?.liveID] }
    }
    return found.map { $0?.fileName }
  }

  /// Returns the paths that are the videos of Live Photos.
  func liveVideos(among paths: [Bytes]) -> Set<Bytes> {
    var stills: Set<Bytes> = []
    var searchedFolders: Set<Bytes> = []
    for clip in inspectWithListings(paths) {
      let path: Bytes = clip.request.id
      guard let names = clip.listing?.clips, clip.file.mayBeLiveVideo else { continue }
      var candidates: [Bytes] = names.stills(namedLike: path)
      if candidates.isEmpty, clip.file.header.known?.liveID != nil, searchedFolders.insert(path.folderPrefix).inserted {
        candidates = names.stills
      }
      stills.formUnion(candidates.map { path.folderPrefix + $0 })
    }
    let photos: [Inspection] = inspectWithListings(Array(stills))
    let videos: [Bytes] = zip(photos, liveVideos(of: photos, urgency: .caption)).compactMap { photo, name in
      name.map { photo.request.id.folderPrefix + $0 }
    }
    return Set(videos).intersection(paths)
  }

  /// For each clip, the names of those of these stills that have it as their video, or cannot be read and may.
  package func stillsByVideo(among stills: [Bytes]) -> [Bytes: [Bytes]] {
    let photos: [Inspection] = inspectWithListings(stills)
    var found: [Bytes: [Bytes]] = [:]
    let videos: [Bytes?] = liveVideos(of: photos, urgency: .caption)
    // An iPhone's edit, `IMG_E1234`, has the original's identifier and may have no video of its own.
    let byID = Dictionary(zip(photos.map { $0.file.header.known?.liveID }, videos).filter { $0 != nil && $1 != nil }) {
      $1
    }
    for (photo, own) in zip(photos, videos) {
      let name: Bytes = photo.request.id.fileName
      let video: Bytes? = own ?? byID[photo.file.header.known?.liveID] ?? nil
      let clips: [Bytes] =
        photo.file.isUnreadable ? photo.listing?.clips.clips(namedLike: name) ?? [] : video.map { [$0] } ?? []
      for clip in clips { found[clip, default: []].append(name) }
    }
    return found
  }

  private func inspectWithListings(_ paths: [Bytes]) -> [Inspection] {
    paths.batches(of: 1024).flatMap { some in
      let requests = some.map { PhotoRequest(photo: 0, id: $0, sources: [.file, .header], wantsNeighbours: true) }
      return inspectAll(requests, urgency: .caption)
    }
  }
}

extension InspectedFile {
  /// With no identifier, a clip has to be sound and as brief as a Live Photo's is, or else too small to hold a frame.
  fileprivate var mayBeLiveVideo: Bool {
    guard let record = header.known, record.kind == .video else { return false }
    let isBrief: Bool = record.problem == nil && record[.duration].number.map { $0 <= 4 } == true
    return record.liveID != nil || isBrief || identity?.size ?? .max < 256
  }

  /// Identifiers decide. Where an export has dropped one, nothing else may speak against it.
  fileprivate func isLiveVideo(ofNamesake photo: InspectedFile) -> Bool {
    guard mayBeLiveVideo, let clip = header.known, let still = photo.header.known else { return false }
    if let id = clip.liveID, let other = still.liveID { return id == other }
    guard clip.mayBeOfSameCamera(as: still) else { return false }
    // The container's time is often that of the export.
    guard let time = clip.taken, time.isOfShutter || (time.source == .container && clip.liveID == nil),
      let other = still.taken, other.isOfShutter
    else { return clip.liveID != nil || path?.fileExtension == "mov" }
    if let one = time.instant, let two = other.instant { return abs(one - two) <= 10 }
    let apart: Int = abs(time.clock.seconds - other.clock.seconds) + 10
    // Zones differ from UTC by quarters of an hour.
    return time.zone == .utc ? apart <= 14 * 3600 + 20 && apart % 900 <= 20 : apart <= 20
  }
}
