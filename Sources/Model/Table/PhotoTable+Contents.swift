import Photos

/// What has been seen in a photo, or why nothing could be.
package struct FoundContents: Codable, Sendable {
  package let subject: SearchSubject
  package let content: Content
  package let contents: TableCell<Contents>

  package init(_ subject: SearchSubject, _ content: Content, _ contents: TableCell<Contents>) {
    self.subject = subject
    self.content = content
    self.contents = contents
  }
}

/// What each content is read with. A stamp stands for the models and the languages, and a failure says what to install.
package struct Readers: Equatable, Codable, Sendable {
  private var stamps: [TableCell<UInt64>] = Content.allCases.map { _ in .pending }

  package subscript(content: Content) -> TableCell<UInt64> {
    get { stamps.indices.contains(Int(content.rawValue)) ? stamps[Int(content.rawValue)] : .pending }
    set { stamps[Int(content.rawValue)] = newValue }
  }

  /// A photo that has been turned since must be looked at again, and so must all once the reader has changed.
  package static func basis(stamp: UInt64, header: FactRecord) -> UInt64 { stamp ^ UInt64(header.turn.rawValue) }
}

extension PhotoTable {
  private static let isVideo: ReadFailure = ReadFailure(.notAPhoto, "videos are not looked into")
  private static let isCutShort: ReadFailure = ReadFailure(.damaged, "the file is cut short")

  /// The largest comes first. With `people`, they have their signatures.
  package func faces(of photo: PhotoID, as content: Content = .faces) -> TableCell<[Face]> {
    seen(content, in: photo).map(Face.decode)
  }

  /// What the index remembers counts only while the reader is installed, so that the cache changes no answer.
  package func seen(_ content: Content, in photo: PhotoID) -> TableCell<ArraySlice<UInt8>> {
    readers[content].flatMap { stamp in
      headers[photo].flatMap { header in
        if let seen = contents[photo]?.seen(content, basis: Readers.basis(stamp: stamp, header: header)) {
          return .known(seen)
        }
        // One frame says nothing of the rest of a video, nor a part of a picture of the whole.
        let failure: ReadFailure? = header.kind == .video ? Self.isVideo : header.isCutShort ? Self.isCutShort : nil
        return (failure ?? contentFailures[photo]?[content]).map(TableCell.failed) ?? .pending
      }
    }
  }

  /// Whether the photo is ready to be looked into, and has not been.
  package func lacks(_ content: Content, in photo: PhotoID) -> Bool {
    readers[content].known != nil && headers[photo].known != nil && !marks(of: photo).rest.isPending
      && seen(content, in: photo).isPending
  }

  package func place(of photo: PhotoID) -> TableCell<Place?> {
    cell(.location, of: photo).flatMap { location in
      location.position.map { position in gazetteer.map { $0.place(at: position) } } ?? .known(nil)
    }
  }

  /// Says what must be installed before these sources can be known.
  package func missingPart(for sources: Sources) -> String? {
    let failures: [ReadFailure?] =
      sources.contents.map { readers[$0].failure } + (sources.contains(.places) ? [gazetteer.failure] : [])
    return failures.compactMap { $0?.reason }.first
  }
}
