import Host
import LibraryAPI
import Model
import Photos
import Picker

/// Runs the user's commands once their photos have passed the check, and tells what they have done to the list.
final class ScreenCommands {
  /// What the controller must do next.
  enum News {
    case event(Event)
    /// These photos' files may have changed, and others' may have too.
    case changed([PhotoID])
  }

  /// How far the command that keys are waiting for has got.
  private enum Stage {
    case checking(number: Int)
    case running(SilentRun, [PhotoID])
    /// It has the terminal, or its files or its output are being looked at.
    case finishing
    case ended(failure: String?)
  }

  var watch: FileWatch
  private let collection: OpenCollection
  private let settings: Settings
  private var endings: Mailbox<(isFollower: Bool, ending: SilentRun.Ending)>?
  /// Why programs that were launched have failed.
  private var launchFailures: Mailbox<String>?
  private var stage: Stage?
  private var checkCount: Int = 0
  private var news: [News] = []
  private var terminalCommand: (command: ShellCommand, photos: [PhotoID])?
  /// The command for the `focus` event that is running, and those that are next.
  private var follower: SilentRun?
  private var followers: ArraySlice<ShellCommand> = []
  private var followCount: Int = 0

  init(collection: OpenCollection, settings: Settings) {
    self.collection = collection
    self.settings = settings
    watch = FileWatch(collection: collection)
  }

  var descriptors: [Descriptor] { [endings?.descriptor, launchFailures?.descriptor].compactMap { $0 } }

  /// The watch must have seen the rows that came with the command's end before this is called.
  func dequeueNews() -> [News] {
    if case .ended(let failure) = stage {
      stage = nil
      news += [.event(.filesReplaced(watch.endCommand())), .event(.commandEnded(failure: failure))]
    }
    return exchange(&news, with: [])
  }

  func handle(_ request: CommandRequest) {
    switch request {
    case .run(let text, let kind, let choice): check(choice, thenRun: text, as: kind)
    case .follow(let texts, let choice):
      followCount += 1
      followers = []
      collection.library.check(choice, for: .runCommand) { [unowned self, number = followCount] cleared, _ in
        guard number == followCount, !cleared.photos.isEmpty else { return }
        followers = texts.map { cleared.command($0, in: collection.table.list) }[...]
        follow()
      }
    case .launch(let launcher, let choice):
      if let host = collection.table.list.traits.host {
        return warn("This file is on \(host). Copy it here to open it in another program.")
      }
      collection.library.check(choice, for: .runCommand) { [unowned self] cleared, report in
        guard let photo = cleared.photos.first else { return warn(report.objections.first?.reason ?? "") }
        let clip: Bytes? = launcher == .player ? collection.table.liveVideo(of: photo).known.flatMap { $0 } : nil
        if launchFailures == nil { launchFailures = try? Mailbox() }
        let file: Bytes = clip ?? cleared.files(of: photo, in: collection.table.list)[0]
        launcher.launch(on: file) { [launchFailures] in launchFailures?.send($0) }.map(warn)
      }
    case .stop:
      if case .running(let run, _) = stage { run.stop() }
      if case .checking = stage { end("Stopped the command before it began") }
    }
  }

  /// Runs the command that is waiting for the terminal, if there is one. `lend` gives the terminal up for that long.
  func runOnTerminal(lend: (() -> Void) -> Void) {
    guard let (command, photos) = terminalCommand.take() else { return }
    var failure: String?
    lend {
      do throws(SystemError) {
        if case let status = try command.runOnTerminal(), status != 0 { failure = Self.failure(status: status) }
      } catch {
        failure = Self.failure(toStart: error)
      }
    }
    lookAgain(at: photos, after: failure)
  }

  /// Deals with the commands that have ended.
  func collectEndings() {
    for failure in launchFailures?.dequeue() ?? [] { warn(failure) }
    for (isFollower, ending) in endings?.dequeue() ?? [] {
      if isFollower {
        follower = nil
        if ending.status != 0 { warn("On focus: " + Self.failure(of: ending)) }
        follow()
      } else if case .running(let run, let photos) = stage {
        let failure: String? =
          run.wasStopped ? "Stopped the command" : ending.status == 0 ? nil : Self.failure(of: ending)
        if let output = ending.output {
          relist(from: output, unless: failure)
        } else {
          lookAgain(at: photos, after: failure)
        }
      }
    }
  }

  /// A command for the focus gets a moment to end, or it might undo what the user's script does next.
  func finish() {
    if case .running(let run, _) = stage { run.stop() }
    stage = nil
    followCount += 1
    guard let follower, let endings else { return }
    let deadline: Double = Clock.now + 2
    while !endings.dequeue().contains(where: \.isFollower) {
      guard Clock.now < deadline else { return follower.stop() }
      _ = Poll.wait(reading: [endings.descriptor], timeout: deadline - Clock.now)
    }
  }

  /// A reload is how the user asks for what has changed, so it runs even if some photos fail the check, without those.
  private func check(_ choice: Choice, thenRun text: Bytes, as kind: CommandRequest.Kind) {
    checkCount += 1
    stage = .checking(number: checkCount)
    let shown: PhotoTable = collection.table
    collection.library.check(choice, for: .runCommand) { [unowned self, number = checkCount] cleared, report in
      guard case .checking(number) = stage else { return }
      if kind != .reload {
        news.append(.event(.filesChecked(gone: watch.gone(among: choice.photos, since: shown), back: [])))
        if let first = report.objections.first { return end("Not run: " + first.reason) }
        watch.startCommand(on: cleared.photos)
      }
      let command: ShellCommand = cleared.command(text, in: collection.table.list)
      guard kind != .onTerminal else {
        stage = .finishing
        terminalCommand = (command, cleared.photos)
        return
      }
      do throws(SystemError) {
        stage = .running(try start(command, keepsOutput: kind == .reload, isFollower: false), cleared.photos)
      } catch {
        end(Self.failure(toStart: error))
      }
    }
  }

  /// Keys wait until the files that the command was given have been looked at.
  private func lookAgain(at photos: [PhotoID], after failure: String?) {
    stage = .finishing
    // Where a pair stands for one of its files, the other must not take its place.
    collection.library.send(.reread(photos, partingBrokenPairs: settings.printedPairs == .both)) { [unowned self] _ in
      end(failure)
    }
    news.append(.changed(photos))
  }

  private func relist(from output: Bytes, unless failure: String?) {
    if let failure { return end(failure + ". The list is as it was.") }
    stage = .finishing
    let fields: [String] = settings.fieldNames + (collection.tableNeeds?.fields ?? [])
    collection.library.send(.relist(output, fields: fields)) { [unowned self] reply in
      guard case .relisted(let relisting, _, _) = reply else { return end("Not reloaded: \(reply.refusal ?? "")") }
      news += [.event(.relisted(relisting)), .changed([])]
      end(nil)
    }
  }

  private func end(_ failure: String?) { stage = .ended(failure: failure) }

  private func follow() {
    guard follower == nil, let command = followers.popFirst() else { return }
    do { follower = try start(command, keepsOutput: false, isFollower: true) } catch {
      warn(Self.failure(toStart: error))
    }
  }

  private func start(_ command: ShellCommand, keepsOutput: Bool, isFollower: Bool) throws(SystemError) -> SilentRun {
    if endings == nil { endings = try Mailbox() }
    return try SilentRun(command, keepsOutput: keepsOutput) { [endings] in endings?.send((isFollower, $0)) }
  }

  private func warn(_ text: String) { news.append(.event(.notice(Notice(text, isWarning: true)))) }

  private static func failure(toStart error: SystemError) -> String { "The command could not start: \(error)" }
  private static func failure(status: Int32) -> String { "The command ended with status \(status)" }

  private static func failure(of ending: SilentRun.Ending) -> String {
    failure(status: ending.status) + (ending.complaint.text.trimmed.nonEmpty.map { ": " + $0 } ?? "")
  }
}
