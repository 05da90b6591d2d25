// Process and terminal calls that Glibc hides from Swift.
#include <stddef.h>

// The master side of a new pseudo-terminal. `name` receives the other side's path.
int test_open_terminal(char *name, size_t capacity);

// Starts a program in a session of its own, in `folder`, with its three standard streams opened from `streams`.
// `terminal`, if not NULL, becomes its controlling terminal. Returns its process ID, or -1.
int test_spawn(char *const *arguments, char *const *environment, const char *folder, const char *terminal,
               char *const *streams);
