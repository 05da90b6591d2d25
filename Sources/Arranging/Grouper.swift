import Photos
import Querying

/// Brings the photos of each group together, and finds where the groups begin.
struct Grouper {
  private let subject: Groups.Subject?
  private let isInDateOrder: Bool
  private let isReversed: Bool
  private let days: [CalendarDay]
  private let folders: FolderTree
  private let copies: Copies?
  /// Each photo's group, if they go by a field or by place.
  private let ranks: [Int32]

  static func subject(of rule: ArrangementRule) -> Groups.Subject? {
    switch rule.grouping {
    case .day: .day
    case .month: .month
    case .year: .year
    case .folder: .folder
    case .place: .place
    case .field(let name): .field(name)
    case .flat: nil
    case nil: rule.groupsCopies ? .copies : rule.sort == .taken ? .days : rule.sort == .path ? .folder : nil
    }
  }

  init(_ rule: ArrangementRule, days: [CalendarDay], folders: FolderTree, copies: Copies?, ranks: [Int32]) {
    subject = Self.subject(of: rule)
    isInDateOrder = rule.sort == .taken && !rule.isRanked
    isReversed = rule.isReversed
    self.days = days
    self.folders = folders
    self.copies = copies
    self.ranks = ranks
  }

  /// Periods follow the calendar, a field's groups its values, and other groups their first photos.
  func gathering(_ photos: [Int32]) -> [Int32] {
    switch subject {
    case nil, .days: return photos
    case .day, .month, .year:
      guard !isInDateOrder else { return photos }
      return photos.sorted(byKey: { photo in
        let period = UInt64(key(of: photo))
        return period == 0 ? 1 << 31 : isReversed ? 1 << 30 - period : period
      })
    case .folder: return photos.gathered(below: folders.folders.count) { Int(key(of: $0)) }
    case .field, .place: return photos.sorted(byKey: { UInt64(ranks[$0]) })
    case .copies:
      guard let copies else { return photos }
      return photos.gathered(below: copies.setCount + 1) {
        Int(key(of: $0))
      } leading: {
        copies.original(of: $0)?.photo == $0
      }
    }
  }

  func groups(among shown: [Int32]) -> Groups {
    subject.map { Groups($0, starts: shown.runStarts(by: key), count: shown.count) } ?? Groups()
  }

  /// Where each month begins, if the photos go by date. Under headings of years, where each of those does.
  func monthStarts(among shown: [Int32]) -> [Int]? {
    guard subject != .folder, subject != .copies, ranks.isEmpty, isInDateOrder || subject != nil else { return nil }
    let unit: Int32 = subject == .year && !isInDateOrder ? 10_000 : 100
    return shown.runStarts { days[$0].digits / unit }
  }

  @inline(__always) private func key(of photo: PhotoID) -> Int32 {
    switch subject {
    case .folder: folders.folderOfPhoto[photo]
    case .copies: copies?.index(of: photo).map { Int32($0 + 1) } ?? 0
    case .field, .place: ranks[photo]
    case .days, .day, .month, .year, nil: subject?.period(of: days[photo]).digits ?? 0
    }
  }
}
