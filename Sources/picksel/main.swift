import App
import Decoding
import Host
import LibraryAPI
import LibraryService
import Photos
import Remote

// The one binary is the program, its workers, and its library when that runs behind a pipe or at the far end of ssh.
Environment.reserveStandardStreams()
Environment.forgetScreenSize()
Signals.ignoreFailedWrites()
let arguments: [Bytes] = Environment.arguments
let number: Int? = arguments.dropFirst().first.flatMap { Int($0.text) }
if arguments.first == Bytes(Worker.flag) {
  Worker.serve(cacheLimit: number)
} else if arguments.first == Bytes(PipedLibrary.flag),
  let socket = number.flatMap(Int32.init(exactly:)).map(Descriptor.init)
{
  ChildProcess.followParent(socket: socket)
  LibraryService.serve(socket)
} else {
  let connect: Switchboard.ConnectHere = { settings throws(SystemError) in
    if Environment.text("PICKSEL_LIBRARY") == "child" { return try PipedLibrary(settings) }
    return try LibraryService(settings)
  }
  Environment.exit(
    status: arguments == [Bytes(Greeting.flag)] ? serveLink(connect: connect) : runPicksel(arguments, connect: connect))
}
Environment.exit(status: 0)
