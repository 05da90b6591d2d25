import Model
import Photos

/// The photos that must be looked into before an answer is final. It is slow work, so no others are.
package struct UnreadContents: Sendable {
  package let content: Content
  /// In the order in which they are wanted.
  package let photos: [PhotoID]
  /// How many there were when this work began.
  let total: Int

  /// Returns nil if nothing is lacking. One content comes at a time, since it may spare many photos the next.
  init?(
    for input: ArrangementInput, verdicts: [Verdict], passing: [Int32], stacks: Stacks, after earlier: UnreadContents?
  ) {
    let rule: ArrangementRule = input.rule
    let wants: [(content: Content, photos: () -> [Int32])] =
      rule.query.sources.contents.map { ($0, { verdicts.photos(judged: .pending) }) }
      + rule.contentsOfPassing.map { ($0, { passing }) }
      + (rule.isStacking ? [(.faces, { stacks.needingFaces.map(Int32.init) })] : [])
    for want in wants where input.table.readers[want.content].known != nil {
      let lacking: [PhotoID] = want.photos().lazy.map(Int.init).filter { input.table.lacks(want.content, in: $0) }
      guard !lacking.isEmpty else { continue }
      content = want.content
      photos = lacking
      total = max(lacking.count, earlier?.content == want.content ? earlier?.total ?? 0 : 0)
      return
    }
    return nil
  }

  var progress: Progress { Progress(task: content.task, done: total - photos.count, total: total) }
}
