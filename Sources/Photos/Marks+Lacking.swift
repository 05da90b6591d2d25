extension Marks {
  /// What comes between two titles, and two notes, when marks are carried to one photo.
  package static let titleJoint: String = " / "
  package static let noteJoint: String = "\n"

  /// Those of these marks that the other marks do not take in. A reject is not among them, and nor is `delete`.
  package func lacking(in other: Marks) -> Marks {
    func text(_ field: Field) -> String? {
      self[field]?.nonEmpty.flatMap { Bytes(other[field] ?? "").holds(passage: Bytes($0)) ? nil : $0 }
    }
    var lacking = Marks(title: text(.title), note: text(.note))
    if let rating, rating > Swift.max(0, other.rating ?? 0) { lacking.rating = rating }
    if label != other.label { lacking.label = label?.nonEmpty }
    if className != other.className { lacking.className = className?.nonEmpty }
    if let missing = tags?.subtracting(other.tags ?? .empty).subtracting(.forRemoval), !missing.isEmpty {
      lacking.tags = missing
    }
    return lacking
  }
}

extension [UInt8] {
  /// Whether this text is the passage, or was joined from it and others when marks were carried.
  fileprivate func holds(passage: Bytes) -> Bool {
    let joints: [Bytes] = [Bytes(Marks.titleJoint), Bytes(Marks.noteJoint)]
    return joints.contains { joint in
      let whole: Bytes = joint + self + joint
      let part: Bytes = joint + passage + joint
      return whole.indices.contains { whole[$0...].starts(with: part) }
    }
  }
}
