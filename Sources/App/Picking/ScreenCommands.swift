import Host
import Library
import PhotoCollection
import Photos
import Picker

/// Runs the user's commands that keep the screen, and tells what any command has done to the list and its files.
final class ScreenCommands {
  /// What the controller must do next.
  enum News {
    case event(Event)
    /// These photos' files may have changed, and others' may have too.
    case changed([PhotoID])
  }

  private enum Stage {
    case confirming(FinalCheck)
    case running(SilentRun, [PhotoID])
    case relisting
    case checking(failure: String?)
  }

  var watch: FileWatch
  private let collection: OpenCollection
  private var endings: Mailbox<(isFollower: Bool, ending: SilentRun.Ending)>?
  /// Of the command that keys are waiting for.
  private var stage: Stage?
  /// Looks at files that Esc has given up on. Their answers come first, and say nothing of a later command's files.
  private var abandonedChecks: Int = 0
  /// The command for the `focus` event that is running, and those that are next.
  private var follower: SilentRun?
  private var followers: ArraySlice<ShellCommand> = []

  init(collection: OpenCollection) {
    self.collection = collection
    watch = FileWatch(collection: collection)
  }

  var descriptor: Descriptor? { endings?.descriptor }

  /// A name that begins like an option gets `./`.
  static func command(_ text: Bytes, on photos: [PhotoID], in state: PickerState) -> ShellCommand {
    ShellCommand(
      text, arguments: state.files(of: photos).map { $0.first == 0x2D || $0.first == 0x2B ? Bytes("./") + $0 : $0 })
  }

  func take(_ request: CommandRequest, in state: PickerState) -> [News] {
    switch request {
    case .confirm(let photos):
      let check = FinalCheck(picked: photos.filter(state.rule.presence.holds), shown: state, collection: collection)
      if case .confirming = stage { abandonedChecks += 1 }
      stage = .confirming(check)
      collection.library.send(.reread(Set(check.concerned + check.picked).sorted()))
    case .run(let text, let photos), .reload(let text, let photos):
      let keepsOutput: Bool = if case .reload = request { true } else { false }
      if !keepsOutput { watch.startCommand(on: photos) }
      do {
        stage = .running(
          try start(Self.command(text, on: photos, in: state), keepsOutput: keepsOutput, isFollower: false), photos)
      } catch {
        return end(Self.failure(toStart: error))
      }
    case .follow(let texts, let photo):
      followers = texts.map { Self.command($0, on: [photo], in: state) }[...]
      return follow()
    case .stop: if case .running(let run, _) = stage { run.stop() }
    }
    return []
  }

  /// Takes in the commands that have ended. A table that one has printed must have `fields`.
  func collect(in state: PickerState, needing fields: @autoclosure () -> [String]) -> [News] {
    (endings?.take() ?? []).flatMap { isFollower, ending -> [News] in
      if isFollower {
        follower = nil
        guard ending.status != 0 else { return follow() }
        return [.event(.notice(Notice("On focus: " + Self.failure(of: ending), isWarning: true)))] + follow()
      }
      guard case .running(let run, let photos) = stage else { return [] }
      let failure: String? =
        run.wasStopped ? "Stopped the command" : ending.status == 0 ? nil : Self.failure(of: ending)
      guard let output = ending.output else { return check(photos, in: state, after: failure) }
      guard let failure else {
        stage = .relisting
        collection.library.send(.relist(output, fields: fields()))
        return []
      }
      output.close()
      return end(failure + "; the list is as it was")
    }
  }

  /// The command has ended. Keys wait until the files that it was given have been looked at.
  func check(_ photos: [PhotoID], in state: PickerState, after failure: String?) -> [News] {
    stage = .checking(failure: failure)
    // Where a pair stands for one of its files, the other must not take its place.
    collection.library.send(state.settings.printedPairs == .both ? .partAndReread(photos) : .reread(photos))
    return [.changed(photos)]
  }

  func take(_ event: LibraryEvent, in state: PickerState) -> [News] {
    switch (event, stage) {
    case (.reread, .confirming) where abandonedChecks > 0: abandonedChecks -= 1
    case (.reread, .confirming(let check)):
      stage = nil
      let gone: [PhotoID] = watch.gone(among: check.picked, since: check.shown.photos)
      if let first = gone.first {
        let objection: String = "\(state.photos.list.name(of: first)) has gone"
        return [.event(.filesChecked(gone: gone, back: [])), .event(.filesConfirmed(objection: objection))]
      }
      do { _ = try check.judge() } catch { return [.event(.filesConfirmed(objection: error.message ?? ""))] }
      return [.event(.filesConfirmed(objection: nil))]
    case (.reread, .checking(let failure)): return end(failure)
    case (.relisted(let relisting, _), .relisting): return [.event(.relisted(relisting)), .changed([])] + end(nil)
    case (.relistRefused(let reason), .relisting): return end("Not reloaded: " + reason)
    case (.rows(let rows, _), _):
      let (gone, back) = watch.goneAndBack(among: rows.map(\.photo), in: state)
      return gone.isEmpty && back.isEmpty ? [] : [.event(.filesChecked(gone: gone, back: back))]
    default: break
    }
    return []
  }

  /// A command for the focus gets a moment to end, or it might undo what the user's script does next.
  func finish() {
    if case .running(let run, _) = stage { run.stop() }
    guard let follower, let endings else { return }
    let deadline: Double = Clock.now + 2
    while !endings.take().contains(where: \.isFollower) {
      guard Clock.now < deadline else { return follower.stop() }
      _ = Poll.wait(reading: [endings.descriptor], timeout: deadline - Clock.now)
    }
  }

  static func failure(toStart error: SystemError) -> String { "The command could not start: \(error)" }

  static func failure(status: Int32) -> String { "The command ended with status \(status)" }

  private static func failure(of ending: SilentRun.Ending) -> String {
    failure(status: ending.status) + (ending.complaint.text.trimmed.nonEmpty.map { ": " + $0 } ?? "")
  }

  private func end(_ failure: String?) -> [News] {
    stage = nil
    return [.event(.filesReplaced(watch.endCommand())), .event(.commandEnded(failure: failure))]
  }

  private func follow() -> [News] {
    guard follower == nil, let command = followers.popFirst() else { return [] }
    do { follower = try start(command, keepsOutput: false, isFollower: true) } catch {
      return [.event(.notice(Notice(Self.failure(toStart: error), isWarning: true)))]
    }
    return []
  }

  private func start(_ command: ShellCommand, keepsOutput: Bool, isFollower: Bool) throws(SystemError) -> SilentRun {
    if endings == nil { endings = try Mailbox() }
    return try SilentRun(command, keepsOutput: keepsOutput) { [endings] in endings?.send((isFollower, $0)) }
  }
}
