import PhotoCollection
import Photos
import Scrolling

/// A search by meaning, until the model has understood it. From then on the rule has it.
package struct Searching: Sendable {
  package internal(set) var pending: Search?
  /// The last that was heard of the model.
  package internal(set) var missingBytes: Int?
  var isModelReady: Bool = false
  /// Whether the pending search is the options' own, without which the run is pointless.
  var isFromOptions: Bool = false
  /// Where Esc goes back to.
  var place: (photo: PhotoID, position: Int, scroller: Scroller)?
  /// The photo that has been kept from moving while results arrived.
  var heldPhoto: PhotoID?
}

extension PickerState {
  /// While a search is typed, the stored vectors are fetched.
  var preparesSearch: Bool {
    guard searching.isModelReady else { return false }
    return if case .search = sheet { true } else { searching.pending != nil }
  }

  /// Keys that act on a photo were typed for the finished ranking, so they wait for all of it.
  var hasSearchResults: Bool {
    guard searching.pending == nil, !isArrangementBehind else { return false }
    return isAnswerFinal || (arrangement.coverage?.done != 0 && !holdsKeysForPhotos)
  }

  mutating func askWhatToSearch() {
    sheet = .search(SearchPrompt(text: settings.rule.search?.search.text ?? ""))
    effects.append(.search(.prepare))
  }

  mutating func searchForLikeness() {
    let examples: [PhotoID] = actedOn
    closeComparison()
    if !examples.isEmpty { begin(.like(examples.map(photos.list.id(of:)))) }
  }

  mutating func begin(_ search: Search, from photo: PhotoID? = nil) {
    if settings.rule.search == nil {
      searching.place = (photo ?? focusedPhoto).map { ($0, focus, scroller) }
    }
    searching.pending = search
    typeahead.wait = .search
    effects.append(.search(.interpret(search)))
  }

  /// Esc before the first results.
  mutating func stopWaitingForSearch() {
    if searching.pending == nil && typeahead.held.isEmpty { leaveSearch() }
    dropPendingSearch()
    giveUp(saying: Notice("Gave up waiting"))
  }

  mutating func leaveSearch() {
    guard settings.rule.search.take() != nil else { return }
    aim = searching.place.map { .onceArranged($0.photo) } ?? .top
    searching.heldPhoto = nil
  }

  mutating func hear(_ news: SearchNews) {
    switch news {
    case .modelReady: (searching.isModelReady, searching.missingBytes) = (true, nil)
    case .modelMissing(let bytes):
      searching.missingBytes = bytes
      guard let search = searching.pending else { return }
      dropPendingSearch()
      typeahead = Typeahead()
      sheet = .modelOffer(ModelOffer(search: search, bytes: bytes))
    case .modelFailed(let reason):
      searching.isModelReady = false
      // At the prompt it would be hidden, and Enter brings it again.
      if searching.pending != nil || settings.rule.search != nil { refuseSearch(reason) }
      leaveSearch()
    case .refused(let search, let reason): if search == searching.pending { refuseSearch(reason) }
    case .understood(let target, let remark):
      guard target.search == searching.pending else { return }
      (searching.pending, searching.isFromOptions, searching.heldPhoto) = (nil, false, nil)
      settings.rule.search = target
      if case .start = aim {} else { aim = .top }
      if let remark { warn(remark.capitalizedStart) }
    case .notKept(let reason): warn("What is searched cannot be kept for next time: \(reason)")
    case .downloading(let progress):
      guard case .modelOffer(var offer) = sheet, case .downloading = offer.stage else { return }
      offer.stage = .downloading(progress)
      sheet = .modelOffer(offer)
    case .downloaded(let failure):
      guard case .modelOffer(var offer) = sheet else { return }
      offer.stage = .asking(failure: failure)
      sheet = failure == nil ? nil : .modelOffer(offer)
      if failure == nil { begin(offer.search) }
    case .vectors: break
    }
  }

  /// Once the user has pressed a key, the focused photo keeps its very place while results arrive around it.
  mutating func holdingFocus(in next: Arrangement) -> Arrangement {
    guard aim == .user, let target = settings.rule.search, arrangement.search == target, next.search == target,
      arrangement.revision >= arranging.queryRevision, let photo = arrangement.photo(at: focus),
      arrangement.completeness.isWaiting || photo == searching.heldPhoto
    else { return next }
    searching.heldPhoto = photo
    return next.moving(photo, to: focus)
  }

  /// It takes its true place once the search is over and the focus has left it.
  mutating func releaseHeldPhotoIfLeft() {
    guard let held = searching.heldPhoto, held != focusedPhoto, !arrangement.completeness.isWaiting else { return }
    searching.heldPhoto = nil
    effects.append(.arrange)
  }

  /// After a search, the view scrolls back as well, if it is laid out as it was.
  mutating func returnToPlaceBeforeSearch() {
    guard settings.rule.search == nil, searching.pending == nil, let place = searching.place.take(),
      place.photo == focusedPhoto, place.position == focus, place.scroller.layout == scroller.layout,
      place.scroller.mode == scroller.mode
    else { return }
    scroller = place.scroller
  }

  /// A search hides nothing, so all that is shown is all the photos, and that is seldom what is meant.
  mutating func meansAllDespiteSearch(_ action: Action) -> Bool {
    guard settings.rule.search != nil, refusedAction != action else { return true }
    refusedAction = action
    let again: String = (settings.keymap.keys(for: action).first ?? lastKey)?.name ?? ""
    let which: String = action == .invert && !selection.isEmpty ? "the others" : "\(arrangement.count)"
    giveUp(saying: Notice("A search only ranks: \(again) again selects all \(which), alike or not", isWarning: true))
    return false
  }

  /// Says so if it is.
  mutating func isOrderSetBySearch() -> Bool {
    if settings.rule.search != nil { warn("The search sets the order: \(settings.keymap.name(of: .back)) leaves it") }
    return settings.rule.search != nil
  }

  private mutating func dropPendingSearch() {
    guard searching.pending.take() != nil else { return }
    searching.isFromOptions = false
    effects.append(.search(.interpret(nil)))
  }

  private mutating func refuseSearch(_ reason: String) {
    if searching.isFromOptions { return finish(.failed(reason)) }
    dropPendingSearch()
    giveUp(saying: Notice("Cannot search: \(reason)", isWarning: true))
  }
}
