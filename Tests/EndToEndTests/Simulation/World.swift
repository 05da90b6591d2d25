import Foundation
import Geometry
import Host
import Photos
import Pixels
import TestSupport

/// Real files and the real program, beside the truth about them.
///
/// Some sequences leave no evidence at all, such as a sidecar that another program writes, and that passes to another
/// photo, before picksel has run. Where one would arise the world has picksel look first, or else accepts either answer.
final class World {
  struct Failure: Error, CustomStringConvertible {
    let description: String
    /// How many steps it took.
    let stepCount: Int
  }

  let sandbox: Sandbox
  var photos: [String: TruePhoto] = [:]
  /// By their photos' paths.
  var sidecars: [String: TrueSidecar] = [:]
  /// The sidecar that picksel's own copying last gave the photo at each path.
  var broughtSidecars: [String: [UInt8]] = [:]
  var symbolicLinks: Set<String> = []
  private var backups: [String: (content: TruePhoto.Content, bytes: Bytes, sidecar: String?)] = [:]
  /// The pictures that have been rejected at each path.
  private var rejectedAt: [String: Set<Int>] = [:]
  /// Those whose sidecars have held a reject at each path.
  private var rejectedBySidecarAt: [String: [TruePhoto?]] = [:]
  private var second:
    (terminal: PseudoTerminal, photo: TruePhoto, content: TruePhoto.Content, path: String, isLink: Bool)?
  private var editedPictures: Set<Int> = []
  private var pictureCount = 0
  /// Every file that there has been, with the rating that it could leave to a copy.
  var everyPhoto: [TruePhoto] = []

  init() throws { sandbox = try Sandbox() }

  /// Stops once `limit` of the steps have done something.
  static func run(_ script: [Step], limit: Int) throws {
    let world = try World()
    var done = 0
    for (index, step) in script.enumerated() where done < limit {
      do {
        guard try world.perform(step) else { continue }
        done += 1
        try world.check()
      } catch {
        throw Failure(description: "\(error)", stepCount: index + 1)
      }
    }
  }

  func check() throws {
    // It stores nothing, so that several steps can pass between two things that picksel remembers.
    let shown = try sandbox.ratings("--read-only", "-r", sandbox.folder)
    for (path, sidecar) in sidecars where (try? sandbox.text(path + ".xmp")).flatMap(Self.rating) == -1 {
      rejectedBySidecarAt[path, default: []].append(sidecar.owner)
    }
    for (path, photo) in photos {
      guard let rating = shown[sandbox.path(path)] else { throw TestFailure("\(path) has no rating") }
      photo.shown.insert(rating)
      if sidecars[path] != nil { photo.hasMetSidecar = true }
      if names(of: photo.content).count > 1 || editedPictures.contains(photo.content.picture) {
        photo.isIntricate = true
      }
      if rating == -1 && !photo.mayBeRejected { throw TestFailure("nobody rejected \(path)") }
      if rating == -1 { rejectedAt[path, default: []].insert(photo.content.picture) }
      guard let ratings = photo.ratings, !ratings.contains(rating) else { continue }
      guard photo.isExposed, let given = photo.lastGiven else {
        throw TestFailure("\(path) shows \(rating), not \(ratings.sorted())")
      }
      let history = try sandbox.history(path)
      guard given == 0 || history.contains(where: { $0.hasPrefix("rating \(given) ") }) else {
        throw TestFailure("\(path) has lost its \(given), and its journal is \(history)")
      }
      photo.ratings = nil
    }
  }

  /// False if the step's files are not there.
  private func perform(_ step: Step) throws -> Bool {
    switch step {
    case .shoot(let path):
      pictureCount += 1
      let content = TruePhoto.Content(picture: pictureCount)
      try vacate(path, withSidecar: false)
      try sandbox.write(path, Self.bytes(of: content))
      arrive(TruePhoto(content), at: path)
    case .rate(let path, let rating, let makesSidecar):
      guard let (real, photo) = photo(through: path) else { return false }
      try sandbox.mark(path, Self.keys(for: rating), sidecars: makesSidecar && real == path ? "always" : "existing")
      decide(rating, of: photo, at: real)
    case .rateAndKill(let path, let rating, let delay): return try rateAndKill(path, rating, after: delay)
    case .openSecond(let path):
      guard let photo = photos[path] else { return false }
      let terminal = try sandbox.open(path, "--no-animation")
      try terminal.wait("the marks") { terminal.screen.text.contains { "★☆✕".contains($0) } }
      second = (terminal, photo, photo.content, path, names(of: photo.content).count > 1)
    case .rateInSecond(let rating): return try rateInSecond(rating)
    case .look: try look()
    case .copy(let path, let new, let withSidecar, let keepsTimes):
      guard photos[path] != nil, path != new else { return false }
      try copy(path, to: new, withSidecar: withSidecar, keepingTimes: keepsTimes)
    case .link(let path, let new, let isSymbolic): return try link(path, to: new, isSymbolic: isSymbolic)
    case .move(let path, let new, let withSidecar): return try move(path, to: new, withSidecar: withSidecar)
    case .delete(let path, let withSidecar):
      guard photos[path] != nil else { return false }
      try vacate(path, withSidecar: withSidecar)
    case .purge:
      for line in try sandbox.list("is:rejected", "-r", ".").lines {
        let path = String(line.dropFirst(2))
        if photos[path]?.mayBeRejected == false { throw TestFailure("nobody rejected \(path)") }
        try vacate(path, withSidecar: false)
      }
    case .copyFolder(let folder, let new):
      let paths = photos.keys.filter { $0.hasPrefix(folder) }.sorted()
      guard !paths.isEmpty, !sandbox.exists(new) else { return false }
      for path in paths { try copy(path, to: new + path.dropFirst(), withSidecar: true, keepingTimes: false) }
    case .moveFolder(let folder, let new): return try moveFolder(folder, to: new)
    case .backUp(let path):
      guard let photo = photos[path] else { return false }
      let sidecar = sidecars[path]?.owner === photo ? try sandbox.text(path + ".xmp") : nil
      backups[path] = (photo.content.copy(), try sandbox.read(path), sidecar)
    case .restoreBackup(let path, let withSidecar): return try restoreBackup(path, withSidecar: withSidecar)
    case .rateElsewhere(let path, let rating, let manner): return try rateElsewhere(path, rating, manner)
    case .emptySidecar(let path):
      guard photos[path] != nil, sidecars[path] != nil else { return false }
      try look()
      try sandbox.write(path + ".xmp", "")
    case .importIntoDarktable(let path):
      guard let photo = photos[path], sidecars[path] == nil else { return false }
      try sandbox.write(path + ".xmp", OtherPrograms.darktableSidecar())
      sidecars[path] = TrueSidecar(owner: photo, isUnseen: true)
      // Its one star shows where it overwrites no mark.
      if photo.ratings?.contains(0) == true { photo.allow(1) }
      // Where the photo's own sidecar last held a reject, its one star may be a decision that lifts it.
      if photo.formerSidecarPlaces.contains(path) && photo.mayBeRejected { photo.isExposed = true }
    case .editMetadata(let path, let manner): return try edit(path, manner, turns: false)
    case .rotate(let path, let manner): return try edit(path, manner, turns: true)
    case .rewind(let path, let moment): return try rewind(path, to: moment)
    case .rateFromShell(let path, let rating):
      guard let photo = photos[path] else { return false }
      try sandbox.shell("picksel --list --mark rating=\(rating) \(path)")
      decide(rating, of: photo, at: path)
    case .finish(let path, let way, let undoes): return try finish(path, way, undoing: undoes)
    case .changeDisk(let folder, let new, let keepsTimes, let listsBoth):
      return try changeDisk(of: folder, to: new, keepingTimes: keepsTimes, listingBoth: listsBoth)
    case .clearExtras(let carries): return try clearExtras(carrying: carries)
    }
    return true
  }

  private func rateAndKill(_ path: String, _ rating: Int, after delay: Int) throws -> Bool {
    guard let photo = photos[path] else { return false }
    let terminal = try sandbox.open(path, "--sidecars", "always")
    terminal.type(Self.keys(for: rating))
    terminal.run(for: Double(delay) / 1e6)
    terminal.child.signal(SIGKILL)
    try terminal.finish()
    if sandbox.exists(path + ".xmp") { sidecars[path] = sidecars[path] ?? TrueSidecar(owner: photo, isUnseen: false) }
    photo.isIntricate = true
    // A reject takes two keys, and either may have been the last to be stored.
    for stored in [rating, max(0, rating)] { photo.allow(stored) }
    guard rating >= 0, terminal.screen.statusLine.contains(" saved") else { return true }
    decide(rating, of: photo, at: path)
    return true
  }

  private func rateInSecond(_ rating: Int) throws -> Bool {
    guard let (terminal, photo, content, openedAt, wasLink) = second.take() else { return false }
    // The photo on its screen must still be there, as one file with one name.
    guard let path = photos.first(where: { $1 === photo })?.key, photo.content === content,
      names(of: content).count == 1,
      path == openedAt || photos[openedAt]?.content.picture != content.picture
    else { return false }
    try terminal.finish(Self.keys(for: rating) + "q")
    let former = photo.ratings ?? photo.shown
    decide(rating, of: photo, at: path)
    // The link on its screen may as well have been removed, and this one made anew, which no reject may reach.
    if rating == -1 && wasLink && path != openedAt { former.union([0]).forEach(photo.allow) }
    return true
  }

  func copy(_ path: String, to new: String, withSidecar: Bool, keepingTimes: Bool) throws {
    guard let source = photos[path] else { return }
    let takesSidecar = withSidecar && sidecars[path] != nil
    // Nothing tells a copy of another photo's sidecar from the photo's own.
    if takesSidecar && sidecars[path]?.owner !== source { try look() }
    try vacate(new, withSidecar: takesSidecar)
    try sandbox.write(new, try sandbox.read(path))
    if keepingTimes {
      var status = stat()
      stat(sandbox.path(path), &status)
      utimensat(AT_FDCWD, sandbox.path(new), [status.st_atim, status.st_mtim], 0)
    }
    let photo = TruePhoto(source.content.copy())
    if takesSidecar {
      try sandbox.write(new + ".xmp", try sandbox.read(path + ".xmp"))
      sidecars[new] = TrueSidecar(owner: photo, isUnseen: true)
      photo.mayBeRejected = source.mayBeRejected
    }
    arrive(photo, at: new)
  }

  private func link(_ path: String, to new: String, isSymbolic: Bool) throws -> Bool {
    guard let source = photos[path], path != new else { return false }
    if isSymbolic {
      guard photos[new] == nil, sidecars[new] == nil, !symbolicLinks.contains(new) else { return false }
      try makeFolder(for: new)
      symlink("../" + path, sandbox.path(new))
      symbolicLinks.insert(new)
      return true
    }
    try vacate(new, withSidecar: false)
    try look()
    Glibc.link(sandbox.path(path), sandbox.path(new))
    arrive(TruePhoto(source.content), at: new)
    // A second name and the loss of the first are a rename, unless both were seen.
    try look()
    return true
  }

  private func move(_ path: String, to new: String, withSidecar: Bool) throws -> Bool {
    guard let photo = photos[path], path != new, photos[new]?.content !== photo.content else { return false }
    let takesSidecar = withSidecar && sidecars[path] != nil
    if !takesSidecar || sidecars[path]?.owner !== photo { try lookIfUnseen(path) }
    if names(of: photo.content).count > 1 { try look() }
    try vacate(new, withSidecar: takesSidecar)
    rename(sandbox.path(path), sandbox.path(new))
    photos[path] = nil
    photo.formerPaths.insert(path)
    if takesSidecar {
      rename(sandbox.path(path + ".xmp"), sandbox.path(new + ".xmp"))
      sidecars[new] = sidecars.removeValue(forKey: path)
      photo.formerSidecarPlaces.insert(path)
      // What another program wrote before the rename cannot be told from what a stranger's sidecar says.
      if sidecars[new]?.isUnseen == true { photo.ratings = nil }
    }
    arrive(photo, at: new)
    // A link that changes folders leaves just what removing it and making another would, so it may lose a reject.
    if names(of: photo.content).count > 1 && path.first != new.first && photo.mayBeRejected { photo.allow(0) }
    // Several names of one file are told apart only if all have been seen, and they move one at a time.
    if names(of: photo.content).count > 1 { try look() }
    return true
  }

  private func moveFolder(_ folder: String, to new: String) throws -> Bool {
    guard sandbox.exists(folder), !sandbox.exists(new) else { return false }
    func moved(_ path: String) -> String { path.hasPrefix(folder) ? new + path.dropFirst() : path }
    rename(sandbox.path(folder), sandbox.path(new))
    for (path, photo) in photos where path.hasPrefix(folder) { photo.formerPaths.insert(path) }
    photos = Dictionary(uniqueKeysWithValues: photos.map { (moved($0), $1) })
    sidecars = Dictionary(uniqueKeysWithValues: sidecars.map { (moved($0), $1) })
    symbolicLinks = Set(symbolicLinks.map(moved))
    for (path, photo) in photos where path.hasPrefix(new) { arrive(photo, at: path) }
    return true
  }

  private func restoreBackup(_ path: String, withSidecar: Bool) throws -> Bool {
    guard let backup = backups[path] else { return false }
    let sidecar = withSidecar ? backup.sidecar : nil
    try vacate(path, withSidecar: sidecar != nil)
    try sandbox.write(path, backup.bytes)
    let photo = TruePhoto(backup.content.copy())
    if let sidecar {
      try sandbox.write(path + ".xmp", sidecar)
      sidecars[path] = TrueSidecar(owner: photo, isUnseen: true)
      photo.mayBeRejected = Self.rating(in: sidecar) == -1
    }
    arrive(photo, at: path)
    return true
  }

  private func rateElsewhere(_ path: String, _ rating: Int, _ manner: Step.Manner) throws -> Bool {
    guard let photo = photos[path] else { return false }
    let old = sidecars[path] == nil ? nil : Self.rating(in: try sandbox.text(path + ".xmp"))
    // Neither a first blank nor the same again is a change that could be noticed.
    guard rating != old ?? 0, old != nil || sidecars[path] == nil else { return false }
    try look()
    try write(Bytes(xmp("xmp:Rating='\(rating)'")), to: path + ".xmp", manner)
    // A new reject where another photo's was may be that sidecar come back. picksel may refuse it, but must say so.
    if rating == -1, old == nil, rejectedBySidecarAt[path]?.contains(where: { $0 !== photo }) == true,
      try sandbox.picksel("--list", "--json", "--read-only", path).errors.contains("left behind the reject")
    {
      photo.isExposed = true
    }
    sidecars[path] = TrueSidecar(owner: photo, isUnseen: true)
    photo.mayBeRejected = photo.mayBeRejected || rating == -1
    photo.ratings = photo.ratings.map { _ in [rating] }
    // It goes with its sidecar until picksel has seen it.
    if rating != -1 && !photo.isExposed && photo.lastGiven != nil { photo.mayBeRejected = false }
    if photo.isExposed { photo.ratings = nil }
    return true
  }

  private func edit(_ path: String, _ manner: Step.Manner, turns: Bool) throws -> Bool {
    guard let photo = photos[path] else { return false }
    // A file that is both renamed and replaced, or turned twice, is known only by its picture data, and that as a copy.
    let isOnlyCopy = everyPhoto.count { $0.content.picture == photo.content.picture } == 1
    let needsLooks = turns || photo.mayBeRejected || photo.isIntricate || !isOnlyCopy || photo.hasMetSidecar
    if needsLooks { try look() }
    if manner == .byReplacing { photo.content = photo.content.copy() }
    if turns { photo.content.turns += 1 } else { photo.content.edits += 1 }
    editedPictures.insert(photo.content.picture)
    try write(Self.bytes(of: photo.content), to: path, manner)
    if needsLooks { try look() }
    return true
  }

  private func rewind(_ path: String, to moment: Int) throws -> Bool {
    guard let photo = photos[path], !photo.moments.isEmpty else { return false }
    let (time, rating) = photo.moments[moment % photo.moments.count]
    let ending = try sandbox.picksel("--restore", "@\(time)", path)
    guard ending.status <= 1 else { throw TestFailure("--restore failed: \(ending.errors)") }
    photo.decide(rating, at: Self.afterPause())
    return true
  }

  private func decide(_ rating: Int, of photo: TruePhoto, at path: String) {
    photo.decide(rating, at: Self.afterPause())
    if sandbox.exists(path + ".xmp") { sidecars[path] = TrueSidecar(owner: photo, isUnseen: false) }
  }

  func arrive(_ photo: TruePhoto, at path: String) {
    photos[path] = photo
    // The picture is back at its old path, so for all that picksel can tell, the marked file has never gone.
    for heir in photos.values
    where heir !== photo && heir.inheritedFrom == path && heir.content.picture == photo.content.picture {
      heir.allow(0)
    }
    if !everyPhoto.contains(where: { $0 === photo }) { everyPhoto.append(photo) }
    if sidecars[path] != nil { photo.hasMetSidecar = true }
    if let sidecar = sidecars[path], sidecar.owner !== photo { photo.isExposed = true }
    // An edit or a link at a renamed file's former path leaves just what replacing a file that has a snapshot would.
    for renamed in photos.values
    where renamed !== photo && renamed.formerPaths.contains(path) && renamed.content.picture == photo.content.picture
      && (editedPictures.contains(photo.content.picture) || names(of: photo.content).count > 1)
    {
      renamed.allowLosingSpareMarks()
    }
    // A rejected picture in other bytes at its own path is what an edit of it looks like.
    if photo.ratings == nil, rejectedAt[path]?.contains(photo.content.picture) == true,
      editedPictures.contains(photo.content.picture)
    {
      photo.mayBeRejected = true
    }
  }

  /// Leaves the path free, and its folder made.
  func vacate(_ path: String, withSidecar: Bool) throws {
    try lookIfUnseen(path)
    let wasLinked = photos[path].map { names(of: $0.content).count > 1 } == true
    for file in [path] + (withSidecar ? [path + ".xmp"] : []) { unlink(sandbox.path(file)) }
    if let gone = photos.removeValue(forKey: path) { bequeath(from: gone, at: path) }
    symbolicLinks.remove(path)
    if withSidecar { sidecars[path] = nil }
    try makeFolder(for: path)
    if wasLinked { try look() }
  }

  func look() throws {
    _ = try sandbox.list("is:rejected", "-r", ".")
    for sidecar in sidecars.values { sidecar.isUnseen = false }
    for photo in photos.values {
      photo.inheritedFrom = nil
      photo.formerPaths = []
    }
    _ = Self.afterPause()
  }

  private func lookIfUnseen(_ path: String) throws { if sidecars[path]?.isUnseen == true { try look() } }

  private func photo(through path: String) -> (path: String, photo: TruePhoto)? {
    let real = Files.canonicalPath(of: Bytes(sandbox.path(path))).map {
      String($0.text.dropFirst(sandbox.folder.count + 1))
    }
    return real.flatMap { real in photos[real].map { (real, $0) } }
  }

  func names(of content: TruePhoto.Content) -> [String] { photos.filter { $1.content === content }.map(\.key) }

  private func makeFolder(for path: String) throws { try Folder.create(Bytes(sandbox.path(String(path.prefix(1))))) }

  private func write(_ bytes: Bytes, to path: String, _ manner: Step.Manner) throws {
    try sandbox.write(manner == .inPlace ? path : path + ".new", bytes)
    if manner == .byReplacing { rename(sandbox.path(path + ".new"), sandbox.path(path)) }
  }

  /// The time, once the kernel's coarse clock for files has passed all that went before.
  private static func afterPause() -> Double {
    usleep(12_000)
    return Clock.calendarTime
  }

  private static func keys(for rating: Int) -> String { rating == -1 ? "0x" : String(rating) }

  private static func rating(in sidecar: String) -> Int? {
    sidecar.firstMatch(of: /xmp:Rating=.(-?\d)/).flatMap { Int($0.1) }
  }

  /// Each picture has a time of its own.
  static func bytes(of content: TruePhoto.Content) -> Bytes {
    let bitmap = (0..<content.turns % 4).reduce(Bitmaps.texture(seed: content.picture, 48, 32)) { bitmap, _ in
      bitmap.turned(.clockwise)
    }
    let time = Timestamp(secondsSince1970: 1_717_200_000 + 60 * content.picture)?.iso
    return OtherPrograms.jpeg(
      CameraJPEG(bitmap, taken: time, model: "Camera").bytes, withSegment: 0xFE,
      Bytes(repeating: 0x20, count: 1 + content.edits))
  }
}
