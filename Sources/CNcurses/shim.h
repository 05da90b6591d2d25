#define NCURSES_WIDECHAR 1
#define NCURSES_NOMACROS 1
#include <curses.h>
#include <stdint.h>

// Since ncurses 6.5 a window is opaque, and Swift gives such a pointer another type.
typedef WINDOW *picksel_window;

// Swift 6 refuses C's mutable globals, and cannot see function-like macros.
static inline WINDOW *picksel_stdscr(void) { return stdscr; }
static inline int picksel_function_key(int number) { return KEY_F(number); }

// Absent and cancelled capabilities both come back as NULL.
static inline const char *picksel_capability(const char *name) {
  const char *value = tigetstr(name);
  return value == (const char *)-1 ? NULL : value;
}

// `glyph` holds up to three scalars of 21 bits.
static inline void picksel_set_cell(cchar_t *cell, uint64_t glyph, int pair, bool bold, bool underline, bool reverse) {
  wchar_t text[] = {(wchar_t)(glyph & 0x1FFFFF), (wchar_t)(glyph >> 21 & 0x1FFFFF), (wchar_t)(glyph >> 42), 0};
  setcchar(cell, text, (bold ? A_BOLD : 0) | (underline ? A_UNDERLINE : 0) | (reverse ? A_REVERSE : 0), 0, &pair);
}
