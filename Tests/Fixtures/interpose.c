// Preloaded to make files under $TROUBLE_FOLDER misbehave. Colons part several folders.
//   TROUBLE_DELAY    microseconds added to every open and read, as on a network mount
//   TROUBLE_FAIL_AT  which change to a file fails, counting from 1; it leaves a mark in $TROUBLE_MARK
//   TROUBLE_PERSIST  if set, every later change fails too, as on a full disk
//   TROUBLE_SIGNAL   the process gets this signal at that change, which does not fail
//   TROUBLE_CORRUPT  if set, what is written is not what was asked for
//   TROUBLE_PLAIN_RENAME  if set, no rename can refuse to replace, as on NFS; if `no links`, as on sshfs
//   TROUBLE_STAT_DELAY  microseconds added to every stat of a file called $TROUBLE_NAME, wherever it is
//   TROUBLE_UNREADABLE  if set, every open fails
//   TROUBLE_COARSE_CLOCK  if set, every file's times are rounded down to two seconds, as on FAT
//   TROUBLE_NO_BIRTH  if set, no file has a birth time, as on NFS
//   TROUBLE_LIKE_SAMBA  if set, every file system is an SMB share whose change times repeat the modification times
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static char is_watched[4096];

static int is_inside(const char *path) {
  const char *folder = getenv("TROUBLE_FOLDER");
  char here[PATH_MAX];
  if (path[0] != '/' && getcwd(here, sizeof here)) path = here;
  for (; folder; folder = strchr(folder, ':') ? strchr(folder, ':') + 1 : NULL) {
    if (strncmp(path, folder, strcspn(folder, ":")) == 0) return 1;
  }
  return 0;
}

static int watches(int file) { return file >= 0 && file < (int)sizeof is_watched && is_watched[file]; }

static void delay(void) {
  const char *microseconds = getenv("TROUBLE_DELAY");
  if (microseconds) usleep(atoi(microseconds));
}

static int fails(void) {
  static _Atomic int count;
  const char *wanted = getenv("TROUBLE_FAIL_AT");
  if (!wanted || ++count < atoi(wanted) || (count > atoi(wanted) && !getenv("TROUBLE_PERSIST"))) return 0;
  mkdirat(AT_FDCWD, getenv("TROUBLE_MARK"), 0700);
  if (getenv("TROUBLE_SIGNAL")) {
    // With the library in a child process, a user's signal would reach the program that they started as well.
    if (getenv("PICKSEL_LIBRARY")) kill(getppid(), atoi(getenv("TROUBLE_SIGNAL")));
    return kill(getpid(), atoi(getenv("TROUBLE_SIGNAL")));
  }
  errno = ENOSPC;
  return 1;
}

static int open_file(const char *path, int flags, va_list rest) {
  int inside = is_inside(path);
  if (inside) delay();
  if (inside && getenv("TROUBLE_UNREADABLE")) return errno = EIO, -1;
  if (inside && flags & O_CREAT && fails()) return -1;
  int file = openat(AT_FDCWD, path, flags, flags & O_CREAT ? va_arg(rest, int) : 0);
  if (file >= 0 && file < (int)sizeof is_watched) is_watched[file] = inside;
  return file;
}

#define OPEN(name)                             \
  int name(const char *path, int flags, ...) { \
    va_list rest;                              \
    va_start(rest, flags);                     \
    int file = open_file(path, flags, rest);   \
    va_end(rest);                              \
    return file;                               \
  }
#define READ(name, parameters, arguments) \
  ssize_t name parameters {               \
    if (watches(file)) delay();           \
    return REAL(name) arguments;          \
  }
#define CHANGE(type, name, parameters, arguments, applies) \
  type name parameters { return (applies) && fails() ? -1 : REAL(name) arguments; }

OPEN(open)
OPEN(open64)
READ(read, (int file, void *bytes, size_t count), (file, bytes, count))
READ(pread, (int file, void *bytes, size_t count, off_t at), (file, bytes, count, at))
CHANGE(ssize_t, pwrite64, (int file, const void *bytes, size_t count, off_t at), (file, bytes, count, at), watches(file))
CHANGE(int, fsync, (int file), (file), watches(file))
CHANGE(int, fdatasync, (int file), (file), watches(file))
CHANGE(int, fchmod, (int file, mode_t mode), (file, mode), watches(file))
CHANGE(int, rename, (const char *from, const char *to), (from, to), is_inside(to))
CHANGE(int, unlink, (const char *path), (path), is_inside(path))
CHANGE(int, mkdir, (const char *path, mode_t mode), (path, mode), is_inside(path) && access(path, F_OK) != 0)
CHANGE(int, futimens, (int file, const struct timespec times[2]), (file, times), watches(file))

ssize_t write(int file, const void *bytes, size_t count) {
  if (watches(file) && fails()) return -1;
  if (watches(file) && count > 0 && getenv("TROUBLE_CORRUPT")) return REAL(write)(file, "?", 1);
  return REAL(write)(file, bytes, count);
}

ssize_t copy_file_range(int from, off64_t *from_at, int to, off64_t *to_at, size_t count, unsigned flags) {
  if (watches(to) && getenv("TROUBLE_CORRUPT")) return errno = EXDEV, -1;
  return watches(to) && fails() ? -1 : REAL(copy_file_range)(from, from_at, to, to_at, count, flags);
}

int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags) {
  if (getenv("TROUBLE_PLAIN_RENAME")) return errno = EINVAL, -1;
  return is_inside(to) && fails() ? -1 : REAL(renameat2)(from_folder, from, to_folder, to, flags);
}

int link(const char *from, const char *to) {
  if (strcmp(getenv("TROUBLE_PLAIN_RENAME") ?: "", "no links") == 0) return errno = EPERM, -1;
  return is_inside(to) && fails() ? -1 : REAL(link)(from, to);
}

static void delay_stat(const char *path) {
  const char *name = getenv("TROUBLE_NAME"), *slash = strrchr(path, '/');
  if (name && strcmp(slash ? slash + 1 : path, name) == 0) usleep(atoi(getenv("TROUBLE_STAT_DELAY")));
}

int statx(int folder, const char *path, int flags, unsigned mask, struct statx *status) {
  delay_stat(path);
  int result = REAL(statx)(folder, path, flags, mask, status);
  if (result == 0 && getenv("TROUBLE_NO_BIRTH")) status->stx_mask &= ~STATX_BTIME;
  if (result == 0 && getenv("TROUBLE_LIKE_SAMBA")) status->stx_ctime = status->stx_mtime;
  if (result != 0 || !getenv("TROUBLE_COARSE_CLOCK")) return result;
  status->stx_mtime = (struct statx_timestamp){.tv_sec = status->stx_mtime.tv_sec & ~1};
  status->stx_ctime = (struct statx_timestamp){.tv_sec = status->stx_ctime.tv_sec & ~1};
  return 0;
}

int statfs(const char *path, struct statfs *system) {
  int result = REAL(statfs)(path, system);
  if (result == 0 && getenv("TROUBLE_LIKE_SAMBA")) system->f_type = 0xFE534D42;
  return result;
}

int close(int file) {
  if (watches(file)) is_watched[file] = 0;
  return REAL(close)(file);
}
