import Host
import Photos
import Picker

extension CommandRequest.Launcher {
  /// The desktop's own choice comes first. The others are for a machine that has no way to make one.
  private var programs: [String] { self == .opener ? ["xdg-open"] : ["xdg-open", "mpv", "vlc"] }

  private var advice: String {
    self == .opener ? "Install xdg-utils and a picture viewer." : "Install a player such as mpv or vlc."
  }

  /// Starts the first of the programs that is installed. Returns a message if none could be started. `failed` gets one
  /// if the program fails later.
  func launch(on file: Bytes, failed: @escaping @Sendable (String) -> Void) -> String? {
    // These programs would take a name such as `a:b.mp4` for an address.
    let path: Bytes = file.first == .slash ? file : Bytes("./") + file
    for program in programs {
      do {
        _ = try SilentRun(ShellCommand(program: program, arguments: [path]), keepsOutput: false) { ending in
          if ending.status != 0 { failed("\(program) could not open \(file.fileName.text). \(advice)") }
        }
        return nil
      } catch {
        if !error.isMissingFile { return "\(program) could not be started: \(error)" }
      }
    }
    return "No program was found to open it. " + advice
  }
}
