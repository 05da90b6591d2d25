import App
import Arranging
import Host
import LibraryAPI
import Model
import Photos
import Remote

/// Takes bytes as either end of a link would. What passes for sound goes on into the app's table.
final class LinkTarget: LibraryConnection {
  let descriptor = Descriptor.standardInput
  private var waiting: [LibraryEvent] = []

  func send(_ call: Call) {}
  func dequeueEvents() -> [LibraryEvent] { exchange(&waiting, with: []) }

  func take(_ bytes: Bytes) {
    let collection = OpenCollection(OpenedList(), in: LibraryClient(self))
    var unframer = Unframer()
    unframer.append(bytes)
    while let piece = try? unframer.next() {
      guard case .message(let coded) = piece else { continue }
      if case .call(let call)? = try? coded.decode(NearMessage.self) { _ = call.request.isSound(among: 3) }
      switch try? coded.decode(FarMessage.self) {
      case .event(let event)? where event.isSound(among: collection.table.count): waiting.append(event)
      case .picture(_, let picture)?: _ = picture.news
      default: break
      }
      _ = collection.collect()
    }
    let table = collection.table
    var arranger = Arranger()
    var rule = ArrangementRule()
    rule.wantsStacks = true
    for column in PhotoColumn.all where table.count > 0 {
      _ = table.cell(column, of: 0).known.map { column.detail?.describe($0) }
      rule.sort = column
      _ = arranger.arrange(ArrangementInput(table: table, rule: rule))
    }
  }
}
