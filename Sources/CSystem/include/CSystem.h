// What Swift cannot do itself: signal handlers, and the calls that Glibc hides behind _GNU_SOURCE.
#ifndef PICKSEL_SYSTEM_H
#define PICKSEL_SYSTEM_H

#include <mntent.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

// Makes the signal write its number, as one byte, to `descriptor`.
void picksel_forward_signal(int number, int descriptor);

// From now on a crash first writes `reset` to the terminal and restores the settings it has at this call.
void picksel_guard_terminal(int descriptor, const char *reset);
void picksel_release_terminal(void);

// A pipe whose ends do not block and are closed on exec.
int picksel_pipe(int ends[2]);

void picksel_widen_pipe(int descriptor);

// A file in memory, closed on exec.
int picksel_memory_file(void);

// `dup2`, with the copy closed on exec.
int picksel_redirect(int descriptor, int to);

// Has this thread's C library calls take text as UTF-8, whatever the user's locale.
void picksel_use_unicode(void);

// The columns that a Unicode scalar takes, whatever the locale; -1 if it is not printable.
int picksel_scalar_width(uint32_t scalar);

// The first place where `word` occurs in `text`, or NULL.
const void *picksel_find(const void *text, size_t length, const void *word, size_t word_length);

// Loops over bytes that Swift's optimizer does not vectorize.
size_t picksel_count_byte(const void *bytes, size_t length, uint8_t wanted);
void picksel_keep_lesser(void *bytes, const void *others, size_t length);
// Adds each byte, times the weight, to its sum.
void picksel_add_weighted(uint32_t *sums, const uint8_t *bytes, size_t length, uint16_t weight);
// Puts a NUL for each newline. True if a line ends in a space, a tab or a CR.
bool picksel_end_lines(void *bytes, size_t length);

// Starts to fetch this memory into the cache.
static inline void picksel_prefetch(const void *address) { __builtin_prefetch(address); }

// The cores that this process may run on.
int picksel_core_count(void);

// Makes malloc keep even large freed blocks for reuse, until `picksel_return_memory` hands them back to the kernel.
void picksel_hoard_memory(int hoards);
void picksel_return_memory(void);
void picksel_separate_arenas(void);

// Lets the process's other threads go before this one.
void picksel_lower_thread_priority(void);

// This thread's voluntary context switches.
long picksel_times_blocked(void);

// Waits for a lock on one byte of a file. Closing the descriptor releases it, and so does a crash.
int picksel_lock_byte(int descriptor, int64_t offset);

// Locks some bytes of a file without waiting, or unlocks them.
int picksel_lock_range(int descriptor, int64_t offset, int64_t length, bool locks);

// What `statx` tells. Times are in nanoseconds since 1970, and `born` is 0 where the file system does not keep it.
struct picksel_status {
  uint64_t device, inode;
  int64_t size, modified, changed, born;
  uint32_t mode, links, group;
};

// Takes `folder`, `path` and `flags` as `fstatat` does. A NULL path means the open file `folder` itself.
int picksel_read_status(int folder, const char *path, int flags, struct picksel_status *status);

// The type of the file system at `path`, and its ID, which is 0 if it has none.
int picksel_read_file_system(const char *path, uint32_t *type, uint64_t *volume);

// A hash of the file's handle, or 0 if it has none.
int32_t picksel_handle(const char *path);

// `rename` that fails if something has the new name. Not every file system has it.
int picksel_rename_without_replacing(const char *from, const char *to);
/// Reads an extended attribute, or with no name the list of names. Returns the length, or -1.
long picksel_read_attribute(int file, const char *name, void *bytes, long room);

// Has the kernel copy up to `count` bytes from one file's position to the other's.
long picksel_copy_range(int from, int to, size_t count);

// Starts writing the file to its disk, without waiting.
void picksel_start_writing(int descriptor);

// If `mode` lets `group` read what others may not, gives the file that group, or else shuts its own group out.
void picksel_keep_to_group(int descriptor, uint32_t mode, uint32_t group);

// Gives one file another's times, mode and extended attributes, and if asked its owner, as far as it can hold them.
int picksel_copy_attributes(int from, int to, int copies_owner);

// `strptime`.
const char *picksel_parse_time(const char *text, const char *format, struct tm *parts);

// Whether a shell's pattern matches the whole text. Both are UTF-8, whatever the locale.
int picksel_matches_glob(const char *pattern, const char *text);

// Makes the thread's present system call start over.
void picksel_interrupt(pthread_t thread);

// The first of these versions of a library that is installed. The list ends with a negative number.
void *picksel_open_library(const char *name, const int *versions);

// Whether PICKSEL_WITHOUT names this library, decoder or kernel. It lets tests, and users with a broken one, do without it.
bool picksel_is_hidden(const char *name);

// Has the kernel kill this process when its parent ends.
void picksel_die_with_parent(void);

#endif
