import Host

/// Downloads what is missing of the model, and checks all of it.
func getModel(in library: LibraryClient) throws(Failure) {
  var bar = ProgressBar("downloading", on: .standardError, hint: "in MB")
  let reply = Result { () throws(Failure) in
    try library.ask(.downloadModel) { done, total in
      bar.count(done / 1_000_000, of: total / 1_000_000)
      bar.draw()
    }
  }
  bar.erase()
  guard case .texts(let folder) = try reply.get() else { throw .unexpectedReply }
  report("the model is ready, in \(folder.joined())")
}
