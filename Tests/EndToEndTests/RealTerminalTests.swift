import Foundation
import Geometry
import Pixels
import TestSupport
import Testing

/// The real binary in real terminals under Xvfb, judged by the pixels of screenshots.
@Suite(
  .sideBySide,
  .enabled(if: ProcessInfo.processInfo.environment["PICKSEL_TEST_TERMINALS"] != nil, "run by make test-terminals"))
struct RealTerminalTests {
  static let xterm = "xterm -tn xterm-256color -fa 'DejaVu Sans Mono' -fs 11 -bg black -fg white -geometry 90x30"
  static let terminals: KeyValuePairs = [
    "kitty": "kitty --config NONE -o remember_window_size=no -o initial_window_width=90c -o initial_window_height=30c",
    "blocks": xterm + " -e", "sixel": xterm + " -ti vt340 -xrm 'XTerm*numColorRegisters: 256' -e",
    "sixel in mlterm": "mlterm -g 90x30 -b black -f white -e", "iterm2": "mlterm -g 90x30 -b black -f white -e",
    "kitty in Konsole": "konsole --separate --hide-menubar --hide-tabbar --profile plain -e",
    "blocks in zellij": xterm + " -e ./in-zellij", "blocks through ncurses": xterm + " -e",
  ]
  static let colors = [0xFF00FF, 0x00FFFF, 0x00FF00].map { Color(hex: $0) }

  @Test(arguments: terminals.map { ($0.key, $0.value) }) func picturesShowMoveAndLeaveNothingBehind(
    name: String, launch: String
  ) throws {
    let sandbox = try Sandbox()
    let display = try VirtualDisplay(in: sandbox)
    sandbox.environment["COLORTERM"] = nil
    // Each has a thin blue stripe, which only real pixels and eighth blocks can show. The first is magenta, the last cyan.
    for index in 0..<30 {
      var picture = Bitmap(
        size: Size(width: 600, height: 400), fill: Self.colors[index == 0 ? 0 : index == 29 ? 1 : 2].pixel)
      picture.draw(Bitmaps.plain(0x0000FF, 600, 12), at: Point(x: 0, y: 150), clip: Rect(picture.size))
      try sandbox.write("d/\(index).jpg", CameraJPEG(picture).bytes)
    }
    try configureKonsoleAndZellij(in: sandbox)
    let options = ["iterm2": "--graphics iterm2", "blocks through ncurses": "--renderer curses"][name] ?? ""
    let terminal = try Child(
      [
        "sh", "-c",
        "exec \(launch) sh -c 'picksel --doctor \(options) > doctor; picksel --accent ff8700 \(options) d > picked; touch ended; sleep 60'",
      ], in: sandbox)
    let window = try sandbox.shell(
      "timeout 30 xdotool search --sync --onlyvisible --class 'xterm|kitty|mlterm|konsole'"
    ).lines[
      0]
    func press(_ keys: String) throws {
      try sandbox.shell("xdotool windowfocus \(window) mousemove --window \(window) 1 1 key --delay 150 \(keys)")
    }

    /// Waits for a still screen. The counts are of magenta, cyan, green, pure blue and accent pixels.
    @discardableResult
    func expect(_ what: String, _ holds: ([Int]) -> Bool) throws -> [Int] {
      var counts: [Int] = []
      try waitUntil("\(what) on \(display.name); counts \(counts)") {
        let before = counts
        try sandbox.shell("import -window \(window) PNG24:shot.png")
        let pixels = try sandbox.readPNG("shot.png").pixels
        counts = (Self.colors + [Color(hex: 0x0000FF), Color(hex: 0xFF8700)]).map { color in
          pixels.count { Color(pixel: $0).isNear(color, within: 48) }
        }
        return counts == before && holds(counts)
      }
      return counts
    }
    let first = try expect("the first page") {
      $0[0] > 20_000 && $0[1] == 0 && $0[2] > 100_000 && $0[3] > 1000
    }
    try press("space")
    try expect("the selected style") { $0[4] > first[4] + 1500 }
    try press("End")
    try expect("the last page alone") { $0[0] == 0 && $0[1] > 20_000 }
    try press("question")
    try expect("help over the pictures") { $0[2] < first[2] / 2 }
    try press("q Home")
    try expect("the first page again") { $0[1] == 0 && abs($0[2] - first[2]) < first[2] / 50 }
    try sandbox.shell("xdotool windowsize \(window) 600 400")
    try expect("smaller pictures") { (5000..<first[0] * 3 / 4).contains($0[0]) && $0[1] == 0 }
    try press("f")
    try expect("the loupe") { $0[0] > 50_000 }
    try press("Return")
    try expect("an empty screen") { sandbox.exists("ended") && $0.allSatisfy { $0 == 0 } }
    #expect(try sandbox.text("picked") == "d/0.jpg\n")
    #expect(try sandbox.text("doctor").contains("graphics   " + name.prefix { $0 != " " }))
    #expect(terminal.isRunning)
  }

  /// Each with one bare pane of 90x30 on black.
  private func configureKonsoleAndZellij(in sandbox: Sandbox) throws {
    sandbox.environment.merge([
      "XDG_RUNTIME_DIR": sandbox.home, "DBUS_SESSION_BUS_ADDRESS": "disabled:", "ZELLIJ_SOCKET_DIR": sandbox.root,
      "TMPDIR": sandbox.root,
    ]) { $1 }
    try sandbox.write(sandbox.home + "/.config/konsolerc", "[KonsoleWindow]\nRememberWindowSize=false\n")
    try sandbox.write(
      sandbox.home + "/.local/share/konsole/plain.profile",
      """
      [General]
      Name=plain
      TerminalColumns=90
      TerminalRows=30
      ShowTerminalSizeHint=false
      [Appearance]
      ColorScheme=WhiteOnBlack
      Font=DejaVu Sans Mono,11
      [Scrolling]
      ScrollBarPosition=2
      """)
    try sandbox.write(
      "layout.kdl", #"layout { pane command="sh" close_on_exit=true borderless=true { args "inner"; }; }"#)
    try sandbox.write(
      "config.kdl",
      """
      show_startup_tips false
      show_release_notes false
      session_serialization false
      on_force_close "quit"
      keybinds clear-defaults=true {}
      """)
    try sandbox.writeProgram(
      "in-zellij", "#!/bin/sh\necho \"$3\" > inner\nexec zellij --config config.kdl --layout ./layout.kdl\n")
  }
}
