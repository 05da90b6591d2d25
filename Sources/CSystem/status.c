#define _GNU_SOURCE
#include "CSystem.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>

static int64_t nanoseconds(struct statx_timestamp time) {
  const int64_t limit = 9000000000;
  return (time.tv_sec > limit ? limit : time.tv_sec < -limit ? -limit : time.tv_sec) * 1000000000 + time.tv_nsec;
}

int picksel_read_status(int folder, const char *path, int flags, struct picksel_status *status) {
  struct statx found;
  flags |= path ? AT_NO_AUTOMOUNT : AT_EMPTY_PATH;
  if (statx(folder, path ? path : "", flags, STATX_BASIC_STATS | STATX_BTIME, &found) != 0) return -1;
  *status = (struct picksel_status){
      .device = makedev(found.stx_dev_major, found.stx_dev_minor),
      .inode = found.stx_ino,
      .size = (int64_t)found.stx_size,
      .modified = nanoseconds(found.stx_mtime),
      .changed = nanoseconds(found.stx_ctime),
      .born = found.stx_mask & STATX_BTIME ? nanoseconds(found.stx_btime) : 0,
      .mode = found.stx_mode,
      .links = found.stx_nlink,
      .group = found.stx_gid,
  };
  return 0;
}

int picksel_read_file_system(const char *path, uint32_t *type, uint64_t *volume) {
  struct statfs system;
  if (statfs(path, &system) != 0) return -1;
  *type = (uint32_t)system.f_type;
  memcpy(volume, &system.f_fsid, sizeof *volume);
  return 0;
}

int32_t picksel_handle(const char *path) {
  _Alignas(struct file_handle) unsigned char room[sizeof(struct file_handle) + MAX_HANDLE_SZ];
  struct file_handle *handle = (struct file_handle *)room;
  int mount;
  handle->handle_bytes = MAX_HANDLE_SZ;
  if (name_to_handle_at(AT_FDCWD, path, handle, &mount, AT_SYMLINK_FOLLOW) != 0) return 0;
  uint32_t hash = 2166136261u;
  for (unsigned index = 0; index < handle->handle_bytes; index++) hash = (hash ^ handle->f_handle[index]) * 16777619u;
  return (int32_t)(hash >> 1 | 1);
}
