import Host
import Model
import Photos
import Tables

/// Prints the journal's entries for the photos; or puts their marks back, and prints the entries that this adds.
func printHistory(of answer: ListAnswer, _ options: Options, restoringTo time: Int?) throws(Failure) {
  guard case .history(let result) = try answer.collection.ask(.history(answer.photos, restoringTo: time)) else {
    throw .unexpectedReply
  }
  answer.collection.finish(showingOn: .standardError)
  answer.collection.reportLeftBehind()

  try emit(
    result.entries.map { line(for: $0, options) + (options.printsNUL ? "\0" : "\n") }.joined())
  if let first = result.problems.first {
    throw Failure(first + (result.problems.count > 1 ? ", and \(result.problems.count - 1) more like that" : ""))
  }
  guard result.entries.isEmpty else { return }
  throw .nothing(
    time == nil
      ? "no change of marks is on record for these photos"
      : "their marks are already as they were then, so nothing was restored")
}

private func line(for entry: JournalEntry, _ options: Options) -> String {
  let time = LocalTime.text(entry.time)
  guard options.printsJSON else {
    let texts = [entry.fieldName, entry.former, entry.value, entry.source].map { Bytes($0).escaped }
    return ([time, entry.file.on(options.host).escaped] + texts).joined(separator: "\t")
  }
  func value(_ text: String) -> JSON { entry.field == .rating ? .integer(Int(text)) : .string(text.nonEmpty) }
  return JSON.object([
    ("time", .string(time)), ("id", .string(entry.file.on(options.host).text)), ("field", .string(entry.fieldName)),
    ("from", value(entry.former)),
    ("to", value(entry.value)), ("source", .string(entry.source)),
  ]).text
}
