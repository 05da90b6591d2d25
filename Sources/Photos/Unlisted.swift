/// What a scan lists besides photos.
package enum Inclusion: String, CaseIterable, Codable, Sendable {
  case videos, graphics, all

  package func covers(_ kind: FileKind) -> Bool { self == .all || kind == (self == .videos ? .video : .graphic) }
}

/// How many files a scan has found, and has not made items of.
package struct Unlisted: Equatable, Codable, Sendable {
  package var videos: Int
  package var graphics: Int
  /// Live Photos' videos belong to photos that are listed, and are never items.
  package var liveVideos: Int

  package init(videos: Int = 0, graphics: Int = 0, liveVideos: Int = 0) {
    self.videos = videos
    self.graphics = graphics
    self.liveVideos = liveVideos
  }

  /// `3 videos and 1 graphic`, of those that can be brought in.
  package var summary: String? {
    [(videos, "video"), (graphics, "graphic")].filter { $0.0 > 0 }.map(counted).joined(separator: " and ").nonEmpty
  }

  /// The least that brings them in.
  package var inclusion: Inclusion { graphics == 0 ? .videos : videos == 0 ? .graphics : .all }
}
