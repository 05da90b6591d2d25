import Model
import Photos

/// The vectors that the library has been asked for, so that it is asked again only when others are wanted.
package struct VectorOrders {
  private var isOrdered: [Bool] = []
  package private(set) var count: Int = 0

  package init() {}

  /// What to ask for in place of the last order, if anything. `table` may be later than the coverage.
  package mutating func replace(for coverage: Coverage?, in table: PhotoTable) -> [PhotoID]? {
    let wanted: [PhotoID] = (coverage?.wanted ?? []).map(Int.init).filter { table.vectors[$0].isPending }
    guard wanted.count != count || !wanted.allSatisfy(holds) else { return nil }
    isOrdered = Array(repeating: false, count: table.count)
    for photo in wanted { isOrdered[photo] = true }
    count = wanted.count
    return wanted
  }

  package mutating func noteArrival(of photo: PhotoID) {
    guard holds(photo) else { return }
    isOrdered[photo] = false
    count -= 1
  }

  private func holds(_ photo: PhotoID) -> Bool { photo < isOrdered.count && isOrdered[photo] }
}
