#define _GNU_SOURCE
#include "CSystem.h"

#include <endian.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>
#include <wchar.h>

int picksel_pipe(int ends[2]) { return pipe2(ends, O_CLOEXEC | O_NONBLOCK); }

int picksel_memory_file(void) { return memfd_create("picksel", MFD_CLOEXEC); }

int picksel_redirect(int descriptor, int to) { return dup3(to, descriptor, O_CLOEXEC); }

const char *picksel_parse_time(const char *text, const char *format, struct tm *parts) {
  return strptime(text, format, parts);
}

static locale_t unicode;
static pthread_once_t unicode_once = PTHREAD_ONCE_INIT;

static void load_unicode(void) {
  unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
  if (!unicode) unicode = newlocale(LC_CTYPE_MASK, "en_US.UTF-8", (locale_t)0);
}

void picksel_use_unicode(void) {
  pthread_once(&unicode_once, load_unicode);
  if (unicode) uselocale(unicode);
}

int picksel_scalar_width(uint32_t scalar) {
  pthread_once(&unicode_once, load_unicode);
  if (!unicode) return 1;
  locale_t previous = uselocale(unicode);
  int width = wcwidth((wchar_t)scalar);
  uselocale(previous);
  return width;
}

int picksel_matches_glob(const char *pattern, const char *text) {
  unsigned char bits = 0;
  for (const char *place = text; *place; place++) bits |= (unsigned char)*place;
  if (bits >= 0x80) pthread_once(&unicode_once, load_unicode);
  locale_t previous = bits >= 0x80 && unicode ? uselocale(unicode) : (locale_t)0;
  int result = fnmatch(pattern, text, 0);
  if (previous) uselocale(previous);
  return result == 0;
}

const void *picksel_find(const void *text, size_t length, const void *word, size_t word_length) {
  // Tests 16 places at once for the word's first and last bytes. On short words this is several times memmem's speed.
  typedef unsigned char bytes __attribute__((vector_size(16)));
  const unsigned char *place = text, *letters = word;
  if (word_length == 0) return NULL;
  for (; length >= word_length + 16; place += 16, length -= 16) {
    bytes first, last;
    uint64_t halves[2];
    memcpy(&first, place, 16);
    memcpy(&last, place + word_length - 1, 16);
    bytes hits = (bytes)((first == letters[0]) & (last == letters[word_length - 1]));
    memcpy(halves, &hits, 16);
    for (int half = 0; half < 2; half++) {
      for (uint64_t rest = le64toh(halves[half]) & 0x0101010101010101; rest; rest &= rest - 1) {
        const unsigned char *candidate = place + 8 * half + __builtin_ctzll(rest) / 8;
        size_t same = 1;
        while (same < word_length && candidate[same] == letters[same]) same++;
        if (same == word_length) return candidate;
      }
    }
  }
  return memmem(place, length, word, word_length);
}

int picksel_core_count(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// Each arena keeps its own holes, and there would be eight for each core. No more threads than cores run at once.
__attribute__((constructor)) static void limit_arenas(void) { mallopt(M_ARENA_MAX, picksel_core_count() + 1); }

void picksel_separate_arenas(void) { mallopt(M_ARENA_MAX, 256); }

void picksel_hoard_memory(int hoards) {
  mallopt(M_MMAP_MAX, hoards ? 0 : 65536);
  mallopt(M_TRIM_THRESHOLD, 200 << 20);
}

void picksel_return_memory(void) { malloc_trim(0); }

void picksel_lower_thread_priority(void) {
  // On Linux each thread has a nice value of its own.
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
  // A batch thread that wakes takes no core from one that is running.
  sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
}

long picksel_times_blocked(void) {
  struct rusage usage;
  return getrusage(RUSAGE_THREAD, &usage) == 0 ? usage.ru_nvcsw : 0;
}

int picksel_lock_byte(int descriptor, int64_t offset) {
  struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
  return fcntl(descriptor, F_OFD_SETLKW, &lock);
}

int picksel_lock_range(int descriptor, int64_t offset, int64_t length, bool locks) {
  struct flock lock = {.l_type = locks ? F_WRLCK : F_UNLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = length};
  return fcntl(descriptor, F_OFD_SETLK, &lock);
}

void picksel_die_with_parent(void) { prctl(PR_SET_PDEATHSIG, SIGKILL); }

void picksel_widen_pipe(int descriptor) { fcntl(descriptor, F_SETPIPE_SZ, 1 << 20); }
