// Opening libraries at run time.
#pragma once

#include "CCodecs.h"
#include "CSystem.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// Points the function pointer called `name` at the library's function of that name, and is true if there is one.
#define BIND(library, name) ((*(void **)&name = dlsym(library, #name)) != NULL)

// Widens a row of 1 to 4 channels of 8 bits.
void picksel_expand_row(const uint8_t *row, int channels, int width, uint32_t *pixels);

// A PNG of three or four channels of 8 bits that is not interlaced, by a quicker way than libpng's. NULL if it is huge or
// damaged, or libdeflate is not installed.
picksel_rows *picksel_open_plain_png(int descriptor, int width, int height, int channel_count);

// Converts CMYK to opaque sRGB in place. False if there is no profile that can.
bool picksel_convert_inks(const void *profile, size_t length, bool is_inverted, uint32_t *pixels, size_t count);
