import Input
import Photos
import Scrolling

extension PickerState {
  /// Applies one event, and returns what must be done about it.
  package mutating func update(_ event: Event, at time: Double) -> [Effect] {
    now = time
    switch event {
    case .key(let key): receive(.key(settings.keymap.resolve(key)))
    case .paste(let text): receive(.paste(text))
    case .mouse(let mouse, let hotspot): if input.wait == nil { handle(mouse, over: hotspot) }
    case .displayChanged(let next):
      let isFirst: Bool = exchange(&display, with: next).size == .zero
      relayout()
      if isFirst {
        viewport.arrive(at: now)
        announceStart()
      }
    case .tick: advanceSlideshowIfDue()
    case .resume: resume()
    case .reply(let reply, let handler): handler(&self, reply)
    case .photosChanged(let table):
      photos = table
      if !classes.areKnown && photos.isListComplete { learnClasses() }
    case .arranged(let next): adopt(next)
    case .suggested(let next): if draft != nil { filterHints.suggest(next) }
    case .expectedArrived(let preselected, let start): welcome(preselected, start: start)
    case .savingChanged(let next): status.setSaving(next)
    case .operating(let progress): showProgress(progress)
    case .commandEnded(let failure): endCommand(failure: failure)
    case .subfoldersFound(let contents): settings.rule.openFolder = contents
    case .relisted(let relisting): adopt(relisting)
    case .filesChecked(let gone, let back): noteFiles(gone: gone, back: back)
    case .filesReplaced(let replaced): deselect(replaced: replaced)
    case .lookingAgain:
      browser.askAgain()
      recheck.noteWhatPasses(in: self)
      beginRecheck()
    case .search(let news): hear(news)
    case .notice(let next): status.show(next)
    case .photosFoundHere: status.notePhotosHere()
    }
    settle()
    return exchange(&effects, with: [])
  }

  /// Lets each part follow what the event has done to the others: first the selection, then the order, then the view.
  private mutating func settle() {
    requestArrangementIfNeeded()
    endRecheckIfDue()
    seekFocus()
    announceFocusIfNew()
    inspector.follow(focus: focusedPhoto)
    inspector.magnifier.follow(isInspecting ? focusedPhoto.flatMap(lookedAroundSphere(of:)) : nil)

    keepZoomOnFace()
    if viewport.isJustified { viewport.updateRows(items: rowItems, at: now) }
    describeSubfoldersInView()
    settings.transitions.track(viewport.scroller, at: now)
  }
}
