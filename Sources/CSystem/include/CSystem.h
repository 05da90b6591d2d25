// What Swift cannot do itself: signal handlers, and the calls that Glibc hides behind _GNU_SOURCE.
#ifndef PICKSEL_SYSTEM_H
#define PICKSEL_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

// Makes the signal write its number, as one byte, to `descriptor`.
void picksel_forward_signal(int number, int descriptor);

// From now on a crash first writes `reset` to the terminal and restores the settings it has at this call.
void picksel_guard_terminal(int descriptor, const char *reset);
void picksel_release_terminal(void);

// A pipe whose ends do not block and are closed on exec.
int picksel_pipe(int ends[2]);

// The columns that a Unicode scalar takes, whatever the locale; -1 if it is not printable.
int picksel_scalar_width(uint32_t scalar);

// The first place where `word` occurs in `text`, or NULL.
const void *picksel_find(const void *text, size_t length, const void *word, size_t word_length);

// Starts to fetch this memory into the cache.
static inline void picksel_prefetch(const void *address) { __builtin_prefetch(address); }

// The cores that this process may run on.
int picksel_core_count(void);

// Makes malloc keep even large freed blocks for reuse, until `picksel_return_memory` hands them back to the kernel.
void picksel_hoard_memory(int hoards);
void picksel_return_memory(void);

// Lets the process's other threads go before this one.
void picksel_lower_thread_priority(void);

// This thread's voluntary context switches.
long picksel_times_blocked(void);

// Waits for a lock on one byte of a file. Closing the descriptor releases it, and so does a crash.
int picksel_lock_byte(int descriptor, int64_t offset);

// Has the kernel kill this process when its parent ends.
void picksel_die_with_parent(void);

#endif
