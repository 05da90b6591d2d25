#define _GNU_SOURCE
#include "CSystem.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

int picksel_rename_without_replacing(const char *from, const char *to) {
  return renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE);
}

long picksel_copy_range(int from, int to, size_t count) { return copy_file_range(from, NULL, to, NULL, count, 0); }

void picksel_start_writing(int descriptor) { sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE); }

// Desktops keep their own ratings and tags in these.
static void copy_user_attributes(int from, int to) {
  if (flistxattr(from, NULL, 0) <= 0) return;
  char *names = malloc(XATTR_LIST_MAX + XATTR_SIZE_MAX);
  if (!names) return;
  char *value = names + XATTR_LIST_MAX;
  ssize_t length = flistxattr(from, names, XATTR_LIST_MAX);
  for (char *name = names; length > 0 && name < names + length; name += strlen(name) + 1) {
    ssize_t size = strncmp(name, "user.", 5) == 0 ? fgetxattr(from, name, value, XATTR_SIZE_MAX) : -1;
    if (size >= 0) fsetxattr(to, name, value, size, 0);
  }
  free(names);
}

static int is_unsupported(void) { return errno == EPERM || errno == ENOTSUP || errno == ENOSYS || errno == EACCES; }

void picksel_keep_to_group(int descriptor, uint32_t mode, uint32_t group) {
  struct stat own;
  if ((mode & (S_IRGRP | S_IROTH)) != S_IRGRP || fstat(descriptor, &own) != 0 || own.st_gid == group) return;
  if (fchown(descriptor, (uid_t)-1, group) != 0) fchmod(descriptor, own.st_mode & 0707);
}

int picksel_copy_attributes(int from, int to, int copies_owner) {
  struct stat status;
  if (fstat(from, &status) != 0) return -1;
  copy_user_attributes(from, to);
  // Only root may give a file away, but anyone may keep its group.
  if (copies_owner && fchown(to, status.st_uid, status.st_gid) != 0) (void)!fchown(to, (uid_t)-1, status.st_gid);
  if (fchmod(to, status.st_mode & 0777) != 0 && !is_unsupported()) return -1;
  picksel_keep_to_group(to, status.st_mode, status.st_gid);
  return futimens(to, (struct timespec[]){status.st_atim, status.st_mtim}) == 0 || is_unsupported() ? 0 : -1;
}

long picksel_read_attribute(int file, const char *name, void *bytes, long room) {
  return name ? fgetxattr(file, name, bytes, room) : flistxattr(file, bytes, room);
}
