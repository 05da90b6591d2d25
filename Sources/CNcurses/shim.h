#define NCURSES_WIDECHAR 1
#define NCURSES_NOMACROS 1
#include <curses.h>

// Swift 6 refuses C's mutable globals, and cannot see function-like macros.
static inline WINDOW *picksel_stdscr(void) { return stdscr; }
static inline int picksel_function_key(int number) { return KEY_F(number); }

// Absent and cancelled capabilities both come back as NULL.
static inline const char *picksel_capability(const char *name) {
  const char *value = tigetstr(name);
  return value == (const char *)-1 ? NULL : value;
}
