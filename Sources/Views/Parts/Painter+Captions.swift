import Arranging
import Geometry
import Graphics
import Model
import Photos
import Picker
import Pixels

/// How much a caption has given up to fit. Each step gives up more than the one before.
enum Brevity: CaseIterable, Comparable {
  case full, noEmptyStars, noExtension, noPairBadge, terse
  /// No label beside a rating, and of a stack only its size.
  case least
}

extension Painter {
  /// The row under a picture: its name, then its marks. The focus turns it into a solid bar.
  /// `neighbours` are the photos that it must be told from. An `outline` runs through the room that is left.
  func caption(
    for photo: PhotoID, among neighbours: [PhotoID], isFocused: Bool, width: Int, opacity: Double = 1,
    outline: CellOutline? = nil
  )
    -> any View
  {
    let isRejected: Bool = knownMarks(of: photo).isRejected
    let style: TextStyle =
      isFocused ? theme.focus : outline?.style ?? TextStyle(theme.shade(opacity * (isRejected ? 0.4 : 0.68)))
    let quiet: TextStyle = isFocused ? TextStyle(theme.shade(0.42)) : TextStyle(theme.shade(opacity * 0.45))
    let chip: (any View)? = classBadge(for: photo, room: (width < 14 ? width : width / 2) - 2)
    let free: Int = Self.room(of: width, beside: [chip])
    let fields: Text? = fieldValues(of: photo, room: free - Self.shortestName - 1).map {
      Text($0, isFocused ? style : TextStyle(theme.shade(opacity * (isRejected ? 0.5 : 0.95))))
    }
    let own: (any View)? = state.settings.caption.map { filled($0, for: photo, style: style) }
    let (name, badges) = fitCaption(of: photo, among: neighbours, width: Self.room(of: free, beside: [fields])) {
      brevity in
      let isPair: Bool = brevity < .noPairBadge && state.photos.list.partner(of: photo) != nil
      return (
        isPair ? Text("+RAW", quiet) : nil, clipBadge(for: photo, style: style, brevity: brevity),
        copyBadge(for: photo, style: style, brevity: brevity) ?? stackBadge(for: photo, style: style, brevity: brevity),
        marksView(
          for: photo, isFocused: isFocused, offersStars: isFocused && width >= 20 && own == nil && !state.hasClasses,
          brevity: brevity)
      )
    }
    var row = Row(spacing: 1) {
      own ?? Text(name, fields == nil || isFocused ? style : quiet).priority(-1)
      if own == nil { badges.pair }
      fields
      if state.view == .list { Text(summary(of: photo), quiet).unsqueezed.priority(-2) }
      if let outline, !isFocused { outline.rule } else { Spacer() }
      badges.clip?.unsqueezed.priority(1)
      badges.stack?.unsqueezed.priority(1)
      badges.marks.unsqueezed.priority(2)
    }
    if let chip {
      row = Row(spacing: 1) {
        row.frame(width: .max, height: 1)
        chip.priority(1)
      }
    }
    return isFocused ? row.frame(width: .max).background(theme.focus) : row
  }

  private typealias Badges = (pair: (any View)?, clip: (any View)?, stack: (any View)?, marks: any View)

  private func fitCaption(of photo: PhotoID, among neighbours: [PhotoID], width: Int, badges: (Brevity) -> Badges) -> (
    name: String, badges: Badges
  ) {
    func room(beside views: [(any View)?]) -> Int { Self.room(of: width, beside: views) }
    func captionName(of named: PhotoID) -> (folder: String?, name: String) {
      self.captionName(of: named, among: neighbours + [photo])
    }
    let own: (folder: String?, name: String) = captionName(of: photo)
    let whole: String = (own.folder.map { $0 + "/" } ?? "") + own.name
    lazy var name = ShortPath(
      folder: own.folder.map { folder in
        let twins = namesakes.others(like: photo, in: state.photos.list).prefix(4)
        return ShortName(whole: folder, neighbours: twins.compactMap { captionName(of: $0).folder })
      }, name: ShortName(whole: own.name, neighbours: neighbours.map { captionName(of: $0).name }))
    for brevity in Brevity.allCases.dropLast() {
      let tried: Badges = badges(brevity)
      let left: Int = room(beside: [tried.pair, tried.clip, tried.stack, tried.marks])
      let text: String = brevity < .noExtension ? whole : name.withoutExtension
      if text.columns <= left { return (text, tried) }
      if brevity == .terse && left >= Self.shortestName { return (name.fitted(to: left), tried) }
    }
    // A photo that looks unrated, or a stack that looks like one photo, would mislead more than a lost name.
    let least: Badges = badges(.least)
    return (name.fitted(to: room(beside: [least.clip, least.stack, least.marks])), least)
  }

  private static func room(of width: Int, beside views: [(any View)?]) -> Int {
    max(
      0,
      views.compactMap { $0?.size(within: Size(width: 1000, height: 1)).width }.reduce(width) { $0 - $1 - min(1, $1) })
  }

  /// Room for a camera's frame number.
  private static let shortestName: Int = 4

  /// Returns the title, with the file's name after it if a neighbour has the same title.
  func title(of photo: PhotoID, among neighbours: [PhotoID]) -> String? {
    guard let title = knownMarks(of: photo).title?.nonEmpty else { return nil }
    let isShared: Bool = neighbours.contains { $0 != photo && knownMarks(of: $0).title == title }
    return isShared ? title + " · " + state.photos.list.name(of: photo) : title
  }

  private func captionName(of photo: PhotoID, among neighbours: [PhotoID]) -> (folder: String?, name: String) {
    let list: PhotoList = state.photos.list
    guard state.view != .list else {
      return (Bytes(list.id(of: photo).folderPrefix.dropLast()).text.nonEmpty, list.name(of: photo))
    }
    if let title = title(of: photo, among: neighbours) { return (nil, title) }
    let others: [Bytes] = namesakes.others(like: photo, in: list).prefix(16).map(list.id(of:))
    return (others.isEmpty ? nil : Namesakes.tellingFolder(of: list.id(of: photo), among: others), list.name(of: photo))
  }

  /// What a photo is among its copies. A closed stack's size matters more.
  func copyBadge(for photo: PhotoID, style: TextStyle, brevity: Brevity = .full) -> (any View)? {
    guard let role = state.arrangement.copies?.role(of: photo),
      state.comparison != nil || state.arrangement.stack(with: photo).map(state.arrangement.isOpen) != false
    else { return nil }
    let kept: TextStyle = style.background == nil ? TextStyle(theme.color(ofLabel: "Green", on: theme.backdrop)) : style
    switch role {
    case .original: return Text(brevity < .terse ? "original" : "orig", kept)
    case .link: return Text(brevity < .terse ? "same file" : "same", kept)
    case .leftAlone: return Text(brevity < .terse ? "left alone" : "left", kept)
    case .holds(let kinds):
      let first: String = kinds[0].words + (kinds.count > 1 ? " +\(kinds.count - 1)" : "")
      let noun: Substring = first.hasPrefix("a ") ? first.dropFirst(2) : first[...]
      return Text(brevity < .noExtension ? "holds " + first : brevity < .least ? "+" + noun : "more", kept)
    case .extra: return brevity < .noExtension ? Text("extra", style.background == nil ? theme.faint : style) : nil
    }
  }

  /// The label and the rating. Empty stars mean unrated, so a rating that is not known has none.
  func marksView(for photo: PhotoID, isFocused: Bool, offersStars: Bool, brevity: Brevity = .full) -> any View {
    let marks = knownMarks(of: photo)
    let failure = state.photos.marks(of: photo).rating.failure
    let style: RatingStyle = state.settings.ratingStyle
    let ground: Color = isFocused ? theme.ink : theme.backdrop
    let lit = TextStyle(theme.star(on: ground))
    return Row(spacing: 1) {
      if let label = marks.label?.nonEmpty, brevity < .least || marks.rating ?? 0 == 0 {
        Text(sign(ofLabel: label), TextStyle(theme.color(ofLabel: label, on: ground)))
      }
      if marks.isRejected {
        Text("✕", TextStyle(isFocused ? theme.backdrop : theme.ink, .bold))
      } else if failure?.kind == .unreadable {
        Text("★?", lit.bold)
      } else if let rating = failure == nil ? marks.rating : 0,
        rating > 0
          || (offersStars && brevity == .full && style == .stars && !state.settings.isReadOnly)
      {
        if brevity >= .terse && style == .stars && rating > 2 {
          Text("★\(rating)", lit)
        } else {
          RatingView(
            rating: rating, style: style, on: lit, off: TextStyle(theme.shade(isFocused ? 0.5 : 0.4)),
            showsEmpty: brevity == .full, hotspot: { .star(photo, $0) })
        }
      }
    }
  }

  /// A video's length, a panorama's width, or the mark of a photo that moves or is damaged.
  func clipBadge(for photo: PhotoID, style: TextStyle, brevity: Brevity = .full) -> (any View)? {
    let strong = TextStyle(style.background == nil ? theme.ink : style.foreground, .bold)
    if state.photos.isCutShort(photo) {
      let alarm = TextStyle(theme.color(ofLabel: "Red", on: theme.backdrop), .bold)
      return Text(brevity < .least ? "damaged" : "!", style.background == nil ? alarm : strong)
    }
    switch state.photos.kind(of: photo).known {
    case .video:
      let length: String? =
        brevity == .least ? nil : state.photos.cell(.duration, of: photo).known?.number.map { playingTime(max(1, $0)) }
      return Text("►" + (length.map { (brevity < .terse ? " " : "") + $0 } ?? ""), strong)
    case .live: return Text(brevity < .terse ? "◎ LIVE" : "◎", style)
    case .motion: return Text(brevity < .terse ? "◎ MOTION" : "◎", style)
    case .photo, .graphic, nil: return panoramaBadge(for: photo, style: strong, brevity: brevity)
    }
  }

  /// How many degrees a look-around panorama spans, or how many times as wide as high a flat one is.
  private func panoramaBadge(for photo: PhotoID, style: TextStyle, brevity: Brevity) -> (any View)? {
    guard state.view != .list, state.photos.isPanorama(photo).known == true,
      let size = state.photos.size(of: photo).known
    else { return nil }
    let aspect: Double = Extent(size).aspect
    let degrees: Int? = state.photos.sphere(of: photo).known.flatMap { $0 }.map {
      Int(($0.coverage.width * 360).rounded())
    }
    let span: String = degrees.map { "\($0)°" } ?? String(max(aspect, 1 / aspect), places: 1) + ":1"
    return Text((aspect < 1 ? "↕" : "↔") + (brevity < .terse ? " " + span : ""), style)
  }

  /// A dot, or its first letter where the terminal cannot show its colour.
  func sign(ofLabel label: String) -> String {
    surroundings.profile.colors < .indexed || surroundings.profile.graphics == .ascii ? "[\(label.prefix(1))]" : "●"
  }

  /// How many frames a closed stack has, and how many are selected or rejected; or how a member stands against the best.
  func stackBadge(for photo: PhotoID, style: TextStyle, brevity: Brevity = .full) -> (any View)? {
    guard let members = state.arrangement.stack(with: photo) else { return nil }
    let isTerse: Bool = brevity >= .terse
    let sign: String = isTerse ? "▣" : "▣ "
    guard state.arrangement.isOpen(members) || state.comparison != nil else {
      let selected: Int = members.count(where: state.selection.contains)
      let rejected: Int = members.count { knownMarks(of: $0).isRejected }
      let kind: SeriesKind = state.arrangement.stacks.kind(of: photo) ?? .burst
      let name: String = kind == .burst ? "" : " " + kind.rawValue
      let tallies: String = (selected > 0 ? " ✓\(selected)" : "") + (rejected > 0 ? " ✕\(rejected)" : "")
      return Text(
        sign + "\(members.count)" + (brevity == .least ? "" : name + tallies),
        TextStyle(style.background == nil ? theme.ink : style.foreground, .bold)
      )
      .hotspot(.action(.openStack))
    }
    if let kind = state.arrangement.stacks.kind(of: photo), kind.needsEveryFrame {
      let place: Int = state.arrangement.stacks.inOrderTaken(members).firstIndex(of: photo) ?? 0
      return Text(sign + (isTerse ? "" : kind.rawValue + " ") + "\(place + 1)/\(members.count)", style)
    }
    // Under `!is:best` the frame to measure against is hidden.
    let frames: [PhotoID] =
      state.rule.query.excludesBest ? state.arrangement.stacks.members(with: photo) ?? members : members
    // A rank would be read as a verdict on the rough picture above it.
    let isMeasured: Bool = frames.allSatisfy {
      !state.photos.sharpness(of: $0).isPending && !state.photos.seen(.faces, in: $0).isPending
    }
    guard !roughPhotos.contains(photo), isMeasured else { return Text(sign + "…", style) }
    let merits: [FrameMerit] = FrameMerit.of(frames, in: state.photos)
    guard let best = merits.max(), let own = frames.firstIndex(of: photo).map({ merits[$0] }), own.sharpness != nil
    else {
      return Text(sign + "?", style)
    }
    func colored(_ words: String, _ color: TextStyle) -> any View {
      Text(sign + words, style.background == nil ? color : style)
    }
    if own.blinks > best.blinks { return colored(isTerse ? "blink" : "eyes closed", theme.warning) }
    if best.sharpestFace != nil && own.sharpestFace == nil { return colored("no face", style) }
    guard own >= best else {
      let share: Double = (own.sharpestFace ?? own.sharpness ?? 0) / max(1e-9, best.sharpestFace ?? best.sharpness ?? 0)
      return colored("\(min(99, Int(100 * share)))%" + (isTerse ? "" : " as sharp"), style)
    }
    let title: String =
      isTerse ? "best" : own.blinks > 0 ? "best, eyes closed" : own.sharpestFace == nil ? "sharpest" : "best face"
    return colored(title, TextStyle(theme.color(ofLabel: "Green", on: theme.backdrop)))
  }

  private func summary(of photo: PhotoID) -> String {
    let parts: [String?] = [
      knownMarks(of: photo).title?.nonEmpty, describe(.camera, of: photo), describe(.taken, of: photo),
      state.photos.isPanorama(photo).known == true ? "panorama" : nil,
    ]
    return parts.compactMap { $0.map { "· " + $0 } }.joined(separator: " ")
  }
}
