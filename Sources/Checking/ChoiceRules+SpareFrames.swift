import Arranging
import Model
import Photos

// A selected spare outlasts its filter and its run. It is then judged against the frame that was to stay.
extension ChoiceRules {
  func lossOfKeeper(of photo: PhotoID) -> String? {
    if choice.chosenKeepers.contains(photo) && !now.marks(of: photo).knownFields.isRejected {
      return
        "\(name(of: photo)) is the frame that was to stay for its selected spares; deselect it, or reject it if it should go too"
    }
    guard let keeper = choice.spareFrames[photo] else { return nil }
    if let failure = now.stackChoices.failure ?? [photo, keeper].compactMap({ now.marks(of: $0).rest.failure }).first,
      !now.isMissing(keeper)
    {
      return "cannot be sure of the answer: \(failure.reason)"
    }
    return reasonToKeep(photo, inPlaceOf: keeper).map { "\(name(of: photo)) is no longer a spare frame, since \($0)" }
  }

  private func reasonToKeep(_ photo: PhotoID, inPlaceOf keeper: PhotoID) -> String? {
    let own: Marks = now.marks(of: photo).knownFields
    // A burst that is all rejected and all chosen goes in any order.
    if own.isRejected && choice.chosenKeepers.contains(keeper) { return nil }
    if now.isMissing(keeper) || !now.replacements(of: keeper, since: seen.identities(of: keeper)).isEmpty {
      return "\(name(of: keeper)) has gone"
    }
    guard !own.isRejected else { return nil }
    let stack: StackChoice? = now.stackChoice(of: photo)
    if now.isKeeper(photo) || now.isKeeper(keeper) || stack != now.stackChoice(of: keeper)
      || stack?.kind.needsEveryFrame == true
    {
      return "its stack has been settled, split or joined"
    }
    let kept: Marks = now.marks(of: keeper).knownFields
    if kept.isRejected { return "\(name(of: keeper)) has been rejected" }
    let isRival: Bool = own.rating ?? 0 > kept.rating ?? 0 || Stacks.rivals(of: keeper, among: [photo], in: now) != []
    return isRival ? "it is marked as highly as \(name(of: keeper))" : nil
  }
}
