import Model
import Photos

/// The list as a command has given it anew. Photos keep their numbers, so those that it lacks are only hidden.
package final class Relisting: Equatable, Codable, Sendable {
  let order: [Int32]
  /// How many photos there were then. Any that come later follow it.
  let knownCount: Int
  package let dropped: Set<PhotoID>

  /// The order has each photo at most once.
  package init(_ order: [Int32], among count: Int) {
    self.order = order
    knownCount = count
    var isListed = [Bool](repeating: false, count: count)
    for photo in order { isListed[Int(photo)] = true }
    dropped = Set(isListed.indices.lazy.filter { !isListed[$0] })
  }

  /// Whether what has come from another machine fits a list of so many photos.
  package func isSound(among count: Int) -> Bool {
    (0...count).contains(knownCount) && Set(order).count == order.count
      && (order.map(Int.init) + dropped).allSatisfy((0..<knownCount).contains)
  }

  package static func == (left: Relisting, right: Relisting) -> Bool { left === right }
}

/// Which photos are still there to be shown. The others are in no answer.
package struct Presence: Equatable, Sendable {
  /// Photos that picksel has moved away or trashed in this run.
  package var departed: Set<PhotoID> = []
  /// Photos whose files have gone since a command ran.
  package var vanished: Set<PhotoID> = []
  package var relisting: Relisting?
  /// Set once a command has run, since any file may have gone then.
  package var needsChecking: Bool = false

  package init() {}

  /// One may be among them more than once.
  package var absent: some Sequence<PhotoID> { [departed, vanished, relisting?.dropped ?? []].joined() }

  package func holds(_ photo: PhotoID) -> Bool {
    !departed.contains(photo) && !vanished.contains(photo) && relisting?.dropped.contains(photo) != true
  }

  /// In the order of the list as it now is.
  func passing(_ verdicts: [Verdict]) -> [Int32] {
    guard let relisting else { return verdicts.photos(judged: .yes) }
    return (relisting.order + (relisting.knownCount..<verdicts.count).map(Int32.init)).filter {
      verdicts[Int($0)] == .yes
    }
  }
}
