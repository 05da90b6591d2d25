import Geometry
import LibraryAPI
import Model
import Photos

// Neither end trusts the other. A message that has decoded must also fit the list of so many photos, and have numbers
// that can be reckoned with.

extension LibraryEvent {
  package func isSound(among count: Int) -> Bool {
    func areListed(_ photos: some Sequence<PhotoID>) -> Bool { photos.allSatisfy((0..<count).contains) }
    switch self {
    case .reply(_, let reply): return reply.isSound(among: count)
    case .listed(let block, let preselected, let ranks, let start):
      return block.isSound(after: count) && preselected.count == ranks.count && areCounts(ranks) && !ranks.contains(0)
        && (preselected + [start].compactMap { $0 }).allSatisfy((0..<block.photos.upperBound).contains)
    case .parted(let photos): return areListed(photos)
    case .rows(let rows, _): return rows.allSatisfy { $0.isSound(among: count) }
    case .decoded(let want, .failed): return want.photo < count
    case .search(.vectors(let found, let pace)): return areListed(found.map(\.subject.photo)) && isDuration(pace)
    case .search(.downloading(let progress)): return areCounts([progress.done, progress.total])
    case .search(.modelMissing(let number)), .unfinishedSelection(let number): return areCounts([number])
    case .contents(let found): return areListed([found.subject.photo])
    case .saved(let saved, _): return areListed([saved.change.photo]) && saved.before.isSound && saved.after.isSound
    case .unlisted(let files): return areCounts([files.videos, files.graphics, files.liveVideos])
    case .comparing(let done, let total), .progress(let done, let total): return areCounts([done, total])
    case .operating(let progress):
      return areCounts([progress.done, progress.total]) && (0...1).contains(progress.fraction)
        && isDuration(progress.secondsLeft)
    case .listEnded, .subfoldersFound, .listWarning, .listFailed, .broughtIn, .photosFoundHere, .verifying, .search,
      .leftBehind, .trouble:
      return true
    // These are the near end's to make.
    case .lost, .link, .decoded: return false
    }
  }
}

extension LibraryReply {
  fileprivate func isSound(among count: Int) -> Bool {
    func areListed(_ photos: some Sequence<PhotoID>) -> Bool { photos.allSatisfy((0..<count).contains) }
    switch self {
    case .opened(let list):
      return list.halves.values.allSatisfy((0...1).contains)
        && areCounts(Array(list.seen) + list.halves.keys + list.spareFrames.values)
    case .relisted(let relisting, let rows, _): return rows == nil && relisting.isSound(among: count)
    case .decodeFailures(let failures): return areListed(failures.keys)
    case .copies(let copies):
      let members: [PhotoID] = copies.sets.joined().map(\.photo)
      return (0...count).contains(copies.count)
        && (members + copies.failures.keys).allSatisfy((0..<copies.count).contains)
        && copies.sets.allSatisfy { $0.count >= 2 } && Set(members).count == members.count
    case .checked(let report): return areListed(report.objections.map(\.photo))
    case .companions(let report):
      return areListed(report.companions.keys) && areCounts([report.fileCount, report.byteCount])
    case .operated(let report): return report.isSound && areListed(report.refused + report.items.compactMap(\.photo))
    case .landed(let report, _): return report.isSound
    case .shipment(let shipment):
      return shipment.isSound && areListed(shipment.report.refused + shipment.groups.joined().map(\.photo))
    case .lacking(let held): return areCounts(Array(held.values))
    case .albumOpened(let photos): return areListed(photos)
    case .albums(let albums): return areCounts(albums.map(\.count))
    case .tags(let lists): return areCounts(Array(lists.values))
    case .count(let number), .sidecarsWritten(let number, _): return areCounts([number])
    case .folderCounted(let found): return areCounts([found.photos, found.videos])
    case .cacheFilled(let kept):
      return areCounts([kept.readable, kept.inIndex, kept.withThumbnails, kept.thumbnailBytes])
    case .done, .refused, .texts, .run, .framesCompared, .stackChoices, .copyAnswers, .reader, .folderOpened,
      .folderCover,
      .albumMembers, .albumsFound, .history, .bytes, .paths, .originals:
      return true
    // A journey names hosts, and the gazetteer is this machine's own.
    case .journey, .gazetteer: return false
    }
  }
}

extension LibraryRequest {
  package func isSound(among count: Int) -> Bool {
    func areListed(_ photos: some Sequence<PhotoID>) -> Bool { photos.allSatisfy((0..<count).contains) }
    switch self {
    case .open(let options):
      if case .table = options.source { return false }
      return areCounts([options.known?.count ?? 0])
    case .fetch(_, let photos, _), .reread(let photos, _), .decodeAgainIfFailed(let photos), .fillCache(let photos),
      .writeSidecars(let photos), .history(let photos, _):
      return areListed(photos)
    case .decode(let wishes): return wishes.allSatisfy { $0.file != nil || areListed([$0.want.photo]) }
    case .noteFailure(let photo, _): return areListed([photo])
    case .findCopies(_, let seen): return seen.isSound(among: count)
    case .search(.findVectors(let photos, let seen)), .findContents(_, let photos, let seen, _):
      return areListed(photos) && seen.isSound(among: count)
    case .act(.mark(let changes), let choice):
      return choice.isSound(among: count) && Set(changes.map(\.photo)).count == changes.count
    case .act(.carryAlbums(let copies), let choice):
      return choice.isSound(among: count) && areListed(copies.keys) && areListed(copies.values.joined())
    case .act(_, let choice): return choice.isSound(among: count)
    case .ticketed(_, let change): return change.changesAlbums && change.isSound(among: count)
    case .crossing(.expect(let shipment, _)), .crossing(.land(let shipment, _)): return shipment.isSound
    case .recordRun(let snapshot): return (0...count).contains(snapshot.count) && areListed(snapshot.selection.photos)
    case .markLate(let all): return all.allSatisfy { $0.steps.allSatisfy(\.isSound) }
    case .findRun, .noteIdleCommand, .claimHint, .diagnose, .prepareCache, .clearCache, .downloadModel, .fetchForAll,
      .verify,
      .refresh, .openFolder, .findCover, .countPhotos, .bringIn, .relist, .stopFindingCopies, .compareFrames, .search,
      .loadGazetteer, .prepareReader, .undo, .stopOperating, .crossing, .album, .findAlbums, .listStackChoices,
      .changeStacks, .findEarlierCopies, .listTags, .listQueries, .rememberQuery, .finish:
      return true
    }
  }
}

extension OperationReport {
  fileprivate var isSound: Bool { areCounts([foundCount, renamedCount]) && isDuration(started) }
}

extension Shipment {
  fileprivate var isSound: Bool {
    report.isSound && report.items.isEmpty && groups.allSatisfy { !$0.isEmpty && $0.allSatisfy { !$0.parcels.isEmpty } }
      && parcels.allSatisfy { parcel in
        let marks: [Marks] = parcel.record.map { [$0.values, $0.embedded, $0.otherwise] } ?? []
        return parcel.source.first == .slash && !parcel.name.isEmpty && areCounts([parcel.size])
          && marks.allSatisfy(\.isSound) && isDuration(parcel.record?.edited)
      }
  }
}

private func areCounts(_ numbers: [Int]) -> Bool { numbers.allSatisfy((0..<1 << 44).contains) }

private func isDuration(_ seconds: Double?) -> Bool { (0...1e11).contains(seconds ?? 0) }
