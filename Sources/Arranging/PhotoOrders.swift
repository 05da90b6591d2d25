import Model
import Photos

/// The photos that the library has been asked to look at, so that it is asked again only when others are wanted.
package struct PhotoOrders {
  private var isOrdered: [Bool] = []
  package private(set) var count: Int = 0

  package init() {}

  /// Returns the vectors to ask for in place of the last order, if any. `table` may be later than the coverage.
  package mutating func replace(for coverage: Coverage?, in table: PhotoTable) -> [PhotoID]? {
    replace(with: (coverage?.wanted ?? []).map(Int.init).filter { table.vectors[$0].isPending })
  }

  /// Returns the photos, unless they are the very ones that are still on order.
  package mutating func replace(with wanted: [PhotoID]) -> [PhotoID]? {
    guard wanted.count != count || !wanted.allSatisfy(holds) else { return nil }
    isOrdered = Array(repeating: false, count: (wanted.max() ?? -1) + 1)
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
