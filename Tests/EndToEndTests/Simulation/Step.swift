import Pixels
import TestSupport

/// One thing that a user or another program does. A step whose files are not there does nothing, so that any part of a
/// script is a script too.
enum Step {
  enum Manner: CaseIterable {
    case inPlace, byReplacing
  }

  enum Way {
    case copy(to: String)
    case move(to: String)
    case trash
  }

  case shoot(String)
  case rate(String, Int, makingSidecar: Bool)
  /// The program is killed so many microseconds after the key.
  case rateAndKill(String, Int, after: Int)
  /// A second instance stays open on this photo.
  case openSecond(String)
  case rateInSecond(Int)
  /// `--list`, which notes what it finds.
  case look
  case copy(String, to: String, withSidecar: Bool, keepingTimes: Bool)
  case link(String, to: String, isSymbolic: Bool)
  case move(String, to: String, withSidecar: Bool)
  case delete(String, withSidecar: Bool)
  /// `--list --filter is:rejected | xargs rm`
  case purge
  case copyFolder(String, to: String)
  case moveFolder(String, to: String)
  case backUp(String)
  case restoreBackup(String, withSidecar: Bool)
  case rateElsewhere(String, Int, Manner)
  case emptySidecar(String)
  case importIntoDarktable(String)
  case editMetadata(String, Manner)
  case rotate(String, Manner)
  /// `--restore`, to one of the moments at which the photo was rated.
  case rewind(String, moment: Int)
  /// `--mark rating=N`
  case rateFromShell(String, Int)
  /// `--copy-to`, `--move-to` or `--trash`, and then perhaps `--undo`.
  case finish(String, Way, undoing: Bool)

  /// The folder is copied to a new name, perhaps both are listed, and the old one is removed.
  case changeDisk(String, to: String, keepingTimes: Bool, listingBoth: Bool)
  /// `--filter is:extra --trash`, perhaps with `--carry-marks`.
  case clearExtras(carrying: Bool)

  static let folders = ["v", "w", "x"]

  static func script(seed: Int, length: Int) -> [Step] {
    var random = SeededRandom(seed: seed)
    var recent = ["v/a.jpg", "v/b.jpg"]
    // Mostly names that were used lately, so that steps meet.
    func name(isNew: Bool = false) -> String {
      if random.below(10) >= (isNew ? 6 : 1) { return random.pick(Array(recent.suffix(4))) }
      recent.append("\(random.pick(folders + ["v"]))/\(random.pick(["a", "b", "c"])).jpg")
      return recent[recent.count - 1]
    }
    func flag() -> Bool { random.below(2) == 0 }
    func rating() -> Int { flag() ? -1 : random.below(6) }
    func manner() -> Manner { random.pick(Manner.allCases) }
    var steps: [Step] = [.shoot(recent[0]), .shoot(recent[1]), .rate(recent[0], rating(), makingSidecar: flag())]
    while steps.count < length {
      let step: Step =
        switch random.below(48) {
        case 0, 1: .shoot(name(isNew: true))
        case 2...6: .rate(name(), rating(), makingSidecar: random.below(3) == 0)
        case 7: .rateAndKill(name(), rating(), after: random.below(20_000))
        case 8: .openSecond(name())
        case 9, 10: .rateInSecond(rating())
        case 11: .look
        case 12...14: .copy(name(), to: name(isNew: true), withSidecar: flag(), keepingTimes: flag())
        case 15, 16: .link(name(), to: name(isNew: true), isSymbolic: flag())
        case 17...21: .move(name(), to: name(isNew: true), withSidecar: flag())
        case 22: .delete(name(), withSidecar: flag())
        case 23: .purge
        case 24: .copyFolder(random.pick(folders), to: random.pick(folders))
        case 25: .moveFolder(random.pick(folders), to: random.pick(folders))
        case 26: .backUp(name())
        case 27: .restoreBackup(name(), withSidecar: flag())
        case 28...30: .rateElsewhere(name(), rating(), manner())
        case 31: flag() ? .emptySidecar(name()) : .importIntoDarktable(name())
        case 32: .editMetadata(name(), manner())
        case 33: .rotate(name(), manner())
        case 34: .rateFromShell(name(), rating())
        case 35, 36: .finish(name(), .copy(to: random.pick(folders)), undoing: random.below(3) == 0)
        case 37...39: .finish(name(), .move(to: random.pick(folders)), undoing: random.below(3) == 0)
        case 40: .finish(name(), .trash, undoing: flag())
        case 41...43:
          .changeDisk(random.pick(folders), to: random.pick(folders), keepingTimes: flag(), listingBoth: flag())
        case 44, 45: .clearExtras(carrying: flag())
        default: .rewind(name(), moment: random.below(8))
        }
      if case .moveFolder(let old, let new) = step {
        recent += recent.suffix(2).map { $0.replacing(old + "/", with: new + "/") }
      }
      switch step {
      case .changeDisk(let old, let new, _, _):
        recent += recent.suffix(2).map { $0.replacing(old + "/", with: new + "/") }
      case .finish(let path, .copy(let folder), false), .finish(let path, .move(let folder), false):
        recent.append(folder + path.dropFirst())
      default: break
      }
      steps.append(step)
    }
    return steps
  }

  /// Drops steps for as long as what is left still fails.
  static func shrink(_ script: [Step], fails: ([Step]) throws -> Bool) rethrows -> [Step] {
    var kept = script
    var size = max(1, kept.count / 2)
    while size >= 1 {
      let before = kept.count
      for start in stride(from: kept.count - size, through: 0, by: -size) where start + size <= kept.count {
        let shorter = Array(kept[..<start] + kept[(start + size)...])
        if try fails(shorter) { kept = shorter }
      }
      if kept.count == before || size > 1 { size /= 2 }
    }
    return kept
  }
}
