import Foundation
import TestSupport

// Bench BINARY [GROUP]...: measures picksel beside its peers, and says which targets are met.
let arguments = CommandLine.arguments.dropFirst()
let groups: KeyValuePairs<String, () throws -> Void> = [
  "frames": benchFrames, "keys": benchKeys, "eighth": benchEighth, "loading": benchLoading, "lists": benchLists,
  "memory": benchMemory,
  "cells": benchCells, "pixels": benchPixels, "catalog": benchCatalog, "hashing": benchHashing, "finding": benchFinding,
  "bursts": benchBursts, "series": benchSeries, "series-speed": benchSeriesSpeed, "video": benchVideo,
  "searching": benchSearching,
  "duplicates": benchDuplicates,
  "copies": benchCopies, "finishing": benchFinishing, "tables": benchTables, "labelling": benchLabelling,
  "library": benchLibrary, "json": benchJSON, "library-stacks": benchLibraryStacks, "thumbnails": benchThumbnails,
  "copying": benchCopying, "library-keys": benchLibraryKeys, "storage": benchSlowStorage, "meaning": benchMeaning,
  "faces": benchFaces, "places": benchPlaces, "text": benchText, "namesakes": benchNamesakes,
  "new-disk": benchChangeOfDisk, "subfolders": benchSubfolders, "remote": benchRemote,
]
guard let binary = arguments.first, arguments.dropFirst().allSatisfy(groups.map(\.key).contains) else {
  print("usage: Bench BINARY [\(groups.map(\.key).joined(separator: "|"))]...")
  exit(2)
}
setenv("PICKSEL_BINARY", URL(fileURLWithPath: binary).path, 1)
do {
  for (name, run) in groups where arguments.count == 1 || arguments.contains(name) {
    say("\n\(name)")
    try run()
  }
} catch {
  say("\(error)")
  exit(2)
}
say(Report.misses == 0 ? "\nEvery target is met." : "\nTargets missed: \(Report.misses)")
exit(Report.misses == 0 ? 0 : 1)
