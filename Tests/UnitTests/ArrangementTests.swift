import Arranging
import Geometry
import Model
import Photos
import Pixels
import Querying
import TestSupport
import Testing

/// The truth about one photo, and how much of it has arrived.
private struct ModelPhoto {
  let name: String
  let failure: ReadFailure.Kind?
  let second: Int?
  let camera: String?
  let bytes: Int
  let look: UInt64
  let sharpness: Double
  var marks: Marks
  var arrived: Sources = []

  init(_ number: Int, _ random: inout SeededRandom) {
    name = "\(random.pick(["a", "B", "cat", "keep"]))\(random.below(30)).\(random.pick(["jpg", "png"]))"
    failure = random.below(12) == 0 ? random.pick([.notAPhoto, .notAPhoto, .unreadable]) : nil
    second = random.below(8) == 0 ? nil : random.below(3) * 86_400 + number / 4 * 10 + random.below(3)
    camera = random.pick(["Canon", "NIKON", nil])
    bytes = 1000 * random.below(4)
    look = Bytes("\(number / 8)").stableHash()
    sharpness = Double(random.below(4))
    marks = Marks(rating: random.below(7) - 1, label: "", title: random.pick(["", "", "Keep it"]), note: "")
  }

  var taken: Timestamp? { second.flatMap { Timestamp(secondsSince1970: 1_717_200_000 + $0) } }

  func knows(_ sources: Sources) -> Bool { failure == nil && arrived.isSuperset(of: sources) }

  func row(_ photo: PhotoID, of sources: Sources) -> PhotoRow {
    var whole = PhotoRow(photo, taken: taken?.iso, camera: camera, bytes: bytes, marks: marks)
    whole.likeness = .known(Likeness(bits: look))
    whole.sharpness = .known(sharpness)
    if let failure { whole = PhotoRow(photo, failing: failure) }
    if !sources.contains(.marks) { whole.marks = .pending }
    if !sources.contains(.likeness) { whole.likeness = .pending }
    if !sources.contains(.sharpness) { whole.sharpness = .pending }
    return whole
  }
}

/// The arrangement, worked out plainly from the photos that have arrived. Only the grouping is the product's own.
private struct Model {
  var photos: [ModelPhoto]
  var selected: Set<PhotoID> = []
  /// Under `!is:best`, the selection with which the query began.
  var held: (query: Query, selected: Set<PhotoID>)?

  static let terms = [
    "keep", "cat", "rating>=3", "rating<1", "is:rejected", "camera:nik", "size>1K", "ext:png", "taken:2024-06-02",
    "is:selected", "is:best",
  ]

  /// Nil is not known.
  func holds(_ term: String, _ id: PhotoID, stacks: Stacks, isGrouped: Bool) -> Bool? {
    if term.hasPrefix("!") {
      return holds(String(term.dropFirst()), id, stacks: stacks, isGrouped: isGrouped).map { !$0 }
    }
    let photo = photos[id]
    let marks = photo.knows(.marks) ? photo.marks : nil
    let facts = photo.knows(.header) ? photo : nil
    switch term {
    case "keep", "cat":
      return photo.name.contains(term) ? true : marks.map { $0.title?.lowercased().contains(term) == true }
    case "rating>=3": return marks?.rating.map { $0 >= 3 }
    case "rating<1": return marks?.rating.map { $0 < 1 }
    case "is:rejected": return marks?.isRejected
    case "camera:nik": return facts.map { $0.camera == "NIKON" }
    case "size>1K": return facts.map { $0.bytes > 1000 }
    case "ext:png": return photo.name.hasSuffix("png")
    case "taken:2024-06-02": return facts.map { $0.taken?.day == 20_240_602 }
    case "is:selected": return selected.contains(id)
    default:
      guard isGrouped, facts != nil else { return nil }
      guard let members = stacks.members(with: id) else { return true }
      return members.allSatisfy { photos[$0].knows([.marks, .sharpness]) } ? cover(of: members) == id : nil
    }
  }

  func cover(of members: [PhotoID]) -> PhotoID? {
    let kept = members.filter { !(photos[$0].knows(.marks) && photos[$0].marks.isRejected) }
    func sharpness(_ id: PhotoID) -> Double { photos[id].knows(.sharpness) ? photos[id].sharpness : -1 }
    func stars(_ id: PhotoID) -> Int { photos[id].knows(.marks) ? photos[id].marks.rating ?? 0 : 0 }
    let eligible = kept.isEmpty ? members : kept
    let chosen = eligible.filter((held?.selected ?? selected).contains)
    return (chosen.isEmpty ? eligible : chosen).sorted().max { (stars($0), sharpness($0)) < (stars($1), sharpness($1)) }
  }

  func sorted(_ count: Int, by rule: ArrangementRule) -> [PhotoID] {
    func rank(_ text: String, among texts: [String]) -> Double {
      let distinct = Set(texts).map { Bytes($0) }
      return Double(naturalOrder(of: distinct).firstIndex { distinct[$0] == Bytes(text) } ?? -1)
    }
    let names = Dictionary(uniqueKeysWithValues: Set(photos.map(\.name)).map { ($0, $0) })
    let nameRanks = rule.sort == .fileName ? names.mapValues { rank($0, among: Array(names.keys)) } : [:]
    let values: [Double?] = photos.prefix(count).enumerated().map { id, photo in
      switch rule.sort.name {
      case "given": Double(id)
      case "name": nameRanks[photo.name]
      case "taken": photo.knows(.header) ? photo.second.map(Double.init) : nil
      case "camera": photo.knows(.header) ? photo.camera.map { $0 == "Canon" ? 0 : 1 } : nil
      case "rating": photo.knows(.marks) ? photo.marks.rating.map(Double.init) : nil
      default: photo.knows(.sharpness) ? photo.sharpness : nil
      }
    }
    let keys = values.map { value in value.map { rule.isReversed ? -$0 : $0 } ?? .infinity }
    return (0..<count).sorted { (keys[$0], $0) < (keys[$1], $1) }
  }

  func arrange(_ terms: [String], _ rule: ArrangementRule, in table: PhotoTable) -> (
    passing: [PhotoID], shown: [PhotoID]
  ) {
    let stacks = rule.isStacking ? Stacks(of: table) : Stacks()
    let isGrouped =
      table.isListComplete && photos.allSatisfy { $0.arrived.contains(.likeness) } && stacks.uncompared.isEmpty
    let passing = sorted(table.count, by: rule).filter { id in
      terms.allSatisfy { holds($0, id, stacks: stacks, isGrouped: isGrouped) == true }
    }
    let byStack = Dictionary(grouping: passing) { stacks.index(of: $0) ?? -1 - $0 }
    let shown = passing.flatMap { id -> [PhotoID] in
      guard let members = byStack[stacks.index(of: id) ?? -1 - id], members.first == id else { return [] }
      return members.contains(where: rule.openedPhotos.contains) ? members : [cover(of: members) ?? -1]
    }
    return (passing, shown)
  }
}

@Suite struct ArrangementTests {
  /// Random collections arrive in random pieces, while the user rates, selects and changes the rule.
  @Test(arguments: 0..<60) func theIncrementalArrangementIsThePlainOneAndShowsNothingThatTheFullAnswerLacks(seed: Int)
    throws
  {
    var random = SeededRandom(seed: seed)
    var model = Model(photos: (0..<random.pick([3, 40, 600])).map { ModelPhoto($0, &random) })
    var collection = PhotoCollection()
    collection.table.setReader(noFaceModels, for: .faces)
    var selection = Selection()
    var arranger = Arranger()
    var rule = ArrangementRule()
    var terms: [String] = []
    func arrive(
      _ sources: Sources, of ids: some Sequence<PhotoID>, in model: inout Model, _ collection: inout PhotoCollection
    ) {
      collection.learn(ids.map { model.photos[$0].row($0, of: sources) }, saveCount: 0)
      for id in ids { model.photos[id].arrived.formUnion(sources.withPrerequisites) }
    }
    func list(upTo count: Int, in collection: inout PhotoCollection) {
      let listed = collection.table.count
      collection.table.append(PhotoBlock(first: listed, (listed..<count).map { "\($0)/" + model.photos[$0].name }))
      if count == model.photos.count { collection.table.completeList() }
    }
    func compareFrames(in collection: inout PhotoCollection) {
      let answers = Stacks(of: collection.table).uncompared.map {
        ($0.key, $0.files.first.inode % 4 != 0 ? 0 : $0.answerIfUnreadable)
      }
      collection.table.addComparedFrames(Dictionary(answers) { $1 })
    }
    let everything: Sources = [.header, .marks, .likeness, .sharpness]
    for step in 0..<40 {
      let count = collection.table.count
      switch step == 0 ? 0 : step == 30 ? 9 : random.below(8) {
      case 0:
        terms = (0..<random.below(3)).map { _ in random.pick(["", "!"]) + random.pick(Model.terms) }
        rule.query = try Query(parsing: terms.joined(separator: " "))
        if random.below(2) == 0 { rule.sort = random.pick([.given, .fileName, .taken, .camera, .rating, .sharpness]) }
        if random.below(3) == 0 { rule.isReversed.toggle() }
        rule.wantsStacks = random.below(3) == 0
        rule.openedPhotos = [random.below(model.photos.count)]
      case 1, 2: list(upTo: min(model.photos.count, count + 1 + random.below(model.photos.count)), in: &collection)
      case 3 where count > 0:
        let id = random.below(count)
        if model.selected.remove(id) == nil { model.selected.insert(id) }
        selection.change(adding: model.selected.contains(id) ? [id] : [], removing: selection.contains(id) ? [id] : [])
      case 4 where count > 0:
        let id = random.below(count)
        guard model.photos[id].knows(.marks) else { continue }
        model.photos[id].marks.rating = random.below(7) - 1
        collection.apply(MarksChange(id: step, photo: id, edit: .set(model.photos[id].marks)))
      case 9:
        list(upTo: model.photos.count, in: &collection)
        arrive([.header, .marks, .likeness], of: model.photos.indices, in: &model, &collection)
      default:
        let start = random.below(count + 1)
        let ids = Array(
          stride(from: start, to: min(count, start + random.pick([1, 30, 600])), by: 1 + random.below(2)))
        arrive(random.pick([.header, .marks, .likeness, .sharpness, everything]), of: ids, in: &model, &collection)
      }
      if step % 3 == 2 { compareFrames(in: &collection) }
      // Some inputs are skipped or cancelled, as on the real thread.
      let input = ArrangementInput(table: collection.table, rule: rule, selection: selection)
      let fate = random.below(6)
      guard fate > 0, let arrangement = arranger.arrange(input, unless: { fate == 1 }) else { continue }
      if model.held?.query != rule.query { model.held = nil }
      if terms.contains("!is:best") && collection.table.isListComplete {
        model.held = model.held ?? (rule.query, model.selected)
      }
      let plain = model.arrange(terms, rule, in: collection.table)
      try #require(arrangement.allPassing == plain.passing, "step \(step): \(terms) by \(rule.sort.name)")
      try #require(arrangement.allShown == plain.shown, "step \(step): \(terms) by \(rule.sort.name)")

      var fullModel = model
      var full = collection
      list(upTo: model.photos.count, in: &full)
      arrive(everything, of: model.photos.indices, in: &fullModel, &full)
      compareFrames(in: &full)
      let answer = fullModel.arrange(terms, rule, in: full.table)
      try #require(Set(arrangement.allShown).isSubset(of: answer.passing), "step \(step): \(terms)")
      if !arrangement.completeness.isWaiting {
        try #require(arrangement.allShown == answer.shown, "step \(step): called complete too soon")
      }
      let last = arranger
      var finisher = last
      let finished = finisher.arrange(ArrangementInput(table: full.table, rule: rule, selection: selection))
      try #require(!finished.completeness.isWaiting, "step \(step): never complete")
    }
  }
}
