import Input
import Photos
import Picker

/// The manual page, in roff, from the option and action tables.
enum ManualPage {
  private static let filterTerms: [(String, String)] = [
    ("WORD, \"A PHRASE\"", "in the file's name, the title or the note, in any letter case"),
    ("rating>=3", "also =, !=, >, < and <=; rejected is -1"),
    ("*.jpg, IMG_00??.*", "the whole name, by a pattern"),
    (
      "iso>=800, lens:50mm, width>=4000, size>5M",
      "by the camera's settings, the pixels or the bytes; also aperture, focal, height and duration"
    ),
    ("taken:2024-06, taken>=2024-06-01", "a year, a month or a day"),
    ("taken:2019-06..2019-08, month:12", "a range, with both ends; a month of any year"),
    ("in:TEXT, fuzzy:TEXT", "any part of the folder; the whole path as fzf matches it, best first"),
    ("place:NAME", "by town, region or country"),
    ("faces>=N, eyes:closed", "by the faces in the photo; eyes may also be open or unclear"),
    ("text:WORD", "by the words that the picture shows"),
    ("tag:WORD, near:LAT,LON,KM", "by keyword; within so many kilometres of a place"),
    ("@score<0.5, @label:dog, @label!=@predicted", "by a table's fields; an empty cell passes no comparison"),
    (
      "picks:\"DSC_0012, 0045\", series:sweep",
      "the shots in a client's list; the frames of a burst, bracket, focus stack or sweep"
    ),
    ("class:NAME, is:unclassed", "by class"),
    ("is:duplicate, is:extra", "every one of a set of copies; those that hold nothing which its original lacks"),
    ("label:red, camera:nikon, ext:jpg, album:NAME", "by label, camera, extension or album"),
    (
      "is:selected, rejected, unrated, panorama, portrait, landscape, best, video, live, screenshot",
      "is:best matches every photo but the spare frames of bursts"
    ),
  ]
  private static let files: [(String, String)] = [
    ("$XDG_CONFIG_HOME/picksel/config", "default options, one a line; those that shape input or output are refused"),
    ("$XDG_DATA_HOME/picksel/catalog.sqlite", "ratings, labels, titles, notes, tags, classes, albums and recent runs"),
    ("$XDG_DATA_HOME/picksel/queries", "earlier filters, which Up recalls; safe to delete"),
    ("$XDG_CACHE_HOME/picksel/", "thumbnails and facts; safe to delete"),
  ]

  static var text: String {
    var lines: [String] = [
      ".TH PICKSEL 1 2027-01-02 \"picksel \(Options.version)\"", ".SH NAME", "picksel \\- \(Help.tagline)",
      ".SH SYNOPSIS",
      ".B picksel", "[OPTION]... [PATH]...", ".SH DESCRIPTION", escaped(Help.description),
      "picksel never changes a photo's bytes. It moves one only for \\-\\-move\\-to, \\-\\-trash and \\-\\-undo,",
      "or when asked on the sheet that E opens.", ".SH OPTIONS",
      "Where an option has a default, it is the first value in its list.",
    ]
    for (title, _, options) in Option.groups {
      lines +=
        [".SS \(title)"]
        + entries(
          options.map { option in
            (
              (option.letter.map { "-\($0), " } ?? "") + "--\(option.name)"
                + (option.placeholder.map { " " + $0 } ?? ""), option.explanation
            )
          })
    }
    lines += [
      ".SH KEYS",
      escaped(
        "The names in brackets are actions for --bind, which also takes ignore, tag(NAME) and class(NAME), and "
          + "run(COMMAND), run-silent(COMMAND) and reload(COMMAND) with the selection as \"$@\". + chains actions, and a comma "
          + "begins another binding. The events start and focus are bound as keys are. With --classes the digits give "
          + "classes, C chooses one by name, and Backspace takes one away."
      ),
    ]
    for (title, group) in ActionEntry.groups {
      lines +=
        [".SS \(title)"]
        + entries(
          group.map {
            (
              Keymap().names(for: $0).nonEmpty ?? "(no key)",
              "\($0.summary) [\($0.actions.map(\.action.rawValue).joined(separator: ", "))]"
            )
          })
    }
    lines +=
      [".SH FILTER", "All terms must hold. ! negates one, OR offers a choice, and parentheses make a group."]
      + entries(filterTerms)
    lines +=
      [".SH EXIT STATUS"] + entries(Help.statuses) + [".SH FILES"] + entries(files) + [".SH EXAMPLES"]
      + entries(Help.examples)
    return lines.joined(separator: "\n") + "\n"
  }

  private static func entries(_ pairs: [(String, String)]) -> [String] {
    pairs.flatMap { [".TP", "\\fB\(escaped($0))\\fR", escaped($1)] }
  }

  private static func escaped(_ text: String) -> String {
    let escapes: [Character: String] = ["\\": "\\e", "-": "\\-", "'": "\\(aq", "~": "\\(ti"]
    return (text.hasPrefix(".") ? "\\&" : "") + text.map { escapes[$0] ?? String($0) }.joined()
  }
}
