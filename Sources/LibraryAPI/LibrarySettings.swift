import Host
import Photos

/// How the library treats its stores. They hold for as long as it runs.
package struct LibrarySettings: Codable, Sendable {
  /// In place of the user's data folder.
  package var ownDataFolder: Bytes?
  /// The program that workers run.
  package var workerProgram: String = ChildProcess.thisProgram
  /// The user's own model, in place of the one in the data folder.
  package var modelFolder: Bytes?
  /// The folder of the face models, in place of `models` in the data folder.
  package var faceModelFolder: Bytes?
  /// The thumbnails' share of the cache, in bytes. Nil turns the index and the thumbnails off.
  package var cacheSize: Int?
  package var sidecars: SidecarMode = .existing
  package var sidecarNames: SidecarNames = .both
  package var isReadOnly: Bool = false
  /// Lets a screen open from the index, with the files checked behind it, and spare time go to hashing marked files.
  package var isInteractive: Bool = false

  package init() {}
}

/// When sidecars are written. They are always read.
package enum SidecarMode: String, CaseIterable, Codable, Sendable {
  case existing, always, never
}

/// What a RAW's new sidecars are called.
package enum SidecarNames: String, CaseIterable, Codable, Sendable {
  case both, adobe, darktable

}

extension LibrarySettings {
  /// Where the catalog and the model are kept. Nil where there is no home folder.
  package var dataFolder: Bytes? { ownDataFolder ?? UserFolder.data.path }
  /// Nil where the cache is off, or there is no home folder.
  package var cacheFolder: Bytes? { cacheSize == nil ? nil : UserFolder.cache.path }
}
