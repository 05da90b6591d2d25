import Geometry
import Photos

/// The runs of shown photos that have a heading each.
package struct Groups: Equatable, Sendable {
  package enum Subject: Equatable, Sendable {
    /// Days, of which sparse ones may share a heading.
    case days
    case day, month, year, folder, place, copies
    case field(String)

    /// The period that a day falls in.
    package func period(of day: CalendarDay) -> CalendarDay {
      self == .year ? day.wholeYear : self == .month ? day.wholeMonth : day
    }
  }

  /// Nil if there are no headings.
  package private(set) var subject: Subject?
  /// The first position of each.
  package private(set) var starts: [Int] = []
  private var count: Int = 0

  package init() {}

  init(_ subject: Subject, starts: [Int], count: Int) {
    self.subject = subject
    self.starts = starts
    self.count = count
  }

  package func index(at position: Int) -> Int? {
    starts.isEmpty ? nil : max(0, partitionPoint(below: starts.count) { starts[$0] > position } - 1)
  }

  package func positions(of index: Int) -> Range<Int> {
    starts[index]..<(index + 1 < starts.count ? starts[index + 1] : count)
  }
  package func begins(at position: Int) -> Bool { index(at: position).map { starts[$0] == position } == true }

  /// Returns the first position of each group that begins a row, where a row takes as many whole groups as fit in it.
  package func rowStarts(packingInto rowLength: Int) -> [Int] {
    var room: Int = 0
    return starts.indices.compactMap { index in
      let size: Int = positions(of: index).count
      let beginsRow: Bool = size > room
      room = (beginsRow ? rowLength : room) - size
      return beginsRow ? starts[index] : nil
    }
  }

  /// A day that would leave much of its rows empty shares a heading with those after it: until they end a row at the end
  /// of a month, or leave little empty before a new year or a day that fills its own.
  func joiningSparseDays(rowLength: Int, day: (Int) -> CalendarDay) -> Groups {
    guard subject == .days else { return self }
    func fillsRows(_ count: Int) -> Bool { 10 * count >= 7 * ((count + rowLength - 1) / rowLength * rowLength) }
    var joined: Groups = self
    joined.starts = []
    var last: CalendarDay = .undated
    var isShared: Bool = false
    for (index, start) in starts.enumerated() {
      let (next, own) = (day(start), positions(of: index).count)
      let gathered: Int = start - (joined.starts.last ?? 0)
      let endsMonth: Bool =
        next.wholeMonth != last.wholeMonth && (gathered % rowLength == 0 || gathered >= 4 * rowLength)
      let staysApart: Bool = next == .undated || last == .undated || own >= 3 * rowLength
      isShared =
        !staysApart && !(fillsRows(gathered) && (!isShared || fillsRows(own) || endsMonth || next.year != last.year))
      if !isShared { joined.starts.append(start) }
      last = next
    }
    return joined
  }
}
