import Host
import LibraryAPI
import Model
import Photos

/// Photos that have just passed the library's check. Only `LibraryClient.check` can make one, and nothing is printed or
/// given to a command without one.
struct ClearedChoice {
  let photos: [PhotoID]
  private let choice: Choice

  fileprivate init(_ choice: Choice, without objections: [Objection]) {
    let refused = Set(objections.map(\.photo))
    self.choice = choice
    photos = refused.isEmpty ? choice.photos : choice.photos.filter { !refused.contains($0) }
  }

  func files(of photo: PhotoID, in list: PhotoList) -> [Bytes] { choice.files(of: photo, in: list) }

  /// Where a filter has chosen one file of a pair, the other must not be named in its place.
  func id(of photo: PhotoID, in list: PhotoList) -> Bytes {
    choice.narrowedByType.contains(photo) ? files(of: photo, in: list)[0] : list.id(of: photo)
  }

  func command(_ text: Bytes, in list: PhotoList) -> ShellCommand {
    ShellCommand(
      text, arguments: photos.flatMap { choice.files(of: $0, in: list) }.map(list.printed).map(Self.argument))
  }

  /// A name that begins like an option gets `./`.
  private static func argument(for file: Bytes) -> Bytes {
    file.first == 0x2D || file.first == 0x2B ? Bytes("./") + file : file
  }
}

extension LibraryClient {
  /// Has the library check a choice for an act that the app carries out itself.
  func check(_ choice: Choice, for act: Act, then handler: @escaping (ClearedChoice, CheckReport) -> Void) {
    // The library would not look again either, and need not be sent all that was seen.
    if case .print = act, choice.isFresh(among: choice.photos.count) {
      return handler(ClearedChoice(choice, without: []), CheckReport())
    }
    send(.act(act, on: choice)) { reply in
      var report = CheckReport()
      if case .checked(let given) = reply {
        report = given
      } else {
        report.objections = choice.photos.map {
          Objection(photo: $0, kind: .noLongerPasses, reason: reply.refusal ?? "")
        }
      }
      handler(ClearedChoice(choice, without: report.objections), report)
    }
  }
}
