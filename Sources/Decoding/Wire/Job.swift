import Geometry
import Metadata
import Photos
import Pixels
import Wire

/// One piece of work for a worker.
package struct Job: Hashable, Sendable, WireValue {
  package enum Target: Hashable, Sendable {
    case file(Bytes)
    /// Counted from 1.
    case placeholder(Int)
  }

  package enum Goal: Hashable, Sendable {
    case bitmap(BitmapRequest)
    /// `holdings` gives a record of nothing but those, which only copies need.
    case holdings
    case header, sidecar, dateFile, likeness, sharpness, digest
    /// Decode the picture, only to see whether that fails.
    case trial
    /// Put a thumbnail in the cache.
    case thumbnail
    /// Compare this other file with it.
    case compare(Bytes, by: FileComparison)
    /// Make a JPEG of it with no metadata, and no side longer than `side`.
    case export(side: Int, quality: Int, turn: Orientation)
    /// Have the model look at it.
    case embed(ModelAccess, turn: Orientation)
    /// Have the model read this text. The target plays no part.
    case interpret(String, ModelAccess)
    /// Find its faces, or read its words.
    case look(ContentAccess, turn: Orientation)
    /// List the languages that text can be read in. The target plays no part.
    case languages

    package var givesRecord: Bool { self == .header || self == .holdings || self == .sidecar || self == .dateFile }
  }

  package let target: Target
  package let goal: Goal
  /// Whether it may decode the whole picture. Otherwise it gives what previews can, and asks to be run again.
  package var isHeavy: Bool

  package init(_ goal: Goal, of target: Target, isHeavy: Bool = false) {
    self.target = target
    self.goal = goal
    self.isHeavy = isHeavy
  }

  /// Reading a larger file takes long enough to be given a worker of its own.
  package static let briefBytes: Int = 200_000

  /// Whether it takes microseconds on fast storage, so that many are worth handing over at once.
  package var isBrief: Bool {
    switch goal {
    case .compare(_, .data), .digest: !isHeavy
    default: goal.givesRecord
    }
  }

  package func write(to bytes: inout Bytes) {
    bytes.put(isHeavy)
    switch target {
    case .file(let path): bytes.put(0, path)
    case .placeholder(let number): bytes.put(number)
    }
    switch goal {
    case .bitmap(let request): bytes.put(0, request)
    case .header: bytes.put(1)
    case .sidecar: bytes.put(2)
    case .likeness: bytes.put(3)
    case .sharpness: bytes.put(4)
    case .thumbnail: bytes.put(5)
    case .digest: bytes.put(6)
    case .dateFile: bytes.put(7)
    case .holdings: bytes.put(13)
    case .trial: bytes.put(8)
    case .compare(let other, let kind): bytes.put(9, other, kind.rawValue)
    case .export(let side, let quality, let turn): bytes.put(10, side, quality, turn.rawValue)
    case .embed(let access, let turn): bytes.put(11, access, turn.rawValue)
    case .interpret(let text, let access): bytes.put(12, text, access)
    case .look(let access, let turn): bytes.put(14, access, turn.rawValue)
    case .languages: bytes.put(15)
    }
  }

  package init(from reader: inout WireReader) throws(Malformed) {
    isHeavy = try reader.next()
    let number: Int = try reader.next()
    target = number == 0 ? .file(try reader.next()) : .placeholder(number)
    switch try Int(from: &reader) {
    case 0: goal = .bitmap(try reader.next())
    case 1: goal = .header
    case 2: goal = .sidecar
    case 3: goal = .likeness
    case 4: goal = .sharpness
    case 5: goal = .thumbnail
    case 6: goal = .digest
    case 7: goal = .dateFile
    case 13: goal = .holdings
    case 8: goal = .trial
    case 9:
      let other: Bytes = try reader.next()
      guard let kind = FileComparison(rawValue: try reader.next()) else { throw Malformed() }
      goal = .compare(other, by: kind)
    case 10:
      goal = .export(side: try reader.next(), quality: try reader.next(), turn: Orientation(exif: try reader.next()))
    case 11: goal = .embed(try reader.next(), turn: Orientation(exif: try reader.next()))
    case 12: goal = .interpret(try reader.next(), try reader.next())
    case 14: goal = .look(try reader.next(), turn: Orientation(exif: try reader.next()))
    case 15: goal = .languages
    default: throw Malformed()
    }
  }
}

/// How a job ends.
package enum JobOutcome: Sendable {
  /// The last bitmap was the sharpest that there is.
  case finished
  /// The job is finished, but its bitmap came from a preview, which an editor may have left stale.
  case finishedFromPreview
  case record(FactRecord)
  case likeness(Likeness)
  case sharpness(Double)
  /// The name of the cache's entry, and the room that it takes.
  case thumbnail(name: UInt64, bytes: Int)
  /// The hashes, with the version of the file that was read.
  case digest(Digest, inode: Int, modified: Int)
  /// The result, with the stamps of the versions that were read.
  case compared(Int, first: UInt64, second: UInt64)
  /// The JPEG, with the reason if it is smaller than was asked for and the photo is not.
  case encoded(Bytes, PictureFacts, shortfall: String?)
  case vector(ModelAnswer)
  /// What was looked for, with the stamp of the version of the file that was read, unless that changed meanwhile.
  case seen(Bytes, stamp: UInt64?)
  /// It would for any photo.
  case modelFailed(String)
  case failed(ReadFailure)
}

/// What a worker says.
package enum Reply: Sendable, WireValue {
  /// The file has answered, after this many seconds of waiting for its storage.
  case answered(delay: Double)
  /// `part` is what the bitmap shows of the photo, as fractions.
  case bitmap(Bitmap, part: Box)
  /// The job is over, and must be run again as a heavy one. Huge pictures are decoded one at a time.
  case needsHeavyWork(isHuge: Bool)
  /// A long read is getting on, and its deadline starts again.
  case advanced
  case ended(JobOutcome)

  package func write(to bytes: inout Bytes) {
    switch self {
    case .answered(let delay): bytes.put(0, delay)
    case .bitmap(let bitmap, let part): bytes.put(1, bitmap, part)
    case .needsHeavyWork(let isHuge): bytes.put(2, isHuge)
    case .advanced: bytes.put(11)
    case .ended(.compared(let answer, let first, let second)): bytes.put(12, answer, first, second)
    case .ended(.encoded(let jpeg, let facts, let shortfall)): bytes.put(13, jpeg, facts, shortfall)
    case .ended(.vector(let answer)): bytes.put(14, answer)
    case .ended(.modelFailed(let reason)): bytes.put(15, reason)
    case .ended(.seen(let seen, let stamp)): bytes.put(16, seen, stamp)
    case .ended(.finished): bytes.put(3)
    case .ended(.finishedFromPreview): bytes.put(10)
    case .ended(.record(let record)): bytes.put(4, record)
    case .ended(.likeness(let likeness)):
      bytes.put(5, likeness.bits, likeness.turned.x, likeness.turned.y, likeness.turned.z, likeness.turned.w)
    case .ended(.sharpness(let sharpness)): bytes.put(6, sharpness)
    case .ended(.thumbnail(let name, let room)): bytes.put(7, name, room)
    case .ended(.failed(let failure)): bytes.put(8, failure.kind.rawValue, failure.reason)
    case .ended(.digest(let digest, let inode, let modified)):
      bytes.put(9, digest.file, digest.picture, inode, modified)
    }
  }

  package init(from reader: inout WireReader) throws(Malformed) {
    switch try Int(from: &reader) {
    case 0: self = .answered(delay: try reader.next())
    case 1: self = .bitmap(try reader.next(), part: try reader.next())
    case 2: self = .needsHeavyWork(isHuge: try reader.next())
    case 3: self = .ended(.finished)
    case 4: self = .ended(.record(try reader.next()))
    case 5:
      var likeness = Likeness(bits: try reader.next())
      for turn in 0..<4 { likeness.turned[turn] = try reader.next() }
      self = .ended(.likeness(likeness))
    case 6: self = .ended(.sharpness(try reader.next()))
    case 7: self = .ended(.thumbnail(name: try reader.next(), bytes: try Int(from: &reader).clamped(0, 1 << 30)))
    case 8:
      guard let kind = ReadFailure.Kind(rawValue: try reader.next()) else { throw Malformed() }
      self = .ended(.failed(ReadFailure(kind, try reader.next())))
    case 9:
      let digest = Digest(file: try reader.next(), picture: try reader.next())
      self = .ended(.digest(digest, inode: try reader.next(), modified: try reader.next()))
    case 10: self = .ended(.finishedFromPreview)
    case 11: self = .advanced
    case 16: self = .ended(.seen(try reader.next(), stamp: try reader.next()))
    case 14: self = .ended(.vector(try reader.next()))
    case 15: self = .ended(.modelFailed(try reader.next()))
    case 13: self = .ended(.encoded(try reader.next(), try reader.next(), shortfall: try reader.next()))
    case 12: self = .ended(.compared(try reader.next(), first: try reader.next(), second: try reader.next()))
    default: throw Malformed()
    }
  }
}

extension PictureFacts: WireValue {
  package func write(to bytes: inout Bytes) {
    bytes.put(values.count)
    for (name, texts) in values { bytes.put(name, texts.joined(separator: "\0")) }
  }

  package init(from reader: inout WireReader) throws(Malformed) {
    self.init()
    for _ in 0..<max(0, try Int(from: &reader)) {
      let (name, texts): (String, String) = (try reader.next(), try reader.next())
      values[name] = texts.unicodeScalars.split(separator: "\0").map { String($0) }
    }
  }
}
