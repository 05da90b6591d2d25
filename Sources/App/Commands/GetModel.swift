import Host
import Library
import Photos

/// Downloads what is missing of the model, and checks all of it.
func getModel() throws(Failure) {
  guard let folder = UserFolder.data.path else { throw Failure("there is no home folder to keep the model in") }
  let model = StoredModel(dataFolder: folder)
  var bar = ProgressBar("downloading", on: .standardError, hint: "in MB")
  let download = ModelDownload(model: model) { progress in
    bar.count(progress.done / 1_000_000, of: progress.total / 1_000_000)
    bar.draw()
    return true
  }
  let result = Result { () throws(StoreError) in try download.run() }
  bar.erase()
  if case .failure(let error) = result { throw Failure(error.reason) }
  report("the model is ready, in \(model.folderPath.text)")
}
