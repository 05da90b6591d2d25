#define _GNU_SOURCE
#include "CSystem.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool picksel_is_hidden(const char *name) {
  const char *hidden = getenv("PICKSEL_WITHOUT");
  return hidden && strcasestr(hidden, name);
}

void *picksel_open_library(const char *name, const int *versions) {
  if (picksel_is_hidden(name)) return NULL;
  for (; *versions >= 0; versions++) {
    char file[64];
    snprintf(file, sizeof file, "%s.so.%d", name, *versions);
    void *library = dlopen(file, RTLD_LAZY);
    if (library) return library;
  }
  return NULL;
}
